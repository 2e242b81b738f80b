"""What a sensor's cone of light reads of a set of boxes, and how that changes with each figure.

A time-of-flight sensor gives the mean length of its rays, weighted by the light that each
returns. A reflective one gives the range from which a plain wall would return as much light.
Places and directions are complex numbers, and arrays have a row for each reading.
"""

from typing import Any, NamedTuple

import numpy as np

from mazebot_tools.diagnosis.recording import Array
from mazebot_tools.diagnosis.walls import Ints

RAYS = np.linspace(-1, 1, 15)
SIDES = 4  # of the wall round the edge, which are the first boxes
CANDIDATES = 12  # boxes for each reading, besides the wall round the edge
NOTHING_MM = 5000.0
FADING = 8  # how sharply light is lost about the reach
RIM_RAD = 0.02  # over which the light fades at the rim of the cone

# The rays that dip by a share u of the cone's half angle meet the floor at 1/u times the range
# of the steepest. A round cone has sqrt(1 - u²) of them. These sum those that dip by more than u.
DIPS = np.linspace(0, 1, 1000)
_RAYS_AT = np.sqrt(1 - DIPS**2) * 2 / np.pi / len(DIPS)
FLOOR_SHARE, FLOOR_LENGTH, FLOOR_LIGHT = (
    np.cumsum((_RAYS_AT * DIPS**power)[::-1])[::-1] for power in (0, 2, 3)
)


class Lighting(NamedTuple):
    """All are logarithms."""

    field: float  # of the cone, over the data sheet's
    gloss: float  # a wall returns the cosine of the incidence to this power
    floor: float  # the floor's light, over that of a plain wall where the cone first meets it
    height_mm: float  # of the sensor
    crosstalk: float  # light that never left the sensor, over a plain wall's from a metre
    reach_mm: float  # from where a wall's light is lost in the room's


class Scenery(NamedTuple):
    """A row for each box."""

    centres: Any
    halves: Any
    skews: Array
    shades: Array  # the logarithm of how bright it is
    stands: Any


class Beams(NamedTuple):
    places: Any
    aims: Array
    half_fields: Array
    sweeps: Array  # how far it turned during the reading
    lenses_mm: Array  # 0 for time of flight


def candidates(beams: Beams, scenery: Scenery) -> Ints:
    """For each reading, the nearest boxes that may be in its cone."""
    to = scenery.centres[SIDES:] - beams.places[:, None]
    back: Any = np.exp(-1j * beams.aims)[:, None]
    half_x, half_y = scenery.halves.real[SIDES:], scenery.halves.imag[SIDES:]
    ahead = (to * back).real + half_x * abs(back.real) + half_y * abs(back.imag)
    aside = abs((to * back).imag) - half_x * abs(back.imag) - half_y * abs(back.real)
    within = (ahead > 0) & (aside < 15 + ahead * np.tan(beams.half_fields + 0.15)[:, None])
    nearest = np.argsort(np.where(within, abs(to), np.inf), axis=1)[:, :CANDIDATES]
    nearest = nearest[:, : within.sum(axis=1).max()]
    return np.hstack([np.tile(np.arange(SIDES), (len(to), 1)), nearest + SIDES])


class Returns(NamedTuple):
    """The light that comes back along a ray."""

    lost: Array  # the share of the wall's
    floor: Array
    floor_total: Array  # that times its length
    dip: Array  # of the steepest ray that gets past the floor to the wall
    wall: Array
    light: Array  # in all
    total: Array


class Cones:
    """`mm` is each reading, and each `by_` a derivative of it. Those of boxes go by ray."""

    def __init__(self, beams: Beams, scenery: Scenery, near: Ints, lighting: Lighting) -> None:
        self._beams, self._scenery, self._near = beams, scenery, near
        field, self._gloss, self._floor, height_mm, self._crosstalk, self._reach_mm = np.exp(
            lighting
        )
        self._half = half = field * beams.half_fields[:, None]
        self._floor_mm = np.where(beams.lenses_mm, NOTHING_MM, height_mm / beams.half_fields)
        rim = np.hypot(RIM_RAD, beams.sweeps / 6)[:, None]
        self._angles = RAYS * (half + 3 * rim)
        weights = 1 / (1 + np.exp((abs(self._angles) - half) / rim))
        self._fading = (1 - weights) / rim  # how fast a weight's logarithm falls, outwards
        self._weights = weights = weights / weights.sum(axis=1, keepdims=True)
        self._ways = ways = np.exp(1j * (beams.aims[:, None] + self._angles + 1e-7))

        self._cast()
        rows, rays = np.ogrid[: len(ways), : len(RAYS)]
        self._blocked = np.where(scenery.stands[near].T[:, :, None], self._lengths, NOTHING_MM)
        self._first = self._blocked.argmin(axis=0)
        self.boxes = near[rows, self._first]
        self._square_mm = lengths = self._blocked[self._first, rows, rays]
        upright = self._upright[self._first, rows, rays]
        cosines = np.where(upright, ways.real, ways.imag)
        lengthens = np.where(upright, 1, 1j) / cosines  # as its box moves
        self.hits = beams.places[:, None] + lengths * ways
        self.arms = self.hits - scenery.centres[self.boxes]
        skewed = np.clip(scenery.skews[self.boxes] * dot(1j * self.arms, lengthens), -15, 15)
        lengths = np.maximum(lengths + skewed, 2)
        self._back = back = self._returns(lengths, abs(cosines), self.boxes, rows)
        self._sums = wall, light, total = [(weights * each).sum(axis=1) for each in back[-3:]]
        self.mm, self.faintness_mm = _reading(wall, light, total, beams.lenses_mm)
        self.plain_mm = light**-0.5  # from where a plain wall would return as much light
        self._differentiate(lengths, abs(cosines), lengthens, 2 * self.boxes + upright)

    def without_or_with(self) -> tuple[Array, Array]:
        """`mm` and `faintness_mm`, with a row for each candidate taken away or put there."""
        rows, rays = np.ogrid[: len(self._ways), : len(RAYS)]
        behind = self._blocked.copy()
        behind[self._first, rows, rays] = NOTHING_MM
        second = behind.argmin(axis=0)
        taken = self._first, second, behind[second, rows, rays], *np.broadcast_arrays(rows, rays)
        slots, rows, rays = np.nonzero(self._lengths < self._square_mm)
        put = slots, slots, self._lengths[slots, rows, rays], rows, rays
        slots, seen, lengths, rows, rays = map(np.append, taken, put)
        ways = self._ways[rows, rays]
        cosines = abs(np.where(self._upright[seen, rows, rays], ways.real, ways.imag))
        new = self._returns(np.maximum(lengths, 2.0), cosines, self._near[rows, seen], rows)
        places, sums = rows * self._near.shape[1] + slots, []
        for before, after, whole in zip(self._back[-3:], new[-3:], self._sums, strict=True):
            gained = (after - before[rows, rays]) * self._weights[rows, rays]
            gained = np.bincount(places, gained, self._near.size).reshape(self._near.shape)
            sums.append(np.maximum(whole + gained.T, 1e-12))
        return _reading(sums[0], sums[1], sums[2], self._beams.lenses_mm)

    def _differentiate(self, lengths: Array, cosines: Array, lengthens: Any, faces: Ints) -> None:
        back, weights, floor_mm = self._back, self._weights, self._floor_mm[:, None]
        mm, light, lens = self.mm[:, None], self._sums[1][:, None], self._beams.lenses_mm[:, None]
        by_light, by_total = -np.where(lens, (mm + lens) / 2, mm) / light, (lens == 0) / light
        effects = by_light * back.light + by_total * back.total
        by_wall = back.wall * (by_light + by_total * lengths)
        by_floor = by_light * back.floor + by_total * back.floor_total
        on_floor = self._floor * (by_light * back.dip + by_total * floor_mm) / lengths**2
        unshaded = by_wall / (1 - FLOOR_SHARE[(back.dip * (len(DIPS) - 1)).astype(int)])
        by_dip = back.dip * np.sqrt(1 - back.dip**2) * 2 / np.pi * (unshaded - on_floor)
        by_reach = by_wall * FADING * back.lost
        by_length = (
            by_total * back.wall - (by_dip + by_reach) / lengths - 2 * by_wall / (lengths + lens)
        )

        rim = (effects - (weights * effects).sum(axis=1, keepdims=True)) * self._fading
        self.by_aim = (weights * rim * np.sign(self._angles)).sum(axis=1)
        by_lighting = (
            rim * self._half,
            by_wall * self._gloss * np.log(cosines),
            by_floor,
            by_dip - by_floor - by_light * back.floor,
            by_light * (lens == 0) * self._crosstalk / 1e6,
            by_reach,
        )
        self.by_lighting = np.transpose([(weights * each).sum(axis=1) for each in by_lighting])
        self.by_shade, self.by_place = weights * by_wall, weights * by_length * lengthens

        # An edge between two rays belongs to the nearer box, and hides more as that moves.
        hidden = -np.diff(effects) * (np.diff(faces) != 0) * (weights[:, 1:] + weights[:, :-1]) / 2
        hidden = hidden / np.diff(self._angles) * 1j * self._ways[:, 1:]
        is_right = lengths[:, :-1] < lengths[:, 1:]
        self.by_place[:, :-1] += hidden * (is_right / (lengths[:, :-1] + 10))
        self.by_place[:, 1:] += hidden * (~is_right / (lengths[:, 1:] + 10))

    def _cast(self) -> None:
        """Each ray's length to each candidate, by the slab method."""
        to = (self._scenery.centres[self._near] - self._beams.places[:, None]).T[:, :, None]
        halves = self._scenery.halves[self._near].T[:, :, None]
        slabs = []
        for part in (np.real, np.imag):
            per_mm = (1 / part(self._ways)).astype(np.float32)
            middle = part(to).astype(np.float32) * per_mm
            half = part(halves).astype(np.float32) * abs(per_mm)
            slabs.append((middle - half, middle + half))
        (enters_x, leaves_x), (enters_y, leaves_y) = slabs
        enters = np.maximum(np.maximum(enters_x, enters_y), 0)
        leaves = np.minimum(leaves_x, leaves_y)
        self._lengths = np.where(leaves > enters, np.minimum(enters, NOTHING_MM), NOTHING_MM)
        self._upright = enters_x > enters_y

    def _returns(self, mm: Array, cosines: Array, boxes: Ints, rows: Ints) -> Returns:
        lens, floor_mm = self._beams.lenses_mm[rows], self._floor_mm[rows]
        dip = np.minimum(floor_mm / mm, 1)
        at = (dip * (len(DIPS) - 1)).astype(int)
        wall = np.exp(self._scenery.shades[boxes] + self._gloss * np.log(cosines))
        kept = 1 / (1 + (mm / self._reach_mm) ** FADING)
        wall *= kept * (1 - FLOOR_SHARE[at]) / (mm + lens) ** 2
        floor = self._floor / floor_mm**2 * FLOOR_LIGHT[at]
        floor_total = self._floor / floor_mm * FLOOR_LENGTH[at]
        light = wall + floor + np.where(lens, 1e-7, self._crosstalk / 1e6)
        return Returns(1 - kept, floor, floor_total, dip, wall, light, wall * mm + floor_total)


def _reading(wall: Array, light: Array, total: Array, lens_mm: Array) -> tuple[Array, Array]:
    """And the range from which a plain wall would be as faint as the walls in the cone are."""
    return np.where(lens_mm, light**-0.5 - lens_mm, total / light), (wall + 1e-12) ** -0.5


def dot(one: Any, other: Any) -> Array:
    return one.real * other.real + one.imag * other.imag
