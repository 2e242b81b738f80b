"""What a program finds round it on a board, and not on a PC: `time`, `bugbot`, and no keyboard."""

import builtins
import select
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

from mazebot import bugbot
from mazebot.errors import Stopped
from mazebot_sim.mms.api import api_for

NO_KEYBOARD = (
    "input() waits for an answer, and a robot has no keyboard. Put the answer in the program."
)
# Run on a board before the program. Nothing is typed to one there, so it would wait for ever.
REFUSE_INPUT = f"def input(prompt=''):\n    raise RuntimeError({NO_KEYBOARD!r})"
PIPE_PATIENCE_S = 1.0


def board_builtins(
    sleep: Callable[[float], None],
    now_s: Callable[[], float],
    modules: Mapping[str, Any] | None = None,
    folder: Path | None = None,
) -> dict[str, Any]:
    """With these, the program's own `import time` gives the robot's time, and not the PC's.

    So it is with the board's other `modules`, and for the files in the program's `folder`.
    """
    functions = dict.fromkeys(("time", "monotonic", "perf_counter"), now_s) | {
        "sleep": sleep,
        "sleep_ms": lambda ms: sleep(ms / 1e3),
        "sleep_us": lambda us: sleep(us / 1e6),
        "ticks_ms": lambda: int(now_s() * 1e3),
        "ticks_us": lambda: int(now_s() * 1e6),
        "ticks_add": lambda ticks, more: ticks + more,
        "ticks_diff": lambda later, earlier: later - earlier,
    }
    board_time = SimpleNamespace(**vars(time) | functions)

    ours = {"time": board_time, "utime": board_time, **(modules or {})}

    def load(name: str, *args: Any, **kwargs: Any) -> Any:
        if name in ours:
            return ours[name]
        if folder and name not in sys.modules and (path := folder / f"{name}.py").is_file():
            spec = find_spec(name)
            if spec and spec.loader and spec.origin == str(path):
                module = sys.modules[name] = module_from_spec(spec)
                vars(module)["__builtins__"] = given
                spec.loader.exec_module(module)
        return __import__(name, *args, **kwargs)

    given = vars(builtins) | {"__import__": load, "input": _input}
    return given


@contextmanager
def as_on_a_board(path: Path) -> Iterator[None]:
    """`bugbot` and `API` exist for this long only, and so do the modules beside the program."""
    folder, before = path.resolve().parent, set(sys.modules)
    sys.modules.update(bugbot=bugbot, API=api_for(folder))
    try:
        with (
            patch.object(sys, "path", [*sys.path, str(folder)]),
            patch.object(sys, "argv", [str(path)]),
        ):
            yield
    finally:
        sys.modules.pop("bugbot", None)
        sys.modules.pop("API", None)
        for name in set(sys.modules) - before:
            if Path(getattr(sys.modules[name], "__file__", None) or "").parent == folder:
                del sys.modules[name]


def _input(prompt: object = "") -> str:
    """Answers that were piped in are read. Nothing else is waited for."""
    try:
        if not sys.stdin.isatty() and (
            sys.platform == "win32" or select.select([sys.stdin], [], [], PIPE_PATIENCE_S)[0]
        ):
            return input(prompt)
    except (EOFError, OSError, ValueError):
        pass
    raise Stopped(NO_KEYBOARD)
