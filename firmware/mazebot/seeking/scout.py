"""Drives a mouse, and keeps track of the maze's extent and of where the floor has been read."""

from mazebot.maze.compass import direction_to
from mazebot.seeking.extent import Extent
from mazebot.solvers.caution import once_clear

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mazebot.maze.compass import Cell
    from mazebot.mouse import Mouse


class Scout:
    def __init__(self, mouse: "Mouse") -> None:
        self.mouse = mouse
        self.extent = Extent(mouse.cell)
        self.on_mark = False
        self._visited: "set[int]" = set()
        self._arrive()

    def has_visited(self, cell: "Cell") -> bool:
        return self.mouse.map.index(*cell) in self._visited

    def look(self, direction: int) -> bool:
        is_open = self.mouse.is_open(direction)
        if not is_open:
            self.extent.add_wall(self.mouse.cell, direction)
        return is_open

    def move(self, direction: int) -> None:
        self.mouse.move(direction)
        self._arrive()

    def go_back(self, cell: "Cell") -> None:
        """To a cell that is straight ahead, behind or to one side. It stops on the mark."""
        while self.mouse.cell != cell and not self.on_mark:
            self.move(once_clear(self.mouse, direction_to(self.mouse.cell, cell)))
        self.mouse.in_the_open = False

    def _arrive(self) -> None:
        mouse = self.mouse
        self._visited.add(mouse.map.index(*mouse.cell))
        self.on_mark = mouse.outline.seeks == "mark" and mouse.on_mark()
