"""How long each part of a route takes within some limits, which is what a planner needs to know."""

from math import atan2, pi, sqrt

from mazebot.body import Body
from mazebot.compiler import const
from mazebot.control.limits import Limits
from mazebot.racing.bend import PULL, TOP_ASLANT_MM_S, WIDE_REACH, Bend

_WEAVING_SHARE = const(0.25)  # of one-cell legs; the rest are hairpins, or come when it is unsure
_LOOK_S = const(0.05)  # on top of the stop and the turning
_LOOKS_PER_CELL = const(((0.8, 0.4), (0.36, 0.09)))  # without and with a gyro; new, practised


class Timetable(Limits):
    """A `practised` robot has learnt how it is crooked, so it need not stop as often to look.

    With no `body`, it takes the profile's word for the motors, and for the grip too.
    """

    def __init__(
        self,
        profile: dict,
        cell_mm: float,
        effort: float = 1.0,
        cap_mm_s: float = 1e9,
        practised: bool = False,
        body: "Body | None" = None,
    ) -> None:
        if not body:
            body = Body(profile)
            body.grip_mm_s2 = 1e9
        super().__init__(body, effort, cap_mm_s)
        self.cell_mm = cell_mm
        self.top_aslant = min(self.top, effort * TOP_ASLANT_MM_S)
        # A robot that cannot see sideways stops now and then to look, less often with a gyro.
        looks = _LOOKS_PER_CELL[bool(profile.get("gyro"))][practised or body.calibrated]
        self._looks_per_cell = 0.0 if self.body.sees_sideways else looks

    def leg_s(self, cells: int) -> float:
        """From the middle of one corner to the middle of the next."""
        if cells > 1:
            return self._leg_s(cells, WIDE_REACH) + self._looks_s(cells)
        # Its corners are narrow, which also slows the legs on either side.
        square_s = self._leg_s(1, 0.5) + (self._leg_s(2, 0.5) - self._leg_s(2, WIDE_REACH)) / 2
        if not self.body.sees_sideways:
            return square_s + self._looks_s(1)
        # A planner cannot tell a step of a staircase from a hairpin, so this is a blend.
        across, along = 2 * PULL * self.cell_mm, (1 - 2 * PULL) * self.cell_mm
        link_mm = sqrt(across * across + along * along)
        bend = Bend(self, link_mm / 2, pi / 2 - 2 * atan2(across, along))
        return _WEAVING_SHARE * bend.length_mm / bend.speed + (1 - _WEAVING_SHARE) * square_s

    def turn_s(self, quarters: int) -> float:
        """A right angle is part of its legs. Turning back means a stop and a spin."""
        return self.cruise / self.accel + self._spin_s(2) if quarters == 2 else 0.0

    def start_s(self, quarters: int) -> float:
        return self._spin_s(quarters)

    def _looks_s(self, cells: int) -> float:
        return cells * self._looks_per_cell * (self.turn_s(2) + _LOOK_S)

    def _leg_s(self, cells: int, reach: float) -> float:
        bend = Bend(self, reach * self.cell_mm)
        straight_mm = (cells - 2 * reach) * self.cell_mm
        return bend.length_mm / bend.speed + self.run_s(straight_mm, bend.speed, self.top)

    def _spin_s(self, quarters: int) -> float:
        rim_mm, accel = quarters * pi / 2 * self.body.lever_mm, self.turning_accel
        peak = min(self.spin_mm_s, sqrt(accel * rim_mm))
        return peak / accel + rim_mm / peak if peak else 0.0

    def run_s(self, length_mm: float, end_speed: float, limit: float) -> float:
        """Speed up, hold the limit if it is reached, and slow down again."""
        if length_mm <= 0:
            return 0.0
        peak = min(limit, sqrt(end_speed * end_speed + self.accel * length_mm))
        # Near their top speed the motors, and not the tyres, limit the acceleration.
        gain = min(self.accel, (self.flat_out - (end_speed + peak) / 2) / self.body.lag_s)
        accel = 2 / (1 / max(gain, 1.0) + 1 / self.accel)
        peak = min(limit, sqrt(end_speed * end_speed + accel * length_mm))
        changing_mm = (peak * peak - end_speed * end_speed) / accel
        return 2 * (peak - end_speed) / accel + (length_mm - changing_mm) / peak
