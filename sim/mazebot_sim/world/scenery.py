"""Walls, posts and blocks as solid boxes: where rays end, and how near the body comes."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from math import cos, floor, hypot, inf, pi, sin, tan
from operator import itemgetter

from mazebot_sim.world.box import Box

Cell = tuple[int, int]
# A box's bounds as a plain tuple, which unpacks faster, and the box.
Bounded = tuple[float, float, float, float, Box]
Target = tuple[float, float, float, float, Box | None]  # for rays, a plain box needs only bounds
# A ray's length and brightness. For a matt white wall that is the cosine of its incidence.
Hit = tuple[float, float]

MISS: Hit = (inf, 0.0)
QUARTER_TURN = pi / 2


class Scenery:
    """Boxes filed by the cells that they touch, so that a query looks at only a few."""

    def __init__(self, boxes: list[Box], cell_mm: float) -> None:
        self.boxes = boxes
        self._size = cell_mm = float(cell_mm)
        self._touching: dict[Cell, list[Box]] = defaultdict(list)
        self._near: dict[Cell, list[Bounded]] = {}
        self._strips: dict[tuple[int, int, int, int], list[Target]] = {}
        self._targets: dict[tuple[Box, int], Target] = {}
        for box in boxes:
            west, south, east, north = box.bounds()
            for x in range(int(west // cell_mm), int(east // cell_mm) + 1):
                for y in range(int(south // cell_mm), int(north // cell_mm) + 1):
                    self._touching[x, y].append(box)

    def boxes_near(self, x: float, y: float) -> list[Bounded]:
        """Those in this cell and the eight around it."""
        cell = int(x // self._size), int(y // self._size)
        if cell not in self._near:
            around = [(cell[0] + i, cell[1] + j) for i in (-1, 0, 1) for j in (-1, 0, 1)]
            boxes = {box for other in around for box in self._touching[other]}
            self._near[cell] = [(*box.bounds(), box) for box in boxes]
        return self._near[cell]

    def distance(self, x: float, y: float) -> float:
        """From a point to the nearest solid; anything further counts as one cell away."""
        nearest = self._size
        for west, south, east, north, box in self.boxes_near(x, y):
            dx = west - x if x < west else x - east if x > east else 0.0
            if dx < nearest:
                dy = south - y if y < south else y - north if y > north else 0.0
                if dy < nearest:
                    nearest = min(nearest, box.gap(x, y) if box.turn else hypot(dx, dy))
        return nearest

    def cast(self, x: float, y: float, angle: float, reach_mm: float) -> Hit:
        return self.fan(x, y, angle, (0.0,), reach_mm)[0]

    def fan(
        self, x: float, y: float, angle: float, spread: Sequence[float], reach_mm: float
    ) -> list[Hit]:
        """Where rays end that leave at these angles, ascending and under 45°, to that one.

        The maze is turned so that they go roughly east, and swept a column of cells at a time.
        Most boxes then lie outside the fan's slopes, which one test finds for all its rays.
        """
        turns = round(angle / QUARTER_TURN)
        angle -= turns * QUARTER_TURN
        turns %= 4
        x, y = ((x, y), (y, -x), (-x, -y), (-y, x))[turns]
        slopes = [tan(angle + each) for each in spread]
        # How far east each ray goes, and its brightness times its secant.
        ahead, bright = [inf] * len(slopes), [0.0] * len(slopes)
        size, strips = self._size, self._strips
        first, last = 0, len(slopes) - 1  # the rays that are still going
        column, enter = floor(x / size), 0.0
        while first <= last and enter < reach_mm:
            leave = (column + 1) * size - x
            lowest, highest = slopes[first], slopes[last]
            bottom = floor((y + lowest * (enter if lowest > 0.0 else leave)) / size)
            top = floor((y + highest * (leave if highest > 0.0 else enter)) / size)
            strip = turns, column, bottom, top
            boxes = strips.get(strip)
            if boxes is None:
                boxes = strips[strip] = self._boxes_in(*strip)
            for near, south, far, north, box in boxes:
                if far <= x:
                    continue
                near = near - x if near > x else 1e-9
                south -= y
                low = south / (far - x if south > 0.0 else near)
                if low > highest:
                    continue
                north -= y
                high = north / (near if north > 0.0 else far - x)
                if high < lowest:
                    continue
                rays = range(bisect_left(slopes, low), bisect_right(slopes, high))
                if box:
                    _meet(box, x, y, near, rays, slopes, ahead, bright)
                    continue
                for ray in rays:
                    if near < ahead[ray]:
                        slope = slopes[ray]
                        side = slope * near
                        if south <= side <= north:
                            ahead[ray], bright[ray] = near, 1.0
                        elif (hit := (south if side < south else north) / slope) < ahead[ray]:
                            ahead[ray], bright[ray] = hit, abs(slope)
            while first <= last and ahead[first] <= leave:
                first += 1
            while first <= last and ahead[last] <= leave:
                last -= 1
            column, enter = column + 1, leave
        hits = []
        for ray, slope in enumerate(slopes):
            secant = hypot(1.0, slope)
            mm = ahead[ray] * secant
            hits.append((mm, bright[ray] / secant) if mm <= reach_mm else MISS)
        return hits

    def _boxes_in(self, turns: int, column: int, bottom: int, top: int) -> list[Target]:
        """Those in part of a column of the maze, after that many quarter turns clockwise."""
        found: dict[Box, Target] = {}
        for row in range(bottom, top + 1):
            x, y = column, row
            for _ in range(turns):
                x, y = -1 - y, x
            for box in self._touching[x, y]:
                found[box] = self._target(box, turns)
        return sorted(found.values(), key=itemgetter(0))  # the nearest hide the rest

    def _target(self, box: Box, turns: int) -> Target:
        if (box, turns) not in self._targets:
            turned = box.quartered(turns)
            self._targets[box, turns] = *turned.bounds(), None if box.plain else turned
        return self._targets[box, turns]


def _meet(
    box: Box,
    x: float,
    y: float,
    near: float,
    rays: range,
    slopes: list[float],
    ahead: list[float],
    bright: list[float],
) -> None:
    """Cut short those rays that meet a box of any kind: the slab test, in the box's own frame."""
    west, south, east, north, turn = box[:5]
    along, across = cos(turn), sin(turn)
    dx, dy = (west + east) * 0.5 - x, (south + north) * 0.5 - y
    x, y = dx * along + dy * across, dy * along - dx * across  # its middle, from the rays' start
    dx, dy = (east - west) * 0.5, (north - south) * 0.5
    west, south, east, north = x - dx, y - dy, x + dx, y + dy
    for ray in rays:
        if ahead[ray] <= near:
            continue
        slope = slopes[ray]
        dx, dy = along + slope * across or 1e-12, slope * along - across or 1e-12
        enter_x, leave_x = (west / dx, east / dx) if dx > 0.0 else (east / dx, west / dx)
        enter_y, leave_y = (south / dy, north / dy) if dy > 0.0 else (north / dy, south / dy)
        hit, facing = (enter_x, dx) if enter_x > enter_y else (enter_y, dy)
        if hit < ahead[ray] and hit <= leave_x > 0.0 and hit <= leave_y > 0.0:
            secant = hypot(1.0, slope)
            ahead[ray] = hit if hit > 0.0 else 1e-9
            bright[ray] = box.brightness(abs(facing) / secant) * secant
