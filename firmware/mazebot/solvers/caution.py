"""What solvers share for a world in which a look is slow, and a hand can pass for a wall."""

from mazebot.maze.compass import NAMES, direction_to
from mazebot.maze.map import OPEN, UNKNOWN
from mazebot.mouse import NoRoute, SolverError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mazebot.maze.compass import Cell
    from mazebot.mouse import Mouse


def look_once(mouse: "Mouse", direction: int) -> bool:
    """Is that way open? The map answers if it can."""
    state = mouse.map.wall(mouse.cell[0], mouse.cell[1], direction)
    return mouse.is_open(direction) if state == UNKNOWN else state == OPEN


def press_on(mouse: "Mouse", direction: int) -> None:
    """Move by a way that is known to be open, giving anything in it time to go."""
    mouse.move(once_clear(mouse, direction))


def once_clear(mouse: "Mouse", direction: int) -> int:
    while not mouse.is_open(direction):
        if not mouse.doubt():
            raise SolverError(
                "The way %s from %s is blocked, though the map has it open."
                % (NAMES[direction], mouse.cell)
            )
    return direction


def follow(mouse: "Mouse", route: "list[Cell] | None", cost_s: "float | None", states: int) -> None:
    mouse.report(route, cost_s, states)
    if route is None:
        raise NoRoute("The map shows no open way to the goal.")
    for place in range(1, len(route)):
        # Not by `press_on`: a race has no room on the stack for one more call.
        mouse.move(once_clear(mouse, direction_to(mouse.cell, route[place])))
