"""All that a robot is told about a maze: everything but its walls."""

from mazebot.compiler import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

    from mazebot.maze.compass import Cell

_FORMAT_VERSION = const(1)
MAT_CELL_MM = 200
CONTEST_CELL_MM = 180


def usual_wall_mm(cell_mm: float) -> int:
    """A contest's walls. The half-size maze has 90 mm cells, and walls half as thick."""
    return 12 if cell_mm >= 100 else 6


class Outline:
    def __init__(
        self,
        width: int,
        height: int,
        start: "Cell",
        facing: int,
        goals: "Iterable[Cell]",
        blocks: bool = True,
        cell_mm: "float | None" = None,
        wall_mm: "float | None" = None,
        seeks: "str | None" = None,
        gaps: "Iterable[Sequence[int]]" = (),
    ) -> None:
        """`blocks` is true for a mat of solid blocks, and false for a maze of thin walls.

        One that `seeks` an "exit" or a "mark" is only a frame: see `mazebot.seeking`.
        """
        self.width = width
        self.height = height
        self.start = (start[0], start[1])
        self.facing = facing
        self.goals = tuple((x, y) for x, y in goals)
        self.blocks = blocks
        self.cell_mm = cell_mm or (MAT_CELL_MM if blocks else CONTEST_CELL_MM)
        self.wall_mm = 0 if blocks else wall_mm or usual_wall_mm(self.cell_mm)
        self.seeks = seeks
        self.gaps = tuple(map(tuple, gaps))  # the open sides of the border: x, y, direction
        if facing not in (0, 1, 2, 3):
            raise ValueError("facing is 0 to 3, for north, east, south, west, not %r" % (facing,))
        if not (self.goals or seeks):
            raise ValueError("a maze needs a goal")
        for x, y in (self.start,) + self.goals:
            if not self.contains(x, y):
                raise ValueError("(%d, %d) is outside the %d x %d maze" % (x, y, width, height))

    def contains(self, x: int, y: int) -> bool:
        return 0 <= x < self.width and 0 <= y < self.height

    def to_dict(self) -> "dict[str, Any]":
        saved = {
            "version": _FORMAT_VERSION,
            "width": self.width,
            "height": self.height,
            "start": list(self.start),
            "facing": self.facing,
            "goals": [list(goal) for goal in self.goals],
            "blocks": self.blocks,
            "cell_mm": self.cell_mm,
        }
        if self.wall_mm not in (0, usual_wall_mm(self.cell_mm)):
            saved["wall_mm"] = self.wall_mm
        if self.seeks:
            saved["seeks"] = self.seeks
        if self.gaps:
            saved["gaps"] = [list(gap) for gap in self.gaps]
        return saved

    @staticmethod
    def from_dict(saved: "dict[str, Any]") -> "Outline":
        """The reverse of `to_dict`. Raises ValueError for anything else."""
        if not isinstance(saved, dict) or saved.get("version") != _FORMAT_VERSION:
            raise ValueError("this is not a maze outline of version %d" % _FORMAT_VERSION)
        keys = ("width", "height", "start", "facing", "goals", "blocks", "cell_mm")
        try:
            given = [saved[key] for key in keys] + [saved.get("wall_mm"), saved.get("seeks")]
            return Outline(*given + [saved.get("gaps", ())])  # pyright: ignore[reportArgumentType]
        except (LookupError, TypeError):
            raise ValueError("the maze outline is damaged")

    def __eq__(self, other: object) -> bool:
        found = {"goals": None} if self.seeks else {}  # they are no part of what it was told
        return isinstance(other, Outline) and dict(self.to_dict(), **found) == dict(
            other.to_dict(), **found
        )

    def __hash__(self) -> int:
        return hash((self.width, self.height, self.start))
