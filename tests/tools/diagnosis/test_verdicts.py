"""From many fits of one figure to the values that are worth naming."""

from math import degrees, radians

import numpy as np
import pytest

from mazebot_tools.diagnosis.explain import is_convincing
from mazebot_tools.diagnosis.tracks import ANGLE, Hypothesis
from mazebot_tools.diagnosis.verdicts import Verdict, best_of_each_kind, centred

SOUND = Verdict(Hypothesis(), 0.0, np.zeros(ANGLE + 1))


def turned(deg, log_odds):
    state = SOUND.state.copy()
    state[ANGLE] = radians(deg)
    return Verdict(Hypothesis("sensor-angle", 0, figures={ANGLE: (0, 1)}), log_odds, state)


def test_two_values_that_are_far_apart_are_both_kept():
    found = best_of_each_kind([SOUND, turned(40, 9), turned(45, 8), turned(130, 10)])
    assert [round(degrees(each.state[ANGLE])) for each in found] == [130, 40, 0]


def test_of_many_angles_that_fit_alike_the_middle_is_given():
    found = [turned(25, 10.01), *(turned(deg, 10) for deg in (30, 35, 40, 45)), turned(130, 10)]
    assert degrees(centred(found[0], found).state[ANGLE]) == pytest.approx(35, abs=0.1)


def test_a_run_that_arrived_needs_far_more_evidence_to_blame_the_cell():
    cell = Verdict(Hypothesis("cell-size"), 12.0, SOUND.state)
    assert is_convincing(cell, failed=True, arrived=False)
    assert is_convincing(cell, failed=False, arrived=False)  # it found no route
    assert not is_convincing(cell, failed=False, arrived=True)
    assert is_convincing(cell._replace(log_odds=60.0), failed=False, arrived=True)
    assert is_convincing(turned(30, 12.0), failed=False, arrived=True)
