"""The robot: joins a solver to the motion, and keeps a record of what happened."""

from math import degrees

from mazebot import heap
from mazebot.body import Body, wrap
from mazebot.compiler import const
from mazebot.control.limits import top_speed_mm_s
from mazebot.errors import Lost, Stopped
from mazebot.heap import pack_heap
from mazebot.mouse import Mouse
from mazebot.solve import Result, solve
from mazebot.storage import runlog

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    from mazebot.control.drive import Drive
    from mazebot.hal import Hardware
    from mazebot.maze.compass import Cell
    from mazebot.maze.map import Map
    from mazebot.maze.outline import Outline
    from mazebot.modes.calibration.report import Report
    from mazebot.navigation.pilot import Pilot
    from mazebot.racing.timetable import Timetable
    from mazebot.solve import Solver
    from mazebot.storage.store import Store

LEAST_TIME_LIMIT_S = const(600)
TIME_LIMIT_S_PER_CELL = const(8)
_RUN_KB = const(36)  # for starting the sensors, the filter, the solver, and garbage
_RACE_KB = const(52)  # and for planning and cornering
_LEAST_LOG_BYTES = const(2048)


class Robot:
    """Use it in a `with` statement, which turns the motors off on every way out."""

    keeps_map = False  # no robot then saves a map, not even a script's own

    def __init__(self, hardware: "Hardware", profile: dict, outline: "Outline") -> None:
        self.hardware = hardware
        self.profile = profile
        self.outline = outline
        self.in_contest = False  # the maps that it saves are then marked as a contest's
        self.time_limit_s: float = max(
            LEAST_TIME_LIMIT_S, TIME_LIMIT_S_PER_CELL * min(outline.width * outline.height, 1024)
        )
        self.corrects = True  # False leaves it to odometry alone, to show what walls are worth
        self.log_bytes = runlog.BOARD_BYTES
        self.log: "runlog.RunLog | None" = None
        self.drive: "Drive | None" = None  # the latest, which may have halted
        self.place: "tuple[Cell, int] | None" = None  # its cell and facing, while it knows them
        self.on_drive: "list[Callable[[Drive], object]]" = []  # each is given every new drive
        self.on_end: "list[Callable[[str, str | None], object]]" = []  # an outcome and its reason
        self._is_live = self._in_mid_run = False

    def __enter__(self) -> "Robot":
        return self

    def __exit__(self, kind: object, error: object, trace: object) -> None:
        self.close()

    @property
    def store(self) -> "Store":
        """What it keeps in flash. Use it only while the robot stands."""
        from mazebot.storage.store import Store

        return Store(self.hardware.files)

    @property
    def pose(self) -> "tuple[float, float, float]":
        """x and y in mm, and degrees to the left of east. Before any run, the start's."""
        if not self.drive:
            (x, y), mm = self.outline.start, self.outline.cell_mm
            return (x + 0.5) * mm, (y + 0.5) * mm, 90.0 - 90 * self.outline.facing
        pose = self.drive.pose
        return pose.x, pose.y, degrees(wrap(pose.heading))

    def solve(self, solver: "Solver", effort: float = 1.0, name: str = "") -> Result:
        """Run a solver. The robot must have been set down in the start cell."""
        self._pass_on_ctrl_c()
        self.lifted()
        name = name or getattr(solver, "__name__", "solver")
        result = self.run(runlog.SEARCH, name, self.outline, effort, solver)
        if result.moves:
            self.save_map(result.map)
        return result

    def return_to_start(self, known: "Map", effort: float = 1.0) -> Result:
        """Drive back from where the last run ended, and face the way it began."""
        if not self.place:
            error = Stopped("The robot does not know where it is. Carry it to the start cell.")
            return Result(Mouse(self.outline), error)
        return self._trips(known).go_home(effort)

    def fast_run(
        self, known: "Map", effort: float = 1.0, route: "Iterable[Cell] | None" = None
    ) -> Result:
        """Race from the start over known openings: by the quickest route, unless given one."""
        return self._trips(known).fast_run(effort, route)

    def calibrate(self, say: "Callable[[str], object]" = print) -> "Report":
        """Measure the robot, which stands in the last cell of a dead end, and store the result."""
        from mazebot.modes.calibration.routine import calibrate

        return calibrate(self, say)

    def save_map(self, known: "Map") -> None:
        if not self.keeps_map:
            self.store.save_map(known, self.in_contest)

    def pace(self, effort: float = 1.0) -> "Timetable":
        from mazebot.racing.timetable import Timetable

        drive = self._is_live and self.drive
        body = drive.body if drive else Body(self.profile, self.store.calibration())
        cap_mm_s, practised = top_speed_mm_s(self.hardware, body), self.place is not None
        return Timetable(self.profile, self.outline.cell_mm, effort, cap_mm_s, practised, body)

    def start(self, name: str) -> "Drive":
        """The running drive. A new one begins a new log, in the start cell."""
        body = None
        if not self._is_live:
            self.log = self.drive = None  # free the old ones first
            clock, calibration = self.hardware.clock, self.store.calibration()
            self.log = runlog.RunLog(
                clock, self.outline, self.profile, name, self._room_for_log(name), calibration
            )
            body = Body(self.profile, calibration)
        if not self._in_mid_run:
            self.store.save_start()
            self._in_mid_run = True
            if self._is_live and self.drive:
                self.drive.plan_collections()
        if body:
            heap.make_room()
            self.resume(body, self.outline)
        assert self.drive
        self.drive.guard.arm(self.time_limit_s)
        return self.drive

    def resume(self, body: Body, trip: "Outline") -> None:
        """Go on with the present log, standing in that outline's start cell."""
        pack_heap(True)
        try:
            from mazebot.assembly import assemble

            self.drive = drive = assemble(self.hardware, body, trip, self.corrects)
        finally:
            pack_heap(False)
        self._is_live, drive.senses.walls.outline = True, self.outline
        self._keep_log(self.log)
        for callback in self.on_drive:
            callback(drive)
        if trip is not self.outline:
            self.place = (trip.start, trip.facing)
        # A first look shows each sensor's noise, by which a frozen one is later known.
        drive.wait_until(lambda: min(each.samples for each in drive.senses.sensors) > 5, 0.3)

    def pilot(
        self, name: str, phase: str = runlog.SEARCH, trip: "Outline | None" = None
    ) -> "Pilot":
        """Begin a part of the run, and return the mouse that drives it."""
        drive = self.start(name)
        assert self.log
        self.log.phase(phase)
        pack_heap(True)
        from mazebot.assembly import make_pilot

        save_map = self.save_map if phase == runlog.SEARCH else None
        pilot = make_pilot(drive, trip or self.outline, self.log, save_map)
        del make_pilot  # or its module would stay
        pack_heap(False)
        drive.plan_collections()
        return pilot

    def end(self, outcome: str, reason: "str | None") -> None:
        """Store how a run ended, and its log. The robot must be standing still."""
        if self.drive:
            self.drive.record()
            self.drive.open_reserve()
        self._keep_log(None)  # or the timer would change the log after its checksum is taken
        try:
            if self.log:
                self.log.end(outcome, reason)
            self._in_mid_run = False
            self.store.save_last_stop(outcome, reason)
            if self.log:
                self.store.save_log(self.log)
        finally:
            pack_heap(False)
            self._keep_log(self.log)
        for callback in self.on_end:
            callback(outcome, reason)

    def lifted(self) -> None:
        """Stop, and forget the pose: the next run begins in the start cell."""
        if self.drive:
            self.drive.halt(Stopped("The run is over."))
            self.drive.reserve = None
        self._is_live, self.place = False, None
        if self._in_mid_run:
            self._in_mid_run = False
            self.store.save_last_stop(
                "stopped", "The program was interrupted, or ended, in mid-run."
            )

    def close(self) -> None:
        try:
            pack_heap(False)
            self.lifted()
        finally:
            self.hardware.close()

    def run(self, phase: str, name: str, trip: "Outline", effort: float, solver: "Any") -> Result:
        """Drive one part of a run, and store how it ended."""
        if not 0 < effort <= 1:
            raise ValueError("effort is above 0 and at most 1, not %r" % effort)
        try:
            pilot = self.pilot(name, phase, trip)
            drive = pilot.drive
            skids = drive.gyro and drive.gyro.skids
            drive.limits.effort = effort
            drive.review()
            result = solve(solver, pilot)
            self.place = (pilot.cell, pilot.body.facing)
            drive.guard.armed = False  # a press may now start the next run
            if drive.gyro and drive.gyro.skids != skids:
                result.remark = "The tyres skidded, so it slowed down. Calibrate on this floor."
            if result.outcome == "stopped":
                drive.halt(Stopped(result.reason))
                result.show_bug()
            if isinstance(result.error, Lost):
                from mazebot.racing.map_keeping import forget_last_walls

                forget_last_walls(result.map, pilot.cell, pilot.steps, pilot.sure_moves)
        except Stopped as error:  # it would not start
            result = Result(Mouse(trip), error)
        except BaseException:
            self.lifted()
            raise
        self.end(result.outcome, result.reason)
        self._pass_on_ctrl_c()
        if result.outcome == "stopped":
            self.lifted()
        return result

    def _trips(self, known: "Map") -> "Any":
        if (known.outline.width, known.outline.height) != (self.outline.width, self.outline.height):
            raise ValueError("the map is of a maze of another size")
        heap.make_room()
        if self.log and heap.IS_SMALL and len(heap.claim(_RACE_KB)) < _RACE_KB:
            self.log.shrink()
        pack_heap(True)
        if self.outline.seeks:
            from mazebot.seeking.second_run import SecondRun as Trips
        else:
            from mazebot.racing.trips import Trips
        pack_heap(False)
        return Trips(self, known)

    def _room_for_log(self, name: str) -> int:
        """On a board that is short of heap, the log gives way to the run."""
        if not heap.IS_SMALL:
            return self.log_bytes
        run_kb = _RACE_KB if name == runlog.FAST_RUN else _RUN_KB
        spare_kb = len(heap.claim(run_kb + self.log_bytes // 1024)) - run_kb
        return max(1024 * spare_kb, _LEAST_LOG_BYTES)

    def _keep_log(self, log: "runlog.RunLog | None") -> None:
        if self.drive:
            self.drive.log, self.drive.senses.walls.report = log, log and log.sensed

    def _pass_on_ctrl_c(self) -> None:
        """One that lands in the timer, during a save or between runs, is kept until now."""
        fault = self.drive.fault if self._is_live and self.drive else None
        if isinstance(fault, KeyboardInterrupt):
            self.lifted()
            raise fault
