"""What a task is, and the built-in ones. Those have a text, a start and an answer in files here."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Literal

from mazebot_sim.errors import InputError
from mazebot_sim.mazes import Maze
from mazebot_sim.programs.named import lessons
from mazebot_tools.classroom.hidden import mat_from, mat_with, mats_to_find, maze_called, where
from mazebot_tools.classroom.recording import USUAL_ROBOT, RobotChoice
from mazebot_tools.classroom.rules import MENDING, METHODS, Method

_HERE = Path(__file__).parent
GRID_LIMIT_S, ROBOT_LIMIT_S = 20, 120  # of the processor's time, for one run

Track = Literal["Blocks", "Python", "A real robot", "Your own"]


@dataclass(frozen=True)
class Trial:
    """One run of a program."""

    maze: Maze
    hidden: bool = False
    seed: int = 0
    counts: bool = True  # False for a maze that is only there to be watched
    most_moves: int | None = None


@dataclass(frozen=True)
class Task:
    name: str
    track: Track
    text: str  # in Markdown, with the title on its first line
    start: str
    make_trials: Callable[[], list[Trial]] = field(default=list, repr=False)
    method: Method | None = None  # that every move must keep to
    asks_for: Literal["walk", "numbers", "shorten"] = "walk"
    known_map: bool = True  # False leaves the walls faint until the robot finds them
    robot: RobotChoice | None = None  # None for the perfect grid
    in_blocks: bool = False
    takes_solvers: bool = False
    most_seconds: float | None = None  # of the robot's time
    most_contacts: int = 0
    limit_s: float = GRID_LIMIT_S

    @cached_property
    def trials(self) -> list[Trial]:
        return self.make_trials()

    @property
    def title(self) -> str:
        return self.text.partition("\n")[0].removeprefix("# ")

    @property
    def is_lesson(self) -> bool:
        return self.track == "A real robot"

    @property
    def answer(self) -> str:
        """Of a built-in task."""
        return self.start if self.is_lesson else _read("answers", f"{self.name}.py")


def _read(folder: str, name: str) -> str:
    return (_HERE / folder / name).read_text("utf-8")


def _shown(*names: str, seeds: int = 1, counts: bool = True) -> list[Trial]:
    mazes = map(maze_called, names)
    return [Trial(maze, False, seed, counts) for maze in mazes for seed in range(seeds)]


def _hidden(*groups: Iterable[Maze]) -> list[Trial]:
    return [Trial(maze, True) for mazes in groups for maze in mazes]


def _task(
    name: str,
    trials: Callable[[], list[Trial]],
    method: str = "",
    track: Track = "Python",
    asks_for: Literal["walk", "numbers", "shorten"] = "walk",
) -> Task:
    return Task(
        *(name, track, _read("texts", f"{name}.md"), _read("starts", f"{name}.py"), trials),
        method=METHODS.get(method),
        asks_for=asks_for,
        known_map=method != "flood",
        in_blocks=track != "Python",
    )


def _lesson(
    number: str, maze: str, method: Method | None, others: Callable[[], Iterable[Maze]] = list
) -> Task:
    name = f"lesson-{number}"
    start = next(path for path in lessons() if path.name.startswith(f"{number}_")).read_text(
        "utf-8"
    )
    return Task(
        *(name, "A real robot", _read("texts", f"{name}.md"), start),
        make_trials=lambda: _shown(maze) + _hidden(others()),
        method=method,
        known_map=method not in (MENDING, METHODS["flood"]),
        robot=USUAL_ROBOT,
        limit_s=ROBOT_LIMIT_S,
    )


def _other_mats() -> list[Maze]:
    return [maze_called("other mat"), maze_called("third mat")]


def _mat_with_other_ends() -> list[Trial]:
    ends = ((2, 4), (2, 2)), ((4, 3), (0, 2)), ((2, 0), (4, 1)), ((4, 0), (2, 2)), ((3, 2), (3, 0))
    return _shown("mat") + _hidden(mat_from(start, goal) for start, goal in ends)


_IN_ORDER = (
    _task("garden-list", lambda: _shown("garden"), track="Blocks"),
    _task(
        "right-hand",
        lambda: (
            _shown("garden", "temple")
            + _hidden(where("right-hand", "goal", 6))
            + _shown("inside", counts=False)
        ),
        "right-hand",
        "Blocks",
    ),
    _task(
        "left-hand",
        lambda: _shown("garden", "temple", "inside") + _hidden(where("left-hand", "goal", 6)),
        "left-hand",
        "Blocks",
    ),
    _task(
        "loop",
        lambda: (
            _shown("inside", "ring", "garden")
            + _hidden(where("right-hand", "loop", 4), where("right-hand", "goal", 2))
        ),
        "right-hand",
    ),
    _task(
        "tremaux",
        lambda: _shown("garden", "temple", "inside", "ring") + _hidden(where("tremaux", "goal", 8)),
        "tremaux",
    ),
    _task("shorten", lambda: _shown("garden"), asks_for="shorten"),
    _task("pledge", lambda: _shown("inside") + _hidden(where("pledge", "goal", 8)), "pledge"),
    _task(
        "random-mouse",
        lambda: _shown("inside", seeds=5) + _hidden(where("tremaux", "goal", 2, side=5)),
        "random-mouse",
    ),
    _task("numbers", _mat_with_other_ends, asks_for="numbers"),
    _task("downhill", _mat_with_other_ends, "downhill"),
    _task("flood", lambda: _shown("mat", "other mat") + _hidden(mats_to_find(6)), "flood"),
    # A well-built robot's wheels alone sometimes get there, which would hide this lesson's point.
    replace(_lesson("1", "garden", None), robot=replace(USUAL_ROBOT, world="rough")),
    _lesson("2", "mat", METHODS["either-hand"], _other_mats),
    _lesson("3", "ring", METHODS["either-hand"], lambda: [maze_called("other ring")]),
    _lesson("4", "mat", METHODS["downhill"]),
    _lesson("4b", "mat", METHODS["downhill"]),
    _lesson("4c", "mat", MENDING, lambda: map(mat_with, ((3, 2), (4, 0)))),
    _lesson("5", "mat", METHODS["flood"], _other_mats),
)
TASKS = {task.name: task for task in _IN_ORDER}
PLAYGROUND = _task("playground", list, track="Your own")
TASK_MAZES = ("inside", "other mat")  # that are shown, besides the built-in ones


def find_task(name: str) -> Task:
    if name not in TASKS:
        guess = "".join(f" Did you mean {near}?" for near in get_close_matches(name, TASKS, 1))
        raise InputError(
            f"There is no task {name!r}.{guess} Give a .toml file, or one of: {', '.join(TASKS)}."
        )
    return TASKS[name]
