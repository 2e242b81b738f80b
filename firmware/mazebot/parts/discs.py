"""Speed control with slotted discs, which give an edge every 5 mm and no direction.

The gyro says how the wheels' speeds differ, at once and finely. Their mean comes from the motor
model, which each edge then puts right. An edge is taken to be passed the way that the model has
the wheel turning. So that this stays true, a slow wheel is never braked by driving it backwards.
"""

from mazebot.compiler import const
from mazebot.control.wheels import Wheels
from mazebot.parts.disc_checks import DiscChecks

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Sequence

    from mazebot.body import Body
    from mazebot.hal import Encoder, Hardware
    from mazebot.sensing.gyro import Gyro

# Per second.
_SPEED_GAIN = const(5.0)
_TURN_GAIN = const(8.0)
_TURN_LOAD_RATE = const(14.0)

_EDGE_TIME_S = const(0.05)  # edges that come sooner than this each count for less
_SPEED_SHARE = const(0.55)
_LOAD_SHARE = const(0.22)
_UNEVEN = const(0.25)  # of the way between edges, since slots and bars differ
_SURE_WAY_MM_S = const(15.0)
_MAY_REVERSE_MM_S = const(70.0)
_STANDING_MM_S = const(6.0)
_ACCEL_NOISE_MM_S2 = const(250.0)
_KICK_SHARE = const(0.75)  # of the supply, to start a standing motor; all of it, if that fails
_KICK_S = const(0.1)
_STALLED_S = const(0.4)
_MOST_ASKED_MM_S2 = const(3000.0)
_ROLLING_MM_S = const(30.0)
_GENTLE_MM_S2 = const(600.0)  # as a grip: with so few edges, it cannot follow quicker changes
_MV_PER_MISSED_EDGE = const(220)
_OVERLOADED_US = const(35_000)
_SMOOTHING_S = const(0.025)
_LEAST_LAG_S = const(0.06)  # by the gyro, a quicker motor seems no quicker
_MOST_LOAD_MM_S2 = const(1000.0)  # more is a slipping tyre, which more volts would only worsen


class _Wheel:
    def __init__(self, encoder: "Encoder", step_mm: float) -> None:
        self.count = encoder.count
        self.edges = encoder.count()
        self.step_mm = step_mm
        self.rolled_mm = 0.0
        self.behind_mm: "float | None" = None  # where the edge behind it is, once one has come
        self.moved_mm = self.speed = self.load = self.volts = self.effort = 0.0
        self.way = 1  # in which it is driven
        self.quiet_s = 0.0  # since it was last put right
        self.missed = 0  # edges that were due, since the last that came
        self.stuck = False
        self.standing_s = 0.0  # though driven. In a turn the gyro shows that, and no edge is due
        self.gain = self.lag_s = 1.0
        self.friction_volts = (0.0, 0.0)

    def innovation_mm(self, dt: float) -> "float | None":
        """How much further it has rolled than was thought, if this tick shows that."""
        edges, step = self.count(), self.step_mm
        new, self.edges = edges - self.edges, edges
        self.quiet_s += dt
        if self.behind_mm is None:
            self.behind_mm = self.rolled_mm - step / 2
        past = self.rolled_mm - self.behind_mm
        if new:
            speed = self.speed
            forwards = (
                speed > 0 if abs(speed) > _SURE_WAY_MM_S else (self.volts or past - step / 2) > 0
            )
            self.behind_mm += new * step if forwards else -new * step
            since = min(abs(speed) * dt, step) / 2  # the edge came at some time in the tick
            self.stuck, self.missed = False, 0
            return self.behind_mm + (since if forwards else step - since) - self.rolled_mm
        if not -_UNEVEN * step < past < (1 + _UNEVEN) * step:  # an edge is overdue
            self.missed += 1
            self.stuck = self.quiet_s > _EDGE_TIME_S or self.missed > 1
            return (0.9 * step if past > 0 else 0.1 * step) - past
        return None


class DiscWheels(Wheels):
    """It reads the gyro itself, and so also stands in for that."""

    skids = 0

    def __init__(self, hardware: "Hardware", body: "Body", gyro: "Gyro") -> None:
        self._pair = [_Wheel(*each) for each in zip(hardware.encoders, body.mm_per_count)]
        body.grip_mm_s2 = _GENTLE_MM_S2
        super().__init__(hardware, body)
        self.dps: "float | None" = None
        self.accel_noise = _ACCEL_NOISE_MM_S2
        self._gyro = gyro
        gyro.sees_s = 1e9  # discs count no turn that it could have missed
        self._checks = DiscChecks()
        self._new_edges = self._overloaded_us = 0
        self._spin = [0.0] * 6  # its speed and its volts: as they are, smoothed once, and twice

    def tune(self, wheel: int, gain: float, lag_s: float, spin_lag_s: float) -> None:
        each, body = self._pair[wheel], self._body
        each.gain, each.lag_s = body.mm_s_per_volt[wheel], max(spin_lag_s, _LEAST_LAG_S)
        each.friction_volts = (body.forward_volts[wheel], body.backward_volts[wheel])

    def turned(self, dt: float, by_wheels: float, powered: bool) -> float:
        return by_wheels

    def learn_bias(self) -> bool:
        return self._gyro.learn_bias()

    def measure(self, dt_us: int) -> None:
        left, right = pair = self._pair
        dt, lever_mm = dt_us * 1e-6, self._body.lever_mm
        self.turn = turn = self._gyro.turned(dt, self.rate * dt, self.powered)
        self.dps = self._gyro.dps
        for wheel in pair:
            before = wheel.speed
            settles_at = wheel.effort + wheel.load if wheel.volts else wheel.effort
            wheel.speed += (settles_at - before) * dt / (wheel.lag_s + dt / 2)
            if before * wheel.speed <= 0 and wheel.speed * wheel.volts <= 0:
                wheel.speed = 0.0  # friction stops a wheel, but cannot turn it back

        error = turn * lever_mm / dt - (right.speed - left.speed) / 2
        by_load = _within(error, _MOST_LOAD_MM_S2 * dt)
        for wheel, sign in ((left, -1), (right, 1)):
            wheel.speed += sign * error
            if wheel.volts:
                wheel.load += sign * by_load * _TURN_LOAD_RATE * wheel.lag_s
            is_standing = wheel.volts and abs(wheel.speed) < _STANDING_MM_S
            wheel.standing_s = wheel.standing_s + dt if is_standing else 0.0
            wheel.moved_mm = wheel.speed * dt
            wheel.rolled_mm += wheel.moved_mm

        ahead_mm = (left.moved_mm + right.moved_mm) / 2
        edges_before = left.edges + right.edges
        for side, wheel in enumerate(pair):
            innovation = wheel.innovation_mm(dt)
            if innovation is not None:
                if (
                    left.speed * right.speed > _MAY_REVERSE_MM_S**2
                ):  # a turn's stops and starts slip
                    self._checks.compare(side, wheel.way * innovation / wheel.step_mm)
                wheel.rolled_mm += innovation
                ahead_mm += innovation / 2
                self._put_right(innovation, wheel.quiet_s + _EDGE_TIME_S)
                wheel.quiet_s = 0.0
        self._new_edges = left.edges + right.edges - edges_before
        self.counts[0], self.counts[1], self.ahead_mm = left.edges, right.edges, ahead_mm
        if self.powered:
            self.speed, self.rate = (left.speed + right.speed) / 2, turn / dt
            self._watch(dt_us)

    def smoothed(self, wheel: int) -> "tuple[float, float, float, float]":
        """Both motors are learnt as one, in turns on the spot, where the gyro sees them finely."""
        spin, sign = self._spin, 1 if wheel else -1
        if self._pair[0].speed * self._pair[1].speed > -_ROLLING_MM_S * _ROLLING_MM_S:
            return 0.0, 0.0, 0.0, 0.0
        accel, way = (spin[1] - spin[2]) / _SMOOTHING_S, sign if spin[2] > 0 else -sign
        return sign * spin[2], sign * accel, way, sign * spin[5]

    def command(self, forward: float, turn: float, push: float = 0.0, twist: float = 0.0) -> None:
        lever_mm = self._body.lever_mm
        spins = abs(turn) * lever_mm > abs(forward)
        if spins and not self._checks.wired_right:
            self._checks.first_turn(turn, self.turn * lever_mm, self._new_edges)
        gain = self._own_gain or _SPEED_GAIN + 1 / self._pair[0].lag_s
        push += gain * (forward - self.speed)
        twist = (twist + (_TURN_GAIN + gain / 2) * (turn - self.rate)) * lever_mm
        share = min(1.0, _MOST_ASKED_MM_S2 / (abs(push) + abs(twist) + 1))
        volts = [
            self._volts_for(wheel, forward + sign * turn * lever_mm, share * (push + sign * twist))
            for wheel, sign in zip(self._pair, (-1, 1))
        ]
        # Short of voltage, a course keeps its heading, and a turn on the spot its place.
        supply, mean, half = self.supply_mv / 1000, sum(volts) / 2, (volts[1] - volts[0]) / 2
        if not spins:
            mean = _within(mean, supply - abs(half))
        else:
            half = _within(half, supply - abs(mean))
        self.apply((mean - half, mean + half))

    def apply(self, volts: "Sequence[float]") -> None:
        self.powered, supply = True, self.supply_mv / 1000
        for side, wheel in enumerate(self._pair):
            wheel.volts = each = max(-supply, min(volts[side], supply))
            forwards = (wheel.speed or each) > 0
            friction = wheel.friction_volts[0] if forwards else -wheel.friction_volts[1]
            wheel.effort = (each - friction) * wheel.gain if each or wheel.speed else 0.0
            self.duties[side] = int(1000 * each / supply)
            if not self._locked:
                self._motors[side].drive(each / supply)

    def release(self) -> None:
        super().release()
        for wheel in self._pair:
            wheel.speed = wheel.volts = wheel.effort = 0.0

    def _watch(self, dt_us: int) -> None:
        """Smooth a spin's signals. The load only hints at a stall, so missed edges count."""
        spin, (left, right) = self._spin, self._pair
        fade = dt_us / (dt_us + 1e6 * _SMOOTHING_S)
        spin[0] = self.rate * self._body.lever_mm
        for signal in (1, 2, 4, 5):
            spin[signal] += fade * (spin[signal - 1] - spin[signal])
        spin[3] = (right.volts - left.volts) / 2 if spin[0] * spin[0] > 25 else 0.0

        loads = [
            500 * abs(one.load) / one.gain + _MV_PER_MISSED_EDGE * one.missed for one in self._pair
        ]
        is_overloaded = max(loads) > 0.53 * self.supply_mv
        self._overloaded_us = self._overloaded_us + min(dt_us, 15_000) if is_overloaded else 0
        is_stalled = min(left.standing_s, right.standing_s) > _STALLED_S
        if is_stalled or self._overloaded_us > _OVERLOADED_US:
            self.faulty = loads.index(max(loads))

    def _put_right(self, innovation_mm: float, seconds: float) -> None:
        """The gyro has the difference right, so an error at one wheel is an error at both."""
        too_fast = innovation_mm / seconds
        for wheel in self._pair:
            if wheel.volts or abs(wheel.speed) > _SURE_WAY_MM_S:
                wheel.speed += _SPEED_SHARE * too_fast
            if wheel.volts * wheel.speed > 0:
                wheel.load += _LOAD_SHARE * too_fast * (1 + wheel.lag_s / seconds)

    def _volts_for(self, wheel: _Wheel, target: float, accel: float) -> float:
        if target * wheel.way < 0:
            wheel.way, wheel.load = -wheel.way, -wheel.load  # a weak motor is as weak the other way
        way, speed = wheel.way, wheel.speed * wheel.way
        volts = way * (wheel.speed + wheel.lag_s * accel - wheel.load) / wheel.gain
        volts += wheel.friction_volts[way < 0]
        if not target and speed < _MAY_REVERSE_MM_S:
            return 0.0
        if wheel.stuck or (abs(speed) < _STANDING_MM_S and accel * way > 0):
            has_failed, wheel.stuck = wheel.stuck or wheel.standing_s > _KICK_S, False
            share = 1.0 if has_failed else _KICK_SHARE
            return way * share * self.supply_mv / 1000
        return way * (volts if speed > _MAY_REVERSE_MM_S else max(volts, 0.0))


def _within(value: float, most: float) -> float:
    return max(-most, min(value, most)) if most > 0 else 0.0
