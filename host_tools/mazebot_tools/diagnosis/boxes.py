"""The blocks and walls that may stand near a robot's path, as boxes that a ray can hit."""

from itertools import product
from math import radians

import numpy as np
from scipy.special import logit

from mazebot.maze.outline import Outline
from mazebot_tools.diagnosis.cone import SIDES, Scenery
from mazebot_tools.diagnosis.recording import Array
from mazebot_tools.diagnosis.walls import BORDER, Ints, wall_numbers

AROUND = 3  # cells from the path
# The deviations of a box's errors: its place in mm, its skew, and the log of its brightness.
BLOCK, PLANK, THIN_WALL = (5, 5, radians(1.2), 0.5), (2.5, 2.5, 0.004, 0.5), (1.2, 1.2, 0.005, 0.12)


class Boxes:
    """Each array has a row for each box. Places are from the middle of the start cell."""

    def __init__(
        self, outline: Outline, start: Ints, path_cells: Array, prior: Array, guess: Array
    ) -> None:
        """`prior` and `guess` have the chance of each of the maze's walls."""
        self._outline = outline
        self.numbers, centres, self._halves = _near(outline, path_cells + start)
        self._centres = centres - start
        self._log_odds = logit(prior[self.numbers])
        self.are_blocks = (self.numbers != BORDER) & outline.blocks
        self.stands = guess[self.numbers] > 0.5
        self.errors = np.zeros((len(self.numbers), len(BLOCK)))
        self.deviations = np.where(self.are_blocks[:, None], BLOCK, THIN_WALL)
        self.deviations[:SIDES] = PLANK if outline.blocks else THIN_WALL

    def scenery(self, log_cell: float, inset_mm: float) -> Scenery:
        x, y, skews, shades = self.errors.T
        pitch_mm = self._outline.cell_mm * np.exp(log_cell)
        more_mm = self._outline.wall_mm / 2 - self.are_blocks * inset_mm
        halves = (self._halves * pitch_mm + more_mm[:, None]) @ [1, 1j]
        centres = self._centres @ [pitch_mm, 1j * pitch_mm] + x + 1j * y
        return Scenery(centres, halves, skews, shades, self.stands)

    def log_chance(self, near: Ints, gains: Array) -> float:
        """Of this map, and of those with one change that fit about as well.

        `near` has each reading's candidates, and `gains` its gain in log-likelihood by a change.
        """
        prior, posterior = self._odds_of_changes(near, gains)
        return float((np.logaddexp(0, np.minimum(posterior, 0)) - np.logaddexp(0, prior)).sum())

    def change(self, near: Ints, gains: Array) -> float:
        """The best first, and no two that bear on the same readings. Returns the best's gain."""
        odds = self._odds_of_changes(near, gains)[1]
        touched = np.zeros(len(near), bool)
        for box in SIDES + np.argsort(-odds)[: (odds > 0.01).sum()]:
            readings = ((near == box) & (abs(gains) > 0.2)).any(axis=1)
            if (readings & touched).sum() <= 0.2 * readings.sum():
                self.stands[box] ^= True
                self.errors[box] = 0
                touched |= readings
        return odds.max(initial=0)

    def _odds_of_changes(self, near: Ints, gains: Array) -> tuple[Array, Array]:
        """Their logarithms, before and after the readings. The outer wall always stands."""
        prior = np.where(self.stands, -self._log_odds, self._log_odds)
        posterior = prior + np.bincount(near.ravel(), gains.ravel(), len(prior))
        return prior[SIDES:], posterior[SIDES:]


def _near(outline: Outline, path_cells: Array) -> tuple[Ints, Array, Array]:
    """Each box's number, and its centre and half sides in cells.

    A thin wall takes in its posts, as a post hardly ever stands alone.
    """
    size = np.array([outline.width, outline.height])
    middle, long = (size - 1) / 2, size / 2 + 1
    centres = [(-1, middle[1]), (size[0], middle[1]), (middle[0], -1), (middle[0], size[1])]
    halves = [(0.5, long[1])] * 2 + [(long[0], 0.5)] * 2
    numbers = [np.full(SIDES, BORDER)]

    steps = np.array(list(product(range(-AROUND, AROUND + 1), repeat=2)))
    visited = np.unique(np.rint(path_cells).astype(int), axis=0)
    cells = np.unique((visited[:, None] + steps).reshape(-1, 2), axis=0)
    cells = cells[((cells >= 0) & (cells < size)).all(axis=1)]
    if outline.blocks:
        numbers.append(1 + cells[:, 0] * outline.height + cells[:, 1])
        centres += cells.tolist()
        halves += [(0.5, 0.5)] * len(cells)
    else:
        for axis, out in enumerate(np.eye(2)):
            inner = cells[cells[:, axis] < size[axis] - 1]
            along, across = inner[:, axis], inner[:, 1 - axis]
            ones = np.ones_like(along)
            numbers.append(wall_numbers(outline, axis * ones, ones, along, across))
            centres += (inner + out / 2).tolist()
            halves += [tuple((1 - out) / 2)] * len(inner)
    return np.concatenate(numbers), np.array(centres), np.array(halves)
