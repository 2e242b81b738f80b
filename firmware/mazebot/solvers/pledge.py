"""Pledge: head north, and follow each wall met until the turns along it add up to nothing.

It leaves any island, so it finds a goal on the outer wall from anywhere.
"""

from mazebot.maze.compass import NORTH, left_of, right_of
from mazebot.mouse import Loop, reconsider

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mazebot.mouse import Mouse


def pledge(mouse: "Mouse") -> None:
    while not _reaches_goal(mouse):
        reconsider(mouse)


def _reaches_goal(mouse: "Mouse") -> bool:
    """False if the mouse is boxed in. Raises Loop."""
    history = _History()
    count = 0  # right turns less left turns
    mouse.turn(NORTH)
    while not mouse.at_goal:
        lap = history.lap(mouse, count)
        if lap == 0:
            return False
        if lap is not None:
            raise Loop(lap)
        if count != 0 and mouse.is_open(right_of(mouse.facing)):
            mouse.move(right_of(mouse.facing))
            count += 1
        elif mouse.is_open(mouse.facing):
            mouse.move(mouse.facing)
        else:
            mouse.turn(left_of(mouse.facing))
            count -= 1
    return True


class _History:
    """Proves a loop. The count can fall for ever, so a plain repeat may never come."""

    def __init__(self) -> None:
        self._moves_at: "dict[int, int]" = {}  # by cell and count; the count fixes the facing
        self._last_zero = 0

    def lap(self, mouse: "Mouse", count: int) -> "int | None":
        """Note this moment. If it proves a loop, return the moves in one lap."""
        size, cell = mouse.map.size, mouse.map.index(*mouse.cell)
        key = count * size + cell
        if key in self._moves_at:
            return mouse.moves - self._moves_at[key]
        # Here before, facing this way with a higher count, and no zero since: it only falls.
        for higher in range(count + 4, 0, 4):
            then = self._moves_at.get(higher * size + cell, -1)
            if then >= self._last_zero:
                return mouse.moves - then
        self._moves_at[key] = mouse.moves
        if count == 0:
            self._last_zero = mouse.moves
        return None
