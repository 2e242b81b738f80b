"""The ways in which the robot gives up. Each message tells its owner what to do."""

import io
import sys

bugs_shown = 0  # `mazebot run` reads this, and fails if it is not 0


class Stopped(Exception):
    """The robot stopped itself, or a limit did."""


class Lost(Stopped):
    """The walls do not fit where the robot believes that it is."""


class HardwareError(Stopped):
    """A part is missing, miswired or broken.

    The message is for people. For programs, `part` names the part and `fault` what ails it.
    """

    def __init__(self, message: str = "", part: str = "", fault: str = "") -> None:
        super().__init__(message)
        self.part = part
        self.fault = fault


def reason_of(error: BaseException) -> str:
    """For the log of a program that this ended."""
    return str(error) or "The program was stopped (%s)." % type(error).__name__


def show_bug(error: BaseException) -> str:
    """Print the traceback of an error that nobody meant. Turn the motors off first.

    Returns its place, as in " (mine.py, line 3)", for a robot with no computer to store.
    """
    global bugs_shown
    print_exception = getattr(sys, "print_exception", None)
    if not print_exception:  # CPython, where the simulator names the place
        return ""
    bugs_shown += 1
    traceback = io.StringIO()
    print_exception(error, traceback)
    print(traceback.getvalue(), end="")
    frames = traceback.getvalue().split('  File "')[1:]
    if not frames:  # a full heap leaves no room for them
        return ""
    file, _, rest = frames[-1].partition('", ')
    return " (%s, %s)" % (file, rest.split("\n")[0].split(",")[0])
