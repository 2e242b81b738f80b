"""Moves that join into one course, with smooth corners, wherever the next is known in time.

On a route that is known in advance, a run of turns is driven as diagonals where the body and its
uncertainty fit between the posts. Otherwise it takes wide corners, and weaves through staircases.
"""

from math import atan2, sqrt

from mazebot.body import heading_of, wrap
from mazebot.compiler import const
from mazebot.control.motions import Spin
from mazebot.maze.compass import DX, DY, behind, direction_to, neighbour
from mazebot.maze.map import OPEN
from mazebot.maze.route import turns
from mazebot.navigation.moves import Moves
from mazebot.racing.bend import PULL, WIDE_REACH
from mazebot.racing.course import Course
from mazebot.sensing.walls import SURE

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Sequence

    from mazebot.control.drive import Drive
    from mazebot.maze.compass import Cell
    from mazebot.maze.map import Map
    from mazebot.navigation.pilot import Pilot
    from mazebot.racing.diagonal_turns import DiagonalTurns

_SEARCH_REACH = const(0.48)  # of a cell: short of half, to leave room to see the next cell's walls
_MOST_SIGMA_TO_WEAVE_MM = const(6.0)
_MOST_SHORT = const(0.37)  # of a cell: by how much it may stop short of the middle of a dead end
_ROOM_TO_CORNER = const(0.1)  # of a cell, in a spin: with less, it turns only on the spot
_ROLLING_MM_S = const(150.0)
_NEARLY_RAD = const(0.14)
_ADRIFT_SIGMAS = const(4.5)  # that still fit beside the body, when side sensors have nothing to see


def take_map(pilot: "Pilot", known: "Map") -> None:
    """Take its word for the walls not yet seen, until the sensors say otherwise."""
    walls, outline = pilot.drive.senses.walls, known.outline
    for y in range(outline.height):
        for x in range(outline.width):
            pilot.breathe()
            for way in (0, 1):
                state, is_inner = known.wall(x, y, way), outline.contains(*neighbour((x, y), way))
                if state and is_inner and not walls.state((x, y), way):
                    walls.odds[walls.index((x, y), way)] = -SURE - 8 if state == OPEN else SURE + 8
    if type(pilot.body) is Moves and pilot.body.room_mm > _ROOM_TO_CORNER * outline.cell_mm:
        pilot.finish()
        pilot.body = Corners(pilot.drive, pilot.cell, pilot.body.facing)


class Corners(Moves):
    def __init__(self, drive: "Drive", cell: "Cell", facing: int) -> None:
        super().__init__(drive, cell, facing)
        self.diagonals: "DiagonalTurns | None" = None  # if it may use them
        self.laid = 0  # cells of the route that are in the course, beyond the last step asked for
        self._route = b""  # its directions
        self._place = 0
        self._next_cell = cell

    def follow(self, route: "Sequence[Cell]") -> None:
        self._route = bytes(direction_to(route[n - 1], route[n]) for n in range(1, len(route)))
        self._place, self.laid = 0, 0
        self._next_cell = route[0] if route else None

    def may_look(self, direction: int) -> bool:
        """Side sensors make looking needless, unless there have been no walls for them to see."""
        drive = self.drive
        if self.laid or not drive.body.sees_sideways:
            return not self.laid
        across_mm = drive.pose.sigmas[direction & 1]
        room_mm = self.half_mm - drive.body.half_width_mm
        return direction == self.facing and _ADRIFT_SIGMAS * across_mm > room_mm

    def step(self, cell: "Cell", direction: int, is_known: bool) -> None:
        drive, place, beyond = self.drive, self._place, neighbour(cell, direction)
        if cell != self._next_cell or self._way(place) != direction:
            self.follow(())
            self._queue(direction, self.centre(beyond), _SEARCH_REACH)
        else:
            self._place, self._next_cell = place + 1, beyond
            if self.laid:
                self.laid -= 1
            elif not self._sweep(cell, place):
                self._queue(direction, *self._corner(cell, place))
        if isinstance(course := self.line, Course):
            if drive.body.sees_sideways:
                course.expect_corner(0.0 if self._route else _SEARCH_REACH * self.cell_mm)
            self.roll(
                course, is_known or bool(self._route), 1.8 + 0.7 * self.laid if self._route else 0.8
            )

    def new_line(self, heading: float, mm: float) -> Course:
        return Course(self.drive.limits, self.end[0], self.end[1], heading, mm)

    def end_line(self) -> None:
        if isinstance(self.line, Course):
            self.line.expect_corner(0.0)

    def _sigma_mm(self) -> float:
        sigmas = self.drive.pose.sigmas
        return sqrt((sigmas[0] * sigmas[0] + sigmas[1] * sigmas[1]) / 2)

    def _corner(self, cell: "Cell", place: int) -> "tuple[tuple[float, float], float]":
        """Where the route's next move ends, and how far along it a corner may reach."""
        drive, diagonals, way = self.drive, self.diagonals, self._way
        direction, sigma_mm = way(place), self._sigma_mm()
        x, y = neighbour(cell, direction)
        out = way(place + 1)
        if (
            drive.body.sees_sideways
            and sigma_mm < _MOST_SIGMA_TO_WEAVE_MM
            and out not in (-1, direction)
        ):
            # Where left and right turns alternate, each corner is pulled toward the inside.
            share = max(PULL, diagonals.pull(sigma_mm)) if diagonals else PULL
            back, on = share * (way(place + 2) == direction), share * (way(place - 1) == out)
            x, y = x + on * DX[out] - back * DX[direction], y + on * DY[out] - back * DY[direction]
        return self.centre((x, y)), WIDE_REACH if out == direction else 0.5

    def _sweep(self, cell: "Cell", place: int) -> bool:
        """Lay all the turns up to the next cell that is passed straight through, if they fit."""
        drive, way, first = self.drive, self._way, self._way(place)
        diagonals, sigma_mm = self.diagonals, self._sigma_mm()
        if not diagonals or (first != self.facing and drive.motion):
            return False
        cells, legs = [cell, neighbour(cell, first)], []
        while way(place + 1) not in (-1, way(place)):
            place += 1
            cells.append(neighbour(cells[-1], way(place)))
        for _, kind, hand in turns(cells):
            if not diagonals.fit(sigma_mm, kind not in (0, 2)):
                return False
            before_mm, bend, after_mm = diagonals.shape(kind)
            legs.append((before_mm, bend, 1.0 if hand == 3 else -1.0, after_mm))
            drive.breathe()
        if not legs:
            return False
        if not (self.line and drive.motion is self.line and first == self.facing):
            self.set_off(first, heading_of(first), 0.0)
        assert isinstance(self.line, Course)
        self.line.limit = drive.limits.top
        for leg in legs:
            self.line.append(*leg)
            drive.breathe()
        self.end, self.facing, self.laid = self.centre(cells[-1]), way(place), len(cells) - 2
        return True

    def _queue(self, direction: int, end: "tuple[float, float]", reach: float) -> None:
        """By a corner, if there is still time. `reach` is a share of the way to `end`."""
        drive, course, turns_back = self.drive, self.line, direction == behind(self.facing)
        is_rolling = isinstance(course, Course) and drive.motion is course
        if is_rolling and turns_back and drive.gyro and drive.body.sees_sideways:
            self._turn_back(direction)
        dx, dy = end[0] - self.end[0], end[1] - self.end[1]
        heading, length = atan2(dy, dx), sqrt(dx * dx + dy * dy)
        if not (
            is_rolling
            and not turns_back
            and isinstance(course, Course)
            and course.turn(heading, length, reach * length)
        ):
            self.set_off(direction, heading, length)
        self.end, self.facing = end, direction

    def _turn_back(self, back: int) -> None:
        """Stop as soon as it can, and spin. The next course takes over before the spin is done."""
        drive, course = self.drive, self.line
        assert isinstance(course, Course)
        course.expect_corner(0.0)
        short_mm = course.stop_short(_MOST_SHORT * self.cell_mm)
        self.end = (self.end[0] + short_mm * DX[back], self.end[1] + short_mm * DY[back])
        pose = drive.pose
        drive.wait(lambda: course.left_mm < 12 and pose.speed < _ROLLING_MM_S)
        drive.start(Spin(drive.limits, pose, self.angle_to(back, 0.0), self.end))
        drive.wait(lambda: abs(wrap(heading_of(back) - pose.heading)) < _NEARLY_RAD)
        self.facing, self.line, drive.motion = back, None, None

    def _way(self, place: int) -> int:
        """The direction in which the route leaves its cell of that number, or -1."""
        return self._route[place] if 0 <= place < len(self._route) else -1
