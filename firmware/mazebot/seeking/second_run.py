"""Once the exit or the mark is found, the robot takes the shortest way there that it has seen."""

from mazebot.errors import Stopped
from mazebot.maze.compass import direction_to
from mazebot.maze.map import WALL
from mazebot.maze.outline import Outline
from mazebot.mouse import Mouse, NoRoute, SolverError
from mazebot.seeking.extent import is_between
from mazebot.seeking.ways import way_to_nearest
from mazebot.sensing.walls import SURE
from mazebot.solve import Result
from mazebot.solvers.caution import once_clear
from mazebot.storage.runlog import FAST_RUN, RETURN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from mazebot.maze.compass import Cell
    from mazebot.maze.map import Map
    from mazebot.navigation.pilot import Pilot
    from mazebot.robot import Robot


class SecondRun:
    """It senses each opening again before it drives through, as the maze may have been rebuilt."""

    def __init__(self, robot: "Robot", known: "Map") -> None:
        self._robot = robot
        self._known = known

    def fast_run(self, effort: float, route: "Iterable[Cell] | None" = None) -> "Result":
        robot, home, goals = self._robot, self._robot.outline, self._known.outline.goals
        if not goals:
            return Result(Mouse(home), NoRoute("The search did not find the %s." % home.seeks))
        if route is not None:
            raise ValueError("a robot that seeks its goal takes its own route")
        if robot.place and robot.place != (home.start, home.facing):
            result = self.go_home(effort)
            if result.outcome != "goal":
                return result

        def drive(pilot: "Pilot") -> None:
            # Past an exit it goes as far as it did before, since only that proves it outside.
            self._drive_to(pilot, goals[-1])
            if home.seeks == "mark" and not pilot.on_mark():
                raise SolverError("The mark is not where it was.")

        return robot.run(FAST_RUN, FAST_RUN, self._known.outline, effort, drive)

    def go_home(self, effort: float) -> "Result":
        home = self._robot.outline
        if self._robot.place and not can_return(home):
            reason = "It cannot find the gap again from outside. Carry it back to the start."
            return Result(Mouse(home), Stopped(reason))
        cell, facing = self._robot.place or (home.start, home.facing)

        def drive(pilot: "Pilot") -> None:
            self._drive_to(pilot, home.start)
            pilot.confirm()  # now, since it may turn to look
            pilot.face(home.facing)

        trip = dict(home.to_dict(), start=cell, facing=facing, goals=[home.start])
        return self._robot.run(RETURN, RETURN, Outline.from_dict(trip), effort, drive)

    def _drive_to(self, pilot: "Pilot", end: "Cell") -> None:
        route = way_to_nearest(self._known, pilot.cell, lambda cell: cell == end, pilot.breathe)
        if route is None:
            raise NoRoute("The map shows no open way.")
        pilot.report(route)
        walls = pilot.drive.senses.walls
        for cell in route:  # it steers by the walls that it knows to be there
            pilot.breathe()
            for way in range(4):
                if self._known.wall(cell[0], cell[1], way) == WALL and not walls.state(cell, way):
                    walls.odds[walls.index(cell, way)] = SURE
        near, far = self._known.outline.goals[0], self._known.outline.goals[-1]
        for cell in route[1:]:
            pilot.in_the_open = is_between(pilot.cell, near, far) and is_between(cell, near, far)
            pilot.move(once_clear(pilot, direction_to(pilot.cell, cell)))


def can_return(frame: Outline) -> bool:
    """After five cells of open floor, even a robot with a gyro often misses the gap."""
    return frame.seeks != "exit"


def on_button(robot: "Robot", returns: bool) -> bool:
    """One press searches, and the next takes the way found. If it `returns`, it does both."""
    from mazebot.solvers.flood import flood_fill

    known = robot.store.map()
    if not (known and known.outline.goals and known.outline == robot.outline):
        result = robot.solve(flood_fill, name="flood")
        print(result)
        if result.outcome != "goal" or not (returns and can_return(robot.outline)):
            return result.outcome == "goal"
        known = result.map
    result = SecondRun(robot, known).fast_run(1.0)
    print(result)
    if isinstance(result.error, SolverError):
        robot.store.clear_map()
        print("The maze has changed, so the next press searches again.")
    return result.outcome == "goal"
