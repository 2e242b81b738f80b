"""A buzzer or a small loudspeaker, between a pin and ground."""

from math import inf
from typing import NamedTuple

from mazebot_sim.stand_ins.base import PinPart


class Note(NamedTuple):
    start_s: float
    end_s: float  # infinite while it sounds
    hz: int | None  # None for a steady high, which sounds a buzzer that has its own oscillator


class Buzzer(PinPart):
    def __init__(self, pin: int) -> None:
        super().__init__(pin)
        self.notes: list[Note] = []

    def driven(self, level: float | None, hz: int | None) -> None:
        notes = self.notes
        if notes and notes[-1].end_s == inf:
            ended = notes.pop()._replace(end_s=self.time_s)
            if ended.end_s > ended.start_s:
                notes.append(ended)
        if level:
            notes.append(Note(self.time_s, inf, hz))

    def __str__(self) -> str:
        heard = (
            f"{f'{hz} Hz' if hz else 'on'} at {start_s:.1f} s" for start_s, _, hz in self.notes
        )
        return f"Buzzer: {', '.join(heard) or 'silent'}"
