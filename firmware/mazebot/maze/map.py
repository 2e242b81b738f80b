"""What is known of a maze's walls. One type serves thin walls and mats of blocks."""

from mazebot.compiler import const
from mazebot.maze.compass import DX, DY

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from mazebot.maze.compass import Cell
    from mazebot.maze.outline import Outline

UNKNOWN = 0
OPEN = 1
WALL = 2

_FORMAT_VERSION = const(1)


class Map:
    """Each wall is stored once, in one flat array, so two cells can never disagree about it.

    Planners number the cells row by row with `index`. Rows have an even length, which gives
    every pair of neighbours a sum of its own: the wall between a and b is `walls[a + b]`.
    """

    def __init__(self, outline: "Outline") -> None:
        self._lay_out(outline)
        stride = self.stride
        self.walls = bytearray(2 * self.size)
        for first in range(0, 2 * self.size, stride):  # all at once would need the room twice
            self.walls[first : first + stride] = bytes((WALL,)) * stride
        for y in range(outline.height):
            for x in range(outline.width):
                here = 2 * self.index(x, y)
                if y + 1 < outline.height:
                    self.walls[here + stride] = UNKNOWN
                if x + 1 < outline.width:
                    self.walls[here + 1] = UNKNOWN

    def _lay_out(self, outline: "Outline") -> None:
        self.outline = outline
        self.stride = stride = outline.width + outline.width % 2
        self.size = stride * (outline.height + 2)  # with a spare row below and one above
        self.offsets = (stride, 1, -stride, -1)  # from a cell's index to its neighbours'

    def index(self, x: int, y: int) -> int:
        return (y + 1) * self.stride + x

    def cell(self, index: int) -> "Cell":
        return (index % self.stride, index // self.stride - 1)

    def wall(self, x: int, y: int, direction: int) -> int:
        """UNKNOWN, OPEN or WALL. Outside the maze all is wall."""
        if not self.outline.contains(x, y):
            return WALL
        return self.walls[2 * ((y + 1) * self.stride + x) + self.offsets[direction]]

    def knows(self, cell: "Cell") -> bool:
        """Are all four sides of a cell in the maze known?"""
        here, walls, stride = 2 * self.index(cell[0], cell[1]), self.walls, self.stride
        sides = (walls[here + stride], walls[here + 1], walls[here - stride], walls[here - 1])
        return UNKNOWN not in sides

    def set_wall(self, x: int, y: int, direction: int, state: int) -> None:
        """Change that one wall. The outer wall always stays."""
        contains = self.outline.contains
        if contains(x, y) and contains(x + DX[direction], y + DY[direction]):
            self.walls[2 * ((y + 1) * self.stride + x) + self.offsets[direction]] = state

    def add_block(self, x: int, y: int) -> None:
        for direction in range(4):
            self.set_wall(x, y, direction, WALL)

    def copy(self) -> "Map":
        twin = Map(self.outline)
        twin.walls[:] = self.walls
        return twin

    def to_bytes(self) -> bytes:
        """A version, the size, then a byte for each cell: its north wall + 4 * its east wall."""
        data = bytearray(header_of(self.outline))
        for y in range(self.outline.height):
            for x in range(self.outline.width):
                here = 2 * self.index(x, y)
                data.append(self.walls[here + self.stride] + 4 * self.walls[here + 1])
        return bytes(data)

    @staticmethod
    def from_bytes(outline: "Outline", data: bytes) -> "Map":
        """The reverse of `to_bytes`. Raises ValueError for anything else."""
        from mazebot.maze.loading import load

        return load(outline, data)


def blank_map(outline: "Outline") -> Map:
    if not outline.seeks:
        return Map(outline)
    from mazebot.maze.sparse_map import SparseMap

    return SparseMap(outline)


def header_of(outline: "Outline") -> bytes:
    return bytes((_FORMAT_VERSION,) + divmod(outline.width, 256) + divmod(outline.height, 256))
