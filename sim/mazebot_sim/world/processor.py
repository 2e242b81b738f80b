"""The board's time: what its work costs, its random pauses, and its timers."""

from collections.abc import Callable
from math import inf
from operator import attrgetter

from mazebot_sim.world.world import World

# What a Pico takes. `mazebot bench chip` measures these on an emulated one, at 125 MHz. Our boot.py
# sets 200, but the emulator has no flash cache to miss, so the difference is kept as a margin.
# Triples are for one, two, and three or more range sensors.
TICK_S = (3.1e-3, 3.8e-3, 4.5e-3)
SAMPLE_S = 2.8e-3
PLANNING_STEP_S = 0.4e-3  # between two chances to tick, with as much again for each 100 cells
CALL_S = 10e-6
COLLECTION_S = 0.014
TICKS_PER_COLLECTION = (24, 14, 8)

# The same on our own image, where the figure for two sensors lies between those measured.
IMAGE_TICK_S = (2.4e-3, 3.1e-3, 3.8e-3)
IMAGE_SAMPLE_S = (3.4e-3, 3.0e-3, 2.6e-3)
IMAGE_COLLECTION_S = 0.016
IMAGE_TICKS_PER_COLLECTION = 250

I2C_BYTE_S = 9 / 400_000
FLASH_WRITE_S = (0.03, 0.4)
LONG_PAUSE_S = 0.1
TICKS_PERIOD = 2**30
_DUE = attrgetter("due_s")


class PowerCut(BaseException):
    """The board has lost its power. Nothing that the firmware does can catch this for long."""


class Timer:
    def __init__(self, period_s: float, callback: Callable[[], None], due_s: float) -> None:
        self.period_s = period_s
        self.callback = callback
        self.due_s = due_s

    def cancel(self) -> None:
        self.due_s = inf


class Processor:
    def __init__(self, world: World) -> None:
        self.world = world
        self.random = world.random_for("processor")
        self.powered = True
        self.cpu_scale = world.conditions.cpu_scale
        # The counters start where the seed says, so that some runs see them wrap.
        self.first_us = TICKS_PERIOD - self.random.randrange(60_000_000)
        self.first_ms = TICKS_PERIOD - self.random.randrange(60_000)
        self._timers: list[Timer] = []
        self._next_timer_s = inf
        self._in_callback = False
        self._sensors = min(len(world.profile["range"]), 3) - 1
        self.ticks_per_collection = TICKS_PER_COLLECTION[self._sensors]
        self._tick_s, self._sample_s = TICK_S[self._sensors], SAMPLE_S
        self._collection_s = COLLECTION_S
        self.has_image = world.conditions.image >= 0.5
        if self.has_image:
            self._tick_s = IMAGE_TICK_S[self._sensors]
            self._sample_s = IMAGE_SAMPLE_S[self._sensors]
            self._collection_s = IMAGE_COLLECTION_S
            self.ticks_per_collection = IMAGE_TICKS_PER_COLLECTION
        self._ticks = 0
        outline = world.maze.outline
        self._step_s = PLANNING_STEP_S * (1 + min(outline.width * outline.height, 1024) / 100)
        self._only_read_clock = False
        self._collection_due = False
        self._next_pause_s = self._draw_next_pause()

    def ticks_us(self) -> int:
        """A program that reads this twice, with nothing else between, has been planning."""
        planned = self._only_read_clock and not self._in_callback
        self.sleep(self._step_s * self.cpu_scale if planned else 0.0)
        self._only_read_clock = True
        return (self.first_us + int(self.world.now_s * 1e6)) % TICKS_PERIOD

    def ticks_ms(self) -> int:
        only_read_clock = self._only_read_clock
        self.sleep(0.0)
        self._only_read_clock = only_read_clock
        return (self.first_ms + int(self.world.now_s * 1e3)) % TICKS_PERIOD

    def spend(self, seconds: float) -> None:
        """Work that blocks: the wheels roll on, and timers wait."""
        world, self._only_read_clock = self.world, False
        if world.faults.struck_s:
            if world.faults.take("power-cut") or world.faults.take("brown-out"):
                self.cut_power()
            if world.faults.take("long-pause"):
                seconds += LONG_PAUSE_S
        if not self.powered:
            raise PowerCut
        if world.now_s >= self._next_pause_s:
            assert world.conditions.pause_ms
            seconds += self.random.uniform(*world.conditions.pause_ms) / 1000
            self._next_pause_s = self._draw_next_pause()
        world.advance(seconds)

    def compute(self, pico_s: float) -> None:
        """The firmware's own work, which takes a Pico this long."""
        self.spend(pico_s * self.cpu_scale)

    def sleep(self, seconds: float) -> None:
        """Wait, while timers fire."""
        world, self._only_read_clock = self.world, False
        if self._collection_due:  # the firmware collects garbage as soon as a tick is over
            self._collection_due = False
            self.compute(self._collection_s)
        if not self.powered:
            raise PowerCut
        end_s = world.now_s + seconds + CALL_S * self.cpu_scale
        # A callback that overruns its period must not starve the main program for ever.
        while self._next_timer_s <= end_s and world.now_s <= end_s and not self._in_callback:
            if world.now_s < self._next_timer_s:
                world.advance(self._next_timer_s - world.now_s)
            self._fire_next_timer()
        if world.now_s < end_s:
            world.advance(end_s - world.now_s)

    def every(self, period_s: float, callback: Callable[[], None]) -> Timer:
        timer = Timer(period_s, callback, self.world.now_s + period_s)
        self._timers.append(timer)
        self._sort_timers()
        return timer

    def charge_tick(self) -> None:
        self.spend(self._tick_s * self.cpu_scale)
        self._ticks += 1
        self._collection_due = self._ticks % self.ticks_per_collection == 0

    def charge_sample(self) -> None:
        self.compute(self._sample_s)

    def charge_flash(self, size_bytes: int) -> None:
        """One stall for each 4 kB block that has to be erased."""
        for _ in range(size_bytes // 4096 + 1):
            self.spend(self.random.uniform(*FLASH_WRITE_S))

    def cut_power(self) -> None:
        self.powered = False
        for wheel in self.world.build.wheels:
            self.world.drive(wheel, None)

    def _draw_next_pause(self) -> float:
        if self.world.conditions.pause_ms is None:
            return inf
        return self.world.now_s + self.random.expovariate(1.0)

    def _fire_next_timer(self) -> None:
        now_s = self.world.now_s
        timer = self._timers[0]
        try:
            if timer.due_s <= now_s + 1e-9:
                # Periods that passed while the processor was blocked are dropped.
                timer.due_s += timer.period_s * (int((now_s - timer.due_s) / timer.period_s) + 1)
                self._in_callback = True
                timer.callback()
        finally:
            self._in_callback = False
            self._sort_timers()

    def _sort_timers(self) -> None:
        timers = self._timers
        if len(timers) > 1:
            timers.sort(key=_DUE)
        while timers and timers[-1].due_s == inf:  # cancelled
            timers.pop()
        self._next_timer_s = timers[0].due_s if timers else inf
