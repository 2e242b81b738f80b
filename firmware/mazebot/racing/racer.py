"""The pilot of a long search or a race: it notes walls in passing, and saves its map."""

from mazebot.compiler import const
from mazebot.errors import Lost
from mazebot.maze.compass import behind
from mazebot.maze.map import OPEN
from mazebot.mouse import Watcher
from mazebot.navigation.pilot import Pilot
from mazebot.racing.corners import Corners
from mazebot.racing.map_keeping import forget_last_walls

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from mazebot.maze.compass import Cell
    from mazebot.maze.map import Map
    from mazebot.maze.outline import Outline
    from mazebot.navigation.moves import Moves

_MOST_GLANCES = const(6)  # any older are of walls that it has passed
_SAVE_EVERY_S = const(45.0)


class Racer(Pilot):
    def __init__(
        self,
        outline: "Outline",
        watcher: Watcher,
        moves: "Moves",
        save_map: "Callable[[Map], None] | None",
    ) -> None:
        if not save_map:  # on a known map the walls are no news, and the log has no room for them
            watcher, log = Watcher(), watcher
            watcher.route, watcher.moved = log.route, log.moved
        super().__init__(outline, watcher, moves)
        self.save_every_s = _SAVE_EVERY_S
        self._save_map = None if outline.seeks else save_map
        self._saved_s = 0.0
        self._glances: "list[tuple[Cell, int]]" = []  # that have had no answer yet

    def glance(self, direction: int) -> None:
        if self._state(direction) or self.outline.blocks or not self.drive.body.sees_sideways:
            self.glimpse(direction)
        else:
            self._glances.append((self.cell, direction))

    def expect(self, cells: "Sequence[Cell]") -> None:
        if isinstance(self.body, Corners) and self.drive.body.sees_sideways:
            from mazebot.racing.diagonal_turns import CAREFUL_SIGMAS, turns_for

            if not cells:
                self.body.diagonals = turns_for(self.drive, CAREFUL_SIGMAS)
            self.body.follow(cells)

    def doubt(self) -> bool:
        if isinstance(self.body, Corners) and self.body.laid:  # it cannot stop at the end of that
            raise Lost("Something is in the way beyond %s, where the map is open." % (self.cell,))
        return super().doubt()

    def _glimpse(self, direction: int) -> "bool | None":
        is_open = super()._glimpse(direction)
        for glance in self._glances[:]:
            cell, way = glance
            state = self._walls.state(cell, way)
            if state or len(self._glances) > _MOST_GLANCES:
                self._glances.remove(glance)
            if state:
                self.walls_found += state != OPEN and not self.map.wall(cell[0], cell[1], way)
                self.note(cell, way, state)
        return is_open

    def _before_step(self, direction: int) -> None:
        # Writing flash stalls the processor, so it waits for a dead end, where it stops anyway.
        turns_back = self.steps and direction == behind(self.steps[-1])
        if turns_back and self._save_map and self.clock_s() > self._saved_s + self.save_every_s:
            self.finish()
            known = self.map.copy()
            forget_last_walls(known, self.cell, self.steps, self.sure_moves)
            self._save_map(known)
            self.drive.plan_collections()
            self._saved_s = self.clock_s()
