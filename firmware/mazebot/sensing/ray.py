"""Where a sensor's beam crosses the cell grid, one place after another. Walls stand only there."""

from math import sqrt

from mazebot.compiler import const
from mazebot.sensing.walls import SURE

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from mazebot.sensing.walls import Walls

_LEAST_COSINE = const(0.3)  # at the cone's far edge: any less, and it only grazes the wall
_SQUARE_SINE = const(0.2)  # a beam so square to one wall only grazes those beside it
_SPILL = const(0.5)  # of half the cone: with more past the end of a wall, it reads long
_BLOCK_SHORT = const(0.05)  # of a cell, by which a block's face may end short of the corner
_OUT_OF_PLACE_MM2 = const(9.0)
_ASKEW_RAD2 = const(0.0005)  # how well a sensor points as the profile says


class Ray:
    """After `aim`, each `advance` goes on to the next place, and describes it."""

    def __init__(self, walls: "Walls") -> None:
        outline = walls.outline
        self.cell = [0, 0]  # the one before the wall
        self.axis = 0  # X or Y, on which the wall lies ahead
        self.sign = 1  # along that axis
        self.way = self.wall = 0  # the same as a direction, and the wall's index
        self.is_outer = False
        self.mm = self.next_mm = 0.0  # along the beam: to this place, and to the one after
        self.cosine = self.sine = 0.0  # of the beam's slant from square
        self.lever_mm = 0.0  # how the gap between sensor and wall grows with the heading
        self.off_middle_mm = 0.0  # where it meets the wall
        self.end_mm = 0.0  # from the heart of the cone to the wall's nearer end
        self.spare_mm = 0.0  # from the cone to the nearest corner so far; below 0 if it lights one
        self._walls = walls
        self._counts = (outline.width, outline.height)
        self._cell_mm = float(outline.cell_mm)
        self._half_wall = outline.wall_mm / 2
        self._short_mm = _BLOCK_SHORT * outline.cell_mm if outline.blocks else 0.0
        self._gaps = [0.0, 0.0]  # from the sensor to the next face on each axis
        self.origin = self.arm = self.beam = (0.0, 0.0)
        self._spread = 0.0

    def aim(self, origin: tuple, arm: tuple, beam: tuple, spread: float) -> None:
        """Each is an (x, y): the sensor's place, that less the axle's, and a unit vector.

        `spread` is the tangent of half the cone's angle.
        """
        self.origin, self.arm, self.beam, self._spread = origin, arm, beam, spread
        self.mm, self.spare_mm = 0.0, 1000.0
        size = self._cell_mm
        for axis in (0, 1):
            mm = self._half_wall + (origin[axis] if beam[axis] >= 0 else -origin[axis])
            cells = int(mm // size)
            self.cell[axis] = cells if beam[axis] >= 0 else -1 - cells
            self._gaps[axis] = (cells + 1) * size - mm

    def advance(self) -> bool:
        """False if the beam has left the maze, or only grazes the next place."""
        cell, gaps, beam, size, counts = (
            self.cell,
            self._gaps,
            self.beam,
            self._cell_mm,
            self._counts,
        )
        if self.mm:
            cell[self.axis] += self.sign
            gaps[self.axis] += size
        cosine, sine = abs(beam[0]), abs(beam[1])
        axis = 0 if gaps[0] * sine < gaps[1] * cosine else 1
        if axis:
            cosine, sine = sine, cosine
        far_edge = cosine - sine * self._spread
        if far_edge < _LEAST_COSINE or not (0 <= cell[0] < counts[0] and 0 <= cell[1] < counts[1]):
            return False
        self.axis, self.cosine = axis, cosine
        self.sign = sign = 1 if beam[axis] >= 0 else -1
        self.way = 2 - axis - sign & 3
        self.is_outer = not 0 <= cell[axis] + sign < counts[axis]
        self.mm = mm = gaps[axis] / cosine + 0.01
        to_far_end = gaps[1 - axis] - mm * sine
        half_span = size / 2 - self._half_wall
        self.next_mm = mm + (
            to_far_end / sine if to_far_end * cosine < size * sine else size / cosine
        )
        leftward = -sign if axis else sign
        self.sine, self.lever_mm = leftward * beam[1 - axis], leftward * self.arm[1 - axis]

        walls = self._walls
        middle = (2 * cell[1] + 1) * walls.row + 2 * cell[0] + 1
        self.wall = middle + walls.steps[self.way] >> 1
        along = walls.row if axis == 0 else 1  # to the far end
        self.off_middle_mm = half_span - to_far_end
        self.end_mm = half_span - abs(self.off_middle_mm)
        if beam[1 - axis] < 0:
            along, self.off_middle_mm = -along, -self.off_middle_mm
        width_mm = mm * self._spread
        self.end_mm -= self._short_mm + _SPILL * width_mm
        far_mm = to_far_end - width_mm / far_edge
        near_mm = 2 * half_span - to_far_end - width_mm / (2 * cosine - far_edge)
        if near_mm < far_mm:
            along, far_mm = -along, near_mm
        # Where a wall runs on past a post, there is no corner to light.
        odds = walls.odds
        beside = odds[middle + along >> 1]
        if self.is_outer:
            runs_on = beside <= -SURE or sine < _SQUARE_SINE
        else:
            is_inside = 0 <= cell[1 - axis] + (1 if along > 0 else -1) < counts[1 - axis]
            runs_on = is_inside and beside <= -SURE and self._half_wall
            runs_on = runs_on and min(odds[self.wall], odds[self.wall + along]) >= SURE
        if runs_on:
            far_mm += half_span
        self.spare_mm = min(self.spare_mm, far_mm - self._short_mm)
        return True

    def sigma_mm(self, sigmas: "list[float]") -> float:
        """Of where along the wall the beam meets it."""
        along, across = sigmas[1 - self.axis], sigmas[self.axis] * self.sine / self.cosine
        arm = self.mm / self.cosine
        turning = arm * arm * (sigmas[2] * sigmas[2] + _ASKEW_RAD2)
        return sqrt(along * along + across * across + turning + _OUT_OF_PLACE_MM2)
