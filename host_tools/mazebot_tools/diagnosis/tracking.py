"""Follows a recording under many hypotheses at once, and says how well each explains it.

Each hypothesis has an extended Kalman filter of the pose and of the robot's figures, whose
priors are what any sound robot is off by. The walls are unknown, so a reading may come from any
grid line in its way (probabilistic data association). The summed log-likelihood of the readings
is the evidence for the hypothesis. A body may skid or be pushed at any moment, so a
hypothesis keeps a few tracks that differ in when it did (a Gaussian sum).
"""

from collections import Counter
from math import inf, pi
from typing import Any, NamedTuple

import numpy as np

from mazebot.hal import NO_TARGET
from mazebot.maze.outline import Outline
from mazebot_sim.mazes import Maze
from mazebot_tools.diagnosis.optics import optics_of
from mazebot_tools.diagnosis.recording import Array, Figures, Recording
from mazebot_tools.diagnosis.sight import Sight, sight_of
from mazebot_tools.diagnosis.tracks import (
    FLOOR,
    GYRO,
    HEADING,
    INSET,
    OFFSET,
    SHIFT,
    SKEW,
    TRACK,
    WHEEL,
    Hypothesis,
    X,
    Y,
    begin_tracks,
    of_sensor,
    sound_priors,
)
from mazebot_tools.diagnosis.walls import BORDER, SURE, wall_chances

LONGEST_STEP_S = 0.06
GYRO_WINDOW_S = 0.25
MOVING_WEIGHT = 0.7  # readings on the move share their errors with their neighbours
ALIKE_MM = 20  # readings from spots this close show nothing new
KNOCK = -5.0  # the log of the odds of a skid or a push ...
KNOCK_EVERY_S = 0.25  # ... in this long
TRACKS_KEPT = 2  # for each hypothesis, besides the newest
HOPELESS = 80.0  # a track that falls this far behind is dropped


class Reading(NamedTuple):
    time_s: float
    sensor: int  # or -1 for a moment at which to move the pose on
    mm: float
    samples: int  # of which it is the median


class Tracker:
    def __init__(
        self,
        figures: Figures,
        outline: Outline,
        hypotheses: list[Hypothesis],
        maze: Maze | None = None,
        knock: float = KNOCK,
    ) -> None:
        """The first hypothesis is the one that the others are compared with."""
        self.hypotheses = hypotheses
        self._knock = knock
        self.tracks = begin_tracks(hypotheses, figures, outline, maze)
        self.sound_state = sound_priors(figures, outline)[:, 0]
        self._leaders: list[tuple[float, Hypothesis]] = []  # the likeliest, at each moment
        self._figures, self._outline, self._maze = figures, outline, maze
        self._spot = np.full(len(figures.wheels), ALIKE_MM / 2)  # what the encoders have counted
        self._views: Counter[tuple] = Counter()
        self._to_body = np.linalg.pinv(figures.to_wheels)
        self._sides = np.sign(figures.to_wheels[:, 2])

    def follow(
        self,
        recording: Recording,
        travel_mm: Array,
        most_readings: int = 900,
        spot_mm: float = 3,
        weight: float = 1.0,
    ) -> None:
        """`travel_mm` is what each encoder has counted by each tick."""
        steps = np.diff(travel_mm, axis=0, prepend=travel_mm[:1])
        rolled = np.cumsum(np.hstack([np.maximum(steps, 0), np.minimum(steps, 0)]), axis=0)
        readings = _readings(recording, rolled, most_readings, spot_mm)
        times = np.array([recording.time_s[0]] + [reading.time_s for reading in readings])
        steps = np.diff(_at(times, recording.time_s, rolled), axis=0)
        felt = None
        if recording.gyro_rad is not None:
            self._compare_gyro(recording, rolled, recording.gyro_rad)
            # Its own filter delays it by a few ms.
            felt = np.diff(np.interp(times + 0.004, recording.time_s, recording.gyro_rad))
        branched_s = -inf
        for n, reading in enumerate(readings):
            self._move(steps[n], None if felt is None else felt[n], times[n], times[n + 1])
            self._spot += steps[n].reshape(2, -1).sum(axis=0)
            if reading.sensor >= 0:
                if reading.time_s > branched_s + KNOCK_EVERY_S:
                    self._branch(branched_s := reading.time_s, has_gyro=felt is not None)
                view = (reading.sensor, reading.mm // ALIKE_MM, *(self._spot // ALIKE_MM).tolist())
                self._views[view] += 1
                share = 1.0 if reading.samples > 5 else MOVING_WEIGHT
                self._read(reading, weight * share / self._views[view])

    def led_since(self, hypothesis: Hypothesis) -> float | None:
        """When one of its name first became the likeliest."""
        return next(
            (time_s for time_s, each in self._leaders if each.name == hypothesis.name), None
        )

    def resume_at(self, x_mm: float, y_mm: float, heading: float) -> None:
        """After a gap in the recording, all that is known is where the robot believed it was."""
        tracks, outline = self.tracks, self._outline
        tracks.starts[:] = (x_mm // outline.cell_mm, y_mm // outline.cell_mm, 0)
        tracks.state[:, :2] = np.array([x_mm, y_mm]) % outline.cell_mm - outline.cell_mm / 2
        tracks.state[:, HEADING] = heading
        tracks.covariance[:, :3] = tracks.covariance[:, :, :3] = 0
        tracks.covariance[:, :3, :3] = np.diag([20, 20, 0.1]) ** 2
        tracks.chances[:] = wall_chances(outline, self._maze)
        tracks.last_faces[:] = -1

    def _branch(self, time_s: float, has_gyro: bool) -> None:
        """Keep each hypothesis's best tracks, and add one in which the body has just slipped."""
        tracks = self.tracks
        self._leaders.append((time_s, self.hypotheses[tracks.hypothesis[tracks.evidence.argmax()]]))
        rows = np.lexsort((-tracks.evidence, tracks.hypothesis))
        owners = tracks.hypothesis[rows]
        ranks = np.arange(len(rows)) - np.searchsorted(owners, owners)
        hopeful = (tracks.evidence[rows] > tracks.evidence.max() - HOPELESS) | (owners == 0)
        kept, copied = rows[hopeful & (ranks < TRACKS_KEPT)], rows[hopeful & (ranks == 0)]
        self.tracks = tracks = tracks.take(np.append(kept, copied))
        new = slice(len(kept), None)
        tracks.evidence[new] += self._knock
        tracks.knock_s[new] = time_s
        for index, deviation in ((X, 25), (Y, 25), (HEADING, 0.05 if has_gyro else 0.2)):
            tracks.covariance[new, index, index] += deviation**2
        for sensor in range(len(self._figures.mounts)):  # which may have taken up the slip
            tracks.covariance[new, of_sensor(OFFSET, sensor), of_sensor(OFFSET, sensor)] += 9
        tracks.chances[new] = (tracks.chances[new] + wall_chances(self._outline, self._maze)) / 2

    def _body_step(self, step: Array) -> tuple[Array, Array, Array]:
        """Forwards, leftwards and round; how SKEW changes those; and the variance of slip."""
        state = self.tracks.state
        wheels = (self.tracks.wirings @ step) * np.exp(state[:, WHEEL, None])
        by_skew = (wheels * self._sides) @ self._to_body.T
        body = wheels @ self._to_body.T
        fight = wheels - body @ self._figures.to_wheels.T  # four wheels can disagree
        body += state[:, SKEW, None] * by_skew
        body[:, 2] *= np.exp(-state[:, TRACK])
        return body, by_skew, 0.012 * abs(wheels).mean(axis=1) + (fight**2).mean(axis=1)

    def _compare_gyro(self, recording: Recording, rolled: Array, gyro_rad: Array) -> None:
        """The wheels against the gyro, window by window. It needs no pose, so it comes first."""
        figures, state = self._figures, self.tracks.state
        elapsed = np.cumsum(recording.dt_s * ~recording.at_rest)
        windows = np.arange(0, min(elapsed[-1], 60) + GYRO_WINDOW_S, GYRO_WINDOW_S)
        ends = np.minimum(np.searchsorted(elapsed, windows), len(elapsed) - 1)
        lever_mm = abs(figures.to_wheels[0, 2])
        play = (0.5 + 0.45 * figures.mm_per_count.max()) / lever_mm  # backlash, and whole counts
        for step, felt in zip(np.diff(rolled[ends], axis=0), np.diff(gyro_rad[ends]), strict=True):
            body, by_skew, slip = self._body_step(step)
            scale = self.tracks.gyro_ways * np.exp(-state[:, GYRO]) * self._gyro_scale()
            expected = body[:, 2] * scale
            jacobian = np.zeros_like(state)
            jacobian[:, WHEEL] = expected
            jacobian[:, TRACK] = jacobian[:, GYRO] = -expected
            jacobian[:, SKEW] = by_skew[:, 2] * scale
            noise = play**2 + (0.04 * felt) ** 2 + slip / lever_mm**2
            spread = np.einsum("hi,hij,hj->h", jacobian, self.tracks.covariance, jacobian) + noise
            fits = 0.9 * _normal(felt - expected, spread)
            total = fits + 0.1 * _cauchy(felt - expected, 0.05)
            self.tracks.evidence += np.log(total)
            self._correct(jacobian, felt - expected, noise, fits / total)

    def _gyro_scale(self) -> float:
        return self._figures.calibration.get("gyro_scale", 1.0)

    def _move(self, step: Array, felt: float | None, from_s: float, to_s: float) -> None:
        state, covariance = self.tracks.state, self.tracks.covariance
        if not (step.any() or felt):
            self.tracks.velocity[:] = 0
            return
        body, by_skew, slip = self._body_step(step)
        change = np.zeros((len(state), 3, INSET))  # of the pose's step, by the first states
        if felt is None:
            turn = change[:, 2, WHEEL] = body[:, 2]
            change[:, 2, TRACK], change[:, 2, SKEW] = -turn, by_skew[:, 2]
            turn_noise = slip / 2 / self._figures.to_wheels[0, 2] ** 2 + 1e-4 * abs(turn)
        else:
            turn = felt * self.tracks.gyro_ways * np.exp(state[:, GYRO]) / self._gyro_scale()
            change[:, 2, GYRO] = turn
            turn_noise = 3e-5 * (min(to_s - from_s, 0.1) + abs(turn))
        way = np.exp(1j * (state[:, HEADING] + turn / 2))
        moved = (body[:, 0] + 1j * body[:, 1]) * way
        skewed = (by_skew[:, 0] + 1j * by_skew[:, 1]) * way
        for index, effect in ((HEADING, 1j * moved), (WHEEL, moved), (SKEW, skewed)):
            change[:, 0, index], change[:, 1, index] = effect.real, effect.imag
        step_taken = np.stack([moved.real, moved.imag, turn], axis=1)
        state[:, :3] += step_taken
        if to_s - from_s > 0.002:
            self.tracks.velocity[:] = step_taken / (to_s - from_s)
        covariance[:, :3] += change @ covariance[:, :INSET]
        covariance[:, :, :3] += covariance[:, :, :INSET] @ change.transpose(0, 2, 1)
        slide = 2 * slip + 0.3 * abs(body[:, 1]) + 0.1 * self._figures.mm_per_count[0] * slip**0.5
        covariance[:, X, X] += slide
        covariance[:, Y, Y] += slide
        covariance[:, HEADING, HEADING] += turn_noise

    def _read(self, reading: Reading, weight: float) -> None:
        sensor, rows = reading.sensor, np.arange(len(self.tracks.state))
        sight = sight_of(
            self.tracks, self._outline, self._figures.mounts[sensor], sensor, reading.samples
        )
        chances = self.tracks.chances[rows[:, None], sight.walls]
        # The chance that each candidate is the first wall in the way.
        stops = chances * sight.answers
        nearer = sight.path_mm[:, None, :] < sight.path_mm[:, :, None]
        first = stops * np.prod(1 - stops[:, None, :] * nearer, axis=2)
        none = np.maximum(1 - first.sum(axis=1), 0.0)
        silent = np.interp(sight.path_mm, [200, 500], [0.1, 0.5])
        optics = optics_of(self._figures.mounts[sensor]["chip"])
        ceiling = self.tracks.ceilings_mm[:, sensor]
        silent[ceiling < inf] = 0.1

        if reading.mm == NO_TARGET:
            shares, beyond, clutter = first * silent, 0.6 * none, 0.02
        elif reading.mm >= optics.most_mm:
            shares = first * np.interp(sight.mm / optics.most_mm, [0.6, 1.0], [0.01, 0.6])
            beyond, clutter = 0.6 * none * (ceiling == inf), 0.02
        else:
            miss = reading.mm - sight.mm
            spread = ((sight.jacobian @ self.tracks.covariance) * sight.jacobian).sum(axis=2)
            spread += sight.noise + sight.new_wall_noise
            first *= 1 - silent
            fits = first * sight.clean * _normal(miss, spread)
            # A cone that takes in an edge reads something between two walls.
            shares = fits + first * (1 - sight.clean) * _cauchy(miss, 10 + 0.15 * sight.mm)
            beyond = none * np.where(ceiling < inf, _normal(reading.mm - ceiling, 50.0), 1 / 2000)
            clutter = optics.clutter / 800
            best = fits.argmax(axis=1)
            trust = fits[rows, best] / (shares.sum(axis=1) + beyond + clutter)
            self._take(sensor, sight, best, miss[rows, best], trust)
        total = shares.sum(axis=1) + beyond + clutter
        self.tracks.evidence += np.log(total) * weight

        if not self._maze:
            shares /= total[:, None]
            passed = (shares[:, :, None] * nearer).sum(axis=1) + (beyond / total)[:, None]
            chances = shares + chances * (1 - shares - passed * sight.answers)
            self.tracks.chances[rows[:, None], sight.walls] = np.clip(chances, 1 - SURE, SURE)
            self.tracks.chances[:, BORDER] = SURE

    def _take(self, sensor: int, sight: Sight, best: Any, miss: Array, trust: Array) -> None:
        """Correct the state by the likeliest wall. A new wall has an error of place of its own."""
        rows, shift = np.arange(len(self.tracks.state)), of_sensor(SHIFT, sensor)
        jacobian, face = sight.jacobian[rows, best], sight.faces[rows, best]
        unshifted = sight.new_wall_noise[rows, best]
        new = (face != self.tracks.last_faces[:, sensor]) & (trust > 0.5)
        if new.any():
            self.tracks.last_faces[new, sensor] = face[new]
            self.tracks.state[new, shift] = 0
            self.tracks.covariance[new, shift] = self.tracks.covariance[new, :, shift] = 0
            self.tracks.covariance[new, shift, shift] = 1
            jacobian[new, shift] = np.sqrt(unshifted[new])
        self._correct(jacobian, miss, sight.noise[rows, best] + unshifted * ~new, trust)

    def _correct(self, jacobian: Array, miss: Array, noise: Array, trust: Array) -> None:
        shared = (self.tracks.covariance @ jacobian[:, :, None])[:, :, 0]
        spread = (shared * jacobian).sum(axis=1) + noise
        self.tracks.state += shared * (trust * miss / spread)[:, None]
        self.tracks.state[:, FLOOR] = np.clip(self.tracks.state[:, FLOOR], 0.0, 3.0)
        shrink = trust * np.maximum(1 - (1 - trust) * miss**2 / spread, 0.0) / spread
        self.tracks.covariance -= (shared * shrink[:, None])[:, :, None] * shared[:, None, :]


def _readings(recording: Recording, rolled: Array, most: int, spot_mm: float) -> list[Reading]:
    """In order of when they were true. Those that were taken from one spot are made into one."""
    odometer = abs(rolled).sum(axis=1)
    readings = []
    for sensor, (times, mm) in enumerate(recording.ranges):
        mount = recording.figures.mounts[sensor]
        optics = optics_of(mount["chip"])
        times = times - 0.004 - optics.integrates * mount["budget_ms"] / 2000
        spots = np.interp(times, recording.time_s, odometer) // spot_mm
        for group in np.split(np.arange(len(mm)), np.flatnonzero(np.diff(spots)) + 1):
            if len(group):
                valid = np.sort(mm[group][mm[group] != NO_TARGET])
                seen = 3 * len(valid) > len(group)
                middle = valid[len(valid) // 4 : len(valid) - len(valid) // 4]
                value = middle.mean() if seen else NO_TARGET
                readings.append(Reading(np.median(times[group]), sensor, value, len(valid) or 1))
    readings.sort()
    end_s = readings[most].time_s if len(readings) > most else recording.time_s[-1]
    readings = readings[:most]
    ticks = recording.time_s[~recording.at_rest & (recording.time_s <= end_s)]
    covered = {reading.time_s // LONGEST_STEP_S for reading in readings}
    moments = sorted(set((ticks // LONGEST_STEP_S).tolist()) - covered)
    readings += [Reading((n + 1) * LONGEST_STEP_S, -1, 0, 0) for n in moments]
    return sorted([*readings, Reading(end_s, -1, 0, 0)])


def _at(times: Array, known_times: Array, columns: Array) -> Array:
    return np.stack([np.interp(times, known_times, column) for column in columns.T], axis=1)


def _normal(miss: Any, variance: Any) -> Array:
    return np.exp(-0.5 * miss**2 / variance) / np.sqrt(2 * pi * variance)


def _cauchy(miss: Any, width: Any) -> Array:
    return width / pi / (width**2 + miss**2)
