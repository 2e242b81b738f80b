"""Keeps the ticks coming, and stops the motors when nobody is in charge of them.

The program does the ticking while it waits for the robot. When it is away, thinking or hung, a
timer stands in; and if it stays away, the timer brings the robot to a stand. The timer is a
soft one and not the watchdog, so the REPL and file copies are unharmed.
"""

import gc
import sys

from mazebot import heap
from mazebot.compiler import const
from mazebot.errors import Stopped

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Self

    from mazebot.control.motions import Motion
    from mazebot.control.wheels import Wheels
    from mazebot.hal import Clock

_PATIENCE_MS = const(150)  # with a program that is away, before braking
_BRAKING_MS = const(280)  # and then the motors go off, stopped or not
_AT_REST_US = const(24_000)  # between ticks, so that imports and planning have the processor
_STUCK_US = const(300_000)  # without a tick, though the program is in the loop
# An RP2 has 8 kB of stack. With more than this in use, there is no room to steer, or to sense.
_STACK_TO_STEER = const(4600)
_STACK_TO_SENSE = const(3200)
_STACK_FOR_CHORES = const(4300)  # leaves room for five calls, and the timer's tick on top
_IS_RP2 = sys.platform == "rp2" and not sys.maxsize >> 31  # and not a PC that plays one
_stack_use = __import__("micropython").stack_use if _IS_RP2 else lambda: 0

# Every float takes a block of the heap. The time to collect them grows with the room that they
# were given, which on a board with megabytes would be long enough to lose the robot.
_MOST_GARBAGE_KB = const(96)
_AMPLE_KB = const(44)  # an ESP32 takes no more, as its system needs the rest
_GARBAGE_WHEN_TIGHT_BYTES = const(2048)
_RESERVE_KB = const(4)
_SOLVER_KB = const(12)  # kept free for the routes that are made on the move

# The collector takes twice as long if more than 64 objects wait to be marked, as all the modules
# would. It begins at the globals of its caller, so here it meets them one by one, smallest first.
_modules: tuple = ()


class Loop:
    """Put `with` round anything that touches the drive. Any exception then halts the robot.

    A tick makes about `garbage_bytes` of garbage.
    """

    def __init__(
        self, clock: "Clock", wheels: "Wheels", period_us: int, garbage_bytes: int
    ) -> None:
        self.clock = clock
        self.wheels = wheels
        self.period_us = period_us
        self.patience_ms = _PATIENCE_MS
        self.fault: "BaseException | None" = None  # once set, it never moves again
        self.ticks = 0
        self.dt = 0.0  # of the last tick, in seconds
        self.motion: "Motion | None" = None
        self.paused = False  # the motion is kept, but brought to a stand
        self.chore: "Callable[[], object] | None" = None  # done in a wait, while the timer ticks
        self.reserve = None  # a run leaves a tight heap in crumbs, and saving it needs one piece
        self._depth = 0
        self._garbage_bytes = garbage_bytes
        self.plan_collections()
        self._left_ms = clock.ticks_ms()
        self.ticked_us = clock.ticks_us()
        self._timer = clock.every(10, self._stand_in)

    def tick(self, dt_us: int) -> None:
        """Measure the movement since the last tick, and set the motors for the next."""
        raise NotImplementedError

    def sense(self) -> None:
        """The work that can wait until the motors are set."""
        raise NotImplementedError

    def __enter__(self) -> "Self":
        if self.fault:
            raise self.fault
        self._depth += 1
        self.paused = False
        return self

    def __exit__(self, kind: object, error: "BaseException | None", trace: object) -> None:
        error = error or self.fault  # the timer may have given up in the middle of a tick
        if error:
            self.halt(error)
        self._left_ms = self.clock.ticks_ms()
        self._depth -= 1

    def wait_until(self, done: "Callable[[], object]", most_s: float) -> bool:
        """Tick until `done()`, which is asked after every tick. False if that took too long."""
        clock, period_us = self.clock, self.period_us
        with self:
            while not done():
                if most_s <= 0:
                    return False
                early_us = period_us - clock.ticks_diff(clock.ticks_us(), self.ticked_us)
                clock.sleep_us(max(0, min(early_us, period_us)))
                self._turn_over(clock.ticks_us())
                most_s -= self.dt
                if self.chore and (_stack_use() < _STACK_FOR_CHORES or not self.wheels.powered):
                    chore, self.chore, depth = self.chore, None, self._depth
                    self._depth, self._left_ms = 0, clock.ticks_ms()
                    try:
                        chore()
                    finally:
                        self._depth, self.paused = depth, False
                    if self.fault:
                        raise self.fault
        return True

    def breathe(self) -> None:
        """Tick if it is time to, without waiting."""
        with self:
            now_us = self.clock.ticks_us()
            due_us = self.period_us - 1000 if self.wheels.powered or self.motion else _AT_REST_US
            if self.clock.ticks_diff(now_us, self.ticked_us) >= due_us:
                self._turn_over(now_us)

    def halt(self, fault: BaseException, braking_ms: int = _BRAKING_MS) -> None:
        """The one way to stop for good: brake, and then turn the motors off."""
        wheels = self.wheels
        try:
            self.fault = self.fault or fault
            self._timer.cancel()
            wheels.lock()
            if wheels.powered:
                self.clock.sleep_us(braking_ms * 1000)  # let go now and it would coast on
        finally:
            wheels.release()

    def plan_collections(self) -> None:
        """Collect garbage, and see how often that will be needed. The robot must be standing.

        Left to itself, the collector would strike between measuring and steering.
        """
        global _modules
        self._until_collect = 1 << 29  # CPython frees a float at once
        if not heap.IS_SMALL:
            return
        heap.make_room()
        self.reserve, self._most_kb, self._collections, _modules = None, _MOST_GARBAGE_KB, 0, ()
        for module in sorted(sys.modules.values(), key=lambda each: -len(each.__dict__)):
            if not hasattr(module, "__path__"):
                _modules = (_modules, module)
        # An ESP32's heap grows only when an allocation fails, and shrinks unless its top is in use.
        ballast = heap.claim(_AMPLE_KB)
        if len(ballast) < _AMPLE_KB or sys.platform == "esp32":
            self._most_kb, self.reserve = len(ballast) - _RESERVE_KB, ballast[-_RESERVE_KB:]
        del ballast
        self._collect(True)

    def open_reserve(self) -> None:
        """Make a tight heap fit for imports and files, until `pack_heap(False)`."""
        heap.pack_heap(bool(self.reserve), _GARBAGE_WHEN_TIGHT_BYTES)
        self.reserve = None

    def _collect(self, measures: bool) -> None:
        gc.collect()
        self._collections += 1
        if measures:  # which takes a millisecond
            free_kb = gc.mem_free() // 1024  # pyright: ignore[reportAttributeAccessIssue]
            room_kb = min(free_kb - _SOLVER_KB, self._most_kb)
            self._collect_every = max(3, 1024 * room_kb // self._garbage_bytes)
        self._until_collect = self._collect_every

    def _turn_over(self, now_us: int, senses: bool = True) -> None:
        if self.fault:
            raise self.fault
        dt_us = self.clock.ticks_diff(now_us, self.ticked_us)
        if dt_us < 1000:
            return
        self.ticked_us, self.dt = now_us, dt_us * 1e-6
        self.ticks += 1
        self.tick(dt_us)
        if senses:
            self.sense()
        self._until_collect -= 1
        if self._until_collect <= 0:
            self._collect(self._collections % 8 == 1)  # since a solver's tables grow

    def _stand_in(self, _: object) -> None:
        # The port prints and drops whatever a callback raises, Ctrl-C included. So the `try`
        # comes first, and the program is given the exception when it next comes by.
        try:
            clock, wheels = self.clock, self.wheels
            now_us = clock.ticks_us()
            late_us = clock.ticks_diff(now_us, self.ticked_us)
            if self._depth:
                if late_us > _STUCK_US and wheels.powered:
                    raise Stopped("The control loop hung while the wheels were turning.")
                return
            away_ms = clock.ticks_diff(clock.ticks_ms(), self._left_ms)
            self.paused = self.paused or away_ms > self.patience_ms
            if away_ms > self.patience_ms + _BRAKING_MS and wheels.powered:
                wheels.release()
            due_us = 4500 if away_ms > 20 else self.period_us + 4000
            if late_us > (due_us if wheels.powered or self.motion else _AT_REST_US):
                # A timer runs on top of the program's stack, which an import can all but fill.
                used = _stack_use()
                if wheels.powered or used < _STACK_TO_STEER:
                    self._turn_over(now_us, used < _STACK_TO_SENSE)
        except BaseException as error:
            self.halt(error, _BRAKING_MS // 2)
