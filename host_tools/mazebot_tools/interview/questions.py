"""The questions, and the table of the profile that each group of them fills."""

from math import ceil, pi
from typing import Annotated, Any

import tomlkit
from pydantic import Field
from tomlkit.items import Table

from mazebot.hal import WHEEL_NAMES
from mazebot_sim.profiles import built_in_names, load_profile, schema
from mazebot_sim.profiles.parts import (
    BRIDGES,
    BUDGETS_MS,
    GYRO_ADDRESSES,
    REFLECTIVE,
    SONAR,
    on_one_lithium_cell,
)
from mazebot_sim.profiles.processors import PROCESSORS
from mazebot_sim.profiles.wiring import SENSOR_WIRES, XSHUT
from mazebot_tools.interview.asking import ask
from mazebot_tools.interview.pins import PinChooser

Entry = tuple[str, object, str]  # key, value, comment

HEAD = (
    "Check this with `mazebot boards FILE`. docs/profiles.md has every key.",
    "The pins are suggestions. If the robot is wired already, write in its own.",
)
LIMITS = (
    "Without [limits] it drives gently. Once it is calibrated, try for more:",
    "[limits]",
    "cruise_mm_s = 500    # through cells not seen before",
    "top_mm_s = 600       # along known corridors and in a fast run",
)
RATED_VOLTS, OFFSET_VOLTS = 6.0, 0.35
Volts = Annotated[float, Field(ge=2, le=30)]
Rpm = Annotated[float, Field(ge=10, le=10000)]
SideAngle = Annotated[float, Field(ge=10, le=135)]
Counts = Annotated[float, Field(ge=10, le=50000)]


def interview(name: str) -> tomlkit.TOMLDocument:
    chip = _choose("Which board runs it?", PROCESSORS, "pico")
    # The defaults are those of a built-in robot on the same board.
    profiles = [load_profile(each) for each in ("pico", "esp32", *built_in_names())]
    example = next((each for each in profiles if each["chip"] == chip), profiles[0])
    pins = PinChooser(chip, example)
    sda, scl = pins.i2c()

    mecanum = ask("Has it four mecanum wheels?", bool, _yes_no(example["body"]["wheelbase_mm"]))
    wheels = WHEEL_NAMES[: 4 if mecanum else 2]
    body = _body(example["body"], mecanum)
    motors = _motors(example["motors"], body, wheels, pins)
    encoders = _encoders(example["encoders"], wheels, pins)
    sensors = _sensors(example["range"][0]["chip"], body, pins)
    usual_gyro = example["gyro"]["chip"] if example["gyro"] else "none"
    gyro = _choose("Which gyro?", ["none", *GYRO_ADDRESSES], usual_gyro)

    document = tomlkit.document()
    for line in HEAD:
        document.add(tomlkit.comment(line))
    document.update(format=schema.FORMAT_VERSION, name=name, chip=chip)
    document.update(body=body, motors=motors, encoders=encoders)
    if gyro != "none" or sensors[0]["chip"] not in (REFLECTIVE, SONAR):
        document["i2c"] = _table(("sda_pin", sda, ""), ("scl_pin", scl, ""))
    document["range"] = sensors
    if gyro != "none":
        face_down = "reversed", False, "true if the chip is mounted face down"
        document["gyro"] = _table(("chip", gyro, ""), face_down)
    document.update(_panel(example, motors, pins))
    document.add(tomlkit.nl())
    for line in LIMITS:
        document.add(tomlkit.comment(line))
    return document


def _body(usual: dict, mecanum: bool) -> Table:
    def size(key: str, question: str, kind: Any, otherwise: float = 0) -> Entry:
        mm = ask(f"{question}, in mm?", kind, f"{usual[key] or otherwise:g}")
        return key, mm, question[0].lower() + question[1:]

    entries = [
        size("wheel_diameter_mm", "A wheel's diameter, with its tyre", schema.WheelMm),
        size("track_mm", "Between the middles of the left and right tyres", schema.TrackMm),
    ]
    centre = "the middle of the wheels" if mecanum else "the axle"
    if mecanum:
        entries.append(size("wheelbase_mm", "Between the two axles", schema.TrackMm, 60))
    if ask(f"Is its body a circle round {centre}?", bool, _yes_no(not usual["width_mm"])):
        entries.append(size("diameter_mm", "The body's diameter", schema.SizeMm))
    else:
        entries += [
            size("width_mm", "The body's width, over the tyres", schema.SizeMm, 110),
            size("front_mm", f"From {centre} to the nose", schema.SizeMm, 55),
            size("rear_mm", f"From {centre} to the tail", schema.SizeMm, 55),
        ]
    return _table(*entries)


def _motors(usual: dict, body: Any, wheels: tuple[str, ...], pins: PinChooser) -> Table:
    driver = _choose("Which motor driver?", BRIDGES, usual["driver"])
    volts = ask("How many volts does it get? One lithium cell is 3.7", Volts, usual["supply_volts"])
    rpm = ask(f"The wheels' free speed on {RATED_VOLTS:g} V, in rpm? A TT motor's is 250", Rpm, 675)
    gain = rpm / 60 * pi * body["wheel_diameter_mm"] / (RATED_VOLTS - OFFSET_VOLTS)
    bridge = BRIDGES[driver]
    table = _table(
        ("driver", driver, ""),
        ("supply_volts", volts, ""),
        ("regulated", usual["regulated"], "true if that does not follow the battery"),
        ("mm_s_per_volt", round(gain), f"from {rpm:g} rpm; `mazebot calibrate` measures it"),
    )
    for number, wheel in enumerate(wheels):
        inputs = bridge.inputs(number)[: len(bridge.left_inputs) - bridge.spare_inputs]
        chosen = pins.several(f"motors.{wheel}.pins", "motor", len(inputs))
        _add(table, wheel, _side(chosen), f"{', '.join(inputs)}; reversed if it turns backwards")
    return table


def _encoders(usual: dict, wheels: tuple[str, ...], pins: PinChooser) -> Table:
    discs = len(wheels) == 2 and ask("Are its encoders slotted discs, with one wire?", bool, "no")
    if discs:
        counts, how = 2 * ask("How many slots has each?", Counts, 20), "both edges of each slot"
    else:
        how = "all four edges, for one turn of the wheel"
        counts = ask(f"An encoder's counts: {how}?", Counts, f"{usual['counts_per_turn']:g}")
    table = _table(("counts_per_turn", counts, how))
    for wheel in wheels:
        chosen = pins.several(f"encoders.{wheel}.pins", "encoder", 1 if discs else 2)
        _add(table, wheel, _side(chosen), "D0" if discs else "A, B; reversed if it counts down")
    return table


def _sensors(usual: str, body: Any, pins: PinChooser) -> Any:
    chip = _choose("Which range sensor?", BUDGETS_MS, usual)
    nose_mm = body.get("front_mm") or body["diameter_mm"] / 2
    ahead_mm = ask("From the axle to the front one, in mm?", schema.Number, round(0.8 * nose_mm))
    mounts = [("front", ahead_mm, 0, 0)]
    if ask("Has it two more, that look left and right?", bool, _yes_no(chip == REFLECTIVE)):
        aside_mm = round((body.get("width_mm") or body["diameter_mm"]) / 4)
        forward_mm = round(nose_mm / 2)
        angle = ask("At what angle from straight ahead? 90 is square to the side", SideAngle, 45)
        mounts += [("left", forward_mm, aside_mm, angle), ("right", forward_mm, -aside_mm, -angle)]

    sensors = tomlkit.aot()
    for number, (name, forward_mm, left_mm, angle) in enumerate(mounts, 1):
        guess = "" if name == "front" else "; a guess, so measure it"
        table = _table(
            ("name", name, ""),
            ("chip", chip, ""),
            ("forward_mm", forward_mm, f"from the middle of the axle{guess}"),
            ("left_mm", left_mm, ""),
            ("angle_deg", angle, "positive is to the left"),
        )
        for key, terminal, job in SENSOR_WIRES.get(chip, XSHUT if len(mounts) > 1 else ()):
            _add(table, key, pins.one(f"range[{number}].{key}", job), terminal)
        sensors.append(table)
    return sensors


def _panel(example: dict, motors: Any, pins: PinChooser) -> dict[str, Table]:
    tables = {}
    if ask("Has it a button?", bool, _yes_no(example["button"])):
        tables["button"] = _table(("pin", pins.one("button.pin", "button"), "to ground"))
    if ask("Has it an LED on a pin?", bool, _yes_no(example["led"])):
        lit_low = "active_low", bool(example["led"] and example["led"]["active_low"]), ""
        tables["led"] = _table(("pin", pins.one("led.pin", "led"), ""), lit_low)
    if ask("Can it measure its battery?", bool, _yes_no(example["battery"])):
        volts, usual = motors["supply_volts"], example["battery"]
        divider, low = ceil(volts / 2.5), 3.2 if on_one_lithium_cell(motors) else 0.7 * volts
        if usual and volts == example["motors"]["supply_volts"]:
            divider, low = usual["divider"], usual["low_volts"]
        tables["battery"] = _table(
            ("pin", pins.one("battery.pin", "battery"), ""),
            ("divider", divider, "battery volts for each volt at the pin"),
            ("low_volts", round(low, 1), "the robot stops below this"),
        )
    return tables


def _choose(question: str, names: Any, default: str) -> str:
    return ask(question, Annotated[str, schema.one_of(names)], default, names)


def _yes_no(value: object) -> str:
    return "yes" if value else "no"


def _side(pins: list[int | str]) -> Any:
    side = tomlkit.inline_table()
    side.update({"pins": pins} | ({"reversed": False} if len(pins) > 1 else {}))
    return side


def _table(*entries: Entry) -> Table:
    table = tomlkit.table()
    for entry in entries:
        _add(table, *entry)
    return table


def _add(table: Table, key: str, value: Any, comment: str) -> None:
    item = tomlkit.item(int(value) if isinstance(value, float) and value.is_integer() else value)
    if comment:
        item.trivia.comment_ws, item.trivia.comment = "  ", f"# {comment}"
    table.add(key, item)
