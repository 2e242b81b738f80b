"""A reflectance sensor that looks at the floor, such as a TCRT5000 module or a Pololu QTR-1A."""

from mazebot.drivers.panel import Analogue


class Floor:
    def __init__(self, wiring: dict, esp32: bool) -> None:
        self._input = Analogue(wiring["pin"], esp32)
        self._active_low: bool = wiring["active_low"]

    def reflectance(self) -> float:
        share = self._input.volts() / 3.3
        return 1 - share if self._active_low else share
