"""A simulated board: MicroPython's modules for one port, wired to a world."""

from __future__ import annotations  # the HAL's classes exist only for type checkers

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType
from typing import Any

import mazebot
from mazebot import hal
from mazebot_sim.levels.flash import Flash
from mazebot_sim.levels.pins import gpio, pwm, rp2
from mazebot_sim.levels.pins.assembler import asm_pio
from mazebot_sim.levels.pins.core import Core, Pad
from mazebot_sim.levels.pins.i2c import I2C, SoftI2C
from mazebot_sim.levels.pins.timing import Time, Timer
from mazebot_sim.world.processor import Processor

DRIVERS = "mazebot.drivers"
FIRST_WITH_ENCODER = (1, 26)
LATEST = (1, 29, 0)  # what `mazebot flash` installs


class Board:
    def __init__(
        self, processor: Processor, wiring: dict, version: tuple[int, ...] = LATEST
    ) -> None:
        """`wiring` is the profile that the robot was built to, and `version` MicroPython's."""
        self.core = Core(processor, wiring, version)
        self.circuit = self.core.circuit
        self.swallowed = self.core.swallowed  # what callbacks have raised
        self.modules = _modules(self.core)
        self._drivers: dict[str, ModuleType] = {}
        self.hard_reset()

    def hardware(self, profile: dict | None = None, files: hal.Files | None = None) -> Any:
        """The real drivers on this board. They get `profile`, which by default is the wiring."""
        profile = profile or _with_our_drivers(self.circuit.wiring)
        with self.installed():
            hardware = import_module(f"{DRIVERS}.hardware").Hardware
            return hardware(profile, files or Flash(self.core.processor))

    @contextmanager
    def installed(self) -> Iterator[None]:
        """Let `import machine`, `time`, `rp2` and `micropython` find this board's, for a while.

        Drivers that are imported meanwhile belong to this board, and last until its next reset.
        """
        outside = _swap_modules(self.modules | self._drivers)
        try:
            yield
        finally:
            inside = _swap_modules(outside)
            self._drivers = {name: inside[name] for name in inside if name.startswith(DRIVERS)}

    def soft_reset(self) -> None:
        """Plain outputs keep their level. PWM goes low on ESP32, and freezes as it is on rp2."""
        core = self.core
        for timer in core.timers.values():
            timer.cancel()
        for number in list(core.channels):
            if core.rp2:
                pwm.freeze_slice(core, number // 2)
            else:
                pwm.release_channel(core, number)
        for state in (core.timers, core.channels, core.handlers, self._drivers, *core.pio_words):
            state.clear()
        if "-w" in self.circuit.wiring["chip"]:  # the radio's driver has part of the last block
            core.pio_words[-1].update(range(26, 32))
            core.radio_state_machines.add(4 * len(core.pio_words) - 4)

    def hard_reset(self) -> None:
        """Every pin is let go. The chips on the bus keep their power, and so their state."""
        self.soft_reset()
        core = self.core
        core.wedged_pwm.clear()
        for pin in [*core.pads, *core.model.high_at_reset]:
            pull = 0 if core.rp2 else 1 if pin in core.model.high_at_reset else None
            pad = core.pads.setdefault(pin, Pad())
            pad.function, pad.output, pad.pull = "in", 0, pull
            core.update(pin)


def _with_our_drivers(wiring: dict) -> dict:
    """A user's own drivers are for parts that are not simulated, so ours stand in for them."""
    ours = {"driver_class": None}
    return wiring | {
        "motors": wiring["motors"] | ours,
        "range": [sensor | ours for sensor in wiring["range"]],
        "gyro": wiring["gyro"] and wiring["gyro"] | ours,
    }


def _modules(core: Core) -> dict[str, ModuleType]:
    bind, time = core.bind, Time(core)
    machine: dict[str, Any] = {
        "Pin": bind(gpio.Pin),
        "ADC": bind(gpio.ADC if core.rp2 else gpio.Esp32Adc),
        "PWM": bind(pwm.Rp2Pwm) if core.rp2 else bind(pwm.Esp32Pwm),
        "I2C": bind(I2C),
        "SoftI2C": bind(SoftI2C),
        "Timer": bind(Timer),
        "freq": core.freq,
    }
    if not core.rp2 and core.model.counts_in_hardware and core.version >= FIRST_WITH_ENCODER:
        machine["Encoder"] = bind(gpio.Encoder)
    contents = {
        "machine": machine,
        "time": {name: getattr(time, name) for name in vars(Time) if not name.startswith("_")},
        "micropython": {"const": lambda value: value},
    }
    if core.rp2:
        contents["rp2"] = {
            "PIO": bind(rp2.PIO),
            "StateMachine": bind(rp2.StateMachine),
            "asm_pio": asm_pio,
        }
    modules = {name: ModuleType(name) for name in contents}
    for name, module in modules.items():
        vars(module).update(contents[name])
    return modules


def _swap_modules(new: dict[str, ModuleType]) -> dict[str, ModuleType]:
    """Put these in place of a board's modules and the drivers, and return what was there."""
    names = {"machine", "time", "micropython", "rp2"}
    old = {
        name: sys.modules.pop(name)
        for name in list(sys.modules)
        if name in names or name.startswith(DRIVERS)
    }
    sys.modules.update(new)
    mazebot.__dict__.pop("drivers", None)  # an import binds the package there too
    if DRIVERS in new:
        mazebot.__dict__["drivers"] = new[DRIVERS]
    return old
