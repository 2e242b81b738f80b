import json
import re
from pathlib import Path

import pytest
import tomlkit
from hypothesis import given
from hypothesis import strategies as st

from mazebot.body import Body
from mazebot.maze.outline import Outline
from mazebot_sim.errors import InputError
from mazebot_sim.profiles import (
    built_in_names,
    check_fit,
    check_profile,
    load_profile,
    profile_path,
    schema,
)
from support.pins import BOARDS, Bench, changed

PICO = profile_path("pico").read_text("utf-8")
PICO_W = {"chip": "pico-w", "led.pin": "LED"}
BOX = {"body.diameter_mm": None, "body.width_mm": 90, "body.front_mm": 120, "body.rear_mm": 40}
L298N = {"motors.driver": "l298n", "motors.supply_volts": 7.4, "motors.drop_volts": None}
LITHIUM = {"motors.supply_volts": 3.7, "battery.low_volts": 3.2, "limits": {}}
BIG_CHIP = {"chip": "rp2350b", "battery.pin": 46, "motors.left.pins": [32, 33]}
S3 = {
    "chip": "esp32-s3",
    "motors.left.pins": [5, 6, 7],
    "motors.right.pins": [15, 16, 17],
    "encoders.left.pins": [38, 39],
    "encoders.right.pins": [40, 41],
    "i2c": {"sda_pin": 8, "scl_pin": 9},
    "battery.pin": 1,
}


def refusal(board, changes):
    with pytest.raises(InputError) as error:
        check_profile(changed(board, changes), "mine.toml")
    return str(error.value)


@pytest.fixture
def load_text(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "mine.toml").write_bytes(text.encode(encoding))
        return load_profile(tmp_path / "mine.toml")

    return load


@pytest.mark.parametrize("board", BOARDS)
def test_a_built_in_profile_survives_json_and_a_second_check(board):
    profile = load_profile(board)
    assert board in built_in_names()
    assert profile["name"] == board
    assert check_profile(json.loads(json.dumps(profile)), board) == profile


@pytest.mark.parametrize(
    ("board", "changes"),
    [
        ("pico", PICO_W),
        ("pico", {"led.pin": "LED"}),
        ("pico", {"chip": "pico-2", "i2c": {"sda_pin": 18, "scl_pin": 27}, "battery.pin": 29}),
        ("pico", BIG_CHIP),
        ("pico", L298N),
        ("pico", L298N | {"motors.left.pins": [2, 3, 11], "motors.right.pins": [4, 5, 12]}),
        ("pico", LITHIUM | {"motors.driver": "mx1508", "button": None, "battery": None}),
        ("esp32", S3),
        ("esp32", {"encoders.right.pins": [36, 39]}),
        ("pololu-3pi", {"range.0.xshut_pin": 24}),
    ],
)
def test_other_boards_pass_and_the_drivers_work_on_them(board, changes):
    bench = Bench(board, changes)
    hardware = bench.hardware()
    hardware.led.set(True)
    bench.spin(hardware, 0.3, 0.1)
    assert bench.world.led_on
    assert hardware.encoders[1].count() > 0
    assert bench.samples(hardware.start_ranges()[0])


@pytest.mark.parametrize(
    ("board", "changes", "key", "words"),
    [
        ("pico", {"button.pin": 6}, "button.pin", "GP6 is used already, by encoders.left.pins"),
        ("pico", {"button.pin": 6}, "button.pin", "would do: 0, 1, 11, 12"),
        ("pico", {"led.pin": 31}, "led.pin", "does not exist on the Pico"),
        ("pico", {"button.pin": 23}, "button.pin", "power supply"),
        ("pico", {"battery.pin": 22}, "battery.pin", "voltage. Free pins that would do: 26, 27"),
        ("pico", {"motors.right.pins": [18, 5]}, "motors.right.pins", "same PWM output as GP2"),
        ("pico", {"i2c": {"sda_pin": 17, "scl_pin": 16}}, "i2c.sda_pin", "sda_pin = 16 and"),
        ("pico", {"i2c.scl_pin": 19}, "i2c.scl_pin", "scl_pin = 17"),
        ("pico", {"chip": "pico-w"}, "led.pin", 'pin = "LED"'),
        ("pico", PICO_W | {"battery.pin": 29}, "battery.pin", "radio"),
        ("pico", {"chip": "pico-2", "button.active_low": False}, "button.active_low", "weak"),
        ("pico", {"motors.driver": "tb6612fng"}, "motors.left.pins", "AIN1, AIN2, PWMA"),
        ("pico", {"encoders.left.pins": [6]}, "encoders.left.pins", "needs 2 pins, not 1"),
        ("pololu-3pi", {"range.0.xshut_pin": 7}, "range[1].xshut_pin", "do: 24, 27, 28, 29."),
        ("esp32", {"motors.enable_pin": 35}, "motors.enable_pin", "input only"),
        ("esp32", {"button.pin": 36}, "button.pin", "no pull-up"),
        ("esp32", {"i2c.sda_pin": 9}, "i2c.sda_pin", "flash"),
        ("esp32", {"led.pin": 1}, "led.pin", "console"),
        ("esp32", {"led.pin": "LED"}, "led.pin", "not a pin's name"),
        ("esp32", {"motors.enable_pin": 5}, "motors.enable_pin", "could start a motor"),
        ("esp32", {"encoders.left.pins": [12, 19]}, "encoders.left.pins", "strapping"),
        ("esp32", {"battery.pin": 16}, "battery.pin", "cannot measure"),
        ("esp32", S3 | {"button.pin": 23}, "button.pin", "does not exist on the ESP32-S3"),
        ("esp32", S3 | {"button.pin": 19}, "button.pin", "console"),
        ("esp32", S3 | {"button.pin": 35}, "button.pin", "octal"),
        ("esp32", S3 | {"motors.enable_pin": 45}, "motors.enable_pin", "strapping"),
        ("pico", {"body.diameter_mm": None}, "body.diameter_mm", "or else width_mm"),
        ("pico", {"body.width_mm": 90}, "body.front_mm", "A rectangular body needs"),
        ("pico", BOX | {"body.width_mm": 70}, "body.width_mm", "over the tyres"),
        ("pico", BOX | {"body.front_mm": 30}, "range[1].forward_mm", "outside the body"),
        ("pico", {"body.wheelbase_mm": 60}, "motors.rear_left", "four mecanum wheels"),
        ("pico", {"i2c": None}, "i2c", "The VL53L0X needs"),
        ("pico", L298N | {"limits.top_mm_s": 1000}, "limits.top_mm_s", "910 mm/s on 7.4 V, of"),
        ("pico", L298N | {"motors.supply_volts": 4.8}, "motors.supply_volts", "6 to 35 V"),
        ("pico", {"motors.start_volts": 0.1}, "motors.start_volts", "more to start"),
        ("pico", LITHIUM | {"battery.divider": 1.2}, "battery.divider", "4.2 V would put 3.5"),
        ("pico", BIG_CHIP | {"motors.right.pins": [40, 5]}, "motors.right.pins", "8 apart"),
        ("pico", BIG_CHIP | {"encoders.left.pins": [6, 44]}, "encoders.left.pins", "PIO"),
        ("pico", BIG_CHIP | {"battery.pin": 26}, "battery.pin", "would do: 40, 41"),
        ("pico", {"body.diameter_mm": 76}, "body.diameter_mm", "does not hold the wheels"),
        ("pico", {"body.wheel_diameter_mm": 3.2}, "body.wheel_diameter_mm", "check the unit"),
        ("pico", {"body.track_mm": float("nan")}, "body.track_mm", "ordinary number"),
        ("pico", {"body.track_mm": "76 mm"}, "body.track_mm", "no unit"),
        ("pico", {"button.pin": True}, "button.pin", "needs a number"),
        ("pico", {"button.pin": 1.5}, "button.pin", "whole number"),
        ("pico", {"encoders.counts_per_turn": 12}, "encoders.counts_per_turn", "at least 40"),
        ("pico", {"motors.supply_volts": 12}, "motors.supply_volts", "2.7 to 10.8 V"),
        ("pico", {"battery.divider": 1}, "battery.divider", "6.0 V on a 3.3 V pin"),
        ("pico", {"battery.low_volts": 6.5}, "battery.low_volts", "even on a full"),
        ("pico", {"limits.top_mm_s": 2000}, "limits.top_mm_s", "reach only 1130"),
        ("pico", {"limits": {"cruise_mm_s": 500}}, "limits.cruise_mm_s", "400 or less"),
        ("pico", {"range.0.chip": "vl53l0"}, "range[1].chip", 'Did you mean "vl53l0x"'),
        ("pico", {"range.0.forward_mm": 60}, "range[1].forward_mm", "outside the body"),
        ("pico", {"range.0.angle_deg": 90}, "range[1].angle_deg", "no sensor looks ahead"),
        ("pico", {"range.0.budget_ms": 10}, "range[1].budget_ms", "20 to 200"),
        ("pico", {"range.0.driver_class": "a.py:B"}, "range[1].driver_class", "my_module.MyClass"),
        ("pico", {"range": []}, "range", "[[range]]"),
        ("pololu-3pi", {"range.0.budget_ms": 25}, "range[1].budget_ms", "20, 33, 50, 100"),
        ("pico-mouse", {"range.1.name": "front"}, "range[2].name", "two sensors"),
        ("pico-mouse", {"range.1.address": 0x68}, "range[2].address", "0x68 is taken"),
        ("pico-mouse", {"range.2.address": 0x29}, "range[3].address", "0x29 is taken"),
        (
            "pico-mouse",
            {"range.0.xshut_pin": None, "range.2.xshut_pin": None},
            "range[3].xshut_pin",
            "all but one",
        ),
        ("esp32", {"gyro.address": 68}, "gyro.address", "0x68 or 0x69"),
        (
            "pico",
            {"calibration": {"range_offsets_mm": {"ahead": 3}}},
            "calibration.range_offsets_mm",
            "Choose from: front",
        ),
        ("pico", {"about": "\x1b[2J"}, "about", "plain text"),
        ("pico", {"format": 2}, "format", "Upgrade"),
    ],
)
def test_a_fault_is_given_with_its_file_key_and_remedy(board, changes, key, words):
    line = refusal(board, changes).splitlines()[0]
    assert line.startswith(f"mine.toml: {key}: ")
    assert words in line


@pytest.mark.parametrize(
    ("right", "typed", "message"),
    [
        ("track_mm", "trak_mm", "body.trak_mm: is not a known key. Did you mean `track_mm`?"),
        ("[encoders]", "[encoder]", "encoder: is not a known key. Did you mean `encoders`?"),
        ("[2, 3], reversed", "[2, 3], reverse", "Did you mean `reversed`?"),
        ("budget_ms", "Budget_MS", "range[1].Budget_MS: is not a known key. Did you mean"),
        ("[led]", "[led]\ncolour = 3", "The keys here are: pin, active_low."),
        ("[limits]", "[limits]\ndivider = 3", "Move it under [battery]."),
        ("[[range]]", "[range]", "double brackets"),
        ("sda_pin = 16", "", "i2c.sda_pin: is missing"),
        ("358.3", "358,3", "line "),
        ('"drv8833"', "\u201cdrv8833\u201d", "straight quotes"),
    ],
)
def test_a_slip_in_typing_gets_one_line(load_text, right, typed, message):
    assert right in PICO
    with pytest.raises(InputError) as error:
        load_text(PICO.replace(right, typed))
    assert message in str(error.value)
    assert "mine.toml" in str(error.value)
    assert "\n" not in str(error.value)


def test_a_file_as_people_type_and_save_it_is_the_same_profile(load_text):
    text = PICO.replace("\n", "\r\n").replace('"vl53l0x"', '"VL53LOX"')
    text = text.replace("[6, 7]", '["GP6", "gpio7"]').replace('chip = "pico"', 'chip = "Pico"')
    assert load_text(text, "utf-8-sig") == load_profile("pico")


def test_what_is_no_profile_is_refused(load_text, tmp_path):
    with pytest.raises(InputError, match="Save it again as UTF-8"):
        load_text(PICO, "utf-16")
    with pytest.raises(InputError, match="too large"):
        load_text("#" * 200_000)
    with pytest.raises(InputError, match="not valid TOML"):
        load_text("a = " + "[" * 5000)
    with pytest.raises(InputError, match="far too long"):
        load_text("a" + ".a" * 45_000 + " = 1")
    with pytest.raises(InputError, match="far too long"):
        load_text(PICO.replace("358.3", "3" * 5000))
    with pytest.raises(InputError, match="Did you mean pico-mouse"):
        load_profile("picomouse")
    with pytest.raises(InputError, match="There is no profile"):
        load_profile(tmp_path)


def test_a_calibration_replaces_only_what_it_gives(load_text):
    table = {"calibration": {"left_wheel_mm": 31.5, "range_offsets_mm": {"front": 12}}}
    body = Body(load_text(PICO + tomlkit.dumps(table)))
    assert (body.wheel_mm, body.track_mm) == ([31.5, 32], 76)
    assert body.measured["range_offsets_mm"] == {"front": 12}


def test_a_body_may_fit_the_mat_and_not_a_contest_maze():
    profile = check_profile(changed("pico", {"body.diameter_mm": 160}), "big.toml")
    check_fit(profile, Outline(5, 5, (0, 0), 0, [(4, 4)]))
    with pytest.raises(InputError, match=r"big.toml: body.diameter_mm: .* 168 mm apart"):
        check_fit(profile, Outline(5, 5, (0, 0), 0, [(4, 4)], blocks=False), "big.toml")


def test_a_robot_too_large_for_the_cells_is_told_the_size_that_it_needs():
    profile = check_profile(changed("pico", BOX), "big.toml")  # its corners are 128.2 mm out
    check_fit(profile, Outline(5, 5, (0, 0), 0, [(4, 4)], cell_mm=277))
    with pytest.raises(InputError, match=r"needs cells of 277 mm or more, and these are 200"):
        check_fit(profile, Outline(5, 5, (0, 0), 0, [(4, 4)]))


def test_slow_motors_get_limits_that_they_can_reach():
    slow = check_profile(changed("pico", {"motors.mm_s_per_volt": 40, "limits": {}}), "slow")
    assert slow["limits"]["top_mm_s"] == slow["limits"]["cruise_mm_s"] == 158  # of 226
    usual = check_profile(changed("pico", {"limits": {}}), "usual")
    assert (usual["limits"]["cruise_mm_s"], usual["limits"]["top_mm_s"]) == (300, 400)


def keys_of(value, path=()):
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield ".".join(map(str, (*path, key)))
            yield from keys_of(inner, (*path, key))


ANYTHING = st.recursive(
    st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | st.dates(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=3,
)


@given(st.sampled_from(list(keys_of(load_profile("pico-mouse")))), ANYTHING)
def test_any_value_anywhere_gives_a_profile_fit_for_json_or_a_message(key, value):
    try:
        profile = check_profile(changed("pico-mouse", {key: value}), "mine.toml")
    except InputError as error:
        assert str(error).startswith("mine.toml: ")
    else:
        assert json.loads(json.dumps(profile)) == profile


def test_the_manual_names_every_key():
    manual = (Path(__file__).parents[3] / "docs/profiles.md").read_text("utf-8")
    named = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", manual))))
    tables = [kind for kind in vars(schema).values() if isinstance(kind, type(schema.Table))]
    assert {key for table in tables for key in table.model_fields} - named == set()
