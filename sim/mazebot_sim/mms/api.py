"""The module `API` that a program for mms gets in the simulator."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from types import ModuleType
from typing import Any

from mazebot import API
from mazebot.modes.walk.walk import Walk
from mazebot_sim.mms.ending import Ending

_ANSWERED = ("move", "turn", "wall", "wasReset")


def api_for(folder: Path) -> ModuleType:
    """Ours, over the program's own API.py, whose owner may have added functions to it."""
    module, own = ModuleType("API"), folder / "API.py"
    ending: Ending | None = None

    def ending_in_time(function: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(function)
        def call(*args: Any, **kwargs: Any) -> Any:
            nonlocal ending
            if Walk.current:
                ending = ending or Ending(Walk.current.mouse)
                if ending.has_come():
                    raise SystemExit
            return function(*args, **kwargs)

        return call

    ours = {
        name: ending_in_time(value) if name.startswith(_ANSWERED) else value
        for name, value in vars(API).items()
        if not name.startswith("_")
    }
    if own.is_file():
        exec(compile(own.read_bytes(), own, "exec"), vars(module))
    vars(module).update(ours)
    return module
