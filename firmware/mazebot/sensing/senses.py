"""Readings go in, and a pose and walls come out.

Each reading is held against each place on its beam. It adds to the log-odds of a wall there and,
if there is one, corrects the pose. A running test of the innovations says when the robot is lost.
"""

from mazebot.body import front_index
from mazebot.compiler import const
from mazebot.errors import Lost
from mazebot.hal import NO_TARGET
from mazebot.sensing.estimator import FLOOR, HEADING, INSET, SKEW
from mazebot.sensing.ray import Ray
from mazebot.sensing.sensor import ASKEW, OFFSET, SCALE, WALL_ERROR
from mazebot.sensing.walls import CERTAIN, SURE, UNSURE, Walls

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from mazebot.body import Body
    from mazebot.maze.outline import Outline
    from mazebot.parts.wall_ends import WallEnds
    from mazebot.sensing.estimator import Estimator
    from mazebot.sensing.light import Light
    from mazebot.storage.runlog import RunLog

# Costs are negative logarithms of likelihoods: a reading n standard deviations out costs n² / 2.
_OUTLIER = const(4.5)  # about one reading in a hundred is wild, so none costs more than this
_GOOD_FIT = const(1.5)
_CORNER = const(1.5)  # for a corner in the cone to shorten a reading by just so much
_GATE = const(6.0)  # 3.5 standard deviations

# Log-odds, as in `walls.py`.
_UNCONFIRMED = const(10)  # the most for a reading that is unlike the one before
_LIKELY = const(14)  # enough to steer by, though not to put the wall on the map

# Standard deviations. Pairs are for thin walls, which stand in posts, and for blocks.
_OUT_OF_PLACE_MM = const((2.0, 5.0))
_SKEW_RAD = const((0.008, 0.035))
_TIMING_S = const((0.004, 0.009))  # of when a sample was taken: by one sensor, and by several

_LEAST_FIT = const(0.5)  # standard deviations between the cone and a corner, to trust a range
_STANDING_MM_S = const(60.0)
_STALE_US = const(70_000)  # after such a pause, nobody knows where the robot was at a sample
_MISFITS_MEAN_MOVED = const(3)
_MOVED_MM = const(15.0)
_MOVED_RAD = const(0.08)
_MOST_MOVE = const(0.3)  # of a cell. Any further, and it could take one wall for the next
_MOST_ALARM = const(2.6)
_CALMING = const(0.005)  # of the alarm, for each reading that fits


class Senses:
    def __init__(
        self, sensors: "list[Light]", pose: "Estimator", body: "Body", outline: "Outline"
    ) -> None:
        self.sensors = sensors
        self.front = sensors[front_index(body.profile["range"])]
        self.pose = pose
        self.walls = Walls(outline)
        self.ray = Ray(self.walls)
        self.fixes = 0  # readings that have corrected the pose
        self.anchors = [0.0, 0.0]  # by axis, the odometer at the last of those from a near wall
        self.upsets = 0  # times that the robot has been found where it could not account for
        self.alarm = 0.0  # the same, but it fades while the readings fit
        self.ends: "WallEnds | None" = None  # for a robot with side sensors
        self.awaited: "int | None" = None  # this sensor goes first, if it cannot keep up with all
        self.sees_walls = True  # False only keeps each sensor's latest reading, which is quicker
        self._timing_s = _TIMING_S[len(sensors) > 1]
        self._blocks = outline.blocks
        self._next = 0

    def listen(self, elapsed_us: int, moving: bool, log: "RunLog | None") -> bool:
        """Take one sample at most, so that the tick stays short. False if there was none."""
        sensors = self.sensors
        for sensor in sensors:
            sensor.wait(elapsed_us)
        for turn in range(self.awaited is None, len(sensors) + 1):
            index = self.awaited or 0
            if turn:
                self._next = index = (self._next + 1) % len(sensors)
            sensor = sensors[index]
            if sensor.age_us > sensor.due_us and (reading := sensor.poll(moving)) is not None:
                if log:
                    log.ranged(index, reading)
                is_fresh = max(sensor.age_us, elapsed_us) < _STALE_US
                if self.sees_walls and is_fresh and sensor.is_news():
                    self._take(sensor, sensor.reading)
                return True
        return False

    def predict(self, sensor: "Light") -> "tuple[float, float, float]":
        """What a wall at the ray's place would read, the variance of that, and of the noise.

        The estimator can then be corrected by it, or asked what it would gain.
        """
        ray, pose, first = self.ray, self.pose, sensor.first
        mm, noise, by_gap, by_slant, by_offset, by_scale, by_floor, shade = sensor.expect(ray)
        by_place, by_heading = -ray.sign * by_gap, by_slant + by_gap * ray.lever_mm
        by_wall = by_gap * _OUT_OF_PLACE_MM[self._blocks] + shade
        by_skew = by_gap * ray.off_middle_mm if sensor is self.front else 0.0
        unshared = 0.0
        if sensor.wall != ray.wall:
            unshared, by_wall, by_skew = by_wall * by_wall, 0.0, 0.0
        by_inset = by_gap if self._blocks and not ray.is_outer else 0.0
        variance = pose.errors.predict(
            (ray.axis, HEADING, INSET, FLOOR, SKEW)
            + (first + OFFSET, first + SCALE, first + ASKEW, first + WALL_ERROR),
            (by_place, by_heading, by_inset, by_floor, by_skew)
            + (by_offset, by_scale, by_slant, by_wall),
        )
        late = self._timing_s * (by_heading * pose.rate - (0 if sensor.side else pose.speed))
        return mm + pose.errors.mean, variance + unshared, noise + late * late

    def _take(self, sensor: "Light", reading: int) -> None:
        """Follow the beam from place to place, until one explains the reading."""
        pose, ray, walls = self.pose, self.ray, self.walls
        age_s = sensor.age_s()
        sensor.note_jumps()
        if not sensor.aim(ray, pose.heading - pose.rate * age_s, age_s):
            return
        if self.ends and self.ends.take(sensor, ray):
            return
        for place in range(sensor.places):
            if not ray.advance():
                return
            odds = walls.odds[ray.wall]
            if odds == -CERTAIN and (reading == NO_TARGET or reading > (ray.mm + ray.next_mm) / 2):
                continue
            # A view proves as much as the chance that the beam is where it seems to be.
            sigma = ray.sigma_mm(pose.sigmas)
            fit, on_place = ray.spare_mm / sigma, 12 + 12 * ray.end_mm / sigma
            if reading == NO_TARGET:
                shows = sensor.reach_mm() / (ray.mm + pose.sigmas[ray.axis])
                ceiling = min(SURE * shows * shows * ray.cosine, on_place)  # aslant, it is dimmer
                if walls.weigh(ray, -sensor.miss_odds, int(ceiling)) > -SURE:
                    return
                continue
            if odds == CERTAIN and fit <= _LEAST_FIT:
                return  # it can teach nothing

            expected, prior, noise = self.predict(sensor)
            if max(reading, expected) <= sensor.min_mm:  # both say only that it is too near to read
                expected = reading
            innovation, variance = reading - expected, prior + noise
            cost, misfits = innovation * innovation / (2 * variance), False
            is_near = innovation < 0 and sensor.is_near()
            if odds < CERTAIN or cost > _OUTLIER:
                as_wall, as_gap = cost, sensor.gap_cost(ray, innovation, variance, noise)
                if innovation < 0:  # so short a reading is no gap; if it is near, it is in the way
                    as_wall = 0.0 if is_near and not place else min(cost, as_gap)
                evidence, ceiling = self._evidence(sensor, cost, as_wall, as_gap, fit, on_place)
                misfits = odds <= -SURE and evidence > 0 and ceiling >= SURE  # it denies a gap
                odds = walls.weigh(ray, evidence, ceiling) if evidence else odds

            if place and innovation < 0 and cost > _GATE and fit > 1 and not sensor.has_jumped:
                sensor.saw_floor()  # too far for one place, and too near for the next
            if fit > _LEAST_FIT and not sensor.is_faint:
                is_wall = odds >= (-SURE // 2 if ray.is_outer else SURE)
                if cost > _GATE:
                    misfits = is_near if innovation < 0 else is_wall
                elif not misfits and (innovation > 0 or cost < _CORNER + fit * fit / 2):
                    # In a large cell, the floor could pass for the wall that it has turned to see.
                    is_look = not (place or sensor.has_jumped) and abs(pose.speed) < _STANDING_MM_S
                    if is_wall or (is_look and odds >= _LIKELY and cost < _GOOD_FIT):
                        self._correct(sensor, innovation, prior, noise)
            if misfits and ray.mm >= sensor.min_mm:
                self._misfit(sensor, innovation)
            if cost < _GATE or innovation < 0 or odds > -SURE:
                return

    def _evidence(
        self, sensor: "Light", cost: float, as_wall: float, as_gap: float, fit: float, most: float
    ) -> "tuple[int, int]":
        """A reading's log-likelihood ratio for a wall, and the most that this view can prove."""
        odds = self.walls.odds[self.ray.wall]
        evidence = int(4 * (min(as_gap, _OUTLIER) - min(as_wall, _OUTLIER)))
        ceiling = min(4 * abs(as_gap - as_wall), 8 + 12 * fit if evidence > 0 else most)
        if evidence > 0 and sensor.has_jumped:
            evidence = min(evidence, _UNCONFIRMED)
        if evidence > 0 and sensor.is_faint:  # it may be of the floor, so it proves no wall
            ceiling = 0
        if -SURE < odds < 0 and cost < _GOOD_FIT and evidence > -2:
            # A far wall is often missed, so each sight of it must undo a miss.
            evidence, ceiling = max(evidence, sensor.miss_odds), max(ceiling, 0)
        return evidence, int(ceiling)

    def _correct(self, sensor: "Light", innovation: float, prior: float, noise: float) -> None:
        pose, ray = self.pose, self.ray
        sensor.misfits = max(0, sensor.misfits - 1)
        self.alarm = max(0.0, self.alarm - _CALMING)
        self.fixes += 1
        if ray.mm * ray.cosine < sensor.floor_mm:
            self.anchors[ray.axis] = pose.odometer_mm
        if sensor.seen_mm < ray.mm and self.walls.odds[ray.wall] >= SURE:
            sensor.seen_mm = ray.mm
        if not pose.corrects or ray.mm < sensor.min_mm:
            return
        if sensor.wall != ray.wall:
            sensor.wall = ray.wall
            pose.errors.reset(sensor.first + WALL_ERROR, 0.0, 1.0)
            if sensor is self.front:
                pose.errors.reset(SKEW, 0.0, _SKEW_RAD[self._blocks])
            prior = self.predict(sensor)[1]
        square = innovation * innovation
        if prior < noise:  # the innovation is then mostly noise, and shows how much there is
            change = 1 + 0.02 * (square / (prior + noise) - 0.8)
            sensor.noisiness = max(0.15, min(sensor.noisiness * change, 6.0))
        if max(ray.mm - 2 * pose.sigmas[ray.axis], sensor.reading / 2) < sensor.min_mm:
            noise += sensor.min_mm * sensor.min_mm / 4  # it may be too near to read
        # The tail is heavy: the further out a reading is, the less it is trusted.
        pose.correct(innovation, prior + noise + square / 8)

    def _misfit(self, sensor: "Light", innovation: float) -> None:
        """One odd reading is the sensor's fault. Several mean that the pose is wrong."""
        sensor.misfits += 1
        innovation, sensor.last_misfit = min(abs(innovation), sensor.last_misfit), abs(innovation)
        if sensor.misfits >= _MISFITS_MEAN_MOVED and self.pose.corrects:
            sensor.misfits = 0
            self.pose.unsettle(max(_MOVED_MM, min(innovation / 2, 2 * _MOVED_MM)), _MOVED_RAD)
            self.upsets += 1
            self.alarm += 1
            too_far = innovation > _MOST_MOVE * self.walls.outline.cell_mm
            if self.walls.in_maze and (too_far or self.alarm > _MOST_ALARM):
                raise Lost(UNSURE % "what its sensors read does not fit how its wheels turn")
