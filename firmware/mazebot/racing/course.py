"""A line of straights and smooth bends, which can grow while it is driven. It ends in a stop."""

from math import cos, sin, sqrt

from mazebot.body import QUARTER, wrap
from mazebot.compiler import const
from mazebot.control.motions import Line
from mazebot.racing.bend import TOP_ASLANT_MM_S, Bend

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from mazebot.control.limits import Limits
    from mazebot.control.wheels import Wheels
    from mazebot.sensing.estimator import Estimator

SHARE_IN_A_BEND = const(0.35)  # of the acceleration, since most of the grip goes to turning
_TIGHTEST_REACH_MM = const(38.0)
_LEAD_S = const(0.008)  # from reading the encoders to the middle of the motors' answer
_LATE_S = const(0.03)
_STEERING_SHARE = const(0.12)  # of the grip, to get back to the line
_BENDS_KEPT = const(4)
_MOST_OVERLOAD = const(1.2)  # on the tyres, on coming to a corner a little too fast


class Piece:
    """A straight or a bend, with `sign` 1 to the left and -1 to the right. It starts at (x, y)."""

    def __init__(
        self, start: tuple, length: float, bend: "Bend | None" = None, sign: float = 0.0
    ) -> None:
        self.x, self.y, self.heading = start
        self.length = length
        self.bend = bend
        self.sign = sign
        self.end_speed = 0.0
        self.limit = 1e9


class Course(Line):
    """The `Line` that it steers by is the tangent at the point beside the robot."""

    def __init__(self, limits: "Limits", x: float, y: float, heading: float, length: float) -> None:
        super().__init__(limits, x, y, heading, length)
        self.corner_reach = 0.0
        self._limits = limits
        self._corner_speed = self._along = 0.0
        self._bends: "dict[tuple[int, int], Bend]" = {}
        self._pieces = [Piece((x, y, heading), length)]

    def extend(self, length: float) -> None:
        self.append(length)

    def turn(self, heading: float, length: float, reach: float) -> bool:
        """Go on from the end, round a corner if need be. False if it is too late for that."""
        last = self._pieces[-1]
        turn = wrap(heading - last.heading)
        if abs(turn) < 0.01:
            self.append(length)
            return True
        reach = min(reach, last.length, self.left_mm)
        if reach < _TIGHTEST_REACH_MM:
            return False
        bend = self._bend(reach, abs(turn))
        braked = self.ramp.speed**2 - 2 * self._limits.accel * (self.left_mm - reach)
        if braked > _MOST_OVERLOAD * bend.speed * bend.speed:
            return False
        self.append(-reach, bend, 1.0 if turn > 0 else -1.0, length - reach)
        return True

    def append(
        self, before_mm: float, bend: "Bend | None" = None, sign: float = 0.0, after_mm: float = 0.0
    ) -> None:
        """Go straight on from the end, and then round a bend and straight on again."""
        pieces = self._pieces
        last = pieces[-1]
        last.length += before_mm
        self.left_mm += before_mm
        if bend:
            heading, half = last.heading, sign * bend.angle / 2
            x, y = last.x + last.length * cos(heading), last.y + last.length * sin(heading)
            pieces.append(Piece((x, y, heading), bend.length_mm, bend, sign))
            x, y = x + bend.chord_mm * cos(heading + half), y + bend.chord_mm * sin(heading + half)
            pieces.append(Piece((x, y, wrap(heading + 2 * half)), after_mm))
            if abs(sin(2 * pieces[-1].heading)) > 0.5:
                pieces[-1].limit = self._limits.effort * TOP_ASLANT_MM_S
            self.left_mm += bend.length_mm + after_mm
        self._plan_speeds()

    def stop_short(self, most_mm: float) -> float:
        """End sooner, by as much as it can still brake for. Returns how much that is."""
        speed = self.ramp.speed
        braking_mm = speed * (_LATE_S + speed / (1.7 * self._limits.accel))
        mm = max(0.0, min(most_mm, self.left_mm - braking_mm, self._pieces[-1].length - 10))
        self.append(-mm)
        return mm

    def expect_corner(self, reach: float) -> None:
        """Stay slow enough for a right angle of this reach at the end. 0 means that none comes."""
        if reach != self.corner_reach:
            self.corner_reach = reach
            self._corner_speed = self._bend(reach, QUARTER).speed if reach else 0.0
            self._plan_speeds()

    def steer(self, pose: "Estimator", wheels: "Wheels", dt: float) -> bool:
        """False when it is over."""
        self._keep_abreast(pose)
        pieces, ramp, speed = self._pieces, self.ramp, wheels.speed
        piece = pieces[0]
        left_mm, end_speed = piece.length - self._along, piece.end_speed
        bend, limit, share = piece.bend, min(self.limit, piece.limit), 1.0
        if bend:
            limit, share = min(limit, bend.speed), SHARE_IN_A_BEND
            if ramp.speed < 0.7 * bend.speed:  # which takes only half the grip
                share = 2 * SHARE_IN_A_BEND
        elif len(pieces) == 1 and (reach := self.corner_reach):
            if left_mm > reach:
                left_mm, end_speed = left_mm - reach, self._corner_speed
            else:  # a corner begun from here would be tighter, and slower
                share_left = max(left_mm, _TIGHTEST_REACH_MM) / reach
                limit = min(limit, self._corner_speed * share_left * (1.3 - 0.3 * share_left))
        limit, rate = self.correction(pose, limit)
        if abs(rate) * ramp.speed > _STEERING_SHARE * wheels.grip:  # steering comes before speed
            limit = min(limit, ramp.speed)
        ramp.most_accel = share * self._limits.accel
        if not ramp.step(limit, left_mm, end_speed, speed, dt):
            return False

        twist, along = 0.0, self._along + _LEAD_S * speed
        if along > piece.length and len(pieces) > 1:
            along, piece = along - piece.length, pieces[1]
            bend = piece.bend
        if bend and along < piece.length:
            peak, per_s = piece.sign * bend.curvature * speed, bend.wave * speed
            if along + along > piece.length:  # the curvature is falling
                along, per_s = piece.length - along, -per_s
            if along < bend.ramp_mm:
                phase = bend.wave * along
                twist = peak * per_s * cos(phase)
                rate += peak * sin(phase) - twist * _LEAD_S
            else:
                rate += peak
            if abs(speed * rate) > wheels.grip:  # run wide, and do not slide
                rate = wheels.grip / speed if rate > 0 else -wheels.grip / speed
        wheels.command(ramp.speed, rate, ramp.accel, twist)
        return True

    def _keep_abreast(self, pose: "Estimator") -> None:
        """Slide the point along the course until it is beside the robot."""
        dx, dy, pieces = pose.x - self.x, pose.y - self.y, self._pieces
        step, piece = dx * self.cosine + dy * self.sine, pieces[0]
        if bend := piece.bend:
            # Well outside a corner, a whole step would swing the point past the robot and back.
            radii_outside = piece.sign * bend.curvature * (dx * self.sine - dy * self.cosine)
            if radii_outside > 0.5:
                step /= 1 + radii_outside
        self._along += step
        self.left_mm -= step
        if self._along >= piece.length and len(pieces) > 1:
            while self._along >= pieces[0].length and len(pieces) > 1:
                self._along -= pieces.pop(0).length
            piece, step = pieces[0], self._along
            self.x, self.y, self.heading = piece.x, piece.y, piece.heading
            self.cosine, self.sine = cos(piece.heading), sin(piece.heading)
        elif bend:
            step *= 0.5  # half of it along the old tangent, and half along the new
            self.x += step * self.cosine
            self.y += step * self.sine
            self.heading = piece.heading + piece.sign * bend.turned(self._along)
            self.cosine, self.sine = cos(self.heading), sin(self.heading)
        self.x += step * self.cosine
        self.y += step * self.sine

    def _plan_speeds(self) -> None:
        """Work back from the end: each piece must finish slowly enough for those after it."""
        speed, spare_mm = self._corner_speed, self.corner_reach
        for piece in reversed(self._pieces):
            piece.end_speed = 0.0 if piece is self._pieces[-1] else max(speed, 1.0)
            braking = self._limits.accel * (SHARE_IN_A_BEND if piece.bend else 1.0)
            speed = sqrt(speed * speed + 2 * braking * max(0.0, piece.length - spare_mm))
            if piece.bend and piece.bend.speed < speed:
                speed = piece.bend.speed
            spare_mm = 0.0

    def _bend(self, reach: float, angle: float) -> Bend:
        """A search takes the same corner again and again, and it is slow to work out."""
        key = (round(reach), round(100 * angle))
        if key not in self._bends:
            if len(self._bends) > _BENDS_KEPT:
                self._bends.clear()
            self._bends[key] = Bend(self._limits, reach, angle)
        self._bends[key].review(self._limits)
        return self._bends[key]
