"""Each chip's own facts and start-up, which take more heap than all the code that reads it.

So these modules are imported for a start, and dropped after it. They reach the board only
through the bus that they are given.
"""

from mazebot.heap import unload

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def start_chip(chip: str, *arguments: object) -> "Any":
    """Returns what its reader needs to know of it. It blocks, and raises HardwareError."""
    prefix, name = __name__ + ".", chip.upper()
    try:
        return getattr(__import__(prefix + chip, None, None, (name,)), name)(*arguments).start()
    finally:
        unload(prefix)
