"""New mazes from a seed. Each is solvable by construction."""

from collections import deque
from dataclasses import replace
from random import Random
from typing import Any, Literal, get_args

from mazebot.maze.compass import EAST, NORTH, neighbour
from mazebot.maze.flood import Flood
from mazebot_sim.errors import InputError
from mazebot_sim.mazes import hobby
from mazebot_sim.mazes.layout import (
    MAX_SIDE,
    Cell,
    Layout,
    Post,
    Seeks,
    Wall,
    ends_of,
    sides_of,
    touching,
    wall_at,
    walls_at,
)
from mazebot_sim.mazes.maze import Maze

Style = Literal["perfect", "loops", "contest", "strewn", "hobby"]

DEFAULT_DENSITY = 0.3

_LOOPS_PER_CELL = 0.06
_START_WALL = (0, 0, EAST)  # a contest's start cell opens only to the north


def generate(
    width: int | None = 16,
    height: int | None = None,
    *,
    style: Style = "perfect",
    blocks: bool = False,
    seed: int = 0,
    density: float = DEFAULT_DENSITY,
    cell_mm: float | None = None,
    wall_mm: float | None = None,
    seeks: Seeks | None = None,
) -> Maze:
    """A maze of thin walls or of `blocks`; square if there is no `height`.

    perfect: one route between any two cells. loops: the same with some walls taken out.
    contest: loops, and a central goal on an island, which neither hand reaches.
    strewn: always blocks, dropped at random on up to `density` of the cells.
    hobby: a way in, and a way out or the mark that it `seeks`; a size that is None is random.
    """
    random = Random(seed)
    if width is None and style == "hobby":
        width, height = random.randint(*hobby.SIDES), random.randint(*hobby.SIDES)
    width = 16 if width is None else width
    height = width if height is None else height
    _check(width, height, style, blocks, density)
    if seeks and style != "hobby":
        raise InputError(f"only the style hobby has a way in, and so --goal {seeks}")
    if style == "strewn":
        layout = _strew(Layout(width, height), density, random)
    elif style == "hobby":
        perfect = _carve(Layout(width, height), "perfect", random)
        layout = hobby.as_built_at_home(perfect, seeks or "exit", random)
    elif blocks:
        rooms = _carve(Layout((width + 1) // 2, (height + 1) // 2), style, random)
        layout = _thicken(rooms, Layout(width, height), random)
    else:
        layout = _carve(Layout(width, height), style, random)
    sizes = {"cell_mm": cell_mm, "wall_mm": wall_mm}
    given: dict[str, Any] = {name: mm for name, mm in sizes.items() if mm is not None}
    return Maze(f"{style}-{width}x{height}-{seed}", replace(layout, **given))


def _check(width: int, height: int, style: Style, blocks: bool, density: float) -> None:
    if style not in get_args(Style):
        raise InputError(f"the style must be one of {', '.join(get_args(Style))}, not {style!r}")
    least = {"contest": 5, "perfect": 3 if blocks else 1, "strewn": 1}.get(style, 3)
    if blocks and style == "hobby":
        raise InputError("the style hobby has thin walls, so leave out --blocks")
    if not least <= min(width, height) <= max(width, height) <= MAX_SIDE:
        raise InputError(
            f"cannot generate {width} x {height}: in this style each side must be "
            f"from {least} to {MAX_SIDE} cells"
        )
    if not 0 <= density <= 1:
        raise InputError(f"the density must be from 0 to 1, not {density}")


def _carve(frame: Layout, style: Style, random: Random) -> Layout:
    walls = set(frame.inner_walls())
    if style == "contest":
        return _carve_contest(frame, walls, random)
    _dig(frame, walls, set(), set(), random)
    if style == "loops":
        candidates = random.sample(sorted(walls), len(walls))
        # The smallest mazes have no wall to spare, but must have a loop.
        walls -= _spare_walls(frame, walls, candidates) or {candidates[0]}
    return replace(frame, walls=walls, goals={(frame.width - 1, frame.height - 1)})


def _carve_contest(frame: Layout, walls: set[Wall], random: Random) -> Layout:
    """As a designer would: the route is long, and the loops are its rivals, not short cuts."""
    goals = frame.goals
    walls -= {wall for wall in walls if goals >= set(sides_of(wall))}
    fence = {wall for wall in walls if not goals.isdisjoint(sides_of(wall))}
    # On the smallest mats the start's wall would tie the goal to the outside.
    kept = fence | {_START_WALL} if min(frame.width, frame.height) >= 5 else fence
    _dig(frame, walls, set(goals), kept, random)

    def short_cut(wall: Wall) -> int:
        one, other = sides_of(wall)
        return abs(steps[one] - steps[other])

    # Cutting the tether makes the goal an island, and taking more walls out keeps it one.
    steps = _steps_from_start(replace(frame, walls=walls))
    walls.remove(min((w for w in _tether(frame, walls, fence) if w not in kept), key=short_cut))

    steps = _steps_from_start(replace(frame, walls=walls))
    candidates = sorted(sorted(walls - kept), key=lambda w: short_cut(w) * random.uniform(1, 4))
    walls -= _spare_walls(frame, walls, candidates)

    # The goal's one door goes on its far side.
    steps = _steps_from_start(replace(frame, walls=walls))
    walls.remove(max(sorted(fence), key=lambda w: max(steps.get(c, 0) for c in sides_of(w))))
    return replace(frame, walls=walls)


def _steps_from_start(layout: Layout) -> dict[Cell, int]:
    flood = Flood(Maze("draft", layout).map, [layout.start])
    return {cell: steps for cell in layout.cells() if (steps := flood.number(*cell)) is not None}


def _dig(frame: Layout, walls: set[Wall], dug: set[Cell], kept: set[Wall], random: Random) -> None:
    """Tunnel depth first to every cell not yet dug, with a liking for straights."""
    trail = [(frame.start, NORTH)]
    dug.add(frame.start)
    while trail:
        cell, heading = trail[-1]
        ways = [
            way
            for way in (0, 1, 2, 3, heading)
            if frame.contains(neighbour(cell, way))
            and neighbour(cell, way) not in dug
            and wall_at(cell, way) not in kept
        ]
        if not ways:
            trail.pop()
            continue
        way = random.choice(ways)
        walls.remove(wall_at(cell, way))
        dug.add(neighbour(cell, way))
        trail.append((neighbour(cell, way), way))


def _tether(frame: Layout, walls: set[Wall], fence: set[Wall]) -> list[Wall]:
    """The one chain of walls that, in a maze with no loops, joins the fence to the outside."""
    reached_by: dict[Post, Wall | None] = {end: None for w in sorted(fence) for end in ends_of(w)}
    queue = deque(reached_by)
    while not frame.is_on_edge(post := queue.popleft()):
        for wall in walls_at(post):
            for end in ends_of(wall):
                if wall in walls and end not in reached_by:
                    reached_by[end] = wall
                    queue.append(end)
    chain = []
    while wall := reached_by[post]:
        chain.append(wall)
        post = next(end for end in ends_of(wall) if end != post)
    return chain


def _spare_walls(frame: Layout, walls: set[Wall], candidates: list[Wall]) -> set[Wall]:
    """The first few candidates that can go and leave a wall at every post, as contests ask."""
    spared: set[Wall] = set()

    def has_another(post: Post) -> bool:
        return frame.is_on_edge(post) or len(walls.intersection(walls_at(post)) - spared) > 1

    wanted = max(1, round(_LOOPS_PER_CELL * frame.width * frame.height))
    for wall in candidates:
        if len(spared) < wanted and all(map(has_another, ends_of(wall))):
            spared.add(wall)
    return spared


def _thicken(rooms: Layout, frame: Layout, random: Random) -> Layout:
    """Put the cells of `rooms` on every other square, and blocks where its walls and posts were."""

    def places(count: int, side: int) -> list[int]:
        # An even side has a square to spare, so one line of blocks is two thick.
        thick = random.randrange(1, count) if side % 2 == 0 else count
        return [2 * index + (index >= thick) for index in range(count)]

    xs, ys = places(rooms.width, frame.width), places(rooms.height, frame.height)

    def squares(low: Cell, high: Cell) -> set[Cell]:
        columns, rows = range(xs[low[0]], xs[high[0]] + 1), range(ys[low[1]], ys[high[1]] + 1)
        return {(x, y) for x in columns for y in rows}

    goals = squares(min(rooms.goals), max(rooms.goals))
    passages = (squares(*sides_of(w)) for w in rooms.inner_walls() if w not in rooms.walls)
    return replace(frame, blocks=set(frame.cells()).difference(goals, *passages), goals=goals)


def _strew(frame: Layout, density: float, random: Random) -> Layout:
    """Drop blocks one by one, leaving out any that would finish a barrier between the corners.

    A barrier is a chain of blocks from the north or west edge to the south or east edge.
    """
    goal = (frame.width - 1, frame.height - 1)
    north_west = {(-1, y) for y in range(frame.height)}
    north_west |= {(x, frame.height) for x in range(frame.width)}
    south_east = {(x, -1) for x in range(frame.width)}
    south_east |= {(frame.width, y) for y in range(frame.height)}

    places = [cell for cell in frame.cells() if cell not in (frame.start, goal)]
    random.shuffle(places)
    blocks: set[Cell] = set()
    for place in places:
        if len(blocks) >= round(density * frame.width * frame.height):
            break
        edges = [edge for edge in (north_west, south_east) if not edge.isdisjoint(touching(place))]
        if len(edges) == 2:
            continue
        blocks.add(place)
        joining = [place] if edges else []
        while joining:
            edges[0].add(block := joining.pop())
            joining += [cell for cell in touching(block) if cell in blocks and cell not in edges[0]]
    return replace(frame, blocks=blocks, goals={goal})
