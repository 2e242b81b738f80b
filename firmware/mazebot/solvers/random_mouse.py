"""The random mouse: choose evenly among the open ways. The yardstick for all the others."""

from mazebot.mouse import reconsider
from mazebot.solvers.caution import look_once, press_on

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mazebot.mouse import Mouse

_MASK = 0xFFFFFFFF


def random_mouse(mouse: "Mouse", seed: int = 0) -> None:
    dice = Dice(seed)
    while not _reaches_goal(mouse, dice):
        reconsider(mouse)


def _reaches_goal(mouse: "Mouse", dice: "Dice") -> bool:
    """False once it has been everywhere that it can go. Its memory never guides it."""
    known = mouse.map
    visited = bytearray(known.size)
    unvisited: "set[int]" = set()  # seen through an opening
    while not mouse.at_goal:
        here = known.index(*mouse.cell)
        ways = [direction for direction in range(4) if look_once(mouse, direction)]
        if not visited[here]:
            visited[here] = True
            unvisited.discard(here)
            for direction in ways:
                if not visited[here + known.offsets[direction]]:
                    unvisited.add(here + known.offsets[direction])
            if not unvisited:
                return False
        press_on(mouse, ways[dice.roll(len(ways))])
    return True


class Dice:
    """The same rolls on CPython and MicroPython, whose `random` modules differ."""

    def __init__(self, seed: int) -> None:
        self._counter = _scramble(seed & _MASK)

    def roll(self, sides: int) -> int:
        """One of 0 to sides - 1."""
        self._counter = (self._counter + 0x9E3779B9) & _MASK
        return _scramble(self._counter) % sides


def _scramble(number: int) -> int:
    """The constants are those of MurmurHash3's finaliser, by Austin Appleby."""
    number = ((number ^ (number >> 16)) * 0x85EBCA6B) & _MASK
    number = ((number ^ (number >> 13)) * 0xC2B2AE35) & _MASK
    return number ^ (number >> 16)
