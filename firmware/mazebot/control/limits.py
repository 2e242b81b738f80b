"""How fast this robot may go: within its profile's limits, its tyres' grip and its motors' pull."""

from mazebot.compiler import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from mazebot.body import Body
    from mazebot.hal import Hardware

_FASTEST_SPIN_RAD_S = const(13.5)  # within the range of every gyro that we drive
# Of the grip, for a motion to plan on. The second is with a gyro, when a slip costs no heading.
_GRIP_SHARE = const((0.8, 0.87))
_FEEDBACK_SHARE = const(0.95)
_FEEDBACK_RESERVE = const(1.2)  # feedback may ask for this much more than a motion plans
_ENCODER_RESERVE = const(0.8)  # of its fastest count, since a wheel overshoots its speed a little
_BRAKING_SHARE = const(0.8)  # of the supply, which may have sagged


class Limits:
    """`effort` scales every speed: the same motion, played slower or faster."""

    def __init__(self, body: "Body", effort: float = 1.0, cap_mm_s: float = 1e9) -> None:
        self.body = body
        self.effort = effort
        self._cap_mm_s = cap_mm_s
        self.review()

    def review(self) -> None:
        """Work them out afresh, since what is known of the body may have changed."""
        body, effort = self.body, self.effort
        limits, gain = body.profile["limits"], min(body.mm_s_per_volt)
        self.flat_out: float = (body.full_volts - max(body.forward_volts)) * gain
        self.wheel_mm_s = min(self.flat_out, self._cap_mm_s)
        self.top: float = min(effort * min(limits["top_mm_s"], self.flat_out), self._cap_mm_s)
        self.cruise: float = min(effort * limits["cruise_mm_s"], self.top)
        self.spin_mm_s = min(self.cruise, effort * _FASTEST_SPIN_RAD_S * body.lever_mm)
        most = min(
            _GRIP_SHARE[bool(body.profile.get("gyro"))] * body.grip_mm_s2,
            _BRAKING_SHARE * body.full_volts * gain / body.lag_s,
        )
        straight, turning = min(limits["accel_mm_s2"], most), min(limits["corner_mm_s2"], most)
        self.accel: float = effort * effort * straight
        self.turning_accel: float = effort * effort * turning
        most = _FEEDBACK_RESERVE * max(straight, turning)
        self.grip = int(min(most, _FEEDBACK_SHARE * body.grip_mm_s2))


def top_speed_mm_s(hardware: "Hardware", body: "Body") -> float:
    """Any faster, and the encoders would lose counts."""
    counts_per_s = min(encoder.max_counts_per_s for encoder in hardware.encoders)
    return _ENCODER_RESERVE * counts_per_s * min(body.mm_per_count)
