"""Works out what went wrong in a run, from its log."""

import struct
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from mazebot.storage.store import WAS_RESET
from mazebot_sim.errors import InputError
from mazebot_sim.mazes import Maze
from mazebot_tools.diagnosis import symptoms
from mazebot_tools.diagnosis.causes import Cause, causes_of, wiring_causes
from mazebot_tools.diagnosis.course import course_of
from mazebot_tools.diagnosis.hypotheses import (
    FAULT,
    lost_counts,
    wirings,
    wrong_figures,
    wrong_starts,
)
from mazebot_tools.diagnosis.motors import Motor, Pairing, fit_motor, likely_pairings, travel_mm
from mazebot_tools.diagnosis.plausibility import evidence_of_build
from mazebot_tools.diagnosis.recording import Figures, Recording, unpack
from mazebot_tools.diagnosis.tracking import Tracker
from mazebot_tools.diagnosis.tracks import Hypothesis
from mazebot_tools.diagnosis.verdicts import Verdict
from mazebot_tools.diagnosis.weighing import weigh
from mazebot_tools.replay.log import Log, printable, went_wrong

# The log of the odds at which a cause is named. A sound robot seldom fails, so a failure is
# itself evidence, and a run that went well needs more.
CONVINCING_IF_FAILED, CONVINCING = -1.0, 1.0
# Another cell size redraws every wall, and so can fit a skid. With a wrong one few runs arrive.
CONVINCING_CELL = 30.0
ONLY_IF_FAILED = (
    "sensor-place",
    "sensor-offset",
    "wrong-start",
    "encoder-skips",
    "encoder-one-way",
)
LEAST_TICKS = 10
MOST_READINGS = 900  # in each stretch, which bounds the time
MOST_WIRINGS = 200
TAIL_WEIGHT = 0.5  # the last seconds begin from the robot's own belief, which may be wrong


@dataclass(frozen=True)
class Explanation:
    causes: list[Cause]  # the likeliest first
    log: Log
    recording: Recording | None = None
    motors: tuple[Motor, ...] = ()
    fit: Verdict | None = None  # the robot as the first cause has it, or as sound


def explain(run: Log, maze: Maze | None = None, name: str = "the run log") -> Explanation:
    """`maze` has the true walls. Raises InputError if the log is too old or too short."""
    stretches, ending = _stretches(run, name), run.ending
    failed = went_wrong(run)
    causes = [symptoms.reset(run)] if ending and ending.reason == WAS_RESET else []
    causes += symptoms.weak_battery(run, stretches)
    said = f" It said: {printable(ending.reason)}" if ending and ending.reason else ""
    too_short = InputError(f"{name} is too short to explain, as the robot hardly moved.{said}")
    if not stretches or len(stretches[0].time_s) < LEAST_TICKS:
        if causes:
            return Explanation(causes, run)
        raise too_short

    first = stretches[0]
    wheels = range(len(first.figures.wheels))
    pairings = likely_pairings(first)
    pairing = pairings[0]
    if failed and pairing.motors == list(wheels):
        causes += symptoms.silent_parts(stretches[-1])
    if causes:
        return Explanation(causes, run, first)
    motors = tuple(fit_motor(first, e, pairing.motors[e], pairing.signs[e]) for e in wheels)
    if failed and (causes := _miswiring(run, first, pairings, maze)):
        return Explanation(causes, run, first, motors)

    course, sound = course_of(first, travel_mm(first), MOST_READINGS), Hypothesis()
    hypotheses = [sound, *wrong_figures(sound, first), *lost_counts(sound, first.figures)]
    hypotheses += wrong_starts(sound, run.outline, maze) if failed else []
    hypotheses = [each for each in hypotheses if failed or each.name not in ONLY_IF_FAILED]
    tracker = Tracker(first.figures, run.outline, hypotheses, maze)
    tracker.follow(course)
    found = weigh(tracker, course, failed, partial(evidence_of_build, first.figures, motors))
    fit = next((each for each in found if each.hypothesis is not sound), found[0])
    if is_convincing(fit, failed, arrived=bool(ending and ending.outcome == "goal")):
        since_s = tracker.led_since(fit.hypothesis)
        causes = [replace(c, time_s=since_s) for c in causes_of(found, first.figures, run.outline)]
    else:
        fit = next(each for each in found if each.hypothesis.name == "sound")
        causes = (
            symptoms.skid(stretches[-1], _last_knock_s(run, stretches, tracker)) if failed else []
        )
    if not causes and first.duties.any(axis=1).sum() < LEAST_TICKS:
        raise too_short
    if failed:
        causes += symptoms.slow_loop(stretches)
    return Explanation(causes, run, first, motors, fit)


def is_convincing(fit: Verdict, failed: bool, arrived: bool) -> bool:
    name = fit.hypothesis.name
    least = CONVINCING_CELL if arrived and name == "cell-size" else CONVINCING
    return name != "sound" and fit.log_odds > (CONVINCING_IF_FAILED if failed else least)


def _stretches(run: Log, name: str) -> list[Recording]:
    if run.header.profile is None:
        raise InputError(
            f"{name} is from an older mazebot, which did not record what `explain` needs."
            " Run `mazebot deploy`, and run the robot again."
        )
    try:
        figures = Figures.of(run.header.profile, run.header.calibration)
        figures.check()
        return unpack(run.trace, figures)
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, struct.error):
        raise InputError(f"{name} does not follow the format of a run log") from None


def _miswiring(
    run: Log, recording: Recording, pairings: list[Pairing], maze: Maze | None
) -> list[Cause]:
    """The wheels tell of some wrong wires by themselves; the rest need the gyro or the walls."""
    likely = [(each, pairing) for pairing in pairings for each in wirings(recording, *pairing)]
    likely.sort(key=lambda pair: -pair[0].log_prior)
    agrees = likely[0][0].log_prior == 0
    if agrees:  # then a wrong figure is likelier than three wrong wires
        likely = [pair for pair in likely if pair[0].log_prior > 2.1 * FAULT]
    hypotheses = [hypothesis for hypothesis, _ in likely[:MOST_WIRINGS]]
    tracker = Tracker(recording.figures, run.outline, hypotheses, maze)
    tracker.follow(
        course_of(recording, travel_mm(recording, pairings[0].motors), MOST_READINGS // 3)
    )
    tracks, evidence = tracker.tracks, {}
    for row in np.argsort(-tracks.evidence):
        evidence.setdefault(tracks.hypothesis[row], float(tracks.evidence[row]))
    best = max(evidence.values())
    # Without a gyro it takes more to convince, as a miswired robot could not have got far.
    gone_s = np.sum(recording.dt_s * ~recording.at_rest)
    if agrees and best - evidence[0] < (
        2 + 5 * gone_s if recording.gyro_dps is None else 0.5 + 10 * max(gone_s - 1.2, 0)
    ):
        return []
    rivals = [(*likely[index], each - best) for index, each in evidence.items() if each > best - 4]
    return wiring_causes(rivals[:3], recording.figures)


def _last_knock_s(run: Log, stretches: list[Recording], tracker: Tracker) -> float:
    """`tracker` has followed the first stretch. The last begins from the robot's own belief."""
    for later in stretches[1:][-1:]:
        for sample in run.samples:
            if later.time_s[0] <= sample.time_s < later.time_s[-1] - 0.5:
                rest = later.between(sample.time_s - 0.005)
                tracker.resume_at(sample.x_mm, sample.y_mm, sample.heading_rad)
                tracker.follow(course_of(rest, travel_mm(rest), MOST_READINGS // 2), TAIL_WEIGHT)
                break
    return tracker.last_knock_s()
