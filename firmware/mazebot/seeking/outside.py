"""Is this the outside of the maze, or a room in it?

From one spot the two look the same. So the mouse drives straight on, away from every wall that it
has seen, for further than a room could reach. Inside, the first look nearly always settles it.
"""

from mazebot.maze.compass import behind, direction_to, left_of, neighbour, right_of
from mazebot.maze.map import WALL
from mazebot.seeking.extent import reach

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mazebot.seeking.scout import Scout

DEEPEST_ROOM = 5  # cells, in a maze of any size
_HASTY_DEPTH = 2
_SMALL_MAZE = 8  # cells on a side: in one of up to this size, no room at all is taken for outside


def is_in_the_open(scout: "Scout", outward: int) -> bool:
    # Not by `all`, whose generator would deepen the stack.
    return scout.look(outward) and scout.look(right_of(outward)) and scout.look(left_of(outward))


def is_outside(scout: "Scout", outward: int, is_hasty: bool) -> bool:
    """The scout has just stepped past that side of the maze's extent. It may end up further on."""
    mouse, extent, first = scout.mouse, scout.extent, scout.mouse.cell
    depth = max(DEEPEST_ROOM, _SMALL_MAZE - extent.length(outward))
    if is_hasty:
        depth = _HASTY_DEPTH
    for cells in range(1, depth + 1):
        for side in (right_of(outward), left_of(outward), outward):
            if scout.on_mark or extent.contains(first) or not scout.look(side):
                return False
        if cells < depth:
            mouse.in_the_open = True
            scout.move(outward)
    return True


def is_just_inside(scout: "Scout", outward: int) -> bool:
    """If this is a crossroads just before the gap, the border is ahead of the next cell."""
    cell, side = scout.mouse.cell, right_of(outward)
    if scout.on_mark or not scout.look(side):
        return True
    scout.move(side)
    is_closed = not scout.look(outward)
    scout.go_back(cell)
    return is_closed


def is_entrance(scout: "Scout", outward: int) -> bool:
    """Does the gap by which it has just come out reach as far as the start? It may go to see."""
    mouse = scout.mouse
    porch = neighbour(mouse.outline.start, outward)
    if reach(porch, outward) != reach(mouse.cell, outward):
        return False
    while mouse.cell != porch:
        way = direction_to(mouse.cell, porch)
        x, y = neighbour(mouse.cell, way)
        if mouse.map.wall(x, y, behind(outward)) == WALL or not scout.look(way):
            return False
        scout.move(way)
        if not scout.look(behind(outward)):
            return False
    return True
