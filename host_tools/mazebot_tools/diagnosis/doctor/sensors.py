"""What the range sensors' samples say about the sensors themselves, whatever they look at."""

from math import hypot, sqrt
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from mazebot.hal import NO_TARGET
from mazebot_tools.diagnosis.optics import optics_of
from mazebot_tools.diagnosis.recording import Array, Recording

NEAR_MM = 180  # a sound sensor hardly ever misses a wall that is this near
SOUND_DROPOUTS, MOST_DROPOUTS = 0.04, 0.1
DARK_MM = 380  # an analogue sensor reads more when none of its light comes back


class View(NamedTuple):
    """What one sensor saw while the robot stood still."""

    valid: float  # the share of its samples
    mm: float
    error_mm: float

    @property
    def sees(self) -> bool:
        return self.valid > 0.4

    def differs(self, other: "View", by_mm: float = 1.0) -> bool:
        if not (self.sees and other.sees):
            return abs(self.valid - other.valid) > 0.65
        return abs(self.mm - other.mm) > by_mm + 4.5 * hypot(self.error_mm, other.error_mm)


def views(recording: Recording) -> list[View]:
    """At the end of the recording."""
    busy = recording.time_s[~recording.at_rest]
    since_s = busy[-1] - 0.05 if len(busy) else recording.time_s[0]
    found = []
    for mount, (times, mm) in zip(recording.figures.mounts, recording.ranges, strict=True):
        mm = mm[times > since_s]
        most_mm = DARK_MM if optics_of(mount["chip"]).lens_mm else np.inf
        valid = np.sort(mm[(mm != NO_TARGET) & (mm < most_mm)])
        if len(valid) < 3:
            found.append(View(0.0, 0.0, 0.0))
            continue
        kept = valid[len(valid) // 8 : len(valid) - len(valid) // 8]  # without the wild ones
        error_mm = max(1.5 * kept.std(), 0.02 * kept.mean()) / sqrt(len(valid))
        found.append(View(len(valid) / len(mm), float(kept.mean()), error_mm))
    return found


def dropouts(mm: Array) -> tuple[int, int] | None:
    """How many readings of near walls were invalid, and of how many, if that is too many."""
    if len(mm) < 7:
        return None
    around = np.delete(sliding_window_view(mm, 7), 3, axis=1)
    valid = around != NO_TARGET
    near = valid[:, :3].any(axis=1) & valid[:, 3:].any(axis=1) & (around.max(axis=1) < NEAR_MM)
    lost, count = int((mm[3:-3][near] == NO_TARGET).sum()), int(near.sum())
    by_chance = SOUND_DROPOUTS * count + 4 * sqrt(SOUND_DROPOUTS * count) + 1
    return (lost, count) if lost > max(MOST_DROPOUTS * count, by_chance) else None
