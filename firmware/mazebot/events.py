"""An owner's own parts: callbacks, stop inputs and slow tasks. docs/own-parts.md is the guide.

A tick only notes what has happened. Callbacks and tasks then run as the loop's chores, while
the timer keeps it going, so a slow one delays no tick and a hung one meets the dead-man.
"""

from mazebot.compiler import const
from mazebot.errors import Stopped
from mazebot.maze.compass import EAST, NORTH, SOUTH, WEST, neighbour
from mazebot.maze.map import WALL

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    from mazebot.control.drive import Drive
    from mazebot.maze.compass import Cell
    from mazebot.robot import Robot

    Function = TypeVar("Function", bound=Callable[..., object])

_OVER_MM = const(4.0)  # past a cell's edge, so that a robot which stands on one does not flicker
_REST = const(4)  # times as long as a task took, before the next: tasks get a fifth of the time
_MOST_HOLD_MS = const(50)  # a task that keeps the timer out for longer waits for a standstill


class CellTracker:
    """A watcher. It calls `entered` when the middle of the body crosses into another cell."""

    def __init__(self, drive: "Drive", entered: "Callable[[Cell, int], object]") -> None:
        self._pose = pose = drive.pose
        self._cell_mm = cell_mm = drive.senses.walls.outline.cell_mm
        self._entered = entered
        self._enter((int(pose.x // cell_mm), int(pose.y // cell_mm)))

    def check(self) -> None:
        x, y = self._pose.x, self._pose.y
        if not self._west < x < self._east:
            way = EAST if x > self._west else WEST
        elif not self._south < y < self._north:
            way = NORTH if y > self._south else SOUTH
        else:
            return
        self._enter(neighbour(self.cell, way))
        self._entered(self.cell, way)

    def _enter(self, cell: "Cell") -> None:
        self.cell, mm = cell, self._cell_mm
        self._west, self._east = cell[0] * mm - _OVER_MM, (cell[0] + 1) * mm + _OVER_MM
        self._south, self._north = cell[1] * mm - _OVER_MM, (cell[1] + 1) * mm + _OVER_MM


class _Task:
    def __init__(self, period_ms: int, function: "Callable[[], Any]", now_ms: int) -> None:
        self.period_ms = period_ms
        self.began_ms = now_ms
        self.wait_ms = 0  # from then until its next step
        self.blocks = False
        self._function = function
        self._steps: "Any" = None

    def step(self, now_ms: int) -> None:
        """The whole of a function, or a generator as far as its next `yield`."""
        if not self._steps:
            self.began_ms, self.wait_ms = now_ms, 0
            steps = self._function()
            self._steps = steps if hasattr(steps, "send") else iter(())
        try:
            next(self._steps)
        except StopIteration:
            self._steps, self.wait_ms = None, self.period_ms


class Events:
    """It serves every run of this robot from now on. Each `on_` method is also a decorator."""

    def __init__(self, robot: "Robot") -> None:
        self._robot = robot
        self._clock = robot.hardware.clock
        self._on_cell: "list[Callable[..., object]]" = []
        self._on_wall: "list[Callable[..., object]]" = []
        self._stops: "list[tuple[Callable[[], object], str]]" = []
        self._tasks: "list[_Task]" = []
        self._calls: "list[tuple[Callable[..., object], tuple]]" = []  # that are waiting
        self._is_working = False
        self._ticked_ms = self._worked_ms = self._clock.ticks_ms()
        self._held_ms = self._rest_ms = 0
        robot.on_drive.append(self._attach)
        robot.on_end.append(lambda outcome, reason: self._call_back())
        if robot.drive:
            self._attach(robot.drive)

    def on_cell(self, callback: "Function") -> "Function":
        """Call `callback(cell)` when the body enters a cell."""
        self._on_cell.append(callback)
        return callback

    def on_wall(self, callback: "Function") -> "Function":
        """Call `callback(cell, direction)` when the sensors find a wall inside the maze."""
        self._on_wall.append(callback)
        return callback

    def on_end(self, callback: "Function") -> "Function":
        """Call `callback(outcome, reason)` when a run has ended, and the motors are off."""
        self._robot.on_end.append(callback)
        return callback

    def stop_when(self, test: "Callable[[], object]", reason: str = "A stop input fired.") -> None:
        """End the run if `test()` is true. It is asked in every tick, so it must be quick."""
        if not callable(test):
            raise TypeError("stop_when needs a function, such as lambda: not pin.value()")
        self._stops.append((test, reason))

    def every(self, seconds: float, task: "Callable[[], object]") -> None:
        """Call `task()` this often during a run, as far as the control loop can spare the time."""
        self._tasks.append(_Task(int(1000 * seconds), task, self._clock.ticks_ms()))

    def _attach(self, drive: "Drive") -> None:
        self._drive = drive
        self._tracker = CellTracker(drive, lambda cell, way: self._queue(self._on_cell, cell))
        drive.senses.walls.listeners.append(self._decided)
        drive.guard.checks.append(self._check)
        drive.watchers.append(self._watch)

    def _decided(self, cell: "Cell", direction: int, state: int) -> None:
        if state == WALL:
            self._queue(self._on_wall, cell, direction)

    def _queue(self, callbacks: "list[Callable[..., object]]", *arguments: object) -> None:
        for callback in callbacks:
            self._calls.append((callback, arguments))

    def _check(self) -> None:
        """In every tick, even one for which the stack has no room to call the watchers."""
        if self._is_working:
            self._note_tick()
        if self._drive.guard.armed:
            for test, reason in self._stops:
                if test():
                    raise Stopped(reason)

    def _watch(self) -> None:
        self._tracker.check()
        if self._calls:
            self._drive.chore = self._call_back
        elif self._tasks and not (self._is_working or self._drive.chore) and self._due_task():
            self._drive.chore = self._work

    def _call_back(self) -> None:
        while self._calls:
            callback, arguments = self._calls.pop(0)
            callback(*arguments)

    def _due_task(self) -> "_Task | None":
        since, now_ms = self._clock.ticks_diff, self._clock.ticks_ms()
        if not 0 <= since(now_ms, self._worked_ms) < self._rest_ms:
            for task in self._tasks:
                is_due = not 0 <= since(now_ms, task.began_ms) < task.wait_ms
                if is_due and not (task.blocks and self._drive.wheels.powered):
                    return task
        return None

    def _work(self) -> None:
        if not (task := self._due_task()):
            return
        self._tasks.remove(task)
        self._tasks.append(task)  # they take turns
        self._ticked_ms = began_ms = self._clock.ticks_ms()
        drive, ticks, self._held_ms = self._drive, self._drive.ticks, 0
        try:
            self._is_working = True
            task.step(began_ms)
        finally:
            self._is_working = False
        self._note_tick()
        self._worked_ms = self._ticked_ms
        took_ms = self._clock.ticks_diff(self._worked_ms, began_ms)
        self._rest_ms = _REST * took_ms
        if took_ms > drive.patience_ms:
            task.blocks = True
        elif drive.wheels.powered or drive.ticks != ticks:  # at rest, the timer may not try to tick
            task.blocks = self._held_ms > _MOST_HOLD_MS

    def _note_tick(self) -> None:
        before_ms, self._ticked_ms = self._ticked_ms, self._clock.ticks_ms()
        self._held_ms = max(self._held_ms, self._clock.ticks_diff(self._ticked_ms, before_ms))
