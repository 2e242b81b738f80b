"""The measurement model of a time-of-flight sensor: what a cone of light reads, and how surely.

A reading is the mean length of the cone's rays, weighted by the light that each returns. Its lowest
rays meet the floor, which pulls a far reading in, and with no wall in reach can give a steady one.
The figures are from ST's data sheets for the VL53L0X and VL53L1X, and from builders' reports.
"""

from math import cos, radians, sin, tan

from mazebot.compiler import const
from mazebot.sensing.sensor import ASKEW, OFFSET, SCALE, Sensor

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from mazebot.body import Body
    from mazebot.hal import RangeSensor
    from mazebot.sensing.estimator import Estimator
    from mazebot.sensing.ray import Ray

# Standard deviations. Where there are two, the second is for a calibrated robot.
_OFFSET_MM = const((19.0, 5.0))  # it drifts by 10 mm with the supply, and by 10 with temperature
_SCALE = const((0.022, 0.016))
_ASKEW_RAD = const(0.03)  # it is glued or screwed on by eye
_NOISE_MM = const(2.5)  # at a budget of 33 ms, plus ...
_NOISE_SHARE = const(0.025)  # ... this much of the range
_SHADE = const(0.04)  # of a range past the floor's, by which a dark wall reads short

_POLLED_AFTER_S = const(0.003)  # the start of a tick, when the motors have been set
_LOWEST_MM = const(20.0)  # a sensor is mounted at least this far above the floor
_FLOOR_RARITY = const(4.0)  # the log-odds against a gap reading as nothing but floor
_FLOOR_SCATTER = const(0.15)  # of its reading, as far walls come and go at the edge of the cone
_NO_FLOOR = const(0.8)  # of what the floor reads at least: for a sensor that reads short
_FLOOR_MARGIN = const(0.85)
_FLOOR_SAMPLES = const(8)  # within which it is seen again
_SURE_REACH_MM = const(135.0)  # black card in daylight: a third of the data sheet's figure for grey
_DARK_SHARE = const(0.55)  # of the range at which it has seen a wall, at which it sees any
_SWEEPING_RAD_S = const(1.5)  # any faster, and each reading is of another spot
_JUMP_MM = const(12)  # and an eighth of the range: three times the noise between two readings
# In 256ths of the last few readings, to begin and to go on being faint. One lost reading makes 112.
_MOST_JUMPS = const((115, 60))


class Light(Sensor):
    """A model of another kind of sensor subclasses this."""

    places = 3  # along its beam, beyond which the cone lights too much to mean anything
    miss_odds = 5  # in quarters, for a gap, when nothing returns: one reading in five may be lost
    limber_rad = 0.2  # how far the robot turns each way before it first drives
    usual_offset_mm = 8.0  # new modules read 10 to 30 mm long

    def __init__(
        self, part: "RangeSensor", mount: dict, index: int, body: "Body", pose: "Estimator"
    ) -> None:
        super().__init__(part, mount, index)
        half_cone, budget_s = radians(part.field_of_view_deg / 2), mount["budget_ms"] / 1000
        self.pose = pose
        self.min_mm = part.min_mm  # any nearer, and it reads anything up to twice this
        self.spread = tan(half_cone)
        self.exposure_s = budget_s
        self.floor_mm = 1.5 * _LOWEST_MM / max(half_cone, 0.01)  # where the floor begins to show
        self.near_mm = self.floor_mm  # the least that the floor alone reads, as far as is known
        self.trusts_near = True  # that a shorter reading is a wall, even if it comes no nearer
        self.seen_mm: float = body.measured.get("reach_mm", 0.0)  # it has seen a wall this far off
        self.noisiness = 0.033 / budget_s  # the variance of its noise, over the data sheet's
        self.wall = -1  # the one that WALL_ERROR stands for
        self.misfits = 0  # readings that nothing explained, lately
        self.last_misfit = 0.0
        self.has_jumped = False  # between the last two readings
        self.is_faint = False
        self._jumps = self._before = self._floor_due = 0
        self._approach = (-1, 0.0, 0.0)  # a place, its first range, and its lowest innovation
        self._cone_variance = half_cone * half_cone / 3

        offset = body.measured.get("range_offsets_mm", {}).get(self.name)
        known, errors = offset is not None and body.calibrated, pose.errors
        offset = self.usual_offset_mm if offset is None else offset
        errors.reset(self.first + OFFSET, offset, _OFFSET_MM[known])
        errors.reset(self.first + SCALE, 0.0, _SCALE[known])
        errors.reset(self.first + ASKEW, 0.0, _ASKEW_RAD)

    def range_mm(self) -> float:
        """The latest reading, less what is known of the sensor's error."""
        value = self.pose.errors.value
        return (self.reading - value(self.first + OFFSET)) / (1 + value(self.first + SCALE))

    def should_change(self) -> bool:
        return abs(self.pose.rate) > 3 or (not self.side and abs(self.pose.speed) > 80)

    def age_s(self) -> float:
        """From the middle of the latest reading to the start of this tick."""
        return self.age_us * 1e-6 + self.exposure_s / 2 - _POLLED_AFTER_S

    def note_jumps(self) -> None:
        """At each reading. A faint return, as of the floor alone, comes and goes and jumps."""
        reading, before, pose = self.reading, self._before, self.pose
        most_mm = _JUMP_MM + (reading >> 3) + (abs(int(pose.speed)) >> 4)
        self.has_jumped = (reading < 0) != (before < 0) or abs(reading - before) > most_mm
        self._before, self._jumps = reading, self._jumps * 3 >> 2
        if 0 <= reading <= 2 * self.min_mm:  # too near to read, which jumps as well
            self._jumps = 0
        elif abs(pose.rate) > _SWEEPING_RAD_S:
            self._jumps >>= 1
        elif self.has_jumped:
            self._jumps += 64
        self.is_faint = self._jumps > _MOST_JUMPS[self.is_faint]

    def aim(self, ray: "Ray", heading: float, age_s: float) -> bool:
        """Point the ray as the sensor pointed that long ago. False if that tells nothing."""
        pose = self.pose
        cosine, sine = cos(heading), sin(heading)
        forward, left = self.forward_mm - pose.speed * age_s, self.left_mm
        if pose.sideways:
            left -= pose.sideways * age_s
        arm = (forward * cosine - left * sine, forward * sine + left * cosine)
        beam = (cosine * self.cosine - sine * self.sine, sine * self.cosine + cosine * self.sine)
        smear = abs(pose.rate * self.exposure_s) * 0.4
        ray.aim((pose.x + arm[0], pose.y + arm[1]), arm, beam, self.spread + smear)
        return smear < 0.11

    def expect(self, ray: "Ray") -> "tuple[float, ...]":
        """What a wall there would read, if the unknowns were 0, and the variance of the noise.

        Then how the reading grows with the gap, the slant, the offset, the scale and the floor.
        Last, by how much the wall's own shade may shift it.
        """
        mm, tangent = ray.mm, ray.sine / ray.cosine
        # The near side of a slanting cone returns more light, and so shortens the reading.
        mm *= 1 + self._cone_variance * (0.5 - 2 * tangent * tangent)
        by_floor = shade = 0.0
        if mm > self.floor_mm:
            pulled = self._over_floor(mm, self.pose.floor)
            by_floor = (self._over_floor(mm, self.pose.floor + 0.01) - pulled) * 100
            shade = _SHADE * (mm - self.floor_mm) + 0.4 * (mm - pulled)
            mm = pulled
        noise = _NOISE_MM + _NOISE_SHARE * mm
        noise *= noise * self.noisiness
        return mm, noise, 1 / ray.cosine, mm * tangent, 1.0, mm, by_floor, shade

    def gap_cost(self, ray: "Ray", innovation: float, variance: float, noise: float) -> float:
        """How unlikely the reading is if there is no wall, as a negative logarithm.

        It would then be of the next place or beyond, or of the floor.
        """
        pose, reading, first = self.pose, self.reading, self.first
        floor = pose.floor + 0.02
        short = self._over_floor(ray.next_mm, floor) - self._over_floor(ray.mm, floor)
        short = 0.9 * short - innovation
        if short < 0:
            return 0.0
        # The floor is never very near, and it comes no nearer as the robot rolls.
        wall, first_mm, lowest = self._approach
        if wall != ray.wall or abs(pose.rate) > _SWEEPING_RAD_S:
            first_mm, lowest = reading - innovation, innovation
        self._approach = (ray.wall, first_mm, min(lowest, innovation))
        fall = (first_mm + lowest - reading) / (_FLOOR_SCATTER * reading + _NOISE_MM)
        as_floor = fall * fall / 2 if fall > 0 and innovation * innovation < 6 * variance else 0.0
        near = self._least_floor_mm() + pose.errors.value(first + OFFSET) - reading
        if near > 0:
            sigma = pose.errors.sigma(first + OFFSET)
            as_floor += near * near / (2 * (sigma * sigma + noise))
        return min(short * short / (2.5 * variance), _FLOOR_RARITY + as_floor)

    def is_near(self) -> bool:
        """Is the latest reading too short to be of the floor?"""
        offset_mm = self.pose.errors.value(self.first + OFFSET) - self.usual_offset_mm
        return self.reading - max(0.0, offset_mm) < _NO_FLOOR * self._least_floor_mm()

    def saw_floor(self) -> None:
        """Nothing stands at the latest reading. A sensor that dips sees the floor from nearer.

        The floor is seen again and again, where a post in passing is seen once.
        """
        if self.samples < self._floor_due:
            mm = _FLOOR_MARGIN * self.range_mm()
            self.near_mm = max(self.floor_mm / 2, min(self.near_mm, mm))
        self._floor_due = self.samples + _FLOOR_SAMPLES

    def reach_mm(self) -> float:
        """Within this, a wall of any colour is sure to give a reading."""
        if self.side and self.wall < 0:  # it has yet to show that it can see
            return 0.0
        return max(_SURE_REACH_MM, _DARK_SHARE * self.seen_mm)

    def _least_floor_mm(self) -> float:
        return self.near_mm if self.trusts_near else self.floor_mm / 2

    def _over_floor(self, mm: float, floor: float) -> float:
        if mm < self.floor_mm:
            return mm
        light = floor * mm * mm / (self.floor_mm * self.floor_mm)  # the floor's, over the wall's
        return (mm + light * self.floor_mm) / (1 + light)
