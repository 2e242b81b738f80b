"""Runs a program a line at a time, and ends one that would never end."""

import sys
from collections.abc import Callable
from typing import Any

from mazebot.errors import Stopped
from mazebot.modes.walk.walk import Walk
from mazebot.mouse import Loop, SolverError
from mazebot_sim.programs.laps import LapFinder
from mazebot_sim.programs.program import ENTER, LINE, ROUND, Program

LEAST_IDLE_LINES = 1_000_000  # that a program may run without the robot getting anywhere
IDLE_LINES_PER_CELL = 100


class LimitReached(Stopped):
    """The program was not proved to go round for ever: we only stopped waiting."""


class ForEver(Loop):
    def __init__(self, lap: int) -> None:
        super().__init__(lap)
        if lap == 0:
            self.args = ("It would go round this loop for ever, and never leave its cell.",)


class Supervisor:
    """`progress` gives a new value whenever the robot has got somewhere."""

    def __init__(
        self,
        program: Program,
        progress: Callable[[], object],
        cells: int,
        alive: Callable[[], None],
    ) -> None:
        self.names: dict[str, Any] = {"__name__": program.module_name, "__file__": program.name}
        self._program = program
        self._progress = progress
        self._alive = alive
        self._most_lines = max(LEAST_IDLE_LINES, IDLE_LINES_PER_CELL * cells)
        self._lines = self._lines_at_progress = 0
        self._last_progress = progress()
        self._ending: BaseException | None = None

    def run(self, builtins: dict[str, Any]) -> None:
        """Raises what the program raised, or ForEver, or LimitReached."""
        self._laps = LapFinder(self._program)  # only now, as the dice have been seeded
        hooks = {LINE: self._line, ENTER: self._enter, ROUND: self._round}
        self.names["__builtins__"] = builtins | hooks
        try:
            exec(self._program.supervised_code, self.names)
            self._program.go_on(self.names)
        except BaseException as error:
            if isinstance(error, SolverError):  # the mouse's own limits
                limit = LimitReached(f"{error} {self._laps.why_unproved()}")
                error = limit.with_traceback(error.__traceback__)
            if self._program.on_error:
                self._program.on_error(error)
            raise error from None

    def _line(self, line: int) -> None:
        # Every statement raises it again, so no `except` can keep a stopped program going.
        if ending := self._ending or (Walk.current and Walk.current.ending):
            raise ending
        try:
            self._lines += 1
            if not self._lines % 256:
                self._check_progress()
            if self._program.on_line:
                self._program.on_line(line)
        except BaseException as error:
            self._ending = error
            raise

    def _enter(self, line: int) -> None:
        self._laps.enter(sys._getframe(1), line)

    def _round(self, line: int) -> None:
        self._line(line)
        lap = self._laps.lap(sys._getframe(1), line, Walk.current)
        if lap is not None:
            self._ending = ForEver(lap)
            raise self._ending

    def _check_progress(self) -> None:
        self._alive()
        if (progress := self._progress()) != self._last_progress:
            self._last_progress, self._lines_at_progress = progress, self._lines
        elif self._lines - self._lines_at_progress > self._most_lines:
            raise LimitReached(
                f"The program ran {self._most_lines:,} lines and the robot did not move, so it"
                f" was stopped. {self._laps.why_unproved()}"
            )
