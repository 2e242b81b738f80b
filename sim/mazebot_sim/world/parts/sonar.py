"""An HC-SR04. Walls are mirrors to sound, so it hears only what sends its ping straight back."""

from collections.abc import Iterator
from functools import cached_property
from itertools import product
from math import atan2, hypot, inf, pi, radians, remainder, tau
from typing import TYPE_CHECKING

from mazebot_sim.world.box import Box
from mazebot_sim.world.parts.waveform import Waveform

if TYPE_CHECKING:
    from mazebot_sim.world.world import World

SOUND_MM_S = 343_000.0
SHORTEST_TRIGGER_S = 10e-6
BURST_S = 460e-6  # from the trigger to the start of the pulse
SILENCE_S = (0.036, 0.038)  # how long the pulse lasts with no echo
NEAREST_MM = 20.0
FURTHEST_MM = 3000.0
HALF_BEAM_DEG = 25.0
SLANT_DELAY_MM = 4.0  # at the edge of the beam the echo is weak, and is heard a wave late
EDGE_REACH_MM = (250.0, 600.0)  # straight ahead; an edge's echo comes and goes between these
FLUSH_MM = 3.0  # a smaller step than this is lost in a wave of 8.6 mm
CORNER_GAP_MM = 45.0  # faces that stop this short of meeting still act as a corner ...
CORNER_SIDE_MM = 40.0  # ... if they reach this far out from it
LINGERS_S = 0.059  # a ping can come back from across the room until this long after


class Air:
    """What all of a robot's sonars share: the places that echo, and the last ping."""

    def __init__(self, world: "World") -> None:
        self._world = world
        self.stray_echo_s = -inf  # when the last ping will come back by some long way round

    @cached_property
    def edges(self) -> list[tuple[float, float]]:
        """A point just outside each upright edge, except where a face runs on into the next."""
        scenery, found = self._world.scenery, []
        for box, east, north in product(scenery.boxes, (1, -1), (1, -1)):
            x, y = box.east if east > 0 else box.west, box.north if north > 0 else box.south
            beside = (x + east, y - north * FLUSH_MM), (x - east * FLUSH_MM, y + north)
            if all(scenery.distance(*box.turned(*point)) for point in beside):
                found.append(box.turned(x + east, y + north))
        return found

    @cached_property
    def corners(self) -> list[tuple[float, float, int, int]]:
        """Each inside corner, and the signs of x and y in the quarter that it opens onto."""
        boxes = [box for box in self._world.scenery.boxes if max(_sides(box)) > CORNER_SIDE_MM]
        found = []
        for upright, level in product(boxes, boxes):
            if upright is level or _apart(upright, level) > 2 * CORNER_GAP_MM:
                continue
            for east, north in product((1, -1), (1, -1)):
                x = upright.east if east > 0 else upright.west
                y = level.north if north > 0 else level.south
                if _reaches(upright.south - y, upright.north - y, north) and _reaches(
                    level.west - x, level.east - x, east
                ):
                    found.append((upright.turned(x, y)[0], level.turned(x, y)[1], east, north))
        return found


class Sonar:
    def __init__(self, world: "World", index: int, air: Air) -> None:
        self.echo = Waveform()
        self.unplugged = False
        self._world = world
        self._air = air
        self._mount = world.build.range_mounts[index]
        self._random = random = world.random_for(f"sonar {index}")
        conditions = world.conditions
        warmth = world.random_for("air").uniform(-1, 1) * conditions.sound_speed
        self._scale = world.build.range_scales[index] / (1 + warmth)
        self._offset_mm = world.build.range_offsets_mm[index]
        self._half_beam_deg = HALF_BEAM_DEG + random.uniform(-1, 1) * conditions.echo_beam_deg
        self._raised_s = inf
        self._busy_until_s = -inf

    def set_trigger(self, level: float | None) -> None:
        now_s = self._world.now_s
        if level:
            self._raised_s = min(self._raised_s, now_s)
            return
        if now_s - self._raised_s >= SHORTEST_TRIGGER_S:
            self.ping()
        self._raised_s = inf

    def ping(self) -> None:
        """It takes no notice while it is listening to the last one."""
        world, random, air = self._world, self._random, self._air
        if self.unplugged or world.now_s < self._busy_until_s:
            return
        began_s = world.now_s + BURST_S
        ended_s = began_s + 2 * self._heard_mm() / SOUND_MM_S
        if began_s < air.stray_echo_s:
            ended_s = min(ended_s, air.stray_echo_s)
        air.stray_echo_s = world.now_s + random.uniform(0, LINGERS_S)
        if ended_s == inf and not world.faults.struck("echo-latched"):
            ended_s = began_s + random.uniform(*SILENCE_S)
        self.echo.coming += (began_s, 1), (ended_s, 0)
        self._busy_until_s = ended_s

    def _heard_mm(self) -> float:
        conditions, random = self._world.conditions, self._random
        if random.random() < conditions.invalid_readings:
            return inf
        if random.random() < conditions.wild_readings:
            return random.uniform(20, 1200)
        mm = self._nearest_echo_mm()
        if mm < NEAREST_MM:  # it is still deaf from its own ping, and hears a later bounce
            return random.choice((inf, random.uniform(NEAREST_MM, 3 * NEAREST_MM)))
        return max(5.0, random.gauss(mm * self._scale + self._offset_mm, conditions.echo_noise_mm))

    def _nearest_echo_mm(self) -> float:
        world, mount = self._world, self._mount
        x, y, heading = world.locate(mount)
        axis = heading + radians(mount["angle_deg"])
        flutter_deg = self._random.gauss(0.0, world.conditions.echo_beam_deg / 3)
        half_beam = radians(self._half_beam_deg + flutter_deg)

        # Every face is square to the grid, or nearly, so only one direction meets one squarely.
        nearest, slant = inf, remainder(axis, pi / 2)
        if abs(slant) < half_beam:
            mm = self._clear_mm(x, y, axis - slant, FURTHEST_MM)
            nearest = mm + SLANT_DELAY_MM * (slant / half_beam) ** 2
        for point_x, point_y, reach_mm, fades in self._points_facing(x, y):
            mm = hypot(point_x - x, point_y - y)
            if mm < min(nearest, reach_mm):
                bearing = atan2(point_y - y, point_x - x)
                out = (remainder(bearing - axis, tau) / half_beam) ** 2
                loud = out < 1 and not (fades and mm > reach_mm * (1 - out))
                if loud and self._clear_mm(x, y, bearing, mm) > mm - 3:
                    nearest = min(nearest, mm + SLANT_DELAY_MM * out)
        return nearest

    def _clear_mm(self, x: float, y: float, angle: float, reach_mm: float) -> float:
        return self._world.fan(x, y, angle, (0.0,), reach_mm)[0][0]

    def _points_facing(self, x: float, y: float) -> Iterator[tuple[float, float, float, bool]]:
        """Corners and edges: where, how far they carry, and whether they are weak."""
        for corner_x, corner_y, east, north in self._air.corners:
            if (x - corner_x) * east > 0 and (y - corner_y) * north > 0:
                yield corner_x + east, corner_y + north, FURTHEST_MM, False
        reach_mm = self._random.uniform(*EDGE_REACH_MM)
        for edge_x, edge_y in self._air.edges:
            if -reach_mm < edge_x - x < reach_mm:
                yield edge_x, edge_y, reach_mm, True


def _sides(box: Box) -> tuple[float, float]:
    return box.east - box.west, box.north - box.south


def _apart(one: Box, other: Box) -> float:
    across = max(one.west - other.east, other.west - one.east)
    return max(across, one.south - other.north, other.south - one.north)


def _reaches(low: float, high: float, way: int) -> bool:
    """Does a face that spans this, from a corner, begin near it and run far enough out?"""
    near, far = (low, high) if way > 0 else (-high, -low)
    return near < CORNER_GAP_MM and far > max(0.0, near) + CORNER_SIDE_MM
