"""The quickest route for this robot over a known map: with diagonals, if it can drive them."""

from mazebot.body import QUARTER, heading_of, wrap
from mazebot.compiler import const
from mazebot.heap import pack_heap
from mazebot.maze.flood import HOPEFUL
from mazebot.racing.corners import Corners
from mazebot.racing.diagonal_turns import RACING_SIGMAS, turns_for

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from mazebot.maze.compass import Cell
    from mazebot.navigation.pilot import Pilot
    from mazebot.racing.diagonal_turns import DiagonalTurns
    from mazebot.racing.timetable import Timetable

_MOST_CELLS = const(1024)  # for the planner of diagonals, whose times have 16 bits
_ROOMY_CELLS = const(400)  # with more, a planner needs the largest gaps in the heap
_BYTES_PER_CELL = const(32)  # its table, and something for its queue
_USUAL_SIGMA_MM = const(2.6)  # on the move, with sensors as noisy as their data sheet says
_SETTLED_MM = const(5.0)
_LOOKING_RAD_S = const(3.0)


def plan(
    pilot: "Pilot", pace: "Timetable", sigmas: float, route: "list[Cell] | None" = None
) -> "tuple[list[Cell] | None, float | None, int]":
    """The route over the pilot's map, unless one is given; its time; and the states looked at."""
    if pilot.map.size > _ROOMY_CELLS:
        pack_heap(True)
    try:
        return _plan(pilot, pace, sigmas, route)
    finally:
        pack_heap(False)


def _plan(pilot: "Pilot", pace: "Timetable", sigmas: float, route: "list[Cell] | None") -> tuple:
    turns, states = _turns(pilot, sigmas), 0
    if isinstance(pilot.body, Corners):
        pilot.body.diagonals = turns
    if not (turns and turns.fit(_USUAL_SIGMA_MM * pilot.drive.senses.front.noisiness**0.25)):
        return _plan_by_corners(pilot, pace, route)
    from mazebot.racing.race_times import RaceTimes

    times = RaceTimes(turns, pace)
    if not route and _has_room(pilot):
        from mazebot.maze.diagonals import quickest_route

        route, states = quickest_route(pilot.map, times, pilot.breathe)
    elif not route:  # its staircases are still driven as diagonals
        route, _, states = _plan_by_corners(pilot, pace, None)
    return route, times.route_s(route, pilot.facing, pilot.breathe) if route else None, states


def hopeful_planner(pilot: "Pilot", pace: "Timetable") -> "Callable[[], list[Cell] | None] | None":
    """Plans the fast run as if all that the pilot has not yet seen were open."""
    turns = _turns(pilot, RACING_SIGMAS)
    if not (turns and _has_room(pilot)):
        return None
    from mazebot.maze.diagonals import quickest_route
    from mazebot.racing.race_times import RaceTimes

    times = RaceTimes(turns, pace)
    return lambda: quickest_route(pilot.map, times, pilot.breathe, reading=HOPEFUL)[0]


def settle(pilot: "Pilot") -> bool:
    """Just set down, it is too unsure for a diagonal, so it looks round. True if it had to."""
    drive = pilot.drive
    if not _turns(pilot, RACING_SIGMAS) or max(drive.pose.sigmas) < _SETTLED_MM:
        return False
    with drive:
        angle = 4 * QUARTER + wrap(heading_of(pilot.body.facing) - drive.pose.heading)
        drive.spin(angle, pilot.body.end, _LOOKING_RAD_S)
        drive.stop()
    return True


def _plan_by_corners(pilot: "Pilot", pace: "Timetable", route: "list[Cell] | None") -> tuple:
    from mazebot.maze import planner

    if route:
        return route, planner.time_of(route, pace, pilot.outline), 0
    found = planner.astar(pilot.map, pace, pilot.breathe)
    return found.route, found.cost_s, found.states


def _has_room(pilot: "Pilot") -> bool:
    """For the planner of diagonals, whose table must be in one piece."""
    try:
        return bool(bytearray(_BYTES_PER_CELL * pilot.map.size))
    except MemoryError:
        return False


def _turns(pilot: "Pilot", sigmas: float) -> "DiagonalTurns | None":
    is_small = pilot.outline.width * pilot.outline.height <= _MOST_CELLS
    return turns_for(pilot.drive, sigmas) if is_small else None
