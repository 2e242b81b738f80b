"""The contest search: reach the goal, prove the shortest route, and come back."""

from mazebot.maze.compass import DX, DY, behind, direction_to, left_of, neighbour, right_of
from mazebot.maze.flood import CAUTIOUS, HOPEFUL, Flood
from mazebot.maze.map import OPEN, UNKNOWN, WALL
from mazebot.maze.next_doorway import HopefulRoutes
from mazebot.mouse import NoRoute, SolverError, reconsider

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from mazebot.maze.compass import Cell
    from mazebot.maze.map import Map
    from mazebot.mouse import Mouse

    Plan = Callable[[], list[Cell] | None]
    Order = Callable[[Cell, int], Sequence[int]]  # in which ties are broken, by cell and facing

MOST_WEIGHED = 32 * 32  # cells: the largest contest maze
NEARBY = 64  # moves; a look is sought within this reach first, which keeps a huge maze quick
LONGEST_STRETCH = 20  # cells, which are worked out while the robot waits for its next move
WORTH_A_GAMBLE = 1.3  # the known way home must be this many times as long as the hopeful one


def explore(
    mouse: "Mouse",
    budget_s: "float | None" = None,
    known: "Map | None" = None,
    quickest: "Plan | None" = None,
) -> None:
    """`known` is a map kept from an earlier run.

    With `budget_s` it gives up the proof in time to be home by then. It never gives up the goal.
    `quickest` plans a fast run as if the unknown were open; that route is then proved as well.
    """
    if known:
        mouse.adopt(known)
    mouse.expect(())  # it loads what it needs for that now, while it stands still
    _reach_goal(mouse)
    nearby = Flood(mouse.map, (), beside=mouse.flood_to_goal())
    try:
        if mouse.outline.width * mouse.outline.height > MOST_WEIGHED and budget_s is None:
            from mazebot.solvers.explore_large import prove_shortest

            prove_shortest(mouse, _look_around)
        if _prove_shortest(mouse, nearby, budget_s) and quickest:
            _prove_quickest(mouse, nearby, budget_s, quickest)
        _go_home(mouse, nearby)
    except NoRoute:
        raise SolverError("It reached the goal, but the way back to the start is blocked.")


def _reach_goal(mouse: "Mouse") -> None:
    """Flood fill, with ties going to the cell nearest the goal as the crow flies.

    That keeps the mouse off the edges and on the diagonal, where a wall leaves it a second way.
    """
    flood = mouse.flood_to_goal()
    goals = mouse.outline.goals
    count = len(goals)
    sum_x, sum_y = sum(goal[0] for goal in goals), sum(goal[1] for goal in goals)

    def order(cell: "Cell", facing: int) -> "list[int]":
        east, north = sum_x - count * cell[0], sum_y - count * cell[1]
        ways = enumerate(_ways(cell, facing))
        return [way for _, _, way in sorted((-DX[w] * east - DY[w] * north, n, w) for n, w in ways)]

    _look_around(mouse)
    while not mouse.at_goal:
        _advance(mouse, flood, order)


def _prove_shortest(mouse: "Mouse", nearby: Flood, budget_s: "float | None") -> bool:
    """Look until a hopeful shortest route is open all the way. False if time ran out."""
    to_goal = mouse.flood_to_goal()
    routes = HopefulRoutes(to_goal, mouse.breathe)
    while True:
        if to_goal.number(*mouse.outline.start) is None or to_goal.number(*mouse.cell) is None:
            reconsider(mouse)
            continue
        if routes.unknowns_left() == 0:
            return True
        nearby.fill([mouse.cell], NEARBY)
        mouse.breathe()
        look = routes.best_look(nearby)
        if look is None:
            nearby.fill([mouse.cell])
            look = routes.best_look(nearby)
        assert look  # the mouse and the routes both lead to a goal
        if not _go_to_look(mouse, nearby, budget_s, *look):
            return False


def _prove_quickest(mouse: "Mouse", nearby: Flood, budget_s: "float | None", plan: "Plan") -> None:
    """Planning takes far longer than a flood, so a plan is kept until a wall cuts it."""
    route = plan()
    while route:
        nearby.fill([mouse.cell])
        looks, state = [], OPEN
        for place in range(1, len(route)):
            cell, beyond = route[place - 1], route[place]
            way = direction_to(cell, beyond)
            state = mouse.map.wall(cell[0], cell[1], way)
            if state == WALL:
                break
            if state == UNKNOWN:
                looks.append((nearby.number(*cell), cell, way))
                looks.append((nearby.number(*beyond), beyond, behind(way)))
            mouse.breathe()
        if state == WALL:
            route = plan()
        elif not looks or not _go_to_look(mouse, nearby, budget_s, *min(looks)[1:]):
            return


def _go_to_look(
    mouse: "Mouse", nearby: Flood, budget_s: "float | None", target: "Cell", direction: int
) -> bool:
    """`nearby` is a flood from the mouse. False if it could not then be home in time."""
    distance = nearby.number(*target) or 0
    if budget_s is not None and _finish_s(mouse, nearby, 2 * distance) > budget_s:
        return False
    mouse.watcher.targets([target])

    # The plan stands until something new is seen.
    nearby.fill([target], distance)
    changes = mouse.map_changes
    while mouse.map_changes == changes:
        if mouse.cell == target:
            _look_around(mouse)
            if mouse.map_changes == changes:
                mouse.is_open(direction)
        else:
            _advance(mouse, nearby, _ways)
    return True


def _finish_s(mouse: "Mouse", flood: Flood, detour: int) -> float:
    """When the mouse would be home after a detour of this many moves, at its pace so far."""
    moves = mouse.moves + detour + (_moves_home(mouse, flood, CAUTIOUS) or 0)
    flood.reading = HOPEFUL
    return mouse.clock_s() * moves / max(mouse.moves, 1)


def _go_home(mouse: "Mouse", flood: Flood) -> None:
    start = mouse.outline.start
    mouse.watcher.targets([start])
    while mouse.cell != start:
        hopeful = _moves_home(mouse, flood, HOPEFUL)
        cautious = _moves_home(mouse, flood, CAUTIOUS)
        if hopeful is None:
            reconsider(mouse)
            continue
        if cautious is None or cautious > WORTH_A_GAMBLE * hopeful:
            _moves_home(mouse, flood, HOPEFUL)
        changes = mouse.map_changes
        while mouse.map_changes == changes and mouse.cell != start:
            _advance(mouse, flood, _ways)


def _moves_home(mouse: "Mouse", flood: Flood, reading: int) -> "int | None":
    flood.reading = reading
    flood.fill([mouse.outline.start])
    mouse.breathe()
    return flood.number(*mouse.cell)


def _advance(mouse: "Mouse", flood: Flood, order: "Order") -> None:
    """Go downhill: by one cell, or by as many as have nothing new to show."""
    direction = flood.downhill(mouse.cell, order(mouse.cell, mouse.facing))
    changes = mouse.map_changes
    if direction != mouse.facing:
        _look_around(mouse)  # only going straight on is right whatever the sides turn out to be
    if mouse.map_changes != changes:
        return
    if direction is None:
        reconsider(mouse)
        return
    cells = _known_stretch(mouse, flood, order, direction)
    if len(cells) > 2:
        mouse.expect(cells)
    for cell in cells[1:]:
        direction = direction_to(mouse.cell, cell)
        if not mouse.is_open(direction):
            return
        mouse.move(direction)
        mouse.glimpse(direction)
        mouse.glance(right_of(direction))
        mouse.glance(left_of(direction))


def _known_stretch(mouse: "Mouse", flood: Flood, order: "Order", direction: int) -> "list[Cell]":
    """The next two cells, or more. It ends going straight on, so as to see what comes after."""
    known = mouse.map
    cells, end = [mouse.cell, neighbour(mouse.cell, direction)], 2
    while len(cells) < LONGEST_STRETCH and known.knows(cells[-1]):
        mouse.breathe()
        onward = flood.downhill(cells[-1], order(cells[-1], direction))
        if onward in (None, direction):
            end = len(cells)
        if onward is None:
            break
        direction = onward
        cells.append(neighbour(cells[-1], direction))
    return cells[:end]


def _look_around(mouse: "Mouse") -> None:
    """Take in all that comes free, known or not: a kept map may be wrong."""
    for direction in _ways(mouse.cell, mouse.facing)[:3]:
        mouse.glimpse(direction)


def _ways(cell: "Cell", facing: int) -> "tuple[int, ...]":
    """With the least turning first."""
    return (facing, right_of(facing), left_of(facing), behind(facing))
