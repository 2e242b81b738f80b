"""How far along a corridor the robot is, from where a beam slips off the end of a side wall.

Walls end only at the corners of cells. And the place where the reading jumps depends neither on
the sensor's offset nor on how white the wall is.
"""

from math import cos, sin

from mazebot.compiler import const
from mazebot.hal import NO_TARGET
from mazebot.sensing.estimator import HEADING, INSET
from mazebot.sensing.sensor import ASKEW

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from mazebot.maze.outline import Outline
    from mazebot.sensing.light import Light
    from mazebot.sensing.ray import Ray
    from mazebot.sensing.senses import Senses

_LEAST_SPEED_MM_S = const(60.0)
_MOST_RATE_RAD_S = const(1.2)
_MOST_ASKEW = const(0.2)  # the tangent, between its way and the corridor
_LEAST_COSINE = const(0.55)  # of the beam's slant to the wall
_ON_THE_WALL = const(1.25)  # times the range to the wall's place, or the last reading of it
_OFF_THE_WALL = const(1.5)
_SLACK_MM = const(12.0)
_LONGEST_STEP_MM = const(50.0)
_CONE_SHARE = const(0.7)  # a near wall outshines the rest until this much of a wide cone is past it
_NARROW = const(0.1)  # a beam with less spread than this goes dark when its middle is past
_END_MM2 = const(16.0)  # the variance of where the reading jumps
_GATE = const(9.0)  # three standard deviations, squared


class WallEnds:
    def __init__(self, senses: "Senses", outline: "Outline") -> None:
        self._pose = senses.pose
        self._anchors = senses.anchors
        self._cell_mm = outline.cell_mm
        self._half_wall = outline.wall_mm / 2
        # By sensor: readings of the wall in a row, the last, where that was, and where it ended.
        self._tracks: "dict[int, list]" = {}

    def take(self, sensor: "Light", ray: "Ray") -> bool:
        """Give it each reading, with the ray aimed. True if it corrected the pose."""
        pose = self._pose
        track = self._tracks.setdefault(sensor.first, [0, 0, 0.0, None])
        if not (sensor.side or pose.sideways):
            return False
        east, north = cos(pose.heading), sin(pose.heading)
        east, north = (
            pose.speed * east - pose.sideways * north,
            pose.speed * north + pose.sideways * east,
        )
        axis, speed, aside = (0, east, north) if abs(east) > abs(north) else (1, north, east)
        across = ray.beam[1 - axis]
        is_steady = abs(pose.rate) < _MOST_RATE_RAD_S and abs(aside) < _MOST_ASKEW * abs(speed)
        if not is_steady or abs(speed) < _LEAST_SPEED_MM_S or abs(across) < _LEAST_COSINE:
            track[0], track[3] = 0, None
            return False

        depth = ray.origin[1 - axis] * (1 if across > 0 else -1) + self._half_wall
        mm = (self._cell_mm - depth % self._cell_mm) / abs(across)
        hit = ray.origin[axis] + mm * ray.beam[axis]
        run, last, last_hit, end = track
        reading = 1e6 if sensor.reading == NO_TARGET else sensor.reading
        track[3] = None
        if reading < (_OFF_THE_WALL * last if run else 0) or (
            not run and reading < 1e6 and sensor.range_mm() < _ON_THE_WALL * mm + _SLACK_MM
        ):
            # It follows the wall's own reading, but not up the slope at the wall's end.
            track[:3] = run + 1, min(reading, 1.03 * last) if run else reading, hit
            return False
        if end is None:  # one long reading may be a wild one
            if run > 1 and abs(hit - last_hit) < _LONGEST_STEP_MM:
                track[3] = hit
            else:
                track[0] = 0
            return False
        track[0] = 0
        way = 1 if speed > 0 else -1
        past_mm = self._half_wall
        if sensor.spread > _NARROW:
            past_mm += _CONE_SHARE * sensor.spread * mm / abs(across)
        off_mm = way * past_mm - (end + last_hit) / 2 + self._cell_mm / 2
        noise = _END_MM2 + (end - last_hit) ** 2 / 12 + (0.4 * (past_mm - self._half_wall)) ** 2
        return self._correct(
            sensor, ray, axis, way, mm, off_mm % self._cell_mm - self._cell_mm / 2, noise
        )

    def _correct(
        self,
        sensor: "Light",
        ray: "Ray",
        axis: int,
        way: int,
        mm: float,
        off_mm: float,
        noise: float,
    ) -> bool:
        """The nearest corner of a cell lies `off_mm` beyond where the beam seemed to be."""
        errors, across = self._pose.errors, ray.beam[1 - axis]
        tangent, turning = ray.beam[axis] / across, 1 if axis else -1
        by_askew = turning * mm / across
        by_heading = by_askew + turning * (ray.arm[1 - axis] + tangent * ray.arm[axis])
        variance = noise + errors.predict(
            (axis, 1 - axis, HEADING, sensor.first + ASKEW, INSET),
            (1.0, -tangent, by_heading, by_askew, way + ray.beam[axis] / abs(across)),
        )
        innovation = off_mm - errors.mean
        if innovation * innovation > _GATE * variance:
            return False
        self._pose.correct(innovation, variance + innovation * innovation / 8)
        self._anchors[axis] = self._pose.odometer_mm
        return True
