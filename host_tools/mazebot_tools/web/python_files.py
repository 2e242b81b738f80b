"""The Python that runs under Pyodide: in the page, and in the sandbox of `mazebot mark`."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

import mazebot_sim
import mazebot_tools
from mazebot_sim.paths import BOARDS, FIRMWARE, FIRMWARE_PACKAGE
from mazebot_tools.web import tools

PYODIDE_FILES = ("pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip")
# Of our Python, what a browser has no use for, and what a pupil should not find.
NOT_FOR_THE_BROWSER = re.compile(
    r"mazebot_tools/(advice|bench|classroom/answers|commands|diagnosis|link|pictures)/"
    r"|mazebot_tools/web/(?!__init__|blocks)"
    r"|mazebot_sim/levels/(chip|pins|virtual/(?!finder|__init__))"
    r"|mazebot/(drivers|modes/doctor)/"
    r"|pydantic/v1/|\.dist-info/|\.pyi$"
)


def python_files() -> dict[str, bytes]:
    """Laid out as an installed mazebot is."""
    files = {name: source.read_bytes() for name, source in sources()}
    for wheel_path in tools.wheels():
        with zipfile.ZipFile(wheel_path) as wheel:
            files |= {name: wheel.read(name) for name in wheel.namelist() if name[-1] != "/"}
    return {name: data for name, data in files.items() if not NOT_FOR_THE_BROWSER.search(name)}


def sources() -> Iterator[tuple[str, Path]]:
    folders = {
        "mazebot": FIRMWARE_PACKAGE,
        "mazebot_sim": Path(mazebot_sim.__file__).parent,
        "mazebot_tools": Path(mazebot_tools.__file__).parent,
        "mazebot_data/boards": BOARDS,
        "mazebot_data/firmware/demos": FIRMWARE / "demos",
    }
    for name, folder in folders.items():
        for path in sorted(folder.rglob("*")):
            within = path.relative_to(folder)
            if path.is_file() and not {"__pycache__", "node_modules"} & set(within.parts):
                yield f"{name}/{within.as_posix()}", path
    for name in ("boot.py", "main.py"):
        yield f"mazebot_data/firmware/{name}", FIRMWARE / name
