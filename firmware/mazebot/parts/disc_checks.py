"""Slotted discs cannot contradict a miswired motor, nor each other. The gyro can."""

from mazebot.compiler import const
from mazebot.errors import HardwareError
from mazebot.hal import SIDE_NAMES

_PROOF_MM = const(6.0)  # at the wheels, of a turn the right way
_WRONG_WAY_MM = const(2.5)
_NO_TURN_EDGES = const(4)
_LEAST_MM_PER_EDGE = const(1.25)  # half of what a sound robot turns
_MEMORY_EDGES = const(120)
_MOST_LEAD_EDGES = const(10.0)  # sound wheels differ by a third of this


class DiscChecks:
    def __init__(self) -> None:
        self.wired_right = False
        self._way = self._swung_mm = 0.0
        self._edges = 0
        self._lead_edges = 0.0  # by which the left disc has lately counted more than the right

    def first_turn(self, way: float, swung_mm: float, edges: int) -> None:
        """Give it each tick of the turn on the spot that a run begins with."""
        self._way = self._way or way  # a slow motor is still going that way when told to go back
        self._swung_mm += swung_mm if self._way > 0 else -swung_mm
        self.wired_right = self._swung_mm > _PROOF_MM
        least_mm = _LEAST_MM_PER_EDGE * (self._edges - 2)  # each wheel's first may come at once
        no_turn = self._edges >= _NO_TURN_EDGES and self._swung_mm < least_mm
        self._edges += edges  # only now, as the body follows its wheels late, and so does the gyro
        if no_turn or self._swung_mm < -_WRONG_WAY_MM:
            raise HardwareError(
                "By the gyro, the robot does not turn as it is told. A motor may be reversed, the"
                " two motors swapped, or the gyro upside down. `mazebot doctor` tells which.",
                "wheels",
                "disobeys",
            )

    def compare(self, side: int, extra_edges: float) -> None:
        """That disc has shown its wheel to have rolled so much further than was thought."""
        self._lead_edges *= 1 - 1 / _MEMORY_EDGES
        self._lead_edges += -extra_edges if side else extra_edges
        if abs(self._lead_edges) > _MOST_LEAD_EDGES:
            name = SIDE_NAMES[self._lead_edges < 0]
            raise HardwareError(
                "By the gyro, the %s disc counts more edges than it should, or the other fewer."
                " Its encoder chatters, or the other is dirty or dead. `mazebot doctor` tells"
                " which." % name,
                name + " wheel",
                "disobeys",
            )
