"""The causes that show in a recording by themselves, with no need of the walls."""

import numpy as np

from mazebot.storage.store import WAS_RESET
from mazebot_tools.diagnosis.causes import Cause, fault_on
from mazebot_tools.diagnosis.motors import travel_mm
from mazebot_tools.diagnosis.recording import Recording
from mazebot_tools.replay.log import Log

SLOW_TICK_S = 0.025
LONG_PAUSE_S = 0.08
STARTS_VOLTS = 2.0  # over its profile's figure, any sound motor turns
SILENT_S = 0.05
QUICK_MM_S = 100
SETTLES_S = 0.15  # for this long after a wheel jams, the body slides on
SKID_DEG = 7.0
SKID_WINDOW = 25  # ticks
RECENT_S = 3.0  # an earlier skid is one that the robot got over


def reset(run: Log) -> Cause:
    finding, advice = WAS_RESET.split(". ", 1)
    world = {"faults": ["brown-out"]}
    return Cause("reset", finding + ".", advice, 0.9, run.duration_s, world=world)


def weak_battery(run: Log, stretches: list[Recording]) -> list[Cause]:
    battery = (run.header.profile or {}).get("battery")
    if not (battery and stretches and len(stretches[-1].battery_volts)):
        return []
    last, limit = stretches[-1], battery["low_volts"]
    volts = float(last.battery_volts[-2:].min())
    if volts > limit + 0.05 or (run.ending and run.ending.outcome == "goal"):
        return []
    finding = f"The battery fell to {volts:.1f} V, and the profile's limit is {limit:.1f} V."
    advice = "Charge it. If a meter shows more, check `divider` under [battery]."
    world = {"faults": ["battery-low"]}
    return [Cause("battery-low", finding, advice, 0.99, float(last.battery_s[-1]), world=world)]


def slow_loop(stretches: list[Recording]) -> list[Cause]:
    times = np.concatenate([each.time_s[1:][each.duties[:-1].any(axis=1)] for each in stretches])
    gaps = np.concatenate(
        [np.diff(each.time_s)[each.duties[:-1].any(axis=1)] for each in stretches]
    )
    if not len(gaps):
        return []
    if gaps.mean() > SLOW_TICK_S:
        finding = (
            f"The control loop took {1000 * gaps.mean():.0f} ms a turn, where it should take 10."
        )
        time_s, world = times[0], {"cpu_scale": min(round(gaps.mean() / 0.005, 1), 20)}
    elif gaps.max() > LONG_PAUSE_S:
        finding = f"The control loop paused for {1000 * gaps.max():.0f} ms with the wheels turning."
        time_s, world = times[gaps.argmax()], {"faults": ["long-pause"]}
    else:
        return []
    advice = "Look for slow work in your program while it drives: printing, files or imports."
    return [Cause("slow-loop", finding, advice, 0.8, float(time_s), world=world)]


def silent_parts(recording: Recording) -> list[Cause]:
    """A wheel that stopped counting for good, though its motor had the volts to turn it."""
    figures, motors = recording.figures, recording.figures.profile["motors"]
    needed = (motors.get("start_volts") or motors["offset_volts"]) + STARTS_VOLTS
    needed = min(needed, 0.6 * (motors["supply_volts"] - (motors.get("drop_volts") or 0)))
    silent = {}
    for wheel, size_mm in enumerate(figures.mm_per_count):
        counts = recording.counts[:, wheel]
        since = np.flatnonzero(abs(counts - counts[-1]) > 1).max(initial=-1) + 1
        driven = np.roll(abs(recording.volts[:, wheel]), 1) > needed
        # A slow wheel may stick for a moment, but one that is quick and driven cannot stop dead.
        before = max(since - 4, 0)
        mm = (counts[since] - counts[before]) * size_mm * np.sign(recording.volts[since, wheel])
        was_quick = mm > QUICK_MM_S * (recording.time_s[since] - recording.time_s[before])
        if (recording.dt_s * driven)[since + 1 :].sum() > size_mm / 40 + SILENT_S * (not was_quick):
            silent[wheel] = since
    if not silent:
        return []
    wheel, since = min(silent.items(), key=lambda item: item[1])
    time_s, side = float(recording.time_s[since]), figures.wheels[wheel].replace("_", " ")
    if len(silent) == len(figures.wheels):
        if since:  # they did turn, so it has run into something, and that has another cause
            return []
        advice = "Switch the battery on. `mazebot doctor` names the wire, if that is not it."
        return [Cause("motors-unpowered", "No wheel turned at all.", advice, 0.9, time_s)]

    chance = 0.5  # of a stall
    if recording.gyro_rad is not None and recording.time_s[-1] > time_s + SETTLES_S:
        rolled = travel_mm(recording)
        counted = np.linalg.pinv(figures.to_wheels)[2] @ (rolled[-1] - rolled[since])
        felt = recording.gyro_rad[-1] - recording.gyro_rad[since]
        chance = 0.9 if abs(felt - counted) < 0.04 + 0.3 * abs(counted) else 0.1
    stall = Cause(
        "wheel-stall",
        f"The {side} wheel stopped counting while it was driven, as if it had jammed.",
        "Turn it by hand to feel for a rub, and see whether the robot ran into something.",
        chance,
        time_s,
        world=fault_on("wheel-stall", wheel),
    )
    dead = Cause(
        "encoder-dead",
        f"The {side} wheel stopped counting while it was driven, as if its encoder had died.",
        "Check that encoder's wires. `mazebot doctor` tells this from a jammed wheel.",
        1 - chance,
        time_s,
        world=fault_on("encoder-dead", wheel),
    )
    return sorted([stall, dead], key=lambda cause: -cause.chance)


def skid(recording: Recording, knock_s: float) -> list[Cause]:
    """The gyro shows one directly. Otherwise the walls do, by moving all at once."""
    advice = "Wipe the tyres and the floor, and calibrate there. A push or a touch looks the same."
    world, end_s = {"grip_mm_s2": 1500}, recording.time_s[-1]
    if recording.gyro_rad is not None and len(recording.time_s) > SKID_WINDOW:
        counted = travel_mm(recording) @ np.linalg.pinv(recording.figures.to_wheels)[2]
        turns, felt = (
            each[SKID_WINDOW:] - each[:-SKID_WINDOW] for each in (counted, recording.gyro_rad)
        )
        slips = np.degrees(abs(turns - felt) - 0.12 * abs(felt))
        slips *= recording.time_s[SKID_WINDOW:] > end_s - RECENT_S
        if slips.max() > SKID_DEG + 1.5 * recording.figures.mm_per_count.max():
            at = slips.argmax()
            deg = np.degrees(abs(turns - felt)[at])
            finding = f"The tyres skidded: the wheels and the gyro differ by {deg:.0f} degrees."
            return [Cause("skid", finding, advice, 0.9, float(recording.time_s[at]), world=world)]
    if knock_s > end_s - RECENT_S:
        finding = "The walls seemed to jump, so the robot did not go where its wheels did."
        return [Cause("skid", finding, advice, 0.6, knock_s, world=world)]
    return []
