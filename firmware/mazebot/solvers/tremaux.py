"""Tremaux: mark a doorway each time through it, and use none a third time."""

from mazebot.maze.compass import behind, left_of, neighbour, right_of
from mazebot.mouse import reconsider
from mazebot.solvers.caution import look_once, press_on

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mazebot.maze.compass import Cell
    from mazebot.mouse import Mouse


def tremaux(mouse: "Mouse") -> None:
    marks = _Marks(mouse)
    came_by = None
    while not mouse.at_goal:
        direction = _choose(mouse, marks, came_by)
        if direction is None:  # back at the start, with every doorway used twice
            reconsider(mouse)
            marks, came_by = _Marks(mouse), None
        else:
            press_on(mouse, direction)
            came_by = behind(direction)
            marks.add(mouse.cell, came_by)
    mouse.report(marks.route())


def _choose(mouse: "Mouse", marks: "_Marks", came_by: "int | None") -> "int | None":
    counts = marks.around(mouse.cell)
    if came_by is not None and counts[came_by] == 1 and sum(counts) > 1:
        return came_by  # a new passage has led to an old place
    facing = mouse.facing
    ways = (right_of(facing), facing, left_of(facing), behind(facing))
    for direction in ways:
        if counts[direction] == 0 and look_once(mouse, direction):
            return direction
    for direction in ways:
        if counts[direction] == 1:
            return direction
    return None


class _Marks:
    """Numbered like the map's walls, so a doorway has the same marks from either side."""

    def __init__(self, mouse: "Mouse") -> None:
        self._mouse = mouse
        self._counts: "dict[int, int]" = {}

    def around(self, cell: "Cell") -> "list[int]":
        return [self._counts.get(self._doorway(cell, direction), 0) for direction in range(4)]

    def add(self, cell: "Cell", direction: int) -> None:
        doorway = self._doorway(cell, direction)
        self._counts[doorway] = self._counts.get(doorway, 0) + 1
        self._mouse.watcher.mark(cell, direction, self._counts[doorway])

    def route(self) -> "list[Cell]":
        """The doorways with one mark lead from the start to the mouse."""
        cells = [self._mouse.outline.start]
        came_by = None
        while cells[-1] != self._mouse.cell:
            self._mouse.breathe()
            counts = self.around(cells[-1])
            direction = next(way for way in range(4) if counts[way] == 1 and way != came_by)
            cells.append(neighbour(cells[-1], direction))
            came_by = behind(direction)
        return cells

    def _doorway(self, cell: "Cell", direction: int) -> int:
        known = self._mouse.map
        return 2 * known.index(*cell) + known.offsets[direction]
