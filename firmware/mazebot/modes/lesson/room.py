"""How far it is to what a sensor faces: the middle one of three readings, so a wild one is lost."""

from math import cos, sin

from mazebot.body import wrap
from mazebot.hal import NO_TARGET

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mazebot.sensing.light import Light

READINGS = 3
FARTHEST_MM = 2000.0  # stands for "nothing in range"
SAME_VIEW_RAD = 0.2
DROPOUTS = 4  # in a row, before it is believed that nothing is there


class Room:
    """A reading is kept as the point that it saw, so it never ages while the robot rolls on."""

    def __init__(self, sensor: "Light") -> None:
        self.sensor = sensor
        self.taken = self._misses = 0
        self._samples = sensor.samples
        self._points: "list[tuple[float, float]]" = []
        self._heading = 0.0  # at the last of them

    def update(self) -> None:
        """Call it after every tick."""
        sensor, pose = self.sensor, self.sensor.pose
        if abs(wrap(pose.heading - self._heading)) > SAME_VIEW_RAD:
            self._points, self._heading = [], pose.heading
        if sensor.samples == self._samples or not sensor.is_news():
            return
        self._samples = sensor.samples
        self._misses = self._misses + 1 if sensor.reading == NO_TARGET else 0
        if 0 < self._misses < DROPOUTS:
            return
        self.taken += 1
        mm = FARTHEST_MM
        if sensor.reading != NO_TARGET:
            reach_mm = sensor.forward_mm * sensor.cosine + sensor.left_mm * sensor.sine
            # Too near a wall the sensor says anything small, and what it said before is better.
            if sensor.reading < 2 * sensor.min_mm + 10 and self.mm() - reach_mm < sensor.min_mm + 5:
                return
            mm = sensor.range_mm() + reach_mm
            mm -= (pose.speed * sensor.cosine + pose.sideways * sensor.sine) * sensor.age_s()
        bearing = pose.heading + sensor.angle
        point = (pose.x + mm * cos(bearing), pose.y + mm * sin(bearing))
        self._points, self._heading = self._points[1 - READINGS :] + [point], pose.heading

    def is_ready(self) -> bool:
        return len(self._points) == READINGS

    def mm(self) -> float:
        """From the robot's centre. Of two readings it takes the longer, and one is not enough."""
        if len(self._points) < 2:
            return FARTHEST_MM
        pose = self.sensor.pose
        cosine, sine = cos(pose.heading + self.sensor.angle), sin(pose.heading + self.sensor.angle)
        return sorted((x - pose.x) * cosine + (y - pose.y) * sine for x, y in self._points)[1]
