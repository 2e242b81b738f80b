"""Lets an ordinary solver seek an exit or a mark.

The solver drives a `Seeker`, which drives the real mouse. To the solver it is a maze like any
other: `at_goal` turns true on arrival, and a gap that is not the goal leads into a dead end.
"""

from mazebot.maze.compass import behind, direction_to, neighbour
from mazebot.maze.flood import HOPEFUL
from mazebot.maze.map import OPEN, UNKNOWN, WALL
from mazebot.maze.outline import Outline
from mazebot.mouse import Loop, Mouse, NoRoute, SolverError
from mazebot.seeking.extent import is_between
from mazebot.seeking.outside import is_entrance, is_in_the_open, is_just_inside, is_outside
from mazebot.seeking.scout import Scout
from mazebot.seeking.ways import way_to_nearest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from mazebot.maze.compass import Cell
    from mazebot.solve import Solver


def seek(solver: "Solver", mouse: Mouse) -> None:
    """Afterwards the outline of the mouse's map has the goal that was found."""
    seeker = Seeker(mouse)
    try:
        try:
            solver(seeker)
        except (Loop, NoRoute):
            if not seeker.allow_what_it_avoided():
                raise
            solver(seeker)
    except NoRoute:
        raise NoRoute("It has been everywhere that it can, and found no %s." % mouse.outline.seeks)
    if seeker.found:
        seeker.conclude()


class Seeker(Mouse):
    def __init__(self, mouse: Mouse) -> None:
        self._scout = scout = Scout(mouse)
        self.found = mouse.cell if scout.on_mark else None  # the mark, or the cell past the exit
        super().__init__(mouse.outline)
        self.watcher.mark = mouse.watcher.mark  # the real mouse tells of moves and walls itself
        self.breathe, self.clock_s, self.finish = mouse.breathe, mouse.clock_s, mouse.finish
        self._porches: "dict[Cell, int]" = {}  # outside each gap that is no goal: the way back in
        # Until all else has been tried, an opening behind the start is taken for the entrance.
        # In a search for a mark, so is any short stretch of open floor taken for the outside.
        self._is_hasty = True
        self._has_avoided = self._was_blocked = False

    @property
    def at_goal(self) -> bool:
        return self.found is not None

    def flood_to_goal(self) -> "Any":
        return _ToTheUnknown(self)

    def doubt(self) -> bool:
        """What it has avoided comes first, unless something has closed a way that was open."""
        return (self._was_blocked or not self._has_avoided) and self._scout.mouse.doubt()

    def allow_what_it_avoided(self) -> bool:
        """True if the solver was told that some way is closed, and it may not be."""
        avoided, self._has_avoided = self._has_avoided, False
        if avoided:
            self._is_hasty = False
            for cell in list(self._porches) if self.outline.seeks == "mark" else ():
                if cell != self.cell:
                    self._forget_porch(cell)
            self.note(self.outline.start, behind(self.outline.facing), UNKNOWN)
        return avoided

    def is_worth_a_visit(self, cell: "Cell") -> bool:
        if self.outline.seeks == "mark":
            return not self._scout.has_visited(cell)
        return not (self._scout.extent.contains(cell) or cell in self._porches)

    def conclude(self) -> None:
        """Give the real mouse its goals, and the shortest way that it has found to the first."""
        assert self.found
        mouse, goals = self._scout.mouse, [self.found]
        if mouse.cell != self.found:
            goals.append(mouse.cell)  # where it was sure of being outside
        for cell in mouse.path:  # or the shortest way might be by the entrance, round the outside
            if not (self._scout.extent.contains(cell) or is_between(cell, goals[0], goals[-1])):
                for way in range(4):
                    if mouse.map.wall(cell[0], cell[1], way) == OPEN:
                        mouse.map.set_wall(cell[0], cell[1], way, UNKNOWN)
        mouse.map.outline = Outline.from_dict(dict(self.outline.to_dict(), goals=goals))
        mouse.reached_goal = True
        start = self.outline.start
        mouse.report(way_to_nearest(mouse.map, start, lambda cell: cell == goals[0], mouse.breathe))

    def _sense(self, direction: int) -> bool:
        beyond, scout = neighbour(self.cell, direction), self._scout
        if self.found:
            raise SolverError("The solver went on after `at_goal` had become true.")
        if self.cell in self._porches and direction != self._porches[self.cell]:
            return False
        is_open = scout.look(direction)
        self._was_blocked = (
            not is_open and self.map.wall(self.cell[0], self.cell[1], direction) == OPEN
        )
        is_way_back = self.cell == self.outline.start and direction == behind(self.outline.facing)
        if is_open and is_way_back and self._is_hasty and not scout.extent.contains(beyond):
            self._has_avoided = True
            return False
        return is_open

    def _step(self, direction: int) -> None:
        scout, seeks_exit = self._scout, self.outline.seeks == "exit"
        scout.move(direction)
        cell = scout.mouse.cell
        if not (scout.extent.contains(cell) or scout.on_mark or cell in self._porches):
            # It is beyond all that is known: in the maze, past the exit, or in a porch.
            is_goal = seeks_exit and is_in_the_open(scout, direction)
            is_goal = is_goal and not is_entrance(scout, direction)
            scout.go_back(cell)
            is_hasty = self._is_hasty and not seeks_exit
            is_out = is_outside(scout, direction, is_hasty)
            if is_out and is_goal:
                self.found = cell
            else:
                scout.go_back(cell)
                if is_out and (is_hasty or not is_just_inside(scout, direction)):
                    self._porches[cell] = behind(direction)
                    self._note_porch(cell, WALL)
                    self._has_avoided |= is_hasty
                else:
                    scout.extent.add_cell(cell)
        self._take_stock()

    def _take_stock(self) -> None:
        scout = self._scout
        if scout.on_mark:
            self.found = scout.mouse.cell
            scout.extent.add_cell(self.found)
        for porch in [porch for porch in self._porches if scout.extent.contains(porch)]:
            self._forget_porch(porch)

    def _forget_porch(self, cell: "Cell") -> None:
        self._note_porch(cell, UNKNOWN)
        del self._porches[cell]

    def _note_porch(self, cell: "Cell", state: int) -> None:
        for way in range(4):
            if way != self._porches[cell]:
                self.note(cell, way, state)


class _ToTheUnknown:
    """Flood fill with no known goal heads for the nearest place where the goal could be."""

    def __init__(self, seeker: Seeker) -> None:
        self._seeker = seeker

    def downhill(self, cell: "Cell", order: "Sequence[int]" = (0, 1, 2, 3)) -> "int | None":
        seeker = self._seeker
        is_target = seeker.is_worth_a_visit
        cells = way_to_nearest(seeker.map, cell, is_target, seeker.breathe, HOPEFUL, order)
        return direction_to(cell, cells[1]) if cells else None
