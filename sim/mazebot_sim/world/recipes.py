"""The named worlds and world files: the ranges from which each run's conditions are drawn.

The figures are estimates from data sheets and builders' reports.
"""

from collections.abc import Mapping
from dataclasses import fields
from difflib import get_close_matches
from math import exp, log
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from mazebot_sim.errors import InputError
from mazebot_sim.toml_file import read_toml
from mazebot_sim.world.conditions import Conditions, Span
from mazebot_sim.world.setup import Setup

FORMAT_VERSION = 1
KEYS = {each.name: each.metadata for each in fields(Conditions)}

PIN_PARTS = {
    "reflective_gain": 0.4,
    "wall_reflectance": 0.15,
    "reflective_noise_counts": 10.0,
    "room_light_counts": (50, 800),
    "echo_noise_mm": 3.0,
    "echo_beam_deg": 3.0,
    "sound_speed": 0.02,
    "slot_width": 0.2,
    "slot_bounces": 3.0,
    "floor_light": (0.55, 0.9),
    "mark_light": (0.05, 0.2),
    "floor_grain": 0.1,
    "floor_noise": 0.01,
}
DRIVES = {"driver_drop": 0.2, "motor_start": 0.35, "sideways_loss": (0.05, 0.2)}
TYPICAL = (
    PIN_PARTS
    | DRIVES
    | {
        "wheel_diameter": 0.003,
        "track": 0.01,
        "motor_gain": 0.10,
        "motor_offset": 0.30,
        "battery_volts": (5.6, 6.4),
        "slip_mm": 0.6,
        "backlash_deg": 1.0,
        "placing_mm": 8.0,
        "placing_deg": 3.0,
        "block_shift_mm": 3.0,
        "wall_shift_mm": 1.0,
        "range_offset_mm": (-5.0, 5.0),
        "range_noise_mm": 2.0,
        "range_noise_fraction": 0.01,
        "invalid_readings": 0.01,
        "far_invalid_readings": 0.3,
        "wild_readings": 0.001,
        "gyro_bias_dps": 5.0,
        "gyro_wander_dps": 0.02,
        "gyro_scale": 0.005,
        "gyro_noise_dps": 0.1,
        "pause_ms": (2.0, 10.0),
    }
)
ROUGH = (
    PIN_PARTS
    | DRIVES
    | {
        "wheel_diameter": 0.015,
        "track": 0.04,
        "motor_gain": 0.20,
        "motor_offset_volts": (0.2, 1.2),
        "battery_volts": (5.0, 6.4),
        "battery_sag_volts": 0.5,
        "slip_mm": 1.2,
        "backlash_deg": 2.0,
        "placing_mm": 15.0,
        "placing_deg": 6.0,
        "block_shift_mm": 5.0,
        "wall_shift_mm": 2.0,
        "range_offset_mm": (-15.0, 15.0),
        "range_noise_mm": 3.0,
        "range_noise_fraction": 0.03,
        "invalid_readings": 0.03,
        "far_invalid_readings": 0.3,
        "wild_readings": 0.005,
        "gyro_bias_dps": 20.0,
        "gyro_wander_dps": 0.05,
        "gyro_scale": 0.03,
        "gyro_noise_dps": 0.1,
        "pause_ms": (5.0, 22.0),
    }
)
# What `wild` adds to `rough`.
WILD = {
    "lag_s": (0.04, 0.30),
    "gain": (0.7, 1.5),
    "grip_mm_s2": (2500, 6000),
    "wheel_scale": (0.97, 1.03),
    "cell_scale": (0.98, 1.02),
    "thin_cell_scale": (0.995, 1.005),
    "block_scale": (0.85, 1.0),
    "block_shift_mm": (0, 10),
    "reach_mm": (300, 1200),
    "range_offset_mm": (-20, 40),
    "range_scale": (0.97, 1.03),
    "range_askew_deg": (-3, 3),
    "range_height_mm": (20, 40),
    "floor_reflectance": (0.05, 1),
    "cpu_scale": (1, 2),
}
# Where public recordings of real parts lie outside `wild`. docs/testing.md has the sources.
# The fits are ours:
# - An N20 on a DRV8833, stepped to full drive (maxAccel1.csv), follows a lag of 27 ms to 7 rpm
#   (rms). The file does not say whether its wheels were on the floor.
# - Two VL53L1X (distanceSensorsCalibration1.csv) read from 9 mm short to 7 mm long up to 165 mm,
#   and far too short beyond. A floor of reflectance 0.2, 21 mm below, fits the front one to 35 mm
#   (rms), and one of 2, 18 mm below, fits the left one to 14 mm. No world has a wrong reading
#   that stays for one distance alone, as the front one does.
# - An MPU6050 at rest (params_gyro.csv and R_q_gz.csv, taken to be in radians) has noise of
#   0.104 degrees a second, and a scale that is out by up to 3.1%. `typical` covers its bias.
# - A VL53L0X at 75 mm and 50 Hz has 2.2 mm of noise and no drift, which `typical` covers.
RECORDED = {
    "lag_s": (0.025, 0.30),
    "range_height_mm": (17, 40),
    "floor_reflectance": (0.05, 2),
    "gyro_scale": 0.035,
    "gyro_noise_dps": 0.11,
}
# Each end twice as far from a perfect world's figure; by ratio for the lag and the reach.
TWICE_WILD = {
    "lag_s": (0.011, 0.6),
    "gain": (0.4, 2.0),
    "grip_mm_s2": (500, 7500),
    "wheel_scale": (0.94, 1.06),
    "cell_scale": (0.96, 1.04),
    "thin_cell_scale": (0.99, 1.01),
    "block_scale": (0.7, 1.0),
    "block_shift_mm": (0, 20),
    "reach_mm": (75, 1200),
    "range_offset_mm": (-40, 80),
    "range_scale": (0.94, 1.06),
    "range_askew_deg": (-6, 6),
    "range_height_mm": (10, 50),
    "floor_reflectance": (0.1, 2),
    "cpu_scale": (1, 3),
}
# From `typical` to `rough`: each run draws its own size for each error.
BETWEEN = {
    key: (TYPICAL[key], most)
    for key, most in ROUGH.items()
    if key in TYPICAL and not KEYS[key].get("each") and most != TYPICAL[key]
} | {
    "motor_offset": (0.3, 0.7),
    "battery_volts": (5.3, 6.4),
    "range_offset_mm": (-10.0, 10.0),
    "pause_ms": (3.0, 16.0),
}
# What `home` adds: effects that the firmware does not model.
HOME = {
    "sticking_volts": (0.1, 0.6),  # Pimoroni's N20 starts below 1.2 V
    "tight_spot_volts": (0.03, 0.3),  # for about 60 degrees of each turn
    "spin_lag": (0.7, 1.3),  # an even disc gives 0.7, and a UKMARSBOT measured 1.1
    "battery_ohms": (0.6, 1.6),  # four AAA cells of 0.15 to 0.3 ohms, and their holder
    "wheel_runout_mm": (0.0, 0.25),
    "snags_per_m": (0.0, 1.5),  # a wheel loses 0.3 to 2 mm on a crumb or a piece of tape
    "turn_scrub": (0.0, 0.02),
    "wall_shade": (0.1, 1.0),  # grey (0.19) fades out at 700 mm, as in the VL53L0X's data sheet
    "thin_wall_shade": (0.7, 1.0),
    "wall_gloss": (0.0, 1.0),
    "range_crosstalk": (0.02, 0.2),  # at worst, a dark wall at 300 mm reads 15% short
    "range_walk_mm": (-3.0, 3.0),
    "range_drift_mm": (-4.0, 4.0),  # the data sheet allows 10 mm for temperature
    "range_field_scale": (0.9, 1.2),
    "range_tilt_deg": (-2.0, 2.0),
    "block_skew_deg": (1.0, 3.0),
    "wall_skew_deg": 0.5,
    "edge_skew_mm": (2.0, 6.0),
    "gyro_warming_c": (0.0, 3.0),  # each degree moves an MPU6050's bias by up to 0.16 dps
    "gyro_shake_dps": (0.2, 1.0),
}
# A table is not black, boxes that stand askew need room, and no sensor is glued on quite straight.
KITCHEN = {
    "floor_reflectance": (0.1, 0.6),
    "block_scale": (0.95, 1.0),
    "range_askew_deg": (-1.5, 1.5),
    "wall_reflectance": 0.0,  # the walls' shades take its place
}
WORLDS: dict[str, Mapping[str, Any]] = {
    "ideal": {},
    "typical": TYPICAL,
    "rough": ROUGH,
    "home": TYPICAL | BETWEEN | HOME | KITCHEN,
    "wild": ROUGH | WILD,
    "wilder": ROUGH | WILD | RECORDED,
    "twice-wild": ROUGH | TWICE_WILD,
}


class Recipe(NamedTuple):
    name: str
    spans: dict[str, Span]
    setup: Setup = Setup()

    def draw(self, seed: int) -> Conditions:
        """Each key has its own random stream, so changing one leaves the others as they were."""
        figures: dict[str, Any] = {}
        for key, (low, high) in self.spans.items():
            if KEYS[key].get("each"):
                figures[key] = low, high
            elif low == high:
                figures[key] = low
            elif KEYS[key]["log"]:
                figures[key] = exp(Random(f"{seed} {key}").uniform(log(low), log(high)))
            else:
                figures[key] = Random(f"{seed} {key}").uniform(low, high)
        return Conditions(**figures)


WorldChoice = str | Path | Mapping[str, Any] | Recipe


def load_world(world: WorldChoice) -> Recipe:
    """From a name, a file, or a dict with a file's keys: `{"like": "wild", "lag_s": 0.05}`."""
    if isinstance(world, Recipe):
        return world
    if isinstance(world, Mapping):
        return _recipe(world, "world")
    if isinstance(world, str) and world.lower() in WORLDS:
        return _recipe({"like": world}, world.lower())
    if not str(world).lower().endswith(".toml") and not Path(str(world)[:255]).is_file():
        raise InputError(
            f"There is no world {str(world)!r}.{_guess(str(world), WORLDS)}"
            f" Give a TOML file, or one of: {', '.join(WORLDS)}."
        )
    return _recipe(read_toml(Path(world), "world file"), str(world))


def _recipe(table: Mapping[str, Any], source: str) -> Recipe:
    changes = dict(table)
    version, like = changes.pop("format", FORMAT_VERSION), changes.pop("like", "typical")
    if version != FORMAT_VERSION:
        raise InputError(
            f"{source}: format: this mazebot reads format {FORMAT_VERSION}, not {version!r:.40}."
        )
    if str(like).lower() not in WORLDS:
        raise InputError(f"{source}: like: {like!r:.40} is not one of: {', '.join(WORLDS)}.")
    setup = Setup.read(
        {key: changes.pop(key) for key in Setup.model_fields if key in changes}, source
    )
    figures = {**WORLDS[like.lower()], **changes}
    if "cell_scale" in changes:
        figures["thin_cell_scale"] = changes.get("thin_cell_scale", changes["cell_scale"])
    if "wall_shade" in changes:
        figures["thin_wall_shade"] = changes.get("thin_wall_shade", changes["wall_shade"])
    if "motor_offset" in changes:
        if "motor_offset_volts" in changes:
            raise InputError(f"{source}: give motor_offset or motor_offset_volts, not both.")
        figures.pop("motor_offset_volts", None)
    spans = {key: _span(key, value, source) for key, value in figures.items()}
    return Recipe(source, spans, setup)


def _span(key: str, value: Any, source: str) -> Span:
    if key not in KEYS:
        known = [*KEYS, *Setup.model_fields]
        advice = _guess(str(key), [*known, "like", "format"]) or f" They are: {', '.join(known)}."
        raise InputError(f"{source}: {key!r:.40} is not a key of a world.{advice}")
    ends = value if isinstance(value, list | tuple) else (value, value)
    if len(ends) != 2 or any(isinstance(e, bool) or not isinstance(e, int | float) for e in ends):
        raise InputError(
            f"{source}: {key}: needs a number, or a pair such as [1, 2], not {value!r:.40}."
        )
    least, most = KEYS[key]["limits"]
    if not all(least <= end <= most for end in ends):
        raise InputError(
            f"{source}: {key}: {value!r:.40} is impossible. It must be from {least:g} to {most:g};"
            " check the unit."
        )
    if ends[0] > ends[1]:
        raise InputError(f"{source}: {key}: put the smaller number first, not {value!r}.")
    return float(ends[0]), float(ends[1])


def _guess(word: str, known: Any) -> str:
    near = get_close_matches(word[:60].lower(), known, 1)
    return f" Did you mean {near[0]}?" if near else ""
