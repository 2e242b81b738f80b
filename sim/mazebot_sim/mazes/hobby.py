"""Mazes as people build them from card or wood: small, with a way in, and a way out or a mark."""

from dataclasses import replace
from random import Random

from mazebot.maze.compass import neighbour
from mazebot_sim.mazes.layout import Layout, Seeks, sides_of

SIDES = (3, 8)  # cells, from and to
_CELL_MM = (230, 350)
_WALL_MM = (3, 20)
_MOST_LOOPS_PER_CELL = 0.15


def as_built_at_home(perfect: Layout, seeks: Seeks, random: Random) -> Layout:
    """Half of them get loops, a quarter a room, and half have no posts but where walls end."""
    walls = set(perfect.walls)
    if random.random() < 0.5:
        most = max(1, round(_MOST_LOOPS_PER_CELL * perfect.width * perfect.height))
        walls -= set(random.sample(sorted(walls), random.randint(1, most)))
    if random.random() < 0.25:
        room = _room(perfect, random)
        walls = {wall for wall in walls if not room.issuperset(sides_of(wall))}

    border = [(*cell, way) for cell in perfect.cells() for way in range(4)]
    border = [side for side in border if not perfect.contains(neighbour(side[:2], side[2]))]
    way_in = random.choice(border)
    x, y, _ = way_in
    far = [cell for cell in perfect.cells() if abs(cell[0] - x) + abs(cell[1] - y) > 1]
    way_out = random.choice([side for side in border if side[:2] in far])
    layout = replace(
        perfect,
        walls=walls,
        start=(x, y),
        goals={way_out[:2] if seeks == "exit" else random.choice(far)},
        gaps=[[way_in], [way_out]] if seeks == "exit" else [[way_in]],
        seeks=seeks,
        cell_mm=random.randrange(_CELL_MM[0], _CELL_MM[1] + 1, 10),
        wall_mm=random.randint(*_WALL_MM),
    )
    return replace(layout, no_posts=layout.bare_posts()) if random.random() < 0.5 else layout


def _room(frame: Layout, random: Random) -> set[tuple[int, int]]:
    def span(side: int) -> range:
        length = random.randint(2, max(2, side // 2))
        first = random.randint(0, side - length)
        return range(first, first + length)

    columns, rows = span(frame.width), span(frame.height)
    return {(x, y) for x in columns for y in rows}
