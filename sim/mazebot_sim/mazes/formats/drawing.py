"""Drawings of thin walls: lines of posts and lines of cells by turns, north on top."""

import re
from collections import Counter
from dataclasses import replace

from mazebot.maze.compass import EAST, NORTH
from mazebot_sim.mazes.formats.ends import Draft, ends_in_numbers, wall_gaps
from mazebot_sim.mazes.formats.symbols import MARKS, Marks, has_words
from mazebot_sim.mazes.formats.text import FormatError, Line, check_size, without_notes
from mazebot_sim.mazes.layout import Layout, Post, Wall

_POSTS = "oO+"
_UNKNOWN = ".:"
_WALL_AND_POSTS = re.compile(r"[oO+](-+)(?=[oO+])")
_POST_LINE = re.compile(r"[oO+](?=.*-)[-oO+.: ]*[oO+]")
_BARE_POSTS = re.compile(r"([oO+])(?: {2,}+\1)++")
_BETWEEN_GAPS = re.compile(f"[{MARKS}] +\\|[| ]* [{MARKS}]")
_STRAY = re.compile(f"[^-|{_POSTS}{_UNKNOWN}{MARKS} ]")
_GAP = (
    "the outer wall has a gap here. Leave one gap to go in by and one to go out by, "
    "or close it, or give --goal exit"
)


def resembles(text: str) -> bool:
    if has_words(text):
        return bool(re.match(r"([oO+]-+){2}", text))
    has_wall = "|" in (text[0], text[-1]) or re.search(r"[oO+]--|--[oO+]|\+-\+", text)
    return bool(has_wall or _BARE_POSTS.fullmatch(text) or _BETWEEN_GAPS.fullmatch(text))


def is_post_line(text: str) -> bool:
    return text[0] in _POSTS and "-" in text


def read(lines: list[Line]) -> Draft:
    body = without_notes(lines, _POST_LINE.fullmatch, resembles)
    # Cells are usually four characters apart, but drawings from elsewhere use three or more.
    dashes = Counter(len(run) for line in body for run in _WALL_AND_POSTS.findall(line.text))
    pitch = dashes.most_common(1)[0][0] + 1 if dashes else 4
    posts = [line for line in body if is_post_line(line.text)] or body
    length = Counter(len(line.text) for line in posts).most_common(1)[0][0]
    width, height = (length - 1) // pitch, len(body) // 2
    check_size(width, height, body[0])
    body = _with_open_ends(body, length, posts[-1].indent)
    _check_shape(body, length, pitch)

    reader = _Reader(width, height, pitch)
    for count, line in enumerate(body):
        read_line = reader.read_cells if count % 2 else reader.read_posts
        read_line(line, height - 1 - count // 2)
    frame, marks = Layout(width, height), reader.marks
    gaps = wall_gaps(frame, reader.outer)
    ends = {marks.start, *marks.goals} - {None}
    has_spare = any(ends.isdisjoint(side[:2] for side in gap) for gap in gaps)
    is_stray = has_spare and len(gaps) != 2 and (len(gaps) > 2 or len(ends) != 1)
    notes = [line for line in lines if not body[0].number <= line.number <= body[-1].number]
    layout = replace(
        frame,
        walls=reader.walls,
        unknown=reader.unknown,
        no_posts=reader.no_posts,
        has_notes=bool(notes),
    )
    return Draft(
        layout,
        marks.start,
        marks.goals,
        gaps,
        is_contest=True,
        stray_gap=reader.first_gap if is_stray else None,
        numbered_ends=ends_in_numbers(notes, layout),
    )


def write(layout: Layout) -> bytes:
    def wall(x: int, y: int, direction: int, symbol: str) -> str:
        if layout.stands((x, y, direction)):
            return symbol
        return ("." if (x, y, direction) in layout.unknown else " ").center(len(symbol))

    def marks(x: int, y: int) -> str:
        return ("S" * ((x, y) == layout.start) + "G" * ((x, y) in layout.goals)).center(3)

    def post(x: int, y: int) -> str:
        return " " if (x, y) in layout.no_posts and 0 < x < layout.width else "o"

    def posts(y: int) -> str:
        return "o" + "".join(wall(x, y - 1, NORTH, "---") + post(x + 1, y) for x in columns)

    columns = range(layout.width)
    lines = [posts(layout.height)]
    for y in reversed(range(layout.height)):
        cells = "".join(marks(x, y) + wall(x, y, EAST, "|") for x in columns)
        lines += [wall(-1, y, EAST, "|") + cells, posts(y)]
    return "".join(line + "\n" for line in lines).encode()


def _with_open_ends(body: list[Line], length: int, margin: int) -> list[Line]:
    """Put back the spaces of a gap in the west or the east wall."""

    def restored(line: Line) -> Line:
        text = " " * (line.indent - margin) + line.text
        is_open = line.indent > margin or not text.endswith("|") or len(text) < length - 1
        if len(line.text) < length and len(text) <= length and is_open:
            return line._replace(indent=margin, text=text.ljust(length))
        return line

    return [line if line.text[0] in _POSTS else restored(line) for line in body]


def _check_shape(body: list[Line], length: int, pitch: int) -> None:
    for count, line in enumerate(body):
        if stray := _STRAY.search(line.text):
            raise line.stray(stray.start(), "a drawing has posts o or +, walls --- and |, S and G")
        if count % 2 == (line.text[0] in _POSTS) and line.text[0] in _POSTS + "|":
            wanted = "cells, beginning with |" if count % 2 else "posts, beginning with o or +"
            raise line.fault(f"expected a line of {wanted}. Is a line missing, or one too many?")
        if len(line.text) != length:
            is_open = count % 2 and (line.text[0] != "|" or line.text[-1] != "|")
            raise line.fault(
                f"ragged row: its length is {len(line.text)} characters, not {length} like the "
                f"others{'. The outer wall needs a | at each end' if is_open else ''}"
            )
    if len(body) % 2 == 0 or len(body) == 1:
        raise body[-1].fault("the drawing stops short: it must end with the south wall")
    if length <= pitch or length % pitch != 1:
        raise body[0].fault(f"the posts must stand {pitch} characters apart, with one at each end")


class _Reader:
    def __init__(self, width: int, height: int, pitch: int) -> None:
        self.width, self.height, self.pitch = width, height, pitch
        self.walls: set[Wall] = set()
        self.unknown: set[Wall] = set()
        self.outer: set[Wall] = set()
        self.no_posts: set[Post] = set()
        self.first_gap: FormatError | None = None
        self.marks = Marks()

    def read_posts(self, line: Line, y: int) -> None:
        """The line along the north of row y."""
        for index in range(0, len(line.text), self.pitch):
            if line.text[index] not in _POSTS + " ":  # some leave out the post in the goal
                raise line.stray(index, "a post, o or +, belongs here")
            if line.text[index] == " ":
                self.no_posts.add((index // self.pitch, y + 1))
        for x in range(self.width):
            index = x * self.pitch + 1
            symbols = line.text[index : index + self.pitch - 1]
            is_wall = set(symbols) == {"-"}
            if not is_wall and symbols.strip(_UNKNOWN + " "):
                wall = "-" * len(symbols)
                raise line.fault(f"{symbols!r} is neither a wall ({wall}) nor an opening", index)
            if y in (-1, self.height - 1):
                self._read_outer((x, y, NORTH), is_wall, line, index)
            elif symbols.strip():
                (self.walls if is_wall else self.unknown).add((x, y, NORTH))

    def read_cells(self, line: Line, y: int) -> None:
        for index, symbol in enumerate(line.text):
            x, offset = divmod(index, self.pitch)
            if offset:
                if symbol in MARKS:
                    self.marks.add((x, y), symbol, line)
                elif symbol != " ":
                    raise line.stray(index, "only S or G may stand inside a cell")
            elif symbol not in "| " + _UNKNOWN:
                raise line.stray(index, "a wall, |, or a space belongs here")
            elif x in (0, self.width):
                self._read_outer((x - 1, y, EAST), symbol == "|", line, index)
            elif symbol != " ":
                (self.walls if symbol == "|" else self.unknown).add((x - 1, y, EAST))

    def _read_outer(self, wall: Wall, stands: bool, line: Line, index: int) -> None:
        if stands:
            self.outer.add(wall)
        elif not self.first_gap:
            self.first_gap = line.fault(_GAP, index)
