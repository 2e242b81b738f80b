"""A switch between a pin and ground, behind a guard that follows the body's edge."""

from math import radians

from mazebot_sim.stand_ins.base import PinPart

FEELERS_DEG = 2  # close enough together that no corner of a post fits between two


class Bumper(PinPart):
    """It closes when a wall is within `travel_mm` of the part of the body that it covers."""

    def __init__(
        self, pin: int, angle_deg: float = 0.0, width_deg: float = 120.0, travel_mm: float = 4.0
    ) -> None:
        super().__init__(pin)
        self._travel_mm = travel_mm
        half = int(min(width_deg, 360) / 2 / FEELERS_DEG)
        self._bearings = [radians(angle_deg + n * FEELERS_DEG) for n in range(-half, half + 1)]

    @property
    def pressed(self) -> bool:
        world, (x, y, heading) = self._world, self.pose
        if world.clearance(x, y, heading) > self._travel_mm:
            return False
        for bearing in self._bearings:
            reach_mm = world.build.shape.edge_mm(bearing) + self._travel_mm
            if world.fan(x, y, heading + bearing, (0.0,), reach_mm)[0][0] <= reach_mm:
                return True
        return False

    def level(self) -> int | None:
        return 0 if self.pressed else None
