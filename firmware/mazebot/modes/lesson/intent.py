"""Where the program means the robot to be, so that small misses never add up.

One program gives a fixed list of moves, and counts from where the last should have ended.
Another reads `position()` or `heading()` and asks for the difference, so it counts from what
it was told. Both sums are kept. The first is believed when it lands on the grid exactly.
"""

from math import cos, radians, sin

from mazebot.body import QUARTER, wrap
from mazebot.sensing.estimator import HEADING, X, Y

EXACT_MM = 0.3
EXACT_RAD = radians(0.04)
# A place this near the middle of a lane was meant to be in it ...
STEERED_SLACK_MM = 12.0  # ... if the program steers by readings
SLOPPY_SLACK_MM = 40.0  # ... if it calls stop() when it is about there
ALONG_A_LANE_RAD = radians(12)


class Intent:
    """`meant` and `told` are poses: lists indexed by X, Y and HEADING."""

    def __init__(self, x: float, y: float, heading: float, cell_mm: float) -> None:
        self.meant = [x, y, heading]
        self.told = [x, y, heading]
        self._cell_mm = cell_mm
        self._slack_mm = EXACT_MM

    def turn(self, angle: float) -> None:
        meant = self.meant[HEADING] + angle
        self.told[HEADING] = wrap(self.told[HEADING] + angle)
        if abs(askew(meant)) < EXACT_RAD:
            self.meant[HEADING] = wrap(meant - askew(meant))
        else:
            self._follow_told(HEADING, wrap(meant))

    def move(self, mm: float, aside: float) -> None:
        """Go `mm`, at the angle `aside` from the heading."""
        bearing = self.meant[HEADING] + aside
        for axis, step in ((X, mm * cos(bearing)), (Y, mm * sin(bearing))):
            meant = self.meant[axis] + step
            self.told[axis] += step
            if abs(self.off_middle(meant)) < EXACT_MM:
                self.meant[axis] = meant
            else:
                self._follow_told(axis, meant)

    def keep_lane(self, further_mm: float, aside: float) -> None:
        """If it is evidently meant to run along a row or column, make that exact.

        `further_mm` is the way to another point of the run, which may be in the lane instead.
        """
        meant = self.meant
        slant, bearing = askew(meant[HEADING]), meant[HEADING] + aside
        if abs(slant) > ALONG_A_LANE_RAD:
            return
        axis, drift = (Y, sin(bearing)) if abs(sin(bearing)) < 0.5 else (X, cos(bearing))
        for place in (meant[axis], meant[axis] + further_mm * drift):
            if abs(self.off_middle(place)) < self._slack_mm and (
                self._slack_mm > EXACT_MM or abs(slant) < EXACT_RAD
            ):
                meant[axis] = place - self.off_middle(place)
                meant[HEADING] -= slant
                self.told[HEADING] = meant[HEADING]
                return

    def stopped_at(self, index: int, value: float) -> None:
        """A move with no distance or angle has ended."""
        self.meant[index] = self.told[index] = value
        self._slack_mm = SLOPPY_SLACK_MM

    def off_middle(self, mm: float) -> float:
        return mm % self._cell_mm - self._cell_mm / 2

    def _follow_told(self, index: int, meant: float) -> None:
        if abs(self.told[index] - meant) > 0.001:
            self._slack_mm = max(self._slack_mm, STEERED_SLACK_MM)
        self.meant[index] = self.told[index]


def askew(heading: float) -> float:
    """From the nearest of north, east, south and west."""
    return (heading + QUARTER / 2) % QUARTER - QUARTER / 2


def direction_of(heading: float) -> int:
    return (1 - round(heading / QUARTER)) % 4
