"""An owner's own control loop, on the drive that solvers use. docs/own-loop.md is the guide.

Lengths are millimetres, and angles are degrees to the left.
"""

from math import degrees, radians, sqrt

from mazebot.body import wrap
from mazebot.compiler import const
from mazebot.control.motions import Line, Ramp
from mazebot.errors import Stopped, reason_of
from mazebot.events import CellTracker
from mazebot.hal import NO_TARGET
from mazebot.storage import runlog
from mazebot.storage.drawings import Drawings

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from mazebot.control.limits import Limits
    from mazebot.control.motions import Motion
    from mazebot.control.wheels import Wheels
    from mazebot.maze.compass import Cell
    from mazebot.robot import Robot
    from mazebot.sensing.estimator import Estimator

_MOST_HZ = const(200)
_LONGEST_TICK_US = const(10_000)  # a slower loop has several ticks to each pass
_SHORTEST_TICK_US = const(2500)
_MOST_BEHIND_US = const(50_000)  # it catches up after a collection, but not after a long pause
_SHEDDING_US = const(15_000)  # further behind, samples skip the estimator, which takes 2 ms each
_BRIDGED_SAMPLES = const(3)  # a sensor flags one now and then, with a wall in plain view
_ARC_GAIN = const(12.0)  # per second, as is the next
_OWED_GAIN = const(5.0)
_MOST_OWED_RAD = const(0.15)


class OwnLoop:
    """Use it in a `with` statement, which stops the robot and saves the log on every way out.

    With `in_maze`, it also finds the walls of the robot's maze, and they correct the pose.
    """

    def __init__(
        self, robot: "Robot", hz: float = 100, name: str = "own loop", in_maze: bool = False
    ) -> None:
        if not 1 <= hz <= _MOST_HZ:
            raise ValueError("hz is from 1 to %d, not %r" % (_MOST_HZ, hz))
        self._robot = robot
        try:
            self._drive = drive = robot.start(name)
        except BaseException as error:
            self._finish(error)
            raise
        assert robot.log
        self._log = robot.log
        self._log.phase(runlog.SEARCH)
        self.plot = Drawings(robot.log).plot
        senses = drive.senses
        senses.sees_walls, drive.pose.corrects = in_maze, in_maze and robot.corrects
        senses.walls.in_maze, senses.walls.doorways = False, []  # the program may go anywhere
        self._ranges = {sensor.name: [sensor, -1, 0, None] for sensor in senses.sensors}
        self._tracker = CellTracker(drive, self._entered)
        self._reached_goal = self.at_goal
        drive.watchers.append(self._tracker.check)
        self._in_maze = in_maze
        self._held = _Held()
        self._has_waited = False
        self._period_us = int(1e6 / hz)
        self._began_ms = drive.clock.ticks_ms()
        drive.plan_collections()

    def __enter__(self) -> "OwnLoop":
        return self

    def __exit__(self, kind: object, error: "BaseException | None", trace: object) -> None:
        try:
            if error:
                self._drive.halt(error)
            else:
                self.stop()
        except BaseException as late:
            error = late
            raise
        finally:
            self._finish(error)

    def ticks(self, seconds: float = 1e9) -> "Iterator[float]":
        """For a `for` statement: each pass waits its turn, and is given the time since the last.

        After a late pass the next few come early, so that the rate holds on average. After
        a move or a wait it starts afresh, as that time must not go into an integral.
        """
        drive, period_us, since = self._drive, self._period_us, self._drive.clock.ticks_diff
        passed_us, behind_us, left_us = drive.ticked_us, 0, int(seconds * 1e6)
        while left_us > period_us >> 1:
            if self._has_waited:
                left_us -= since(drive.ticked_us, passed_us)
                self._has_waited, passed_us, behind_us = False, drive.ticked_us, 0
            gap_us = period_us - min(behind_us, period_us >> 1)
            usual_us, ticks = drive.period_us, drive.ticks
            early_us = gap_us - since(drive.ticked_us, passed_us)
            try:
                drive.senses.sees_walls = self._in_maze and behind_us < _SHEDDING_US
                while early_us > _SHORTEST_TICK_US or drive.ticks == ticks:
                    parts = max(1, (early_us - 1) // _LONGEST_TICK_US + 1)
                    drive.period_us = max(early_us // parts, _SHORTEST_TICK_US)
                    drive.wait_until(bool, 1e-6)  # for one tick
                    early_us = gap_us - since(drive.ticked_us, passed_us)
            finally:
                drive.period_us, drive.senses.sees_walls = usual_us, self._in_maze
            dt_us, passed_us = gap_us - early_us, drive.ticked_us
            behind_us = min(behind_us + dt_us - period_us, _MOST_BEHIND_US)
            left_us -= dt_us
            yield dt_us * 1e-6

    def wait(self, seconds: float) -> None:
        """The motors go on as they were told. In `time.sleep` the dead-man would stop them."""
        self._has_waited = True
        self._drive.pause(_number("The time to wait", seconds))

    def settings(self, **defaults: object) -> dict:
        """These values, but for those that the profile's [script] table, or --set, replaces."""
        for name, value in (self._robot.profile.get("script") or {}).items():
            if name not in defaults:
                known = ", ".join(sorted(defaults))
                raise Stopped(
                    "script.%s is no setting of this program. It has: %s." % (name, known)
                )
            if isinstance(value, str) != isinstance(defaults[name], str):
                raise Stopped(
                    "script.%s is %r, but is to be like %r." % (name, value, defaults[name])
                )
            defaults[name] = value
        return defaults

    @property
    def time_s(self) -> float:
        clock = self._drive.clock
        return clock.ticks_diff(clock.ticks_ms(), self._began_ms) / 1000

    @property
    def cell(self) -> "Cell":
        return self._tracker.cell

    @property
    def at_goal(self) -> bool:
        return self._tracker.cell in self._robot.outline.goals

    def range_mm(self, name: str = "") -> "float | None":
        """From that sensor's own face, by default the front one's. None if it sees nothing."""
        known = self._ranges.get(name or self._drive.senses.front.name)
        if not known:
            names = ", ".join(sorted(self._ranges))
            raise ValueError("There is no range sensor %r. This robot has: %s" % (name, names))
        sensor, converted, valid, mm = known
        if sensor.has_failed():
            self._restart_sensors()
        if sensor.samples != converted:
            known[1] = samples = sensor.samples
            if sensor.reading != NO_TARGET:
                known[2], mm = samples, sensor.range_mm()
            elif samples - valid >= _BRIDGED_SAMPLES:
                mm = None
            known[3] = mm
        return mm

    def counts(self) -> "tuple[int, ...]":
        """Each encoder's, left first."""
        return tuple(self._drive.wheels.counts)

    def speeds(self) -> "tuple[float, float]":
        """Of the left and the right wheel, in mm/s. They are measured while the motors are on."""
        wheels = self._drive.wheels
        swing = wheels.rate * self._drive.body.lever_mm
        return wheels.speed - swing, wheels.speed + swing

    def gyro_dps(self) -> "float | None":
        """Less its bias. None without a gyro, or if this reading was lost."""
        rate = self._drive.gyro and self._drive.gyro.rate
        return None if rate is None else degrees(rate)

    def set_volts(self, left: float, right: float) -> None:
        """From the next tick, until the next command. 0 brakes."""
        drive, held = self._drive, self._held
        pair = (_number("A voltage", left), _number("A voltage", right))
        held.volts, held.owed_rad = pair * (drive.wheels.count >> 1), 0.0
        drive.motion, drive.has_turned = held, True

    def set_speeds(self, left: float, right: float) -> None:
        """Likewise in mm/s. If one is beyond the motors, both are scaled to keep the curve."""
        drive, held = self._drive, self._held
        fastest = max(abs(_number("A speed", left)), abs(_number("A speed", right)))
        half = (
            0.5 if fastest <= drive.limits.wheel_mm_s else 0.5 * drive.limits.wheel_mm_s / fastest
        )
        held.aim = ((left + right) * half, (right - left) * half / drive.body.lever_mm)
        if drive.motion is not held:
            held.owed_rad = 0.0
        held.volts, drive.motion, drive.has_turned = None, held, True

    def stop(self) -> None:
        """Brake to a stand, and turn the motors off until the next command."""
        self._has_waited = True
        self._drive.stop()

    def straight(self, mm: float, mm_s: "float | None" = None) -> None:
        """Drive that far along the present heading, and stop. A negative length is backwards."""
        drive, pose = self._drive, self._drive.pose
        line = Line(self._limits(), pose.x, pose.y, pose.heading, _number("The length", mm))
        self._run(line, mm, mm_s, drive.limits.top)

    def turn(self, angle: float, mm_s: "float | None" = None) -> None:
        """Turn on the spot. The speed is that of the wheels."""
        self.arc(0, angle, mm_s)

    def arc(self, radius_mm: float, angle: float, mm_s: "float | None" = None) -> None:
        """Turn by `angle` round a circle, backwards if the radius is negative, and stop."""
        radius_mm, rad = _number("The radius", radius_mm), radians(_number("The angle", angle))
        arc = _Arc(self._limits(), self._drive.pose, radius_mm, rad)
        self._run(arc, arc.length_mm, mm_s, arc.top_mm_s)

    def _limits(self) -> "Limits":
        self._drive.review()
        return self._drive.limits

    def _run(self, motion: "Motion", mm: float, mm_s: "float | None", top_mm_s: float) -> None:
        if mm_s is not None:
            if _number("The speed", mm_s) <= 0:
                raise ValueError("The speed must be above 0, not %r" % mm_s)
            motion.limit = min(mm_s, top_mm_s)
        self._has_waited = True
        with self._drive as drive:
            drive.limber_up()
            drive.start(motion)
            if not drive.wait_until(lambda: not drive.motion, 10 + 3 * abs(mm) / motion.limit):
                raise Stopped("A move took far too long. Is something holding the robot?")

    def _restart_sensors(self) -> None:
        drive = self._drive
        motion, drive.motion = drive.motion, None
        drive.mend_sensors()
        self.wait(0.15)  # for a fresh sample
        drive.motion = motion

    def _entered(self, cell: "Cell", direction: int) -> None:
        if self._robot.outline.contains(cell[0], cell[1]):
            self._log.moved(cell, direction)
            self._reached_goal = self._reached_goal or self.at_goal

    def _finish(self, error: "BaseException | None") -> None:
        robot = self._robot
        try:
            if error:
                robot.end("stopped", reason_of(error))
            elif self._reached_goal:
                robot.end("goal", None)
            else:
                robot.end("stopped", "The program ended in %s, not a goal." % (self.cell,))
        finally:
            robot.lifted()


class _Held:
    """The motion that does as it was last told: volts, or else a speed and a rate of turn."""

    limit = 0.0
    volts: "Sequence[float] | None" = None
    aim = (0.0, 0.0)
    owed_rad = 0.0  # what one wheel has fallen behind the other is made up, or lines would bend

    def steer(self, pose: "Estimator", wheels: "Wheels", dt: float) -> bool:
        if self.volts:
            wheels.apply(self.volts)
        else:
            speed, rate = self.aim
            owed_rad = self.owed_rad + rate * dt - wheels.turn
            if -_MOST_OWED_RAD < owed_rad < _MOST_OWED_RAD:
                self.owed_rad = owed_rad
            wheels.command(speed, rate + _OWED_GAIN * self.owed_rad)
        return True


class _Arc:
    """Its speed and its length are the outer wheel's. With no radius, it is a turn on the spot."""

    def __init__(self, limits: "Limits", pose: "Estimator", radius_mm: float, angle: float) -> None:
        lever_mm = limits.body.lever_mm
        self._outer_mm = outer_mm = abs(radius_mm) + lever_mm
        self._mm_per_rad = radius_mm if angle > 0 else -radius_mm
        self._by_rolling = radius_mm * radius_mm / (radius_mm * radius_mm + lever_mm * lever_mm)
        self._angle, self._turned = angle, 0.0
        self._heading, self._from_mm = pose.heading, pose.odometer_mm
        self.length_mm = angle * outer_mm
        # Half the grip holds it in the curve, and the rest is for changing speed.
        rad_s = sqrt(limits.turning_accel / (2 * abs(radius_mm) + 1))
        self.top_mm_s = min(limits.top, outer_mm * min(rad_s, limits.spin_mm_s / lever_mm))
        self.limit = min(limits.cruise, self.top_mm_s)
        accel = 0.85 * min(limits.accel, limits.turning_accel)
        self._ramp = Ramp(accel, max(2.0, limits.body.mm_per_count[0]))

    def steer(self, pose: "Estimator", wheels: "Wheels", dt: float) -> bool:
        self._turned += wrap(pose.heading - self._heading)
        self._heading = pose.heading
        mm_per_rad, outer_mm, ramp = self._mm_per_rad, self._outer_mm, self._ramp
        rolled_mm, done, rate = pose.odometer_mm - self._from_mm, self._turned, wheels.rate
        if (
            mm_per_rad
        ):  # a wide arc's progress shows best in its length, and a tight one's in its turn
            done += self._by_rolling * (rolled_mm / mm_per_rad - done)
            rate += self._by_rolling * (wheels.speed / mm_per_rad - rate)
        if not ramp.step(self.limit, (self._angle - done) * outer_mm, 0.0, rate * outer_mm, dt):
            return False
        rate, twist = ramp.speed / outer_mm, ramp.accel / outer_mm
        forward = rate * mm_per_rad + _ARC_GAIN * (done * mm_per_rad - rolled_mm)
        wheels.command(forward, rate + _ARC_GAIN * (done - self._turned), twist * mm_per_rad, twist)
        return True


def _number(what: str, value: float) -> float:
    if not isinstance(value, (int, float)) or not -1e6 < value < 1e6:
        raise ValueError("%s must be a number, and less than a million, not %r" % (what, value))
    return value
