"""How far the robot turned, by its gyro. Where the wheels say otherwise, the tyres have skidded."""

from math import radians

from mazebot.compiler import const
from mazebot.errors import HardwareError, Lost
from mazebot.sensing.estimator import DRIFT

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from mazebot import hal
    from mazebot.sensing.estimator import Estimator

_BIAS_SAMPLES = const(30)
_BIAS_TRIES = const(15)
_STILL_DPS = const(2.0)  # readings that stay this close together mean that nothing moved
_MOST_BIAS_RAD_S = const(0.03)  # that can have crept in since it was measured
_SETTLING = const(3)  # samples, while the body rocks
_REST_SAMPLES = const(5)
_NOISE_MRAD2_S2 = const(4.0)  # an MPU6050 at rest has been recorded at 0.094 degrees a second
_FILTER_DELAY_S = const(0.004)
_WHEELS_RAD2 = const(0.0036)  # by play and slip, they are out by 0.06 rad at most in a tick
_MOST_MISSES = const(25)
_MEMORY_S = const(0.33)  # old differences fade, so that an error of scale never adds up
_SCALE_ERROR = const(0.12)  # of the turn, which is no skid
_SKID_RAD = const(0.12)
_SKID_MM = const(8.0)
_MOST_RAD = const(0.35)
_FIRST_TURN_RAD = const(0.17)  # of which it must feel something, or the robot may be rolling off


class Gyro:
    """Making it waits for the robot to be still, and measures the bias."""

    sees_s = 0.018  # between readings, which its low-pass filter can still bridge

    def __init__(
        self, part: "hal.Gyro", scale: float, pose: "Estimator", clock: "hal.Clock"
    ) -> None:
        self.dps: "float | None" = None  # the latest reading, as the part gave it
        self.skids = 0
        self._part = part
        self._pose = pose
        self._rad_per_deg = radians(1) / scale
        self._bias_dps = self._rest_sum = self._unseen = self._residual = self._recent = 0.0
        self.rate: "float | None" = 0.0  # in rad/s, less the bias
        self._misses = self._rest_samples = 0
        self._has_agreed = self._is_skidding = False
        nudge = self._measure_bias(clock)
        pose.heading += nudge
        pose.unsettle(abs(nudge) * 40, abs(nudge) * 0.2)

    def turned(self, dt: float, by_wheels: float, powered: bool) -> float:
        """The turn in the last tick."""
        before, rate = self.rate, self._read()
        self.rate = rate = None if rate is None else (rate - self._bias_dps) * self._rad_per_deg
        unseen, self._unseen = self._unseen, 0.0
        if rate is None or before is None:
            return by_wheels
        if not powered and abs(rate) < _MOST_BIAS_RAD_S:
            self._rest_samples = 0 if by_wheels else self._rest_samples + 1
            self._rest_sum = self._rest_sum + rate if self._rest_samples > _SETTLING else 0.0
            return 0.0
        self._rest_samples = 0
        turn = (rate + before) * 0.5 * dt + (rate - before) * _FILTER_DELAY_S
        if dt > self.sees_s:  # the wheels may have counted some of the pause in the tick before
            turn += self._fill_in(dt, by_wheels + unseen - turn)
        else:
            self._unseen = by_wheels - turn
        keep = _MEMORY_S / (_MEMORY_S + dt)
        self._residual = self._residual * keep + by_wheels - turn
        self._recent = self._recent * keep + by_wheels
        if self._has_agreed and abs(self._residual) < _SKID_RAD / 2:
            self._is_skidding = False
        else:
            self._judge(abs(self._residual), abs(self._recent))
        return turn

    def learn_bias(self) -> bool:
        """A zero-rate update: at rest, all that it reads is bias. False if it is too soon."""
        count, pose = self._rest_samples - _SETTLING, self._pose
        if count < _REST_SAMPLES or not pose.corrects:
            return False
        self._rest_samples, mean, self._rest_sum = _SETTLING, self._rest_sum / count, 0.0
        innovation = -1000 * (mean + pose.drift)  # in mrad/s, which suits the filter's units
        variance = pose.errors.predict((DRIFT,), (1000.0,)) + _NOISE_MRAD2_S2 / count
        pose.correct(innovation, variance + innovation * innovation / 8)
        return True

    def _fill_in(self, dt: float, missed: float) -> float:
        """Weigh the wheels against the gyro, whose error grows with the gap in its readings."""
        self._pose.missed_rad2 += min(missed * missed, _WHEELS_RAD2) / 4
        lateness = dt * dt / (self.sees_s * self.sees_s)
        return missed * (lateness - 1) / (lateness + 1)

    def _judge(self, residual: float, turned: float) -> None:
        self._has_agreed = self._has_agreed or turned > max(_SKID_RAD, 2 * residual)
        is_numb = not self._has_agreed and residual > max(_FIRST_TURN_RAD, 0.8 * turned)
        residual -= _SCALE_ERROR * turned
        if residual > _MOST_RAD or is_numb:
            message = (
                "The gyro and the wheels disagree. %s, or a wheel has stalled or its encoder is"
                " dead."
            )
            if self._has_agreed:
                raise Lost(message % "The tyres skidded, the robot was held or moved")
            cause = (
                "The gyro is upside down, the motors are swapped, a motor or encoder is reversed"
            )
            raise HardwareError(message % cause, "gyro", "disagrees")
        if residual > _SKID_RAD and self._has_agreed and not self._is_skidding:
            self._is_skidding = True
            self.skids += 1
            self._pose.unsettle(_SKID_MM, 0.0)

    def _read(self) -> "float | None":
        self.dps = self._part.rate_dps()
        self._misses = self._misses + 1 if self.dps is None else 0
        if self._misses > _MOST_MISSES:
            message = "The gyro has stopped answering. Check its SDA and SCL wires."
            raise HardwareError(message, "gyro", "silent")
        return self.dps

    def _measure_bias(self, clock: "hal.Clock") -> float:
        """Returns the angle by which the robot was moved meanwhile."""
        degrees = seconds = 0.0
        then = clock.ticks_us()
        for tries in range(_BIAS_TRIES):
            rates = []
            while len(rates) < _BIAS_SAMPLES:
                clock.sleep_us(8000)
                rate, now = self._read(), clock.ticks_us()
                if rate is not None:
                    dt, then = clock.ticks_diff(now, then) / 1e6, now
                    degrees += rate * dt
                    seconds += dt
                    rates.append(rate)
            before, self._bias_dps = self._bias_dps, sum(rates) / len(rates)
            # A steady push looks like bias, so after any movement wait for two calm spells.
            is_steady = not tries or abs(self._bias_dps - before) < _STILL_DPS / 2
            if is_steady and max(rates) - min(rates) < _STILL_DPS:
                return (degrees - self._bias_dps * seconds) * self._rad_per_deg
        message = "The gyro never settled. Let go of the robot for a second after starting it."
        raise HardwareError(message, "gyro", "unsteady")
