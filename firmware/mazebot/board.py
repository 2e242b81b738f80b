"""The robot that this board is part of, as `mazebot deploy` or a mip package described it."""

import json
import os

from mazebot.errors import Stopped
from mazebot.heap import pack_heap
from mazebot.maze.outline import Outline

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mazebot.hal import Hardware
    from mazebot.robot import Robot

FOLDER = "/robot/"
FROM_MIP = "/lib/mazebot/new"


def open_robot(outline: "Outline | None" = None) -> "Robot":
    """Without an outline, it takes the one that was deployed."""
    pack_heap(True)
    try:
        # The driving code comes first, to lie packed at the bottom of the heap.
        __import__("mazebot.assembly")
        from mazebot.robot import Robot

        outline = outline or Outline.from_dict(read_setting("outline.json"))
        profile = read_setting("profile.json")
        return Robot(make_hardware(profile), profile, outline)
    finally:
        pack_heap(False)


def make_hardware(profile: dict) -> "Hardware":
    from mazebot.drivers.hardware import Hardware

    return Hardware(profile)


def read_setting(name: str) -> dict:
    try:
        os.stat(FROM_MIP)
    except OSError:
        pass
    else:
        from mazebot.storage.from_mip import adopt

        adopt(FROM_MIP)
    try:
        with open(FOLDER + name) as file:
            return json.load(file)
    except (OSError, ValueError):
        raise Stopped(
            "%s%s is missing or damaged. Run `mazebot deploy`, or install your board's mip package."
            % (FOLDER, name)
        )
