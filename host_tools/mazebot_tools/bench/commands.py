"""Processor time for a whole command, from a new process."""

import os
import subprocess
import sys
from collections.abc import Iterator

from mazebot_tools.bench import Figure, Options

MOST_S = {"--help": 0.33, "solve mat": 0.3, "maze info mat": None, "sim mat": None}
_MAZEBOT = (sys.executable, "-c", "from mazebot_tools.cli import main; main()")


def measure(options: Options) -> Iterator[Figure]:
    for line, most_s in MOST_S.items():
        least_s = min(_time_s(line) for _ in range(2 if options.quick else 5))
        yield Figure(f"mazebot {line}", least_s, "s", at_most=most_s)


def _time_s(line: str) -> float:
    def spent_s() -> float:
        times = os.times()
        return times.children_user + times.children_system

    before_s = spent_s()
    subprocess.run([*_MAZEBOT, *line.split()], check=True, capture_output=True)
    return spent_s() - before_s
