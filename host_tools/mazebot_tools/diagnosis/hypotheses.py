"""The ways in which a robot may differ from its profile."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, permutations, product
from math import log, radians

import numpy as np

from mazebot.maze.outline import Outline
from mazebot_sim.mazes import Maze
from mazebot_tools.diagnosis.optics import optics_of
from mazebot_tools.diagnosis.recording import Figures, Recording
from mazebot_tools.diagnosis.tracks import (
    ANGLE,
    CELL,
    OFFSET,
    SKEW,
    TRACK,
    WHEEL,
    Hypothesis,
    of_sensor,
)

FAULT = -3.0  # the log of the odds, beforehand, of any one thing being wrong
RATIOS = [way * step for step in (0.14, 0.2, 0.26, 0.33, 0.41, 0.5, 0.6, 0.7) for way in (1, -1)]
ANGLES_DEG = [way * step for step in (22, 29, 37, 45, 57, 72, 90, 135) for way in (1, -1)] + [180]
SONAR_ANGLES_DEG = [way * deg for deg in (*range(17, 60, 3), 72, 90) for way in (1, -1)] + [180]
HIGHEST_FLOOR_MM = 230  # a level sensor may see a bright floor from further than this
# Half of all wrong figures are wrong by less than this (a Cauchy distribution).
USUAL_MISTAKES = {
    "wheel-size": 0.3,
    "track": 0.3,
    "cell-size": 0.25,
    "sensor-angle": radians(40),
    "sensor-angles": radians(40),
    "sensor-offset": 50.0,
}


def family(base: Hypothesis, name: str, part: int | None, changes: list[dict]) -> list[Hypothesis]:
    """The changes share one fault's prior between them."""
    log_prior = base.log_prior + FAULT - log(len(changes) or 1)
    return [replace(base, name=name, part=part, log_prior=log_prior, **each) for each in changes]


def wrong_figures(base: Hypothesis, recording: Recording) -> list[Hypothesis]:
    """Each with one figure of the profile, or the cell's size, far from the truth."""

    def spread(index: int, means: list[float], deviation: float) -> list[dict]:
        return [{"figures": {index: (mean, deviation)}} for mean in means]

    figures = recording.figures
    quadrature = [log(4), -log(4)]  # counting one edge in four, or the reverse
    found = family(base, "wheel-size", None, spread(WHEEL, RATIOS + quadrature, 0.04))
    found += family(base, "track", None, spread(TRACK, RATIOS, 0.04))
    found += family(base, "cell-size", None, spread(CELL, [0.1, -0.1, *RATIOS[:12]], 0.035))
    for sensor, mount in enumerate(figures.mounts):
        # A sonar's angle shows only in when it hears a wall, which no filter can home in on.
        degs = ANGLES_DEG if optics_of(mount["chip"]).field_deg else SONAR_ANGLES_DEG
        angles = spread(of_sensor(ANGLE, sensor), [radians(deg) for deg in degs], 0.09)
        found += family(base, "sensor-angle", sensor, angles)
        offsets = [figures.offset_mm(sensor) + mm for mm in (-45, 55, 75, 100)]
        found += family(
            base, "sensor-offset", sensor, spread(of_sensor(OFFSET, sensor), offsets, 12)
        )
        if optics_of(mount["chip"]).integrates:
            shifts = [{"aside_mm": {sensor: mm}} for mm in (-45, -30, 30, 45)]
            found += family(base, "sensor-place", sensor, shifts)
    return (
        found
        + turned_pairs(base, figures)
        + swapped_sensors(base, figures)
        + floor_seers(base, recording)
    )


def turned_pairs(base: Hypothesis, figures: Figures) -> list[Hypothesis]:
    """A builder mounts the two side sensors alike, and so gets both wrong alike."""
    found = []
    for (one, left), (other, right) in permutations(enumerate(figures.mounts), 2):
        if 0 < left["angle_deg"] == -right["angle_deg"]:
            ways = {of_sensor(ANGLE, one): 1, of_sensor(ANGLE, other): -1}
            changes = [
                {"figures": {index: (way * radians(deg), 0.09) for index, way in ways.items()}}
                for deg in ANGLES_DEG
                if abs(deg) < 60
            ]
            found += family(base, "sensor-angles", one, changes)
    return found


def swapped_sensors(base: Hypothesis, figures: Figures) -> list[Hypothesis]:
    found = []
    for pair in combinations(range(len(figures.mounts)), 2):
        priors, asides = {}, {}
        for sensor, other in (pair, pair[::-1]):
            told, true = figures.mounts[sensor], figures.mounts[other]
            shift = complex(*(true[key] - told[key] for key in ("forward_mm", "left_mm")))
            shift *= np.exp(-1j * radians(true["angle_deg"]))
            priors[of_sensor(ANGLE, sensor)] = (
                radians(true["angle_deg"] - told["angle_deg"]),
                0.04,
            )
            priors[of_sensor(OFFSET, sensor)] = (figures.offset_mm(sensor) + 5 - shift.real, 15)
            asides[sensor] = shift.imag
        found += family(base, "sensors-swapped", pair[0], [{"figures": priors, "aside_mm": asides}])
    return found


def floor_seers(base: Hypothesis, recording: Recording) -> list[Hypothesis]:
    """A sensor that is tilted down never reads more than its distance to the floor."""
    found = []
    for sensor, (_, mm) in enumerate(recording.ranges):
        valid = mm[mm > 0]
        if len(valid) > 10 and optics_of(recording.figures.mounts[sensor]["chip"]).sees_floor:
            top = np.quantile(valid, 0.93)
            ceiling = float(np.median(valid[valid > 0.85 * top]))
            if ceiling < HIGHEST_FLOOR_MM:
                found += family(
                    base, "tof-sees-floor", sensor, [{"ceilings_mm": {sensor: ceiling}}]
                )
    return found


def lost_counts(base: Hypothesis, figures: Figures) -> list[Hypothesis]:
    """An encoder that loses a share of its counts, always or only backwards."""
    found, wheels = [], range(len(figures.wheels))
    for wheel in wheels:
        more = [tuple(gain if w == wheel else 1.0 for w in wheels) for gain in (1.12, 1.3)]
        found += family(
            base, "encoder-skips", wheel, [{"forwards": g, "backwards": g} for g in more]
        )
        found += one_way(base, wheel, figures)
    return found


def one_way(base: Hypothesis, wheel: int, figures: Figures) -> list[Hypothesis]:
    wheels = range(len(figures.wheels))
    gains = [tuple(gain if w == wheel else 1.0 for w in wheels) for gain in (1.5, 2.0)]
    changes = [{way: each} for each in gains for way in ("backwards", "forwards")]
    rarer = replace(base, log_prior=base.log_prior + FAULT)  # than a wrong wire or figure
    return family(rarer, "encoder-one-way", wheel, changes)


def wrong_starts(base: Hypothesis, outline: Outline, maze: Maze | None) -> list[Hypothesis]:
    """Without the true walls only the edge of the maze tells, so it tries the corners."""
    if outline.seeks:
        return []
    (x, y), width, height = outline.start, outline.width, outline.height
    cells = {(x, y), *product((0, width - 1), (0, height - 1))}
    if maze:
        near = product(range(x - 2, x + 3), range(y - 2, y + 3))
        cells |= {cell for cell in near if outline.contains(*cell)}
        cells = {cell for cell in cells if not maze.is_block(*cell)}
    found = []
    for cell, facing in product(sorted(cells), range(4)):
        if (cell, facing) != (outline.start, outline.facing):
            (start,) = family(base, "wrong-start", None, [{"start": (*cell, facing)}])
            found.append(replace(start, log_prior=start.log_prior - (1 if cell == (x, y) else 4)))
    return found


def wirings(recording: Recording, motors: list[int], signs: list[int]) -> Iterator[Hypothesis]:
    """Every way to put the encoders on the wheels, the profile's own first.

    For each encoder, `motors` has the output that turns it, and `signs` how it then counts. So a
    wiring also says where the motors are, and its prior counts the faults of both.
    """
    count = len(motors)
    straight = tuple(range(count))
    gyro_ways = (1,) if recording.gyro_dps is None else (1, -1)
    for encoders, ways, gyro_way in product(
        permutations(straight), product((1, -1), repeat=count), gyro_ways
    ):
        motor_ways = [way * signs[encoder] for way, encoder in zip(ways, encoders, strict=True)]
        faults = motor_ways.count(-1) + (gyro_way < 0)
        faults += (not recording.figures.has_discs) * ways.count(-1)
        # Motors' leads are bare wires, and so are mixed up more often than encoders' plugs.
        faults += 0.5 * sum(motors[encoder] != wheel for wheel, encoder in enumerate(encoders))
        faults += 0.6 * sum(encoder != wheel for wheel, encoder in enumerate(encoders))
        loose = {WHEEL: (0.0, 0.15), TRACK: (0.0, 0.12), SKEW: (0.0, 0.03), CELL: (0.0, 0.06)}
        for sensor in range(len(recording.ranges)):
            loose[of_sensor(OFFSET, sensor)] = (recording.figures.offset_mm(sensor) + 15, 30.0)
        yield Hypothesis("wiring", None, FAULT * faults, loose, encoders, ways, gyro_way)
