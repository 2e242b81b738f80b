"""Numbers the places on the grid where a wall may stand, and says how likely each is."""

import numpy as np
from numpy.typing import NDArray

from mazebot.maze.compass import EAST, NORTH
from mazebot.maze.outline import Outline
from mazebot_sim.mazes import Maze

Ints = NDArray[np.intp]

BORDER = 0  # the number of the wall round the edge, and of all beyond it
SURE = 0.97  # and no surer, as a reading may always be put down to the wrong wall


def wall_chances(outline: Outline, maze: Maze | None) -> NDArray[np.float64]:
    chances = np.full((2, outline.width, outline.height), 0.35 if outline.blocks else 0.45)
    if maze:
        for axis, x, y in np.ndindex(chances.shape):
            closed = maze.is_block(x, y)
            if not outline.blocks:
                closed = not maze.is_open(x, y, (EAST, NORTH)[axis])
            chances[axis, x, y] = SURE if closed else 1 - SURE
    return np.append(SURE if outline.gaps else 0.995, chances)


def wall_numbers(outline: Outline, axis: Ints, way: Ints, along: Ints, across: Ints) -> Ints:
    """Of what stands in the way out of a cell: a block, or a thin wall.

    The cell is `along` on that axis (0 for x) and `across` on the other. `way` is 1 or -1.
    """
    sizes = np.array([outline.width, outline.height])
    beyond = along + way
    inside = (np.minimum(along, beyond) >= 0) & (np.maximum(along, beyond) < sizes[axis])
    inside &= (across >= 0) & (across < sizes[1 - axis])
    along = beyond if outline.blocks else np.minimum(along, beyond)
    x, y = np.where(axis, across, along), np.where(axis, along, across)
    layer = 0 if outline.blocks else axis
    return np.where(inside, 1 + (layer * outline.width + x) * outline.height + y, BORDER)
