"""Mazes written as data in a program: JSON, or a list in Python and the languages like it.

The text is only scanned for brackets, quotes and numbers. Nothing in it is ever run.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from mazebot_sim.mazes.formats import blocks, drawing
from mazebot_sim.mazes.formats.symbols import BLANK
from mazebot_sim.mazes.formats.text import LIMIT, FormatError, Line, as_symbol, split_lines
from mazebot_sim.mazes.layout import MAX_SIDE

_TOKEN = re.compile(
    r"""(?P<comment>\#[^\n]*|//[^\n]*|/\*[^\n]*?\*/)
    |(?P<long>[rR]?(?:\"{3}(?s:.*?)(?:\"{3}|\Z)|'{3}(?s:.*?)(?:'{3}|\Z)))
    |(?P<string>[rR]?(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'))
    |(?P<numbers>[\[({][0-9][0-9.,\s]*+[\])}]|[\[({]\s++[0-9][0-9.,\s]*+[\])}])
    |(?P<open>(?:list)?[\[({])|(?P<close>[\])}])|(?P<comma>,)
    |(?P<word>-?[\w.]+)|(?P<other>[^\s\w\[\](){},"'\#/]+|\S)""",
    re.VERBOSE,
)
_NO_NAME = re.compile(r"-?[0-9.]+|null|none|nan|inf(inity)?", re.IGNORECASE)
_HALF_QUOTED = re.compile(r"""#[^"']*["'],?\s*""")  # a row of walls that has lost its first quote
_END = re.compile(
    r"""\b(start|goal|end|exit|entry|entrance|finish)\w{0,9}["']?"""
    r"""(?:\s*[:=]\s*[\[({]\s*(?:"\w+":\s*)?\d|(?: at)?[ \t:=,(]++\d{1,4}[ ,;]+\d{1,4}\b)""",
    re.IGNORECASE,
)
_MOST_TOKENS = 2 * MAX_SIDE * (MAX_SIDE + 2) + 10_000
_DEEPEST = 50


class Literal(NamedTuple):
    first_line: int
    last_line: int
    lines: list[Line]
    is_prose: bool = False  # a string of several lines, which may hold a title too


class _Item(NamedTuple):
    line: int
    value: "str | list[str]"  # a list is a row of cells


@dataclass
class _Bracket:
    line: int
    items: list[_Item] = field(default_factory=list)
    flaw: int = 0  # the line of anything in it but plain data


def find_literals(text: str, walls: str) -> list[Literal]:
    """The lists and long strings that look like mazes, in order."""
    if not re.search(r"""[\[({]\s*[\d"'\[({#/ltfTF]|\"{3}|'{3}|\\n""", text):
        return []
    found = [each for each in _scan(text) if _is_maze(each, walls)]
    return sorted(found, key=lambda each: each.first_line)


def stated_ends(text: str) -> dict[str, int]:
    """The line on which the file gives numbers for the start, and for the goal."""
    ends = {}
    for match in _END.finditer(text):
        end = "start" if match[1].lower() in ("start", "entry", "entrance") else "goal"
        if end not in ends:
            ends[end] = text.count("\n", 0, match.start()) + 1
    return ends


def _scan(text: str) -> Iterator[Literal]:
    stack, line, scanned = [_Bracket(0)], 1, 0
    printed: list[_Item] = []  # rows that stand by themselves, as from print(row)
    for count, token in enumerate(_TOKEN.finditer(text)):
        line += text.count("\n", scanned, token.start())
        scanned, kind, inner = token.start(), token.lastgroup, stack[-1]
        if count > _MOST_TOKENS or (len(stack) > 1 and len(inner.items) > 8 * MAX_SIDE):
            raise FormatError(f"this list is too long: {LIMIT}", f"line {line}")
        value = None
        if kind == "open" and len(stack) < _DEEPEST:
            stack.append(_Bracket(line))
        elif kind == "close" and len(stack) > 1:
            stack.pop()
            value = _as_row(inner)
            if value is None:
                yield from _as_grid(inner, line)
                stack[-1].flaw = stack[-1].flaw or line
        elif kind == "numbers":
            value = token[0][1:-1].replace(",", " ").split(None, MAX_SIDE + 1)
        elif kind in ("string", "long"):
            value = _unquoted(token[0], 3 if kind == "long" else 1)
            if "\n" in value.strip():
                last = line + token[0].count("\n")
                lines = split_lines(value, line + ("\\\n" in token[0][:6]))
                yield Literal(line, last, lines, is_prose=True)
        elif kind == "word":
            value = as_symbol(token[0])
            if len(value) > 1 and not _NO_NAME.fullmatch(value):
                inner.flaw = inner.flaw or line
        elif kind == "comment":
            if _HALF_QUOTED.fullmatch(token[0]):
                inner.flaw = inner.flaw or line
        elif kind != "comma":
            inner.flaw = inner.flaw or line

        if isinstance(value, list) and len(value) > MAX_SIDE:
            raise FormatError(f"this row is too long: {LIMIT}", f"line {line}")
        if value is not None and len(stack) > 1:
            stack[-1].items.append(_Item(line, value))
        elif isinstance(value, list) and _begins_line(text, token.end(), len(value)):
            printed.append(_Item(line, value))
    for _, group in groupby(enumerate(printed), lambda each: each[1].line - each[0]):
        rows = [item for _, item in group]
        if len(rows) > 1:
            yield from _as_grid(_Bracket(rows[0].line, rows), rows[-1].line)
    if len(stack) > 1:
        for grid in _as_grid(stack[-1], line):
            if len(grid.lines) > 1 and _is_maze(grid, ""):
                raise FormatError("this list has no closing bracket", f"line {grid.first_line}")


def _begins_line(text: str, end: int, cells: int) -> bool:
    """Is the row of so many cells that ends here the first thing on its line?"""
    nearest = max(0, end - 8 * cells - 80)
    return text[max(text.rfind("\n", nearest, end) + 1, nearest) : end].lstrip()[:1] in "[({"


def _unquoted(token: str, quotes: int) -> str:
    body = token.lstrip("rR")[quotes:-quotes]
    if token[0] in "rR":
        return body
    escapes = r'(?:\\u[0-9a-fA-F]{4})+|\\[nt\\/"]'
    body = body.replace("\\\n", "").replace("\\r", "")
    return re.sub(escapes, lambda escape: json.loads(f'"{escape[0]}"'), body)


def _as_row(bracket: _Bracket) -> "str | list[str] | None":
    """A list of single cells, or the string in list("#..#")."""
    values = [item.value for item in bracket.items if isinstance(item.value, str)]
    if bracket.flaw or not values or len(values) < len(bracket.items):
        return None
    if len(values) == 1 and len(values[0]) > 1:
        return values[0]
    return values if 2 * sum(len(value) <= 1 for value in values) > len(values) else None


def _as_grid(bracket: _Bracket, last_line: int) -> Iterator[Literal]:
    items = bracket.items
    strings = [item.value.rstrip("\n") for item in items if isinstance(item.value, str)]
    if not items or (bracket.flaw and len(items) < 3):
        return
    if len(strings) < len(items):
        texts = [_spaced(item.value) for item in items]
    elif len(set(map(len, strings))) > 1 or _is_drawn_or_spaced(strings):
        texts = strings
    else:  # within quotes a space is a cell, wherever it stands
        texts = [each.replace(" ", BLANK) for each in strings]
    lines = [
        Line(
            item.line, len(text) - len(text.lstrip()), text.strip(), verbatim=False, is_quoted=True
        )
        for item, text in zip(items, texts, strict=True)
    ]
    grid = Literal(bracket.line, last_line, [line for line in lines if line.text])
    if not bracket.flaw:
        yield grid
    elif sum(len(item.value) > 2 for item in items) > 2 and _is_maze(grid, ""):
        cause = "a maze in a program must be plain data, since the program is never run"
        raise FormatError(cause, f"line {bracket.flaw}")


def _is_drawn_or_spaced(rows: list[str]) -> bool:
    return any("|" in row for row in rows) or not any(row[1::2].strip() for row in rows)


def _spaced(cells: "str | list[str]") -> str:
    symbols = {cell: as_symbol(cell).replace(" ", BLANK) for cell in set(cells)}
    between = "," if any(len(symbol) > 1 for symbol in symbols.values()) else " "
    return between.join(map(symbols.__getitem__, cells))


def _is_maze(literal: Literal, walls: str) -> bool:
    texts = [line.text.replace(",", " ") for line in literal.lines]
    alike = sum(blocks.resembles(text, walls) or drawing.resembles(text) for text in texts)
    return 2 * alike > len(texts) and (not literal.is_prose or alike > 1)
