"""`machine.Pin`, `ADC` and `Encoder`."""

from collections.abc import Callable
from typing import Any

from mazebot_sim.levels.pins.circuit import PinId
from mazebot_sim.levels.pins.core import Function, Pad, Peripheral

_FUNCTIONS: dict[int, Function] = {0: "in", 1: "out", 2: "open drain"}
_PICO_LED = 25
CONVERSION_S = 15e-6  # with the call that asks for it


class Pin(Peripheral):
    IN, OUT, OPEN_DRAIN = 0, 1, 2
    PULL_UP, PULL_DOWN = 1, 2
    IRQ_FALLING, IRQ_RISING = 4, 8

    def __init__(
        self, id: PinId, mode: int | None = None, pull: int | None = None, *, value: object = None
    ) -> None:
        model = self.core.model
        if id == "LED" and model.has_led_name:
            if self.core.circuit.led_pin == _PICO_LED:
                id = _PICO_LED
        elif id not in model.pins:
            raise ValueError("invalid pin")
        self.id = id
        self.core.pads.setdefault(id, Pad())
        if mode is not None or pull is not None or value is not None:
            self.init(mode, pull, value=value)

    def init(
        self, mode: int | None = None, pull: int | None = None, *, value: object = None
    ) -> None:
        core = self.core
        pad, input_only = core.pads[self.id], self.id in core.model.input_only
        if mode and input_only:
            raise ValueError("pin can only be input")
        if mode is not None:
            if pad.function == "pwm":
                pad.output = 0
            pad.function = _FUNCTIONS[mode]
        if value is not None and pad.function != "pwm":
            pad.output = int(bool(value))
        if pull is not None or core.rp2:  # rp2 takes a missing pull to mean none
            pad.pull = None if pull is None or input_only else int(pull == self.PULL_UP)
        core.update(self.id)

    def value(self, level: object = None) -> int | None:
        core = self.core
        pad = core.pads[self.id]
        if level is not None:
            if pad.function != "pwm":
                pad.output = int(bool(level))
                core.update(self.id)
            return None
        if pad.function == "out" or (pad.function == "open drain" and not pad.output):
            return int(pad.output)
        if self.id in core.levels_in_handler:
            return core.levels_in_handler[self.id]
        if self.id == core.circuit.button_pin or self.id in core.circuit.stand_ins:
            core.block(10e-6)  # so that a loop which only waits for the button sees time pass
        outside = core.circuit.level(self.id)
        if outside is not None:
            return outside
        return core.random.getrandbits(1) if pad.pull is None else pad.pull

    __call__ = value

    def on(self) -> None:
        self.value(1)

    def off(self) -> None:
        self.value(0)

    high, low = on, off

    def toggle(self) -> None:
        self.value(not self.value())

    def irq(
        self,
        handler: Callable[["Pin"], object] | None = None,
        trigger: int = IRQ_FALLING | IRQ_RISING,
        **options: Any,
    ) -> None:
        if options and not self.core.rp2:
            raise TypeError("extra keyword arguments given")  # there is no `hard` on ESP32

        def on_edge(level: int) -> None:
            if handler and trigger & (self.IRQ_RISING if level else self.IRQ_FALLING):
                self.core.call_back(handler, self)

        self.core.set_handler(self.id, on_edge if handler else None)


class ADC(Peripheral):
    """An RP2040's: twelve bits of 3.3 V."""

    def __init__(self, pin: Pin | int) -> None:
        if isinstance(pin, int):
            pin = self.core.bind(Pin)(pin)
        if pin.id not in self.core.model.adc_pins:
            raise ValueError("Pin doesn't have ADC capabilities")
        self._pin = pin.id

    def read_u16(self) -> int:
        steps = min(4095, round(self._volts() / 3.3 * 4095))
        return steps << 4 | steps >> 8

    def _volts(self) -> float:
        if self._pin in self.core.circuit.pin_parts.analogue:  # only there does so little matter
            self.core.block(CONVERSION_S)
        return self.core.circuit.volts(self._pin)


class Esp32Adc(ADC):
    """Its raw reading is not in proportion to the voltage, and it tops out early."""

    ATTN_0DB, ATTN_11DB = 0, 3

    def __init__(self, pin: Pin | int, *, atten: int = ATTN_0DB) -> None:
        super().__init__(pin)
        self._top_volts = 3.1 if atten == self.ATTN_11DB else 1.0

    def read_uv(self) -> int:
        return 1000 * round(1000 * min(self._top_volts, self._volts()))

    def read_u16(self) -> int:
        return max(0, round((self.read_uv() / 1e6 - 0.14) / (self._top_volts - 0.14) * 65535))


class Encoder(Peripheral):
    """An ESP32's pulse counter."""

    def __init__(
        self, id: int, phase_a: Pin, phase_b: Pin, *, filter_ns: int = 0, phases: int = 1
    ) -> None:
        if not 0 <= id < (8 if self.core.model.mcu == "ESP32" else 4):
            raise ValueError("invalid id")
        if phases not in (1, 2, 4):
            raise ValueError("phases")
        pins = phase_a.id, phase_b.id
        self._encoder = next(
            (e for e in self.core.circuit.encoders if set(e.pins) == set(pins)), None
        )
        self._sign = 1 if self._encoder and self._encoder.pins == pins else -1
        self._phases = phases
        self._offset = -self._counted()

    def value(self, value: int | None = None) -> int:
        current = self._counted() + self._offset
        if value is not None:
            self._offset += value - current
        elif self._encoder:
            self.core.encoder_was_read(self._encoder)
        return current

    def deinit(self) -> None:
        self._encoder, self._offset = None, 0

    def _counted(self) -> int:
        return self._sign * self._encoder.count() * self._phases // 4 if self._encoder else 0
