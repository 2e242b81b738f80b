"""Proves the shortest route in a maze that is too large for `explore` to weigh every doorway.

Weighing them after each look takes time that grows with the square of the cells. Here the mouse
goes to the nearest unknown doorway on a hopeful shortest route, by numbers that are brought up
to date only now and then. That costs about a fifth more moves.
"""

from mazebot.maze.compass import direction_to
from mazebot.maze.flood import CAUTIOUS, Flood
from mazebot.maze.map import UNKNOWN, WALL
from mazebot.mouse import reconsider

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from mazebot.mouse import Mouse

_CELLS_PER_CHANGE = 24  # the numbers are renewed after one change of the map for so many cells


def prove_shortest(mouse: "Mouse", look_around: "Callable[[Mouse], None]") -> None:
    known, outline = mouse.map, mouse.outline
    to_goal = Flood(known, (), beside=mouse.flood)
    from_start, proven = Flood(known, (), beside=to_goal), Flood(known, (), CAUTIOUS, to_goal)
    mouse.flood = None  # so that it is not mended after each wall
    try:
        while True:
            to_goal.fill(outline.goals)
            steps = to_goal.number(*outline.start)
            if steps is None or to_goal.number(*mouse.cell) is None:
                reconsider(mouse)
                continue
            proven.fill(outline.goals, steps)
            if proven.number(*outline.start) == steps:
                return
            from_start.fill([outline.start], steps)
            renew_at = mouse.map_changes + known.size // _CELLS_PER_CHANGE
            while mouse.map_changes < renew_at:
                way = _way_to_look(mouse, from_start, to_goal, steps)
                if not way:
                    break
                _follow(mouse, way, look_around)
    finally:
        mouse.flood = to_goal


def _way_to_look(
    mouse: "Mouse", from_start: Flood, to_goal: Flood, steps: int
) -> "list[int] | None":
    """The cells' indices, from the mouse to the far side of the nearest doorway that matters."""
    walls, offsets = mouse.map.walls, mouse.map.offsets
    before, after = from_start.numbers, to_goal.numbers
    queue = [mouse.map.index(*mouse.cell)]
    came_from = {queue[0]: 0}
    for here in queue:
        mouse.breathe()
        for step in offsets:
            there = here + step
            state = walls[here + there]
            if state == UNKNOWN and (
                before[here] + after[there] < steps or before[there] + after[here] < steps
            ):
                way = [there, here]
                while came_from[way[-1]]:
                    way.append(came_from[way[-1]])
                way.reverse()
                return way
            if state != WALL and there not in came_from:
                came_from[there] = here
                queue.append(there)
    return None


def _follow(mouse: "Mouse", way: "list[int]", look_around: "Callable[[Mouse], None]") -> None:
    """As far as it is open. The last doorway is only looked at."""
    for index in way[1:]:
        direction = direction_to(mouse.cell, mouse.map.cell(index))
        if not mouse.is_open(direction) or index == way[-1]:
            return
        mouse.move(direction)
        look_around(mouse)
