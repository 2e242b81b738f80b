"""`machine.PWM`, with each port's traps. On both, it runs on when the program has ended."""

from mazebot_sim.levels.pins.core import Channel, Core, Peripheral
from mazebot_sim.levels.pins.gpio import Pin

FULL = 65535
ESP32_CHANNELS = {"ESP32": 16, "ESP32S3": 8, "ESP32C3": 6}
ESP32_PERIODS_TO_LATCH = 2


class Pwm(Peripheral):
    _channel: Channel

    def freq(self, hz: int) -> None:
        self._channel.hz = hz
        if self._channel.duty is not None:  # rp2 starts once it has both
            self._set_duty(round(self._channel.duty * FULL))
        for pin in self._channel.pins:
            self.core.update(pin)  # a buzzer hears the change

    def duty_u16(self, duty: int) -> None:
        if not isinstance(duty, int):
            raise TypeError("can't convert float to int")
        self._set_duty(duty)
        # Encoders that interrupts count are read without a call that could be charged for the
        # tick, so there it is charged when the second motor gets its duty.
        core = self.core
        if (
            core.handlers
            and core.circuit.wiring["motors"]["right"]["pins"][-1] in self._channel.pins
        ):
            core.work(core.processor.charge_tick)

    def _set_duty(self, duty: int) -> None:
        raise NotImplementedError


class Rp2Pwm(Pwm):
    """Neighbouring pins share a counter, and pins 16 apart are one output."""

    def __init__(self, pin: Pin, *, freq: int | None = None, duty_u16: int | None = None) -> None:
        core, self._number = self.core, int(pin.id) % 16
        for number in (self._number, self._number ^ 1):
            channel = core.channels.setdefault(number, Channel(set()))
            channel.hz = freq or channel.hz
        self._channel = core.channels[self._number]
        self._channel.pins.add(int(pin.id))
        pad = core.pads[pin.id]
        pad.function, pad.output = "pwm", 0
        if duty_u16 is not None:
            self._set_duty(duty_u16)
        core.update(pin.id)

    def deinit(self) -> None:
        freeze_slice(self.core, self._number // 2)

    def _set_duty(self, duty: int) -> None:
        core, channel = self.core, self._channel
        channel.earlier_duty, channel.changed_s = channel.duty or 0.0, core.world.now_s
        channel.duty = duty / FULL if 0 <= duty <= FULL else 1.0  # a negative one wraps round
        if channel.running:
            put(core, channel, channel.duty)
        elif channel.hz:
            for number in (self._number, self._number ^ 1):
                core.channels[number].hz = channel.hz
                core.channels[number].running = True
                put(core, core.channels[number], core.channels[number].duty or 0.0)


class Esp32Pwm(Pwm):
    def __init__(self, pin: Pin, *, freq: int = 5000, duty_u16: int = 32768) -> None:
        core, self._pin = self.core, int(pin.id)
        if self._pin in core.model.input_only:
            raise ValueError("invalid pin")
        if self._pin not in core.channels:  # one that exists is reused, and not connected again
            if len(core.channels) == ESP32_CHANNELS[core.model.mcu]:
                raise ValueError("out of PWM channels")
            core.channels[self._pin] = Channel({self._pin}, running=True)
            core.pads[self._pin].function = "pwm"
        self._channel = core.channels[self._pin]
        self._channel.hz = freq
        self._set_duty(duty_u16)

    def deinit(self) -> None:
        """This stops the timer that would take up a new duty, which then stays pending.

        What comes of that varies with ESP-IDF's release. Here the pin never pulses again.
        """
        core, channel = self.core, self._channel
        if channel.running:
            if core.world.now_s - channel.changed_s < ESP32_PERIODS_TO_LATCH / (channel.hz or 1):
                core.wedged_pwm.add(self._pin)
            release_channel(core, self._pin)

    def _set_duty(self, duty: int) -> None:
        if not self._channel.running:
            raise RuntimeError("PWM is inactive")
        if not 0 <= duty <= FULL:
            raise ValueError("duty_u16 must be from 0 to 65535")
        steps = 1 << (80_000_000 // (self._channel.hz or 1)).bit_length() - 1
        self._channel.changed_s = self.core.world.now_s
        wedged = self._pin in self.core.wedged_pwm
        put(self.core, self._channel, 0 if wedged else round(duty / FULL * steps) / steps)


def put(core: Core, channel: Channel, level: float) -> None:
    for pin in channel.pins:
        pad = core.pads[pin]
        if pad.function == "pwm":
            pad.output = level
            core.update(pin)


def freeze_slice(core: Core, number: int) -> None:
    """Halt an rp2 counter: each of its pins stays as it was at that instant, high or low."""
    phase = core.random.random()
    for channel in (core.channels[2 * number], core.channels[2 * number + 1]):
        if channel.running:
            fresh = core.world.now_s - channel.changed_s < 1 / (channel.hz or 1)
            channel.running = False
            put(core, channel, int(phase < (channel.earlier_duty if fresh else channel.duty or 0)))


def release_channel(core: Core, pin: int) -> None:
    """Stop an ESP32's channel, which leaves its pin low."""
    channel = core.channels.pop(pin)
    channel.running = False
    put(core, channel, 0)
