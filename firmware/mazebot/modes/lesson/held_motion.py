"""Holds a motion back: short of what is in its way, and within half a second of its command."""

from math import sqrt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from mazebot.control.motions import Motion
    from mazebot.control.wheels import Wheels
    from mazebot.hal import Clock
    from mazebot.sensing.estimator import Estimator

COMMAND_MS = 500  # from a command with no distance until the motors are off
SETTLING_MS = 125  # of which this much, and the time to brake, go on stopping
GENTLY = 0.4  # of the grip, since news of a wall comes late
PASSING_MM_S = 400.0  # any faster through the middle of a cell, and stop() ends in the next
PASSING_MM = 35.0  # either side of the middle


class HeldMotion:
    def __init__(self, motion: "Motion", clock: "Clock") -> None:
        self.limit = motion.limit
        self.room_mm: "Callable[[], float] | None" = None  # if set, it goes no further
        self.off_middle: "Callable[[], float] | None" = None  # if set, it eases through there
        self.blocked = False
        self._motion = motion
        self._clock = clock
        self._renewed_ms: "int | None" = None

    def renew(self) -> None:
        """From now on it runs out, unless this is called again."""
        self._renewed_ms = self._clock.ticks_ms()

    def steer(self, pose: "Estimator", wheels: "Wheels", dt: float) -> bool:
        """False when it is over."""
        if self._renewed_ms is not None:
            age_ms = self._clock.ticks_diff(self._clock.ticks_ms(), self._renewed_ms)
            if age_ms + SETTLING_MS + 1000 * wheels.fastest_mm_s() / wheels.grip > COMMAND_MS:
                return False
        limit = self.limit
        if self.off_middle and limit > PASSING_MM_S:
            beyond_mm = max(0.0, abs(self.off_middle()) - PASSING_MM)
            limit = min(limit, sqrt(PASSING_MM_S * PASSING_MM_S + wheels.grip * beyond_mm))
        if self.room_mm:
            room_mm = self.room_mm()
            self.blocked = room_mm < 2
            if self.blocked:
                return False
            limit = min(limit, sqrt(2 * GENTLY * wheels.grip * room_mm), 8 * room_mm + 20)
        self._motion.limit = limit
        return self._motion.steer(pose, wheels, dt)
