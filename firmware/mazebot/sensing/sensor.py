"""One range sensor: where it sits, when each sample was taken, and whether it is still alive.

A subclass is a measurement model, which says what it would read: see `light.py`.
"""

from math import cos, radians, sin

from mazebot.body import side_of
from mazebot.compiler import const
from mazebot.errors import HardwareError
from mazebot.hal import NO_TARGET
from mazebot.sensing.estimator import SENSORS

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from mazebot.hal import RangeSensor

# Its own unknowns in the estimator, from `first` on.
OFFSET = const(0)
SCALE = const(1)
ASKEW = const(2)
WALL_ERROR = const(3)  # of the wall in view, in standard deviations: all its readings share it

_EARLY_US = const(9000)  # before a sample is due, it may be ready all the same
_DEAD_US = const(400_000)  # without news
_MOST_RESTARTS = const(5)


class Sensor:
    def __init__(self, part: "RangeSensor", mount: dict, index: int) -> None:
        self.name: str = mount["name"]
        self.first = SENSORS + 4 * index
        self.side = side_of(mount)
        self.forward_mm: float = mount["forward_mm"]
        self.left_mm: float = mount["left_mm"]
        self.angle = radians(mount["angle_deg"])
        self.cosine, self.sine = cos(self.angle), sin(self.angle)
        self.reading = NO_TARGET  # the latest, as the sensor gave it
        self.samples = 0
        self.age_us = 0  # since the latest was ready
        self.period_us = int(1000 * mount["budget_ms"])
        self.due_us = self.period_us - _EARLY_US  # any sooner, and a poll only costs time
        self._part = part
        self._unpolled_us = self._quiet_us = self._next_us = 0
        self._repeats = self._step = self._restarts = 0
        self._is_noisy = self._is_stuck = False

    def wait(self, elapsed_us: int) -> None:
        self.age_us += elapsed_us
        self._unpolled_us += elapsed_us
        self._quiet_us += min(elapsed_us, _DEAD_US // 4)  # a pause of ours is not its silence

    def poll(self, moving: bool) -> "int | None":
        """A new sample, or None. One that is not `is_news` still counts."""
        reading, unpolled_us, self._unpolled_us = self._part.poll(), self._unpolled_us, 0
        if reading is None:
            return None
        # It ranges at a steady rate, and keeps the first sample after the last that was taken.
        self.age_us = max(0, min(self.age_us - self._next_us, unpolled_us))
        self._next_us = self.period_us * (1 + self.age_us // self.period_us)
        self.samples += 1
        if reading == self.reading and reading > 0:
            self._repeats += 1
            self._is_stuck = self._is_stuck or self.should_change()
        else:
            self._repeats, self._is_stuck = 0, False
            # At rest a reading may settle one way, but only noise takes it up and down.
            step = reading - self.reading if not moving and min(reading, self.reading) > 0 else 0
            self._is_noisy, self._step = self._is_noisy or step * self._step < 0, step
        self.reading = reading
        if self.is_news():
            self._quiet_us = 0
        return reading

    def is_news(self) -> bool:
        """A frozen sensor sends its last range for ever, and a noisy one seldom sends it thrice."""
        return self._repeats < 2 or not (self._is_noisy or self._is_stuck)

    def should_change(self) -> bool:
        """Is the robot moving so that even a sensor with no noise could not repeat itself?"""
        return False

    def has_failed(self) -> bool:
        return self._quiet_us > _DEAD_US + self.period_us

    def restart(self) -> None:
        """It blocks, so the robot must be standing still."""
        self._restarts += 1
        if self._restarts > _MOST_RESTARTS:
            part = self.name + " range sensor"
            message = "The %s keeps freezing or falling silent. Check its wires." % part
            raise HardwareError(message, part, "frozen")
        self._part.restart()
        self._quiet_us = self._repeats = 0
        self._is_stuck = False
