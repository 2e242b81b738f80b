"""A micromouse contest: search, then race faster and faster, and carry on after a crash."""

from mazebot.errors import Stopped
from mazebot.maze.compass import neighbour
from mazebot.maze.flood import HOPEFUL, Flood, shortest_route
from mazebot.maze.map import Map
from mazebot.racing.map_keeping import forget_last_walls
from mazebot.racing.racer import Racer
from mazebot.racing.trips import Trips

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mazebot.navigation.pilot import Pilot
    from mazebot.robot import Robot
    from mazebot.solve import Result

EFFORTS = (0.5, 0.6, 0.7, 0.8, 0.9, 1.0)  # the speed steps, as fractions of the profile's limits
TOP_STEP = len(EFFORTS) - 1
FIRST_RACE_STEP = 2  # with the search that makes five runs, as most rules allow
SEARCH_BUDGET_S = 180.0
SAVE_EVERY_S = 15.0  # the map, in a search. Each save stops the robot for half a second
START_PAUSE_S = 2.0  # the rules ask for it between runs
ATTEMPT_S = 600.0  # it begins nothing by itself after this; a press begins a new attempt
MOST_FAILURES = 2  # at one step, after which it stays below that


class Contest:
    """It lasts until the map is cleared or the power goes off. Only the map outlasts that."""

    def __init__(self, robot: "Robot") -> None:
        self._robot = robot
        stored = robot.store.map()
        self._known = stored if stored and stored.outline == robot.outline else Map(robot.outline)
        self._budget_s = SEARCH_BUDGET_S
        self._search_step = TOP_STEP  # a search is held to the cruising speed in any case
        self._race_step = FIRST_RACE_STEP
        self._failures: "list[int]" = []  # the step of each race that went wrong
        self._searched = self._finished = False
        self._began_ms: "int | None" = None

    def run(self) -> bool:
        """Carry on from the start cell. False if the robot had to stop."""
        self._robot.lifted()
        self._searched = self._finished = False
        if self._began_ms is None or self._time_is_up():
            self._began_ms = self._robot.hardware.clock.ticks_ms()
        while True:
            at_home = self._race() if self._searched or not self._needs_search() else self._search()
            if not at_home:
                return False
            if self._finished or self._time_is_up():
                return True
            if not self._pause():
                return False

    def _top_step(self) -> int:
        spoilt = [step for step in self._failures if self._failures.count(step) >= MOST_FAILURES]
        return max(0, min([TOP_STEP] + [step - 1 for step in spoilt]))

    def _time_is_up(self) -> bool:
        clock = self._robot.hardware.clock
        return clock.ticks_diff(clock.ticks_ms(), self._began_ms or 0) > 1000 * ATTEMPT_S

    def _needs_search(self) -> bool:
        route, outline = shortest_route(self._known), self._known.outline
        if route is None:
            return True
        hoped = Flood(self._known, outline.goals, HOPEFUL).number(*outline.start)
        return self._budget_s > 0 and hoped != len(route) - 1

    def _search(self) -> bool:
        """Like `_race`, it is true if the robot ends in the start cell, even after a crash."""
        from mazebot.racing import planning
        from mazebot.solvers.explore import explore

        robot = self._robot

        def search(pilot: "Pilot") -> None:
            if isinstance(pilot, Racer):
                pilot.save_every_s = SAVE_EVERY_S
            quickest = planning.hopeful_planner(pilot, robot.pace())
            try:
                explore(
                    pilot, budget_s=max(0.0, self._budget_s), known=self._known, quickest=quickest
                )
            finally:
                self._budget_s -= pilot.clock_s()

        effort = EFFORTS[self._search_step]
        result = robot.solve(search, effort, "contest")  # pyright: ignore[reportArgumentType]
        if result.moves:
            self._known = result.map
        if self._went_well("Search", effort, result):
            self._searched = True  # it has proved all that it had time for
            return self._go_home(effort)
        if result.moves:
            self._search_step = max(0, self._search_step - 1)
        return self._recover(result)

    def _race(self) -> bool:
        """To the goal, and gently back."""
        step = self._race_step
        result = Trips(self._robot, self._known).race(EFFORTS[step])
        if self._went_well("Fast run", EFFORTS[step], result):
            self._finished = step >= self._top_step()
            self._race_step = min(step + 1, self._top_step())
            return self._go_home(EFFORTS[step])
        if result.moves:
            self._failures.append(step)
            self._race_step = max(0, step - 1)
        return self._recover(result)

    def _recover(self, result: "Result") -> bool:
        reason = result.reason
        if Trips(self._robot, self._known).recover(result):
            print("It has found its place again.")
            return self._go_home(EFFORTS[min(self._search_step, self._race_step)])
        if result.reason != reason:
            print(result.reason)
        elif result.moves:
            self._doubt_last_walls(result)
        return False

    def _go_home(self, effort: float) -> bool:
        effort = min(effort, EFFORTS[FIRST_RACE_STEP])
        return self._went_well("Return", effort, self._robot.return_to_start(self._known, effort))

    def _pause(self) -> bool:
        try:
            self._robot.start("contest").pause(START_PAUSE_S)
        except Stopped as error:
            print(error)
            self._robot.end("stopped", str(error))
            return False
        return True

    def _went_well(self, name: str, effort: float, result: "Result") -> bool:
        print("%s at %d%%: %s" % (name, round(100 * effort), result))
        return result.outcome == "goal"

    def _doubt_last_walls(self, result: "Result") -> None:
        """A robot that had to be stopped is seldom where it thinks, so what it saw is suspect."""
        cell = result.map.outline.start
        for direction in result.steps:  # a list of every cell might not fit in memory
            cell = neighbour(cell, direction)
        forget_last_walls(self._known, cell, result.steps, result.moves)
        self._robot.save_map(self._known)
