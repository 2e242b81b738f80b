"""Counts the firmware's nested calls, since CPython has room for more than an RP2 has."""

import sys
from traceback import walk_stack

from mazebot.control.loop import Loop
from mazebot_sim.paths import FIRMWARE

# An RP2's stack holds 29, and a timer on top. A tick takes 8, and the program's own file 1.
MOST_CALLS_BELOW_A_TICK = 20


class CallDepth:
    def __init__(self, monkeypatch):
        self._deepest = []
        turn_over = Loop._turn_over

        def counted(*args):
            codes = [frame.f_code for frame, _ in walk_stack(sys._getframe())]
            names = [code.co_name for code in codes if code.co_filename.startswith(str(FIRMWARE))]
            if "_stand_in" not in names:  # the timer measures the stack for itself
                self._deepest = max(self._deepest, names, key=len)
            turn_over(*args)

        monkeypatch.setattr(Loop, "_turn_over", counted)

    def check(self):
        assert 5 < len(self._deepest) <= MOST_CALLS_BELOW_A_TICK, " < ".join(self._deepest)
