"""A pupil's program: one that drives the robot itself, or one that only defines `solve(mouse)`."""

import ast
import sys
from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import Any

from mazebot import board
from mazebot.errors import Stopped
from mazebot.modes.walk.walk import Walk
from mazebot.mouse import Loop, Mouse, NoRoute, SolverError
from mazebot.solve import solve
from mazebot_sim.programs.program import Program
from mazebot_sim.programs.supervisor import ForEver

FILE = "program.py"  # what every pupil's program is called while it runs
SOLVER = "solve"


class PupilProgram(Program):
    def __init__(self, source: str) -> None:
        """Raises SyntaxError."""
        try:
            super().__init__(source, FILE)
        except (RecursionError, MemoryError, ValueError):
            raise SyntaxError("too many things are nested, one inside another") from None
        self.tree = ast.parse(source)
        self.on_look: Callable[[int, int], None] | None = None  # a solver's moves, and the way
        functions = {node.name for node in self.tree.body if isinstance(node, ast.FunctionDef)}
        self.is_solver = SOLVER in functions and not (self.uses_cells or self.needs_wheels)
        if self.is_solver:
            self.module_name = "pupil_solver"  # so `if __name__ == "__main__":` is skipped
            sys.modules[self.module_name] = ModuleType(self.module_name)  # a dataclass looks there

    @property
    def needs_wheels(self) -> bool:
        return self.uses_lesson or "mazebot.board" in self.imports

    def go_on(self, names: dict[str, Any]) -> None:
        if not self.is_solver:
            return
        walk = Walk.current  # which only the grid supplies

        def solver(mouse: Mouse) -> None:
            lent = _LentMouse(mouse, self.on_look)
            names[SOLVER](lent)
            lent.check()
            mouse.route = mouse.route or []  # none is asked for, so none need be worked out
            if not mouse.reached_goal:
                raise NoRoute  # to return is to give up

        error = (solve(solver, walk.mouse) if walk else board.open_robot().solve(solver)).error
        if isinstance(error, SolverError):
            raise Stopped(str(error)).with_traceback(error.__traceback__)
        if error and (isinstance(error, ForEver) or not isinstance(error, Loop | NoRoute)):
            raise error


class _LentMouse:
    """The mouse as a solver gets it: to use, and not to change."""

    _LOOKS = ("is_open", "glimpse", "glance")

    def __init__(self, mouse: Mouse, on_look: Callable[[int, int], None] | None) -> None:
        vars(self).update(_mouse=mouse, _on_look=on_look, _ending=None)
        for name in (*self._LOOKS, "move", "turn"):
            vars(self)[name] = partial(self._call, name)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(self._mouse, name):
            raise AttributeError(name=name, obj=self._mouse)
        return getattr(self._mouse, name)

    def __setattr__(self, name: str, value: object) -> None:
        if hasattr(self._mouse, name):
            raise TypeError(f"mouse.{name} cannot be set. Use mouse.move and mouse.turn")
        vars(self)[name] = value

    def __reduce__(self) -> Any:
        """A proof of an endless loop must not overlook what the mouse remembers."""
        raise TypeError("A mouse cannot be copied")

    def check(self) -> None:
        if self._ending:
            raise self._ending  # catching an error does not start a stopped robot again

    def _call(self, name: str, direction: int) -> bool | None:
        self.check()
        try:
            answer = getattr(self._mouse, name)(direction)
        except Stopped as error:
            vars(self)["_ending"] = error
            raise
        if self._on_look and name in self._LOOKS and (name, answer) != ("glimpse", None):
            self._on_look(self._mouse.moves, direction)
        return answer
