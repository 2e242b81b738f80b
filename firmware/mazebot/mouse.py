"""What a solver drives: it asks "is that way open?" and says "move".

`Mouse` keeps the books. The perfect grid, the mms simulator and the real robot subclass it, so
one solver runs unchanged on all three.
"""

from mazebot.compiler import const
from mazebot.errors import Stopped
from mazebot.maze.compass import EAST, NAMES, NORTH, neighbour
from mazebot.maze.flood import Flood
from mazebot.maze.map import OPEN, UNKNOWN, WALL, Map, blank_map

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Sequence

    from mazebot.maze.compass import Cell
    from mazebot.maze.outline import Outline

_MOVES_PER_CELL = const(1000)  # even a random walk seldom needs as many
_MOST_MOVES = const(2_000_000)
_MOST_LOOKS = const(1000)  # in a row, without a move
_PIECE_CELLS = const(24)


class NoRoute(Exception):
    """A solver raises this when it has shown that no goal can be reached."""

    def __init__(self, reason: str = "Walls close every way to the goal.") -> None:
        super().__init__(reason)


class Loop(Exception):
    """A solver raises this when it has shown that it would repeat a lap for ever."""

    def __init__(self, lap: int) -> None:
        super().__init__("It would go round the same lap of %d moves for ever." % lap)
        self.lap = lap


class SolverError(Stopped):
    """The solver went wrong, and the robot is sound."""


class Watcher:
    """Is told how a run goes. Displays and logs override what they need."""

    def moved(self, cell: "Cell", direction: int) -> None:
        """The mouse entered `cell`, going in `direction`."""

    def wall(self, cell: "Cell", direction: int, state: int) -> None:
        """One wall of the solver's map changed."""

    def targets(self, cells: "Sequence[Cell]") -> None:
        """The solver now floods toward these cells."""

    def mark(self, cell: "Cell", direction: int, count: int) -> None:
        """A doorway now has this many of Tremaux's marks."""

    def route(self, cells: "Sequence[Cell]") -> None:
        """This is the best route known from the start to the goal."""


class Mouse:
    in_the_open = False  # it is going straight away from all walls, or straight back

    def __init__(self, outline: "Outline", watcher: "Watcher | None" = None) -> None:
        self.outline = outline
        self.watcher = watcher or Watcher()
        self.cell = outline.start
        self.facing = outline.facing
        self.map = blank_map(outline)  # the answers to the solver's own questions, and no more
        self.steps = bytearray()  # the direction of each move: far smaller than a list of cells
        self.move_limit = min(_MOVES_PER_CELL * outline.width * outline.height, _MOST_MOVES)
        self.map_changes = 0
        self.walls_found = 0
        self.route: "list[Cell] | None" = None
        self.cost_s: "float | None" = None
        self.states: "int | None" = None
        self._goals = set(outline.goals)
        self.reached_goal = self.at_goal
        self.flood: "Flood | None" = None  # once `flood_to_goal` has made it
        self._looks = 0
        self._just_seen_open = None

    @property
    def at_goal(self) -> bool:
        return self.cell in self._goals

    @property
    def moves(self) -> int:
        return len(self.steps)

    @property
    def path(self) -> "list[Cell]":
        """Every cell entered, in order, from the start."""
        return walk(self.outline.start, self.steps)

    def is_open(self, direction: int) -> bool:
        """Look that way, turning to do so if need be. Looking never changes `facing`."""
        self._count_look(direction)
        is_open = self._is_inside(direction) and self._sense(direction)
        self._learn(direction, is_open)
        self._just_seen_open = direction if is_open else None
        return is_open

    def glimpse(self, direction: int) -> "bool | None":
        """Like `is_open`, but None unless the answer needs no turn and no stop."""
        self._count_look(direction)
        is_open = self._is_inside(direction) and self._glimpse(direction)
        if is_open is not None:
            self._learn(direction, is_open)
        return is_open

    def glance(self, direction: int) -> None:
        """Like `glimpse`, but it does not wait: the answer reaches the map when it comes."""
        self.glimpse(direction)

    def expect(self, cells: "Sequence[Cell]") -> None:
        """Promise to go through these cells next, from this one, so that corners may be cut."""

    def turn(self, direction: int) -> None:
        """Set `facing`. The body turns only when a look or a move needs it to."""
        self._count_look(direction)
        self.facing = direction

    def move(self, direction: int) -> None:
        """Go one cell that way, and face that way."""
        _check(direction)
        if len(self.steps) >= self.move_limit:
            raise SolverError("The solver had not finished after %d moves." % self.move_limit)
        if direction != self._just_seen_open and not self.is_open(direction):
            raise SolverError(
                "The solver tried to drive %s from %s, into a wall." % (NAMES[direction], self.cell)
            )
        self._step(direction)
        self.cell = neighbour(self.cell, direction)
        self.facing = direction
        self.steps.append(direction)
        self.reached_goal = self.reached_goal or self.at_goal
        self._looks = 0
        self._just_seen_open = None
        self.watcher.moved(self.cell, direction)

    def note(self, cell: "Cell", direction: int, state: int) -> None:
        """Write one wall on the map. Looks do this by themselves."""
        x, y = cell
        if self.map.wall(x, y, direction) == state:
            return
        self.map.set_wall(x, y, direction, state)
        if self.map.wall(x, y, direction) == state:  # the outer wall does not change
            self.map_changes += 1
            self.watcher.wall(cell, direction, state)
            if self.flood:
                self.flood.update(cell, direction)
                self.breathe()

    def flood_to_goal(self) -> Flood:
        """Each cell's steps to the goal if the unknown is open, kept true as the map changes."""
        if self.flood is None:
            self.flood = Flood(self.map, self.outline.goals)
            self.watcher.targets(self.outline.goals)
        return self.flood

    def adopt(self, known: Map) -> None:
        """Copy a map from an earlier run, or one given in advance, onto this run's map."""
        for y in range(self.outline.height):
            for x in range(self.outline.width):
                self.breathe()
                for direction in (NORTH, EAST):
                    self.note((x, y), direction, known.wall(x, y, direction))

    def report(
        self, route: "list[Cell] | None", cost_s: "float | None" = None, states: "int | None" = None
    ) -> None:
        """Name the route found. Otherwise the result has the shortest over the openings seen."""
        self.route, self.cost_s, self.states = route, cost_s, states
        if route:
            self.watcher.route(route)

    def doubt(self) -> bool:
        """Ask before giving up. True means that the walls in the way deserve another look."""
        return False

    def on_mark(self) -> bool:
        """Is the floor of this cell dark?"""
        raise Stopped("Finding a mark needs a floor sensor, and this robot has none.")

    def breathe(self) -> None:
        """Long planning calls this at least every 5 ms, so that the control loop keeps ticking."""

    def clock_s(self) -> float:
        """Seconds since the start. A mouse with no clock counts one for each move."""
        return len(self.steps)

    def confirm(self) -> None:
        """The run is about to be called a goal, a loop or no route. Raise Stopped if in doubt."""

    def finish(self) -> None:
        """The solver has returned: complete any moves that are still queued."""

    def _sense(self, direction: int) -> bool:
        """Is the way from `cell` open? It is never asked about the outer wall."""
        raise NotImplementedError

    def _glimpse(self, direction: int) -> "bool | None":
        return None

    def _step(self, direction: int) -> None:
        """Go from `cell` to its neighbour, by a way that was just sensed to be open."""
        raise NotImplementedError

    def _is_inside(self, direction: int) -> bool:
        x, y = neighbour(self.cell, direction)
        return self.outline.contains(x, y)

    def _count_look(self, direction: int) -> None:
        _check(direction)
        self._looks += 1
        if self._looks > _MOST_LOOKS:
            raise SolverError(
                "The solver looked or turned %d times in %s and never moved."
                % (_MOST_LOOKS, self.cell)
            )

    def _learn(self, direction: int, is_open: bool) -> None:
        state = OPEN if is_open else WALL
        before = self.map.wall(self.cell[0], self.cell[1], direction)
        if state == before:
            return
        if not is_open:
            self.walls_found += 1
        self.note(self.cell, direction, state)
        if not self.outline.blocks:
            return
        # On a mat one look settles a whole cell: it is a block, or it is floor.
        beyond = neighbour(self.cell, direction)
        for side in range(4):
            if not is_open:
                self.note(beyond, side, WALL)
            elif self._is_known_floor(neighbour(beyond, side)):
                self.note(beyond, side, OPEN)
            elif before == WALL:  # what seemed a block has gone
                self.note(beyond, side, UNKNOWN)

    def _is_known_floor(self, cell: "Cell") -> bool:
        if not self.outline.contains(cell[0], cell[1]):
            return False
        here = 2 * self.map.index(cell[0], cell[1])
        return OPEN in [self.map.walls[here + offset] for offset in self.map.offsets]


def reconsider(mouse: Mouse) -> None:
    """The mouse seems sealed in. Raise NoRoute, or forget the walls that seal it in."""
    if not mouse.doubt():
        raise NoRoute()
    from mazebot.maze.second_look import forget_sealing_walls  # most runs never need it

    forget_sealing_walls(mouse)


def walk(start: "Cell", steps: "bytes | bytearray") -> "list[Cell]":
    """The cells that these moves pass through."""
    cells = [start]
    for direction in steps:
        cells.append(neighbour(cells[-1], direction))
    return cells


def in_pieces(cells: "Sequence[Cell]") -> "list[Sequence[Cell]]":
    """MicroPython's garbage collector takes twice as long while any one list holds 64 objects."""
    return [cells[first : first + _PIECE_CELLS] for first in range(0, len(cells), _PIECE_CELLS)]


def _check(direction: int) -> None:
    if type(direction) is not int or not 0 <= direction <= 3:
        raise SolverError(
            "The solver gave %r as a direction. Use 0 to 3, for north, east, south and west."
            % (direction,)
        )
