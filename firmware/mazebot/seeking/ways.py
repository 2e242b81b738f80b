"""Shortest ways on a large map of which little is used. A `Flood` of it would not fit the heap."""

from mazebot.maze.flood import CAUTIOUS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from mazebot.maze.compass import Cell
    from mazebot.maze.flood import Breathe
    from mazebot.maze.map import Map


def way_to_nearest(
    known: "Map",
    origin: "Cell",
    is_target: "Callable[[Cell], bool]",
    breathe: "Breathe",
    reading: int = CAUTIOUS,
    order: "Sequence[int]" = (0, 1, 2, 3),
) -> "list[Cell] | None":
    """Breadth first. `reading` says which walls may be passed, as in a flood."""
    queue = [known.index(*origin)]
    came_from = {queue[0]: 0}
    for here in queue:
        breathe()
        cell = known.cell(here)
        if is_target(cell):
            cells = [cell]
            while here := came_from[here]:
                cells.append(known.cell(here))
            cells.reverse()
            return cells
        for direction in order:
            there = here + known.offsets[direction]
            if there not in came_from and reading >> known.walls[here + there] & 1:
                came_from[there] = here
                queue.append(there)
    return None
