"""The mouse that a solver drives on a real robot: it turns questions and moves into motion.

A move is only queued, so the solver runs a cell or two ahead of the wheels. A question waits for
the sensors, which mostly decide while the robot is still rolling. Only when they cannot does
the robot stop and turn to face the wall.
"""

from mazebot.compiler import const
from mazebot.errors import HardwareError, Lost
from mazebot.maze.compass import neighbour
from mazebot.maze.map import OPEN
from mazebot.mouse import Mouse
from mazebot.navigation import looks
from mazebot.sensing.walls import SURE, UNSURE

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from mazebot.maze.compass import Cell
    from mazebot.maze.map import Map
    from mazebot.maze.outline import Outline
    from mazebot.mouse import Watcher
    from mazebot.navigation.moves import Moves

_LOOK_S = const(0.45)
_GOOD_ENOUGH = const((20, 16, 12))  # log-odds, after each try
_MOST_DOUBTS = const(2)
_DOUBT_S = const(2.0)  # times the number of the doubt: time for a hand to be taken away
_ANCHORED_CELLS = const(1.3)
_MOST_SIGMA = const(0.3)  # of a cell
_MOST_SIGMA_TO_CLAIM = const(0.08)
_SIGMA_PER_CELL = const(0.013)  # on top of that, in a large maze: the wheels' size is not known


class Pilot(Mouse):
    def __init__(self, outline: "Outline", watcher: "Watcher", moves: "Moves") -> None:
        super().__init__(outline, watcher)
        self.drive = drive = moves.drive
        self.body = moves
        self.sure_moves = 0  # made before anything that has not yet been accounted for
        self._walls = drive.senses.walls
        self._walls.in_maze = True
        self._sees = [sensor.side for sensor in drive.senses.sensors]
        self._upsets, self._skids = drive.senses.upsets, drive.gyro and drive.gyro.skids
        self._doubts = self._doubted_gaps = self._doubted_moves = 0
        self._guessed = False  # at a wall, since the last doubt
        self._began_ms = drive.clock.ticks_ms()

    def face(self, direction: int) -> None:
        """Turn the body now."""
        self.turn(direction)
        with self.drive:
            self.body.face(direction)

    def adopt(self, known: "Map") -> None:
        from mazebot.racing.corners import take_map

        super().adopt(known)
        take_map(self, known)

    def report(
        self, route: "list[Cell] | None", cost_s: "float | None" = None, states: "int | None" = None
    ) -> None:
        super().report(route, cost_s, states)
        if route and cost_s:
            self.body.follow(route)

    def on_mark(self) -> bool:
        from mazebot.parts.floor import is_dark

        return is_dark(self)

    def doubt(self) -> bool:
        """Forget the walls, since a hand can pass for one. Nothing can pass for a gap."""
        self.finish()
        odds = self._walls.odds
        gaps = sum(each <= -SURE for each in odds)
        if self._doubts and gaps > self._doubted_gaps and self.moves > self._doubted_moves:
            self._doubts = 0  # the last doubt was right, so this is a new obstacle
        if self._doubts == _MOST_DOUBTS:
            if self._guessed or self.drive.senses.upsets > self._upsets:
                raise Lost(UNSURE % "it finds no way on, but is not sure of the walls")
            return False
        self._doubts, self._guessed = self._doubts + 1, False
        self._doubted_gaps, self._doubted_moves = gaps, self.moves
        self.drive.senses.front.trusts_near = self._doubts < _MOST_DOUBTS
        self.drive.pause(self._doubts * _DOUBT_S)
        for wall, each in enumerate(odds):
            odds[wall] = min(each, 0)
        return True

    def breathe(self) -> None:
        self.drive.breathe()

    def clock_s(self) -> float:
        clock = self.drive.clock
        return clock.ticks_diff(clock.ticks_ms(), self._began_ms) / 1000

    def finish(self) -> None:
        with self.drive:
            self.body.rest()

    def confirm(self) -> None:
        """The outer wall must be where it belongs, and if in any doubt so must this cell's."""
        with self.drive as drive:
            self.body.arrive()
            senses, pose = drive.senses, drive.pose
            senses.front.trusts_near = True
            if not pose.corrects or self.in_the_open:
                return
            self._check_outer_wall(True)
            outline = self.outline
            share = _MOST_SIGMA_TO_CLAIM + _SIGMA_PER_CELL * max(outline.width, outline.height)
            most_mm = min(share, _MOST_SIGMA) * outline.cell_mm
            was_upset, self._upsets = senses.upsets > self._upsets, senses.upsets
            skids, self._skids = self._skids, drive.gyro and drive.gyro.skids
            is_suspect = was_upset or skids != self._skids or pose.is_surprised()
            if is_suspect or self._is_adrift() or self._has_exit() or max(pose.sigmas) > most_mm:
                self._look_round()
            if (
                senses.upsets > self._upsets
                or senses.alarm > 1
                or max(pose.sigmas) > most_mm
                or (is_suspect and self._is_adrift())
                or (was_upset and self._has_exit())  # a way out can hide that it is a cell short
            ):
                raise Lost(UNSURE % "it cannot confirm its place by the walls")

    def _look_round(self) -> None:
        """See this cell's walls afresh."""
        cell, walls = self.cell, self._walls
        walls.doorways = []
        for turn in range(self.body.facing, self.body.facing + 4):
            way = turn & 3
            if cell + (way,) in self.outline.gaps:
                continue
            believed = self._state(way)
            walls.odds[walls.index(cell, way)] = 0
            if self._look(way) != believed and believed:
                raise Lost(UNSURE % "the walls round it are not those of its map")
            if self._is_outer(way) and self._state(way) == OPEN:
                self._check_exit(way)

    def _is_adrift(self) -> bool:
        """Far readings can be of the floor, so each axis needs a near wall to go by, lately."""
        rolled_mm = self.drive.pose.odometer_mm - min(self.drive.senses.anchors)
        return rolled_mm > _ANCHORED_CELLS * self.outline.cell_mm

    def _glimpse(self, direction: int) -> "bool | None":
        side, senses = direction - self.body.facing & 3, self.drive.senses
        if not self._state(direction) and side in self._sees:
            senses.awaited = self._sees.index(side)
            self.drive.wait(lambda: self._state(direction))
            senses.awaited = None
        state = self._state(direction)
        return state == OPEN if state else None

    def _sense(self, direction: int) -> bool:
        is_open = self._glimpse(direction)
        return self._look(direction) == OPEN if is_open is None else is_open

    def _look(self, direction: int) -> int:
        """Undecided means: move, and look again. A dark wall shows only from nearer."""

        def state() -> int:
            return self._state(direction)

        with self.drive as drive:
            wall, odds = self._walls.index(self.cell, direction), self._walls.odds
            front = drive.senses.front
            samples = front.samples
            for enough in _GOOD_ENOUGH:
                drive.mend_sensors()
                self.body.look(direction)
                if not drive.wait_until(state, _LOOK_S):
                    drive.mend_sensors()
                    self.body.creep(direction, state)
                # No view is sure while the pose is not, and only a wall can mend the pose.
                is_open_floor = self.in_the_open and front.samples > samples
                if not state() and (abs(odds[wall]) >= enough or is_open_floor):
                    odds[wall] = SURE if odds[wall] > 0 else -SURE
                    self._guessed = self._guessed or odds[wall] > 0
                    self._walls.decide(self.cell, direction)
                    drive.pause(_LOOK_S / 2)
                if state():
                    return state()
                looks.look_about(self.body, self.body.end, direction)
            self._check_sigma(direction)
            if drive.senses.fixes and front.samples > samples:  # so the sensor works
                raise Lost(UNSURE % "it cannot tell whether there is a wall beside it")
            part = front.name + " range sensor"
            message = "The %s cannot tell whether there is a wall. Check its window and its wires."
            raise HardwareError(message % part, part, "undecided")

    def _before_step(self, direction: int) -> None:
        """For a subclass. To override `_step` would put one more call on a stack that is full."""

    def _step(self, direction: int) -> None:
        self._before_step(direction)
        self.drive.breathe()  # queueing takes a while, and a race begins with several moves
        with self.drive as drive:
            body, beyond = self.body, neighbour(self.cell, direction)
            drive.mend_sensors()
            if not drive.senses.alarm:
                self.sure_moves = self.moves
            if self.in_the_open and direction == body.facing ^ 2 and not drive.gyro:
                return body.back_to(beyond)  # that retraces its track, and a half turn would not
            if drive.pose.corrects and not self.in_the_open:
                self._check_outer_wall(self._doubts > 0)
                if body.may_look(direction):
                    looks.make_sure(body, body.centre(beyond), direction)
                    self._check_sigma(direction)
            self._walls.rely_on(self.cell, direction)
            body.step(self.cell, direction, all(self._walls.state(beyond, w) for w in range(4)))

    def _check_outer_wall(self, always: bool) -> None:
        """A robot that was set down in the wrong place sees a gap there, which stops it.

        A route from one edge to the other needs no such look: there would be no room for it.
        """
        outline = self._walls.outline
        for way in range(4):
            if not self._is_outer(way) or self._state(way):
                continue
            axis = 1 - way & 1
            edges = (outline.width, outline.height)[axis] - 1
            spans = all(abs(goal[axis] - outline.start[axis]) == edges for goal in outline.goals)
            if always or not (spans or self._walls.outer_seen >> way & 1):
                self._look(way)

    def _check_exit(self, direction: int) -> None:
        """A steady range through it may be of the outer wall, if the robot was held back."""
        self.body.face(direction)
        ranges = []
        for _ in range(12):
            self.drive.pause(0.04)
            ranges.append(self.drive.senses.front.reading)
        ranges = sorted(mm for mm in ranges if mm > 0)
        if len(ranges) > 4 and ranges[1] > 0.85 * ranges[-2]:
            raise Lost(UNSURE % "the outer wall is too far off, and its maze shows no gap there")

    def _check_sigma(self, direction: int) -> None:
        if self.drive.pose.sigmas[direction & 1] > _MOST_SIGMA * self.outline.cell_mm:
            raise Lost(UNSURE % "for too long it has seen no wall to steer by")

    def _has_exit(self) -> bool:
        """Is there a gap in the outer wall here, of which it was not told?"""
        return any(
            self._is_outer(way) and self._state(way) == OPEN
            for way in range(4)
            if self.cell + (way,) not in self.outline.gaps
        )

    def _is_outer(self, direction: int) -> bool:
        return not self.outline.contains(*neighbour(self.cell, direction))

    def _state(self, direction: int) -> int:
        return self._walls.state(self.cell, direction)
