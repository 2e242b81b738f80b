"""A maze as JSON, as the page keeps it. page/src/python/messages.ts has its shape."""

from typing import Any

from mazebot.maze.compass import LETTERS
from mazebot_sim.errors import InputError
from mazebot_sim.mazes import Maze, parse_maze
from mazebot_sim.mazes.files import encode

LONGEST_SIDE = 64  # cells; any more are too small to see beside a program


def describe_maze(maze: Maze) -> dict[str, Any]:
    """The marks go beside the text, which in some formats cannot hold them."""
    outline = maze.outline
    return {
        "name": maze.name,
        "text": encode(maze)[0].decode(),
        "width": outline.width,
        "height": outline.height,
        "blocks": sorted(maze.layout.blocks or ()) if outline.blocks else None,
        "start": outline.start,
        "goals": outline.goals,
        "facing": LETTERS[outline.facing],
        "cellMm": outline.cell_mm,
        "wallMm": outline.wall_mm,
        "seeks": maze.seeks,
    }


def maze_of(described: dict[str, Any]) -> Maze:
    marks = (described[key] for key in ("text", "name", "start", "goals", "facing"))
    sizes = {"cell_mm": described["cellMm"], "wall_mm": described.get("wallMm") or None}
    return small(parse_maze(*marks, seeks=described.get("seeks"), **sizes))


def small(maze: Maze) -> Maze:
    width, height = maze.outline.width, maze.outline.height
    if max(width, height) > LONGEST_SIDE:
        raise InputError(
            f"{maze.name} is {width} x {height} cells, and the classroom takes {LONGEST_SIDE} x"
            f" {LONGEST_SIDE} at most. `mazebot solve` takes larger ones."
        )
    return maze
