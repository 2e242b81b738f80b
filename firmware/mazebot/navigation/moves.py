"""Moves from cell to cell: straight on for as long as the way is known, and turns on the spot.

What is queued always ends in a stop. So if the next move comes late, or never, the robot brakes and
waits in the middle of a cell, and it never nears a wall that it has not seen.
"""

from mazebot.body import QUARTER, heading_of, wrap
from mazebot.compiler import const
from mazebot.control.motions import Line
from mazebot.maze.compass import DX, DY
from mazebot.sensing.estimator import HEADING, TURN_SCALE

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from mazebot.control.drive import Drive
    from mazebot.maze.compass import Cell

_NEAR_ENOUGH_RAD = const(0.17)  # a line corrects this much as it goes
_NEAR_ENOUGH_MM = const(8.0)  # a turn on the spot rolls the rest
_OUT_OF_PLACE_MM = const(4.0)  # how far a wall may stand inside its cell
_MM_S_PER_SIGMA = const(150.0)
_SLOW_MM_S = const(300.0)
_CREEP_MM_S = const(90.0)
_CREEP_SHORT_MM = const(10.0)  # of where a wall would be


class Moves:
    """`facing` and `end` are where the body will be once all that is queued is done."""

    def __init__(self, drive: "Drive", cell: "Cell", facing: int) -> None:
        outline = drive.senses.walls.outline
        self.drive = drive
        self.facing = facing
        self.cell_mm: float = outline.cell_mm
        self.half_mm: float = (outline.cell_mm - outline.wall_mm) / 2  # from the middle to a wall
        self.room_mm = self.half_mm - drive.body.radius_mm - _OUT_OF_PLACE_MM  # in a spin
        self.end = self.centre(cell)
        self.line: "Line | None" = None

    def centre(self, cell: "tuple[float, float]") -> "tuple[float, float]":
        return (cell[0] + 0.5) * self.cell_mm, (cell[1] + 0.5) * self.cell_mm

    def may_look(self, direction: int) -> bool:
        """Is this the time to check that it can make the next cell? Not until a turn is reached."""
        if direction != self.facing:
            self.arrive()
        return True

    def step(self, cell: "Cell", direction: int, is_known: bool) -> None:
        """Go on to the next cell, and return just early enough not to slow for the move after."""
        x, y = self.centre(cell)
        mm = self.cell_mm - (self.end[0] - x) * DX[direction] - (self.end[1] - y) * DY[direction]
        self.roll(self.go(direction, mm), is_known, 0.8)

    def follow(self, route: "Sequence[Cell]") -> None:
        """The next steps will be along this route. Straight lines gain nothing by knowing that."""

    def roll(self, line: Line, is_known: bool, lead_cells: float) -> None:
        """Set the speed limit, and wait until only the braking and so many cells are left.

        The less room there is for each standard deviation, the more readings it needs in a cell.
        """
        drive = self.drive
        limits, across_mm = drive.limits, drive.pose.sigmas[abs(line.cosine) > 0.7]
        safe = _MM_S_PER_SIGMA * (self.half_mm - drive.body.half_width_mm) / across_mm
        line.limit = limit = min(limits.top if is_known else limits.cruise, max(safe, _SLOW_MM_S))
        lead_mm = limit * limit / (2 * limits.accel) + lead_cells * self.cell_mm
        drive.wait(lambda: line.left_mm < lead_mm)

    def go(self, direction: int, mm: float) -> Line:
        """Queue a straight."""
        drive, line, (x, y) = self.drive, self.line, self.end
        if line and drive.motion is line and self.carries_on(direction):
            line.extend(mm)
        else:
            line = self.set_off(direction, heading_of(direction), mm)
        self.end = (x + mm * DX[direction], y + mm * DY[direction])
        return line

    def carries_on(self, direction: int) -> bool:
        return direction == self.facing

    def set_off(self, direction: int, heading: float, mm: float) -> Line:
        drive = self.drive
        self.arrive()
        if direction == self.facing:
            drive.limber_up()
        drive.review()
        line = self.new_line(heading, mm)
        line.ramp.tolerance_mm = max(line.ramp.tolerance_mm, min(self.room_mm / 7, _NEAR_ENOUGH_MM))
        self.face(
            direction, wrap(drive.pose.heading + line.askew(drive.pose) - heading_of(direction))
        )
        self.line = line
        drive.start(line)
        return line

    def new_line(self, heading: float, mm: float) -> Line:
        return Line(self.drive.limits, self.end[0], self.end[1], heading, mm)

    def face(self, direction: int, slant: float = 0.0) -> None:
        """Stop at the end of what is queued, and turn on the spot."""
        self.arrive()
        angle = self.angle_to(direction, slant)
        self.facing = direction
        if abs(angle) > _NEAR_ENOUGH_RAD:
            self.drive.start_spin(angle, self.end, tolerance_rad=0.65 * _NEAR_ENOUGH_RAD)
            self.drive.wait()  # here, one call higher in the stack than `spin` would

    def look(self, direction: int) -> None:
        """Bring a sensor to bear on that side."""
        self.arrive()  # here, one call higher in the stack than `face` would
        self.face(direction)

    def angle_to(self, direction: int, slant: float) -> float:
        """An error of scale adds up over turns one way, so a half turn goes the other."""
        pose = self.drive.pose
        angle = wrap(heading_of(direction) + slant - pose.heading)
        if abs(angle) > 1.8 * QUARTER:
            pose.propagate()
            pose.errors.predict((HEADING,), (1.0,))
            if angle * pose.errors.covariance(TURN_SCALE) > 0:
                angle -= 4 * QUARTER if angle > 0 else -4 * QUARTER
        return angle

    def creep(self, direction: int, until: "Callable[[], object]") -> None:
        """Edge toward that side of the cell, no further than it must, and back."""
        drive, heading = self.drive, heading_of(direction)
        line = self.new_line(heading, self.half_mm - drive.body.front_mm - _CREEP_SHORT_MM)
        line.limit = _CREEP_MM_S
        drive.limber_up()
        drive.start(line)
        drive.wait(until)
        drive.motion = None
        drive.wait_until(until, 0.3)
        drive.run(self.new_line(heading, 0.0))

    def back_to(self, cell: "Cell") -> None:
        self.arrive()
        self.end = self.centre(cell)
        self.drive.run(self.new_line(heading_of(self.facing), 0.0))

    def end_line(self) -> None:
        """Nothing will follow what is queued. A straight line always expects that."""

    def arrive(self) -> None:
        self.end_line()
        self.drive.wait()
        self.line = None

    def rest(self) -> None:
        """Arrive, and wait until the motors are off."""
        self.arrive()
        self.drive.stop()
