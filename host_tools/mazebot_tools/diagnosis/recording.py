"""A trace's pages, unpacked into arrays. docs/formats.md describes the format."""

import struct
from dataclasses import dataclass, replace
from functools import cached_property
from math import expm1, pi
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d

from mazebot.hal import NO_TARGET, wheel_names
from mazebot.storage.logbuffer import BATTERY_TAG, FIRST_RANGE_TAG, PAGE_HEAD, wheel_format

Array = NDArray[np.float64]

TIME_UNIT_S = 256e-6
DUTY_UNIT = 0.008
LONGEST_TICK_S = 0.25  # a longer gap is a rest that was not kept
STILL_DPS = 1.5


@dataclass(frozen=True)
class Figures:
    """What the robot was told about itself: its profile, and over that its calibration."""

    profile: dict
    calibration: dict

    @staticmethod
    def of(profile: dict, calibration: dict | None = None) -> "Figures":
        return Figures(profile, calibration or profile.get("calibration") or {})

    @property
    def wheels(self) -> tuple[str, ...]:
        return wheel_names(self.profile)

    @property
    def mounts(self) -> list[dict]:
        return self.profile["range"]

    @cached_property
    def wheel_mm(self) -> Array:
        nominal = self.profile["body"]["wheel_diameter_mm"]
        return np.array([self.calibration.get(f"{name}_wheel_mm", nominal) for name in self.wheels])

    @cached_property
    def mm_per_count(self) -> Array:
        return pi * self.wheel_mm / self.profile["encoders"]["counts_per_turn"]

    @property
    def track_mm(self) -> float:
        return self.calibration.get("track_mm", self.profile["body"]["track_mm"])

    @property
    def has_discs(self) -> bool:
        return len(self.profile["encoders"]["left"]["pins"]) == 1

    @cached_property
    def to_wheels(self) -> Array:
        """Each wheel's travel for a mm forwards, a mm to the left and a radian to the left."""
        wheelbase_mm = self.profile["body"].get("wheelbase_mm")
        if not wheelbase_mm:
            return np.array([[1, 0, -self.track_mm / 2], [1, 0, self.track_mm / 2]])
        share = self.calibration.get("sideways_share", 0.9)  # rollers slip a little
        slide, lever = 1 / share, (self.track_mm + wheelbase_mm / share) / 2
        return np.array([[1, -1, -1], [1, 1, 1], [1, 1, -1], [1, -1, 1]]) * [1, slide, lever]

    @property
    def track_share(self) -> float:
        """Of the lever by which the wheels turn the robot. With four, the wheelbase is the rest."""
        return self.track_mm / 2 / abs(self.to_wheels[0, 2])

    def true_track_mm(self, log_lever: float) -> float:
        """If that lever is so much longer than the robot was told."""
        return float(self.track_mm * (1 + expm1(log_lever) / self.track_share))

    @property
    def width_mm(self) -> float:
        body = self.profile["body"]
        return body.get("width_mm") or body["diameter_mm"]

    def check(self) -> None:
        """A log is a file like any other, so raise unless what is used of it makes sense."""
        motors, battery = self.profile["motors"], self.profile["battery"]
        sizes = [motors[key] for key in ("mm_s_per_volt", "supply_volts", "lag_s")]
        sizes += [
            *self.mm_per_count,
            self.width_mm,
            *abs(self.to_wheels[:, 2]),
            self.calibration.get("gyro_scale", 1),
        ]
        sizes += [mount["budget_ms"] for mount in self.mounts]
        others = [motors[key] or 0 for key in ("start_volts", "drop_volts", "regulated")]
        others += [motors["offset_volts"], self.has_discs, battery["low_volts"] if battery else 0]
        others += [self.offset_mm(sensor) for sensor in range(len(self.mounts))]
        others += [
            mount[k] for mount in self.mounts for k in ("forward_mm", "left_mm", "angle_deg")
        ]
        if not all(1e-4 < each < 1e4 for each in sizes) or not all(abs(x) < 1e4 for x in others):
            raise ValueError("an impossible figure")

    def offset_mm(self, sensor: int) -> float:
        return self.calibration.get("range_offsets_mm", {}).get(self.mounts[sensor]["name"], 0.0)


class Ranges(NamedTuple):
    time_s: Array
    mm: Array  # or NO_TARGET


@dataclass(frozen=True)
class Recording:
    """An unbroken stretch of ticks. Arrays have a row for each, and a column for each wheel."""

    figures: Figures
    time_s: Array
    counts: Array  # since the first tick
    duties: Array  # -1 to 1, as set at the end of the tick
    gyro_dps: Array | None  # NaN where a transfer failed
    ranges: list[Ranges]
    battery_s: Array
    battery_volts: Array

    @cached_property
    def dt_s(self) -> Array:
        """Before each tick; 0 across a rest."""
        gaps = np.diff(self.time_s, prepend=self.time_s[0])
        return np.where(gaps < LONGEST_TICK_S, gaps, 0.0)

    @cached_property
    def volts(self) -> Array:
        """At each motor."""
        motors = self.figures.profile["motors"]
        supply = np.full(len(self.time_s), float(motors["supply_volts"]))
        if len(self.battery_s) and not motors["regulated"]:
            supply = np.interp(self.time_s, self.battery_s, self.battery_volts)
        return self.duties * (supply - (motors.get("drop_volts") or 0.0))[:, None]

    @cached_property
    def at_rest(self) -> NDArray[np.bool_]:
        steps = np.diff(self.counts, axis=0, prepend=self.counts[:1])
        busy = self.duties.any(axis=1) | steps.any(axis=1)
        return maximum_filter1d(busy, 15, origin=6) == 0  # it rocks for a moment after a move

    @cached_property
    def gyro_rad(self) -> Array | None:
        """The turn that the gyro has felt since the first tick, less its bias."""
        if self.gyro_dps is None or np.isfinite(self.gyro_dps).sum() < 2:
            return None
        read = np.isfinite(self.gyro_dps)
        rate = np.interp(self.time_s, self.time_s[read], self.gyro_dps[read])
        rate -= np.median(rate[self.at_rest] if self.at_rest.any() else rate[:1])
        still = self.at_rest & (abs(rate) < STILL_DPS)
        rate[still] = 0.0
        return np.radians(np.cumsum((rate + np.roll(rate, 1)) / 2 * self.dt_s))

    def without_gyro(self) -> "Recording":
        return replace(self, gyro_dps=None)

    def between(self, begin_s: float, end_s: float = np.inf) -> "Recording":
        def within(times: Array) -> NDArray[np.bool_]:
            return (begin_s <= times) & (times <= end_s)

        ticks = within(self.time_s)
        return replace(
            self,
            time_s=self.time_s[ticks],
            counts=self.counts[ticks] - self.counts[ticks][:1],
            duties=self.duties[ticks],
            gyro_dps=None if self.gyro_dps is None else self.gyro_dps[ticks],
            ranges=[Ranges(t[within(t)], mm[within(t)]) for t, mm in self.ranges],
        )


def unpack(trace: bytes, figures: Figures) -> list[Recording]:
    """One recording for each run of pages: the first moves, and the last if there is a gap.

    Raises ValueError, LookupError or struct.error if it does not follow the format.
    """
    head, wheel = struct.Struct(PAGE_HEAD), wheel_format(figures.profile)[1:]
    tick = struct.Struct("<H" + wheel * len(figures.wheels) + "e" * bool(figures.profile["gyro"]))
    stretches: list[tuple[list[tuple], list[tuple[float, int, int]]]] = []
    start, expected, time_s, last_word = 0, -1, 0.0, 0
    while start < len(trace):
        used, number, page_ms = head.unpack_from(trace, start)
        if used < head.size + tick.size:
            raise ValueError("a page without a tick")
        if number != expected:
            stretches.append(([], []))
        ticks, readings = stretches[-1]
        at = start + head.size
        while at < start + used:
            word = trace[at] | trace[at + 1] << 8
            if word >> 12:
                readings.append((time_s, word >> 12, word & 0xFFF))
                at += 2
                continue
            time_s += (word - last_word & 0xFFF) * TIME_UNIT_S
            # The page's own time is coarser, so it is used only after a gap.
            if at == start + head.size and (not ticks or abs(time_s - page_ms / 1000) > 0.1):
                time_s = page_ms / 1000
            if ticks and time_s < ticks[-1][0]:
                raise ValueError("time runs backwards")
            last_word = word
            ticks.append((time_s, *tick.unpack_from(trace, at)[1:]))
            at += tick.size
        start, expected = start + used, number + 1 & 0xFFFF
    return [_recording(np.array(t), np.array(r).reshape(-1, 3), figures) for t, r in stretches]


def _unwrapped(times: Array, words: Array, period: int) -> list[float]:
    """Only a count's low bits are kept, so each step is the nearest to the wheel's last pace."""
    steps, pace = [0.0], 0.0
    for gap_s, change in zip(np.diff(times).tolist(), np.diff(words).tolist(), strict=True):
        expected = pace * gap_s if gap_s < LONGEST_TICK_S else 0.0
        steps.append(change + period * round((expected - change) / period))
        pace = (pace + steps[-1] / max(gap_s, 0.005)) / 2
    return steps


def _recording(ticks: Array, readings: Array, figures: Figures) -> Recording:
    end = 1 + 2 * len(figures.wheels)
    period = 0x100 if "B" in wheel_format(figures.profile) else 0x10000
    steps = [_unwrapped(ticks[:, 0], words, period) for words in ticks[:, 1:end:2].T]
    ranges = []
    for sensor in range(len(figures.mounts)):
        time_s, _, mm = readings[readings[:, 1] == FIRST_RANGE_TAG + sensor].T
        ranges.append(Ranges(time_s, np.where(mm == 0xFFF, NO_TARGET, mm)))
    battery_s, _, centivolts = readings[readings[:, 1] == BATTERY_TAG].T
    return Recording(
        figures,
        ticks[:, 0],
        np.cumsum(steps, axis=1).T,
        ticks[:, 2:end:2] * DUTY_UNIT,
        ticks[:, end] if figures.profile["gyro"] else None,
        ranges,
        battery_s,
        centivolts / 100,
    )
