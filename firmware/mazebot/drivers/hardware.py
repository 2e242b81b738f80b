"""A real robot's parts, built from its checked profile. Only the drivers in use are imported."""

import machine
from machine import Pin

from mazebot.drivers.clock import Clock
from mazebot.drivers.folder import Folder
from mazebot.drivers.panel import Analogue, Button, Led
from mazebot.drivers.stop import stop_motors
from mazebot.errors import HardwareError
from mazebot.hal import wheel_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from mazebot import hal


class Hardware:
    """Making one closes the one before, whose timers would go on using the same pins."""

    _open: "Hardware | None" = None

    def __init__(self, profile: dict, files: "hal.Files | None" = None) -> None:
        stop_motors(profile)
        if Hardware._open:
            Hardware._open.close()
        self._profile = profile
        esp32 = profile["chip"].startswith("esp32")

        self.files: "hal.Files" = files or Folder("/robot")
        clock = Clock(esp32)
        self.clock: "hal.Clock" = clock
        button, led, battery = profile["button"], profile["led"], profile["battery"]
        self.button: "hal.Button | None" = Button(button) if button else None
        self.led: "hal.Led | None" = Led(led) if led else None
        self.battery: "hal.Battery | None" = (
            Analogue(battery["pin"], esp32, battery["divider"]) if battery else None
        )
        self.floor: "hal.Floor | None" = None
        if profile.get("floor"):
            from mazebot.drivers.floor import Floor

            self.floor = Floor(profile["floor"], esp32)
        self.bus = None
        if profile["i2c"]:
            from mazebot.drivers.bus import Bus

            self.bus = Bus(profile["i2c"], esp32, clock)
        self._to_close: "tuple[Any, ...]" = (clock,)
        self._ranges = [self._range_sensor(part, esp32) for part in profile["range"]]
        rangers = [sensor for sensor in self._ranges if hasattr(sensor, "neighbours")]
        for sensor in rangers:
            sensor.neighbours = [other for other in rangers if other is not sensor]
        gyro = profile["gyro"]
        self._gyro = _driver(gyro, "Gyro")(self.bus, gyro) if gyro else None
        wheels = wheel_names(profile)
        self.motors = _motors(profile["motors"], wheels, esp32)
        self.encoders = _encoders(profile["encoders"], wheels, esp32)
        self._to_close += self.motors + self.encoders
        Hardware._open = self

    def start_ranges(self) -> "list[hal.RangeSensor]":
        # They all wake at the same address, so each is woken alone and moved to one of its own.
        # One that cannot be shut down has to get out of the way first.
        parts = self._profile["range"]
        for part in parts:
            if part["xshut_pin"] is not None:
                Pin(part["xshut_pin"], Pin.OUT, value=0)
        for always_awake in (True, False):
            for part, sensor in zip(parts, self._ranges):
                if (part["xshut_pin"] is None) == always_awake:
                    sensor.restart()
        return self._ranges

    def start_gyro(self) -> "hal.Gyro | None":
        if self._gyro:
            self._gyro.restart()
        return self._gyro

    def close(self) -> None:
        if Hardware._open is not self:
            return
        stop_motors(self._profile)
        for part in self._to_close:
            part.close()
        Hardware._open = None

    def _range_sensor(self, part: dict, esp32: bool) -> "Any":
        if part["address"] is not None:
            return _driver(part, "Ranger")(self.bus, part)
        sensor = _driver(part, "HCSR04" if part["chip"] == "hc-sr04" else "Reflective")(part, esp32)
        self._to_close += (sensor,)
        return sensor


def _motors(wiring: dict, wheels: "tuple[str, ...]", esp32: bool) -> "tuple[Any, ...]":
    bridge = _driver(wiring, wiring["driver"].upper())
    return tuple(bridge(wiring[wheel], wiring["enable_pin"], esp32) for wheel in wheels)


def _encoders(wiring: dict, wheels: "tuple[str, ...]", esp32: bool) -> "tuple[Any, ...]":
    if len(wiring["left"]["pins"]) == 1:
        from mazebot.drivers.slotted_disc import SlottedDisc

        return tuple(SlottedDisc(wiring[wheel]["pins"][0]) for wheel in wheels)
    if not esp32:
        from mazebot.drivers.pio_encoder import open_all
    elif hasattr(machine, "Encoder"):
        from mazebot.drivers.pcnt_encoder import open_all
    else:
        from mazebot.drivers.irq_encoder import open_all

    pairs = []
    for wheel in wheels:
        a, b = (Pin(pin, Pin.IN, Pin.PULL_UP) for pin in wiring[wheel]["pins"])
        pairs.append((b, a) if wiring[wheel]["reversed"] else (a, b))
    return open_all(pairs)


def _driver(part: dict, ours: str) -> "Any":
    """The class that the profile names as `module.Class`, or else ours."""
    path = part["driver_class"] or f"mazebot.drivers.{ours.lower()}.{ours}"
    module, name = path.rsplit(".", 1)
    try:
        return getattr(__import__(module, None, None, (name,)), name)
    except (ImportError, AttributeError) as error:
        raise HardwareError(
            f"The driver {path}, which the profile asks for, cannot be loaded: {error}."
            " Check its name, and that its file is in /lib on the board."
        )
