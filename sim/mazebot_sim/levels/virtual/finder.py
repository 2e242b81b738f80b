"""Finds the MicroPython interpreter on this computer."""

import os
import shutil
import subprocess
import sys
from functools import cache
from typing import NamedTuple

from mazebot_sim.errors import NotInstalled

OLDEST = (1, 25)
HOW_TO_INSTALL = (
    "Install MicroPython 1.25 or later (`conda install -c conda-forge micropython`, "
    "`brew install micropython`, or on Debian 13 `apt install micropython`), "
    "and put it on PATH or name it in the variable MICROPYTHON."
)


class Facts(NamedTuple):
    version: tuple[int, ...]
    mpy: int  # which .mpy files it loads
    bits: int  # in a pointer


def find_micropython() -> str:
    """The program that MICROPYTHON names, or else `micropython` on PATH."""
    if sys.platform == "win32":
        raise NotInstalled("The virtual robot needs Linux or macOS. On Windows, run it inside WSL.")
    named = os.environ.get("MICROPYTHON")
    program = shutil.which(named or "micropython")
    if program is None:
        what = (
            f"MICROPYTHON is {named}, which is not a program" if named else "no micropython found"
        )
        raise NotInstalled(f"{what}. {HOW_TO_INSTALL}")
    if facts_about(program).version < OLDEST:
        raise NotInstalled(f"{program} is too old, or is not MicroPython. {HOW_TO_INSTALL}")
    return program


@cache
def facts_about(program: str) -> Facts:
    ask = "import struct; from sys import implementation as it; "
    ask += "print(8 * struct.calcsize('P'), it._mpy, *it.version[:3])"
    try:
        answer = subprocess.run(
            [program, "-c", ask], stdin=subprocess.DEVNULL, capture_output=True, timeout=30
        )
        bits, mpy, *version = map(int, answer.stdout.split())
    except (OSError, ValueError, subprocess.TimeoutExpired):  # it is some other program
        return Facts((), 0, 0)
    return Facts(tuple(version), mpy, bits)
