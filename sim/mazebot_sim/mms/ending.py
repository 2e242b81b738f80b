"""Most mms programs never end. One has passed when it has been in the goal and only repeats."""

from mazebot.mouse import Mouse, walk

_ARRIVALS = 2  # with no new cell: it may go home and race, and do that once more
_MOVES_PER_CELL = 2  # with no new cell: enough to go home and race by any route
_MOST_CALLS = 500  # with no move


class Ending:
    def __init__(self, mouse: Mouse) -> None:
        self._mouse = mouse
        self._cell = mouse.outline.start
        self._visited = {self._cell}
        self._moves = self._old_moves = self._arrivals = self._calls = 0

    def has_come(self) -> bool:
        """Ask after each command that gets an answer."""
        mouse, outline = self._mouse, self._mouse.outline
        self._calls += 1
        for cell in walk(self._cell, mouse.steps[self._moves :])[1:]:
            self._arrivals += cell in outline.goals and self._cell not in outline.goals
            self._old_moves += 1
            if cell not in self._visited:
                self._visited.add(cell)
                self._old_moves = self._arrivals = 0
            self._cell, self._calls = cell, 0
        self._moves = mouse.moves
        return mouse.reached_goal and (
            self._arrivals >= _ARRIVALS
            or self._old_moves > _MOVES_PER_CELL * outline.width * outline.height
            or self._calls >= _MOST_CALLS
        )
