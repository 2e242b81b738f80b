"""The moves that show a robot its own figures. The estimator and the motor model do the learning.

The map is made up: whichever way the dead end really points, it opens to the east here. There is a
spare cell all round, so that no wall is taken on trust as an outer one.
"""

from mazebot.body import QUARTER, heading_of, wrap
from mazebot.control.motions import Spin
from mazebot.errors import Stopped
from mazebot.maze.compass import EAST, NORTH, SOUTH, WEST
from mazebot.modes.calibration.survey import WHERE
from mazebot.mouse import Watcher
from mazebot.navigation.moves import Moves
from mazebot.navigation.pilot import Pilot
from mazebot.sensing.estimator import TURN_SCALE, WHEEL_SCALE
from mazebot.sensing.kalman import Kalman
from mazebot.sensing.sensor import SCALE
from mazebot.sensing.walls import SURE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mazebot.control.drive import Drive

END, MOUTH = (1, 1), (2, 1)
MAP_SIZE = (6, 3)

LOOKING_RAD_S = 3.2
LOOK_S = 0.12  # at each end of a lap
BACK_CELLS = 0.6  # so that even wheels half as large again stay clear of every wall
WRONG_TRACK = 0.07  # standard deviations, for a profile that is well out
WRONG_WHEELS = 0.05
MOST_TURN_ERROR = 0.2
MOST_SIZE_ERROR = 0.13
RULER_ERROR = 0.012
PULL_ERROR = 0.6  # of the ruler, for each share of the light that is the floor's
SLIDING_MM_S = 220.0
SIZES = "Check track_mm, wheel_diameter_mm and counts_per_turn in the profile."


class Pattern:
    """The robot stands in the END cell, facing the MOUTH, and each move leaves it so."""

    def __init__(self, drive: "Drive") -> None:
        self.drive = drive
        self.moves = Moves(drive, END, EAST)
        self.pilot = Pilot(drive.senses.walls.outline, Watcher(), self.moves)
        self.laps = 0
        # With a gyro, the estimator has no use for the wheels' turns. So these two are fitted
        # beside it: the error in the turn for each count, and the wheels' mismatch.
        self.wheel_turns = Kalman([0.1, 0.03], [0.1, 0.03], 0.0005)
        self._counted = self._count()

    def turn_round(self, way: int, turns: int) -> None:
        """Slowly, so that the walls mark the turns."""
        drive = self.drive
        for _ in range(turns):
            drive.mend_sensors()
            angle = way * 4 * QUARTER + wrap(heading_of(EAST) - drive.pose.heading)
            drive.spin(angle, self.moves.end, LOOKING_RAD_S)
            self._note_turn()
        if abs(drive.pose.turn_scale - 1) > MOST_TURN_ERROR:
            raise Stopped("The robot turns by quite the wrong amount. " + SIZES)

    def find_walls(self) -> None:
        """After a survey, which has shown that there are walls but not just where."""
        errors, walls = self.drive.pose.errors, self.drive.senses.walls
        errors.reset(TURN_SCALE, 0.0, WRONG_TRACK)
        errors.reset(WHEEL_SCALE, 0.0, WRONG_WHEELS)
        for side in (NORTH, SOUTH, WEST):
            walls.odds[walls.index(END, side)] = SURE
        self.turn_round(-1, 2)
        self.check_dead_end()

    def check_dead_end(self) -> None:
        if any(self.pilot.is_open(side) for side in (NORTH, WEST, SOUTH)):
            raise Stopped("There is more than one way out of this cell. " + WHERE)

    def check_wheel_size(self) -> None:
        """Back away from the end wall a little. With the wrong wheels, a lap would hit it."""
        drive, moves = self.drive, self.moves
        moves.face(WEST)
        for cells in (-BACK_CELLS, 0.0):
            drive.pause(2 * LOOK_S)
            line = moves.new_line(heading_of(WEST), cells * moves.cell_mm)
            line.limit = SLIDING_MM_S
            drive.run(line)
            if abs(self.size_error()[0]) > MOST_SIZE_ERROR:
                raise Stopped(
                    "The wheels and the front range sensor disagree about a distance. " + SIZES
                )
        moves.face(EAST)
        self._note_turn()

    def lap(self) -> None:
        """Out one cell, and back. Unequal wheels pull the same way on both legs."""
        drive, pilot = self.drive, self.pilot
        if not self.laps and not pilot.is_open(EAST):
            raise Stopped(
                "There is a wall ahead of the robot, which must face the way out. " + WHERE
            )
        for direction, back in ((EAST, WEST), (WEST, EAST)):
            pilot.move(direction)
            self.moves.arrive()
            self._note_turn()
            is_new = not self.laps and direction == EAST
            if is_new and pilot.is_open(NORTH) and pilot.is_open(SOUTH):
                raise Stopped("This dead end is only one cell deep. " + WHERE)
            drive.pause(LOOK_S)
            drive.spin(self.moves.angle_to(back, 0.0), self.moves.end, 1.5 * LOOKING_RAD_S)
            self.moves.facing = back
            self._note_turn()
        self.laps += 1

    def slide(self) -> None:
        """Stand across the dead end, and slide to and from its end wall on the rollers."""
        from mazebot.parts.mecanum import Slide

        drive, moves = self.drive, self.moves
        moves.face(NORTH)
        for cells in (0.5, 0.0, 1.0, 0.0, 1.0, 0.0):  # the first is short, as it knows so little
            drive.mend_sensors()
            mm = cells * moves.cell_mm
            slide = Slide(drive.limits, moves.end, heading_of(EAST), mm, heading_of(NORTH))
            slide.limit = SLIDING_MM_S
            drive.run(slide)
            drive.pause(LOOK_S)
        moves.face(EAST)
        self._counted = self._count()

    def square_up(self) -> None:
        """End as a run must begin."""
        drive, moves = self.drive, self.moves
        moves.face(EAST)
        drive.run(moves.new_line(heading_of(EAST), 0.0))
        spin = Spin(drive.limits, drive.pose, wrap(heading_of(EAST) - drive.pose.heading))
        spin.ramp.tolerance_mm = max(0.5, drive.body.mm_per_count[0] / 2)
        drive.run(spin)
        drive.stop()

    def size_error(self) -> "tuple[float, float]":
        """Of the wheels, with its standard deviation. Cells and sensor are equally good rulers."""
        pose, scale = self.drive.pose, self.drive.senses.front.first + SCALE
        if hasattr(self.drive.senses.front, "curve"):  # a wall's shade would pass for it
            return 0.0, 0.02
        sigma = pose.errors.predict((WHEEL_SCALE, scale), (100.0, 50.0)) ** 0.5 / 100
        error = pose.wheel_scale * (1 + pose.errors.value(scale) / 2) - 1
        # Stray light pulls in a dark wall much as the floor does, so the two are not told apart.
        pull = PULL_ERROR * pose.floor
        trust = WRONG_WHEELS * WRONG_WHEELS / (WRONG_WHEELS * WRONG_WHEELS + pull * pull)
        variance = sigma * sigma + RULER_ERROR * RULER_ERROR + trust * pull * pull
        return trust * error, variance**0.5

    def _count(self) -> "tuple[float, float, float]":
        """The heading; and the turn and the travel by the encoders alone, both in radians."""
        body, counts = self.drive.body, self.drive.wheels.counts
        rolled = [
            count * mm / body.lever_mm / len(counts) for count, mm in zip(counts, body.mm_per_count)
        ]
        return self.drive.pose.heading, sum(rolled[1::2]) - sum(rolled[::2]), sum(rolled)

    def _note_turn(self) -> None:
        before, self._counted = self._counted, self._count()
        turned, counted, ahead = (now - then for now, then in zip(self._counted, before))
        fit = self.wheel_turns
        variance = (
            fit.predict((0, 1), (counted, ahead / 2))
            + 0.0003
            + 0.00015 * (abs(counted) + abs(ahead))
        )
        fit.update(wrap(turned - counted - fit.mean), variance)
