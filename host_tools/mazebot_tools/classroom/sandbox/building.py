"""Makes the sandbox's folder, once: Pyodide, and our Python without the tasks' answers."""

import hashlib
import shutil
from functools import partial
from pathlib import Path
from typing import NamedTuple

from mazebot_tools.classroom.out_of_reach import ANSWERS
from mazebot_tools.web import tools
from mazebot_tools.web.python_files import PYODIDE_FILES, python_files

GUEST = Path(__file__).with_name("guest.mjs")
DENO_SETTINGS = {"DENO_NO_UPDATE_CHECK": "1", "DENO_NO_PACKAGE_JSON": "1", "NO_COLOR": "1"}


class Command(NamedTuple):
    words: list[str]
    folder: Path | None = None  # to run in; a new and empty one, if none is named


def sandbox_command(on_robot: bool) -> Command:
    """Deno allows nothing that is not named: no writing, network, environment or subprocess."""
    mode = "robot" if on_robot else "grid"
    files = {name: data for name, data in python_files().items() if not ANSWERS.search(name)}
    recipe = hashlib.sha256(tools.node_modules().parent.name.encode() + GUEST.read_bytes())
    for name, data in files.items():
        recipe.update(name.encode() + data)
    folder = tools.cached(f"{mode}_sandbox", recipe.digest(), partial(_build, mode, files))
    tools.keep_newest(folder)
    return Command([*_deno(), GUEST.name, mode], folder)


def _deno() -> list[str]:
    return [
        *(tools.deno(), "run", "--no-prompt", "--no-config", "--no-lock", "--no-code-cache"),
        *("--no-remote", "--no-npm", "--deny-import", "--allow-read=."),
        "--v8-flags=--disallow-code-generation-from-strings",  # so Python can write no JavaScript
    ]


def _build(mode: str, files: dict[str, bytes], folder: Path) -> None:
    for name in (*PYODIDE_FILES, "pyodide.mjs", "pyodide-lock.json"):
        shutil.copy(tools.node_modules() / "pyodide" / name, folder)
    for name, data in files.items():
        path = folder / "python" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    shutil.copy(GUEST, folder)
    command = *_deno(), "--allow-write=.", GUEST.name
    settings = DENO_SETTINGS | {"DENO_DIR": str(folder.parent / "deno")}
    tools.run("Preparing the sandbox", *command, mode, "prepare", cwd=folder, **settings)
    if mode == "grid":  # all that it needs is in the saved memory
        shutil.rmtree(folder / "python")
