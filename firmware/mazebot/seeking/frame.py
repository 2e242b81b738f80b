"""The outline of a maze of which the robot knows only the sizes of a cell and a wall."""

from mazebot.maze.compass import NORTH
from mazebot.maze.outline import Outline

LONGEST = 32  # cells on a side
_REACH = LONGEST + 5  # from the start: across the maze, and on into the open


def frame_for(seeks: str, cell_mm: float, wall_mm: float, facing: int = NORTH) -> Outline:
    """It holds any such maze, wherever the robot starts. A `wall_mm` of 0 means blocks."""
    side, start = 2 * _REACH + 1, (_REACH, _REACH)
    return Outline(side, side, start, facing, (), not wall_mm, cell_mm, wall_mm, seeks)
