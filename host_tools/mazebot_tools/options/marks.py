"""The flags that say how to read a maze, for every command that takes one."""

import inspect
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Annotated, Any, get_args

import typer

from mazebot.maze.outline import Outline
from mazebot_sim.errors import InputError
from mazebot_sim.mazes import Maze, load_maze
from mazebot_sim.mazes.layout import Layout, Seeks
from mazebot_tools.options.progress import Progress


def _flag(name: str, metavar: str, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help, rich_help_panel="The maze")


Start = Annotated[str | None, _flag("--start", "X,Y", "Start here; 0,0 is the bottom left cell.")]
Goals = Annotated[
    list[str] | None,
    _flag(
        "--goal",
        "X,Y|exit|mark",
        "End here; repeat it for several cells. Or tell the robot nothing of the "
        "maze, and have it find the exit, or a dark mark on the floor of the goal.",
    ),
]
Facing = Annotated[
    str | None, _flag("--facing", "N|E|S|W", "By default, the first open way of these.")
]
CellMm = Annotated[
    float | None, _flag("--cell-mm", "N", "The size of a cell, over the file's cell_mm line.")
]
WallMm = Annotated[
    float | None, _flag("--wall-mm", "N", "The walls' thickness, over the file's wall_mm line.")
]
Posts = Annotated[
    bool | None,
    typer.Option(
        "--posts/--no-posts",
        help="Whether a post stands where no wall ends.",
        rich_help_panel="The maze",
    ),
]
Walls = Annotated[
    str | None, _flag("--walls", "CHARS", "The symbols that are walls. Others are floor or marks.")
]
Index = Annotated[int | None, _flag("--index", "N", "Which maze of several in the file, from 1.")]

_SOUGHT: tuple[Seeks, ...] = get_args(Seeks)
_LARGEST_SHOWN = 65  # cells on a side


@dataclass(frozen=True)
class Marks:
    start: Start = None
    goals: Goals = None
    facing: Facing = None
    cell_mm: CellMm = None
    wall_mm: WallMm = None
    posts: Posts = None
    walls: Walls = None
    index: Index = None

    @property
    def seeks(self) -> Seeks | None:
        goals = {goal.lower() for goal in self.goals or ()}
        if "exit" in goals and len(goals) > 1:
            raise InputError("--goal exit takes the place of any other --goal.")
        return next((each for each in _SOUGHT if each in goals), None)

    def told(self, name: str | None) -> Outline | None:
        """What a robot is told of that maze. One that seeks its goal needs only the flags."""
        if name is not None:
            return self.load(name).told
        if not self.seeks:
            return None
        if self.cell_mm is None:
            raise InputError(f"--goal {self.seeks} needs the size of a cell: give --cell-mm N.")
        sizes = Layout(1, 1, cell_mm=self.cell_mm, wall_mm=self.wall_mm, seeks=self.seeks)
        return Maze("any maze", sizes).told

    def load(self, name: str, shows_picture: bool = True) -> Maze:
        """Load a maze, and say on standard error whatever had to be assumed."""
        with Progress("Reading the maze"):
            maze = load_maze(
                name,
                None if self.start is None else _cell("--start", self.start),
                [_cell("--goal", goal) for goal in self.goals or () if goal.lower() not in _SOUGHT],
                self.facing,
                cell_mm=self.cell_mm,
                wall_mm=self.wall_mm,
                posts=self.posts,
                seeks=self.seeks,
                walls=self.walls,
                index=self.index,
            )
        for remark in maze.remarks:
            print(f"{name}: {remark}.", file=sys.stderr)
        if maze.layout.is_picture and shows_picture:
            print(_as_read(maze), file=sys.stderr)
        return maze


def with_marks(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command a flag for each field of `Marks`, gathered into its argument `marks`."""
    flags = inspect.signature(Marks).parameters

    @wraps(command)
    def gathering(**given: Any) -> None:
        marks = Marks(**{name: given.pop(name) for name in flags if name in given})
        command(**given, marks=marks)

    own = [each for each in inspect.signature(command).parameters.values() if each.name != "marks"]
    shown = [each.replace(kind=each.KEYWORD_ONLY) for each in (*own, *flags.values())]
    gathering.__signature__ = inspect.Signature(shown)  # pyright: ignore[reportAttributeAccessIssue]
    gathering.__annotations__ = {each.name: each.annotation for each in shown}
    return gathering


def _as_read(maze: Maze) -> str:
    if max(maze.layout.width, maze.layout.height) > _LARGEST_SHOWN:
        return "To see what was read, use: mazebot maze show MAZE --picture read.png"
    from mazebot_tools.pictures.terminal import maze_text

    return maze_text(maze, plain=True).plain


def _cell(option: str, text: str) -> tuple[int, int]:
    # Brackets are allowed, so that a cell can be pasted from our own output.
    numbers = re.fullmatch(r"(-?\d{1,9})\s*,\s*(-?\d{1,9})", text.strip("()[] "))
    if not numbers:
        raise InputError(f"{option} takes a cell as X,Y, such as 3,5, not {text!r}")
    return int(numbers[1]), int(numbers[2])
