"""The measurement model of a sonar. An echo comes from the one spot that faces the sensor.

So a wall that is nearly square to it gives its perpendicular distance, however far off, and a
more slanted one gives nothing. A corner or an edge may answer in its place.
"""

from math import cos, sin

from mazebot.body import QUARTER
from mazebot.compiler import const
from mazebot.maze.compass import DX, DY
from mazebot.sensing.light import Light

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from mazebot.body import Body
    from mazebot.hal import RangeSensor
    from mazebot.sensing.estimator import Estimator
    from mazebot.sensing.ray import Ray

# The HC-SR04's data sheet gives 4 m, 3 mm and 15 degrees.
_REACH_MM = const(2000.0)
_NOISE_MM2 = const(12.0)
_MOST_SLANT_RAD = const(0.24)
_EDGE_SPREAD = const(0.13)  # an edge answers from within half of that angle
_NO_EDGE_MM = const(300.0)  # nothing beside the corridor is in the beam so near
_EDGE_RARITY = const(12.0)  # the log-odds against an edge answering from just where a wall would


class Sonar(Light):
    places = 5
    usual_offset_mm = 0.0

    def __init__(
        self, part: "RangeSensor", mount: dict, index: int, body: "Body", pose: "Estimator"
    ) -> None:
        super().__init__(part, mount, index, body, pose)
        self.floor_mm = self.near_mm = _NO_EDGE_MM
        self.noisiness = 1.0
        self.spread = self.exposure_s = 0.0
        self.period_us, self.due_us = 1, 0  # a poll sends the ping, and the next has its echo

    def aim(self, ray: "Ray", heading: float, age_s: float) -> bool:
        """Along the perpendicular, whichever way the sensor points."""
        pose, quarters = self.pose, round((heading + self.angle) / QUARTER)
        cosine, sine, forward = cos(heading), sin(heading), self.forward_mm - pose.speed * age_s
        arm = (forward * cosine - self.left_mm * sine, forward * sine + self.left_mm * cosine)
        way = 1 - quarters & 3
        ray.aim((pose.x + arm[0], pose.y + arm[1]), arm, (DX[way], DY[way]), _EDGE_SPREAD)
        return abs(heading + self.angle - quarters * QUARTER) < _MOST_SLANT_RAD

    def expect(self, ray: "Ray") -> "tuple[float, ...]":
        return ray.mm, _NOISE_MM2 * self.noisiness, 1.0, 0.0, 1.0, ray.mm, 0.0, 0.0

    def gap_cost(self, ray: "Ray", innovation: float, variance: float, noise: float) -> float:
        short = max(0.0, 0.7 * (ray.next_mm - ray.mm) - innovation)
        return min(short * short / (2.5 * variance), _EDGE_RARITY)

    def saw_floor(self) -> None:
        """It cannot."""

    def reach_mm(self) -> float:
        return _REACH_MM
