"""Finds a dark mark in the middle of a cell, with a sensor that looks down."""

from mazebot.compiler import const
from mazebot.errors import HardwareError

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

_DARK = const(0.45)  # of the brightest floor that it has seen
_INSIDE = const(0.12)  # of a cell, from its middle. The mark reaches twice as far


def is_dark(pilot: "Any") -> bool:
    """Is the floor of the pilot's cell? It waits until the sensor is over the middle."""
    drive, floor = pilot.drive, getattr(pilot.drive.guard.hardware, "floor", None)
    if not floor:
        message = "To find a mark, the robot needs a floor sensor: add [floor] to its profile."
        raise HardwareError(message, "floor sensor", "missing")
    pilot.brightest = max(getattr(pilot, "brightest", 0.0), floor.reflectance())
    if line := pilot.body.line:
        near_mm = drive.body.profile["floor"]["forward_mm"] + _INSIDE * pilot.body.cell_mm
        drive.wait(lambda: line.left_mm < near_mm)
    if floor.reflectance() > _DARK * pilot.brightest:
        return False
    drive.pause(0.02)  # a seam in the floor has passed by then
    return floor.reflectance() < _DARK * pilot.brightest
