"""Runs a pupil's program once, and writes down what it did. `checks.py` judges that.

This half shares a Python with the program, so it knows no rule and gives no mark. On the grid it
need not know the maze either: a referee tells it the open ways of each cell that it enters.
"""

import base64
import io
import sys
from collections.abc import Callable
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from math import pi
from traceback import walk_stack
from typing import TYPE_CHECKING, Any
from unittest.mock import patch

from mazebot import bugbot, lesson
from mazebot.maze.compass import behind, neighbour
from mazebot.maze.map import OPEN
from mazebot.maze.outline import Outline
from mazebot.modes.walk.walk import Walk
from mazebot.mouse import Mouse
from mazebot_tools.classroom.attempt import Attempt, attempt_of_run, attempt_on_grid
from mazebot_tools.classroom.plain_words import explain, line_of
from mazebot_tools.classroom.pupil import FILE, PupilProgram

if TYPE_CHECKING:
    from mazebot_sim.mazes import Maze

LONGEST_VALUE = 40  # characters, of anything odd that a program gives back

Json = dict[str, Any]
Go = Callable[[int], list[bool]]  # moves that way, and says which ways are open there


class Referee:
    """Keeps the true maze, and the moves that were truly made in it."""

    def __init__(self, maze: "Maze") -> None:
        self._map = maze.map
        self.path = [maze.outline.start]

    def open_ways(self) -> list[bool]:
        return [self._map.wall(*self.path[-1], way) == OPEN for way in range(4)]

    def go(self, way: int) -> list[bool]:
        if type(way) is not int or way not in range(4) or not self.open_ways()[way]:
            raise ValueError(f"There is no way {way!r} out of {self.path[-1]}.")
        self.path.append(neighbour(self.path[-1], way))
        return self.open_ways()


def perform(job: Json, go: Go | None = None, each_line: Callable[[], None] | None = None) -> Json:
    """`checks.job_of` makes the job, and `evidence.Evidence` has the shape of the answer.

    Without `go`, the job must hold the maze.
    """
    program, witness = PupilProgram(job["source"]), _Witness()
    program.on_line, program.on_look = each_line and (lambda line: each_line()), witness.look
    with redirect_stdout(_Unheard()), redirect_stderr(_Unheard()), witness.watching_walks():
        if job["robot"]:
            attempt, more = _on_robot(program, job, witness)
        else:
            attempt, more = _on_grid(program, job, witness, go or Referee(_maze_of(job)).go)
    told = {key: getattr(attempt, key) for key in ("ending", "words", "line", "path")}
    return told | {"lines": witness.lines, "looks": list(witness.looks)} | more


class _Witness:
    """Notes each look, and the line that made each move."""

    def __init__(self) -> None:
        self.looks: dict[tuple[int, int], None] = {}  # in order: the moves so far, and the way
        self.lines: list[int] = []

    def look(self, moves: int, way: int) -> None:
        self.looks[moves, way] = None

    def watching_walks(self) -> Any:
        is_wall = Walk.is_wall

        def watched(walk: Walk, side: int) -> bool:
            self.look(walk.mouse.moves, (walk.mouse.facing + side) % 4)
            return is_wall(walk, side)

        return patch.object(Walk, "is_wall", watched)


class _BlindMouse(Mouse):
    """Has the senses of the grid's mouse, and knows no walls but its own cell's."""

    def __init__(self, outline: Outline, open_ways: list[bool], go: Go) -> None:
        super().__init__(outline)
        self._open_ways, self._go, self._entered_facing = open_ways, go, outline.facing

    def _sense(self, direction: int) -> bool:
        return self._open_ways[direction]

    def _glimpse(self, direction: int) -> bool | None:
        return None if direction == behind(self._entered_facing) else self._sense(direction)

    def _step(self, direction: int) -> None:
        self._open_ways, self._entered_facing = self._go(direction), direction


def _on_grid(program: PupilProgram, job: Json, witness: _Witness, go: Go) -> tuple[Attempt, Json]:
    def watched(way: int) -> list[bool]:
        lines = (
            line for frame, line in walk_stack(sys._getframe()) if frame.f_code.co_filename == FILE
        )
        witness.lines.append(next(lines, 0))
        return go(way)

    walk = Walk(_BlindMouse(Outline.from_dict(job["outline"]), job["open_ways"], watched))
    attempt = attempt_on_grid(program, walk, job["seed"], job["most_moves"])
    more: Json = {"numbers": [(cell, _plain(shown)) for cell, shown in walk.numbers.items()]}
    if attempt.finished and callable(shorten := attempt.names.get("shorten")):
        more["routes"] = [_route(shorten, cells) for cells in job["walks"]]
    return attempt, more


def _route(shorten: Callable[..., object], cells: list[list[int]]) -> Json:
    try:
        route = shorten([(x, y) for x, y in cells])
    except (Exception, SystemExit) as error:
        return {"trouble": explain(error, FILE), "line": line_of(error, FILE)}
    if not isinstance(route, list | tuple):
        return {"trouble": f"shorten must return a list, and it gave {_plain(route)}."}
    for cell in route:
        if not (isinstance(cell, list | tuple) and [type(part) for part in cell] == [int, int]):
            return {"trouble": f"shorten must return a list of cells, and {_plain(cell)} is none."}
    return {"cells": route}


def _plain(value: object) -> int | str:
    if isinstance(value, int | float) and abs(value) < 1e9 and value == int(value):
        return int(value)
    return repr(value)[:LONGEST_VALUE]


def _on_robot(program: PupilProgram, job: Json, witness: _Witness) -> tuple[Attempt, Json]:
    # Imported here, so that a sandbox for the grid starts quickly.
    from mazebot_sim.profiles import load_profile
    from mazebot_sim.running.simulation import run_in
    from mazebot_sim.world import World

    robot, errors, distance = job["robot"], [], lesson.distance
    world = World(_maze_of(job), load_profile(robot["board"]), robot["world"], job["seed"])

    def watched() -> float:
        cm, trail = distance(), world.trail_so_far
        witness.look(len(trail.path) - 1, round(1 - trail.poses[-1][3] / (pi / 2)) % 4)
        return cm

    def on_line(line: int) -> None:
        """The cells that were entered since the line before are that line's doing."""
        nonlocal last_line
        witness.lines += [last_line] * (len(world.trail_so_far.path) - 1 - len(witness.lines))
        last_line = line
        if heard:
            heard(line)

    last_line, heard = 0, program.on_line
    watched.__qualname__ = distance.__qualname__  # which an error's message gives
    program.on_line, program.on_error = on_line, errors.append
    with ExitStack() as patches:
        for module in (lesson, bugbot):
            patches.enter_context(patch.object(module, "distance", watched))
        run = run_in(world, script=program, correction=robot["correction"])
    on_line(last_line)

    def in_log_time(rows: list[Any]) -> list[list[float]]:
        shifted = ((time_s - run.log_began_s, *rest) for time_s, *rest in rows)
        return [[round(number, 3) for number in row] for row in shifted if row[0] >= 0]

    drive = {
        "seconds": run.time_s,
        "contacts": in_log_time(run.trail.contact_points),
        "poses": in_log_time(run.trail.poses),
        "log": base64.b64encode(run.log).decode(),
    }
    return attempt_of_run(program, run, errors[0] if errors else None), {"drive": drive}


def _maze_of(job: Json) -> "Maze":
    from mazebot_tools.classroom.page_mazes import maze_of

    return maze_of(job["maze"])


class _Unheard(io.TextIOBase):
    """What a program prints under test goes nowhere, and so fills no memory."""

    def write(self, text: str) -> int:
        return len(text)
