"""All that the page shows before Python has loaded. page/src/catalogue.ts has its shape."""

import inspect
import re
from types import ModuleType
from typing import Any

from mazebot import cells, lesson
from mazebot.maze.outline import MAT_CELL_MM
from mazebot_sim.errors import InputError
from mazebot_sim.mazes import BUILT_IN, parse_maze
from mazebot_sim.profiles import built_in_names, check_fit, load_profile
from mazebot_tools.classroom.hidden import maze_called
from mazebot_tools.classroom.page_mazes import describe_maze
from mazebot_tools.classroom.recording import still_scene
from mazebot_tools.classroom.service import describe_task
from mazebot_tools.classroom.tasks import PLAYGROUND, TASK_MAZES, TASKS
from mazebot_tools.replay.page import page_data, render_page

WORLDS = {
    "ideal": "No errors at all",
    "typical": "The small errors of a well-built robot",
    "rough": "A robot just built, and not yet tuned",
    "home": "Sticky motors, and boxes of all colours set askew",
    "wild": "Odd motors, odd floors and dark walls",
}
DATA_SLOT = "{{data}}"


def catalogue() -> dict[str, Any]:
    mazes = [maze_called(name) for name in (*BUILT_IN, *TASK_MAZES)]
    return {
        "tasks": [describe_task(task) for task in (*TASKS.values(), PLAYGROUND)],
        "mazes": [describe_maze(maze) for maze in mazes],
        "namedMazes": BUILT_IN,
        "stills": {
            maze.name: [page_data(still_scene(maze, known)) for known in (False, True)]
            for maze in mazes
        },
        "boards": [_board(name) for name in built_in_names()],
        "worlds": WORLDS,
        "calls": {"cells": _calls(cells), "lesson": _calls(lesson)},
        "replay": _empty_replay(),
    }


def _board(name: str) -> dict[str, Any]:
    """`cellMm` is the cell that it needs, if a mat's is too small for it."""
    profile = load_profile(name)
    try:
        check_fit(profile, parse_maze("S G").outline)
        cell_mm = None
    except InputError:
        cell_mm = 2 * MAT_CELL_MM
    stated = re.search(r"mats with (\d+) mm cells", profile["about"])
    return {
        "name": name,
        "about": profile["about"],
        "cellMm": int(stated[1]) if stated else cell_mm,
    }


def _calls(module: ModuleType) -> list[dict[str, str]]:
    functions = [getattr(module, name) for name in module.__all__]
    return [
        {
            "name": function.__name__,
            "takes": ", ".join(
                str(each.replace(annotation=each.empty))
                for each in inspect.signature(function).parameters.values()
            ),
            "about": (inspect.getdoc(function) or "").partition("\n\n")[0],
        }
        for function in sorted(functions, key=lambda each: each.__code__.co_firstlineno)
    ]


def _empty_replay() -> str:
    """The one replay page, with a slot where a run's data goes."""
    page = render_page(still_scene(maze_called("mat"), True))
    return re.sub(r'(?s)(id="data">).*?(?=</script>)', rf"\1{DATA_SLOT}", page, count=1)
