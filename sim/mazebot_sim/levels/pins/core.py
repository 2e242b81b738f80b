"""The state of the microcontroller, which the stand-in classes share."""

import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, TypeVar

from mazebot.hal import RIGHT
from mazebot_sim.levels.pins.circuit import Circuit, Encoder, PinId
from mazebot_sim.profiles.processors import PROCESSORS
from mazebot_sim.world.parts.waveform import Waveform
from mazebot_sim.world.processor import Processor, Timer

DEFAULT_HZ = {"RP2040": 125_000_000, "RP2350": 150_000_000}
SCHEDULER_QUEUE = 8
SWITCH_WATCH_S = 0.002

Function = Literal["in", "out", "open drain", "pwm", "i2c"]
Result = TypeVar("Result")
Kind = TypeVar("Kind", bound="Peripheral")


@dataclass
class Pad:
    function: Function = "in"
    output: float = 0  # a level, or the duty of its PWM
    pull: int | None = None  # the level that it is weakly pulled to


@dataclass
class Channel:
    """A PWM output. A new duty holds only from the end of the period."""

    pins: set[int]
    hz: int | None = None
    duty: float | None = None
    earlier_duty: float = 0.0
    changed_s: float = 0.0
    running: bool = False


class Peripheral:
    """A stand-in class. Each board has its own subclass, which knows that board's core."""

    core: ClassVar["Core"]


class Core:
    def __init__(self, processor: Processor, wiring: dict, version: tuple[int, ...]) -> None:
        self.processor = processor
        self.world = processor.world
        self.version = version
        self.model = PROCESSORS[wiring["chip"]]
        self.rp2 = self.model.port == "rp2"
        self.circuit = Circuit(self.world, wiring, lambda: self.work(processor.charge_sample))
        self.random = self.world.random_for("pins")
        self.swallowed: list[BaseException] = []

        self.hz = DEFAULT_HZ.get(self.model.mcu, 160_000_000)
        self.pads: dict[PinId, Pad] = {}
        self.channels: dict[int, Channel] = {}
        self.wedged_pwm: set[int] = set()  # an ESP32's pins: see `Esp32Pwm.deinit`
        self.timers: dict[object, Timer] = {}
        self.pio_words: list[set[int]] = [set() for _ in range(2 + (self.model.mcu == "RP2350"))]
        self.radio_state_machines: set[int] = set()
        self.handlers: dict[PinId, Callable[[int], None]] = {}  # each is given the new level
        self.levels_in_handler: dict[PinId, int] = {}
        self._handled: dict[Encoder, int] = {}
        self._bound: dict[type, Any] = {}

    def freq(self, hz: int | None = None, peripheral_hz: int | None = None) -> int | None:
        """`machine.freq`. Work is charged at the same price whatever it says."""
        if hz is None:
            return self.hz
        self.hz = hz

    def bind(self, kind: type[Kind]) -> type[Kind]:
        if kind not in self._bound:
            self._bound[kind] = type(kind.__name__, (kind,), {"core": self})
        return self._bound[kind]

    def update(self, pin: PinId) -> None:
        """Let the circuit feel a change to a pad."""
        pad = self.pads[pin]
        level: float | None = pad.output
        if pad.function in ("in", "i2c") or (pad.function == "open drain" and pad.output):
            level = 1 if pad.pull else None  # a pull-up beats a bridge's weaker pull-down
        hz = None
        if pin in self.circuit.stand_ins:
            if pad.function == "pwm" and 0 < pad.output < 1:
                hz = next(each.hz for each in self.channels.values() if pin in each.pins)
            elif pad.function == "in":
                level = None  # a pull-up is too weak to drive a load
        if self.processor.powered:
            self.circuit.set_pin(pin, level, hz)

    def block(self, seconds: float) -> None:
        """Time passes inside one call, and interrupt handlers have to wait."""
        self.processor.spend(seconds)
        if self.handlers:
            self.handle_edges(late=True)

    def run(self, action: Callable[..., Result], *arguments: float) -> Result:
        """Time passes in sleep or in bytecode, and interrupt handlers run when they are due."""
        if not self.handlers:
            return action(*arguments)
        self.handle_edges(late=True)  # time that passed unseen was a write to the flash
        result = action(*arguments)
        self.handle_edges(late=False)
        return result

    def work(self, charge: Callable[[], None]) -> None:
        if self.handlers:
            self.block(0.0)  # a pause that is due falls here, and holds the handlers up
        self.run(charge)

    def encoder_was_read(self, encoder: Encoder) -> None:
        if encoder.side == RIGHT:
            self.work(self.processor.charge_tick)

    def waveform_was_read(self, waveform: Waveform) -> None:
        discs = self.world.pin_parts.discs
        if waveform not in discs:
            self.work(self.processor.charge_sample)
        elif waveform is discs[RIGHT]:
            self.work(self.processor.charge_tick)

    def call_back(self, callback: Callable[[Any], object], argument: object) -> None:
        """What a callback raises is printed and goes no further, even a Ctrl-C."""
        try:
            callback(argument)
        except (Exception, KeyboardInterrupt) as error:
            self.swallowed.append(error)
            traceback.print_exception(error, file=sys.stderr)

    def set_handler(self, pin: PinId, handler: Callable[[int], None] | None) -> None:
        if pin in self.circuit.stand_ins or pin == self.circuit.button_pin:
            self._watch(pin, handler)
            return
        self.handle_edges(late=False)
        if handler:
            self.handlers[pin] = handler
        else:
            self.handlers.pop(pin, None)

    def _watch(self, pin: PinId, handler: Callable[[int], None] | None) -> None:
        """A switch changes slowly, so its edges are found by looking often."""

        def level_now() -> int:
            outside = self.circuit.level(pin)
            return self.pads[pin].pull or 0 if outside is None else outside

        def look() -> None:
            nonlocal level
            before, level = level, level_now()
            if handler and level != before:
                handler(level)

        if timer := self.timers.pop(("edges", pin), None):
            timer.cancel()
        if handler:
            level = level_now()
            self.timers["edges", pin] = self.processor.every(SWITCH_WATCH_S, look)

    def handle_edges(self, late: bool) -> None:
        """Late handlers see only where the pins have got to, and a full queue drops the rest."""
        if self.levels_in_handler:
            return
        queued = 0
        for encoder in self.circuit.encoders:
            now = encoder.count()
            before = self._handled.get(encoder, now) if self.handlers else now
            self._handled[encoder] = now
            way = 1 if now > before else -1
            for count in range(before + way, now + way, way):
                levels = encoder.levels(count)
                changed = int(levels[0] == encoder.levels(count - way)[0])
                handler = self.handlers.get(encoder.pins[changed])
                if handler and queued < SCHEDULER_QUEUE:
                    queued += late
                    seen = encoder.levels(now) if late else levels
                    self.levels_in_handler = dict(zip(encoder.pins, seen, strict=True))
                    try:
                        handler(levels[changed])
                    finally:
                        self.levels_in_handler = {}
