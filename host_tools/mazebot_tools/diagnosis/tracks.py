"""A hypothesis about a robot, and the state of the filters that follow many of them at once."""

from dataclasses import dataclass, field, fields
from math import inf, pi, radians
from typing import Any

import numpy as np

from mazebot.maze.outline import Outline
from mazebot_sim.mazes import Maze
from mazebot_tools.diagnosis.optics import optics_of
from mazebot_tools.diagnosis.recording import Array, Figures
from mazebot_tools.diagnosis.walls import Ints, wall_chances

# The state. The pose is from the middle of the start cell. WHEEL, TRACK, CELL and GYRO are the
# logarithm of the truth over what the robot was told. SKEW is half of that of the right wheels
# over the left. INSET is how far blocks stand back from the grid, in mm; FLOOR is how much a
# bright floor shortens far readings; DELAY is how late readings are, in seconds.
X, Y, HEADING, WHEEL, SKEW, TRACK, CELL, GYRO, INSET, FLOOR, DELAY = range(11)
# Then for each sensor: its offset, scale and angle, and how far out of place its wall is.
OFFSET, SCALE, ANGLE, SHIFT = range(11, 15)
PER_SENSOR = 4


def of_sensor(index: int, sensor: Any) -> Any:
    return index + PER_SENSOR * sensor


@dataclass(frozen=True)
class Hypothesis:
    """How a robot differs from what it was told. The defaults are a sound one."""

    name: str = "sound"
    part: int | None = None  # the wheel or the sensor that it is about
    log_prior: float = 0.0
    figures: dict[int, tuple[float, float]] = field(default_factory=dict)  # mean and deviation
    encoders: tuple[int, ...] | None = None  # for each wheel, the encoder that is on it
    ways: tuple[int, ...] | None = None  # and -1 if that counts backwards
    gyro_way: int = 1
    forwards: tuple[float, ...] | None = None  # each wheel's true travel over its count
    backwards: tuple[float, ...] | None = None
    start: tuple[int, int, int] | None = None  # x, y and facing
    ceilings_mm: dict[int, float] = field(default_factory=dict)  # the most that a sensor reads
    aside_mm: dict[int, float] = field(default_factory=dict)  # a sensor's shift to its own left

    @property
    def kind(self) -> tuple[str, int | None]:
        return self.name, self.part


@dataclass
class Tracks:
    """Each array has a row for each track. A hypothesis may have several."""

    hypothesis: Ints
    evidence: Array  # the log of the prior times the likelihood so far
    state: Array
    covariance: Array
    velocity: Array
    chances: Array  # of each wall
    last_faces: Ints  # the face of a wall that each sensor last saw
    knock_s: Array  # when the body last failed to follow the wheels, if ever
    # These are the hypothesis's own, as arrays.
    starts: Ints
    wirings: Array
    gyro_ways: Ints
    ceilings_mm: Array
    asides_mm: Array

    def take(self, rows: Any) -> "Tracks":
        return Tracks(*(getattr(self, each.name)[rows] for each in fields(self)))


def begin_tracks(
    hypotheses: list[Hypothesis], figures: Figures, outline: Outline, maze: Maze | None
) -> Tracks:
    count, sensors = len(hypotheses), range(len(figures.mounts))
    priors = np.array([priors_of(each, figures, outline) for each in hypotheses])
    starts = np.array([each.start or (*outline.start, outline.facing) for each in hypotheses])
    return Tracks(
        np.arange(count),
        np.array([each.log_prior for each in hypotheses]),
        priors[:, :, 0].copy(),
        priors[:, :, 1, None] ** 2 * np.eye(priors.shape[1]),
        np.zeros((count, 3)),
        np.tile(wall_chances(outline, maze), (count, 1)),
        np.full((count, len(sensors)), -1),
        np.full(count, np.nan),
        starts,
        np.array([_wiring(each, len(figures.wheels)) for each in hypotheses]),
        np.array([each.gyro_way for each in hypotheses]),
        np.array([[each.ceilings_mm.get(s, inf) for s in sensors] for each in hypotheses]),
        np.array([[each.aside_mm.get(s, 0.0) for s in sensors] for each in hypotheses]),
    )


def priors_of(hypothesis: Hypothesis, figures: Figures, outline: Outline) -> Array:
    """The mean and the standard deviation of each state.

    A hand places a robot to about a centimetre, and cheap parts are a few percent from their size.
    """
    facing = hypothesis.start[2] if hypothesis.start else outline.facing
    priors = {X: (0, 9), Y: (0, 9), HEADING: ((1 - facing) * pi / 2, radians(3.5))}
    priors |= {WHEEL: (0, 0.02), SKEW: (0, 0.008), TRACK: (0, 0.03), GYRO: (0, 0.02)}
    inset_mm = 0.025 * outline.cell_mm  # boxes are smaller than cells
    priors |= (
        {CELL: (0, 0.012), INSET: (inset_mm, inset_mm)} if outline.blocks else {CELL: (0, 0.004)}
    )
    priors |= {FLOOR: (0.2, 0.3), DELAY: (0, 0.005)}
    for sensor, mount in enumerate(figures.mounts):
        priors[of_sensor(OFFSET, sensor)] = (figures.offset_mm(sensor) + 5, 15)
        priors[of_sensor(SCALE, sensor)] = (0, optics_of(mount["chip"]).scale_sd)
        priors[of_sensor(ANGLE, sensor)] = (0, radians(2))
        priors[of_sensor(SHIFT, sensor)] = (0, 1)
    priors |= hypothesis.figures
    return np.array([priors.get(index, (0, 0)) for index in range(max(priors) + 1)], float)


def _wiring(hypothesis: Hypothesis, count: int) -> Array:
    """From what each encoder counts up, and down, to each wheel's travel."""
    matrix = np.zeros((count, 2, count))
    for wheel in range(count):
        encoder = hypothesis.encoders[wheel] if hypothesis.encoders else wheel
        way = hypothesis.ways[wheel] if hypothesis.ways else 1
        matrix[wheel, :, encoder] = way
        if hypothesis.forwards:
            matrix[wheel, int(way < 0), encoder] *= hypothesis.forwards[wheel]
        if hypothesis.backwards:
            matrix[wheel, int(way > 0), encoder] *= hypothesis.backwards[wheel]
    return matrix.reshape(count, -1)
