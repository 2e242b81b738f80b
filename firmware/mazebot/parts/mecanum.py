"""Mecanum wheels, which also go sideways: their kinematics, their odometry, and moves that slide.

Rollers lose a share of a slide that the floor decides, so the estimator learns that too.
"""

from math import cos, sin

from mazebot.body import heading_of, wrap
from mazebot.compiler import const
from mazebot.control.motions import Line
from mazebot.control.wheels import (
    ASIDE,
    ASIDE_PUSH,
    FIRST_WHEEL,
    LOAD,
    MOVED,
    PER_COUNT,
    SPEED,
    WHEEL_SIZE,
    Wheels,
)
from mazebot.navigation.moves import Moves
from mazebot.sensing.estimator import SLIP, Estimator, X, Y

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

    from mazebot.body import Body
    from mazebot.control.limits import Limits
    from mazebot.maze.outline import Outline

# Each wheel's place in the state, and the way that it rolls to go left: the rollers make an O.
_SLIDES = tuple((FIRST_WHEEL + n * WHEEL_SIZE, way) for n, way in enumerate((-1, 1, 1, -1)))
_FIGHT_US = const(100_000)

_SHARE = const(
    (0.06, 0.025)
)  # standard deviations: just built; calibrated, perhaps on another floor
_SHARE_PER_SLIP = const(10.0)  # the share's error is kept where other wheels keep their creep
_ROLLER_SLIP_MM2_PER_MM = const(0.02)

_HEADING_GAIN = const(9.0)  # per second, as is the next
_LINE_GAIN = const(5.0)
_MOST_RAD_S = const(2.5)
_ACROSS_MM_S = const(40.0)  # the most at which it goes back to the line ...
_ACROSS_SHARE = const(0.15)  # ... plus this much of its speed
_MOTOR_SHARE = const(0.8)  # of flat out, so that every wheel has some left to steer with
_ROLLER_GRIP = const(0.7)  # of a plain tyre's, until it has been measured
_MOST_ASKEW_RAD = const(0.13)  # a corner of the body is then swinging out
_CRAWL_MM_S = const(80.0)
_WARY_MM_S = const(300.0)  # at this speed, it keeps one standard deviation of its place in hand


class MecanumWheels(Wheels):
    least_mv = 450  # a wheel that falls behind the other three makes the body slide
    aside_mm = sideways = 0.0  # what they rolled in the last tick, and their speed, to the left

    def measure(self, dt_us: int) -> None:
        super().measure(dt_us)
        state, rolled, speed, fight = self.state, 0, 0, 0
        for wheel, (at, way) in enumerate(_SLIDES):
            rolled += way * state[at + MOVED] * (state[at + PER_COUNT] >> 4)
            speed += way * state[at + SPEED]
            fight += state[at + LOAD] if wheel < 2 else -state[at + LOAD]
            state[at + ASIDE] = state[at + ASIDE_PUSH] = 0
        self.aside_mm, self.sideways = rolled / 64_000, speed / 40
        # Four wheels are never quite of a size, so the floor will not let them all be right. Their
        # loads would grow until the front pair fought the rear with all the grip there is.
        fight = fight // 4 * (dt_us >> 4) // (_FIGHT_US + dt_us >> 4)
        for wheel, (at, _) in enumerate(_SLIDES):
            state[at + LOAD] += -fight if wheel < 2 else fight

    def slide(self, mm_s: float, mm_s2: float) -> None:
        """Add this to the left, to this tick's `command`."""
        speed, push = int(10 * mm_s), int(mm_s2)
        for at, way in _SLIDES:
            self.state[at + ASIDE], self.state[at + ASIDE_PUSH] = way * speed, way * push

    def fastest_mm_s(self) -> float:
        return super().fastest_mm_s() + abs(self.sideways)


class SlidingEstimator(Estimator):
    creeps = False

    def __init__(self, body: "Body", has_gyro: bool, outline: "Outline") -> None:
        super().__init__(body, has_gyro, outline)
        self.share = body.sideways_share
        known = body.calibrated and "sideways_share" in body.measured
        self.errors.reset(SLIP, 0.0, _SHARE[known] / _SHARE_PER_SLIP)
        self._slid = [0.0, 0.0]  # by the wheels, since the covariance was last moved

    def share_sigma(self) -> float:
        return _SHARE_PER_SLIP * self.errors.sigma(SLIP)

    def advance(self, wheels: "Any", turn: float, dt: float) -> None:
        share = self.share * self.wheel_scale
        self.sideways = wheels.sideways * share
        east, north = -wheels.aside_mm * sin(self.heading), wheels.aside_mm * cos(self.heading)
        self.x += east * share
        self.y += north * share
        self._slid[X] += east
        self._slid[Y] += north
        self._rolled_mm += abs(wheels.aside_mm)
        super().advance(wheels, turn, dt)

    def propagate(self) -> None:
        for axis, mm in enumerate(self._slid):
            if self.corrects and abs(mm) > 1:
                self.errors.add(axis, SLIP, _SHARE_PER_SLIP * mm)
                self.errors.grow(axis, _ROLLER_SLIP_MM2_PER_MM * abs(mm))
        self._slid = [0.0, 0.0]
        super().propagate()

    def correct(self, innovation: float, variance: float) -> None:
        super().correct(innovation, variance)
        self.share += _SHARE_PER_SLIP * self.errors.take(SLIP)


class Slide(Line):
    """A line along any `bearing`, on which the body keeps its `heading`."""

    def __init__(
        self, limits: "Limits", start: tuple, bearing: float, length: float, heading: float
    ) -> None:
        super().__init__(limits, start[0], start[1], bearing, length)
        self.heading, body = heading, limits.body
        self.heading_gain = body.gains.get("heading_per_s", _HEADING_GAIN)
        # How far the busiest wheel rolls for each millimetre along the line.
        rolling = abs(cos(bearing - heading)) + abs(sin(bearing - heading)) / body.sideways_share
        self._fastest = _MOTOR_SHARE * limits.flat_out / rolling
        self.ramp.most_accel *= (1.0 if "grip_mm_s2" in body.measured else _ROLLER_GRIP) / rolling

    def steer(self, pose: "Any", wheels: "Any", dt: float) -> bool:
        """False when it is over."""
        dx, dy, ramp = pose.x - self.x, pose.y - self.y, self.ramp
        self.left_mm = self.length - dx * self.cosine - dy * self.sine
        # The line's direction, in parts ahead of the body and to its left.
        cosine, sine = cos(pose.heading), sin(pose.heading)
        ahead, left = (
            self.cosine * cosine + self.sine * sine,
            self.sine * cosine - self.cosine * sine,
        )
        askew = wrap(self.heading - pose.heading)
        limit = min(self.limit, self._fastest if abs(askew) < _MOST_ASKEW_RAD else _CRAWL_MM_S)
        ramp.reaction_s = 0.012 + pose.sigmas[abs(self.sine) > 0.7] / _WARY_MM_S
        if not ramp.step(limit, self.left_mm, 0.0, pose.speed * ahead + pose.sideways * left, dt):
            return False
        most = _ACROSS_MM_S + _ACROSS_SHARE * abs(ramp.speed)
        across = max(-most, min(_LINE_GAIN * (dx * self.sine - dy * self.cosine), most))
        wheels.slide(
            (ramp.speed * left + across * ahead) / pose.share, ramp.accel * left / pose.share
        )
        rate = max(-_MOST_RAD_S, min(self.heading_gain * askew, _MOST_RAD_S))
        wheels.command(ramp.speed * ahead - across * left, rate, ramp.accel * ahead)
        return True


class Turns(Moves):
    """It faces the way that it goes, but slides back to its line: steering would make it weave."""

    def new_line(self, heading: float, mm: float) -> Line:
        return Slide(self.drive.limits, self.end, heading, mm, heading)


class Slides(Moves):
    """With a range sensor on every side, it stops at each corner but need not turn."""

    _direction = -1  # of the line

    def may_look(self, direction: int) -> bool:
        return False

    def look(self, direction: int) -> None:
        self.arrive()

    def carries_on(self, direction: int) -> bool:
        return direction == self._direction

    def set_off(self, direction: int, heading: float, mm: float) -> Line:
        self.arrive()
        self.drive.limber_up()
        self.drive.review()
        self._direction, self.line = direction, self.new_line(heading, mm)
        self.drive.start(self.line)
        return self.line

    def new_line(self, heading: float, mm: float) -> Line:
        return Slide(self.drive.limits, self.end, heading, mm, heading_of(self.facing))
