"""Moves a robot whose wiring is in doubt, only in ways that are safe whatever the wiring is."""

from math import log, pi, radians
from typing import Any, NamedTuple

import numpy as np

from mazebot.maze.outline import Outline
from mazebot_tools.diagnosis.course import course_of
from mazebot_tools.diagnosis.doctor.chart import FAIL
from mazebot_tools.diagnosis.doctor.examination import Examination, Halted
from mazebot_tools.diagnosis.doctor.parts import check_battery
from mazebot_tools.diagnosis.doctor.sensors import View, views
from mazebot_tools.diagnosis.doctor.twitches import Answer, duty_for, speed_at
from mazebot_tools.diagnosis.hypotheses import floor_seers, one_way, wirings
from mazebot_tools.diagnosis.motors import travel_mm
from mazebot_tools.diagnosis.recording import Array, Figures, Recording
from mazebot_tools.diagnosis.tracking import Tracker
from mazebot_tools.diagnosis.tracks import SKEW, TRACK, WHEEL, Hypothesis

PLACING_MM = 20  # how far from the middle of a cell a hand and crooked walls may leave it
LEAST_ROOM_MM = 7
OVERSHOOT = 1.15  # its wheels may be larger than anything has yet shown
PLAUSIBLE = 8.0  # a hypothesis whose evidence is within this of the best may be the truth
MOST_WIRINGS = 200
PACE_MM_S = 60
CRAWL_MM_S = 50
FIRST_LEAD_S, LEADS_S = 0.03, (0.015, 0.12)  # of a pulse
SPAN_MM = 10
FULL_MM_S = 550
LOOK_MS = 450
FORWARD, LEFTWARD, ROUND = range(3)


class Suspect(NamedTuple):
    hypothesis: Hypothesis
    evidence: float
    to_body: Array  # from what each encoder counts up, and down, to the body's move


class Mover:
    def __init__(self, exam: Examination, answers: list[Answer]) -> None:
        self._exam, self._answers = exam, answers
        figures, recording = exam.figures, exam.recording()
        by_encoder = sorted(range(len(answers)), key=lambda motor: answers[motor].encoder or 0)
        self.motors, self.signs = by_encoder, [answers[motor].sign for motor in by_encoder]
        self._lead_s = FIRST_LEAD_S
        likely = sorted(wirings(recording, self.motors, self.signs), key=lambda h: -h.log_prior)
        hypotheses = likely[:MOST_WIRINGS]
        for base in likely[:2]:
            hypotheses += floor_seers(base, recording)
            for wheel in range(len(answers)):
                hypotheses += one_way(base, wheel, figures)
        # The cell may be any of the maze's, so the edge of the maze is put out of sight.
        self.outline = cell_alone(exam)
        self._tracker = Tracker(figures, self.outline, hypotheses, knock=-9.0)
        self._steps: list[Array] = []  # what the encoders counted in each move, in mm
        self.ruled_out: list[Hypothesis] = []
        self.compares_views = True  # while it stays near where it began
        self._felt: list[float] = []
        self._looks: list[tuple[int, list[View]]] = []  # and how many steps came before each
        self._outline_mm = _outline_of(figures)
        clear_mm = (self.outline.cell_mm - self.outline.wall_mm) / 2 - PLACING_MM
        reaches = _reaches(self._outline_mm)
        self._bounds_mm = np.maximum(clear_mm, reaches + LEAST_ROOM_MM)
        self.room_mm = (self._bounds_mm - reaches).min()
        self.turning_room_mm = self._bounds_mm.min() - abs(self._outline_mm).max()
        self._follow(recording)

    def suspects(self, within: float = PLAUSIBLE) -> list[Suspect]:
        """The likeliest first."""
        tracks, figures = self._tracker.tracks, self._exam.figures
        found: dict[int, Suspect] = {}
        for row in np.argsort(-tracks.evidence).tolist():
            index, state = int(tracks.hypothesis[row]), tracks.state[row]
            if index not in found and tracks.evidence[row] > tracks.evidence.max() - within:
                wheels = np.exp(state[WHEEL]) * (1 + state[SKEW] * np.sign(figures.to_wheels[:, 2]))
                to_body = np.linalg.pinv(figures.to_wheels) * wheels @ tracks.wirings[row]
                to_body[ROUND] *= np.exp(-state[TRACK])
                hypothesis = self._tracker.hypotheses[index]
                found[index] = Suspect(hypothesis, float(tracks.evidence[row]), to_body)
        return list(found.values())

    def rule_out(self, impossible: list[Hypothesis]) -> None:
        tracks, hypotheses = self._tracker.tracks, self._tracker.hypotheses
        self.ruled_out += impossible
        tracks.evidence -= [1000 * (hypotheses[index] in impossible) for index in tracks.hypothesis]

    def pose(self, suspect: Suspect, steps: list[Array] | None = None) -> tuple[complex, float]:
        """From where it was set down, by dead reckoning over those steps or else all so far."""
        place, heading = 0j, 0.0
        for number, step in enumerate(self._steps if steps is None else steps):
            forward, left, turn = self.body_move(suspect, step)
            if number < len(self._felt):
                turn = self._felt[number] * suspect.hypothesis.gyro_way
            place += complex(forward, left) * np.exp(1j * (heading + turn / 2))
            heading += turn
        return place, heading

    def furthest_turn(self) -> float:
        best = self.suspects()[0]
        return abs(np.cumsum([self.body_move(best, step)[ROUND] for step in self._steps])).max()

    def body_move(self, suspect: Suspect, step: Array) -> Array:
        return suspect.to_body @ np.append(np.maximum(step, 0), np.minimum(step, 0))

    def step_for(self, axis: int, amount: float) -> Array:
        """What the encoders must count for a move of so many mm or radians."""
        to_body = self.suspects()[0].to_body
        return np.linalg.pinv(to_body[:, : len(self.motors)])[:, axis].astype(float) * amount

    def home_step(self) -> Array:
        """Back to the counts at which it was set down."""
        return -np.sum(self._steps, axis=0)

    def is_safe(self, step: Array) -> bool:
        def excess(suspect: Suspect, share: float) -> float:
            place, heading = self.pose(suspect, [*self._steps, step * share])
            headings = heading * np.array([[1], [1 if self._felt else OVERSHOOT**2]])
            outline = OVERSHOOT * place + self._outline_mm * np.exp(1j * headings)
            return (_reaches(outline) - self._bounds_mm).max()

        return all(
            max(excess(each, 0.5), excess(each, 1)) <= max(0, excess(each, 0) + 0.5)
            for each in self.suspects()
        )

    def move(self, step: Array, look_ms: int = LOOK_MS) -> bool:
        """False, and no move, if it might touch a wall."""
        if not self.is_safe(step):
            return False
        exam = self._exam
        mm_per_count = exam.figures.mm_per_count
        seconds = max(abs(step).max() / PACE_MM_S, 0.2)
        pulses: list[tuple | None] = [None] * len(step)
        for encoder, motor in enumerate(self.motors):
            mm, size = float(step[encoder]), float(mm_per_count[encoder])
            if abs(mm) >= max(size, 1.0):
                duty = duty_for(exam, FULL_MM_S)
                # A quick motor needs a wider span, or it would judder and spin its tyre.
                span = max(SPAN_MM * (speed_at(exam, duty) / FULL_MM_S) ** 2, SPAN_MM, 2 * size)
                pace = max(abs(mm) / seconds, 0.7 * PACE_MM_S)
                patience = 4 * self._answers[motor].impulse + duty * span / pace / 2
                patience += duty * size / CRAWL_MM_S  # a coarse encoder's next count is far off
                duty *= self.signs[encoder] if mm > 0 else -self.signs[encoder]
                counts = abs(mm) / size, pace / size, span / size
                pulses[motor] = (duty, encoder, *counts, patience, self._lead_s)
        piece, gave_up = exam.play(pulses, 1500 * seconds + 500, look_ms)
        if gave_up is not None:
            if check_battery(exam):
                side = exam.figures.wheels[gave_up]
                found = "The wheel turned at first, and then did not go where it was sent."
                exam.chart.note(f"{side} motor", FAIL, found, "wheel-erratic", side=side)
            raise Halted
        # A heavy robot coasts past its mark, and a light one would judder if damped as much.
        if coasts_s := _coasts_s(piece):
            self._lead_s = float(np.clip((self._lead_s + np.mean(coasts_s)) / 2, *LEADS_S))
        self._follow(piece)
        if self.compares_views:
            self._compare_views(piece)
        return True

    def _compare_views(self, piece: Recording) -> None:
        """Weigh the latest look against the one before, and the first.

        Even where the filter makes nothing of a view, such as down a corridor, this holds: a turn
        usually changes it, and a roll cannot change it by more than its own length.
        """
        now, tracks, gains = views(piece), self._tracker.tracks, {}
        for suspect in self.suspects(20):
            place, heading = self.pose(suspect)
            evidence = 0.0
            for steps, then in self._looks[-1:] + self._looks[:-1][:1]:
                old_place, old_heading = self.pose(suspect, self._steps[:steps])
                shift = (place - old_place) * np.exp(-1j * old_heading)
                move = shift, abs(heading - old_heading), self._rolled_mm(steps)
                for mount, new, old in zip(self._exam.figures.mounts, now, then, strict=True):
                    evidence += log(_chance_of_view(new, old, mount, *move)) / len(now)
            index = self._tracker.hypotheses.index(suspect.hypothesis)
            gains[index] = evidence
        floor = min(gains.values())
        tracks.evidence += [gains.get(index, floor) for index in tracks.hypothesis]
        self._looks.append((len(self._steps), now))

    def _rolled_mm(self, since: int) -> float:
        return float(abs(np.sum(self._steps[since:], axis=0)).max()) * 1.5

    def _follow(self, piece: Recording) -> None:
        travel = travel_mm(piece, self.motors)
        self._tracker.follow(course_of(piece, travel, spot_mm=8))
        # A step ends wherever an encoder turns back.
        ends = [0]
        for tick in range(10, len(travel), 10):
            ends += (
                [tick]
                if abs(travel[tick] - travel[ends[-1]]).max() > 1.5 and not self._steps
                else []
            )
        ends.append(len(travel) - 1)
        self._steps += list(np.diff(travel[ends], axis=0))
        if piece.gyro_rad is not None:
            self._felt += np.diff(piece.gyro_rad[ends]).tolist()


def _coasts_s(piece: Recording) -> list[float]:
    """How far each wheel rolled on after the pulse, over its speed then, if it had any."""
    driven = np.flatnonzero(piece.duties.any(axis=1))
    if len(driven) < 3 or driven[-1] + 1 == len(piece.time_s):
        return []
    before, cut = driven[-1] - 2, driven[-1] + 1
    rolled = abs(piece.counts * piece.figures.mm_per_count)
    speeds = (rolled[cut] - rolled[before]) / (piece.time_s[cut] - piece.time_s[before])
    is_quick = speeds > PACE_MM_S / 3
    return ((rolled[-1] - rolled[cut])[is_quick] / speeds[is_quick]).tolist()


def _chance_of_view(
    new: View, old: View, mount: dict, shift: complex, turn: float, rolled_mm: float
) -> float:
    """Of the way in which a sensor's view changed, if the robot shifted and turned so much."""
    if not (new.sees or old.sees):
        return 1.0
    shift *= np.exp(-1j * radians(mount["angle_deg"]))
    jumps = np.interp(turn, [radians(2), radians(12)], [0.03, 0.6])
    jumps += min(0.01 * abs(shift.imag), 0.3)  # past the end of a wall
    if new.differs(old, rolled_mm + 0.03 * new.mm):
        return float(jumps)
    # A sonar hears the nearest point of a wall, wherever it is aimed.
    straight = turn < radians(15 if mount["chip"] == "hc-sr04" else 4)
    if new.sees and old.sees and new.differs(old) and straight and abs(shift.real) > 3:
        return float(1 - jumps) * (1.9 if (new.mm < old.mm) == (shift.real > 0) else 0.1)
    return float(1 - jumps)


def cell_alone(exam: Examination) -> Outline:
    told = exam.outline
    return Outline(17, 17, (8, 8), 1, [(0, 0)], told.blocks, told.cell_mm, told.wall_mm)


def mirror_image(hypothesis: Hypothesis) -> tuple:
    """With one sensor that looks ahead, a robot and its mirror image record the same."""
    assert hypothesis.encoders and hypothesis.ways
    wheels = [wheel ^ 1 for wheel in range(len(hypothesis.ways))]
    return tuple(hypothesis.encoders[w] for w in wheels), tuple(hypothesis.ways[w] for w in wheels)


def _reaches(points: Any) -> Array:
    """Along the way that it first faced, and across."""
    return np.array([abs(points.real).max(), abs(points.imag).max()])


def _outline_of(figures: Figures) -> Array:
    """Points round the body, from the middle of the axle: a circle, cut to its rectangle."""
    body = figures.profile["body"]
    radius = body["diameter_mm"] / 2
    points = radius * np.exp(1j * np.linspace(0, 2 * pi, 72, endpoint=False))
    half_width = (body.get("width_mm") or 2 * radius) / 2
    along = np.clip(points.real, -(body.get("rear_mm") or radius), body.get("front_mm") or radius)
    return along + 1j * np.clip(points.imag, -half_width, half_width)
