"""Flood fill's own moves, in a maze too large to keep every flood number true.

One new wall can change the number of every cell behind it, so the firmware's flood takes time
that grows with the square of the cells. But the mouse reads only the numbers along its way. Here
the others may be too low, and a cell's is put right when it is asked for, by an A* search that
ends on any cell whose way to the goal is already known (the method is called Tree Adaptive A*).
"""

from collections.abc import Sequence

from mazebot.maze.flood import UNREACHED, Flood
from mazebot.maze.map import WALL, Map
from mazebot_sim.mazes.layout import Cell

_AT_GOAL, _NOT_KNOWN = 4, 5  # in place of a direction


class LazyFlood(Flood):
    """For a map that only gains walls, and a solver that only asks `downhill`.

    A cell keeps the way that was first found for it, whatever order is asked for later.
    """

    def __init__(self, known: Map) -> None:
        super().__init__(known, known.outline.goals)
        self._least = list(self.numbers)  # never more than a cell's true number
        self._ways = bytearray(_NOT_KNOWN if number else _AT_GOAL for number in self._least)

    def update(self, cell: Cell, direction: int) -> None:
        """Forget every way that went through a new wall."""
        offsets, ways = self.map.offsets, self._ways
        here = self.map.index(*cell)
        there = here + offsets[direction]
        if self.map.walls[here + there] != WALL:
            return
        cut = [here] * (ways[here] == direction) + [there] * (ways[there] == direction ^ 2)
        while cut:
            ways[index := cut.pop()] = _NOT_KNOWN
            cut += [index - step for way, step in enumerate(offsets) if ways[index - step] == way]

    def downhill(self, cell: Cell, order: Sequence[int] = (0, 1, 2, 3)) -> int | None:
        here = self.map.index(*cell)
        if self._ways[here] == _NOT_KNOWN and self._raise_numbers(here):
            self._trace(here, order)
        return self._ways[here] if self._ways[here] < _AT_GOAL else None

    def _raise_numbers(self, start: int) -> bool:
        """Make this cell's number true, and those round it truer. False if it is cut off."""
        least, walls, offsets = self._least, self.map.walls, self.map.offsets
        ways, steps, passed, total = self._ways, {start: 0}, [], least[start]
        # Cells wait by their steps plus their number, which one step raises by 2 at most.
        waiting: list[list[int]] = [[start], [], []]
        while any(waiting):
            while waiting[0]:
                here = waiting[0].pop()
                onward = steps[here] + 1
                if onward + least[here] <= total:
                    continue  # it has been reached sooner since
                if ways[here] != _NOT_KNOWN:
                    for index in passed:
                        least[index] = total - steps[index]
                    return True
                passed.append(here)
                for step in offsets:
                    there = here + step
                    if walls[here + there] != WALL and onward < steps.get(there, UNREACHED):
                        steps[there] = onward
                        waiting[onward + least[there] - total].append(there)
            waiting = [*waiting[1:], []]
            total += 1
        return False

    def _trace(self, start: int, order: Sequence[int]) -> None:
        """Find the first way down in `order`. A cell that leads nowhere has too low a number."""
        least, walls, offsets = self._least, self.map.walls, self.map.offsets
        trail, here = [], start
        while self._ways[here] == _NOT_KNOWN:
            for way in order:
                there = here + offsets[way]
                if least[there] < least[here] and walls[here + there] != WALL:
                    trail.append((here, way))
                    here = there
                    break
            else:
                least[here] += 1
                here = trail.pop()[0]
        for index, way in trail:
            self._ways[index] = way
