"""A robot's stand-ins, from a list or a file, checked against its wiring."""

import runpy
import traceback
from collections.abc import Iterable
from pathlib import Path

from mazebot_sim.errors import InputError
from mazebot_sim.profiles.processors import PROCESSORS
from mazebot_sim.profiles.wiring import wires
from mazebot_sim.stand_ins.base import I2cPart, PinPart, StandIn

Parts = str | Path | Iterable[StandIn] | None


def load_parts(parts: Parts, profile: dict) -> list[StandIn]:
    """A file is Python that sets `parts`. It is run afresh, so no run sees the last one's."""
    found = _read(Path(parts)) if isinstance(parts, str | Path) else list(parts or ())
    taken = {wire.pin: wire.key for wire in wires(profile)} if found else {}
    for part in found:
        name = type(part).__name__
        for pin in _pins_of(part, profile):
            if pin not in PROCESSORS[profile["chip"]].pins:
                raise InputError(f"{name}: {profile['name']} has no pin {pin!r:.40}.")
            if pin in taken and not (isinstance(part, I2cPart) and taken[pin].startswith("i2c.")):
                raise InputError(f"{name}: pin {pin} is used already, by {taken[pin]}.")
            taken[pin] = f"i2c.{name}" if isinstance(part, I2cPart) else name
    return found


def describe(parts: Iterable[StandIn]) -> list[str]:
    """What the parts have to show after a run: those that define `__str__`."""
    return [str(part) for part in parts if type(part).__str__ is not object.__str__]


def _pins_of(part: object, profile: dict) -> list[int | None]:
    if isinstance(part, PinPart):
        return [part.pin]
    if not isinstance(part, I2cPart):
        raise InputError(f"A part is a PinPart or an I2cPart, not {part!r:.60}.")
    if part.sda_pin is None and part.scl_pin is None and profile["i2c"]:
        return []
    if part.sda_pin is None or part.scl_pin is None:
        raise InputError(f"{type(part).__name__}: give both sda_pin and scl_pin.")
    return [part.sda_pin, part.scl_pin]


def _read(path: Path) -> list[StandIn]:
    if not path.is_file():
        raise InputError(f"There is no parts file {path}.")
    try:
        parts = runpy.run_path(str(path)).get("parts")
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(path)]
        raise InputError(f"{path}{''.join(lines[-1:])}: {type(error).__name__}: {error}") from None
    if not isinstance(parts, list | tuple):
        raise InputError(f"{path} must set `parts` to a list, as in parts = [Buzzer(20)].")
    return list(parts)
