"""The body seen from above, and how near it comes to anything solid."""

from dataclasses import dataclass
from math import atan2, cos, hypot, sin, sqrt, tau

from mazebot_sim.world.scenery import Scenery

Point = tuple[float, float]  # ahead of the middle of the axle, and to its left

ARC_STEPS = 72  # in a whole circle: a chord then lies within 0.2 mm of its arc


@dataclass(init=False)
class Shape:
    """A circle round the middle of the axle, or a rectangle whose corners that circle may cut."""

    radius_mm: float
    front_mm: float
    rear_mm: float
    half_width_mm: float

    def __init__(self, body: dict) -> None:
        self.radius_mm = body["diameter_mm"] / 2
        self.round = not body.get("width_mm")
        self.front_mm = body.get("front_mm") or self.radius_mm
        self.rear_mm = body.get("rear_mm") or self.radius_mm
        self.half_width_mm = (body.get("width_mm") or body["diameter_mm"]) / 2
        self.outline = self._outline()  # anticlockwise
        # How far a turn of one radian can bring it nearer to a wall.
        self.swing_mm = 0.0 if self.round else self.radius_mm

    def clearance(self, scenery: Scenery, x: float, y: float, heading: float) -> float:
        """From the body to the nearest solid. It is 0 or less if they touch."""
        from_axle = scenery.distance(x, y)
        if self.round:
            return from_axle - self.radius_mm
        along, across = cos(heading), sin(heading)
        corners = [
            (x + a * along - b * across, y + a * across + b * along) for a, b in self.outline
        ]
        # Two convex shapes come nearest at a corner of one or the other.
        nearest = from_axle
        for west, south, east, north, box in scenery.boxes_near(x, y):
            if (
                hypot(max(west - x, x - east, 0), max(south - y, y - north, 0)) - self.radius_mm
                > nearest
            ):
                continue
            for at_x, at_y in [box.turned(*at, -1) for at in corners] if box.turn else corners:
                dx = max(box.west - at_x, at_x - box.east, 0)
                nearest = min(nearest, hypot(dx, max(box.south - at_y, at_y - box.north, 0)))
            for at_x, at_y in box.corners():
                dx, dy = at_x - x, at_y - y
                nearest = min(
                    nearest, self._gap_to(dx * along + dy * across, dy * along - dx * across)
                )
        return nearest

    def edge_mm(self, bearing: float) -> float:
        """From the middle of the axle to the body's edge, that many radians left of ahead."""
        ahead, aside = cos(bearing), abs(sin(bearing))
        ends = ahead / self.front_mm, -ahead / self.rear_mm
        return 1 / max(1 / self.radius_mm, aside / self.half_width_mm, *ends)

    def _gap_to(self, ahead_mm: float, left_mm: float) -> float:
        beyond_end = max(ahead_mm - self.front_mm, -self.rear_mm - ahead_mm, 0)
        beyond_side = max(abs(left_mm) - self.half_width_mm, 0)
        return max(hypot(beyond_end, beyond_side), hypot(ahead_mm, left_mm) - self.radius_mm)

    def _outline(self) -> list[Point]:
        radius, front, rear, half = self.radius_mm, self.front_mm, self.rear_mm, self.half_width_mm
        turns = (tau * step / ARC_STEPS for step in range(ARC_STEPS))
        points = {(radius * cos(turn), radius * sin(turn)) for turn in turns}
        if not self.round:
            for end in (front, -rear):
                for sign in (1, -1):  # each corner, and where the circle crosses its two edges
                    points.add((end, sign * half))
                    points.add((end, sign * sqrt(max(0, radius**2 - end**2))))
                    points.add(
                        ((1 if end > 0 else -1) * sqrt(max(0, radius**2 - half**2)), sign * half)
                    )
        on_body = (point for point in points if self._gap_to(*point) < 1e-6)
        return sorted(on_body, key=lambda point: atan2(point[1], point[0]))
