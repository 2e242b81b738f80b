"""How well each kind of hypothesis does against a sound robot."""

from math import inf, log, radians
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from mazebot_tools.diagnosis.hypotheses import USUAL_MISTAKES
from mazebot_tools.diagnosis.recording import Array
from mazebot_tools.diagnosis.tracking import Tracker
from mazebot_tools.diagnosis.tracks import (
    CELL,
    GYRO,
    INSET,
    OFFSET,
    TRACK,
    WHEEL,
    Hypothesis,
    of_sensor,
)

# A sound part's error has a limit, which a normal prior lacks: that, and how soft it is.
TOLERANCES = {
    WHEEL: (0.045, 0.012),
    TRACK: (0.06, 0.012),
    CELL: (0.025, 0.012),
    GYRO: (0.035, 0.012),
}
OFFSET_TOLERANCE = (38, 4)
OVERLAP_MM = 2  # how soft the limit is that no block is larger than its cell
# How far from its prior a figure may be found, and still be what calibration is for.
SOUND = {
    "wheel-size": (-0.09, 0.09),
    "track": (-0.11, 0.11),
    "cell-size": (-0.085, 0.085),
    "sensor-angle": (-radians(14), radians(14)),
    "sensor-angles": (-radians(14), radians(14)),
    "sensor-offset": (-42, 39),
}


class Verdict(NamedTuple):
    hypothesis: Hypothesis
    log_odds: float
    state: Array


def verdict_on(tracker: Tracker, hypothesis: Hypothesis, evidence: float, state: Array) -> Verdict:
    """A figure that has come back to a sound one's counts as sound."""
    errors = state - tracker.priors[:, 0]
    offsets = [of_sensor(OFFSET, sensor) for sensor in range(len(tracker.figures.mounts))]
    for index, (limit, softness) in (TOLERANCES | dict.fromkeys(offsets, OFFSET_TOLERANCE)).items():
        if index not in hypothesis.figures:
            evidence -= 0.5 * (max(abs(errors[index]) - limit, 0) / softness) ** 2
    evidence -= 0.5 * (min(state[INSET] + OVERLAP_MM, 0) / OVERLAP_MM) ** 2
    if hypothesis.name in SOUND:
        errors[TRACK] /= tracker.figures.track_share
        low, high = SOUND[hypothesis.name]
        came_back = [low < errors[index] < high for index in hypothesis.figures]
        if all(came_back):
            hypothesis = tracker.hypotheses[0]
        elif any(came_back):  # then it is another hypothesis's fault
            evidence = -inf
    if hypothesis.name == "wheel-size":  # the counts in its turn may be what is wrong
        evidence += log(2)
    return Verdict(hypothesis, evidence, state)


def best_of_each_kind(found: list[Verdict]) -> list[Verdict]:
    """The likeliest first, with their odds against the sound robot.

    A grid repeats, so two values of a figure that are far apart may both fit. It keeps both.
    """
    best: list[Verdict] = []
    for each in sorted(found, key=lambda each: -each.log_odds):
        if not any(are_alike(each, other) for other in best):
            best.append(each)
    sound = next(each.log_odds for each in best if each.hypothesis.name == "sound")
    return [each._replace(log_odds=each.log_odds - sound) for each in best]


def are_alike(one: Verdict, other: Verdict) -> bool:
    """Of one kind, and with figures that differ by less than a usual mistake."""
    if one.hypothesis.kind != other.hypothesis.kind:
        return False
    usual = USUAL_MISTAKES.get(one.hypothesis.name, inf)
    return all(abs(one.state[i] - other.state[i]) < usual for i in one.hypothesis.figures)


def centred(best: Verdict, found: list[Verdict]) -> Verdict:
    """With the mean of the states near its own, weighted by their odds.

    A sonar's beam is wide, so many angles fit alike, and the very best may be at either end.
    """
    if best.hypothesis.name not in USUAL_MISTAKES or best.log_odds == -inf:
        return best
    near = [each for each in found if are_alike(each, best)]
    chances = softmax([each.log_odds for each in near])
    return best._replace(state=chances @ np.array([each.state for each in near]))
