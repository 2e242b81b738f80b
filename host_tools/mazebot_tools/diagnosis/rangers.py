"""What the range sensors should have read along a path, and how likely their readings then are."""

from math import pi, radians
from typing import Any, NamedTuple

import numpy as np

from mazebot.hal import NO_TARGET
from mazebot_tools.diagnosis.cone import Beams, Cones, dot
from mazebot_tools.diagnosis.course import Course
from mazebot_tools.diagnosis.optics import optics_of
from mazebot_tools.diagnosis.path import Walk
from mazebot_tools.diagnosis.recording import Array
from mazebot_tools.diagnosis.tracks import ANGLE, OFFSET, SCALE, Hypothesis, of_sensor

WEIGHT = 0.85  # of a reading, as it shares the model's errors with its neighbours
DIMMEST_MM = 2500
# The chance of no reading, by the range from which a plain wall would be as faint.
SILENCE = [250, 600, 1500], [0.04, 0.35, 0.7]


class Forecast(NamedTuple):
    """The derivatives are of the cones' readings, which `slope` turns into the sensors'."""

    mm: Array
    variance: Array
    slope: Array
    by_place: Any
    by_heading: Array
    by_delay: Array
    by_offset: Array
    by_scale: Array


class Rangers:
    """Arrays have a row for each reading, with the figures of the sensor that took it."""

    def __init__(self, course: Course, hypothesis: Hypothesis) -> None:
        self._course, mounts = course, course.figures.mounts
        self.offsets, self.scales, self.angles = (
            of_sensor(index, course.sensors) for index in (OFFSET, SCALE, ANGLE)
        )
        optics, sensors = [optics_of(mount["chip"]) for mount in mounts], range(len(mounts))

        def each(values: list) -> Any:
            return np.array(values)[course.sensors]

        self._arms = each([complex(mount["forward_mm"], mount["left_mm"]) for mount in mounts])
        self._aims = each([radians(mount["angle_deg"]) for mount in mounts])
        self._budgets_s = each([mount["budget_ms"] / 1000 for mount in mounts])
        self._budgets_s *= each([chip.integrates for chip in optics])
        self._half_fields = each([radians(chip.field_deg) / 2 for chip in optics])
        self._lenses_mm = each([chip.lens_mm for chip in optics])
        self._least_mm = each([chip.least_mm for chip in optics])
        self._most_mm = each([chip.most_mm for chip in optics])
        self._noise = each([chip.noise for chip in optics])
        # Far readings are mostly of the floor, and all err alike, so they count for half.
        reaches = np.where(course.mm == NO_TARGET, 1, np.minimum(course.mm / self._most_mm, 1))
        self._weights = WEIGHT * course.shares / (1 + reaches**2)
        self._asides_mm = each([hypothesis.aside_mm.get(s, 0.0) for s in sensors])
        self._ceilings_mm = each([hypothesis.ceilings_mm.get(s, np.inf) for s in sensors])

    def beams(self, walk: Walk, state: Array) -> Beams:
        aims = self._aims + state[self.angles]
        arms = (self._arms + 1j * self._asides_mm * np.exp(1j * aims)) * np.exp(1j * walk.headings)
        sweeps = abs(walk.rates) * self._budgets_s
        return Beams(
            walk.places + arms, walk.headings + aims, self._half_fields, sweeps, self._lenses_mm
        )

    def reads(self, cone_mm: Array, state: Array) -> Array:
        path_mm = np.maximum(cone_mm, self._least_mm) + self._lenses_mm
        mm = path_mm * np.exp(state[self.scales]) - self._lenses_mm + state[self.offsets]
        return np.minimum(mm, self._ceilings_mm)

    def forecast(
        self, walk: Walk, beams: Beams, cones: Cones, state: Array, doubt: float
    ) -> Forecast:
        mm = self.reads(cones.mm, state)
        is_free = mm < self._ceilings_mm
        slope = np.exp(state[self.scales]) * (cones.mm > self._least_mm) * is_free
        by_place = -cones.by_place.sum(axis=1)
        by_heading = cones.by_aim + dot(by_place, 1j * (beams.places - walk.places))
        by_delay = -dot(by_place, walk.velocities) - by_heading * walk.rates

        # Shot noise goes by the light, so a dark or slanting wall is as noisy as a far one.
        noisy_mm = np.where(self._lenses_mm, mm, np.clip(cones.plain_mm, mm, DIMMEST_MM))
        deviations = (
            (self._noise[:, 0] + self._noise[:, 1] * noisy_mm) / np.sqrt(self._course.samples),
            0.04 * mm * np.minimum(mm / self._most_mm, 2) ** 2,  # far off, stray light rules
            0.58 * self._least_mm * (cones.mm < self._least_mm + 5),  # too near, it reads anything
            self._course.jitters_s * by_delay,
            cones.by_aim * (0.012 + 0.06 * doubt),
            abs(by_place) * (0.5 + 10 * doubt),
            0.08 * doubt * mm,
        )
        variance = 1 + np.square(deviations).sum(axis=0)
        by_scale = (mm + self._lenses_mm) * is_free
        return Forecast(mm, variance, slope, by_place, by_heading, by_delay, is_free, by_scale)

    def likelihood(self, mm: Array, faintness_mm: Array, variance: Array) -> tuple[Array, Array]:
        """Its logarithm for each reading, and the weight that this gives to the reading's miss."""
        course, reach_mm = self._course, 1.5 * self._most_mm
        square, density, pull = (course.mm - mm) ** 2, 0.01 / 1000, 0.0  # a few are plain wild
        for share, spread in ((0.85, variance), (0.11, 6 * variance), (0.03, (20 + 0.3 * mm) ** 2)):
            part = share * np.exp(-0.5 * square / spread) / np.sqrt(2 * pi * spread)
            density, pull = density + part, pull + part / spread
        silent = np.interp(faintness_mm, *SILENCE)
        far = np.clip((mm / reach_mm - 0.6) * 1.5, 0.005, 0.7)
        is_far, is_none = course.mm >= reach_mm, course.mm == NO_TARGET
        chance = np.where(is_none, silent, (1 - silent) * np.where(is_far, far, density))
        return self._weights * np.log(chance), self._weights * pull / density * ~(is_far | is_none)
