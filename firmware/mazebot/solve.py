"""The one loop that runs every solver, and what comes of it."""

from mazebot.errors import Stopped, show_bug
from mazebot.maze.flood import shortest_route
from mazebot.mouse import Loop, NoRoute, SolverError, in_pieces, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from mazebot.maze.compass import Cell
    from mazebot.mouse import Mouse

    Solver = Callable[[Mouse], object]


class Result:
    """How a run ended, as the mouse believes: "goal", "loop", "no_route" or "stopped"."""

    def __init__(self, mouse: "Mouse", error: "Exception | None" = None) -> None:
        self.error = error  # what ended the run, unless it ended well
        self.outcome, self.reason = _verdict(error)
        self.remark = ""  # something that the owner should know, though it did not end the run
        self.lap = error.lap if isinstance(error, Loop) else None
        self.moves = mouse.moves
        self.steps = mouse.steps
        self.walls_found = mouse.walls_found
        self.map = mouse.map
        self.cost_s = mouse.cost_s
        self.states = mouse.states
        self._route = None if mouse.route is None else in_pieces(mouse.route)

    @property
    def route(self) -> "list[Cell] | None":
        return None if self._route is None else [cell for piece in self._route for cell in piece]

    @property
    def path(self) -> "list[Cell]":
        return walk(self.map.outline.start, self.steps)

    def show_bug(self) -> None:
        """If an error in the code ended the run, say where. Call it once the motors are off."""
        if self.error and not isinstance(self.error, (Loop, NoRoute, Stopped)):
            self.reason = "%s%s" % (self.reason, show_bug(self.error))

    def __str__(self) -> str:
        moves = "%d move%s" % (self.moves, "" if self.moves == 1 else "s")
        if self.outcome == "goal":
            return "goal in " + moves + (self.remark and ". " + self.remark)
        return "%s after %s. %s" % (self.outcome.replace("_", " "), moves, self.reason)


def solve(solver: "Solver", mouse: "Mouse") -> Result:
    """Run a solver to its end. Only Ctrl-C and its like get out as exceptions."""
    ending = None
    try:
        try:
            if mouse.outline.seeks and not mouse.outline.goals:
                from mazebot.seeking.seeker import seek

                seek(solver, mouse)
            else:
                solver(mouse)
            if not mouse.reached_goal:
                raise SolverError("The solver returned in %s, short of the goal." % (mouse.cell,))
        except (Loop, NoRoute, SolverError) as error:
            ending = error  # the robot is sound, so it may finish the moves that it was given
        if not isinstance(ending, SolverError):
            mouse.confirm()
        mouse.finish()
        if mouse.route is None and mouse.reached_goal:
            mouse.report(shortest_route(mouse.map, mouse.breathe, mouse.flood))
    except Exception as error:
        ending = error
    return Result(mouse, ending)


def _verdict(error: "Exception | None") -> "tuple[str, str | None]":
    if error is None:
        return "goal", None
    for kind, outcome in ((Loop, "loop"), (NoRoute, "no_route"), (Stopped, "stopped")):
        if isinstance(error, kind):
            return outcome, str(error)
    return "stopped", "The solver raised %s: %s" % (type(error).__name__, error)
