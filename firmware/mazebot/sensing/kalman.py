"""The arithmetic of a Kalman filter: some unknowns, their values, and their covariance.

Its methods take floats. Inside, all is whole numbers, which viper works on twenty times faster.
Each unknown has a unit of its own, so that 32 bits suit them all.
"""

from array import array
from math import sqrt

from mazebot.compiler import const, micropython, ptr32

_MOST_UNITS = const(16384)  # in a standard deviation
_ONE = const(32768)  # factors are in 32768ths, and stay below 2


class Kalman:
    """Each unknown starts at 0, and its standard deviation never grows past its limit.

    `unit` is the least that matters in a measurement: about a fiftieth of its noise.
    """

    def __init__(self, sigmas: "list[float]", limits: "list[float]", unit: float) -> None:
        self.mean = 0.0  # of the sum last predicted
        self._unit = unit
        self._size = size = len(sigmas)
        self._units = array("f", [limit / _MOST_UNITS for limit in limits])
        self._scales = array("f", [each * _ONE / unit for each in self._units])
        # A row for each unknown: its covariance with every other, and then its value.
        self._table = array("i", bytes(4 * size * (size + 1)))
        self._factors = array("i", bytes(4 * size))
        self._shared = array("i", bytes(4 * size + 4))  # such a row, for the sum last predicted
        for unknown, sigma in enumerate(sigmas):
            self.grow(unknown, sigma * sigma)

    def value(self, unknown: int) -> float:
        return self._table[unknown * (self._size + 1) + self._size] * self._units[unknown]

    def take(self, unknown: int) -> float:
        """Its value, which starts again from 0. For an unknown that is a correction."""
        place = unknown * (self._size + 1) + self._size
        units, self._table[place] = self._table[place], 0
        return units and units * self._units[unknown]

    def sigma(self, unknown: int) -> float:
        return sqrt(abs(self._table[unknown * (self._size + 2)])) * self._units[unknown]

    def reset(self, unknown: int, value: float, sigma: float) -> None:
        """It now stands for something new."""
        self._add(unknown, unknown, -_ONE)
        self._table[unknown * (self._size + 1) + self._size] = int(value / self._units[unknown])
        self.grow(unknown, sigma * sigma)

    def add(self, target: int, source: int, factor: float) -> None:
        """`target` has grown by `factor` times `source`."""
        self._add(target, source, int(factor * self._units[source] / self._units[target] * _ONE))

    def grow(self, unknown: int, variance: float) -> None:
        """It has changed at random."""
        table, place, unit = self._table, unknown * (self._size + 2), self._units[unknown]
        table[place] += min(int(variance / (unit * unit)), _MOST_UNITS * _MOST_UNITS)
        while table[place] > _MOST_UNITS * _MOST_UNITS:
            self._add(unknown, unknown, -_ONE // 16)

    def predict(self, unknowns: "tuple[int, ...]", slopes: "tuple[float, ...]") -> float:
        """The variance of the sum of these unknowns, each times its slope. It also sets `mean`."""
        factors, scales, unit = self._factors, self._scales, self._unit
        for unknown, slope in zip(unknowns, slopes):
            if slope:
                factors[unknown] = int(slope * scales[unknown])
        variance = abs(self._project()) * unit * unit
        self.mean = self._shared[self._size] * unit
        return variance

    def covariance(self, unknown: int) -> float:
        """With the sum last predicted."""
        return self._shared[unknown] * self._units[unknown] * self._unit

    def update(self, innovation: float, variance: float) -> None:
        """That sum measured so much more than its mean. `variance` includes the noise."""
        sigma = sqrt(variance)
        self._absorb(int(sigma / self._unit) + 1, int(1024 * innovation / sigma))

    # A product of 32 bits and 16 would overflow, so it is made in two halves:
    # a * b >> 15 is (a >> 15) * b + ((a & 32767) * b >> 15).

    @micropython.viper
    def _project(self) -> int:
        """Work out `_shared` from `_factors`, which it clears. Returns the sum's variance."""
        table = ptr32(self._table)
        factors = ptr32(self._factors)
        shared = ptr32(self._shared)
        size = int(self._size)
        for other in range(size + 1):
            shared[other] = 0
        for unknown in range(size):
            factor = factors[unknown]
            if factor:
                row = unknown * (size + 1)
                for other in range(size + 1):
                    entry = table[row + other]
                    shared[other] += (entry >> 15) * factor + ((entry & 32767) * factor >> 15)
        variance = 0
        for unknown in range(size):
            factor = factors[unknown]
            if factor:
                entry = shared[unknown]
                variance += (entry >> 15) * factor + ((entry & 32767) * factor >> 15)
                factors[unknown] = 0
        return variance

    @micropython.viper
    def _absorb(self, sigma: int, innovation: int) -> int:
        """`innovation` is in 1024ths of `sigma`."""
        table = ptr32(self._table)
        gains = ptr32(self._shared)
        size = int(self._size)
        for unknown in range(size):
            gain = (gains[unknown] + (sigma >> 1)) // sigma
            gains[unknown] = gain
            if gain:
                row = unknown * (size + 1)
                table[row + size] += (gain * innovation + 512) >> 10
                mirror = unknown
                for other in range(unknown + 1):
                    entry = table[row + other] - gain * gains[other]
                    table[row + other] = entry
                    table[mirror] = entry
                    mirror += size + 1
        return size

    @micropython.viper
    def _add(self, target: int, source: int, factor: int) -> int:
        table = ptr32(self._table)
        width = int(self._size) + 1
        row = target * width
        if factor:
            for other in range(width):
                entry = table[source * width + other]
                table[row + other] += (entry >> 15) * factor + ((entry & 32767) * factor >> 15)
            entry = table[row + source]
            table[row + target] += (entry >> 15) * factor + ((entry & 32767) * factor >> 15)
            for other in range(width - 1):
                table[other * width + target] = table[row + other]
        return width
