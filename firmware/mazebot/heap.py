"""Makes the most of a small heap, in which all imported code has to live too."""

import gc
import sys

IS_SMALL = hasattr(gc, "mem_free")  # and not CPython's

# These are needed only while the robot stands, or at first, so they are imported inside functions.
_FOR_STANDING = (
    "mazebot.assembly",
    "mazebot.control.learning",
    "mazebot.storage.store",
    "mazebot.storage.record",
    "mazebot.racing.planning",
    "mazebot.racing.timetable",
    "mazebot.racing.race_times",
    "mazebot.maze.diagonals",
    "mazebot.maze.planner",
    "mazebot.maze.loading",
)


def pack_heap(tightly: bool, garbage_bytes: int = 8192) -> None:
    """Nothing compacts the heap, so what is imported or built among garbage leaves it in crumbs."""
    if IS_SMALL:
        gc.threshold(garbage_bytes if tightly else -1)  # pyright: ignore[reportAttributeAccessIssue]


def unload(prefix: str) -> None:
    """Forget the modules whose names begin so. They are freed once nothing else refers to them."""
    for name in list(sys.modules):
        if name.startswith(prefix):
            package, _, module = name.rpartition(".")
            del sys.modules[name]
            delattr(sys.modules[package], module)


def make_room() -> None:
    """The robot is about to drive."""
    for name in _FOR_STANDING if IS_SMALL else ():
        unload(name)


def claim(most_kb: int) -> "list[bytearray]":
    """That many kilobytes, or all that there are. An ESP32's `mem_free` is only a promise."""
    gc.collect()
    pieces = []
    try:
        while len(pieces) < most_kb:
            pieces.append(bytearray(1008))  # with its header, 1024
    except MemoryError:
        pass
    return pieces
