"""A maze with its true walls. The robot is told only its outline."""

from collections.abc import Sequence
from itertools import pairwise

from mazebot.maze.compass import NORTH, behind, direction_to, neighbour
from mazebot.maze.map import OPEN, UNKNOWN, WALL, Map
from mazebot.maze.outline import Outline
from mazebot.seeking.frame import frame_for
from mazebot_sim.errors import InputError
from mazebot_sim.mazes.formats.ends import exits
from mazebot_sim.mazes.layout import (
    CELL_SIZES,
    WALL_SIZES,
    Cell,
    Layout,
    is_cell_size,
    is_wall_size,
    wall_at,
)

LONGEST_DRIVEN = 256  # cells: a robot's log gives a byte to each of x and y


class Maze:
    """Walls that the file marks as unknown are taken as open.

    `outline` and `map` are the truth, for routes inside the maze. The robot is given `told`.
    """

    def __init__(self, name: str, layout: Layout, facing: int | None = None) -> None:
        self.name = name
        self.layout = layout
        self.given_facing = facing = layout.facing if facing is None else facing
        self.remarks = list(layout.remarks)  # what had to be assumed, each as a sentence
        if unknown := len(layout.unknown):
            self.remarks.append(f"walls marked as unknown ({unknown}) are taken as open")
        if layout.cell_mm is not None and not is_cell_size(layout.cell_mm):
            raise InputError(f"--cell-mm is {CELL_SIZES}, not {layout.cell_mm:g}")
        if layout.wall_mm is not None and not is_wall_size(layout.wall_mm, layout.pitch_mm):
            raise InputError(f"wall_mm, or --wall-mm, is {WALL_SIZES}, not {layout.wall_mm:g}")
        self._check_mark("start", layout.start)
        for goal in sorted(layout.goals):
            self._check_mark("goal", goal)

        self.outline = Outline(
            layout.width,
            layout.height,
            layout.start,
            usual_facing(layout) if facing is None else facing,
            sorted(layout.goals),
            blocks=layout.blocks is not None,
            cell_mm=layout.pitch_mm,
            wall_mm=layout.wall_mm,
            gaps=sorted(layout.open_sides),
        )
        self.gaps = layout.open_sides
        self.seeks = layout.seeks
        self.exits = exits(layout.gaps, layout.start)
        self.marks = frozenset(layout.goals if self.seeks == "mark" else ())
        self.finish = self.outline.goals  # the cells in which a robot has arrived
        if self.seeks == "exit":
            self.finish = tuple(neighbour(side[:2], side[2]) for side in sorted(self.exits))
        self.told = told = self.outline
        if self.seeks:
            self.told = frame_for(self.seeks, told.cell_mm, told.wall_mm, told.facing)
        self.map = Map(self.outline)
        self.map.walls[:] = self.map.walls.replace(bytes([UNKNOWN]), bytes([OPEN]))
        for wall in layout.walls:
            self.map.set_wall(*wall, WALL)
        for block in layout.blocks or ():
            self.map.add_block(*block)

    def __repr__(self) -> str:
        return f"<Maze {self.name}, {self.layout.width} x {self.layout.height}>"

    def is_open(self, x: int, y: int, direction: int) -> bool:
        """There is open floor beyond the border, and the cell may be out there."""
        return not self.layout.stands(wall_at((x, y), direction))

    def has_post(self, x: int, y: int) -> bool:
        """At the bottom left corner of that cell."""
        return self.layout.has_post((x, y))

    def own_cell(self, cell: Cell) -> Cell:
        """The maze's name for a cell of `told`."""
        (x, y), (told_x, told_y) = self.outline.start, self.told.start
        return cell[0] + x - told_x, cell[1] + y - told_y

    def own_map(self, known: Map) -> Map:
        """The part of a robot's map that lies on the maze."""
        if not known.outline.seeks:
            return known
        own, (left, bottom) = Map(self.outline), self.own_cell((0, 0))
        for x, y, direction in self.layout.inner_walls():
            own.set_wall(x, y, direction, known.wall(x - left, y - bottom, direction))
        return own

    def is_reached_by(self, path: Sequence[Cell]) -> bool:
        """Does it end in a goal or, if it seeks the exit, go out by one and end outside?"""
        if self.seeks != "exit":
            return path[-1] in self.outline.goals
        crossed = {(*cell, direction_to(cell, to)) for cell, to in pairwise(path)}
        return not self.layout.contains(path[-1]) and not crossed.isdisjoint(self.exits)

    def is_block(self, x: int, y: int) -> bool:
        return (x, y) in (self.layout.blocks or ())

    def _check_mark(self, mark: str, cell: Cell) -> None:
        layout = self.layout
        if not layout.contains(cell):
            raise InputError(
                f"{self.name}: the {mark} {cell} is outside the maze, whose cells run "
                f"from (0, 0) to {(layout.width - 1, layout.height - 1)}"
            )
        if self.is_block(*cell):
            line = layout.line_of_row.get(cell[1])
            raise InputError(
                f"{self.name}{f', line {line}' if line else ''}: the {mark} {cell} is inside a "
                "block. Choose a floor cell, counting from (0, 0) at the bottom left"
            )


def check_drivable(outline: Outline) -> None:
    if max(outline.width, outline.height) > LONGEST_DRIVEN:
        raise InputError(
            f"A maze of {outline.width} x {outline.height} cells is too large for a robot, which "
            f"takes up to {LONGEST_DRIVEN} a side. Use mazebot solve or mazebot maze."
        )


def usual_facing(layout: Layout) -> int:
    """The first open way. A robot that has to seek its goal faces in from the entrance."""
    for way in range(4) if layout.seeks else ():
        if (*layout.start, way) in layout.open_sides:
            return behind(way)
    return next((way for way in range(4) if not layout.is_closed(layout.start, way)), NORTH)
