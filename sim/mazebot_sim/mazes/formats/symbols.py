"""The one table of symbols, which serves every maze that is written as a grid of characters."""

import re
from typing import NamedTuple

from mazebot_sim.mazes.formats.text import Line, listed
from mazebot_sim.mazes.layout import Cell

BLANK = "\u00b7"  # a middle dot: floor, and what stands in for a space that must not be trimmed


class Table(NamedTuple):
    walls: str
    floor: str
    starts: str = ""
    goals: str = ""


USUAL = Table(walls="#*XW\u25881", floor=f".0 {BLANK}", starts="SAsa", goals="GEBFgebf")
MOVING_AI = Table(walls="@OTW", floor=".GS")
SMALL_WALLS = "xw"  # walls only where there are no others: among others they are slips

MARKS = USUAL.starts + USUAL.goals
KNOWN = "".join(USUAL) + SMALL_WALLS
WORD = re.compile(r"[^\W\d_]{3,}")
_ENOUGH_TO_TELL = 5000  # characters
_GOAL = re.compile(f"[{USUAL.goals}]")
_STUTTER = re.compile(r"(.)\1\1")


def has_words(text: str, walls: str = "") -> bool:
    """Is this prose? Letters that are cells make no word, and nor does a run such as TTT."""

    def is_word(run: str) -> bool:
        others = set(run).difference(KNOWN, walls)
        if _STUTTER.search(run) or (not others and not run.istitle()):
            return False
        if len(others) == 1 and set(run) & set(walls):
            return False  # the other letter is the floor
        return sum(letter not in "sgexo" for letter in run.lower()) >= 2

    return any(map(is_word, set(WORD.findall(text, 0, _ENOUGH_TO_TELL))))


def table_for(rows: list[tuple[Line, str]], table: Table) -> Table:
    """One F, and no other goal, is the finish. Several could be floor."""
    goals = [symbol for _, cells in rows for symbol in _GOAL.findall(cells)]
    if len(goals) == 1 or table is MOVING_AI:
        return table
    return table._replace(goals=table.goals.replace("F", "").replace("f", ""))


def find_walls(
    rows: list[tuple[Line, str]], table: Table, named: str | None
) -> tuple[set[str], list[str]]:
    """Which symbols of these rows are walls, and a remark for each that could be doubted."""
    used = set().union(*(cells for _, cells in rows))
    if named:
        walls = used & set(named)
        if not walls and len(used - set(table.starts + table.goals)) > 1:
            raise rows[0][0].fault(f"--walls names {_quoted(set(named))}, and the maze has none")
        unknown = used.difference(named, table.floor, table.starts, table.goals, "01")
        return walls, [f"{_subject(unknown)} taken as floor"] if unknown else []

    walls = used & set(table.walls) or (
        used & set(SMALL_WALLS) if table is not MOVING_AI else set()
    )
    strays = used.difference(walls, *table)
    if used & set("Bb") and used & set("GEge"):
        strays |= used & set("Bb")  # it is not the goal, and may stand for a block
    for line, cells in rows:
        if stray := strays.intersection(cells):
            raise line.stray(min(map(line.text.find, stray)), _expected(table))
    floor = used & set(table.floor)
    if not walls and len(floor) > 1 and table is not MOVING_AI:
        raise rows[0][0].fault(f"{_subject(floor)} both floor. Name the wall with --walls CHARS")
    if "1" in walls or (walls and "0" in floor) or (len(walls) > 1 and table is not MOVING_AI):
        other_way = "0" if walls == {"1"} else "CHARS"
        what = "a wall" if len(walls) == 1 else "walls"
        return walls, [f"{_subject(walls)} taken as {what}. If not, give --walls {other_way}"]
    return walls, []


class Marks:
    """Collects the start and the goals as a reader meets them."""

    def __init__(self) -> None:
        self.start: Cell | None = None
        self.goals: set[Cell] = set()
        self._start_line = 0

    def add(self, cell: Cell, symbol: str, line: Line) -> None:
        if symbol not in USUAL.starts:
            self.goals.add(cell)
        elif self.start:
            cause = f"two starts: there is already one on line {self._start_line}"
            raise line.fault(cause, line.text.rfind(symbol))
        else:
            self.start, self._start_line = cell, line.number


def _expected(table: Table) -> str:
    meanings = (
        f"{' '.join(s for s in symbols if not s.islower() and s not in (' ', BLANK))} ({meaning})"
        for symbols, meaning in zip(table, ("wall", "floor", "start", "goal"), strict=True)
        if symbols
    )
    return f"a cell is {', '.join(meanings)}. Name other walls with --walls CHARS"


def _quoted(symbols: set[str]) -> str:
    return listed(map(repr, sorted(symbols)))


def _subject(symbols: set[str]) -> str:
    return f"{_quoted(symbols)} {'is' if len(symbols) == 1 else 'are'}"
