"""A mouse with perfect senses and no body. The tests run it under MicroPython too."""

from mazebot.maze.compass import behind
from mazebot.maze.map import OPEN
from mazebot.mouse import Mouse, Watcher

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mazebot_sim.mazes import Maze


class GridMouse(Mouse):
    """It glimpses the left, front and right walls of each cell that it enters."""

    def __init__(self, maze: "Maze", watcher: Watcher | None = None) -> None:
        super().__init__(maze.told, watcher)
        self._maze = maze
        self._entered_facing = self.facing

    def on_mark(self) -> bool:
        return self._maze.own_cell(self.cell) in self._maze.marks

    def _sense(self, direction: int) -> bool:
        if self.outline.seeks:
            return self._maze.is_open(*self._maze.own_cell(self.cell), direction)
        return self._maze.map.wall(*self.cell, direction) == OPEN

    def _glimpse(self, direction: int) -> bool | None:
        return None if direction == behind(self._entered_facing) else self._sense(direction)

    def _step(self, direction: int) -> None:
        self._entered_facing = direction
