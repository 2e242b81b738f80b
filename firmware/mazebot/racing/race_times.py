"""How long a run with diagonals takes: roughly for each part, to plan, and closely for a route."""

from math import sqrt

from mazebot.compiler import const
from mazebot.maze.compass import direction_to, quarters_between
from mazebot.maze.route import turns as turns_of
from mazebot.racing.course import SHARE_IN_A_BEND
from mazebot.racing.diagonal_turns import ALONG_A_DIAGONAL

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from mazebot.maze.compass import Cell
    from mazebot.maze.flood import Breathe
    from mazebot.racing.bend import Bend
    from mazebot.racing.diagonal_turns import DiagonalTurns
    from mazebot.racing.timetable import Timetable

_STEP_MM = const(45.0)
LATENESS = const(1.05)  # the ramp brakes a tick or two early, and a diagonal is sometimes woven
_STOPPING_SHARE = const(0.88)


class RaceTimes:
    """A planner cannot know the speed at each end of a straight, so it takes the turns' mean."""

    def __init__(self, turns: "DiagonalTurns", pace: "Timetable") -> None:
        self._shapes = [turns.shape(kind) for kind in range(8)]
        self._pace = pace
        self.start_s = pace.start_s
        speeds = [bend.speed for _, bend, _ in self._shapes if bend]
        self._usual = usual = sum(speeds) / len(speeds)
        self.turns_s: "list[float]" = []
        for before_mm, bend, after_mm in self._shapes:
            speed = bend.speed if bend else usual
            seconds = (before_mm + after_mm) / usual + (bend.length_mm / speed if bend else 0.0)
            # Slowing to it and speeding up again cost this much; a quick turn saves as much.
            self.turns_s.append(seconds + (usual - speed) * abs(usual - speed) / usual / pace.accel)

    def straight_s(self, cells: int, diagonal: bool) -> float:
        pace = self._pace
        cell_mm = self._shapes[ALONG_A_DIAGONAL][0] if diagonal else pace.cell_mm
        limit = pace.top_aslant if diagonal else pace.top
        return pace.run_s(cells * cell_mm, min(self._usual, limit), limit)

    def route_s(self, route: "Sequence[Cell]", facing: int, breathe: "Breathe") -> float:
        """From rest until the robot enters the last cell."""
        if len(route) < 2:
            return 0.0
        pace, pieces = self._pace, []
        # Work back from the stop, to find how fast it may end each piece ...
        speed = sqrt(_STOPPING_SHARE * pace.accel * pace.cell_mm)
        for length_mm, bend, _ in reversed(list(self._pieces(route))):
            breathe()
            pieces.append(speed)
            braking = pace.accel * (SHARE_IN_A_BEND if bend else 1.0)
            speed = min(sqrt(speed * speed + 2 * braking * length_mm), bend.speed if bend else 1e9)

        # ... and then drive it in short steps.
        seconds, speed = self.start_s(quarters_between(facing, direction_to(*route[:2]))), 0.0
        for length_mm, bend, limit in self._pieces(route):
            end_speed, steps = pieces.pop(), int(length_mm / _STEP_MM) + 1
            step_mm = length_mm / steps
            braking = pace.accel * (SHARE_IN_A_BEND if bend else 1.0)
            for left in range(steps - 1, -1, -1):
                breathe()
                accel = 2 * braking if bend and speed < 0.7 * limit else braking
                pull = (pace.flat_out - speed) / pace.body.lag_s  # near the top, the motors flag
                pull /= 1 + 0.5 * step_mm / (pace.body.lag_s * max(speed, 100.0))
                gained = speed * speed + 2 * min(accel, pull) * step_mm
                able = end_speed * end_speed + 2 * braking * left * step_mm
                before, speed = speed, min(sqrt(min(gained, able)), limit)
                seconds += 2 * step_mm / (before + speed) if step_mm else 0.0
        return seconds * LATENESS

    def _pieces(self, route: "Sequence[Cell]") -> "Iterator[tuple[float, Bend | None, float]]":
        """The straights and bends, each with its top speed, as far as the last doorway."""
        pace = self._pace
        cell_mm, middle, straight_mm = pace.cell_mm, 0, 0.0
        for place, kind, _ in turns_of(route):
            before_mm, bend, after_mm = self._shapes[kind]
            straight_mm += before_mm + ((place - 1 - middle) * cell_mm if kind < 4 else 0.0)
            middle = place + 1 + (kind >> 1 & 1)
            if bend:
                yield straight_mm, None, pace.top if kind < 4 else pace.top_aslant
                straight_mm = after_mm
                if middle < len(route) - 1 or after_mm > cell_mm / 2:
                    yield bend.length_mm, bend, bend.speed
                else:
                    yield bend.length_mm + after_mm - cell_mm / 2, bend, bend.speed
                    return
        yield straight_mm + (len(route) - 1.5 - middle) * cell_mm, None, pace.top
