"""A recording, thinned to what a fit needs: its readings, and the wheels' travel between them."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from scipy.ndimage import uniform_filter1d
from scipy.special import softmax

from mazebot.hal import NO_TARGET
from mazebot_tools.diagnosis.optics import optics_of
from mazebot_tools.diagnosis.recording import Array, Figures, Recording
from mazebot_tools.diagnosis.walls import Ints

LONGEST_STEP_S = 0.06
GYRO_DELAY_S = 0.004  # of its own filter
PACE_S = 0.015  # each way: speeds are means over this
JITTER_S = 0.003  # a reading is taken about this long after its tick, and as long either way
PHASES, NEIGHBOURS = np.arange(16) / 16, 31
STEADY = 5  # samples from one spot
ALIKE_MM = 10  # readings from spots this close share their errors


class Reading(NamedTuple):
    time_s: float
    sensor: int  # or -1 for a moment at which to move the pose on
    mm: float
    samples: int  # of which it is the median
    jitter_s: float = 0.0  # the deviation of its time


class Course(NamedTuple):
    """A recording, at the moments of its readings and at enough others to follow the path."""

    figures: Figures
    times_s: Array
    rolled_mm: Array  # by each moment: what each encoder has counted up, and down
    paces: Array  # the same, in mm/s
    felt: Array | None  # the gyro's turn by each moment, and its rate
    moments: Ints  # the rest have a row for each reading
    sensors: Ints
    mm: Array
    samples: Array  # of which it is the median
    jitters_s: Array
    shares: Array  # how much of it is news


def course_of(
    recording: Recording, travel_mm: Array, most: int = 900, spot_mm: float = 3
) -> Course:
    """`travel_mm` is what each encoder has counted by each tick. It ends after `most` readings."""
    ticks = recording.time_s
    steps = np.diff(travel_mm, axis=0, prepend=travel_mm[:1])
    rolled = np.cumsum(np.hstack([np.maximum(steps, 0), np.minimum(steps, 0)]), axis=0)
    readings = np.array(_readings(recording, rolled, most, spot_mm))
    times = np.append(ticks[0], readings[:, 0].clip(ticks[0]))

    def with_pace(columns: Array, delay_s: float) -> tuple[Array, Array]:
        before, now, after = (
            _at(times + delay_s + s, ticks, columns) for s in (-PACE_S, 0, PACE_S)
        )
        return now, (after - before) / (2 * PACE_S)

    rolled, paces = with_pace(rolled, 0)
    felt = None
    if recording.gyro_rad is not None:
        felt = np.hstack(with_pace(recording.gyro_rad[:, None], GYRO_DELAY_S)).T
    moments = np.flatnonzero(readings[:, 1] >= 0)
    _, sensors, mm, samples, jitters_s = readings[moments].T
    spots = rolled[moments + 1].reshape(len(moments), 2, travel_mm.shape[1]).sum(axis=1) // ALIKE_MM
    views = [(sensor, *spot) for sensor, spot in zip(sensors, spots.tolist(), strict=True)]
    counts = Counter(views)
    shares = np.array([counts[view] ** -0.5 for view in views])
    read = moments + 1, sensors.astype(int), mm, samples, jitters_s, shares
    return Course(recording.figures, times, rolled, paces, felt, *read)


def _readings(recording: Recording, rolled: Array, most: int, spot_mm: float) -> list[Reading]:
    """In order of when they were true. Those that were taken from one spot are made into one."""
    odometer = abs(rolled).sum(axis=1)
    readings = []
    for sensor, (times, mm) in enumerate(recording.ranges):
        mount = recording.figures.mounts[sensor]
        optics = optics_of(mount["chip"])
        times, jitters = times + JITTER_S, np.full(len(mm), JITTER_S)
        if optics.integrates and len(mm):
            times, jitters = _exposures(times, mount["budget_ms"] / 1000)
        spots = np.interp(times, recording.time_s, odometer) // spot_mm
        for group in np.split(np.arange(len(mm)), np.flatnonzero(np.diff(spots)) + 1):
            if len(group):
                valid = np.sort(mm[group][mm[group] != NO_TARGET])
                seen = 3 * len(valid) > len(group)
                middle = valid[len(valid) // 4 : len(valid) - len(valid) // 4]
                value = middle.mean() if seen else NO_TARGET
                at = int(group[len(group) // 2])
                readings.append(Reading(times[at], sensor, value, len(valid) or 1, jitters[at]))
    readings.sort()
    end_s = readings[most].time_s if len(readings) > most else recording.time_s[-1]
    readings = readings[:most]
    ticks = recording.time_s[~recording.at_rest & (recording.time_s <= end_s)]
    covered = {reading.time_s // LONGEST_STEP_S for reading in readings}
    moments = sorted(set((ticks // LONGEST_STEP_S).tolist()) - covered)
    readings += [Reading((n + 1) * LONGEST_STEP_S, -1, 0, 0) for n in moments]
    return sorted([*readings, Reading(end_s, -1, 0, 0)])


def _exposures(read_s: Array, period_s: float) -> tuple[Array, Array]:
    """The middle of each sample's exposure, and the deviation of that.

    The chip ranges back to back, and keeps the first sample after the last that was read. So a
    busy loop reads stale ones. Its clock is its own, so its phase is judged from the neighbours.
    """
    before_s = np.append(read_s[0] - period_s, read_s[:-1]).clip(read_s - 4 * period_s)
    ready_s = before_s + (PHASES[:, None] * period_s - before_s) % period_s
    too_late = np.clip((ready_s - read_s) / JITTER_S, 0, 2) ** 2
    costs = NEIGHBOURS * uniform_filter1d(too_late, NEIGHBOURS, axis=1, mode="constant")
    chances = softmax(-costs, axis=0)
    ready_s = np.minimum(ready_s, read_s)
    mean_s = (chances * ready_s).sum(axis=0)
    variance = (chances * (ready_s - mean_s) ** 2).sum(axis=0) + JITTER_S**2
    return mean_s - period_s / 2, np.sqrt(variance)


def _at(times: Array, known_times: Array, columns: Array) -> Array:
    return np.stack([np.interp(times, known_times, column) for column in columns.T], axis=1)


def thinned(course: Course, most: int) -> Course:
    """With no more than that many readings: those taken at rest first, and evenly of the rest."""
    order = np.argsort(course.sensors, kind="stable")
    steady = course.samples[order] >= STEADY

    def evenly(readings: Ints, count: int) -> Ints:
        return readings[np.linspace(0, len(readings) - 1, min(count, len(readings))).astype(int)]

    kept = evenly(order[steady], most // 2)
    kept = np.sort(np.append(kept, evenly(order[~steady], most - len(kept))))
    return _with_readings(course, kept)


def until(course: Course, end_s: float) -> Course:
    moments = course.times_s <= end_s
    return _with_readings(course, np.flatnonzero(moments[course.moments]))._replace(
        times_s=course.times_s[moments],
        rolled_mm=course.rolled_mm[moments],
        paces=course.paces[moments],
        felt=None if course.felt is None else course.felt[:, moments],
    )


def _with_readings(course: Course, kept: Ints) -> Course:
    fields = Course._fields[Course._fields.index("moments") :]
    return course._replace(**{name: getattr(course, name)[kept] for name in fields})
