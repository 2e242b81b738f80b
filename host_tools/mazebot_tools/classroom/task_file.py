"""Reads a teacher's own task, which is one TOML file. docs/classroom.md describes it."""

import re
import tomllib
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from difflib import get_close_matches
from itertools import islice
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from mazebot.maze.compass import LETTERS
from mazebot.maze.flood import Flood
from mazebot_sim.errors import InputError
from mazebot_sim.mazes import BUILT_IN, Maze, generate, parse_maze
from mazebot_sim.mazes.generator import DEFAULT_DENSITY, Style
from mazebot_sim.profiles import built_in_names, check_fit, load_profile
from mazebot_sim.toml_file import parse_toml
from mazebot_sim.world.recipes import WORLDS
from mazebot_tools.classroom.hidden import maze_called
from mazebot_tools.classroom.page_mazes import LONGEST_SIDE, small
from mazebot_tools.classroom.recording import RobotChoice
from mazebot_tools.classroom.rules import METHODS
from mazebot_tools.classroom.tasks import GRID_LIMIT_S, ROBOT_LIMIT_S, Task, Trial
from mazebot_tools.replay.log import printable
from mazebot_tools.web.blocks import blocks_of

FORMAT_VERSION = 1
OWN = "own:"  # before its title, this names a task in a pupil's saved file
MOST_RUNS = 200
_LONG_TEXT = re.compile(r"(?s)(?<==)[ \t]*('''|\"\"\").*?(?<!\\)\1")
_STATEMENT = re.compile(r"""\s*(\[+ *[a-zA-Z"']|[^=#\[{]+=)""")

Key = tuple[str | int, ...]
Name = Annotated[str, Field(min_length=1, max_length=80, pattern=r"^[^\r\n]*$")]
Cell = Annotated[list[int], Field(min_length=2, max_length=2)]
Side = Annotated[int, Field(ge=1, le=LONGEST_SIDE)]
Moves = Annotated[int, Field(ge=1, le=100_000)]
Seed = Annotated[int, Field(ge=0, lt=2**31)]
Seeds = Annotated[list[Seed], Field(min_length=1, max_length=MOST_RUNS)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class _Generate(_Table):
    style: Style = "perfect"
    width: Side = 16
    height: Side | None = None
    blocks: bool = False
    density: float = DEFAULT_DENSITY
    seeds: Seeds = [0]


class _Maze(_Table):
    built_in: str | None = None
    drawing: str | None = None
    generate: _Generate | None = None
    name: Name | None = None
    start: Cell | None = None
    goals: Annotated[list[Cell], Field(min_length=1)] | None = None
    facing: Literal["N", "E", "S", "W"] | None = None
    cell_mm: Annotated[float, Field(ge=20, le=2000)] | None = None
    hidden: bool = False
    most_moves: Moves | None = None


class _Robot(_Table):
    board: str = "pico"
    world: str = "typical"
    correction: bool = True


class _Pass(_Table):
    method: str | None = None
    most_moves: Moves | None = None
    times_shortest: Annotated[float, Field(ge=1, le=1000)] | None = None
    most_seconds: Annotated[float, Field(gt=0)] | None = None
    most_contacts: Annotated[int, Field(ge=0)] | None = None


class _File(_Table):
    format: int
    title: Name
    text: str = ""
    program: str = "from mazebot.cells import *\n"
    blocks: bool = False
    known_map: bool = False
    seeds: Seeds = [0]
    time_limit: Annotated[float, Field(ge=1, le=3600)] | None = None
    robot: _Robot | None = None
    passes: _Pass = Field(_Pass(), alias="pass")
    maze: Annotated[list[_Maze], Field(min_length=1, max_length=MOST_RUNS)]


_TABLES = {"": _File, "maze": _Maze, "generate": _Generate, "robot": _Robot, "pass": _Pass}


class _Problem(Exception):
    def __init__(self, key: Key, words: str, lines_on: int = 0) -> None:
        self.key, self.words, self.lines_on = key, words, lines_on


def read_task(data: bytes, name: str) -> Task:
    """Raises InputError, with the line that is wrong."""
    table = parse_toml(data, name, "task")
    try:
        return _task_of(_checked(table))
    except _Problem as problem:
        text = data.decode("utf-8-sig")
        line = _line_of(problem.key, text)
        if text.split("\n")[line - 1].rstrip().endswith(("'''", '"""')):
            line += problem.lines_on
        key = next((part for part in reversed(problem.key) if isinstance(part, str)), "")
        words = re.sub(r"(?<=\.) [^:]*?--\w.*", "", problem.words)  # advice for the command line
        raise InputError(printable(f"{name}, line {line}: {key:.40}: {words}")) from None


def _checked(table: dict[str, Any]) -> _File:
    version = table.get("format")
    if version is None:
        raise _Problem(("format",), f"A task file begins with `format = {FORMAT_VERSION}`.")
    if type(version) is int and version != FORMAT_VERSION:
        words = f"This mazebot reads format {FORMAT_VERSION}, not {version}. Upgrade mazebot."
        raise _Problem(("format",), words)
    try:
        return _File.model_validate(table)
    except ValidationError as refused:
        # A misspelt key is the cause of the missing one.
        error = min(refused.errors(), key=lambda error: error["type"] != "extra_forbidden")
    key, words = error["loc"], f"{error['msg']}."
    if error["type"] == "extra_forbidden":
        words = _unknown_key(key)
    elif error["type"] == "missing":
        words = "The task needs a [[maze]]." if key == ("maze",) else "The task needs this key."
    elif key == ("maze",) and error["type"] == "list_type":
        words = "Write [[maze]], with two brackets on each side."
    elif error["type"] == "string_pattern_mismatch":
        words = "This should be one line."
    elif error["type"] == "model_type":
        words = "This should be a table of keys and values."
    raise _Problem(key, words)


def _unknown_key(key: Key) -> str:
    *tables, wrong = (part for part in key if isinstance(part, str))
    keys = {
        table: [field.alias or name for name, field in model.model_fields.items()]
        for table, model in _TABLES.items()
    }
    if wrong in keys[""]:
        return "This key belongs at the top of the file, before any [table]."
    if home := next((table for table in keys if wrong in keys[table]), None):
        return f"This key belongs in the table `{home}`."
    return _not_one_of("key", wrong, keys[tables[-1] if tables else ""])


def _not_one_of(what: str, wrong: str, choices: list[str]) -> str:
    guess = "".join(f" Did you mean {near}?" for near in get_close_matches(wrong, choices, 1))
    return f"There is no such {what}.{guess} Choose from: {', '.join(choices)}."


def _choose(key: Key, what: str, chosen: str, choices: list[str]) -> str:
    if chosen not in choices:
        raise _Problem(key, _not_one_of(what, chosen, choices))
    return chosen


@contextmanager
def _blaming(*key: str | int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        # A drawing counts its own lines, from the one after its opening quotes.
        place, _, words = str(error).rstrip(".").partition(": ")
        within = key[-1] == "drawing" and re.fullmatch(r"maze \d+, line (\d+).*", place)
        if within:
            raise _Problem(key, f"{words}.", int(within[1])) from None
        raise _Problem(key, f"{str(error).rstrip('.')}.") from None


def _task_of(file: _File) -> Task:
    passes, robot = file.passes, _robot_of(file)
    if passes.method is not None:
        _choose(("pass", "method"), "method", passes.method, [*METHODS])
    if file.blocks:
        try:
            blocks_of(file.program)
        except (SyntaxError, ValueError, RecursionError) as error:
            raise _Problem(("program",), f"This cannot be shown as blocks: {error}.") from None
    trials = list(islice(_trials_of(file), MOST_RUNS + 1))
    if len(trials) > MOST_RUNS:
        raise _Problem(("maze",), f"The mazes times the seeds make over {MOST_RUNS} runs.")
    if all(trial.hidden for trial in trials):
        raise _Problem(("maze", 0, "hidden"), "Pupils need one maze that is not hidden.")
    trials.sort(key=lambda trial: trial.hidden)
    return Task(
        *(OWN + file.title, "Your own", f"# {file.title}\n\n{file.text}", file.program),
        make_trials=lambda: trials,
        method=METHODS.get(passes.method or ""),
        known_map=file.known_map,
        robot=robot,
        in_blocks=file.blocks,
        takes_solvers=True,
        most_seconds=passes.most_seconds,
        most_contacts=passes.most_contacts or 0,
        limit_s=file.time_limit or (ROBOT_LIMIT_S if robot else GRID_LIMIT_S),
    )


def _robot_of(file: _File) -> RobotChoice | None:
    """Only built-in names are taken, so a task from a stranger reads no file."""
    if file.robot:
        board = _choose(("robot", "board"), "board", file.robot.board, built_in_names())
        world = _choose(("robot", "world"), "world", file.robot.world, [*WORLDS])
        return RobotChoice(board, world, file.seeds[0], file.robot.correction)
    for key in ("most_seconds", "most_contacts"):
        if getattr(file.passes, key) is not None:
            raise _Problem(("pass", key), "The grid has no time or touch. Add a [robot] table.")
    return None


def _trials_of(file: _File) -> Iterator[Trial]:
    profile, names = file.robot and load_profile(file.robot.board), set()
    for place, entry in enumerate(file.maze):
        for maze in _mazes_of(entry, place):
            if maze.name in names:
                raise _Problem(("maze", place), f"Another is called {maze.name}. Give it a `name`.")
            names.add(maze.name)
            if profile:
                with _blaming("maze", place):
                    check_fit(profile, maze.outline)
            most_moves = _most_moves(maze, entry, file.passes, place)
            yield from (Trial(maze, entry.hidden, seed, True, most_moves) for seed in file.seeds)


def _mazes_of(entry: _Maze, place: int) -> Iterator[Maze]:
    given = [key for key in ("built_in", "drawing", "generate") if getattr(entry, key) is not None]
    if len(given) != 1:
        raise _Problem(("maze", place), "Give it one of built_in, drawing and generate.")
    key = "maze", place, given[0]
    start = (entry.start[0], entry.start[1]) if entry.start else None
    goals = {(x, y) for x, y in entry.goals or ()}
    for seed in entry.generate.seeds if entry.generate else [None]:
        with _blaming(*key):
            if entry.generate:
                maze = generate(**entry.generate.model_dump(exclude={"seeds"}), seed=seed or 0)
            elif entry.built_in is not None:
                maze = maze_called(_choose(key, "maze", entry.built_in, [*BUILT_IN, "inside"]))
            else:
                maze = small(parse_maze(entry.drawing or "", f"maze {place + 1}", start, goals))
        layout = maze.layout
        layout = replace(layout, start=start or layout.start, goals=goals or layout.goals)
        layout = replace(layout, cell_mm=entry.cell_mm or layout.cell_mm)
        name = maze.name if not entry.name else entry.name + ("" if seed is None else f" {seed}")
        with _blaming("maze", place):
            maze = Maze(
                name, layout, LETTERS.index(entry.facing) if entry.facing else maze.given_facing
            )
        yield maze


def _most_moves(maze: Maze, entry: _Maze, passes: _Pass, place: int) -> int | None:
    shortest = Flood(maze.map, maze.outline.goals).number(*maze.outline.start)
    most = entry.most_moves or passes.most_moves
    if shortest is not None and most and most < shortest:
        key = ("maze", place, "most_moves") if entry.most_moves else ("pass", "most_moves")
        raise _Problem(key, f"Nobody could pass: {maze.name} needs {shortest} moves.")
    if shortest is None or not passes.times_shortest:
        return most
    allowed = int(shortest * passes.times_shortest + 1e-9)
    return min(allowed, most or allowed)


def _line_of(key: Key, text: str) -> int:
    """Where that key is given or, if it is not, the table that lacks it.

    The parser keeps no places, so this looks for the shortest part of the file that has the key.
    """
    lines = _LONG_TEXT.sub(
        lambda found: found[1] + "\n" * found[0].count("\n") + found[1], text
    ).split("\n")
    starts = [n for n, line in enumerate(lines) if _STATEMENT.match(line)]

    def depth_before(line: int) -> int | None:
        """How much of the key is above that line. None if the line is inside a value."""
        try:
            within: Any = tomllib.loads("\n".join(lines[:line]) + "\n")
        except tomllib.TOMLDecodeError:
            return None
        depth = 0
        with suppress(LookupError, TypeError):
            for part in key:
                within, depth = within[part], depth + 1
        return depth

    def statement_at(place: int) -> tuple[int, int]:
        """The line of the statement that holds `starts[place]`, and the depth before it."""
        depths = ((line, depth_before(line)) for line in starts[place::-1])
        return next(((line, depth) for line, depth in depths if depth is not None), (0, 0))

    whole = depth_before(len(lines)) or 0
    after = bisect_left(range(len(starts)), whole, key=lambda place: statement_at(place)[1])
    return statement_at(after - 1)[0] + 1 if after else 1
