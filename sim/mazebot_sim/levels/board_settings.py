"""What differs from one board to the next. It needs no compiler, so a browser can run it."""

import json

from mazebot.maze.outline import Outline
from mazebot_sim.errors import InputError

# mpy-cross's names, in the order of the number that an interpreter gives for itself.
ARCHITECTURES = (
    None,
    *("x86", "x64", "armv6", "armv6m", "armv7m", "armv7em", "armv7emsp", "armv7emdp"),
    *("xtensa", "xtensawin", "rv32imc"),
)
LONGEST_SIDE = 32  # cells; the maps and the flood of a larger maze outgrow the heap


def architecture_of(mpy: int) -> str | None:
    """From a board's `sys.implementation._mpy`. None if we cannot make machine code for it."""
    number = mpy >> 10 & 0xF
    return ARCHITECTURES[number] if number < len(ARCHITECTURES) else None


def settings_files(profile: dict, outline: Outline) -> dict[str, bytes]:
    if max(outline.width, outline.height) > LONGEST_SIDE and not outline.seeks:
        raise InputError(
            f"The maze is {outline.width} x {outline.height} cells, and a board has memory for "
            f"{LONGEST_SIDE} x {LONGEST_SIDE} at most."
        )
    return {
        "/robot/profile.json": json.dumps(profile, separators=(",", ":")).encode(),
        "/robot/outline.json": json.dumps(outline.to_dict()).encode(),
    }
