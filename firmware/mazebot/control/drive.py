"""The one object that drives. Solvers, lessons, calibration and an owner's loop all go through it.

A tick flows one way: encoders and gyro, the pose, the guard, the motion, the wheels. Then, with
the motors set, comes the slow work: the covariance, the motors' model, or one range sample.
"""

from mazebot.compiler import const
from mazebot.control.guard import Guard
from mazebot.control.loop import Loop
from mazebot.control.motions import Line, Spin
from mazebot.errors import Stopped

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from mazebot.control.learning import MotorLearning
    from mazebot.control.limits import Limits
    from mazebot.control.motions import Motion
    from mazebot.control.wheels import Wheels
    from mazebot.hal import Hardware
    from mazebot.parts.discs import DiscWheels
    from mazebot.sensing.gyro import Gyro
    from mazebot.sensing.senses import Senses
    from mazebot.storage.runlog import RunLog


_STILL_MM_S = const(12.0)
_LONGEST_WAIT_S = const(30.0)
_GRIP_LEFT_BY_A_SKID = const(0.85)
_MOST_SLOWINGS = const(3)
# A stock MicroPython gives each float a block of the heap, which doubles the time of a tick.
_HALF = 0.5
FLOATS_ARE_FREE = _HALF + _HALF is _HALF + _HALF


class Drive(Loop):
    def __init__(
        self,
        hardware: "Hardware",
        wheels: "Wheels",
        senses: "Senses",
        gyro: "Gyro | DiscWheels | None",
        limits: "Limits",
    ) -> None:
        self.body = limits.body
        self.senses = senses
        self.pose = senses.pose
        self.gyro = gyro
        self.limits = limits
        self.guard = Guard(hardware, self.body.profile, wheels)
        self.learning: "MotorLearning | None" = None
        self.log: "RunLog | None" = None
        self.watchers: "list[Callable[[], object]]" = []  # called after every tick
        self.has_turned = False
        self._skids = self._unsensed_us = 0
        # The period is short of 10 ms, or of 5, to make up for ticks that a collection delays.
        is_quick = getattr(hardware.clock, "floats_are_free", FLOATS_ARE_FREE)  # a simulator's says
        garbage_bytes = 3000 + 800 * len(senses.sensors)
        period_us, garbage_bytes = (
            (4500, 500 + 100 * len(senses.sensors)) if is_quick else (9000, garbage_bytes)
        )
        super().__init__(hardware.clock, wheels, period_us, garbage_bytes)

    def start(self, motion: "Motion") -> None:
        """Begin a motion in place of any other, and return."""
        self.motion = motion

    def run(self, motion: "Motion") -> None:
        """Begin a motion, and wait until it is over."""
        self.motion = motion
        self.wait()

    def wait(self, done: "Callable[[], object] | None" = None) -> None:
        """Until the motion is over, or until `done()`."""
        if not self.wait_until(lambda: not self.motion or (done and done()), _LONGEST_WAIT_S):
            with self:
                raise Stopped("A move took far too long. Is something holding the robot?")

    def pause(self, seconds: float) -> None:
        self.wait_until(lambda: False, seconds)

    def stop(self) -> None:
        """Drop the motion, come to a stand, and turn the motors off until the next."""
        self.motion = None
        self.wait_until(lambda: not self.wheels.powered, _LONGEST_WAIT_S)

    def spin(self, angle: float, place: "tuple | None" = None, rad_s: float = 1e9) -> None:
        """Turn on the spot, positive to the left."""
        self.start_spin(angle, place, rad_s)
        self.wait()

    def start_spin(
        self, angle: float, place: "tuple | None", rad_s: float = 1e9, tolerance_rad: float = 0.0
    ) -> None:
        self.review()
        spin = Spin(self.limits, self.pose, angle, place)
        spin.limit = min(spin.limit, rad_s * self.body.lever_mm)
        spin.ramp.tolerance_mm = max(spin.ramp.tolerance_mm, tolerance_rad * self.body.lever_mm)
        self.has_turned, self.motion = True, spin

    def straight(self, mm: float) -> None:
        """Drive along the present heading; backwards, if `mm` is negative."""
        self.run(Line(self.limits, self.pose.x, self.pose.y, self.pose.heading, mm))

    def limber_up(self) -> None:
        """Before it first drives, a small turn shows miswiring, and teaches it its motors."""
        if not self.has_turned:
            for way in (1, -2, 1) if self.learning else (1, -1):
                self.spin(way * self.senses.front.limber_rad)

    def review(self) -> None:
        """Between motions: go by what has been learnt of the motors, and slow down after a skid."""
        skids = self.gyro.skids if self.gyro else self.senses.upsets
        if self._skids < skids and self.body.slowings < _MOST_SLOWINGS:
            self._skids += 1
            self.body.slowings += 1
            self.body.grip_mm_s2 *= _GRIP_LEFT_BY_A_SKID
        self.limits.review()
        self.wheels.grip = self.limits.grip

    def mend_sensors(self) -> None:
        """Stop to restart the range sensors that have frozen or fallen silent."""
        for sensor in self.senses.sensors:
            if sensor.has_failed():
                with self:
                    self.wait()
                    self.stop()
                    sensor.restart()

    def record(self) -> None:
        """Add what it believes to the log."""
        if self.log:
            pose, duties = self.pose, self.wheels.duties
            ranges = [sensor.reading for sensor in self.senses.sensors]
            left, right = duties[0] / 1000, duties[1] / 1000
            age_ms = self.clock.ticks_diff(self.clock.ticks_us(), self.ticked_us) // 1000
            self.log.sample(pose.x, pose.y, pose.heading, pose.speed, ranges, left, right, age_ms)

    def tick(self, dt_us: int) -> None:
        wheels, pose, gyro, dt = self.wheels, self.pose, self.gyro, self.dt
        self._unsensed_us += dt_us
        wheels.measure(dt_us)
        pose.speed, pose.rate = wheels.speed, wheels.rate
        turn = gyro.turned(dt, wheels.turn, wheels.powered) if gyro else wheels.turn
        if turn or wheels.powered or wheels.ahead_mm:
            pose.advance(wheels, turn, dt)
        self.guard.check(dt_us, self.log)
        if self.paused or not (self.motion and self.motion.steer(pose, wheels, dt)):
            if not self.paused:
                self.motion = None
            if wheels.powered and wheels.fastest_mm_s() < _STILL_MM_S:
                wheels.release()
            elif wheels.powered:
                wheels.command(0.0, 0.0)
        if self.log:
            self.log.tick(self.ticked_us, wheels.counts, gyro and gyro.dps, wheels.duties)

    def sense(self) -> None:
        """One slow job at most. The motors' model has every third turn, or it would starve."""
        learning, log, walls = self.learning, self.log, self.senses.walls
        if self.pose.is_stale():
            self.pose.propagate()
        elif not (
            (self.gyro and not self.wheels.powered and self.gyro.learn_bias())
            or (learning and self.ticks % 3 == 0 and learning.learn())
        ):
            elapsed_us, self._unsensed_us = self._unsensed_us, 0
            if not self.senses.listen(elapsed_us, self.wheels.powered, log) and learning:
                learning.learn()
        while walls.settled:
            walls.decide(*walls.settled.pop(0))
        if learning and learning.equations_left <= 0:
            self.learning = None
        if log and log.due():
            self.record()
        for watcher in self.watchers:
            watcher()
