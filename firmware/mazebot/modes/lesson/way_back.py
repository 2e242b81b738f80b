"""How far a robot may reverse. Most cannot see behind, so it goes by what it has seen."""

from math import cos, sin

from mazebot.maze.compass import DX, DY, EAST, NORTH, SOUTH, WEST, neighbour
from mazebot.maze.map import OPEN, UNKNOWN, WALL
from mazebot.modes.lesson.room import FARTHEST_MM

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mazebot.control.drive import Drive
    from mazebot.maze.compass import Cell
    from mazebot.maze.outline import Outline

MOST_CELLS = 8  # that it considers at a time
SIDELONG = 0.2  # a course this slanted may meet the walls beside it too
SURE_MM = 350.0  # that no reading is taken to show clear
SLACK = 0.25  # of a cell: a wall this near a doorway is in it


class WayBack:
    def __init__(self, outline: "Outline", drive: "Drive", keep_off_mm: float) -> None:
        self._outline = outline
        self._pose = drive.pose
        self._walls = drive.senses.walls
        self._keep_off_mm = keep_off_mm + outline.wall_mm / 2
        self._learnt: "dict[tuple[int, int], int]" = {}  # by doorway, on the mat or off it

    def room(self, bearing: float) -> "tuple[float, int | None]":
        """Millimetres that are known to be clear, and the way to look if there may be more."""
        least, doubtful = FARTHEST_MM, None
        for share, ways in ((cos(bearing), (WEST, EAST)), (sin(bearing), (SOUTH, NORTH))):
            if abs(share) > SIDELONG:
                way = ways[share > 0]
                cell, gap_mm, cells = self._cell(), self._gap_mm(way), 0
                while cells < MOST_CELLS and self._state(cell, way) == OPEN:
                    cell, cells = neighbour(cell, way), cells + 1
                mm = (gap_mm + cells * self._outline.cell_mm - self._keep_off_mm) / abs(share)
                if mm < least:
                    least, doubtful = mm, None if self._state(cell, way) == WALL else way
        return max(0.0, least), doubtful

    def saw(self, way: int, mm: float) -> None:
        """The robot has turned that way, and this is how far it is to what is there."""
        cell, gap_mm, size = self._cell(), self._gap_mm(way), self._outline.cell_mm
        is_far = mm >= FARTHEST_MM
        while gap_mm < max(SURE_MM, size):
            if not is_far and mm < gap_mm + SLACK * size:
                self._learnt[_doorway(cell, way)] = WALL
                return
            self.passed(cell, way)
            cell, gap_mm = neighbour(cell, way), gap_mm + size

    def passed(self, cell: "Cell", way: int) -> None:
        self._learnt[_doorway(cell, way)] = OPEN

    def _state(self, cell: "Cell", way: int) -> int:
        learnt = self._learnt.get(_doorway(cell, way), UNKNOWN)
        if learnt == OPEN or not self._outline.contains(cell[0], cell[1]):
            return learnt
        return self._walls.state(cell, way) or learnt

    def _cell(self) -> "Cell":
        size = self._outline.cell_mm
        return int(self._pose.x // size), int(self._pose.y // size)

    def _gap_mm(self, way: int) -> float:
        """From the robot's centre to its cell's edge."""
        size = self._outline.cell_mm
        past_mm = (self._pose.x if way & 1 else self._pose.y) % size
        return size - past_mm if way in (NORTH, EAST) else past_mm


def _doorway(cell: "Cell", way: int) -> "tuple[int, int]":
    return 2 * cell[0] + DX[way], 2 * cell[1] + DY[way]
