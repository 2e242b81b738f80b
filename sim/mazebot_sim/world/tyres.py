"""How hard the tyres truly worked, for a racer's charts."""

from collections.abc import Iterator
from math import cos, hypot, sin
from typing import NamedTuple

from mazebot_sim.world.build import Build

PERIOD_S = 0.02


class Effort(NamedTuple):
    time_s: float
    speed_mm_s: float
    grip_used: float  # the body's acceleration, as a share of the most that the floor allows
    spin_mm_s: float  # how much faster than the floor the worse tyre turns
    slide_mm_s: float  # to the left


class Tyres:
    def __init__(self, build: Build) -> None:
        self.due_s = 0.0
        self._wheel_mm, self._track_mm = build.wheel_mm, build.track_mm
        self._grip_mm_s2 = build.grip_mm_s2
        self._states: list[tuple[float, ...]] = []

    def add(self, time_s: float, x: float, y: float, heading: float, *shaft_rad: float) -> None:
        self.due_s = time_s + PERIOD_S
        states, state = self._states, (time_s, x, y, heading, *shaft_rad)
        if len(states) > 8 and states[-8][1] == x and states[-8][1:] == state[1:]:
            del states[-4]  # a long rest needs only its first and last moments
        states.append(state)

    def efforts(self) -> Iterator[Effort]:
        """Each is taken over four periods, so that the play in the gears is not called slip."""
        states = self._states
        for before, now, after in zip(states, states[2:], states[4:], strict=False):
            early, late = _rates(before, now), _rates(now, after)
            east, north, turn, *shafts = _rates(before, after)
            change_mm_s = hypot(late[0] - early[0], late[1] - early[1])
            ahead_x, ahead_y = cos(now[3]), sin(now[3])
            speed = east * ahead_x + north * ahead_y
            rims = [rate * mm / 2 for rate, mm in zip(shafts, self._wheel_mm, strict=True)]
            if len(rims) == 2:
                swing = turn * self._track_mm / 2
                spin = max(rims[0] - speed + swing, rims[1] - speed - swing, key=abs)
            else:  # mecanum rollers are meant to slip, but together they give the speed ahead
                spin = sum(rims) / len(rims) - speed
            grip_used = change_mm_s / ((after[0] - before[0]) / 2) / self._grip_mm_s2
            yield Effort(now[0], speed, grip_used, spin, north * ahead_x - east * ahead_y)


def _rates(before: tuple[float, ...], after: tuple[float, ...]) -> list[float]:
    seconds = after[0] - before[0]
    return [(new - old) / seconds for old, new in zip(before[1:], after[1:], strict=True)]
