"""Which of a search's walls are fit to keep.

A robot that is lost does not know it at once, so what it saw in its last cells is suspect.
"""

from mazebot.compiler import const
from mazebot.maze.compass import behind, neighbour
from mazebot.maze.map import UNKNOWN

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from mazebot.maze.compass import Cell
    from mazebot.maze.map import Map

_DOUBTED_MOVES = const(8)  # the solver is up to four cells ahead of the wheels


def forget_last_walls(known: "Map", cell: "Cell", steps: "bytearray", sure_moves: int) -> None:
    """`steps` led to `cell`, and nothing had seemed amiss by the first `sure_moves` of them."""
    cells = [cell]
    for place in range(len(steps) - 1, max(0, sure_moves - _DOUBTED_MOVES), -1):
        cells.append(neighbour(cells[-1], behind(steps[place])))
    if known.outline.blocks:  # there, one look settled all four sides of the next cell
        cells += [neighbour(cell, side) for cell in cells for side in range(4)]
    for x, y in cells:
        for side in range(4):
            known.set_wall(x, y, side, UNKNOWN)
