"""One go of a pupil's program at one maze, and a sentence on how it went."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from mazebot.errors import Stopped
from mazebot.maze.compass import NAMES
from mazebot.maze.outline import Outline
from mazebot.modes.walk.walk import Walk, WallInTheWay
from mazebot.mouse import Loop, Mouse
from mazebot.seeking.seeker import seek
from mazebot_sim.programs.on_grid import run_on_grid
from mazebot_sim.programs.supervisor import LimitReached
from mazebot_sim.running.user_solver import Stuck
from mazebot_tools.classroom.plain_words import explain, line_of
from mazebot_tools.classroom.pupil import FILE, PupilProgram

if TYPE_CHECKING:
    from mazebot_sim.mazes import Maze
    from mazebot_sim.running.run import Run

LEAST_MOVE_LIMIT = 2000
MOVES_PER_CELL = 10
CHANCE_NEEDS = 20  # times as many moves

Cell = tuple[int, int]
Ending = Literal["goal", "short", "wall", "loop", "limit", "stopped", "error"]


@dataclass
class Attempt:
    ending: Ending
    words: str
    path: list[Cell]
    line: int | None = None  # to blame
    lap: int | None = None
    names: dict[str, Any] = field(default_factory=dict)  # the program's variables, if it finished

    @property
    def moves(self) -> int:
        return len(self.path) - 1

    @property
    def finished(self) -> bool:
        """The program came to its end by itself."""
        return self.ending in ("goal", "short")


def attempt_on_grid(
    program: PupilProgram, walk: Walk, seed: int = 0, most_moves: int | None = None
) -> Attempt:
    """`most_moves` raises the limit, for a task that allows more."""
    outline, must_stay = walk.mouse.outline, not program.is_solver
    walk.mouse.move_limit = max(_move_limit(program, outline), most_moves or 0)
    try:
        names = run_on_grid(program, walk, seed)
    except BaseException as error:  # a program may raise anything
        if isinstance(error, KeyboardInterrupt) and line_of(error, FILE) is None:
            raise
        return attempt_of(outline.goals, walk.mouse.path, error, must_stay)
    attempt = attempt_of(outline.goals, walk.mouse.path, walk.ending, must_stay)
    attempt.names = names
    return attempt


def attempt_at_seeking(program: PupilProgram, mouse: Mouse, maze: "Maze", seed: int) -> Attempt:
    """On the grid, where the mouse must find the exit or the mark."""

    def solver(seeker: Mouse) -> None:
        walk = Walk(seeker)
        seeker.move_limit = _move_limit(program, maze.outline)
        run_on_grid(program, walk, seed)
        if walk.ending:
            raise walk.ending

    try:
        seek(solver, mouse)
        error = None
    except BaseException as raised:  # a program may raise anything
        error = raised
    return _attempt_in(maze, [*map(maze.own_cell, mouse.path)], error, program)


def attempt_of_run(program: PupilProgram, run: "Run", error: BaseException | None) -> Attempt:
    """`error` is what the program raised. The robot may have more to say."""
    attempt = _attempt_in(run.maze, run.path, error, program)
    ended_elsewhere = (run.reason or "").startswith(("The program ended", "The program did not"))
    if attempt.finished and run.reason and ended_elsewhere:
        attempt.words += run.reason.partition("reached a goal.")[2]  # a lesson's hint, if any
    elif attempt.finished and run.reason and run.outcome not in ("loop", "no_route"):
        attempt.ending, attempt.words = "stopped", run.reason
    return attempt


def attempt_of(
    goals: Sequence[Cell], path: list[Cell], error: BaseException | None, must_stay: bool
) -> Attempt:
    """A solver need not stay in the goal."""
    after = f"after {count(len(path) - 1, 'move')}"
    if error is None or isinstance(error, SystemExit):
        if path[-1] in goals:
            return Attempt("goal", f"Reached the goal in {count(len(path) - 1, 'move')}.", path)
        if not must_stay and set(path) & set(goals):
            return Attempt("goal", f"Reached the goal, and ended in {path[-1]} {after}.", path)
        attempt = Attempt("short", f"Ended short of the goal, in {path[-1]}, {after}.", path)
    else:
        attempt = Attempt(*_trouble(error, after), path, line_of(error, FILE))
        attempt.lap = error.lap if isinstance(error, Loop) else None
    if must_stay and path[-1] not in goals and set(path) & set(goals):
        attempt.words += " It went through the goal on the way, and did not stop there."
    return attempt


def refusal(error: SyntaxError) -> Attempt:
    """For a program that could not begin."""
    return Attempt("error", explain(error, FILE), [(0, 0)], error.lineno)


def count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def _move_limit(program: PupilProgram, outline: Outline) -> int:
    limit = max(LEAST_MOVE_LIMIT, MOVES_PER_CELL * outline.width * outline.height)
    return limit * (CHANCE_NEEDS if "random" in program.imports else 1)


def _attempt_in(
    maze: "Maze", path: list[Cell], error: BaseException | None, program: PupilProgram
) -> Attempt:
    """`path` is in the maze's cells, and `error` in the mouse's."""
    if isinstance(error, WallInTheWay):
        error.cell = maze.own_cell(error.cell)
    goals = maze.outline.goals
    if maze.seeks == "exit":
        goals = path[-1:] if maze.is_reached_by(path) else []
    return attempt_of(goals, path, error, must_stay=not program.is_solver)


def _trouble(error: BaseException, after: str) -> tuple[Ending, str]:
    if isinstance(error, WallInTheWay):
        return "wall", f"Hit a wall going {NAMES[error.direction]} from {error.cell}, {after}."
    if isinstance(error, Loop) and error.lap:
        return "loop", f"Going round for ever, on the same lap of {count(error.lap, 'move')}."
    if isinstance(error, Loop):
        return "loop", f"Going round for ever, {after}: this loop repeats, and the robot stays put."
    if isinstance(error, LimitReached):
        return "limit", str(error)
    if isinstance(error, Stuck):
        return "limit", "One line took so long that the program was stopped."
    if isinstance(error, Stopped):
        return "stopped", str(error)
    return "error", explain(error, FILE)
