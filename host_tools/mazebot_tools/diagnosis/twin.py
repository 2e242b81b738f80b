"""The world in which the simulator's robot, with the log's profile, behaves as the real one did."""

from math import degrees, exp

import numpy as np
import tomlkit

from mazebot_sim.world.recipes import FORMAT_VERSION, KEYS
from mazebot_tools.diagnosis.explain import Explanation
from mazebot_tools.diagnosis.tracks import ANGLE, CELL, INSET, OFFSET, TRACK, WHEEL, of_sensor

HEADING = "A twin of one robot, written by `mazebot explain`."
GOOD_FIT = 0.3


def twin_of(explanation: Explanation) -> dict:
    """A world file's keys. What the recording does not show is as in `typical`."""
    recording, fit = explanation.recording, explanation.fit
    world: dict = {}
    if recording and fit:
        figures, state = recording.figures, fit.state
        body = figures.profile["body"]
        # A calibration on the board is not in the profile, so the twin has to make up for it.
        nominal = figures.profile.get("calibration") or {}
        wheel_mm = nominal.get("left_wheel_mm", body["wheel_diameter_mm"])
        world["wheel_scale"] = exp(state[WHEEL]) * figures.wheel_mm.mean() / wheel_mm
        track_mm = nominal.get("track_mm", body["track_mm"])
        world["track_scale"] = exp(state[TRACK]) * figures.track_mm / track_mm
        world["cell_scale"] = exp(state[CELL])
        if explanation.log.outline.blocks:
            pitch_mm = explanation.log.outline.cell_mm * world["cell_scale"]
            world["block_scale"] = min(1 - 2 * state[INSET] / pitch_mm, 1)
        world["range"] = {
            mount["name"]: {
                "angle_deg": round(
                    (mount["angle_deg"] + degrees(state[of_sensor(ANGLE, sensor)]) + 180) % 360
                    - 180,
                    1,
                ),
                "offset_mm": round(float(state[of_sensor(OFFSET, sensor)]), 1),
            }
            for sensor, mount in enumerate(figures.mounts)
        }
    motors = [motor for motor in explanation.motors if motor.misfit < GOOD_FIT]
    if recording and motors:
        told = recording.figures.profile["motors"]
        world["gain"] = np.mean([motor.mm_s_per_volt for motor in motors]) / told["mm_s_per_volt"]
        world["lag_s"] = np.mean([motor.lag_s for motor in motors])
    for cause in explanation.causes[:1]:
        keys = dict(cause.world)
        for name, mount in keys.pop("range", {}).items():
            world.setdefault("range", {}).setdefault(name, {}).update(mount)
        if "counts_scale" in keys:
            world.pop("wheel_scale", None)
            world["gain"] = world.get("gain", 1) / keys["counts_scale"]
        world |= keys
    for key in world.keys() & KEYS.keys():
        world[key] = round(float(np.clip(world[key], *KEYS[key]["limits"])), 3)
    return {"format": FORMAT_VERSION, "like": "typical"} | world


def twin_text(explanation: Explanation) -> str:
    return f"# {HEADING}\n{tomlkit.dumps(twin_of(explanation))}"
