"""Blocks: one symbol for each cell, north on top. This finds the rows among the other lines."""

import re
from collections import Counter
from dataclasses import replace
from itertools import takewhile

from mazebot_sim.mazes.formats.ends import Draft, ends_in_numbers
from mazebot_sim.mazes.formats.grid import line_spacing, read_grid, squeeze, writes_floor
from mazebot_sim.mazes.formats.symbols import KNOWN, WORD, has_words
from mazebot_sim.mazes.formats.text import NO_MAZE, FormatError, Line, naming, without_notes
from mazebot_sim.mazes.layout import Layout

_CELLS = re.compile(f"[{re.escape(KNOWN)}]+")
_UNDERLINE = re.compile(r"""[-=_*~`"']+""")
_COLUMN_NAMES = re.compile(r"0?12(3\d*)?|ABC[D-Z]*|(?i:xynesw)")
_NUMBERED_COLUMN = re.compile(r'"?([A-Za-z]{1,2}\d+)?"?')
_ENDS = re.compile(r"(?=.*[2-9])\d{1,4}([ ,;]+\d{1,4}){3}")
_FIGURES = re.compile(r"(\d{1,4})[ ,;x]+(\d{1,4})|(\d\d?|100|(?=.*[2-9])\d{3,4})")


def resembles(text: str, walls: str = "", known: str = KNOWN, share: float = 0.5) -> bool:
    """Is this much of it in `known` symbols?"""
    cells = squeeze(text)
    if has_words(text, walls):
        return False
    count = sum(cells.count(symbol) for symbol in set(cells).intersection(known))
    return count >= share * len(cells) or not set(walls).isdisjoint(cells)


def is_row(text: str, walls: str = "") -> bool:
    """Surely a row, and not a size, a rule or the # of an empty comment."""
    return text != "#" and not _FIGURES.fullmatch(text) and resembles(text, walls, share=0.8)


def is_border(text: str) -> bool:
    """One symbol over and over, as along the top of a maze in letters that we do not know."""
    cells = squeeze(text)
    return len(cells) > 2 and len(set(cells)) == 1 and not _UNDERLINE.fullmatch(cells)


def read(lines: list[Line], walls: str | None) -> Draft:
    sieve = _Sieve(lines, walls or "")
    rows = sieve.rows()
    draft = read_grid(rows, walls)
    layout = replace(draft.layout, has_notes=len(rows) < len(lines))
    is_tiny = min(layout.width, layout.height) < 3 and not draft.goals - {draft.start or (0, 0)}
    if layout.has_notes and is_tiny and (draft.is_ours or len(rows) == 1):
        raise lines[0].fault(NO_MAZE)  # a lone "..." or "G" in some other kind of document
    notes = [line for line in lines if not rows[0].number <= line.number <= rows[-1].number]
    draft = draft._replace(layout=layout, numbered_ends=ends_in_numbers(notes, layout))
    if doubted := sieve.doubted(rows, layout):
        return draft.remarking(f"left out, as no row of the maze: {naming(doubted)}")
    return draft


def write(layout: Layout) -> bytes:
    if layout.start in layout.goals and layout.start != (0, 0):
        raise FormatError(f"blocks cannot mark {layout.start} as both the start and a goal")
    symbols = dict.fromkeys(layout.blocks or (), "#")
    symbols[layout.start] = "S"
    symbols |= dict.fromkeys(layout.goals, "G")
    rows = (
        " ".join(symbols.get((x, y), ".") for x in range(layout.width)) + "\n"
        for y in reversed(range(layout.height))
    )
    return "".join(rows).encode()


class _Sieve:
    """Tells the rows from a title, a size, a heading for each column, and notes."""

    def __init__(self, lines: list[Line], walls: str) -> None:
        self._lines, self._walls = lines, walls
        likely = [line for line in lines if is_row(line.text, walls)]
        likely = likely or [line for line in lines if resembles(line.text, walls)]
        clean = [line for line in likely if set(line.text) <= set(KNOWN + walls)]
        likely = likely if walls else clean or likely
        self._counts_spaces = not writes_floor(likely, walls)
        # The width that most rows have, so that the odd one out gets the blame.
        widths = Counter(self._size(line.text) for line in likely)
        self._width = widths.most_common(1)[0][0] if widths else 1
        mixed = [line.text for line in likely if len(set(squeeze(line.text))) > 1]
        whole = [text for text in mixed if self._counts_spaces or self._size(text) == self._width]
        self._used = set().union(*whole)
        self._allowed = set(KNOWN + walls) | (self._used if walls else set())

    def rows(self) -> list[Line]:
        rows = without_notes(self._without_comment_spacers(), self._is_sound, self._is_damaged)
        if len(rows) > 2:  # a banner of walls, set apart from the maze
            spacing = line_spacing(rows)
            if rows[1].number - rows[0].number > spacing and self._is_banner(rows[0].text):
                rows = rows[1:]
            if rows[-1].number - rows[-2].number > spacing and self._is_banner(rows[-1].text):
                rows = rows[:-1]
        return rows

    def doubted(self, rows: list[Line], layout: Layout) -> list[int]:
        """The lines left out that could have been rows, or could give the start and the goal."""
        first = self._lines.index(rows[0])
        after = first + len(rows)
        beside = self._lines[max(0, first - 1) : first] + self._lines[after : after + 1]

        def is_doubted(line: Line) -> bool:
            if figures := _FIGURES.fullmatch(line.text):
                sides = {int(figure) for figure in figures.groups() if figure}
                if sides <= {layout.width, layout.height}:
                    return False
                if figures[2] or "0" in self._used:
                    return True
            cells = squeeze(line.text)
            if line in beside and self._width in (self._size(line.text), len(cells)):
                return not _COLUMN_NAMES.fullmatch(cells)
            if _UNDERLINE.fullmatch(line.text):
                return False
            if line in beside and 2 * len(cells) > self._width and not has_words(line.text):
                return True
            return is_row(line.text, self._walls) or is_border(line.text)

        left_out = self._lines[:first] + self._lines[after:]
        return [line.number for line in left_out if is_doubted(line)]

    def _size(self, text: str) -> int:
        if "," in text or ";" in text:
            return len(re.split("[,;]", text))
        return len(text if self._counts_spaces else squeeze(text))

    def _is_sound(self, text: str) -> bool:
        if _FIGURES.fullmatch(text) and not self._used <= set("01 "):
            return False
        return (
            set(text) <= self._allowed
            and self._size(text) == self._width
            and not has_words(text, self._walls)
        )

    def _is_damaged(self, text: str) -> bool:
        cells = squeeze(text)
        fields = re.split("[,;]", cells)
        is_near = abs(self._size(text) - self._width) <= 1
        singles = sum(len(field) == 1 for field in fields)
        if is_near and singles > max(1, len(fields) / 2):  # a spreadsheet's row, with an odd cell
            return not _COLUMN_NAMES.fullmatch("".join(fields))
        if _ENDS.fullmatch(text) and not is_near:
            return False
        if has_words(text, self._walls):  # a note, unless a whole row stands beside the words
            bare = WORD.sub("|", text)
            runs = _CELLS.findall(bare if self._counts_spaces else squeeze(bare))
            return any(
                len(run.strip()) >= max(self._width, 2) and not run.isdigit() for run in runs
            )
        if _UNDERLINE.fullmatch(cells) and self._used.isdisjoint(cells):
            return False
        if _COLUMN_NAMES.fullmatch("".join(fields)) or _FIGURES.fullmatch(text):
            return False
        if len(fields) > 1 and all(map(_NUMBERED_COLUMN.fullmatch, fields)):
            return False
        if self._size(text) == self._width or (is_border(text) and (is_near or not self._used)):
            return True
        known = "#.SGsg" + "".join(self._used.intersection(KNOWN)) if self._used else KNOWN
        return resembles(text, self._walls, known)

    def _is_banner(self, text: str) -> bool:
        return len(set(text)) == 1 and self._size(text) != self._width

    def _without_comment_spacers(self) -> list[Line]:
        """In a heading of # comments, a # by itself is an empty line, not a row of one block."""
        lines = self._lines
        heading = list(takewhile(lambda line: line.text == "#" or has_words(line.text), lines))
        comments = [line for line in heading if line.text != "#"]
        if not any(line.text[0] == "#" for line in comments) or self._width == 1:
            return lines
        return comments + lines[len(heading) :]
