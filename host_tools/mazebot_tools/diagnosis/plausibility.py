"""Holds a fitted wheel and track against the rest of the profile.

A turn shows only the wheel's size over the track. The motors' speed and the body's width bear on
one each, so they part the two when a run has no straight with a wall in sight.
"""

from math import exp, log
from statistics import fmean

from mazebot_tools.diagnosis.motors import Motor
from mazebot_tools.diagnosis.recording import Array, Figures
from mazebot_tools.diagnosis.tracks import TRACK, WHEEL

GAIN_SD = 0.25  # of the logarithm of a motor's speed per volt, about its profile's
# The track over the body's width. The body holds the tyres, which are as a rule at its sides.
USUAL_SPAN, NARROWER_SD, WIDER_SD = (0.8, 0.95), 0.1, 0.04
ODD_BODY = 0.15  # the odds of any other span: whoever mistook the track may mistake the width too


def evidence_of_build(figures: Figures, motors: tuple[Motor, ...], state: Array) -> float:
    """The logarithm of how plausible a robot with that state is: 0 at best."""
    return _of_motors(figures, motors, state[WHEEL]) + _of_body(figures, state[TRACK])


def _of_motors(figures: Figures, motors: tuple[Motor, ...], log_wheel: float) -> float:
    """Wheels that are larger than the profile says seem to have slow motors."""
    told = figures.profile["motors"]["mm_s_per_volt"]
    miss = fmean(log(motor.mm_s_per_volt / told) for motor in motors) + log_wheel
    variance = GAIN_SD**2 + fmean(motor.gain_sd**2 for motor in motors)
    return -2 * log(1 + miss**2 / variance / 4)  # a profile's figure may be a guess


def _of_body(figures: Figures, log_lever: float) -> float:
    span, (least, most) = figures.true_track_mm(log_lever) / figures.width_mm, USUAL_SPAN
    miss = max((least - span) / NARROWER_SD, (span - most) / WIDER_SD, 0)
    return log(ODD_BODY + (1 - ODD_BODY) * exp(-0.5 * miss**2))
