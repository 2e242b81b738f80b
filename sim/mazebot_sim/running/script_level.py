"""How much of the real stack a script needs, to judge by what it imports."""

from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from mazebot_sim.errors import InputError
from mazebot_sim.programs.program import Program
from mazebot_sim.running.script import read_script

NEED_PINS = {"machine", "rp2", "micropython"}
NEED_MICROPYTHON = {"framebuf"}


def level_for_script(script: str | Path | Program, level: str) -> str:
    """That level, or a lower one."""
    program = script if isinstance(script, Program) else read_script(script)
    imports = _imports_of(program)
    if imports & NEED_MICROPYTHON and not isinstance(script, Program):
        return "micropython"
    # The classroom page has no pins level, and there the import fails in the usual way.
    if level == "hal" and imports & NEED_PINS and find_spec("mazebot_sim.levels.pins"):
        return "pins"
    return level


def _imports_of(program: Program) -> set[str]:
    """With those of the files beside it that it imports."""
    folder, found, waiting = Path(program.name).parent, set(), set(program.imports)
    while waiting:
        found.add(name := waiting.pop())
        if (path := folder / f"{name}.py").is_file():
            with suppress(InputError):  # running it will say what is wrong, and where
                waiting |= read_script(path).imports - found
    return found
