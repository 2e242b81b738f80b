"""An LED and a phototransistor that look down, and the dark marks that they look for."""

from math import cos, floor, sin, tau
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mazebot_sim.world.world import World

MARK_SHARE = 0.5  # a mark is a square in the middle of its cell, with this much of its width
SPOT_MM = 6.0  # the width of what the sensor sees, from about 3 mm up
GRAIN_MM = (37.0, 230.0)  # the floor's shade varies this quickly across its grain, and along it


class FloorSensor:
    def __init__(self, world: "World") -> None:
        self._world = world
        self._mount = world.profile["floor"]
        self._random = world.random_for("floor sensor")
        self._phase = self._random.uniform(0, tau)

    def reflectance(self) -> float:
        """From 0, which is also what it reads when lifted, to 1."""
        world, conditions = self._world, self._world.conditions
        x, y, _ = world.locate(self._mount)
        if world.mishaps.carried:
            return 0.0
        grain = sin(tau * (x / GRAIN_MM[0] + y / GRAIN_MM[1]) + self._phase) * cos(y / GRAIN_MM[0])
        light = conditions.floor_light * (1 + conditions.floor_grain * grain)
        size = world.cell_mm
        if (floor(x / size), floor(y / size)) in world.maze.marks:
            inside_mm = MARK_SHARE * size / 2 - max(abs(at % size - size / 2) for at in (x, y))
            light += (conditions.mark_light - light) * _clamp(0.5 + inside_mm / SPOT_MM)
        return _clamp(self._random.gauss(light, conditions.floor_noise))


def _clamp(share: float) -> float:
    return max(0.0, min(1.0, share))
