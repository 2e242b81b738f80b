"""From the rows of a grid to its cells. A space may stand between cells, or be a cell of floor."""

import re
from collections import Counter
from itertools import pairwise

from mazebot_sim.mazes.formats.ends import Draft, border_gaps
from mazebot_sim.mazes.formats.symbols import (
    BLANK,
    MARKS,
    USUAL,
    Marks,
    Table,
    find_walls,
    table_for,
)
from mazebot_sim.mazes.formats.text import Line, as_symbol, check_size, naming
from mazebot_sim.mazes.layout import MAX_SIDE, Layout

Rows = list[tuple[Line, str]]  # each line, and its cells as one character each

_MOST_GOALS = 12  # of a contest maze
_LEAST_DOUBLED = 6  # characters: a narrower maze could be all pairs by chance


def read_grid(lines: list[Line], named: str | None, table: Table = USUAL) -> Draft:
    """Every one of these lines is a row. `named` is the user's list of wall symbols."""
    longest = max(len(squeeze(line.text)) for line in lines)
    if max(longest // 2, len(lines)) > MAX_SIDE:  # a cell may be written twice
        check_size(longest, len(lines), lines[0])
    rows, remarks = _cut(lines, named or "")
    width, height = len(rows[0][1]), len(rows)
    check_size(width, height, lines[0])
    table = table_for(rows, table)
    walls, doubts = find_walls(rows, table, named)

    blocks, marks = set(), Marks()
    marking = set(table.starts + table.goals) - walls
    line_of_row = {}
    for y, (line, cells) in zip(reversed(range(height)), rows, strict=True):
        line_of_row[y] = line.number
        blocks.update((x, y) for x, symbol in enumerate(cells) if symbol in walls)
        if marking.intersection(cells):
            for x, symbol in enumerate(cells):
                if symbol in marking:
                    marks.add((x, y), symbol, line)
    is_ours = all(set(cells) <= set("#.SGEsge") for _, cells in rows)
    if len(marks.goals) > (_MOST_GOALS if is_ours else 1) and not named:
        doubts.append(f"{len(marks.goals)} cells are marked as goals. If not, give --walls CHARS")
    layout = Layout(width, height, blocks=blocks, line_of_row=line_of_row)
    draft = Draft(layout, marks.start, marks.goals, border_gaps(layout), is_ours=is_ours)
    return draft.remarking(*remarks, *doubts)


def squeeze(text: str) -> str:
    return "".join(text.split())


def writes_floor(lines: list[Line], named: str) -> bool:
    """Has the floor a symbol of its own? If not, it is the spaces."""
    used = set().union(*(line.text for line in lines))
    if not named:
        return not used.isdisjoint(f".0{BLANK}")
    return " " not in named and bool(used.difference(named, USUAL.starts, USUAL.goals, " "))


def line_spacing(lines: list[Line]) -> int:
    """1, or more in a file that has a blank line after every line."""
    return max(1, min((b.number - a.number for a, b in pairwise(lines)), default=1))


def _cut(lines: list[Line], named: str) -> tuple[Rows, list[str]]:
    for line in lines:
        fields = re.split("[,;]", line.text)
        if len(fields) > 1 and not set(named) & set(",;"):
            odd = max(map(as_symbol, fields), key=len)
            raise line.fault(f"{odd[:20]!r} is not a cell: each is one symbol, such as 1 or 0")
    lines = _without_row_numbers(lines)
    rows = [(line, squeeze(line.text)) for line in lines]
    width = Counter(len(cells) for _, cells in rows).most_common(1)[0][0]
    ragged = next(((line, cells) for line, cells in rows if len(cells) != width), None)
    has_spaces = any(" " in line.text or line.indent != lines[-1].indent for line in lines)
    if not writes_floor(lines, named) and (has_spaces or any(e.blank_above for e in lines[1:])):
        return _cut_by_column(lines)
    if ragged and len({len(line.text) for line in lines}) == 1 and not _is_spaced(rows):
        rows, remarks = _cut_by_column(lines)
        return rows, ["spaces are taken as floor too", *remarks]
    if ragged:
        find_walls(rows, USUAL, named)  # a stray character is the likelier cause
        cause = f"ragged row: its length is {len(ragged[1])}, not {width} cells like the others"
        symbols = set().union(*(cells for _, cells in rows)).difference(MARKS)
        if len(symbols) == 1 and has_spaces:
            symbol = symbols.pop()
            cause += f". If {symbol} is the wall and spaces are floor, give --walls {symbol}"
        raise ragged[0].fault(cause)
    return rows, _passing_over(_blank_lines(lines))


def _is_spaced(rows: Rows) -> bool:
    return 2 * sum(" ".join(cells) == line.text for line, cells in rows) > len(rows)


def _without_row_numbers(lines: list[Line]) -> list[Line]:
    firsts = [line.text.partition(" ")[0] for line in lines]
    counts = [str(count) for count in range(len(lines) + 1)]
    if len(lines) < 3 or firsts not in (counts[:-1], counts[1:], counts[-2::-1]):
        return lines
    cut = [line._replace(text=line.text.partition(" ")[2], verbatim=False) for line in lines]
    return cut if all(line.text for line in cut) else lines


def _blank_lines(lines: list[Line]) -> dict[int, range]:
    """By the place of the row below them."""
    spacing = line_spacing(lines)
    return {
        place: range(above.number + spacing, below.number, spacing)
        for place, (above, below) in enumerate(pairwise(lines), 1)
        if below.number - above.number > spacing and not below.is_quoted
    }


def _passing_over(blanks: dict[int, range]) -> list[str]:
    numbers = [gap.start for gap in blanks.values()]
    if not numbers:
        return []
    return [f"the rows above and below the break at {naming(numbers)} are taken as one maze"]


def _cut_by_column(lines: list[Line]) -> tuple[Rows, list[str]]:
    """Spaces are floor, and editors trim them, so a short row ends in floor."""
    first, others = lines[0], lines[1:] or lines
    margin = min(line.indent for line in others)
    if first.indent < margin and len(first.text) == max(len(line.text) for line in others):
        lines = [first._replace(indent=margin, verbatim=False), *lines[1:]]  # lost in pasting
    margin = min(line.indent for line in lines)
    texts = [" " * (line.indent - margin) + line.text for line in lines]
    width = max(map(len, texts))
    check_size(width // 2, len(lines), first)

    remarks = []
    is_walled = 4 * sum(text[0] != " " and len(text) == width for text in texts) >= 3 * len(texts)
    if not is_walled and len({line.length for line in lines}) == 1:
        width = first.length - margin
    elif short := [e.number for e in lines if e.length < margin + width]:
        remarks.append(f"short rows are taken to end in floor: {naming(short)}")
    if margin and not is_walled:
        remarks.append("the spaces that begin every row are taken as a margin, not as floor")
    rows = [(line, text.ljust(width)) for line, text in zip(lines, texts, strict=True)]

    # A blank line is a row of floor, unless it is too short for one and would breach the walls.
    blanks, filled = _blank_lines(lines), []
    for place, numbers in reversed(list(blanks.items())):
        if lines[place].blank_above >= margin + width or not is_walled:
            check_size(1, len(rows) + len(numbers), first)
            rows[place:place] = [(Line(number, 0, ""), " " * width) for number in numbers]
            filled += blanks.pop(place)
    if first.blank_above == margin + width and not is_walled:
        rows.insert(0, (Line(first.number - 1, 0, ""), " " * width))
        filled.append(first.number - 1)
    if lines[-1].blank_below == margin + width and not is_walled:
        rows.append((Line(lines[-1].number + 1, 0, ""), " " * width))
        filled.append(lines[-1].number + 1)
    if filled:
        remarks.append(f"a blank line is taken as a row of floor: {naming(filled)}")
    return _narrowed(rows, remarks), remarks + _passing_over(blanks)


def _narrowed(rows: Rows, remarks: list[str]) -> Rows:
    """Cells may be set a space apart, or each be written twice to make it look square."""
    if not any(cells[1::2].strip() for _, cells in rows):
        return [(line, cells[::2]) for line, cells in rows]
    width = len(rows[0][1])
    if width % 2 or width < _LEAST_DOUBLED:
        return rows
    marks = USUAL.starts + USUAL.goals
    halved = []
    for line, cells in rows:
        pairs = [cells[x : x + 2] for x in range(0, width, 2)]
        if any(pair[0] != pair[1] and pair.strip() not in list(marks) for pair in set(pairs)):
            return rows
        halved.append((line, "".join(map(max, pairs))))
    remarks.append("each pair of characters is taken as one cell")
    return halved
