"""A straight line, and a turn on the spot. Each `steer` commands the wheels for one tick.

Speed follows from the distance that is left, and not from a timetable, so a pause of the
processor, a weak motor or a corrected position cannot put it out of step.
"""

from math import cos, sin, sqrt

from mazebot.body import wrap
from mazebot.compiler import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Protocol

    from mazebot.control.limits import Limits
    from mazebot.control.wheels import Wheels
    from mazebot.sensing.estimator import Estimator

    class Motion(Protocol):
        limit: float  # mm/s at the wheels

        def steer(self, pose: Estimator, wheels: Wheels, dt: float) -> bool:
            """Command the wheels for one tick. False when it is over."""
            ...


_REACTION_S = const(0.012)  # from reading the encoders to the middle of the next tick
_STOPPING_SHARE = const(0.88)  # of the acceleration; the rest is kept for a processor that stalls
_LATE_S = const((0.018, 0.04))  # how late a tick may come: before a corner, and before a stop
_WALKING_MM_S = const(350.0)  # slow enough to need no such care
_WARY_MM_S = const(500.0)  # at this speed, it keeps one standard deviation of its place in hand
_MOST_LEAD_MM_S = const(120.0)  # of the speed that is wanted, over the true one
_CLOSING_GAIN = const(15.0)  # per second, over the last millimetres
_MOST_CLOSING_S = const(0.7)

_HEADING_GAIN = const(15.0)  # per second, which must stay below the wheels' own
_AIM_MM = const(75.0)  # off the line, it aims at a point on it this far ahead ...
_AIM_S = const(0.1)  # ... and this long at its speed
_STEEPEST_RAD = const(0.25)
_ASKEW_RAD = const(0.17)  # any more, and it slows; at three times this, it only turns
_SWING_SHARE = const(0.3)  # of the grip, to stop a turn: motors not yet known may give only half
_PLACE_GAIN = const(6.0)  # per second
_PLACE_MM_S = const(70.0)


class Ramp:
    """The speed to aim for: as fast as allowed, yet always able to slow down in time."""

    def __init__(self, accel: float, tolerance_mm: float) -> None:
        self.speed = self.accel = 0.0
        self.tolerance_mm = tolerance_mm  # of where it stops
        self.most_accel = accel
        self.reaction_s = _REACTION_S
        self._closing_s = 0.0

    def step(
        self, limit: float, left_mm: float, end_speed: float, actual: float, dt: float
    ) -> bool:
        """False once braking will end near enough to the stop. If it overshoots, it goes back."""
        way = 1 if left_mm >= 0 or end_speed else -1
        left_mm, actual, speed = way * left_mm, way * actual, max(0.0, way * self.speed)
        braking = accel = self.most_accel
        if not end_speed:
            braking *= _STOPPING_SHARE
            if left_mm < 6:
                self._closing_s += dt
            off_mm = abs(left_mm - 0.03 * actual)
            if (
                max(off_mm, abs(actual) / 40) < self.tolerance_mm
                or self._closing_s > _MOST_CLOSING_S
            ):
                return False

        change = accel * dt
        left_mm -= speed * self.reaction_s
        speed = min(speed + change, max(actual, 0.0) + _MOST_LEAD_MM_S)  # or wait for the motors
        if speed >= limit:
            speed -= change + change
            speed, accel = (speed, -accel) if speed > limit else (limit, 0.0)
        if not end_speed:  # the last of the way is closed in proportion
            closing_mm = braking / (_CLOSING_GAIN * _CLOSING_GAIN)
            if left_mm < closing_mm:
                if speed > (closing := 4 + _CLOSING_GAIN * max(left_mm, 0.0)):
                    speed, accel = closing, -_CLOSING_GAIN * max(actual, 0.0)
                self.speed, self.accel = way * speed, way * accel
                return True
            left_mm -= closing_mm / 2
        square = end_speed * end_speed + 2 * braking * max(left_mm, 0.0)
        if speed * speed > square:
            speed, accel = sqrt(square), -braking if left_mm > 0 else 0.0
        elif speed > (end_speed or _WALKING_MM_S) and (
            speed * (speed + 4 * accel * _LATE_S[not end_speed]) > square
        ):
            speed, accel = speed - change, 0.0  # speed up no more: the next tick may be late
        self.speed, self.accel = way * speed, way * accel
        return True


class Line:
    """From (x, y) along that heading, to a stop `length` further on; if negative, further back."""

    def __init__(self, limits: "Limits", x: float, y: float, heading: float, length: float) -> None:
        self.limit = limits.cruise
        self.left_mm = self.length = length
        self.ramp = Ramp(limits.accel, max(3.0, 1.5 * limits.body.mm_per_count[0]))
        self.heading_gain: float = limits.body.gains.get("heading_per_s", _HEADING_GAIN)
        self.aim_mm: float = limits.body.gains.get("aim_mm", _AIM_MM)
        self.aim_s: float = limits.body.gains.get("aim_s", _AIM_S)
        braking = _SWING_SHARE * limits.grip / limits.body.lever_mm
        self._linear_rad = 2 * braking / (self.heading_gain * self.heading_gain)
        self.x, self.y, self.heading = x, y, heading
        self.cosine, self.sine = cos(heading), sin(heading)

    def extend(self, length: float) -> None:
        self.length += length
        self.left_mm += length

    def askew(self, pose: "Estimator") -> float:
        """The turn that would point the robot back at the line."""
        off_mm = (pose.y - self.y) * self.cosine - (pose.x - self.x) * self.sine
        aim = off_mm / (self.aim_mm + self.aim_s * abs(self.ramp.speed))
        aim = max(-_STEEPEST_RAD, min(aim, _STEEPEST_RAD))
        return wrap(self.heading - (aim if self.left_mm > 0 else -aim) - pose.heading)

    def steer(self, pose: "Estimator", wheels: "Wheels", dt: float) -> bool:
        """False when it is over."""
        self.left_mm = self.length - (pose.x - self.x) * self.cosine - (pose.y - self.y) * self.sine
        limit, rate = self.correction(pose, self.limit)
        if not self.ramp.step(limit, self.left_mm, 0.0, wheels.speed, dt):
            return False
        wheels.command(self.ramp.speed, rate, self.ramp.accel)
        return True

    def correction(self, pose: "Estimator", limit: float) -> "tuple[float, float]":
        """The speed limit and the rate of turn that bring it back to the line."""
        # It brakes early enough for the wall ahead to turn out a little nearer.
        self.ramp.reaction_s = _REACTION_S + pose.sigmas[abs(self.sine) > 0.7] / _WARY_MM_S
        askew = self.askew(pose) if abs(self.left_mm) > 10 else wrap(self.heading - pose.heading)
        size, rate = abs(askew), self.heading_gain * askew
        if size > _ASKEW_RAD:
            limit = min(limit, _WALKING_MM_S) * max(0.0, 1.5 - size / (2 * _ASKEW_RAD))
        # Any faster and it could not stop turning in time, and would swing to and fro for ever.
        if size > self._linear_rad:
            rate *= sqrt(self._linear_rad / size)
        return limit, rate


class Spin:
    """Turn by `angle`, positive to the left. It may be more than a whole turn.

    Meanwhile it rolls toward `place` whenever it points that way, so turning also centres it.
    """

    def __init__(
        self, limits: "Limits", pose: "Estimator", angle: float, place: "tuple | None" = None
    ) -> None:
        self.limit = limits.spin_mm_s  # at the wheels
        self.ramp = Ramp(limits.turning_accel, max(2.0, 0.6 * limits.body.mm_per_count[0]))
        self.left_rad = angle
        self.place = place or (pose.x, pose.y)
        self._lever_mm = limits.body.lever_mm
        self._heading = pose.heading

    def steer(self, pose: "Estimator", wheels: "Wheels", dt: float) -> bool:
        """False when it is over."""
        heading, lever_mm, ramp = pose.heading, self._lever_mm, self.ramp
        self.left_rad -= wrap(heading - self._heading)
        self._heading = heading
        if not ramp.step(self.limit, self.left_rad * lever_mm, 0.0, wheels.rate * lever_mm, dt):
            return False
        off_mm = (self.place[0] - pose.x) * cos(heading) + (self.place[1] - pose.y) * sin(heading)
        most = min(_PLACE_MM_S, abs(ramp.speed) / 2)
        forward = max(-most, min(_PLACE_GAIN * off_mm, most))
        wheels.command(forward, ramp.speed / lever_mm, 0.0, ramp.accel / lever_mm)
        return True
