"""One solid thing in a maze: a wall, a post or a block."""

from math import cos, hypot, sin
from typing import NamedTuple

Point = tuple[float, float]


class Box(NamedTuple):
    """The sides are where they would be if it stood square to the grid."""

    west: float
    south: float
    east: float
    north: float
    turn: float = 0.0  # radians, anticlockwise about its middle
    shade: float = 1.0  # its reflectance, over white's
    gloss: float = 0.0

    @property
    def plain(self) -> bool:
        """Square, white and matt."""
        return not self.turn and self.shade == 1 and not self.gloss

    def moved(self, dx: float, dy: float) -> "Box":
        return Box(self.west + dx, self.south + dy, self.east + dx, self.north + dy, *self[4:])

    def turned(self, x: float, y: float, way: int = 1) -> Point:
        """Where its turn takes a point; with a `way` of -1, where the point came from."""
        if not self.turn:
            return x, y
        middle_x, middle_y = (self.west + self.east) / 2, (self.south + self.north) / 2
        along, across = cos(self.turn), way * sin(self.turn)
        x, y = x - middle_x, y - middle_y
        return middle_x + x * along - y * across, middle_y + x * across + y * along

    def corners(self) -> list[Point]:
        return [self.turned(x, y) for x in (self.west, self.east) for y in (self.south, self.north)]

    def bounds(self) -> tuple[float, float, float, float]:
        """The sides of the least square-set box that holds it."""
        if not self.turn:
            return self[:4]
        xs, ys = zip(*self.corners(), strict=True)
        return min(xs), min(ys), max(xs), max(ys)

    def gap(self, x: float, y: float) -> float:
        """From a point; 0 inside."""
        x, y = self.turned(x, y, -1)
        return hypot(max(self.west - x, x - self.east, 0), max(self.south - y, y - self.north, 0))

    def brightness(self, incidence: float) -> float:
        """What it returns of a ray with that cosine of incidence. Gloss mirrors the rest away."""
        return self.shade * incidence ** (1 + self.gloss)

    def quartered(self, turns: int) -> "Box":
        """After the whole maze has made that many quarter turns clockwise."""
        w, s, e, n = self[:4]
        sides = ((w, s, e, n), (s, -e, n, -w), (-e, -n, -w, -s), (-n, w, -s, e))[turns]
        return Box(*sides, *self[4:])
