"""The board's share of `mazebot doctor`: it plays short pulses and records, and the PC judges.

Each method returns plain values, for the PC to read, and returns with the motors off.
"""

import gc

from mazebot.compiler import const
from mazebot.errors import HardwareError
from mazebot.heap import IS_SMALL
from mazebot.storage import record
from mazebot.storage.logbuffer import PAGE_BYTES, Trace
from mazebot.storage.store import SET_ASIDE, Store, log_names

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from mazebot.hal import Gyro, Hardware, RangeSensor

    Failure = tuple[str, str, str] | None  # a HardwareError's part, fault and message

LONGEST_MS = const(3000)  # of a pulse, and of a look
_PAGES = const(48)
_TICK_US = const(5000)
_STILL_MS = const(60)
_LONGEST_COAST_MS = const(800)


class Pulse:
    """Turns one motor one way only, so that no wrong wiring can make it run away.

    Its duty grows to `duty` as it falls `span` counts behind a steady `pace`, in counts a second.
    It ends after `counts`, or gives up after `patience` (duty x seconds) without a count.
    It goes by where the wheel will be in `lead_s`, which damps it.
    """

    def __init__(
        self,
        duty: float,
        encoder: int,
        counts: float,
        pace: float,
        span: float,
        patience: float,
        lead_s: float,
    ) -> None:
        self.encoder = encoder
        self.gave_up = False
        self._duty, self._counts, self._pace, self._span = duty, counts, pace, span
        self._patience, self._lead_s = patience, lead_s
        self._counted = 0
        self._speed = self._uncounted = self._due = self._applied = 0.0

    def duty(self, counted: int, dt: float) -> "float | None":
        """None once it has ended."""
        self._speed += ((counted - self._counted) / dt - self._speed) * dt / (dt + 0.012)
        self._uncounted += abs(self._applied) * dt
        if counted != self._counted:
            self._counted, self._uncounted = counted, 0.0
        soon = counted + self._lead_s * self._speed
        # A wheel that has stuck must not make up the lost way in a rush.
        self._due = min(self._due + self._pace * dt, soon + self._span)
        if soon >= self._counts:
            return None
        self._applied = self._duty * min(max((self._due - soon) / self._span, 0.0), 1.0)
        self.gave_up = self._uncounted > self._patience
        return self._applied


class Patient:
    def __init__(self, hardware: "Hardware", profile: dict) -> None:
        self._hardware = hardware
        self._clock = hardware.clock
        self._bus = getattr(hardware, "bus", None)
        self._trace = Trace(hardware.clock, profile, _PAGES)
        self._trace.rest_us = 1 << 60  # a look is all rest, and is kept
        self._ranges: "list[RangeSensor]" = []
        self._gyro: "Gyro | None" = None
        self._duties = [0] * len(hardware.motors)
        self._counts = [0] * len(hardware.motors)
        self._polled = 0
        self._heeds_button = self._pressed = False

    def stored(self) -> "tuple[list[str], dict | None, dict | None]":
        """What is wrong with the stored files; the calibration; and how the last run ended."""
        files, troubles = self._hardware.files, []
        store = Store(files, troubles.append)
        earlier = [name for name in files.names() if name.endswith(SET_ASIDE)]
        calibration, last_stop = store.calibration(), store.last_stop()
        store.map()
        for name in log_names(files.names()):
            try:
                record.unwrap(record.LOG, files.read(name) or b"")
            except record.Unreadable as error:
                troubles.append("%s %s." % (name, error))
        troubles += ["%s is a damaged file that was set aside." % name for name in earlier]
        return troubles, calibration, last_stop

    def volts(self) -> "float | None":
        battery = self._hardware.battery
        return sorted(battery.volts() for _ in range(3))[1] if battery else None

    def start_ranges(self) -> "Failure":
        return _failure_of(lambda: self._ranges.extend(self._hardware.start_ranges()))

    def restart_range(self, index: int) -> "Failure":
        return _failure_of(self._ranges[index].restart)

    def start_gyro(self) -> "Failure":
        return _failure_of(lambda: setattr(self, "_gyro", self._hardware.start_gyro()))

    def bus_state(self) -> "tuple[int, int, bool] | None":
        """Failed transfers, times that it was jammed, and whether both lines are high."""
        return (self._bus.failures, self._bus.jams, self._bus.idle()) if self._bus else None

    def bus_scan(self) -> "list[int]":
        return self._bus.scan() if self._bus else []

    def button_comes_to(self, pressed: bool, most_ms: int) -> bool:
        """Blinks while it waits. Three readings in a row must agree, since contacts bounce."""
        button, led, agreeing = self._hardware.button, self._hardware.led, 0
        for step in range(most_ms // 20):
            if led:
                led.set(step % 20 < 10)
            agreeing = agreeing + 1 if button and button.pressed() == pressed else 0
            if agreeing == 3:
                break
            self._clock.sleep_us(20_000)
        if led:
            led.set(False)
        self._heeds_button = bool(button and not button.pressed())
        return agreeing == 3

    def play(
        self, pulses: "Sequence[tuple | None]", most_ms: int, look_ms: int
    ) -> "tuple[list[bytes], int | None, bool]":
        """A `Pulse`'s arguments for each motor, or None. Then it brakes, stands and looks.

        Returns the trace's pages, any motor that gave up, and whether the button was pressed.
        """
        if IS_SMALL:
            gc.collect()  # now, and not in the middle of a pulse
        self._pressed = False
        try:
            self._tick()
            gave_up = self._drive([each and Pulse(*each) for each in pulses], most_ms)
            self._stand(look_ms)
        finally:
            for motor in self._hardware.motors:
                motor.off()
        trace = self._trace
        pages = [bytes(page[: page[0]]) for page in trace.pages]
        trace.page[0] = PAGE_BYTES  # so that the next tick begins another
        while trace.pages:
            trace.spare.append(trace.pages.pop())
        return pages, gave_up, self._pressed

    def _drive(self, pulses: "list", most_ms: int) -> "int | None":
        clock, motors, began = self._clock, self._hardware.motors, self._counts[:]
        began_us, elapsed_us, dt = clock.ticks_us(), 0, 0.001
        left_us = most_us = 1000 * min(most_ms, LONGEST_MS)
        while left_us > 0 and any(pulses) and not self._pressed:
            counted = [abs(now - then) for now, then in zip(self._counts, began)]
            for wheel, pulse in enumerate(pulses):
                duty = None
                if pulse:  # with no encoder named, it heeds them all
                    duty = pulse.duty(
                        counted[pulse.encoder] if pulse.encoder >= 0 else max(counted), dt
                    )
                    if pulse.gave_up:
                        return wheel
                if duty is None:
                    pulses[wheel], duty = None, 0.0
                motors[wheel].drive(duty)
                self._duties[wheel] = int(1000 * duty)
            clock.sleep_us(min(left_us, _TICK_US))
            if left_us <= _TICK_US:
                break  # a kick is so short that one more tick would lengthen it
            self._tick()
            before_us, elapsed_us = elapsed_us, clock.ticks_diff(clock.ticks_us(), began_us)
            dt, left_us = (elapsed_us - before_us + 1) / 1e6, most_us - elapsed_us
        return None

    def _stand(self, look_ms: int) -> None:
        clock, look_ms = self._clock, min(look_ms, LONGEST_MS)
        for wheel, motor in enumerate(self._hardware.motors):
            motor.drive(0.0)
            self._duties[wheel] = 0
        began_ms, moved_ms, elapsed_ms = clock.ticks_ms(), 0, 0
        while elapsed_ms < min(moved_ms, _LONGEST_COAST_MS) + _STILL_MS + look_ms:
            before = self._counts[:]
            clock.sleep_us(_TICK_US)
            self._tick()
            elapsed_ms = clock.ticks_diff(clock.ticks_ms(), began_ms)
            if self._counts != before:
                moved_ms = elapsed_ms

    def _tick(self) -> None:
        hardware, trace = self._hardware, self._trace
        now_us = self._clock.ticks_us()
        for wheel, encoder in enumerate(hardware.encoders):
            self._counts[wheel] = encoder.count()
        rate_dps = self._gyro.rate_dps() if self._gyro else None
        trace.tick(now_us, self._counts, rate_dps, self._duties)
        for _ in self._ranges:  # one sample at most, so that the tick stays short
            self._polled = (self._polled + 1) % len(self._ranges)
            mm = self._ranges[self._polled].poll()
            if mm is not None:
                trace.ranged(self._polled, mm)
                break
        if self._heeds_button and hardware.button and hardware.button.pressed():
            self._pressed = True


def _failure_of(action: "Callable[[], object]") -> "Failure":
    try:
        action()
    except HardwareError as error:
        return error.part, error.fault, str(error)
    return None
