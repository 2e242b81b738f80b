"""Kicks each motor, harder and harder, to learn which encoder counts it and which way."""

from typing import NamedTuple

import numpy as np

from mazebot_tools.diagnosis.doctor.chart import FAIL, PASS
from mazebot_tools.diagnosis.doctor.examination import Examination, Halted
from mazebot_tools.diagnosis.doctor.parts import check_battery
from mazebot_tools.diagnosis.doctor.sensors import views

# How far each kick would roll the profile's motor, if nothing held it back.
KICKS_MM = (3, 4.5, 6.5, 9, 13, 18, 25, 34, 45, 45)
UNWATCHED_MM = 8  # a harder kick waits for a look, in case the wheel turns and is not counted
BLIND_MM = 20  # the hardest, if no sensor could see the robot move
KICK_MM_S = 700
ENOUGH_MM = 2.0
LOOK_MS = 900


class Answer(NamedTuple):
    """How one motor answered its kicks."""

    encoder: int | None
    sign: int = 1  # of the count, for a positive duty
    impulse: float = 0.0  # of the last kick, in duty x seconds
    moved: bool | None = None  # with no encoder: did the robot move? None if nothing could tell


def duty_for(exam: Examination, mm_s: float) -> float:
    motors = exam.profile["motors"]
    start_volts = motors.get("start_volts") or motors["offset_volts"]
    volts = max(start_volts + mm_s / motors["mm_s_per_volt"], 2.4)  # an N20 may need 2 V to start
    return min(volts / (exam.supply_volts - (motors.get("drop_volts") or 0.0)), 0.95)


def speed_at(exam: Examination, duty: float) -> float:
    """In mm/s, for the profile's motor."""
    motors = exam.profile["motors"]
    volts = duty * (exam.supply_volts - (motors.get("drop_volts") or 0.0))
    return motors["mm_s_per_volt"] * (volts - motors["offset_volts"])


def twitch_all(exam: Examination) -> list[Answer]:
    """For each motor. Raises Halted unless each has an encoder of its own."""
    names, chart, answers = exam.figures.wheels, exam.chart, []
    for motor, name in enumerate(names):
        exam.say(f"Twitching the {name.replace('_', ' ')} motor.")
        answer = _twitch(exam, motor, 1)
        if answer.encoder is not None:
            back = _twitch(exam, motor, -1)
            answer = answer._replace(impulse=max(answer.impulse, back.impulse))
        answers.append(answer)
    if not check_battery(exam):
        raise Halted
    for motor, answer in enumerate(answers):
        rivals = [other for other in answers if other.encoder == answer.encoder]
        if answer.encoder is None or len(rivals) == 1:
            continue
        if len(names) == 2:
            chart.note("motors", FAIL, "One encoder counts for both motors.", "motors-joined")
            raise Halted
        # Of four wheels, one drags the others along.
        if max(rivals, key=lambda other: other.impulse) is answer:
            answers[motor] = Answer(None, moved=True)
    if all(answer.encoder is not None for answer in answers):
        _check_gyro_feels(exam)
        return answers
    _blame_silence(exam, answers)
    raise Halted


def _twitch(exam: Examination, motor: int, way: int) -> Answer:
    figures = exam.figures
    duty, mm_per_count = duty_for(exam, KICK_MM_S), float(figures.mm_per_count.mean())
    mm_s = speed_at(exam, duty)
    pulses: list[tuple | None] = [None] * len(figures.wheels)
    pulses[motor] = (way * duty, -1, max(4 * ENOUGH_MM / mm_per_count, 1), 1e9, 1, 1, 0.04)
    track_mm = len(figures.wheels) * abs(figures.to_wheels[0, 2])
    began, before, felt = exam.counts, None, 0.0
    for mm in KICKS_MM:
        if mm > UNWATCHED_MM and before is None and not exam.trusts_gyro:
            before = views(exam.look(2 * LOOK_MS))
        if mm > BLIND_MM and not (exam.trusts_gyro or any(view.sees for view in before or ())):
            return Answer(None)
        piece, _ = exam.play(pulses, 1000 * mm / mm_s, LOOK_MS if before else 150)
        counted = exam.counts - began
        encoder = int(abs(counted).argmax())
        if abs(counted[encoder]) * mm_per_count >= (ENOUGH_MM if mm < BLIND_MM else 0.5):
            sign = 1 if figures.has_discs or way * counted[encoder] > 0 else -1
            return Answer(encoder, sign, duty * mm / mm_s)
        if piece.gyro_rad is not None:
            felt += piece.gyro_rad[-1]
            moved = abs(felt) * track_mm > 2 + 2.5 * mm_per_count
        else:
            moved = bool(before) and any(map(lambda a, b: a.differs(b), before, views(piece)))
        if moved and abs(counted[encoder]) <= 1:
            return Answer(None, moved=True)
    return Answer(None, moved=False)


def _blame_silence(exam: Examination, answers: list[Answer]) -> None:
    names, chart = exam.figures.wheels, exam.chart
    if all(answer.encoder is None and not answer.moved for answer in answers):
        chart.note("motors", FAIL, "No motor moved the robot.", "motors-unpowered")
        return
    unheard = [e for e in range(len(names)) if all(answer.encoder != e for answer in answers)]
    for motor, (name, answer) in enumerate(zip(names, answers, strict=True)):
        if answer.encoder is not None:
            chart.note(f"{name} motor", PASS, "Turns.")
            chart.note(f"{names[answer.encoder]} encoder", PASS, "Counts.")
        elif answer.moved:
            side = name if motor in unheard else names[unheard[0]]
            chart.note(f"{name} motor", PASS, "Moves the robot.")
            found = "It counted nothing, though the robot moved."
            chart.note(f"{side} encoder", FAIL, found, "encoder-dead", side=side)
        elif answer.moved is None:
            found = "Nothing was counted, and no sensor could tell whether the robot moved."
            chart.note(f"{name} motor", FAIL, found, "wheel-silent", side=name)
        else:
            found = "Nothing was counted, and the robot did not move."
            chart.note(f"{name} motor", FAIL, found, "wheel-stall", side=name)


def _check_gyro_feels(exam: Examination) -> None:
    """One wheel alone turns any robot, whichever way it is wired."""
    recording = exam.recording()
    if recording.gyro_rad is None:
        return
    figures = exam.figures
    rolled_mm = np.ptp(recording.counts * figures.mm_per_count, axis=0).max()
    turned = rolled_mm / (len(figures.wheels) * abs(figures.to_wheels[0, 2]))
    if np.ptp(recording.gyro_rad) < 0.1 * turned / figures.mm_per_count.max().clip(1):
        exam.chart.note("gyro", FAIL, "It felt no turn when one wheel turned.", "gyro-still")
        exam.trusts_gyro = False
