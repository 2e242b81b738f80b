"""Fits a whole recording at once under one hypothesis, starting from what its filter found.

The filter takes each reading for that of one flat wall, and can never go back on a mistake. Here
the path, the robot's figures and the walls are adjusted together until the cones of light read
what was recorded (Gauss-Newton, with robust weights). The evidence is Laplace's approximation.
"""

from math import log, pi
from typing import NamedTuple

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from mazebot.maze.outline import Outline
from mazebot_tools.diagnosis.boxes import Boxes
from mazebot_tools.diagnosis.cone import Cones, Lighting, candidates, dot
from mazebot_tools.diagnosis.course import Course
from mazebot_tools.diagnosis.path import Path, Walk
from mazebot_tools.diagnosis.rangers import Forecast, Rangers
from mazebot_tools.diagnosis.recording import Array
from mazebot_tools.diagnosis.tracks import CELL, DELAY, HEADING, INSET, Hypothesis
from mazebot_tools.diagnosis.walls import Ints

# The mean and the deviation of each figure of a `Lighting`. A sensor is 15 to 50 mm above a floor
# that is seldom brighter than the walls, and card is matt or a little glossy.
LIGHTING = np.array(
    [(0.05, 0.12), (0.15, 0.25), (log(0.1), 0.9), (log(26), 0.3), (log(0.05), 1.2), (log(900), 0.5)]
)
GREAT_CHANGE, MOST_CHANGES = 12.0, 3  # in the log-likelihood, by one wall
UNFITTED_MM = 4  # how far out of place a new wall may be
STEP = 0.85  # of Gauss and Newton's, as edges make the readings far from linear


class Guess(NamedTuple):
    """Where a fit begins."""

    hypothesis: Hypothesis
    state: Array
    wiring: Array
    start: Ints  # the cell
    times_s: Array
    poses: Array | None  # at those times, or None for dead reckoning
    chances: Array  # of each wall
    skid_s: float = np.inf  # when the body first failed to follow the wheels
    lighting: Array = LIGHTING[:, 0]


class Smoother:
    """The unknowns are the filter's state, the lighting, the path's knots and the boxes'."""

    def __init__(
        self, course: Course, outline: Outline, guess: Guess, priors: Array, wall_chances: Array
    ) -> None:
        """`priors` has the mean and the deviation of each of the state."""
        self._guess, self._course, self._patience = guess, course, MOST_CHANGES
        self._means, deviations = np.vstack([priors, LIGHTING]).T
        self._deviations = deviations.clip(1e-6)
        self._values = np.append(guess.state, guess.lighting)
        self._values[: HEADING + 1] = self._means[: HEADING + 1]  # the path has the pose
        self._rangers = Rangers(course, guess.hypothesis)
        self._path = Path(course, guess.wiring, guess.hypothesis.gyro_way, priors)
        if guess.poses is not None:
            self._path.pass_through(guess.times_s, guess.poses, guess.state)
        cells = self._path.poses(guess.state)[:, :2] / outline.cell_mm / np.exp(guess.state[CELL])
        self._boxes = Boxes(outline, guess.start, cells, wall_chances, guess.chances)

    def improve(self, doubt: float) -> tuple[Guess, float]:
        """One step. Returns the fit before it, and the log of that fit's likelihood.

        `doubt` is how far off the path may yet be, from 1 at first to 0.
        """
        values, path, boxes, rangers = self._values, self._path, self._boxes, self._rangers
        walk = path.walk(values)
        beams, scenery = rangers.beams(walk, values), boxes.scenery(values[CELL], values[INSET])
        near = candidates(beams, scenery)
        cones = Cones(beams, scenery, near, Lighting(*values[-len(LIGHTING) :]))
        forecast = rangers.forecast(walk, beams, cones, values, doubt)
        fits, weights = rangers.likelihood(forecast.mm, cones.faintness_mm, forecast.variance)
        seen, jacobian = self._jacobian(walk, cones, forecast)

        # The normal equations: of the priors, the readings and the wheels' slip.
        free = np.zeros(path.knots.size)
        deviations = self._deviations, boxes.deviations[seen].T.ravel()
        precisions = np.concatenate([deviations[0] ** -2, free, deviations[1] ** -2])
        misses = np.concatenate([self._means - values, free, -boxes.errors[seen].T.ravel()])
        scaled, columns = jacobian * np.sqrt(weights)[:, None], path.columns(len(values))
        hessian = scaled.T @ scaled + np.diag(precisions)
        pull = jacobian.T @ (weights * (self._course.mm - forecast.mm)) + precisions * misses
        hessian[np.ix_(columns, columns)] += walk.hessian
        pull[columns] += walk.pull
        factor = cho_factor(hessian, check_finite=False)

        gains = self._gains_by_changing_walls(cones, forecast)
        evidence = fits.sum() + walk.log_chance + boxes.log_chance(near, gains)
        evidence -= 0.5 * precisions @ misses**2 + np.log(np.concatenate(deviations)).sum()
        evidence += len(free) * log(2 * pi) / 2 - np.log(np.diag(factor[0])).sum()
        fit = self._fit(walk)

        if boxes.change(near, gains) > GREAT_CHANGE and self._patience:
            self._patience -= 1
            return self.improve(doubt)  # as a step would have been towards the wrong walls
        step = STEP * cho_solve(factor, pull, check_finite=False)
        to_values, to_knots, to_boxes = np.split(step, np.cumsum([len(values), len(free)]))
        values += to_values
        path.knots += to_knots.reshape(3, -1)
        boxes.errors[seen] += to_boxes.reshape(4, -1).T
        return fit, float(evidence)

    def _jacobian(self, walk: Walk, cones: Cones, forecast: Forecast) -> tuple[Ints, Array]:
        """Only the boxes that are seen have columns, and it returns those too."""
        rows, count = np.arange(len(cones.mm)), len(self._values)
        jacobian = np.zeros((len(rows), count + self._path.knots.size))
        inwards = -np.sign(cones.arms.real) - 1j * np.sign(cones.arms.imag)
        inwards *= self._boxes.are_blocks[cones.boxes]
        jacobian[:, CELL] = dot(cones.by_place, cones.hits).sum(axis=1)
        jacobian[:, INSET] = dot(cones.by_place, inwards).sum(axis=1)
        jacobian[:, DELAY], jacobian[rows, self._rangers.angles] = forecast.by_delay, cones.by_aim
        jacobian[:, count - len(LIGHTING) : count] = cones.by_lighting
        by_path = dot(forecast.by_place[:, None], walk.places_by)
        by_path += forecast.by_heading[:, None] * walk.headings_by
        jacobian[:, self._path.columns(count)] = by_path

        seen, slots = np.unique(cones.boxes, return_inverse=True)
        slots = (rows[:, None] * len(seen) + slots.reshape(cones.boxes.shape)).ravel()
        by_skew = dot(cones.by_place, 1j * cones.arms)
        by_boxes = [
            np.bincount(slots, each.ravel(), len(rows) * len(seen)).reshape(len(rows), -1)
            for each in (cones.by_place.real, cones.by_place.imag, by_skew, cones.by_shade)
        ]
        jacobian = np.hstack([jacobian, *by_boxes]) * forecast.slope[:, None]
        jacobian[rows, self._rangers.offsets] = forecast.by_offset
        jacobian[rows, self._rangers.scales] = forecast.by_scale
        return seen, jacobian

    def _gains_by_changing_walls(self, cones: Cones, forecast: Forecast) -> Array:
        """In each reading's log-likelihood, if each candidate is taken away or put there."""
        rangers, variance = self._rangers, forecast.variance + UNFITTED_MM**2
        cone_mm, faintness_mm = cones.without_or_with()
        after = rangers.likelihood(rangers.reads(cone_mm, self._values), faintness_mm, variance)[0]
        return (after - rangers.likelihood(forecast.mm, cones.faintness_mm, variance)[0]).T

    def _fit(self, walk: Walk) -> Guess:
        chances = self._guess.chances.copy()
        chances[self._boxes.numbers] = self._boxes.stands
        return self._guess._replace(
            state=self._values[: -len(LIGHTING)].copy(),
            times_s=self._path.times_s,
            poses=self._path.poses(self._values),
            chances=chances,
            skid_s=walk.skid_s,
            lighting=self._values[-len(LIGHTING) :].copy(),
        )
