"""Which cell is this, and which way is north? The walls that a lost robot sees must match its map.

A lost robot calls the cell where it stands (0, 0), and the way that it faces north. Every way of
laying that frame on the map is a guess, with a score in bits: each bit doubles its chance.
"""

from array import array

from mazebot.compiler import const
from mazebot.maze.flood import no_pause
from mazebot.maze.map import OPEN, UNKNOWN, WALL

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from mazebot.maze.compass import Cell
    from mazebot.maze.flood import Breathe
    from mazebot.maze.map import Map

# A wall that the map does not know scores nothing, so unexplored corners cannot win by default.
_MATCH_BITS = const(1)
_MISMATCH_BITS = const(6)  # off: a look, or the map, is wrong about once in 64 times
_NEARBY_BITS = const(12)
_SURE_BITS = const(11)  # the best guess is this much likelier than all the others together
_RULED_OUT = const(-120)
_MOST_BITS = const(120)


class Whereabouts:
    def __init__(self, known: "Map", breathe: "Breathe" = no_pause) -> None:
        self._map = known
        self._breathe = breathe
        self._width = known.outline.width
        self._bits = array("b", bytes(4 * self._width * known.outline.height))

    def favour(self, cell: "Cell", turns: int, reach: int) -> None:
        """It is probably within `reach` cells of this one, and faces `turns` right of north."""
        for guess in range(turns, len(self._bits), 4):
            x, y = self._lay(guess, (0, 0))
            distance = abs(x - cell[0]) + abs(y - cell[1])
            if distance <= reach:
                self._bits[guess] += _NEARBY_BITS - distance

    def see(self, cell: "Cell", direction: int, is_open: bool) -> None:
        """Take in one wall, named in the robot's own frame. Tell it of each wall only once."""
        bits, known = self._bits, self._map
        seen = OPEN if is_open else WALL
        for guess, score in enumerate(bits):
            if score == _RULED_OUT:
                continue
            if not guess % 16:
                self._breathe()
            x, y = self._lay(guess, cell)
            if not known.outline.contains(x, y):
                bits[guess] = _RULED_OUT
                continue
            state = known.wall(x, y, (direction + guess) % 4)
            if state == seen:
                bits[guess] = min(score + _MATCH_BITS, _MOST_BITS)
            elif state != UNKNOWN:
                score -= _MISMATCH_BITS
                bits[guess] = score if score > -2 * _MISMATCH_BITS else _RULED_OUT

    def place(self, cell: "Cell", facing: int) -> "tuple[Cell, int] | None":
        """Where that cell and facing of its own frame are on the map, or None if it is not sure."""
        best = max(self._bits)
        rivals = sum(2.0 ** (score - best) for score in self._bits if score != _RULED_OUT) - 1
        if best < _SURE_BITS or rivals > 0.5**_SURE_BITS:
            return None
        guess = next(guess for guess, score in enumerate(self._bits) if score == best)
        return self._lay(guess, cell), (facing + guess) % 4

    def _lay(self, guess: int, cell: "Cell") -> "Cell":
        """A guess is 4 * the number of the first cell + the right turns from north to its north."""
        east, north = cell
        for _ in range(guess % 4):
            east, north = north, -east
        return guess // 4 % self._width + east, guess // 4 // self._width + north
