"""Runs on a known map, to the goal and back, which go on after a crash if the robot can."""

from mazebot.compiler import const
from mazebot.errors import Lost, Stopped
from mazebot.heap import pack_heap
from mazebot.maze.compass import direction_to, neighbour
from mazebot.maze.map import OPEN
from mazebot.maze.outline import Outline
from mazebot.racing.diagonal_turns import CAREFUL_SIGMAS, RACING_SIGMAS
from mazebot.solvers.caution import follow
from mazebot.storage.runlog import FAST_RUN, RETURN

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Iterable

    from mazebot.maze.compass import Cell
    from mazebot.maze.map import Map
    from mazebot.navigation.pilot import Pilot
    from mazebot.robot import Robot
    from mazebot.solve import Result

_TRIES = const(4)
_EASIER = const(0.85)  # of the effort, for each try after a crash
_LOST_PHASE = const("lost")
_NO_ROOM = "It has no memory left to find its place again. Set it down in the start cell."


class Trips:
    def __init__(self, robot: "Robot", known: "Map") -> None:
        self._robot = robot
        self._known = known

    def fast_run(self, effort: float, route: "Iterable[Cell] | None" = None) -> "Result":
        """It goes back to the start first, and again after each crash."""
        robot, cells = self._robot, None if route is None else self._checked(route)
        tries = _TRIES
        while True:
            if robot.place and robot.place != (robot.outline.start, robot.outline.facing):
                result = self.go_home(effort)
                if result.outcome != "goal":
                    return result
            result, tries = self.race(effort, cells), tries - 1
            if not (tries and self.recover(result)):
                return result
            effort *= _EASIER

    def race(self, effort: float, route: "list[Cell] | None" = None) -> "Result":
        """One try, from the start cell."""

        def drive(pilot: "Pilot") -> None:
            follow(pilot, *self._prepare(pilot, FAST_RUN, effort, route))

        return self._robot.run(FAST_RUN, FAST_RUN, self._robot.outline, effort, drive)

    def go_home(self, effort: float) -> "Result":
        robot, home, tries = self._robot, self._robot.outline, _TRIES

        def drive(pilot: "Pilot") -> None:
            follow(pilot, *self._prepare(pilot, RETURN, effort, None))
            pilot.confirm()  # now, since it may turn to look
            pilot.face(home.facing)

        while True:
            trip = self._trip(*(robot.place or (home.start, home.facing)))
            result, tries = robot.run(RETURN, RETURN, trip, effort, drive), tries - 1
            if not (tries and self.recover(result)):
                return result
            effort *= _EASIER

    def recover(self, result: "Result") -> bool:
        """If that run ended lost, find the place again. If it cannot, the result then says so."""
        robot = self._robot
        if not (isinstance(result.error, Lost) and robot.drive and robot.log):
            return False
        body, pose, cell_mm = robot.drive.body, robot.drive.pose, robot.outline.cell_mm
        near = (int(pose.x // cell_mm), int(pose.y // cell_mm))
        robot.drive = pose = None  # the search for its place needs the room
        robot.log.phase(_LOST_PHASE)
        try:
            pack_heap(True)
            from mazebot.recovery.finder import find_place

            cell, facing = find_place(robot, body, self._known, near)
            robot.resume(body, self._trip(cell, facing))
        except (Stopped, MemoryError) as error:
            why = error if isinstance(error, Stopped) else _NO_ROOM
            result.reason = "%s %s" % (result.reason, why)
            robot.end("stopped", result.reason)
            robot.lifted()
            return False
        return True

    def _prepare(
        self, pilot: "Pilot", phase: str, effort: float, route: "list[Cell] | None"
    ) -> tuple:
        pilot.drive.open_reserve()
        try:
            plan = self._plan(pilot, phase, effort, route)
        finally:
            pack_heap(False)
        pilot.drive.plan_collections()  # the planners' room is free again
        return plan

    def _plan(self, pilot: "Pilot", phase: str, effort: float, route: "list[Cell] | None") -> tuple:
        from mazebot.racing import planning

        log = self._robot.log
        assert log
        log.known_map(self._known)
        pilot.adopt(self._known)
        sigmas = RACING_SIGMAS if phase == FAST_RUN else CAREFUL_SIGMAS
        if planning.settle(pilot):
            log.phase(phase)  # the run begins only now
        return planning.plan(pilot, self._robot.pace(effort), sigmas, route)

    def _trip(self, cell: "Cell", facing: int) -> Outline:
        """From there to the start."""
        trip = Outline.from_dict(self._robot.outline.to_dict())
        trip.start, trip.facing, trip.goals = cell, facing, (trip.start,)
        return trip

    def _checked(self, route: "Iterable[Cell]") -> "list[Cell]":
        cells, outline = [(x, y) for x, y in route], self._robot.outline
        if not cells or cells[0] != outline.start or cells[-1] not in outline.goals:
            raise ValueError("a route runs from the start, %s, to a goal" % (outline.start,))
        for place in range(1, len(cells)):
            cell, beyond = cells[place - 1], cells[place]
            way = direction_to(cell, beyond)
            if neighbour(cell, way) != beyond:
                raise ValueError("the route jumps from %s to %s" % (cell, beyond))
            if self._known.wall(cell[0], cell[1], way) != OPEN:
                raise ValueError("the map has no opening from %s to %s" % (cell, beyond))
            if beyond in cells[max(0, place - 4) : place]:
                raise ValueError("the route doubles back to %s, which is too tight" % (beyond,))
        return cells
