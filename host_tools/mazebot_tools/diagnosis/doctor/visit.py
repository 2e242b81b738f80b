"""The examination, from the battery to the wheels' size."""

from collections.abc import Callable
from contextlib import suppress
from itertools import product
from math import pi
from typing import TYPE_CHECKING

import numpy as np

from mazebot.maze.outline import Outline
from mazebot_tools.diagnosis.doctor import findings, parts
from mazebot_tools.diagnosis.doctor.chart import Chart
from mazebot_tools.diagnosis.doctor.examination import Examination, Halted
from mazebot_tools.diagnosis.doctor.moves import FORWARD, LEFTWARD, ROUND, Mover
from mazebot_tools.diagnosis.doctor.twitches import twitch_all

if TYPE_CHECKING:
    from mazebot.modes.doctor.patient import Patient

MAY_IT_MOVE = (
    "The robot is about to roll up to 20 mm each way and to turn on the spot. Is it standing in"
    " the middle of a cell, square to the walls, with its cable slack?"
)
PROBE_MM = 14  # safe in a contest cell too, should the deployed outline be a mat
SQUARE_MM = 20  # from the middle of the square that it drives round
LEAST_SQUARE_MM = 5
MOST_ROUNDS = 3
SWAY_RAD = 0.9
SHARES = (1, 0.75, 0.55, 0.4, 0.3, 0.2)  # of a sway, until one is safe


def examine(
    patient: "Patient",
    profile: dict,
    outline: Outline,
    say: Callable[[str], object],
    ask: Callable[[str], bool] | None = None,
) -> Chart:
    """`patient` is on the board. Without `ask`, nobody is there to answer."""
    exam = Examination(patient, profile, outline, say, ask)
    say("Checking the stored files, the battery, the bus and the sensors.")
    parts.check_files(exam)
    powered = parts.check_battery(exam)
    with suppress(Halted):
        parts.check_sensors(exam)
        parts.check_panel(exam)
        if powered and parts.check_battery(exam) and (not ask or ask(MAY_IT_MOVE)):
            _check_on_the_move(exam)
    parts.check_dropouts(exam)
    parts.check_bus(exam)
    return exam.chart


def _check_on_the_move(exam: Examination) -> None:
    mover = Mover(exam, twitch_all(exam))
    mover.move(mover.home_step())
    exam.say("Rolling and turning a little, to see which way the wheels go.")
    reach_mm = min(PROBE_MM, max(0.7 * mover.room_mm, 6))
    senses = bool(exam.sensors or exam.trusts_gyro)
    for share in (0.6, -1, 1, -1.5, 1.5):
        if not senses or (share not in (0.6, -1) and findings.is_wiring_known(mover)):
            break
        _probe(exam, mover, share * reach_mm)
    if exam.ask:
        _ask_owner(exam, mover, reach_mm)

    mover.compares_views = False
    side_mm = min(SQUARE_MM, mover.turning_room_mm - 7)
    has_room = side_mm >= LEAST_SQUARE_MM and not exam.figures.has_discs
    exam.say("Driving round a small square, to measure the walls." if has_room else "Swaying.")
    found, all_round = [], False
    # Without a gyro, an encoder that counts less one way would take the square into a wall.
    may_roam = exam.trusts_gyro
    for _ in range(MOST_ROUNDS if senses else 0):
        if has_room and may_roam and _drive_square(mover, side_mm):
            all_round = True
        else:
            _sway(exam, mover)
        found = findings.weigh_figures(exam, mover)
        was_confined, may_roam = has_room and not may_roam, not findings.may_count_one_way(found)
        is_settled = not findings.is_open_question(found) and findings.is_wiring_known(mover)
        if is_settled and not (was_confined and may_roam):
            break
    if exam.figures.has_discs:
        parts.check_discs(exam)
    findings.judge(exam, mover, found, all_round)


def _axes(exam: Examination) -> tuple[int, ...]:
    return (ROUND, FORWARD) if len(exam.figures.wheels) == 2 else (ROUND, FORWARD, LEFTWARD)


def _probe(exam: Examination, mover: Mover, mm: float) -> None:
    """Out and back in each way that it can move, with no wheel going further than that."""
    for step in [mover.step_for(axis, 1.0) for axis in _axes(exam)]:
        if any(mover.move(step * mm * share / abs(step).max()) for share in (1, -1, 0.6, -0.6)):
            mover.move(mover.home_step())


def _drive_square(mover: Mover, half_mm: float) -> bool:
    """Once round to the left and once to the right. Every sensor sees every side from two
    distances, and as it only ever rolls forwards, a difference between the wheels adds up.
    """
    if not _roll_to(mover, -half_mm):
        return False
    for quarter in (0, 1, 2, 3, 4, 3, 2, 1, 0):
        if not _turn_to(mover, quarter * pi / 2):
            return False
        _roll_to(mover, half_mm)
    _roll_to(mover, 0)
    return True


def _sway(exam: Examination, mover: Mover) -> None:
    """For a robot with no room to turn round: as far as is safe, each way."""

    def go(axis: int, amount: float) -> bool:
        return any(mover.move(mover.step_for(axis, share * amount)) for share in SHARES)

    def out_and_back(axis: int, amount: float) -> None:
        before = mover.home_step()
        if go(axis, amount):
            mover.move(mover.home_step() - before)

    body = exam.profile["body"]
    nose_mm = ((body.get("front_mm") or 0) - (body.get("rear_mm") or 0)) / 2
    mover.move(mover.home_step())
    if nose_mm > 5:  # room to swing it
        go(FORWARD, -min(0.6 * nose_mm, SQUARE_MM))
    for way in (-1, 1):
        out_and_back(ROUND, way * SWAY_RAD)
    mover.move(mover.home_step())
    for axis, way in product(_axes(exam)[1:], (-1, 1)):
        out_and_back(axis, way * SQUARE_MM)


def _roll_to(mover: Mover, mm: float) -> bool:
    """Until it is that far past the middle of the cell, or as near to that as is safe."""
    place, heading = mover.pose(mover.suspects()[0])
    to_go = mm - (place * np.exp(-1j * heading)).real
    steps = (mover.step_for(FORWARD, to_go * share) for share in (1, 0.7, 0.4))
    return abs(to_go) < 3 or any(mover.move(step) for step in steps)


def _turn_to(mover: Mover, heading: float) -> bool:
    for share, look_ms in ((0.5, 0), (1, 450)):  # in two parts, with a judgement between
        turn = heading - mover.pose(mover.suspects()[0])[1]
        step = mover.step_for(ROUND, np.clip(turn * share, -1.2, 1.2))
        turned = abs(turn) < 0.06 or mover.move(step, look_ms)
        if not (turned or (_roll_to(mover, 0) and mover.move(step, look_ms))):
            return False
    return True


def _ask_owner(exam: Examination, mover: Mover, reach_mm: float) -> None:
    """About each move on which the suspects disagree."""
    assert exam.ask
    lever_mm = abs(exam.figures.to_wheels[0, ROUND])
    questions = (
        (FORWARD, "Did it roll straight, rather than turn?", lambda f, turn: abs(f) > abs(turn)),
        (FORWARD, "Did it roll forwards?", lambda f, turn: f > 0),
        (ROUND, "Did it turn to its own left?", lambda f, turn: turn > 0),
    )
    for axis, question, holds in questions:
        step = mover.step_for(axis, 1.0)
        step *= reach_mm / abs(step).max()
        moves = [(each.hypothesis, mover.body_move(each, step)) for each in mover.suspects(12)]
        says = [(each, bool(holds(move[FORWARD], move[ROUND] * lever_mm))) for each, move in moves]
        if len({answer for _, answer in says}) > 1 and mover.is_safe(step):
            exam.say("Watch the robot.")
            exam.look(1500)
            mover.move(step)
            seen = exam.ask(question)
            mover.rule_out([each for each, answer in says if answer != seen])
            mover.move(mover.home_step())
