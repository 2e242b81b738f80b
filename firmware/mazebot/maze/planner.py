"""Plan on a map, over known openings only: the fewest cells, or the least time."""

from array import array
from heapq import heappop, heappush

from mazebot.maze.compass import quarters_between
from mazebot.maze.flood import CAUTIOUS, UNREACHED, Flood, no_pause, zeros
from mazebot.maze.map import OPEN
from mazebot.maze.route import legs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Protocol

    from mazebot.maze.compass import Cell
    from mazebot.maze.flood import Breathe
    from mazebot.maze.map import Map
    from mazebot.maze.outline import Outline

    class Pace(Protocol):
        """How long a robot takes over each part of a route, in seconds."""

        def leg_s(self, cells: int) -> float: ...

        def turn_s(self, quarters: int) -> float: ...

        def start_s(self, quarters: int) -> float: ...


class Plan:
    """A route and its predicted time, both None if there is none, and the states looked at."""

    def __init__(self, route: "list[Cell] | None", cost_s: "float | None", states: int) -> None:
        self.route = route
        self.cost_s = cost_s
        self.states = states


def breadth_first(
    known: "Map", pace: "Pace", order: "Sequence[int]" = (0, 1, 2, 3), breathe: "Breathe" = no_pause
) -> Plan:
    """The route of fewest cells. Where there is a choice, it takes the first way in `order`."""
    outline = known.outline
    flood = Flood(known, outline.goals, CAUTIOUS)
    route = flood.route(outline.start, order, breathe)
    cost_s = None if route is None else _Times(pace, outline, breathe).route_ms(route) / 1000
    breathe()
    return Plan(route, cost_s, sum(number != UNREACHED for number in flood.numbers))


def dijkstra(
    known: "Map",
    pace: "Pace",
    breathe: "Breathe" = no_pause,
    trip: "Outline | None" = None,
) -> Plan:
    """The route of least time. `trip` gives another start, facing and goals than the map's."""
    return _Search(known, pace, trip or known.outline, breathe, guided=False).run()


def astar(
    known: "Map",
    pace: "Pace",
    breathe: "Breathe" = no_pause,
    trip: "Outline | None" = None,
) -> Plan:
    """As quick a route as Dijkstra's, found sooner by trying the most promising corners first."""
    return _Search(known, pace, trip or known.outline, breathe, guided=True).run()


def time_of(route: "Sequence[Cell]", pace: "Pace", trip: "Outline") -> float:
    return _Times(pace, trip, no_pause).route_ms(route) / 1000


class _Times:
    """The pace in whole milliseconds: sums are exact, and need no floats and so no heap."""

    def __init__(self, pace: "Pace", trip: "Outline", breathe: "Breathe") -> None:
        turn_s = pace.turn_s(1)
        # A leg is charged with the turn before it, and the start takes back the first turn.
        self.start_ms = [
            round(1000 * (pace.start_s(quarters_between(trip.facing, direction)) - turn_s))
            for direction in range(4)
        ]
        self.leg_ms = [0]
        for moves in range(1, max(trip.width, trip.height)):
            breathe()
            self.leg_ms.append(round(1000 * (turn_s + pace.leg_s(moves))))

    def least_ms(self, breathe: "Breathe") -> "list[int]":
        """For each distance along one axis, the least time in which any legs could cover it."""
        count = len(self.leg_ms)
        least = [0]
        for distance in range(1, count):
            breathe()
            least.append(min(self.leg_ms[n] + least[max(distance - n, 0)] for n in range(1, count)))
        return least

    def route_ms(self, route: "Sequence[Cell]") -> int:
        straights = legs(route)
        if not straights:
            return 0
        return self.start_ms[straights[0][0]] + sum(self.leg_ms[moves] for _, moves in straights)


class _Search:
    """A search from corner to corner, since a straight's time is not the sum of its cells'.

    A state is a cell and the axis by which it was entered: 2 * index + direction % 2. The next
    leg lies along the other axis, because turning back never saves time.
    """

    def __init__(
        self, known: "Map", pace: "Pace", trip: "Outline", breathe: "Breathe", guided: bool
    ) -> None:
        self._map = known
        self._trip = trip
        self._breathe = breathe
        self._times = _Times(pace, trip, breathe)
        self._least_ms = self._times.least_ms(breathe) if guided else None
        self._goals = {known.index(x, y) for x, y in trip.goals}
        columns, rows = [goal[0] for goal in trip.goals], [goal[1] for goal in trip.goals]
        self._goal_box = (min(columns), max(columns), min(rows), max(rows))
        self._state_count = 2 * known.size
        # A table for each axis: after a drive, a board's heap has no room for one twice the size.
        self._cost_ms = (zeros(known.size), zeros(known.size))
        # The moves in the leg that ends there: below 0 if south or west, and 0 if none does yet.
        self._legs = (array("h", bytes(2 * known.size)), array("h", bytes(2 * known.size)))
        self._heap: "list[int]" = []  # estimate * state_count + state: one small integer each

    def run(self) -> Plan:
        start = self._map.index(*self._trip.start)
        if start in self._goals:
            return Plan([self._trip.start], 0.0, 1)
        for direction in range(4):
            self._try_legs(2 * start, direction, self._times.start_ms[direction])
        settled = bytearray(self._state_count)
        looked_at = 1
        while self._heap:
            state = heappop(self._heap) % self._state_count
            if settled[state]:
                continue
            settled[state] = True
            looked_at += 1
            cost_ms = self._cost_ms[state % 2][state // 2]
            if state // 2 in self._goals:
                return Plan(self._route_to(state, start), cost_ms / 1000, looked_at)
            for direction in (1 - state % 2, 3 - state % 2):
                self._try_legs(state, direction, cost_ms)
        return Plan(None, None, looked_at)

    def _try_legs(self, origin: int, direction: int, cost_ms: int) -> None:
        """Queue each cell down the corridor that a straight from here reaches sooner than yet."""
        self._breathe()
        walls, offset = self._map.walls, self._map.offsets[direction]
        costs_ms, arrivals = self._cost_ms[direction % 2], self._legs[direction % 2]
        here = origin // 2
        moves = 0
        while walls[2 * here + offset] == OPEN and here not in self._goals:
            here += offset
            moves += 1
            state = 2 * here + direction % 2
            total_ms = cost_ms + self._times.leg_ms[moves]
            if not arrivals[here] or total_ms < costs_ms[here]:
                costs_ms[here] = total_ms
                arrivals[here] = moves if offset > 0 else -moves
                if self._least_ms:
                    total_ms += self._estimate_ms(here, self._least_ms)
                heappush(self._heap, total_ms * self._state_count + state)

    def _estimate_ms(self, index: int, least_ms: "list[int]") -> int:
        """The time left if there were no walls, which is never more than the true time."""
        x, y = self._map.cell(index)
        west, east, south, north = self._goal_box
        return least_ms[max(west - x, x - east, 0)] + least_ms[max(south - y, y - north, 0)]

    def _route_to(self, state: int, start: int) -> "list[Cell]":
        here, axis = divmod(state, 2)
        route = [self._map.cell(here)]
        while here != start:
            self._breathe()
            stride, moves = 1 if axis else self._map.stride, self._legs[axis][here]
            for _ in range(abs(moves)):
                here -= stride if moves > 0 else -stride
                route.append(self._map.cell(here))
            axis = 1 - axis
        route.reverse()
        return route
