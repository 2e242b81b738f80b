"""One lesson's run: the robot, its clock and its log.

Such a program has no `with` block, and a board does not say when a program ends. So the
control loop's timer stops the wheels, and a second timer saves the log once all is quiet.
"""

from math import degrees, radians

from mazebot import board
from mazebot.body import wrap
from mazebot.errors import reason_of
from mazebot.maze.compass import direction_to
from mazebot.modes.lesson.commands import Commands
from mazebot.modes.lesson.forgotten import ForgottenDistance
from mazebot.modes.quiet import SaveWhenQuiet
from mazebot.sensing.estimator import HEADING, X, Y
from mazebot.storage import runlog
from mazebot.storage.drawings import Drawings

PATIENCE_MS = 200  # with a program that is away; the motors are then off within 500 ms
MOST_REFUSALS = 10
CALL_US = 2000  # so that a loop which only polls still lets time pass at a useful rate


class Session:
    """Each call of the API runs inside `with session:`."""

    current: "Session | None" = None

    @staticmethod
    def get() -> "Session":
        """A program that forgot `connect()` works all the same."""
        if Session.current is None:
            Session.current = Session()
        return Session.current

    @staticmethod
    def begin() -> None:
        """Start afresh only if the last run was stopped."""
        if Session.current and Session.current.fault():
            Session.current._robot.close()
            Session.current = None
        Session.get()

    def __init__(self) -> None:
        self._robot = robot = board.open_robot()
        try:
            self._drive = drive = robot.start("lesson")
        except BaseException as error:
            robot.end("stopped", reason_of(error))
            robot.close()
            raise
        assert robot.log
        self.log = robot.log
        self.log.phase(runlog.SEARCH)
        self.drawings = Drawings(self.log)
        drive.patience_ms = PATIENCE_MS
        self._pose = drive.pose
        self._start_mm = (self._pose.x, self._pose.y)
        self._cell = robot.outline.start
        self._reached_goal = self._cell in robot.outline.goals
        kind = Commands
        if drive.body.wheelbase_mm:
            from mazebot.modes.lesson.sliding import SlidingCommands as kind
        self.commands = kind(robot.outline, drive)
        drive.watchers.append(self._note_cell)
        self._clock = clock = robot.hardware.clock
        self._began_ms = clock.ticks_ms()
        self._refusals = 0
        self.is_quick = False  # this call is no poll, so it need take no time
        self.forgotten = ForgottenDistance(clock)
        self.saver = SaveWhenQuiet(clock, self._save, lambda: drive.wheels.powered)

    def __enter__(self) -> "Session":
        self.is_quick = False
        self.saver.call_began()
        self.forgotten.call_began()
        try:
            self._drive.breathe()
            self._drive.__enter__()
        except BaseException:
            self.saver.finish()
            self._refusals += 1
            if self._refusals > MOST_REFUSALS:  # it catches every error, and tries for ever
                raise SystemExit
            raise
        return self

    def __exit__(self, kind: object, error: "BaseException | None", trace: object) -> None:
        try:
            if not error:
                self._clock.sleep_us(0 if self.is_quick else CALL_US)
                self._drive.breathe()
                self._note_cell()
        except BaseException as late:
            error = late
            raise
        finally:
            self._drive.__exit__(kind, error, trace)
            if error:
                self.saver.finish()
            self.saver.call_ended()

    def wait(self, seconds: float) -> None:
        self._drive.pause(seconds)

    def fault(self) -> "BaseException | None":
        """What stopped the robot for good, if anything has."""
        return self._drive.fault

    def seconds(self) -> float:
        return self._clock.ticks_diff(self._clock.ticks_ms(), self._began_ms) / 1000

    def heading_deg(self) -> float:
        self.commands.face_front()
        heading = round((90 - degrees(self._pose.heading)) % 360, 1) % 360
        self.commands.intent.told[HEADING] = wrap(radians(90 - heading))
        return heading

    def position_cm(self) -> "tuple[float, float]":
        start, told = self._start_mm, self.commands.intent.told
        # Adding 0.0 turns -0.0 into 0.0.
        x = round((self._pose.x - start[X]) / 10, 2) + 0.0
        y = round((self._pose.y - start[Y]) / 10, 2) + 0.0
        told[X], told[Y] = start[X] + 10 * x, start[Y] + 10 * y
        return x, y

    def _note_cell(self) -> None:
        outline = self._robot.outline
        cell = int(self._pose.x // outline.cell_mm), int(self._pose.y // outline.cell_mm)
        if cell != self._cell and outline.contains(cell[0], cell[1]):
            way = direction_to(self._cell, cell)
            self.log.moved(cell, way)
            self.commands.way_back.passed(self._cell, way)
            self._cell = cell
            self._reached_goal = self._reached_goal or cell in outline.goals

    def _save(self) -> None:
        self.forgotten.tell()
        self._note_cell()
        if self._drive.fault:
            self._robot.end("stopped", reason_of(self._drive.fault))
        elif self._reached_goal:
            self._robot.end("goal", None)
        else:
            self._robot.end("stopped", "The program ended in %s, not a goal." % (self._cell,))
