"""A robot's path: dead reckoning, corrected at a few knots for what the wheels slipped."""

from math import pi
from typing import Any, NamedTuple

import numpy as np

from mazebot_tools.diagnosis.course import Course
from mazebot_tools.diagnosis.recording import Array
from mazebot_tools.diagnosis.tracks import DELAY, GYRO, HEADING, SKEW, TRACK, WHEEL
from mazebot_tools.diagnosis.walls import Ints

ODOMETRY = [WHEEL, SKEW, TRACK, GYRO]
KNOT_MM, LEAST_KNOT_MM = 45, 8  # of the wheels' travel
LONG_MM = 2000  # beyond this, knots are further apart
# Between two knots the tyres roll, creep or skid. These are the chances.
GRIPS = np.array([0.9, 0.085, 0.015])
CREEP = 3.0  # times the usual slip
SKID_MM, SKID_RAD = 10.0, 0.25


class Walk(NamedTuple):
    """The pose at each reading. Derivatives go by ODOMETRY, and then by the knots."""

    places: Any
    headings: Array
    velocities: Any
    rates: Array
    places_by: Any
    headings_by: Array
    skid_s: float  # when the body first failed to follow the wheels, or infinity
    log_chance: float  # of the slip
    pull: Array  # its gradient
    hessian: Array


class Path:
    """`knots` has a row each for the corrections of x, y and the heading."""

    def __init__(self, course: Course, wiring: Array, gyro_way: int, priors: Array) -> None:
        self._course, figures = course, course.figures
        self._placing = priors[: HEADING + 1]
        to_body, sides = np.linalg.pinv(figures.to_wheels), np.sign(figures.to_wheels[:, 2])
        wheels = np.diff(course.rolled_mm, axis=0, prepend=course.rolled_mm[:1]) @ wiring.T
        self._steps, self._skews = wheels @ to_body.T, (wheels * sides) @ to_body.T
        self._paces = course.paces[course.moments] @ wiring.T @ to_body.T
        self._felt = None
        if course.felt is not None:
            self._felt = course.felt * gyro_way / figures.calibration.get("gyro_scale", 1.0)

        # Slip goes with the wheels' travel, and so does each knot's share of the correction.
        travel = np.cumsum(abs(wheels).mean(axis=1) + 1e-3)
        self._ends = ends = _knots(travel, ~course.paces.any(axis=1))
        self.times_s = course.times_s[ends]
        self.knots = np.zeros((3, len(ends)))
        self.knots[HEADING] = priors[HEADING, 0]
        self._shares = np.transpose([np.interp(travel, travel[ends], x) for x in np.eye(len(ends))])
        rolled = np.diff(travel[ends])
        aside = np.diff(np.cumsum(abs(self._steps[:, 1]))[ends])
        turned = np.diff(np.cumsum(abs(self._steps[:, 2]))[ends])
        lever_mm, count_mm = abs(figures.to_wheels[0, 2]), figures.mm_per_count.max()
        slide = 0.02 + 0.008 * rolled + 0.3 * aside + 0.02 * count_mm**2
        veer = (0.02 + 0.005 * rolled + 0.05 * count_mm**2) / lever_mm**2 + 5e-5 * turned
        # Against a wall, the wheels roll and the body does not.
        skid, ones = (SKID_MM + 0.6 * rolled) ** 2, np.ones_like(rolled)
        usual, skids = [slide, slide, veer], [skid, skid, SKID_RAD**2 * ones]
        if self._felt is not None:  # it gives the heading, and the wheels are held against it
            play = ((0.4 + 0.45 * count_mm) / lever_mm) ** 2 + (0.02 * turned) ** 2
            usual[2:] = 3e-6 + 2e-5 * turned, veer + play
            skids.insert(2, 0.02**2 * ones)
        self._variances = np.array([usual, np.multiply(usual, CREEP**2), np.add(usual, skids)])

    def columns(self, first: int) -> Ints:
        """Of a walk's derivatives, among unknowns that have the knots from `first` on."""
        return np.append(ODOMETRY, first + np.arange(self.knots.size))

    def poses(self, state: Array) -> Array:
        """At each knot."""
        steps, headings, _ = self._reckon(state)
        places: Any = np.cumsum(steps)[self._ends]
        x, y = self.knots[:2] + np.array([places.real, places.imag])
        return np.transpose([x, y, headings[self._ends]])

    def pass_through(self, times_s: Array, poses: Array, state: Array) -> None:
        """But a gyro knows the turns better than any guess does."""
        ticks = self._course.times_s
        times_s, poses = times_s[times_s <= ticks[-1]], poses[times_s <= ticks[-1]]
        veers = poses[:, HEADING] - np.interp(times_s, ticks, self._reckon(state)[1])
        if self._felt is not None:
            veers[:] = np.median(veers)
        self.knots[HEADING] += np.interp(self.times_s, times_s, veers)
        places = np.interp(times_s, ticks, np.cumsum(self._reckon(state)[0]))
        slides = np.interp(self.times_s, times_s, poses[:, :2] @ [1, 1j] - places)
        self.knots[:2] = slides.real, slides.imag

    def walk(self, state: Array) -> Walk:
        at, count = self._course.moments, self.knots.shape[1]
        steps, headings, slips = self._reckon(state)
        changed = [self._reckon(state + 1e-4 * (np.arange(len(state)) == i)) for i in ODOMETRY]
        steps_by, headings_by, slips_by = (
            np.transpose([1e4 * (each[part] - now) for each in changed])
            for part, now in enumerate((steps, headings, slips))
        )
        shares = self._shares[at]
        places = np.cumsum(steps)[at] + shares @ (self.knots[0] + 1j * self.knots[1])
        by_veer = np.cumsum(1j * steps[:, None] * self._shares, axis=0)[at]
        places_by = np.hstack([np.cumsum(steps_by, axis=0)[at], shares, 1j * shares, by_veer])
        headings_by = np.hstack([headings_by[at], 0 * shares, 0 * shares, shares])
        velocities = self._paces[:, :2] @ [1, 1j] * np.exp(state[WHEEL] + 1j * headings[at])
        rates = self._paces[:, 2] * np.exp(state[WHEEL] - state[TRACK])
        if self._felt is not None:
            rates = self._felt[1, at]

        misses = np.diff(self.knots)
        jacobian = np.kron(np.eye(3), np.diff(np.eye(count), axis=0))
        jacobian = np.hstack([np.zeros((len(jacobian), len(ODOMETRY))), jacobian])
        if self._felt is not None:
            misses = np.vstack([misses, slips])
            jacobian = np.vstack([jacobian, np.pad(slips_by, ((0, 0), (0, 3 * count)))])
        logs = -0.5 * (misses**2 / self._variances + np.log(2 * pi * self._variances)).sum(axis=1)
        logs += np.log(GRIPS)[:, None]
        totals = np.logaddexp.reduce(logs)
        weights = (np.exp(logs - totals)[:, None] / self._variances).sum(axis=0).ravel()
        hessian = jacobian.T @ (jacobian * weights[:, None])
        pull = -jacobian.T @ (weights * misses.ravel())

        skids = (np.hypot(*misses[:2]) > SKID_MM) | (abs(misses[2:]) > SKID_RAD / 2).any(axis=0)
        skid_s = self.times_s[:-1][skids & (logs.argmax(axis=0) == 2)].min(initial=np.inf)

        first, (means, deviations) = len(ODOMETRY) + count * np.arange(3), self._placing.T
        placed = (self.knots[:, 0] - means) / deviations
        hessian[first, first] += deviations**-2
        pull[first] -= placed / deviations
        log_chance = totals.sum() - (0.5 * placed**2 + np.log((2 * pi) ** 0.5 * deviations)).sum()
        return Walk(
            places - velocities * state[DELAY],
            headings[at] - rates * state[DELAY],
            *(velocities, rates, places_by, headings_by, skid_s, log_chance, pull, hessian),
        )

    def _reckon(self, state: Array) -> tuple[Any, Array, Array]:
        """Each step, the heading after it, and what the wheels turned beyond the gyro."""
        body = (self._steps + state[SKEW] * self._skews) * np.exp(state[WHEEL])
        turned = by_wheels = np.cumsum(body[:, 2]) * np.exp(-state[TRACK])
        if self._felt is not None:
            turned = self._felt[0] * np.exp(state[GYRO])
        headings = turned + self._shares @ self.knots[2]
        midway = headings - np.diff(headings, prepend=headings[0]) / 2
        steps = (body[:, 0] + 1j * body[:, 1]) * np.exp(1j * midway)
        # In the wheels' own measure, so that a smaller wheel does not seem to slip less.
        slips = np.diff((by_wheels - turned)[self._ends]) * np.exp(state[TRACK] - state[WHEEL])
        return steps, headings, slips


def _knots(travel_mm: Array, at_rest: Any) -> Ints:
    """Every so far, and at each stop, so that a move and its return do not cancel."""
    gaps_mm = np.where(at_rest, LEAST_KNOT_MM, KNOT_MM * max(travel_mm[-1] / LONG_MM, 1))
    ends, last_mm = [0], 0.0
    for moment, (mm, gap_mm) in enumerate(zip(travel_mm[:-1], gaps_mm, strict=False)):
        if mm > last_mm + gap_mm:
            ends.append(moment)
            last_mm = mm
    return np.array([*ends, len(travel_mm) - 1])
