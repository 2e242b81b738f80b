"""After a crash, a shove or being lifted: get to the middle of a cell, and find out which it is.

A lost robot works in a frame and on a map of its own. Nothing that it sees there is kept.
"""

from math import atan2, cos, sin, sqrt

from mazebot.assembly import assemble
from mazebot.body import QUARTER, wrap
from mazebot.compiler import const
from mazebot.errors import HardwareError, Lost, Stopped
from mazebot.hal import NO_TARGET
from mazebot.heap import pack_heap
from mazebot.maze.compass import NORTH, neighbour
from mazebot.maze.flood import CAUTIOUS, Flood
from mazebot.maze.map import OPEN
from mazebot.maze.outline import Outline
from mazebot.mouse import Watcher
from mazebot.navigation.moves import Moves
from mazebot.navigation.pilot import Pilot
from mazebot.recovery.grid_fit import fit_grid
from mazebot.recovery.whereabouts import Whereabouts

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from mazebot.body import Body
    from mazebot.control.drive import Drive
    from mazebot.maze.compass import Cell
    from mazebot.maze.map import Map
    from mazebot.recovery.grid_fit import Point
    from mazebot.robot import Robot

_EFFORT = const(0.6)
_MOST_SETBACKS = const(10)
_MOST_SCANS = const(16)
_SCAN_RAD_S = const(2.6)
_SCAN_CELLS = const(1.35)  # from the axle. Further off, a reading may be of the floor
_CENTRED_MM = const(12.0)
_CLEAR_MM = const(30.0)  # it backs away from a wall by this much
_ROOM = const(11)  # cells each way on its own map, of which it keeps out of the last three
_MOST_MOVES = const(50)
_NEARBY_CELLS = const(4)
_HAND_S = const(2.5)  # to be set down, if it was picked up
_LOST = const("It could not find its place again: %s. Set it down in the start cell.")


def find_place(robot: "Robot", body: "Body", known: "Map", near: "Cell") -> "tuple[Cell, int]":
    """The cell and the facing in which it ends, with the motors off. Raises Stopped."""
    maze, side = known.outline, 2 * _ROOM + 1
    own = Outline(
        side, side, (_ROOM, _ROOM), NORTH, [(0, 0)], maze.blocks, maze.cell_mm, maze.wall_mm
    )
    from_start = Flood(known, [maze.start], CAUTIOUS)  # now, while the heap has room in one piece

    def run(step: "Callable[..., Any]", corrects: bool, *arguments: object) -> "Any":
        pack_heap(True)
        drive = assemble(robot.hardware, body, own, corrects)
        pack_heap(False)
        try:
            with drive:
                drive.guard.arm(robot.time_limit_s)
                drive.limits.effort = _EFFORT
                drive.review()
                result = step(drive, *arguments)
                drive.stop()
                return result
        finally:
            drive.halt(Stopped("The search for its place is over."))

    for setbacks in range(_MOST_SETBACKS):
        try:
            run(_centre, False, setbacks)
            place = run(_match, True, from_start, near)
        except Lost:
            continue
        except HardwareError as error:
            # A wall that holds the body looks like a fault in the wheels or the gyro.
            if error.fault not in ("disagrees", "disobeys") or setbacks == _MOST_SETBACKS - 1:
                raise
            continue
        if not place:
            raise Lost(_LOST % "the walls here fit no one place on its map")
        return place
    raise Lost(_LOST % "it cannot get clear of the walls")


def _centre(drive: "Drive", setbacks: int) -> None:
    """End in the middle of a cell, square to its walls."""
    pose, outline = drive.pose, drive.senses.walls.outline
    drive.pause(0.2 if setbacks else _HAND_S)
    way, onward = _get_clear(drive, setbacks), pose.heading
    for _ in range(_MOST_SCANS):
        points = _scan(drive, way, _SCAN_CELLS * outline.cell_mm)
        if not points:
            raise Lost(_LOST % "it sees no wall")
        fit = fit_grid(points, outline)
        if not fit:  # so go to where there is most room, and look from there
            onward = _roomiest(points, [onward + step * QUARTER / 4 for step in range(16)])
            _go(drive, onward, 0.3 * outline.cell_mm)
            continue
        angle, ahead_mm, left_mm = fit
        off_mm = sqrt(ahead_mm * ahead_mm + (left_mm or 0.0) ** 2)
        if off_mm > _CENTRED_MM:
            _go(drive, angle + atan2(-(left_mm or 0.0), -ahead_mm), off_mm)
        elif left_mm is None:  # nothing shows how far along this corridor it is
            ends = sorted((angle + QUARTER, angle - QUARTER), key=lambda a: -cos(a - onward))
            onward = _roomiest(points, ends)
            _go(drive, onward, 0.6 * outline.cell_mm)
        else:
            drive.spin((angle - pose.heading + QUARTER / 2) % QUARTER - QUARTER / 2)
            return
    raise Lost(_LOST % "it cannot make out the cells")


def _get_clear(drive: "Drive", setbacks: int) -> int:
    """Move a little, in another way each time. Returns the way to spin: 1 left, or -1."""
    room = [1e9] * 4
    for sensor in drive.senses.sensors:
        if sensor.reading != NO_TARGET:
            room[sensor.side] = sensor.range_mm()
    if min(room) < 2 * _CLEAR_MM or setbacks:
        # A spin that a wall stopped has left the nose pointing away from that wall.
        forward = setbacks % 3 and room[0] > 2 * _CLEAR_MM
        drive.straight(_CLEAR_MM * (1.5 if forward else -1))
    return 1 if (room[1] < room[3]) != (setbacks % 4 == 3) else -1


def _match(drive: "Drive", from_start: Flood, near: "Cell") -> "tuple[Cell, int] | None":
    """Wander, to where it has been least, until the walls fit one place on the map."""
    own = drive.senses.walls.outline
    drive.has_turned = True
    pilot = Pilot(own, Watcher(), Moves(drive, own.start, own.facing))
    guesses, visits = Whereabouts(from_start.map, pilot.breathe), {}
    for turns in range(4):
        guesses.favour(near, turns, _NEARBY_CELLS)
    for _ in range(_MOST_MOVES):
        x, y = cell = pilot.cell
        here, ways = (x - _ROOM, y - _ROOM), []
        for turn in (0, 1, 3, 2):
            way = (pilot.facing + turn) % 4
            is_new = not pilot.map.wall(x, y, way)
            is_open = pilot.is_open(way) if is_new else pilot.map.wall(x, y, way) == OPEN
            if is_new:
                guesses.see(here, way, is_open)
            if is_open and max(abs(along) for along in neighbour(here, way)) < _ROOM - 2:
                ways.append(way)
        place = guesses.place(here, pilot.body.facing)
        if place and from_start.number(*place[0]) is not None:
            pilot.face(pilot.body.facing)
            return place
        if not ways:
            break
        visits[cell] = visits.get(cell, 0) + 1
        pilot.move(min(ways, key=lambda way, cell=cell: visits.get(neighbour(cell, way), 0)))
    pilot.finish()
    return None


def _scan(drive: "Drive", way: int, farthest_mm: float) -> "list[Point]":
    """Spin once, and note where the front sensor meets anything."""
    pose, sensor, points = drive.pose, drive.senses.front, []
    taken = [sensor.samples]

    def watch() -> None:
        if sensor.samples == taken[0]:
            return
        taken[0], ahead = sensor.samples, sensor.forward_mm + sensor.range_mm()
        if sensor.reading != NO_TARGET and ahead < farthest_mm and abs(pose.rate) > 1:
            heading = pose.heading - pose.rate * sensor.age_s() + sensor.angle
            cosine, sine, left = cos(heading), sin(heading), sensor.left_mm
            points.append((ahead * cosine - left * sine, ahead * sine + left * cosine))

    drive.mend_sensors()
    drive.watchers.append(watch)
    drive.spin(way * 4 * QUARTER, None, _SCAN_RAD_S)
    drive.watchers.pop()
    drive.stop()
    return points


def _roomiest(points: "list[Point]", bearings: "list[float]") -> float:
    """The first of the bearings with the most room in a strip as wide as a robot."""

    def room_mm(bearing: float) -> float:
        cosine, sine = cos(bearing), sin(bearing)
        depths = [x * cosine + y * sine for x, y in points if abs(y * cosine - x * sine) < 50]
        return min([depth for depth in depths if depth > 0] + [200.0])

    return max(bearings, key=room_mm)


def _go(drive: "Drive", bearing: float, mm: float) -> None:
    drive.spin(wrap(bearing - drive.pose.heading))
    drive.straight(mm)
    drive.stop()
