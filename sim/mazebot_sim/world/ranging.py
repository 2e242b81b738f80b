"""A time-of-flight sensor: a cone of light, noise, and readings that are plain wrong."""

from collections.abc import Callable, Sequence
from math import acos, cos, exp, hypot, inf, log10, pi, radians, sin, sqrt
from random import Random
from typing import NamedTuple

from mazebot_sim.world.conditions import Conditions
from mazebot_sim.world.trail import Trail


class Optics(NamedTuple):
    field_of_view_deg: float
    min_mm: int
    reach_mm: int


OPTICS = {
    "vl53l0x": Optics(25, 30, 1200),
    "vl53l1x": Optics(27, 40, 1300),
    "vl53l4cd": Optics(18, 10, 1300),
}
RAYS = 7
FAR_MM = 400
OUT_OF_RANGE = 8190
# ST's VL53L0X reaches 1200 mm on white (88%) and 700 mm on grey (17%). That grey returns as much
# as white would from this many times its reach.
FAINTEST = 1.33
FADING = 12  # how sharply readings are lost about there: one in sixteen at four fifths of it
WALK_FROM_MM = 100  # ST calibrates the offset on white, at this distance
WARMING_S = 60.0  # a small board's time constant

Fan = Callable[[float, float, float, Sequence[float], float], list[tuple[float, float]]]


def optics_of(mount: dict) -> Optics:
    """A part that we do not know is given the optics of the commonest one."""
    return OPTICS.get(mount["chip"], OPTICS["vl53l0x"])


class Floor:
    """The floor, as the lower part of a level, round cone of light meets it."""

    def __init__(self, height_mm: float, reflectance: float, field_of_view_deg: float) -> None:
        self._height_mm = height_mm
        self.nearest_mm = height_mm / sin(radians(field_of_view_deg / 2))
        self._reflectance = reflectance

    def short_of(self, mm: float) -> tuple[float, float, float]:
        """The share of the rays that land within `mm`, their light, and that times their length.

        A ray that dips by a part u of the cone's half angle has the length nearest / u and the
        incidence height / length. A round cone has sqrt(1 - u²) such rays. These are the
        integrals of that, from the ray that lands at `mm` to the steepest.
        """
        nearest, u = self.nearest_mm, self.nearest_mm / hypot(mm, self._height_mm)
        if u >= 1:
            return 0.0, 0.0, 0.0
        root, angle = sqrt(1 - u * u), acos(u)
        scale = 2 / pi * self._reflectance * self._height_mm / nearest**2
        return (
            (angle - u * root) / pi,
            scale / nearest * root**3 * (3 * u * u + 2) / 15,
            scale * (angle + u * root * (1 - 2 * u * u)) / 8,
        )


class Cone:
    def __init__(
        self,
        mount: dict,
        offset_mm: float,
        scale: float,
        conditions: Conditions,
        random: Random,
        specimen: Random,
    ) -> None:
        """`specimen` draws this sensor's own flaws, and `random` those of each reading."""
        self.offset_mm = offset_mm
        self.floor_mm = inf  # where it meets the floor, if it is tilted down
        self.invalid_readings = conditions.invalid_readings
        self._mount = mount
        self._scale = scale
        self._optics = optics_of(mount)
        self._conditions = conditions
        self._random = random
        field = self._optics.field_of_view_deg * specimen.uniform(*conditions.range_field_scale)
        tilt_deg = specimen.uniform(*conditions.range_tilt_deg)
        self._walk_mm = specimen.uniform(*conditions.range_walk_mm)
        self._drift_mm = specimen.uniform(*conditions.range_drift_mm)
        self._counts_light = not conditions.wall_shade == conditions.thin_wall_shade == (1, 1)
        self._reach_mm = min(self._optics.reach_mm, conditions.reach_mm)
        self._floor = None
        if conditions.floor_reflectance:
            # A slight tilt shows the floor as much as a cone that is wider by that on each side.
            lower_field = field + 2 * tilt_deg
            self._floor = Floor(
                conditions.range_height_mm, conditions.floor_reflectance, lower_field
            )
        self._angle = radians(mount["angle_deg"])
        self._spread = [radians(field * (ray / (RAYS - 1) - 0.5)) for ray in range(RAYS)]

    def read(self, fan: Fan, trail: Trail, start_s: float, end_s: float) -> tuple[int, bool]:
        """The reading for light gathered between two moments, and whether it is flagged valid."""
        conditions, random = self._conditions, self._random
        true_mm, white_mm = self._sense(fan, trail, start_s, end_s)
        if true_mm > self.floor_mm:
            true_mm = white_mm = self.floor_mm
        far = conditions.far_invalid_readings if true_mm > FAR_MM else 0.0
        if self._counts_light and true_mm < inf:
            far = 1 - (1 - far) / (1 + (white_mm / (FAINTEST * self._reach_mm)) ** FADING)
        if true_mm == inf or random.random() < max(self.invalid_readings, far):
            return random.choice((OUT_OF_RANGE, random.randint(2, 60))), False
        if random.random() < conditions.wild_readings:
            return random.randint(20, 1200), True
        if true_mm < self._optics.min_mm:
            return random.randint(0, 2 * self._optics.min_mm), True
        # Shot noise goes as one over the root of the light.
        noisy_mm = white_mm if self._counts_light else true_mm
        noise = conditions.range_noise_mm + conditions.range_noise_fraction * noisy_mm
        noise *= sqrt(0.033 / max(end_s - start_s, 0.001))
        if conditions.range_crosstalk:  # it is averaged in, as light that has come no distance
            true_mm /= 1 + conditions.range_crosstalk * (white_mm / 1000) ** 2
        mm = true_mm * self._scale + self.offset_mm + random.gauss(0.0, noise)
        if self._walk_mm or self._drift_mm:
            mm += self._walk_mm * 2 * log10(white_mm / WALK_FROM_MM)
            mm += self._drift_mm * (1 - exp(-end_s / WARMING_S))
        return max(0, round(mm)), True

    def _sense(self, fan: Fan, trail: Trail, start_s: float, end_s: float) -> tuple[float, float]:
        """The mean length of the rays, weighted by the light that each returns, and the distance
        from which a white wall would return as much.
        """
        # Two moments (Gauss's points) stand for the whole budget; at rest they are one.
        early = trail.pose_at(start_s + 0.211 * (end_s - start_s))
        late = trail.pose_at(start_s + 0.789 * (end_s - start_s))
        poses = (early,) if early == late else (early, late)
        forward, left = self._mount["forward_mm"], self._mount["left_mm"]
        reach_mm, floor = self._reach_mm, self._floor
        total = light = 0.0
        sees_a_wall = False
        for x, y, heading in poses:
            along_x, along_y = cos(heading), sin(heading)
            x += forward * along_x - left * along_y
            y += forward * along_y + left * along_x
            for length, incidence in fan(x, y, heading + self._angle, self._spread, reach_mm):
                if floor and length > floor.nearest_mm:
                    share, floor_light, floor_total = floor.short_of(min(length, reach_mm))
                    incidence *= 1 - share
                    light += floor_light
                    total += floor_total
                if incidence:
                    sees_a_wall = True
                    returned = incidence / (length * length + 1e-6)
                    total += length * returned
                    light += returned
        # The floor alone is seen only if it is as bright as a wall at the limit of reach.
        rays = RAYS * len(poses)
        if sees_a_wall or light * reach_mm**2 > rays:
            return total / light, sqrt(rays / light)
        return inf, inf
