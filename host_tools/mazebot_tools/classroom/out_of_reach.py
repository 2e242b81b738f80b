"""Takes the answers out of a Python that is about to run a program for its mark."""

import re
import sys
from pathlib import Path
from typing import Any

import mazebot
from mazebot.maze import route
from mazebot.maze.flood import Flood

# The files that solve a task, or say how one is marked.
ANSWERS = re.compile(
    r"mazebot/solvers/(?!__init__|planned|caution)"
    r"|mazebot_tools/classroom/(answers|starts|checks|hidden|marking|rules|tasks)\b"
    r"|lazy_flood|/demos/"
)


def delete_answers(job: dict[str, Any]) -> None:
    """From the page's own copy of mazebot, and never from an installed one."""
    if sys.platform != "emscripten":
        return
    for path in Path(mazebot.__file__).parents[1].glob("mazebot*/**/*.py*"):
        # A robot needs its own planning, but the grid can do without.
        is_planning = path.parent.name == "maze" and path.stem in ("route", "flood")
        if ANSWERS.search(path.as_posix()) or (is_planning and not job["robot"]):
            path.unlink()
    for name in [name for name in sys.modules if ANSWERS.search(name.replace(".", "/"))]:
        package, _, module = name.rpartition(".")
        vars(sys.modules.pop(name)).clear()
        vars(sys.modules[package]).pop(module, None)
    disable_answers(job)


def disable_answers(job: dict[str, Any]) -> None:
    """Two of them are parts of modules that a run needs."""
    del route.shorten
    if not (job["robot"] or job["may_use_flood"]):
        del Flood.fill
