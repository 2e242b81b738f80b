"""What a command costs before it has begun, and what it shows while it works."""

import io
import subprocess
import sys
import threading

import pytest

from mazebot_tools.cli import COMMANDS
from mazebot_tools.options import progress

RUN = """
import atexit, sys
atexit.register(lambda: print("LOADED", *sys.modules))
from mazebot_tools.cli import main
main()
"""


@pytest.mark.parametrize("line", ["--help", "solve mat"])
def test_a_quick_command_imports_nothing_slow(line):
    output = subprocess.check_output([sys.executable, "-c", RUN, *line.split()], text=True)
    said, loaded = output.split("LOADED")
    assert not {"mazebot_sim.profiles", "rich", "PIL", "mazebot.robot"}.intersection(loaded.split())
    if line == "--help":
        described = {row.split()[0] for row in said.splitlines() if len(row.split()) > 2}
        assert described >= set(COMMANDS)


def test_a_long_job_shows_progress_in_a_terminal(monkeypatch):
    shown = threading.Event()

    class Terminal(io.StringIO):
        def isatty(self):
            return True

        def flush(self):
            if "1 of 2" in self.getvalue():
                shown.set()

    monkeypatch.setattr(progress, "_AFTER_S", 0)
    monkeypatch.setattr(sys, "stderr", Terminal())
    for _ in progress.counting_runs("ab", 2):
        assert shown.wait(60)
    assert sys.stderr.getvalue().endswith(" \r")
