"""Learns the motors as the robot drives, since few are as their profile says. A wheel obeys

    volts = friction + speed / gain + acceleration x lag / gain

Smoothing every term alike keeps that true, and a Kalman filter solves it. Too many volts make the
wheel loop shake or run away, and too few only make it soft. So the loop is always given the
liveliest motor that is still likely.
"""

from math import sqrt

from mazebot.compiler import const
from mazebot.sensing.kalman import Kalman

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from mazebot.body import Body
    from mazebot.control.wheels import Wheels

# The unknowns, as shares of what the profile says. Three follow for each wheel: the volts for a
# speed, and the friction in volts, forwards and backwards.
INERTIA = const(0)  # the volts for an acceleration
SPIN_INERTIA = const(1)  # the same in a spin, as a share of that
WHEELS = const(2)

_EQUATIONS = const(110)  # for each wheel, after which there is little more to learn
_SHORTEST_LAG_S = const(0.03)  # an N20 that has been recorded has 0.027
_LEAST_SPEED_MM_S = const(40.0)  # any slower, and the wheel may be sticking
_CAUTION = const(0.8)  # standard deviations
_NOISE_VOLTS = const(0.22)  # the supply's, and the gears' tight spots


class MotorLearning:
    """It writes what it finds into the body, and tunes the wheels by it."""

    def __init__(self, body: "Body", wheels: "Wheels") -> None:
        self.equations_left = _EQUATIONS * wheels.count
        self._body = body
        self._gain, self._lag_s = body.mm_s_per_volt[0], body.lag_s
        self._next = 0
        sigmas = [1.0, 0.3] + [0.35, 0.5, 0.5] * wheels.count
        self.unknowns = unknowns = Kalman(sigmas, sigmas, 0.004)
        for unknown, sigma in enumerate(sigmas):
            is_friction = unknown > WHEELS and (unknown - WHEELS) % 3
            unknowns.reset(unknown, body.forward_volts[0] if is_friction else 1.0, sigma)
        self.on(wheels)

    def on(self, wheels: "Wheels") -> "MotorLearning":
        """Go on with these wheels."""
        self._wheels = wheels
        for wheel in range(wheels.count):
            self._tune(wheel)
        return self

    def learn(self) -> bool:
        """Solve one equation, for each wheel in turn. False if that wheel had none."""
        wheels, unknowns = self._wheels, self.unknowns
        self._next = wheel = (self._next + 1) % wheels.count
        speed, accel, way, volts = wheels.smoothed(wheel)
        if abs(speed) < _LEAST_SPEED_MM_S or abs(way) < 0.7:
            return False
        # With four wheels, the one across the axle shares a spin, and the one behind it does too.
        spin = (accel - wheels.smoothed(wheel ^ 1)[1]) / 2
        if wheels.count > 2:
            spin = (spin + (wheels.smoothed(wheel ^ 2)[1] - wheels.smoothed(wheel ^ 3)[1]) / 2) / 2
        if abs(accel) < 2 * wheels.accel_noise:  # noise alone would argue for no inertia at all
            accel = spin = 0.0

        first, per_accel = WHEELS + 3 * wheel, self._lag_s / self._gain
        inertia, spin_inertia = unknowns.value(INERTIA), unknowns.value(SPIN_INERTIA)
        by_inertia = per_accel * (accel + spin * (spin_inertia - 1))
        by_spin = per_accel * spin * inertia
        variance = unknowns.predict(
            (INERTIA, SPIN_INERTIA, first, first + (1 if speed > 0 else 2)),
            (by_inertia, by_spin, speed / self._gain, way),
        )
        innovation = volts - unknowns.mean + by_spin * spin_inertia
        noise = _NOISE_VOLTS + inertia * (per_accel * wheels.accel_noise + 0.15 * abs(by_inertia))
        unknowns.update(innovation, variance + noise * noise + innovation * innovation / 8)
        self.equations_left -= 1
        self._tune(wheel)
        return True

    def _tune(self, wheel: int) -> None:
        body, unknowns, first = self._body, self.unknowns, WHEELS + 3 * wheel
        body.mm_s_per_volt[wheel] = self._gain / max(0.35, min(unknowns.value(first), 3.0))
        body.forward_volts[wheel] = max(0.0, unknowns.value(first + 1))
        body.backward_volts[wheel] = max(0.0, unknowns.value(first + 2))
        inertia, share = unknowns.value(INERTIA), max(0.4, unknowns.value(SPIN_INERTIA))
        per_gain = self._lag_s / self._gain
        body.lag_s = per_gain * inertia * sum(body.mm_s_per_volt) / len(body.mm_s_per_volt)
        body.lag_s = max(_SHORTEST_LAG_S, body.lag_s)
        body.spin_lag_s = max(_SHORTEST_LAG_S, body.lag_s * share)

        gain = self._gain / max(
            0.35, min(unknowns.value(first) - _CAUTION * unknowns.sigma(first), 3)
        )
        straight = inertia - _CAUTION * unknowns.sigma(INERTIA)
        sigma = sqrt(unknowns.predict((INERTIA, SPIN_INERTIA), (share, inertia)))
        lags = [
            max(_SHORTEST_LAG_S, per_gain * gain * each)
            for each in (straight, inertia * share - _CAUTION * sigma)
        ]
        self._wheels.tune(wheel, gain, lags[0], lags[1])
