"""`mazebot mark` in its sandbox: the wait for a class of thirty, on five contest mazes."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from mazebot_tools.bench import Figure, Options
from mazebot_tools.classroom.reports import report_of
from mazebot_tools.classroom.sandbox.building import sandbox_command
from mazebot_tools.classroom.task_file import read_task
from mazebot_tools.classroom.tasks import TASKS
from mazebot_tools.commands.mark import mark_all

TASK = """
format = 1
title = "Flood fill"
pass.method = "flood"
[[maze]]
generate = {{ style = "contest", width = 16, seeds = {seeds} }}
"""
ORDERS = ("NESW", "ENSW", "WSEN", "SWNE")
# Of each ten pupils, these three go wrong. The rest flood the whole maze again at each new wall.
WRONG = {3: TASKS["left-hand"].answer, 6: "n = 0\nwhile True:\n    n += 1", 9: "def solve(mouse:"}


def measure(options: Options) -> Iterator[Figure]:
    pupils = options.count(30, 4)
    task = read_task(TASK.format(seeds=[*range(options.seed, options.seed + 5)]).encode(), "task")
    command = sandbox_command(on_robot=False)  # made once for each install, so it is not timed
    with tempfile.TemporaryDirectory() as folder:
        files = {str(pupil): Path(folder, f"{pupil}.py") for pupil in range(pupils)}
        for pupil, path in enumerate(files.values()):
            right = TASKS["flood"].answer.replace("NESW", ORDERS[pupil % len(ORDERS)])
            path.write_text(WRONG.get(pupil % 10, right), "utf-8")
        began_s, used_s, true_marks = time.monotonic(), _processor_s(), 0
        for pupil, mark in enumerate(mark_all(files, task, command, task.limit_s)):
            report_of(mark, task)
            true_marks += mark.passed == (pupil % 10 not in WRONG)
    name = f"{pupils} pupils on five 16 x 16 mazes, with reports"
    yield Figure(name, time.monotonic() - began_s, "s", at_most=120)
    yield Figure("the processor's time for that, over all cores", _processor_s() - used_s, "s")
    yield Figure("marks that are right", true_marks, at_least=pupils)


def _processor_s() -> float:
    return sum(psutil.Process().cpu_times()[:4])  # this process's, and its finished children's
