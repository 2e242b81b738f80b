"""The measurement model of an analogue wall sensor. It measures brightness, and not range.

Its driver gives the range of a square white wall that would look as bright. Truly,

    reading + 15 = scale x (range + offset + 15) / sqrt(cos(slant))

The profile gives the brightness at 100 mm, so the filter holds this as a gain there, and a tilt of
the curve about there. No two walls are equally white, which is an error that each brings with it.
"""

from math import log, sqrt

from mazebot.compiler import const
from mazebot.hal import NO_TARGET
from mazebot.sensing.light import Light
from mazebot.sensing.sensor import OFFSET, SCALE

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from mazebot.body import Body
    from mazebot.hal import RangeSensor
    from mazebot.sensing.estimator import Estimator
    from mazebot.sensing.ray import Ray

_LENS_MM = const(15)
_PIVOT_MM = const(115.0)  # the path of the light to a wall at 100 mm
# Standard deviations. Where there are two, the second is for a calibrated robot.
_GAIN = const((0.16, 0.04))  # phototransistors of one type differ twofold in their current
_TILT_MM = const((19.0, 5.0))
_SHADE = const(0.06)  # of the path: a grubby wall returns a quarter less than a new one
_NOISE_COUNTS = const(7.0)
_LEAST_NOISE_MM = const(1.5)

_FAINTEST_COUNTS = const(40.0)  # any less is too near the noise to be called a wall
_DARK_SHARE = const(0.6)  # of the range at which a white wall is that faint, at which any shows
_PROOF = const(3)  # readings in a row, to show that its LED lights


class Reflective(Light):
    places = 2
    miss_odds = 15  # darkness is a reading like any other
    limber_rad = 0.5  # so far that even the front one sees a wall, and shows that it works

    def __init__(
        self, part: "RangeSensor", mount: dict, index: int, body: "Body", pose: "Estimator"
    ) -> None:
        super().__init__(part, mount, index, body, pose)
        self._strength: float = mount["counts_at_100_mm"] * _PIVOT_MM * _PIVOT_MM
        self._faintest_mm = sqrt(self._strength / _FAINTEST_COUNTS) - _LENS_MM
        self._lit = 0
        self.floor_mm = self.near_mm = self._faintest_mm  # the beam misses the floor
        self.noisiness = 1.0
        self.exposure_s = 0.0
        self.period_us = 1 << 28  # it is read when it is polled

        scale = body.measured.get("range_scales", {}).get(self.name)
        known = bool(scale) and body.calibrated
        path_mm = _PIVOT_MM + body.measured.get("range_offsets_mm", {}).get(self.name, 0.0)
        tilt_mm = _PIVOT_MM * (1 - _PIVOT_MM / path_mm)
        pose.errors.reset(self.first + OFFSET, tilt_mm, _TILT_MM[known])
        gain = scale * path_mm / _PIVOT_MM if scale else 1.0
        pose.errors.reset(self.first + SCALE, gain - 1, _GAIN[known])

    def poll(self, moving: bool) -> "int | None":
        reading = super().poll(moving)
        if reading is not None and reading > self._faintest_mm:
            self.reading = NO_TARGET
        elif reading == 0:  # too bright to tell
            self.reading = self.min_mm
        if reading is not None and self._lit < _PROOF:
            self._lit = 0 if self.reading == NO_TARGET else self._lit + 1
        return reading

    def is_news(self) -> bool:
        return True  # it cannot freeze

    def has_failed(self) -> bool:
        return self._quiet_us > 300_000

    def curve(self) -> "tuple[float, float]":
        """The scale and the offset."""
        gain, steepness = self._gain_and_steepness()
        return gain * steepness, _PIVOT_MM / steepness - _PIVOT_MM

    def range_mm(self) -> float:
        scale, offset_mm = self.curve()
        return (self.reading + _LENS_MM) / scale - offset_mm - _LENS_MM

    def expect(self, ray: "Ray") -> "tuple[float, ...]":
        gain, steepness = self._gain_and_steepness()
        dimming, beyond_mm = 1 / sqrt(ray.cosine), ray.mm + _LENS_MM - _PIVOT_MM
        by_gain = (_PIVOT_MM + beyond_mm * steepness) * dimming
        by_tilt = -gain * dimming * beyond_mm / _PIVOT_MM
        path_mm, by_range = gain * by_gain, gain * steepness * dimming
        by_slant = (by_range * ray.mm + path_mm / 2) * ray.sine / ray.cosine
        noise = _LEAST_NOISE_MM + 0.5 * _NOISE_COUNTS * path_mm * path_mm * path_mm / self._strength
        # The filter adds the two unknowns back in.
        mm = path_mm - _LENS_MM - by_gain * (gain - 1) - by_tilt * _PIVOT_MM * (1 - steepness)
        noise *= noise * self.noisiness
        return mm, noise, by_range / ray.cosine, by_slant, by_tilt, by_gain, 0.0, _SHADE * path_mm

    def gap_cost(self, ray: "Ray", innovation: float, variance: float, noise: float) -> float:
        """Its errors are shares of the range, so it is the ratio that tells."""
        path_mm, errors = self.reading + _LENS_MM, self.pose.errors
        next_mm = path_mm - innovation + 0.9 * (ray.next_mm - ray.mm) * self.curve()[0]
        gain, tilt = errors.sigma(self.first + SCALE), errors.sigma(self.first + OFFSET) / _PIVOT_MM
        short = log(max(1.0, next_mm / path_mm))
        return (
            short
            * short
            / (2 * (gain * gain + tilt * tilt + variance / (next_mm * next_mm)) + 0.02)
        )

    def saw_floor(self) -> None:
        """It cannot."""

    def reach_mm(self) -> float:
        """A dead LED looks like an open way, so darkness proves nothing until it has seen light."""
        if self._lit < _PROOF:
            return 0.0
        return _DARK_SHARE * self._faintest_mm / self._gain_and_steepness()[0]

    def _gain_and_steepness(self) -> "tuple[float, float]":
        value = self.pose.errors.value
        return 1 + value(self.first + SCALE), max(0.4, 1 - value(self.first + OFFSET) / _PIVOT_MM)
