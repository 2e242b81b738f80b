"""When a range was true, which is not when it was read."""

import numpy as np

from mazebot_sim.profiles import load_profile
from mazebot_tools.diagnosis.course import course_of
from mazebot_tools.diagnosis.recording import Figures, Ranges, Recording

BUDGET_S = 0.033


def test_a_sample_that_waited_for_a_busy_loop_is_put_back_to_when_it_was_taken():
    ticks = np.arange(0, 4, 0.01)
    read_s, taken_s, ready_s = [], [], 0.02
    for tick in ticks[(ticks % 0.4) < 0.3]:  # it does not poll for a quarter of the time
        if tick >= ready_s:
            read_s.append(tick)
            taken_s.append(ready_s - BUDGET_S / 2)
            ready_s += BUDGET_S * (1 + (tick - ready_s) // BUDGET_S)
    rolled = np.outer(ticks, [200, 200])
    ranges = [Ranges(np.array(read_s), np.full(len(read_s), 100.0))]
    figures, none = Figures.of(load_profile("pico")), np.array([])
    course = course_of(Recording(figures, ticks, rolled, rolled, None, ranges, none, none), rolled)
    assert max(np.subtract(read_s, taken_s)) > 0.08
    assert abs(course.times_s[course.moments] - taken_s).max() < 0.008
