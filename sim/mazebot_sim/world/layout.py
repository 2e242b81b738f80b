"""Sets a maze out as solid boxes, none of them quite where it should be."""

from collections.abc import Iterator
from math import atan, radians
from random import Random

from mazebot.maze.compass import EAST, NORTH, SOUTH, WEST
from mazebot_sim.mazes import Maze
from mazebot_sim.world.box import Box
from mazebot_sim.world.conditions import Conditions

EDGE_WALL_MM = 12.0  # the thickness of the wall round a mat


def wall_box(maze: Maze, x: int, y: int, direction: int, size: float) -> Box:
    """The wall on one side of a cell of that size. On a mat it stands just outside the cell."""
    half = maze.outline.wall_mm / 2
    thickness = maze.outline.wall_mm or EDGE_WALL_MM
    west, south = x * size + half, y * size + half
    east, north = (x + 1) * size - half, (y + 1) * size - half
    return (
        Box(west, north, east, north + thickness),
        Box(east, south, east + thickness, north),
        Box(west, south - thickness, east, south),
        Box(west - thickness, south, west, north),
    )[direction]


def lay_out(maze: Maze, conditions: Conditions, seed: int = 0) -> Iterator[Box]:
    """Every solid thing in the maze, each set down a little out of place."""
    outline = maze.outline
    size = outline.cell_mm * conditions.pitch_scale(outline.blocks)
    random, finish = Random(f"{seed} maze"), Finish(maze, conditions, Random(f"{seed} finish"))
    gap = size * (1 - conditions.block_scale) / 2

    def off(spread: float) -> float:
        return random.uniform(-spread, spread)

    for y in range(outline.height):
        for x in range(outline.width):
            if maze.is_block(x, y):
                block = Box(gap, gap, size - gap, size - gap).moved(x * size, y * size)
                block = block.moved(off(conditions.block_shift_mm), off(conditions.block_shift_mm))
                yield finish.loose(block, conditions.block_skew_deg)
            at_edge = (y == outline.height - 1, x == outline.width - 1, y == 0, x == 0)
            for direction in (NORTH, EAST, SOUTH, WEST):
                inner = not outline.blocks and direction in (NORTH, EAST)
                outer = at_edge[direction] and (x, y, direction) not in maze.gaps
                if outer or (inner and not maze.is_open(x, y, direction)):
                    shift = off(conditions.wall_shift_mm)
                    across = (0.0, shift) if direction in (NORTH, SOUTH) else (shift, 0.0)
                    wall = wall_box(maze, x, y, direction, size).moved(*across)
                    if outline.blocks:
                        yield finish.edge(wall, direction)
                    else:
                        yield finish.loose(wall, conditions.wall_skew_deg)
    if not outline.blocks:
        yield from (finish.loose(post, 0.0) for post in _posts(maze, size))


def _posts(maze: Maze, size: float) -> Iterator[Box]:
    outline, half = maze.outline, maze.outline.wall_mm / 2
    for y in range(outline.height + 1):
        for x in range(outline.width + 1):
            if maze.has_post(x, y):
                yield Box(-half, -half, half, half).moved(x * size, y * size)


class Finish:
    """Gives each box its colour and its skew."""

    def __init__(self, maze: Maze, conditions: Conditions, random: Random) -> None:
        self._conditions, self._random = conditions, random
        outline = maze.outline
        size = outline.cell_mm * conditions.pitch_scale(outline.blocks)
        self._lengths_mm = outline.width * size, outline.height * size
        self._shades = conditions.wall_shade if outline.blocks else conditions.thin_wall_shade
        most = conditions.edge_skew_mm
        # Each side of a mat is one plank: how far out its two ends lie, and its surface.
        self._planks = [
            (random.uniform(-most, most), random.uniform(-most, most), self._surface())
            for _ in range(4)
        ]

    def loose(self, box: Box, most_deg: float) -> Box:
        return Box(*box[:4], radians(self._random.uniform(-most_deg, most_deg)), *self._surface())

    def edge(self, box: Box, direction: int) -> Box:
        first_mm, last_mm, surface = self._planks[direction]
        if direction in (NORTH, SOUTH):
            slope = (last_mm - first_mm) / self._lengths_mm[0]
            box = box.moved(0.0, first_mm + slope * (box.west + box.east) / 2)
            return Box(*box[:4], atan(slope), *surface)
        slope = (last_mm - first_mm) / self._lengths_mm[1]
        box = box.moved(first_mm + slope * (box.south + box.north) / 2, 0.0)
        return Box(*box[:4], -atan(slope), *surface)

    def _surface(self) -> tuple[float, float]:
        uniform = self._random.uniform
        return uniform(*self._shades), uniform(*self._conditions.wall_gloss)
