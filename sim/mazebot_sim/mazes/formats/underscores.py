"""Thin walls in underscores and bars, as many short generators print them.

 _ _ _
| |_  |     Under the roof, each line is a row of cells: an underscore is a cell's
|_ _|_|     south wall. This reader redraws it with posts, for the reader of drawings.
"""

import re
from collections import Counter
from math import gcd

from mazebot_sim.mazes.formats import drawing
from mazebot_sim.mazes.formats.ends import Draft
from mazebot_sim.mazes.formats.symbols import MARKS
from mazebot_sim.mazes.formats.text import Line

_ROOF = re.compile(r"[_. ]*_[_. ]*")
_WIDEST_CELL = 4  # characters


def split(lines: list[Line]) -> list[list[Line]]:
    """The lines of each such maze in the file, from its roof."""
    mazes: list[list[Line]] = []
    maze = None
    for line in lines:
        if _ROOF.fullmatch(line.text) and not (maze and maze[1:] and not _has_floor(maze)):
            mazes.append(maze := [line])
        elif maze and ("|" in line.text or _ROOF.fullmatch(line.text)) and "-" not in line.text:
            maze.append(line)
        else:
            maze = None
    return [maze for maze in mazes if any("_" in line.text for line in maze[1:])]


def read(lines: list[Line]) -> Draft:
    roof, *rows = lines
    margin = min(line.indent for line in rows)
    texts = [" " * (line.indent - margin) + line.text for line in rows]
    length = max(map(len, texts))
    # Pasting tends to lose the space before the roof.
    is_shifted = roof.indent <= margin and roof.text[0] == "_" and len(roof.text) == length - 2
    top = " " * (1 if is_shifted else roof.indent - margin) + roof.text
    pitch = _pitch(top, texts, roof)
    if len(top) > length:
        raise roof.fault(f"this line is longer than the rows below it, of {length} characters")
    texts = [text.ljust(length) for text in texts]
    if pitch > 2 and _is_doubled(texts, pitch):
        rows, texts = rows[1::2], [*map(_overlaid, texts[::2], texts[1::2])]

    redrawn = [_posts(roof, top.ljust(length), pitch)]
    for line, text in zip(rows, texts, strict=True):
        redrawn += [_cells(line, text, pitch), _posts(line, text, pitch)]
    return drawing.read(redrawn)


def _has_floor(maze: list[Line]) -> bool:
    """Could its last line be the south wall?"""
    return 3 * maze[-1].text.count("_") >= len(maze[-1].text) - 3


def _pitch(top: str, rows: list[str], roof: Line) -> int:
    """The characters to a cell: by the breaks in the roof, else by where the bars stand."""
    bars = gcd(*(index for text in rows for index, symbol in enumerate(text) if symbol == "|"))
    runs = Counter(map(len, re.findall("_+", top)))
    run, count = runs.most_common(1)[0]
    pitch = run + 1 if count > 1 and run < _WIDEST_CELL and not bars % (run + 1) else bars
    if not 2 <= pitch <= _WIDEST_CELL:
        raise roof.fault("the bars below must be evenly spaced, 2 to 4 characters to a cell")
    return pitch


def _is_doubled(rows: list[str], pitch: int) -> bool:
    """Wide cells may be two lines tall, with the same bars in both."""
    return not len(rows) % 2 and all(
        "_" not in upper and upper[::pitch] == re.sub("[_.]", " ", lower[::pitch])
        for upper, lower in zip(rows[::2], rows[1::2], strict=True)
    )


def _overlaid(upper: str, lower: str) -> str:
    return "".join(a if a != " " else b for a, b in zip(upper, lower, strict=True))


def _insides(text: str, pitch: int) -> list[str]:
    return [text[first : first + pitch - 1] for first in range(1, len(text), pitch)]


def _posts(line: Line, text: str, pitch: int) -> Line:
    walls = []
    for inside in _insides(text, pitch):
        if "_" in inside and " " in inside:
            raise line.fault(f"{inside!r} is neither a wall nor an opening")
        if not inside.strip(MARKS):
            raise line.fault("this mark hides whether a wall is under it. Use --start and --goal")
        walls.append("---" if "_" in inside else "   ")
    return Line(line.number, 0, f"+{'+'.join(walls)}+", verbatim=False)


def _cells(line: Line, text: str, pitch: int) -> Line:
    if stray := re.search(f"[^_|. {MARKS}]", line.text):
        raise line.stray(stray.start(), "these walls are drawn with _ and |")
    bars = ["|" if symbol == "|" else " " for symbol in text[::pitch]]
    marks = [inside.strip("_ ").center(3) for inside in _insides(text, pitch)]
    drawn = bars[0] + "".join(mark + bar for mark, bar in zip(marks, bars[1:], strict=False))
    return Line(line.number, 0, drawn, verbatim=False)
