"""How far a maze of unknown size is known to reach."""

from mazebot.maze.compass import DX, DY, EAST, NORTH, SOUTH, WEST
from mazebot.mouse import SolverError
from mazebot.seeking.frame import LONGEST

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mazebot.maze.compass import Cell


class Extent:
    """The least rectangle round the start and every wall seen. All of it is inside the maze."""

    def __init__(self, start: "Cell") -> None:
        self._last = [reach(start, way) for way in range(4)]  # its last row or column, each way

    def length(self, direction: int) -> int:
        return self._last[direction] + self._last[direction ^ 2] + 1

    def contains(self, cell: "Cell") -> bool:
        (x, y), last = cell, self._last
        return -last[WEST] <= x <= last[EAST] and -last[SOUTH] <= y <= last[NORTH]

    def add_cell(self, cell: "Cell") -> None:
        for way in range(4):
            self._extend(way, reach(cell, way))

    def add_wall(self, cell: "Cell", direction: int) -> None:
        """It may be the outer wall seen from outside, so the cell itself need not be inside."""
        for way in range(4):
            self._extend(way, reach(cell, way) - (way == direction ^ 2))

    def _extend(self, way: int, last: int) -> None:
        self._last[way] = max(last, self._last[way])
        if self.length(way) > LONGEST:
            raise SolverError(
                "This maze is larger than %d x %d cells, which is all that the robot can map."
                % (LONGEST, LONGEST)
            )


def reach(cell: "Cell", direction: int) -> int:
    """How far that way a cell is."""
    return cell[0] * DX[direction] + cell[1] * DY[direction]


def is_between(cell: "Cell", one: "Cell", other: "Cell") -> bool:
    """Is it one of two cells in a row or a column, or on the line from one to the other?"""
    return all((cell[axis] - one[axis]) * (cell[axis] - other[axis]) <= 0 for axis in (0, 1))
