"""What a maze file holds, as plain sets of cells and walls."""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from mazebot.maze.compass import EAST, LETTERS, NAMES, NORTH, behind, neighbour
from mazebot.maze.outline import CONTEST_CELL_MM, MAT_CELL_MM

MAX_SIDE = 1025  # so that 512 x 512 cells of thin walls can be written as blocks
_LEAST_CELL_MM, _MOST_CELL_MM = 20, 2000
CELL_SIZES = f"a number of millimetres from {_LEAST_CELL_MM} to {_MOST_CELL_MM}"
_LEAST_WALL_MM = 0.1
WALL_SIZES = f"a number of millimetres from {_LEAST_WALL_MM} to half a cell"

Cell = tuple[int, int]
Post = tuple[int, int]  # a corner: post (x, y) is the bottom left of cell (x, y)
Wall = tuple[int, int, int]  # x, y and NORTH or EAST, so that each wall has one name
Side = tuple[int, int, int]  # x, y and any direction
Gap = Sequence[Side]  # one opening in the border, seen from the cells along it
Seeks = Literal["exit", "mark"]  # what a robot looks for when it is told nothing of the maze


@dataclass(frozen=True)
class Layout:
    """`walls` and `unknown` hold inner walls only. The outer wall is there but for its `gaps`."""

    width: int
    height: int
    walls: Set[Wall] = frozenset()
    blocks: Set[Cell] | None = None  # None in a maze of thin walls
    start: Cell = (0, 0)
    goals: Set[Cell] = frozenset()  # empty means the centre
    unknown: Set[Wall] = frozenset()
    cell_mm: float | None = field(default=None, compare=False)  # None: the usual for its kind
    wall_mm: float | None = field(default=None, compare=False)
    gaps: Sequence[Gap] = field(default=(), compare=False)
    no_posts: Set[Post] = field(default=frozenset(), compare=False)  # where none stands by itself
    facing: int | None = field(default=None, compare=False)
    seeks: Seeks | None = field(default=None, compare=False)
    remarks: tuple[str, ...] = field(default=(), compare=False)  # what its reader assumed
    is_picture: bool = field(default=False, compare=False)
    has_notes: bool = field(default=False, compare=False)
    line_of_row: Mapping[int, int] = field(default_factory=dict, compare=False)  # for messages

    def __post_init__(self) -> None:
        if not self.goals:
            object.__setattr__(self, "goals", centre(self.width, self.height))

    @property
    def pitch_mm(self) -> float:
        mm = self.cell_mm or (CONTEST_CELL_MM if self.blocks is None else MAT_CELL_MM)
        return int(mm) if mm == int(mm) else mm

    def remarking(self, *remarks: str) -> "Layout":
        return replace(self, remarks=self.remarks + remarks)

    def contains(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.width and 0 <= cell[1] < self.height

    def is_on_edge(self, post: Post) -> bool:
        return post[0] in (0, self.width) or post[1] in (0, self.height)

    def is_inside_goal(self, post: Post) -> bool:
        """No post stands where four goal cells meet."""
        x, y = post
        return self.goals >= {(x - 1, y - 1), (x, y - 1), (x - 1, y), (x, y)}

    def cells(self) -> Iterator[Cell]:
        return ((x, y) for x in range(self.width) for y in range(self.height))

    def inner_walls(self) -> Iterator[Wall]:
        """Every place inside where a wall could stand."""
        for x, y in self.cells():
            if y + 1 < self.height:
                yield x, y, NORTH
            if x + 1 < self.width:
                yield x, y, EAST

    @cached_property
    def open_sides(self) -> frozenset[Side]:
        return frozenset(side for gap in self.gaps for side in gap)

    def stands(self, wall: Wall) -> bool:
        """Is there a wall or a block's face here? It may be anywhere, in the maze or outside."""
        cell, beyond = sides_of(wall)
        if self.contains(cell) and self.contains(beyond):
            return self.is_closed(cell, wall[2])
        if self.contains(cell):
            return wall not in self.open_sides
        return self.contains(beyond) and (*beyond, behind(wall[2])) not in self.open_sides

    def bare_posts(self) -> frozenset[Post]:
        """The corners at which no wall ends."""
        posts = ((x, y) for x in range(self.width + 1) for y in range(self.height + 1))
        return frozenset(post for post in posts if not any(map(self.stands, walls_at(post))))

    def has_post(self, post: Post) -> bool:
        is_left_out = post in self.no_posts or self.is_inside_goal(post)
        return not is_left_out or any(map(self.stands, walls_at(post)))

    def is_closed(self, cell: Cell, direction: int) -> bool:
        """For routes, which stay inside the maze: a gap in the border leads nowhere."""
        beyond = neighbour(cell, direction)
        if not self.contains(cell) or not self.contains(beyond):
            return True
        if self.blocks is None:
            return wall_at(cell, direction) in self.walls
        return cell in self.blocks or beyond in self.blocks


def is_cell_size(mm: float) -> bool:
    return _LEAST_CELL_MM <= mm <= _MOST_CELL_MM


def is_wall_size(mm: float, cell_mm: float = _MOST_CELL_MM) -> bool:
    return _LEAST_WALL_MM <= mm <= cell_mm / 2


def direction_named(name: int | str) -> int | None:
    for direction, letter in enumerate(LETTERS):
        if str(name).lower() in (str(direction), letter.lower(), NAMES[direction]):
            return direction
    return None


def centre(width: int, height: int) -> frozenset[Cell]:
    """The central one, two or four cells."""
    columns, rows = ((width - 1) // 2, width // 2), ((height - 1) // 2, height // 2)
    return frozenset((x, y) for x in columns for y in rows)


def touching(cell: Cell) -> list[Cell]:
    """The eight cells that share a side or a corner with this one."""
    return [(cell[0] + dx, cell[1] + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]


def wall_at(cell: Cell, direction: int) -> Wall:
    if direction in (NORTH, EAST):
        return *cell, direction
    return *neighbour(cell, direction), behind(direction)


def sides_of(wall: Wall) -> tuple[Cell, Cell]:
    return wall[:2], neighbour(wall[:2], wall[2])


def ends_of(wall: Wall) -> tuple[Post, Post]:
    x, y, direction = wall
    return (x, y + 1) if direction == NORTH else (x + 1, y), (x + 1, y + 1)


def corners_of(cell: Cell) -> list[Post]:
    """Clockwise from the north-west, so that corner d comes just before side d."""
    x, y = cell
    return [(x, y + 1), (x + 1, y + 1), (x + 1, y), (x, y)]


def walls_at(post: Post) -> list[Wall]:
    """The four places for a wall that meet at a post."""
    x, y = post
    return [(x - 1, y, EAST), (x, y - 1, NORTH), (x - 1, y - 1, EAST), (x - 1, y - 1, NORTH)]
