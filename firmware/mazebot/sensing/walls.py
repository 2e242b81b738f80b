"""Is there a wall? Each place where one can stand has log-odds, to which every reading adds.

Log-odds are in quarters of a natural unit, so that a byte holds them. Above 0 favours a wall.
"""

from array import array

from mazebot.compiler import const
from mazebot.errors import Lost
from mazebot.maze.compass import NAMES, neighbour
from mazebot.maze.map import OPEN, UNKNOWN, WALL

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from mazebot.maze.compass import Cell
    from mazebot.maze.outline import Outline
    from mazebot.sensing.ray import Ray

SURE = const(28)  # a thousand to one
CERTAIN = const(52)  # no more, so that a wall which has gone can still be argued away
UNSURE = "The robot is not sure where it is: %s. Set it down in the start cell again."
_DOORWAYS_AHEAD = const(7)  # a fast robot that brakes gently queues five or six


class Walls:
    """Places are counted in half cells, row by row. Every second one is a wall's."""

    def __init__(self, outline: "Outline") -> None:
        self.outline = outline
        self.row = row = 2 * outline.width + 1
        self.steps = (row, 1, -row, -1)  # from the middle of a cell to its walls, by direction
        self.odds = array("b", bytes(row * (2 * outline.height + 1) // 2))
        self.outer_seen = 0  # a bit for each direction in which the outer wall has been seen
        self.in_maze = False  # only then is it lost when they do not fit: a lesson may go anywhere
        self.doorways: "list[int]" = []  # that the robot is about to drive through
        self.settled: "list[tuple[Cell, int]]" = []  # for `decide`, once the stack is shallower
        self.report: "Callable[[Cell, int, int], None] | None" = None  # told of each decision
        self.listeners: "list[Callable[[Cell, int, int], None]]" = []  # as are these
        for x, y, direction in outline.gaps:
            self.odds[self.index((x, y), direction)] = -CERTAIN

    def index(self, cell: "Cell", direction: int) -> int:
        return (2 * cell[1] + 1) * self.row + 2 * cell[0] + 1 + self.steps[direction] >> 1

    def state(self, cell: "Cell", direction: int) -> int:
        """What the readings alone say, even of the outer wall."""
        odds = self.odds[self.index(cell, direction)]
        return WALL if odds >= SURE else OPEN if odds <= -SURE else UNKNOWN

    def rely_on(self, cell: "Cell", direction: int) -> None:
        """A wall that turns up here must stop the robot."""
        self.doorways = self.doorways[1 - _DOORWAYS_AHEAD :] + [self.index(cell, direction)]
        if self.odds[self.doorways[-1]] > 0:  # it has, since the solver asked
            raise _blocked(cell, direction)

    def weigh(self, ray: "Ray", evidence: int, ceiling: int) -> int:
        """Add one reading's log-likelihood ratio, and return the new log-odds.

        Readings from one spot share their errors, so together they prove no more than `ceiling`.
        """
        before = self.odds[ray.wall]
        if ceiling < SURE and abs(before) >= SURE:
            return before
        ceiling = min(ceiling, CERTAIN)
        if evidence > 0:
            odds = max(before, min(before + evidence, ceiling))
        else:  # to miss the outer wall is grave, so that takes twice the readings
            odds = min(before, max(before + (evidence >> ray.is_outer), -ceiling))
        self.odds[ray.wall] = odds
        if odds > 0 >= before and ray.wall in self.doorways:
            raise _blocked((ray.cell[0], ray.cell[1]), ray.way)
        if abs(odds) >= SURE > abs(before):
            self.settled.append(((ray.cell[0], ray.cell[1]), ray.way))
        return odds

    def decide(self, cell: "Cell", way: int) -> None:
        """Act on log-odds that have just become sure."""
        outline, state = self.outline, self.state(cell, way)
        if not outline.contains(*neighbour(cell, way)):
            if state == WALL:
                self.outer_seen |= 1 << way
            elif self.in_maze and cell not in outline.goals:  # beyond a goal, it is the way out
                raise Lost(UNSURE % "the outer wall is not where it should be")
        else:
            for listener in self.listeners + [self.report]:
                if listener:
                    listener(cell, way, state)


def _blocked(cell: "Cell", way: int) -> Lost:
    return Lost("Something is in the way %s of %s, which seemed open." % (NAMES[way], cell))
