"""From a file's bytes to a layout. The content says which format it is in, never the name."""

import re
from collections.abc import Callable, Mapping, Set
from functools import partial
from typing import Any, NamedTuple

from mazebot_sim.mazes.formats import (
    binary,
    blocks,
    drawing,
    moving_ai,
    num,
    pixels,
    underscores,
)
from mazebot_sim.mazes.formats.ends import Draft, settle_ends
from mazebot_sim.mazes.formats.grid import read_grid, squeeze, writes_floor
from mazebot_sim.mazes.formats.literals import Literal, find_literals, stated_ends
from mazebot_sim.mazes.formats.sections import Section, find_sections
from mazebot_sim.mazes.formats.settings import take_settings, with_settings
from mazebot_sim.mazes.formats.text import (
    LIMIT,
    NO_MAZE,
    FormatError,
    Line,
    decode,
    naming,
    split_lines,
)
from mazebot_sim.mazes.layout import MAX_SIDE, Cell, Layout, Seeks

MAX_BYTES = 51_000_000  # the largest picture, not compressed
_MOST_TEXT_BYTES = 10_000_000  # a drawing of the largest maze takes 8.4 MB
_WALL_BITS = re.compile(r"1[0-5]|(0x)?0?[0-9a-f]", re.IGNORECASE)
_MOST_LINES = 20_000  # of any format but num and JSON, which may give a line to each cell


class Choices(NamedTuple):
    """What the user has said about a file."""

    start: Cell | None = None
    goals: Set[Cell] = frozenset()
    settings: Mapping[str, Any] = {}  # over those of the file
    walls: str | None = None
    which: int | None = None  # from 1
    seeks: Seeks | None = None


class _Found(NamedTuple):
    line: int
    read: Callable[[], Draft]


def read_layout(data: bytes, choices: Choices) -> Layout:
    draft = read_draft(data, choices)
    given = {"start": choices.start or draft.start, "goal": choices.goals or draft.goals}
    for end, line in draft.numbered_ends.items():
        if not given[end] and not (choices.seeks == "exit" and end == "goal"):
            raise FormatError(
                f"the {end} is given in numbers, which could be row and column or x and y. "
                "Give --start X,Y and --goal X,Y, counting from the bottom left",
                f"line {line}",
            )
    layout = settle_ends(draft, choices.start, choices.goals, choices.seeks)
    return with_settings(layout, {**draft.settings, **choices.settings})


def read_draft(data: bytes, choices: Choices) -> Draft:
    """What the file itself says."""
    is_picture = pixels.resembles(data)
    if len(data) > (MAX_BYTES if is_picture else _MOST_TEXT_BYTES):
        raise FormatError(
            f"the file is too large: {LIMIT}, in {_MOST_TEXT_BYTES // 10**6} MB of text"
        )
    settings, ends = {}, {}
    if is_picture:
        from mazebot_sim.mazes.formats import picture

        found = [_Found(0, partial(picture.read, data))]
    elif binary.resembles(data):
        found = [_Found(0, partial(binary.read, data))]
    else:
        text, settings = take_settings(decode(data))
        found, ends = _find_in_text(text, choices.walls), stated_ends(text)

    draft = _choose(found, choices.which).read()
    if choices.walls and not draft.layout.line_of_row:
        draft = draft.remarking("--walls is not used, as this maze is no grid of symbols")
    return draft._replace(settings=settings, numbered_ends={**draft.numbered_ends, **ends})


def _choose(found: list[_Found], which: int | None) -> _Found:
    count = f"{len(found)} mazes" if len(found) > 1 else "one maze"
    if which is None and len(found) > 1:
        raise FormatError(
            f"a second maze begins here. The file has {count}, at "
            f"{naming(each.line for each in found)}: choose with --index 1 to {len(found)}",
            f"line {found[1].line}",
        )
    if which is not None and not 1 <= which <= len(found):
        raise FormatError(f"there is no maze {which}: --index counts from 1, and it has {count}")
    return found[(which or 1) - 1]


def _find_in_text(text: str, walls: str | None) -> list[_Found]:
    if not walls:
        _refuse_wall_bits(text)
    literals = find_literals(text, walls or "")
    # Two numbers to a row is a route or a list of directions, if there is anything else.
    wide = [each for each in literals if any(_cell_count(line) > 2 for line in each.lines)]
    if wide and not 2 < text.count("\n") <= _MOST_LINES:  # there is nothing else to look for
        return [found for each in wide for found in _in_literal(each, walls)]
    _refuse_the_oversized(text, walls or "")
    lines = split_lines(text)
    if not lines:
        raise FormatError("the file is empty", "line 1")
    if maps := moving_ai.split(lines):
        return [_Found(each[0].number, partial(moving_ai.read, each, walls)) for each in maps]
    if "_" in text and not walls and (drawn := underscores.split(lines)):
        return [_Found(each[0].number, partial(underscores.read, each)) for each in drawn]

    taken = {number for each in literals for number in range(each.first_line, each.last_line + 1)}
    sections = find_sections([line for line in lines if line.number not in taken], walls or "")
    if wide or (literals and not any(len(each.rows) > 1 for each in sections)):
        found = [found for each in wide or literals for found in _in_literal(each, walls)]
        found += [_in_section(each, walls) for each in sections if len(each.rows) > 2]
    else:
        sections = find_sections(lines, walls or "") if literals else sections
        found = [_in_section(each, walls) for each in sections]
    if not found:
        raise lines[0].fault(NO_MAZE)
    return sorted(found, key=lambda each: each.line)


def _refuse_the_oversized(text: str, walls: str) -> None:
    """At a glance, before any time goes on each line."""
    count = text.count("\n")
    if count > _MOST_LINES:
        ending = [line.text for line in split_lines(text[-20_000:])[1:]]
        cells = [num.cell_of(line) for line in ending if num.is_surely_num(line)]
        if len(cells) < 100 or count > 2 * MAX_SIDE**2:
            raise FormatError(f"{count} lines are too many: {LIMIT}")
        if max(int(place) for cell in cells for place in cell) >= MAX_SIDE:
            raise FormatError(f"its last cells are too far out: {LIMIT}")
    rows = text.split("\n")
    longest = max(rows, key=len)
    for line in split_lines(longest[: 50 * MAX_SIDE], rows.index(longest) + 1):
        most = MAX_SIDE if writes_floor([line], walls) else 2 * MAX_SIDE  # each may come twice
        is_row = blocks.is_row(line.text, walls) and not drawing.resembles(line.text)
        if is_row and len(squeeze(line.text)) > most + 4:  # a row may begin with its number
            raise line.fault(f"this row is too long: {LIMIT}")


def _refuse_wall_bits(text: str) -> None:
    """A number for each cell, whose bits are its walls."""
    rows = []
    for row in re.split(r"\n|\]\s*,", text[:20_000]):
        fields = re.sub(r"[\[\]{}(),;]", " ", row.rpartition("[")[2]).split()
        fields = list(fields[0]) if len(fields) == 1 else fields
        if len(fields) > 2 and all(map(_WALL_BITS.fullmatch, fields)):
            rows.append([field.lower() for field in fields])
    values = [value for row in rows for value in row if value not in ("0", "1")]
    is_grid = len(rows) > 1 and 2 * len(values) > sum(map(len, rows))
    if is_grid and len(set(values)) > 3 and 2 * len(rows) >= text[:20_000].strip().count("\n") - 4:
        raise FormatError(
            "these numbers look like wall bits, which each program orders in its own way. "
            "Write it as a drawing (o---o), or as num lines (x y N E S W)"
        )


def _cell_count(line: Line) -> int:
    return line.text.count(",") + 1 if "," in line.text else len(squeeze(line.text))


def _in_section(section: Section, walls: str | None) -> _Found:
    readers = {
        "drawing": drawing.read,
        "num": num.read,
        "blocks": partial(blocks.read, walls=walls),
    }
    return _Found(section.rows[0].number, partial(readers[section.kind], section.lines))


def _in_literal(literal: Literal, walls: str | None) -> list[_Found]:
    lines = literal.lines
    if literal.is_prose:
        return [_in_section(each, walls) for each in find_sections(lines, walls or "")]
    if "|" not in (walls or "") and 2 * sum(drawing.resembles(e.text) for e in lines) > len(lines):
        return [_Found(literal.first_line, partial(drawing.read, lines))]
    return [_Found(literal.first_line, partial(read_grid, lines, walls))]
