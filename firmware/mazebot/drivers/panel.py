"""The button, the LED and the battery reading."""

from machine import ADC, Pin


class Button:
    def __init__(self, wiring: dict) -> None:
        self._pressed_level = 0 if wiring["active_low"] else 1
        self._pin = Pin(
            wiring["pin"], Pin.IN, Pin.PULL_DOWN if self._pressed_level else Pin.PULL_UP
        )

    def pressed(self) -> bool:
        return self._pin.value() == self._pressed_level


class Led:
    def __init__(self, wiring: dict) -> None:
        self._active_low: bool = wiring["active_low"]
        self._pin = Pin(wiring["pin"], Pin.OUT)
        self.set(False)

    def set(self, on: bool) -> None:
        self._pin.value(bool(on) != self._active_low)


class Analogue:
    """A voltage, such as the battery's, which reaches a pin through a divider."""

    def __init__(self, number: int, esp32: bool, divider: float = 1) -> None:
        pin = Pin(number, Pin.IN)
        if esp32:
            # Its converter is far from linear, and `read_uv` applies the factory's correction.
            self._read = ADC(pin, atten=ADC.ATTN_11DB).read_uv  # pyright: ignore[reportCallIssue, reportAttributeAccessIssue]
            self._scale = divider / 1e6
        else:
            self._read = ADC(pin).read_u16
            self._scale = divider * 3.3 / 65535

    def volts(self) -> float:
        return self._read() * self._scale
