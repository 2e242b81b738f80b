"""What the motors and the body say of a wheel's size and a track."""

from math import log

import numpy as np
import pytest

from mazebot_sim.profiles.settings import load_changed
from mazebot_tools.diagnosis.motors import Motor, fit_motor
from mazebot_tools.diagnosis.plausibility import evidence_of_build
from mazebot_tools.diagnosis.recording import Figures, Recording
from mazebot_tools.diagnosis.tracks import TRACK, WHEEL

FIGURES = Figures.of(load_changed("pico", ["body.diameter_mm=90", "body.track_mm=76"]))
GAIN = FIGURES.profile["motors"]["mm_s_per_volt"]


def evidence(wheel=1.0, track_mm=76.0, gain_sd=0.05):
    state = np.zeros(TRACK + 1)
    state[[WHEEL, TRACK]] = log(wheel), log(track_mm / 76)
    return evidence_of_build(FIGURES, (Motor(GAIN, 0.1, 0.3, 0.0, gain_sd),) * 2, state)


def test_wheels_outside_the_body_or_far_inside_it_are_unlikely_but_possible():
    assert evidence() == pytest.approx(0)
    assert -2 < evidence(track_mm=100) < -1.5
    assert -2 < evidence(track_mm=45) < -1.5


def test_a_gain_that_is_poorly_known_says_less_of_the_wheels():
    assert evidence(wheel=1.4) < evidence(wheel=1.4, gain_sd=0.5) < 0


def motor_after(ticks):
    """A step of the duty, on a motor that is as its profile says, but 20 ms late."""
    told, time_s = FIGURES.profile["motors"], np.arange(ticks) * 0.01
    duty, lag_s, since_s = 0.2, told["lag_s"], np.maximum(time_s - 0.02, 0)
    speed = GAIN * (duty * told["supply_volts"] - told["offset_volts"])
    mm = speed * (since_s + lag_s * np.expm1(-since_s / lag_s))
    counts, none = np.rint(mm[:, None] / FIGURES.mm_per_count), np.array([])
    duties = np.full_like(counts, duty)
    return fit_motor(Recording(FIGURES, time_s, counts, duties, None, [], none, none), 0, 0)


def test_a_move_too_short_to_reach_its_speed_gives_a_modest_gain_and_admits_the_doubt():
    short, long = motor_after(15), motor_after(150)
    assert short.mm_s_per_volt == pytest.approx(GAIN, rel=0.3)
    assert short.gain_sd > 1.5 * long.gain_sd
