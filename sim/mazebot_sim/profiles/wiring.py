"""The wires that a profile describes: as a list, as a table, and whether the board allows them."""

from collections.abc import Iterator
from typing import NamedTuple

from mazebot.hal import SIDE_NAMES, wheel_names
from mazebot_sim.profiles.parts import BRIDGES, REFLECTIVE, SONAR, has_slotted_discs, parts_on_bus
from mazebot_sim.profiles.processors import PROCESSORS, Job, Processor, rp2_pwm_output
from mazebot_sim.profiles.wording import Problem

COLUMNS = ("Pin", "Part", "Terminal", "Profile key")

Terminals = tuple[tuple[str, str, Job], ...]  # each with its key, its name and its pin's job
XSHUT: Terminals = (("xshut_pin", "XSHUT", "xshut"),)
SENSOR_WIRES: dict[str, Terminals] = {
    REFLECTIVE: (("pin", "phototransistor", "analogue"), ("emitter_pin", "LED driver", "output")),
    SONAR: (("trigger_pin", "Trig", "output"), ("echo_pin", "Echo", "echo")),
}


class Wire(NamedTuple):
    pin: int | str
    part: str
    terminal: str
    key: str
    job: Job
    pulsed: bool = False


def wheel_label(profile: dict, wheel: str) -> str:
    """As a builder calls it: `left` is the front left one of four."""
    in_front = profile["motors"]["rear_left"] and wheel in SIDE_NAMES
    return f"front {wheel}" if in_front else wheel.replace("_", " ")


def wires(profile: dict) -> Iterator[Wire]:
    motors = profile["motors"]
    bridge, driver = BRIDGES[motors["driver"]], motors["driver"].upper()
    for number, wheel in enumerate(wheel_names(profile)):
        for index, pin in enumerate(motors[wheel]["pins"]):
            part, key = f"{driver}, {wheel_label(profile, wheel)} motor", f"motors.{wheel}.pins"
            yield Wire(
                pin, part, bridge.inputs(number)[index], key, "motor", index in bridge.pulsed
            )
    if motors["enable_pin"] is not None:
        terminal = bridge.enable or "enable"
        yield Wire(motors["enable_pin"], driver, terminal, "motors.enable_pin", "motor")

    terminals = _encoder_terminals(profile)
    for wheel in wheel_names(profile):
        part = f"{wheel_label(profile, wheel)} encoder"
        for pin, terminal in zip(profile["encoders"][wheel]["pins"], terminals, strict=True):
            yield Wire(pin, part, terminal, f"encoders.{wheel}.pins", "encoder")

    if i2c := profile["i2c"]:
        chips = ", ".join(dict.fromkeys(part["chip"].upper() for part in parts_on_bus(profile)))
        for line in ("sda", "scl"):
            yield Wire(i2c[f"{line}_pin"], chips, line.upper(), f"i2c.{line}_pin", "i2c")
    for number, sensor in enumerate(profile["range"], 1):
        kind = "wall sensor" if sensor["chip"] == REFLECTIVE else sensor["chip"].upper()
        for key, terminal, job in SENSOR_WIRES.get(sensor["chip"], XSHUT):
            if sensor[key] is not None:
                part = f"{sensor['name']} {kind}"
                yield Wire(sensor[key], part, terminal, f"range[{number}].{key}", job)

    if button := profile["button"]:
        legs = f"one leg; the other to {'ground' if button['active_low'] else '3.3 V'}"
        yield Wire(button["pin"], "button", legs, "button.pin", "button")
    if led := profile["led"]:
        yield Wire(led["pin"], "LED", "cathode" if led["active_low"] else "anode", "led.pin", "led")
    if battery := profile["battery"]:
        divider = f"through a 1/{battery['divider']:g} divider"
        yield Wire(battery["pin"], "battery", divider, "battery.pin", "battery")
    if floor := profile.get("floor"):
        yield Wire(floor["pin"], "floor sensor", "analogue output", "floor.pin", "analogue")


def wiring_rows(profile: dict) -> list[tuple[str, str, str, str]]:
    """A row under COLUMNS for each wire."""
    name = PROCESSORS[profile["chip"]].pin_name
    return [(name(wire.pin), wire.part, wire.terminal, wire.key) for wire in wires(profile)]


def wiring_markdown(profile: dict) -> str:
    rows = [(*row[:3], f"`{row[3]}`") for row in wiring_rows(profile)]
    return "".join(f"| {' | '.join(row)} |\n" for row in (COLUMNS, ("---",) * 4, *rows))


def wiring_problems(profile: dict) -> Iterator[Problem]:
    miscounted = list(_miscounted_pins(profile))
    if miscounted:
        yield from miscounted
        return

    processor, everything = PROCESSORS[profile["chip"]], list(wires(profile))
    unused = processor.pins - {wire.pin for wire in everything}
    taken: dict[int | str, Wire] = {}
    for wire in everything:
        fault = objection(processor, wire, taken)
        taken.setdefault(wire.pin, wire)
        if fault:
            free = [
                pin
                for pin in sorted(unused)
                if not objection(processor, wire._replace(pin=pin), taken)
            ]
            choice = ", ".join(map(str, free[:8])) or "none, so move another wire first"
            name = processor.pin_name(wire.pin)
            yield Problem(wire.key, f"{name} {fault}. Free pins that would do: {choice}.")

    if processor.port == "rp2" and profile["i2c"]:
        yield from _rp2_i2c_problems(profile["i2c"]["sda_pin"], profile["i2c"]["scl_pin"])
    if processor.mcu == "RP2350" and profile["button"] and not profile["button"]["active_low"]:
        yield Problem(
            "button.active_low",
            "an RP2350's pull-down is too weak to hold a pin low."
            " Wire the button to ground, and set this to true.",
        )


def _encoder_terminals(profile: dict) -> tuple[str, ...]:
    return ("D0",) if has_slotted_discs(profile) else ("A", "B")


def _miscounted_pins(profile: dict) -> Iterator[Problem]:
    bridge = BRIDGES[profile["motors"]["driver"]]
    for number, wheel in enumerate(wheel_names(profile)):
        for table, terminals, spare in (
            ("motors", bridge.inputs(number), bridge.spare_inputs),
            ("encoders", _encoder_terminals(profile), 0),
        ):
            given = len(profile[table][wheel]["pins"])
            if not len(terminals) - spare <= given <= len(terminals):
                order = ", ".join(terminals)
                message = f"needs {len(terminals)} pins, not {given}. List those of {order}."
                yield Problem(f"{table}.{wheel}.pins", message)


def objection(processor: Processor, wire: Wire, taken: dict[int | str, Wire]) -> str | None:
    if isinstance(wire.pin, str):
        return None if processor.has_led_name else f"is not a pin's name on the {processor.title}"
    if other := taken.get(wire.pin):
        shared = wire.key.endswith("emitter_pin") and other.key.endswith("emitter_pin")
        return None if shared else f"is used already, by {other.key}"
    if processor.port == "rp2" and wire.pulsed and wire.pin in processor.pins:
        for twin in taken.values():
            if twin.pulsed and rp2_pwm_output(int(twin.pin)) == rp2_pwm_output(wire.pin):
                why = f"since they are {abs(int(twin.pin) - wire.pin)} apart"
                return f"is the same PWM output as GP{twin.pin} ({twin.key}), {why}"
    return processor.objection(wire.pin, wire.job)


def _rp2_i2c_problems(sda: int, scl: int) -> Iterator[Problem]:
    if sda % 2 or not scl % 2 or (sda ^ scl) & 2:
        even = sda - sda % 2
        yield Problem(
            "i2c.sda_pin" if sda % 2 else "i2c.scl_pin",
            f"GP{sda} and GP{scl} are not an I2C pair. SDA needs an even pin, and SCL an odd one"
            f" of the same bus, such as sda_pin = {even} and scl_pin = {even + 1}.",
        )
