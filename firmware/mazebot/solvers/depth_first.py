"""The depth-first mouse: always enter a new cell, and retrace a step when there is none."""

from mazebot.maze.compass import behind, parse_order
from mazebot.mouse import reconsider, walk
from mazebot.solvers.caution import look_once, press_on

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mazebot.mouse import Mouse


def depth_first(mouse: "Mouse", order: str = "NESW") -> None:
    directions = parse_order(order)
    visited = bytearray(mouse.map.size)
    stack: "list[int]" = []  # the moves from the start to here; a board has no room to recurse
    while not mouse.at_goal:
        here = mouse.map.index(*mouse.cell)
        visited[here] = True
        for direction in directions:
            if not visited[here + mouse.map.offsets[direction]] and look_once(mouse, direction):
                press_on(mouse, direction)
                stack.append(direction)
                break
        else:
            if stack:
                press_on(mouse, behind(stack.pop()))
            else:
                reconsider(mouse)
                visited = bytearray(mouse.map.size)
    mouse.report(walk(mouse.outline.start, bytes(stack)))
