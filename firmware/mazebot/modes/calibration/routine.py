"""Calibration, from setting the robot down to storing the result.

The estimator and the motor model learn in every run. Calibration only drives a pattern that shows
them everything, tests the grip, and saves what they know.
"""

from mazebot.assembly import assemble
from mazebot.body import Body
from mazebot.errors import Lost, Stopped
from mazebot.maze.compass import EAST
from mazebot.maze.outline import Outline
from mazebot.modes.calibration import findings
from mazebot.modes.calibration.grip import measure_grip
from mazebot.modes.calibration.pattern import END, MAP_SIZE, MOUTH, SIZES, Pattern
from mazebot.modes.calibration.report import RANGE_OFFSETS, Report
from mazebot.modes.calibration.survey import WHERE, face_the_way_out
from mazebot.sensing.estimator import INSET

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from mazebot.control.drive import Drive
    from mazebot.robot import Robot

MOST_S = 150  # a robot that is sound takes under 90
LAST_LAP_S = 55  # none begins later than this
LAST_MECANUM_LAP_S = 42  # there is sliding to do as well
FEWEST_LAPS = 2
SURVEY_MM = 6.0  # how much worse a survey places the robot than a careful hand would
SURVEY_RAD = 0.12
ROOM_TO_SPIN = 0.9  # the most of the way to a wall that the body may reach, to be spun blind


def calibrate(robot: "Robot", say: "Callable[[str], object]" = print) -> Report:
    """Measure the robot, which stands in the last cell of a dead end, and store the result.

    If it has to give up, the report says why, and the calibration that it had is kept. `say`
    is told of progress, only ever while the wheels are still.
    """
    robot.lifted()
    robot.drive = robot.log = None  # a board needs the room
    routine, report = _Routine(robot, say), Report()
    try:
        try:
            routine.measure(report)
        finally:
            routine.halt()
        report.seconds = routine.elapsed_s()
        if not robot.store.save_calibration(report.to_stored()):
            raise Stopped("The result could not be stored. Is the board's flash full?")
    except Stopped as error:
        report.reason, report.figures, report.seconds = str(error), [], routine.elapsed_s()
        if isinstance(error, Lost):
            report.reason = (
                "The walls are not those of a dead end. %s If it is there already: %s"
                % (WHERE, SIZES)
            )
            report.reason += " " + str(error).partition(". Set it down")[0] + "."
        robot.store.save_last_stop("stopped", "Calibration failed. " + report.reason)
    else:
        robot.store.save_last_stop("calibrated", None)
    return report


class _Routine:
    def __init__(self, robot: "Robot", say: "Callable[[str], object]") -> None:
        maze = robot.outline
        self._robot = robot
        self._say = say
        self._outline = Outline(
            *MAP_SIZE, END, EAST, [MOUTH], maze.blocks, maze.cell_mm, maze.wall_mm
        )
        self._drive: "Drive | None" = None
        self._began_ms = robot.hardware.clock.ticks_ms()

    def measure(self, report: Report) -> None:
        # It starts from the profile: a stored calibration may be why the owner is doing this.
        profile, outline = self._robot.profile, self._outline
        nominal, body = Body(profile), Body(profile)
        body.calibrated, body.measured = False, dict(body.measured)
        body.measured.pop("lag_s", None)
        half_mm = (outline.cell_mm - outline.wall_mm) / 2
        has_cones = all(mount["address"] for mount in profile["range"])
        spins_blind = (
            has_cones and body.mm_per_count[0] < 2 and body.radius_mm < ROOM_TO_SPIN * half_mm
        )

        if spins_blind:
            self._say("Looking round the cell.")
            with self._start(body, False) as drive:
                body.measured[RANGE_OFFSETS] = face_the_way_out(drive, half_mm)
        self._say("Driving to and fro, for about a minute.")
        with self._start(body, True) as drive:
            pattern = Pattern(drive)
            if spins_blind:
                drive.pose.unsettle(SURVEY_MM, SURVEY_RAD)
                pattern.find_walls()
                pattern.check_wheel_size()
            last_s = LAST_MECANUM_LAP_S if body.wheelbase_mm else LAST_LAP_S
            while pattern.laps < FEWEST_LAPS or self.elapsed_s() < last_s:
                pattern.lap()
                if pattern.laps == 1:
                    pattern.check_dead_end()
            if body.wheelbase_mm:
                pattern.slide()
            if spins_blind:
                pattern.turn_round(1, 2)
            drive.stop()
            findings.add_all(report, nominal, pattern)
            if spins_blind:
                self._say("Measuring the grip, by stopping harder and harder.")
                grip = measure_grip(drive, pattern.moves.end)
                findings.add_floor(report, nominal, grip, drive.senses.front.seen_mm)
                pattern.turn_round(-1, 1)
            pattern.square_up()

    def halt(self) -> None:
        if self._drive:
            self._drive.halt(Stopped("Calibration is over."))
        self._drive = None

    def elapsed_s(self) -> float:
        clock = self._robot.hardware.clock
        return clock.ticks_diff(clock.ticks_ms(), self._began_ms) / 1000

    def _start(self, body: Body, corrects: bool) -> "Drive":
        learning = self._drive and self._drive.learning
        self.halt()
        self._drive = drive = assemble(self._robot.hardware, body, self._outline, corrects)
        drive.guard.arm(MOST_S - self.elapsed_s())
        # Nothing here tells small blocks from a sensor that reads long, so the offset takes both.
        drive.pose.errors.reset(INSET, 0.0, 0.0)
        if learning:
            drive.learning = learning.on(drive.wheels)
        assert drive.learning
        drive.learning.equations_left = 1 << 20
        return drive
