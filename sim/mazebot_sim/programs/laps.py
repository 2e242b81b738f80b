"""Proves that a program will go round for ever.

Each time that a `while` begins a round, a note is made of the cell, the facing, the chalk and
every variable that the loop can reach. If a note comes up twice, so will all that followed it.
Notes are compared only within one stay in one loop, during which the counts of the loops round
it, and the calls that led to it, stand still.
"""

import io
import pickle
import random
from collections.abc import Mapping
from dataclasses import dataclass, field
from inspect import CO_GENERATOR
from types import FrameType, FunctionType, ModuleType
from typing import Any

from mazebot.modes.walk.walk import Walk
from mazebot_sim.programs.program import Program

# Modules that remember nothing, and so hide nothing from a note. `random` is watched by itself.
PLAIN_MODULES = {
    *("mazebot.cells", "__future__", "bisect", "collections", "copy", "dataclasses", "heapq"),
    *("math", "operator", "random", "string", "typing"),
}
MOST_NOTE_BYTES = 40_000_000
MANY_MARKS = 10  # of chalk, on one doorway
SHORT_THOUGHT = 1000  # rounds with no use of the robot. Most such loops end, and notes are slow


@dataclass
class _Stay:
    """From entering a loop to leaving it."""

    moves_at: dict[bytes, int] = field(default_factory=dict)  # by note
    uses: int = -1  # of the robot, by the last round
    idle_rounds: int = 0
    variables: bytes = b""  # at the last note


class LapFinder:
    def __init__(self, program: Program) -> None:
        self._file = program.name
        self._outside = sorted(program.imports - PLAIN_MODULES)
        self._dice = random.getstate() if "random" in program.imports else None
        self._stays: dict[tuple[int, int], _Stay] = {}  # by frame and line
        self._room = MOST_NOTE_BYTES
        self._gave_up = bool(self._outside)
        self._variables_changed = False  # between two notes of one loop

    def enter(self, frame: FrameType, line: int) -> None:
        self._stays[id(frame), line] = _Stay()

    def lap(self, frame: FrameType, line: int, walk: Walk | None) -> int | None:
        """A round begins. If that proves a loop, returns the moves in one lap."""
        # Between a generator's rounds its caller goes on working, and may well stop asking.
        if self._gave_up or frame.f_code.co_flags & CO_GENERATOR:
            return None
        stay = self._stays[id(frame), line]
        moves, uses = (walk.mouse.moves, walk.uses) if walk else (0, 0)
        stay.idle_rounds = stay.idle_rounds + 1 if stay.uses == uses else 0
        stay.uses = uses
        if 0 < stay.idle_rounds < SHORT_THOUGHT:
            return None
        variables = self._variables(frame)
        if variables is None:
            self._gave_up = True
            return None
        if stay.variables:
            self._variables_changed = self._variables_changed or variables != stay.variables
        stay.variables = variables
        note = variables + pickle.dumps(walk and (walk.mouse.cell, walk.mouse.facing, walk.chalked))
        self._room -= len(note)
        if note in stay.moves_at:
            return moves - stay.moves_at[note]
        stay.moves_at[note] = moves
        return None

    def why_unproved(self) -> str:
        """For a program that a limit stopped."""
        if self._uses_chance():
            return "It uses chance, so it might still have got there."
        if self._outside:
            return f"It uses {self._outside[0]}, so there is no telling whether it would end."
        if self._variables_changed:
            return "A variable keeps changing, so there is no proof that it would go on for ever."
        if Walk.current and max(Walk.current.chalked.values(), default=0) > MANY_MARKS:
            return "It keeps adding chalk marks, so there is no proof that it would go on for ever."
        return "It might still have got there."

    def _uses_chance(self) -> bool:
        return self._dice is not None and self._dice != random.getstate()

    def _variables(self, frame: FrameType) -> bytes | None:
        if self._uses_chance() or self._room < 0:
            return None
        variables = _users_own(frame.f_globals)
        own = {} if frame.f_locals is frame.f_globals else dict(frame.f_locals)
        note = io.BytesIO()
        try:
            _Notary(note, self._file).dump((variables, own))
        except Exception:  # a generator or an open file, whose insides cannot be seen
            return None
        return note.getvalue()


class _Notary(pickle.Pickler):
    """Pickle already writes down any nest of values. This adds functions, classes and modules."""

    def __init__(self, note: io.BytesIO, file: str) -> None:
        super().__init__(note)
        self._file = file

    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, FunctionType) and obj.__code__.co_filename == self._file:
            enclosed = [cell.cell_contents for cell in obj.__closure__ or ()]
            held = obj.__defaults__, obj.__kwdefaults__, enclosed, vars(obj)
            return dict, ((("function", id(obj.__code__)),),), held
        if isinstance(obj, type) and obj.__module__ == "__main__":
            held = _users_own(vars(obj))
            return dict, ((("class", id(obj)),),), held
        if isinstance(obj, FunctionType | ModuleType):
            return int, (id(obj),)
        return NotImplemented


def _users_own(names: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in names.items() if not name[:2] == name[-2:] == "__"}
