"""The files that make a board a robot. `mazebot deploy` and the simulator copy the same ones."""

import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from hashlib import sha256
from modulefinder import ModuleFinder
from pathlib import Path

import mpy_cross

from mazebot_sim.errors import InputError
from mazebot_sim.levels.board_settings import architecture_of as architecture_of
from mazebot_sim.levels.board_settings import settings_files as settings_files
from mazebot_sim.paths import FIRMWARE, FIRMWARE_PACKAGE

LONGEST_PROGRAM_BYTES = 200_000  # more than a board has memory to compile
PACKAGE = "/lib/mazebot"
STARTUP_FILES = ("/boot.py", "/main.py")
CAPTURE = {"stderr": subprocess.PIPE, "encoding": "utf-8", "errors": "replace"}
# No program gets a robot without this module. It is copied last, so that a deploy that was cut
# short leaves a robot that refuses to start, and not one that runs half of each version.
KEYSTONE = "/lib/mazebot/board.mpy"
MACHINE_CODE_DECORATOR = re.compile(r"^ *@micropython\.(viper|native)$", re.MULTILINE)


def library_sources() -> dict[str, Path]:
    """The firmware's modules, by their place under /lib."""
    sources = {
        path.relative_to(FIRMWARE_PACKAGE.parent).as_posix(): path
        for path in sorted(FIRMWARE_PACKAGE.rglob("*.py"), key=Path.as_posix)
    }
    for name in ("API.py", "bugbot.py"):
        sources[name] = sources.pop(f"mazebot/{name}")  # top level on a board alone
    return sources


@cache
def library_files(architecture: str | None) -> dict[str, bytes]:
    """What mpy-cross makes of each module, by its path on the board, in the order of copying."""
    sources = library_sources()
    with ThreadPoolExecutor() as pool:
        made = pool.map(lambda name: compile_module(sources[name], name, architecture), sources)
    files = {f"/lib/{name[:-3]}.mpy": data for name, data in zip(sources, made, strict=True)}
    files[KEYSTONE] = files.pop(KEYSTONE)
    return files


def firmware_digest() -> str:
    """What boards/manifest.py writes into an image that it builds from these sources."""
    digest = sha256()
    for path in sorted(FIRMWARE_PACKAGE.rglob("*.py"), key=Path.as_posix):
        name = path.relative_to(FIRMWARE_PACKAGE).as_posix()
        digest.update(name.encode() + path.read_text("utf-8").encode())
    return digest.hexdigest()


def beside_image(files: dict[str, bytes]) -> dict[str, bytes]:
    """Those of these files that a board needs when the firmware is frozen into its MicroPython."""
    return {path: data for path, data in files.items() if not path.startswith(PACKAGE + "/")}


@cache
def signed_kernels() -> list[str]:
    """The modules whose machine code is wrong on a 64-bit PC, though right on a board.

    There, viper reads a negative 32-bit number as a huge one. The maze's kernels store none.
    """
    return [
        name
        for name, path in library_sources().items()
        if not name.startswith("mazebot/maze/")
        and "ptr32" in (source := path.read_text("utf-8"))
        and MACHINE_CODE_DECORATOR.search(source)
    ]


def startup_files() -> dict[str, bytes]:
    return {name: (FIRMWARE / name[1:]).read_text("utf-8").encode() for name in STARTUP_FILES}


def read_program(path: Path) -> str:
    """A user's file, as text that a board can take."""
    try:
        if path.stat().st_size > LONGEST_PROGRAM_BYTES:
            raise InputError(f"{path} is over {LONGEST_PROGRAM_BYTES // 1000} kB: too big to run.")
        source = path.read_text("utf-8-sig")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    if min(source, default=" ") < "\t":  # the REPL would take these for commands
        raise InputError(f"{path} holds control characters. Save it as UTF-8 text.")
    return source


def neighbours_of(program: Path) -> dict[str, bytes]:
    """The user's own modules that a program imports, by the paths that they get on the board."""
    folder = program.resolve().parent
    finder = ModuleFinder([str(folder)], excludes=["mazebot", "API"])  # theirs speaks only to mms
    try:
        finder.run_script(str(program))
    except (SyntaxError, ValueError):
        return {}  # running it will say what is wrong, and where
    del finder.modules["__main__"]
    if "API" in finder.badmodules and (folder / "API.py").is_file():
        print(
            "Your API.py speaks only to mms, so on a board mazebot's replaces it. "
            "Move anything that you added to it into another file.",
            file=sys.stderr,
        )
    files = [vars(module)["__file__"] or "" for module in finder.modules.values()]
    return {
        "/" + Path(file).relative_to(folder).as_posix(): read_program(Path(file)).encode()
        for file in files
        if file.endswith(".py")
    }


def compile_module(path: Path, name: str, architecture: str | None) -> bytes:
    """`name` is what tracebacks will call the file."""
    source = path.read_text("utf-8-sig")
    if architecture is None or (architecture == "x64" and name in signed_kernels()):
        source = MACHINE_CODE_DECORATOR.sub("", source)  # they then run as they do on CPython
    with tempfile.TemporaryDirectory() as folder:
        given, made = Path(folder, "module.py"), Path(folder, "module.mpy")
        given.write_text(source, "utf-8")
        options = [f"-march={architecture}"] if architecture else []
        compiler = mpy_cross.run(*options, "-s", name, "-o", made, given, **CAPTURE)
        complaint = compiler.communicate()[1]
        if compiler.returncode:
            complaint = " ".join(complaint.replace(str(given), name).splitlines()[1:]).strip()
            raise InputError(f"MicroPython cannot compile {path}: {complaint}")
        return made.read_bytes()
