"""The .map files of the Moving AI benchmarks: height, width and map, then the rows."""

import re

from mazebot_sim.mazes.formats.ends import Draft
from mazebot_sim.mazes.formats.grid import read_grid, squeeze
from mazebot_sim.mazes.formats.symbols import MOVING_AI, has_words
from mazebot_sim.mazes.formats.text import Line, check_size

_SIDE = re.compile(r"(height|width)\s+([0-9]{1,9})", re.IGNORECASE)


def split(lines: list[Line]) -> list[list[Line]]:
    """The lines of each map in the file, from its header. There are none in another format."""
    firsts = [
        place - 2 - (place > 2 and lines[place - 3].text.lower().startswith("type"))
        for place, line in enumerate(lines)
        if place >= 2 and line.text.lower() == "map" and _SIDE.fullmatch(lines[place - 2].text)
    ]
    return [lines[a:b] for a, b in zip(firsts, [*firsts[1:], len(lines)], strict=False)]


def read(lines: list[Line], walls: str | None) -> Draft:
    lines = lines[lines[0].text.lower().startswith("type") :]
    matches = (_SIDE.fullmatch(line.text) for line in lines[:2])
    sides = {match[1].lower(): int(match[2]) for match in matches if match}
    if len(sides) < 2 or not all(sides.values()):
        raise lines[1].fault("a Moving AI map gives its height and its width, each 1 or more")
    width, height = sides["width"], sides["height"]
    check_size(width, height, lines[0])
    rows, notes = lines[3 : 3 + height], lines[3 + height :]
    if len(rows) < height:
        raise lines[-1].fault(f"the map ends after {len(rows)} rows, and its height is {height}")
    extra = notes[0].text if notes else ""
    if extra and not has_words(extra) and not set(extra).isdisjoint("".join(MOVING_AI)):
        raise notes[0].fault(f"this row is one too many: the map's height is {height}")
    for row in rows:
        if (length := len(squeeze(row.text))) != width:
            raise row.fault(f"ragged row: its length is {length}, and the map's width is {width}")
    return read_grid([row._replace(text=squeeze(row.text)) for row in rows], walls, MOVING_AI)
