"""Follows a recording under many hypotheses at once, and says how well each explains it.

Each hypothesis has an extended Kalman filter of the pose and of the robot's figures, whose
priors are what any sound robot is off by. The walls are unknown, so a reading may come from any
grid line in its way (probabilistic data association). The summed log-likelihood of the readings
is the evidence for the hypothesis. A body may skid or be pushed at any moment, so a
hypothesis keeps a few tracks that differ in when it did (a Gaussian sum).
"""

from collections import Counter
from math import exp, inf, pi
from typing import Any

import numpy as np

from mazebot.hal import NO_TARGET
from mazebot.maze.outline import Outline
from mazebot_sim.mazes import Maze
from mazebot_tools.diagnosis.course import LONGEST_STEP_S, Course, Reading
from mazebot_tools.diagnosis.optics import optics_of
from mazebot_tools.diagnosis.recording import Array, Figures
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
    priors_of,
)
from mazebot_tools.diagnosis.walls import BORDER, SURE, Ints, wall_chances

GYRO_WINDOW_S = 0.25
MOVING_WEIGHT = 0.7  # readings on the move share their errors with their neighbours
ALIKE_MM = 20  # readings from spots this close show nothing new
KNOCK = -5.0  # the log of the odds of a skid or a push ...
KNOCK_EVERY_S = 0.25  # ... in this long
TRACKS_KEPT = 2  # for each hypothesis, besides the newest
CLUTTER_MM = 600  # an edge returns too little to be heard from much further
HOPELESS = 80.0  # a track that falls this far behind is dropped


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
        self.priors = priors_of(hypotheses[0], figures, outline)
        self.outline, self.wall_chances = outline, wall_chances(outline, maze)
        self._leaders: list[tuple[float, Hypothesis]] = []  # the likeliest, at each moment
        self._history: list[tuple[float, Array, Ints | None]] = []  # poses, and whose went on
        self.figures, self._maze = figures, maze
        self._spot = np.full(len(figures.wheels), ALIKE_MM / 2)  # what the encoders have counted
        self._views: Counter[tuple] = Counter()
        self._to_body = np.linalg.pinv(figures.to_wheels)
        self._sides = np.sign(figures.to_wheels[:, 2])

    def follow(self, course: Course, weight: float = 1.0) -> None:
        times, steps = course.times_s, np.diff(course.rolled_mm, axis=0)
        felt = None if course.felt is None else np.diff(course.felt[0])
        if felt is not None:
            self._compare_gyro(course)
        readings = {moment: n for n, moment in enumerate(course.moments.tolist())}
        branched_s = -inf
        for moment, step in enumerate(steps, 1):
            now_s = times[moment]
            self._move(step, None if felt is None else felt[moment - 1], times[moment - 1], now_s)
            self._spot += step.reshape(2, -1).sum(axis=0)
            if now_s > branched_s + KNOCK_EVERY_S and (moment in readings or moment == 1):
                self._branch(branched_s := now_s, has_gyro=felt is not None)
            if (n := readings.get(moment)) is not None:
                reading = Reading(now_s, course.sensors[n], course.mm[n], course.samples[n])
                view = (reading.sensor, reading.mm // ALIKE_MM, *(self._spot // ALIKE_MM).tolist())
                self._views[view] += 1
                share = 1.0 if reading.samples > 5 else MOVING_WEIGHT
                self._read(reading, weight * share / self._views[view])
        self._history.append((times[-1], self.tracks.state[:, :3].copy(), None))

    def path_of(self, row: int) -> tuple[Array, Array]:
        """Some moments, and where that track then took the robot to be."""
        path = {}
        for time_s, poses, parents in reversed(self._history):
            row = row if parents is None else parents[row]
            path[time_s] = poses[row]
        return np.array(list(path))[::-1], np.array(list(path.values()))[::-1]

    def led_since(self, hypothesis: Hypothesis) -> float | None:
        """When one of its name first became the likeliest."""
        return next(
            (time_s for time_s, each in self._leaders if each.name == hypothesis.name), None
        )

    def last_knock_s(self) -> float:
        """When the likeliest track last found that the body had not followed the wheels, or NaN."""
        return float(self.tracks.knock_s[self.tracks.evidence.argmax()])

    def resume_at(self, x_mm: float, y_mm: float, heading: float) -> None:
        """After a gap in the recording, all that is known is where the robot believed it was."""
        tracks, outline = self.tracks, self.outline
        tracks.starts[:] = (x_mm // outline.cell_mm, y_mm // outline.cell_mm, 0)
        tracks.state[:, :2] = np.array([x_mm, y_mm]) % outline.cell_mm - outline.cell_mm / 2
        tracks.state[:, HEADING] = heading
        tracks.covariance[:, :3] = tracks.covariance[:, :, :3] = 0
        tracks.covariance[:, :3, :3] = np.diag([20, 20, 0.1]) ** 2
        tracks.chances[:] = self.wall_chances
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
        self._history.append((time_s, tracks.state[:, :3].copy(), np.append(kept, copied)))
        self.tracks = tracks = tracks.take(np.append(kept, copied))
        new = slice(len(kept), None)
        tracks.evidence[new] += self._knock
        tracks.knock_s[new] = time_s
        for index, deviation in ((X, 25), (Y, 25), (HEADING, 0.05 if has_gyro else 0.2)):
            tracks.covariance[new, index, index] += deviation**2
        for sensor in range(len(self.figures.mounts)):  # which may have taken up the slip
            tracks.covariance[new, of_sensor(OFFSET, sensor), of_sensor(OFFSET, sensor)] += 9
        tracks.chances[new] = (tracks.chances[new] + self.wall_chances) / 2

    def _body_step(self, step: Array) -> tuple[Array, Array, Array]:
        """Forwards, leftwards and round; how SKEW changes those; and the variance of slip."""
        state = self.tracks.state
        wheels = (self.tracks.wirings @ step) * np.exp(state[:, WHEEL, None])
        by_skew = (wheels * self._sides) @ self._to_body.T
        body = wheels @ self._to_body.T
        fight = wheels - body @ self.figures.to_wheels.T  # four wheels can disagree
        body += state[:, SKEW, None] * by_skew
        body[:, 2] *= np.exp(-state[:, TRACK])
        return body, by_skew, 0.012 * abs(wheels).mean(axis=1) + (fight**2).mean(axis=1)

    def _compare_gyro(self, course: Course) -> None:
        """The wheels against the gyro, window by window. It needs no pose, so it comes first."""
        assert course.felt is not None
        figures, state, rolled, gyro_rad = (
            self.figures,
            self.tracks.state,
            course.rolled_mm,
            course.felt[0],
        )
        moving = np.diff(rolled, axis=0, prepend=rolled[:1]).any(axis=1)
        elapsed = np.cumsum(np.diff(course.times_s, prepend=0).clip(0, 2 * LONGEST_STEP_S) * moving)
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
        return self.figures.calibration.get("gyro_scale", 1.0)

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
            turn_noise = slip / 2 / self.figures.to_wheels[0, 2] ** 2 + 1e-4 * abs(turn)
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
        slide = 2 * slip + 0.3 * abs(body[:, 1]) + 0.1 * self.figures.mm_per_count[0] * slip**0.5
        covariance[:, X, X] += slide
        covariance[:, Y, Y] += slide
        covariance[:, HEADING, HEADING] += turn_noise

    def _read(self, reading: Reading, weight: float) -> None:
        sensor, rows = reading.sensor, np.arange(len(self.tracks.state))
        sight = sight_of(
            self.tracks, self.outline, self.figures.mounts[sensor], sensor, reading.samples
        )
        chances = self.tracks.chances[rows[:, None], sight.walls]
        # The chance that each candidate is the first wall in the way.
        stops = chances * sight.answers
        nearer = sight.path_mm[:, None, :] < sight.path_mm[:, :, None]
        first = stops * np.prod(1 - stops[:, None, :] * nearer, axis=2)
        none = np.maximum(1 - first.sum(axis=1), 0.0)
        optics = optics_of(self.figures.mounts[sensor]["chip"])
        silent = np.interp(sight.path_mm / optics.most_mm, [0.5, 1.3], [0.07, 0.5])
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
            mixed = (1 - sight.clean) * ((sight.walls != BORDER) | (miss < 0))
            shares = fits + first * mixed * _cauchy(miss, 10 + 0.15 * sight.mm)
            beyond = none * np.where(ceiling < inf, _normal(reading.mm - ceiling, 50.0), 1 / 2000)
            clutter = (
                0.02 / reading.samples**2 + optics.clutter * exp(-((reading.mm / CLUTTER_MM) ** 2))
            ) / 1000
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
            self.tracks.chances[:, BORDER] = self.wall_chances[BORDER]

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


def _normal(miss: Any, variance: Any) -> Array:
    return np.exp(-0.5 * miss**2 / variance) / np.sqrt(2 * pi * variance)


def _cauchy(miss: Any, width: Any) -> Array:
    return width / pi / (width**2 + miss**2)
