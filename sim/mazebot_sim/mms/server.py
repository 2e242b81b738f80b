"""Runs a program that was written for mms: it is a solver, and we answer as the simulator would."""

import re
import signal
import time
from contextlib import suppress

from mazebot.maze.compass import NAMES, NORTH
from mazebot.modes.mms.half_steps import HalfSteps
from mazebot.mouse import Mouse, SolverError
from mazebot_sim.errors import InputError
from mazebot_sim.mazes import Maze
from mazebot_sim.mazes.layout import centre
from mazebot_sim.mms.canvas import Canvas
from mazebot_sim.mms.ending import Ending

PATIENCE_S = 10.0  # of its own time, for its next line, and twice that for its next move
_LESS_PATIENT = 4  # times, once it has reached the goal
LONGEST_S = 600.0  # a contest's ten minutes
MOVES_PER_CELL = 100
LINES_PER_CELL = 8000  # drawing is not counted
IDLE_LINES_PER_CELL = 400  # between two moves
LEAST_CELLS = 64  # a smaller maze has this one's limits

# In eighths of a turn, clockwise.
_SIDES = ("Front", "FrontRight", "Right", "BackRight", "Back", "BackLeft", "Left", "FrontLeft")
_LOOKS = {f"wall{side}": eighths for eighths, side in enumerate(_SIDES)}
_TURNS = {"turnRight": 2, "turnRight90": 2, "turnRight45": 1}
_TURNS |= {name.replace("Right", "Left"): -eighths for name, eighths in _TURNS.items()}
_HALF_STEPS = {"moveForward": 2, "moveForwardHalf": 1}
_NOT_RUN = (126, 127, 9009)  # the status of a shell that cannot find or run the command


class MmsProgram:
    """A solver for one run. Only `on_grid` does it read the walls of `maze`."""

    def __init__(self, command: str, maze: Maze, on_grid: bool = False) -> None:
        if not command.strip():
            raise InputError(
                '--mms takes the command that runs the program: --mms "python3 Main.py"'
            )
        if maze.seeks:
            raise InputError("An mms program has to be told the maze's size, so it cannot seek.")
        self.__name__ = command
        self.canvas = Canvas()
        self.refusal: InputError | None = None  # a solver's errors only end its run
        self._facing = NORTH if maze.given_facing is None else maze.given_facing
        self._seen_through = maze if on_grid else None
        self._lines = 0
        self._ignored = ""  # its last line, if that was no command
        self._crash = ""  # its last move, if that met a wall

    def __call__(self, mouse: Mouse) -> None:
        from mazebot_sim.mms.child import Child  # a browser has no processes

        maze, facing = self._seen_through, self._facing
        self._steps = _Seer(mouse, facing, maze) if maze else HalfSteps(mouse, facing)
        cells = max(LEAST_CELLS, mouse.outline.width * mouse.outline.height)
        mouse.move_limit = min(mouse.move_limit, MOVES_PER_CELL * cells)
        with Child(self.__name__) as self._child:
            try:
                has_ended = self._serve(mouse, cells)
            except SolverError as error:
                if not mouse.reached_goal:
                    raise SolverError(str(error).replace("The solver", "The program")) from None
                has_ended = False  # what limit it met afterwards does not matter
            if has_ended:
                self._check_ending(mouse)

    def _serve(self, mouse: Mouse, cells: int) -> bool:
        """True if the program ended by itself."""
        ending, moves = Ending(mouse), 0
        own_s, moved_s, moved_line = 0.0, 0.0, 0  # the robot's time is not the program's
        while True:
            asked_s = time.monotonic()
            patience_s = PATIENCE_S / (_LESS_PATIENT if mouse.reached_goal else 1)
            line = self._next_line(patience_s)
            if line is None:
                self._steps.catch_up()
                return True
            self._ignored = ""
            is_drawing = self.canvas.obey(line, self._steps)
            own_s += time.monotonic() - asked_s
            if not is_drawing:
                self._lines += 1
                if self._lines == 1:
                    self._child.meet_family()
                self._obey(line)
                if not self._ignored and ending.has_come():
                    return False
            if self._steps.moves != moves:
                moves, moved_s, moved_line = self._steps.moves, own_s, self._lines
            if self._lines - moved_line > IDLE_LINES_PER_CELL * cells:
                trouble = f"flooded its output: {self._lines - moved_line:,} lines with no move"
            elif own_s - moved_s > 2 * patience_s:
                trouble = f"made no move for {2 * patience_s:g} s"
            elif self._lines > LINES_PER_CELL * cells or own_s > LONGEST_S:
                trouble = f"had not ended after {self._lines:,} lines and {own_s:.0f} s"
            else:
                continue
            raise SolverError(f"The program {trouble}. The last line was {line[:40]!r}.")

    def _next_line(self, patience_s: float) -> str | None:
        try:
            return self._child.read_line(patience_s)
        except TimeoutError:
            hint = "Does it flush each command, and end it with a new line?"
            if self._ignored:
                hint = f"Its last line, {self._ignored[:40]!r}, is no command, so got no answer."
            raise SolverError(
                f"The program hung: it sent nothing for {patience_s:g} s. {hint}"
            ) from None

    def _obey(self, line: str) -> None:
        answer = self._answer(*line.split(None, 2))
        if answer is None:
            self._ignored = line
            self._child.show(line + "\n")
        else:
            self._child.answer(answer)

    def _answer(self, name: str = "", value: str | None = None, extra: str = "") -> str | None:
        steps = self._steps
        if extra:
            return None
        if name in _LOOKS:
            return "true" if steps.is_wall(_LOOKS[name], _count(value)) else "false"
        if name in _HALF_STEPS:
            arrived = steps.forward(_HALF_STEPS[name] * _count(value))
            self._crash = "" if arrived else _crash_of(steps)
            return "ack" if arrived else "crash"
        if value is not None:
            figure = steps.score.stat(value) if name == "getStat" else None
            return None if figure is None else f"{figure:.10g}"
        if name in _TURNS:
            steps.turn(_TURNS[name])
            return "ack"
        if name == "ackReset":
            steps.reset()
            return "ack"
        outline = steps.mouse.outline
        facts = {"mazeWidth": outline.width, "mazeHeight": outline.height, "wasReset": "false"}
        return str(facts[name]) if name in facts else None

    def _check_ending(self, mouse: Mouse) -> None:
        status, words = self._child.status(), self._child.last_words()
        if status in _NOT_RUN and not self._lines:
            self.refusal = InputError(f"--mms: cannot run {self.__name__!r}. {words}".strip())
        if status is None:
            raise SolverError("The program closed its output, and did not end.")
        if status:
            said = f" It last said: {words}" if words else ""
            passed = " It had reached the goal." * mouse.reached_goal
            raise SolverError(f"The program crashed, {_cause(status)}.{self._crash}{passed}{said}")
        if not mouse.reached_goal:
            raise SolverError(f"The program ended in {mouse.cell}, short of the goal.{self._crash}")


class _Seer(HalfSteps):
    """mms answers for a wall some cells away. A robot has to go and look, but a grid need not."""

    def __init__(self, mouse: Mouse, facing: int, maze: Maze) -> None:
        super().__init__(mouse, facing)
        self._maze = maze

    def _is_open(self, cells: list[tuple[int, int]], side: int) -> bool:
        if len(cells) > 1:
            return not self._maze.layout.is_closed(cells[-1], side)
        return super()._is_open(cells, side)


def differences_from_mms(maze: Maze) -> list[str]:
    """A program is told neither its start nor its goal, so it assumes those of mms."""
    outline, remarks = maze.outline, []
    if outline.start != (0, 0):
        remarks.append(f"an mms program takes the start to be (0, 0), and it is {outline.start}")
    if not centre(outline.width, outline.height).issubset(outline.goals):
        remarks.append("an mms program usually takes the goal to be the centre, and it is not")
    return remarks


def _count(word: str | None) -> int:
    """As mms reads it: 1 if there is none, and 0 if it is no whole number."""
    return 1 if word is None else int(word) if re.fullmatch(r"[-+]?[0-9]{1,9}", word) else 0


def _crash_of(steps: HalfSteps) -> str:
    way = "on a diagonal" if steps.heading % 2 else NAMES[steps.heading // 2]
    return f" Its last move, {way} in {steps.cell}, was answered with crash."


def _cause(status: int) -> str:
    with suppress(ValueError):  # a shell gives a signal as 128 and its number
        if status < 0 or status > 128:
            return f"by {signal.Signals(-status if status < 0 else status - 128).name}"
    return f"with exit status {status}"
