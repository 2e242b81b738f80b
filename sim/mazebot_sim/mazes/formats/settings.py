"""Lines such as `cell_mm = 250`, which any text file may have, and the sizes of one without."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from functools import cache
from typing import Any, NamedTuple

from mazebot.maze.compass import LETTERS
from mazebot.maze.outline import usual_wall_mm
from mazebot_sim.mazes.formats.literals import find_literals
from mazebot_sim.mazes.formats.text import FormatError, listed
from mazebot_sim.mazes.layout import (
    CELL_SIZES,
    WALL_SIZES,
    Layout,
    direction_named,
    is_cell_size,
    is_wall_size,
)

HALF_SIZE_MM = 90
_HALF_SIZE_FRAMES = ((32, 32), (21, 21))  # no contest with 180 mm cells is larger than 16 x 16


class _Setting(NamedTuple):
    meaning: str
    example: str
    read: Callable[[str], Any]  # None if the text is no such value


def _millimetres(is_size: Callable[[float], bool]) -> Callable[[str], float | None]:
    def read(text: str) -> float | None:
        number = re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]{0,9})?)\s*(?:mm)?", text)
        return float(number[1]) if number and is_size(float(number[1])) else None

    return read


_SETTINGS = {
    "cell_mm": _Setting(CELL_SIZES, "250", _millimetres(is_cell_size)),
    "wall_mm": _Setting(WALL_SIZES, "3", _millimetres(is_wall_size)),
    "posts": _Setting(
        "yes or no", "no", {"yes": True, "true": True, "no": False, "false": False}.get
    ),
    "facing": _Setting("N, E, S or W", "E", direction_named),
}

# As a key among others in JSON, or on a line by itself.
_KEY = re.compile(r"""(?P<comment>)"(?P<name>\w{2,30})"(?P<sign>\s*:\s*)(?P<value>[^,}\n]*)""")
_LINE = re.compile(
    r"""^(?P<comment>[#/;% \t]*+)["']?"""
    r"""(?P<name>[a-z][\w-]{1,30}+(?: [a-z_]{2,20}+(?=\s*[:=]| \d))?)"""
    r"""["']?(?P<sign>[ \t:=,;]++|$)(?P<value>.*)$""",
    re.IGNORECASE | re.MULTILINE,
)
_TRIMMINGS = re.compile(r"""^["']|["'\s,;}]*+(?:(?:#|//).*)?$""")
_A_SIZE = re.compile(r"(cell|wall)_?(size|width|thick.*|pitch|[cm]?m|in|inches)(_mm)?|pitch.*")
# What headers commonly say that changes nothing, and the ends, which have a message of their own.
_HARMLESS = re.compile(
    r"name|title|author|source|date|year|size|width|height|rows|cols|columns|sep"
    r"|(start|goal|end|exit|entry|entrance|finish).*"
)


def take_settings(text: str) -> tuple[str, dict[str, Any]]:
    """The text without those lines, and what they say. One that is not understood is refused."""
    settings: dict[str, Any] = {}
    is_program = cache(lambda: bool(find_literals(text, "")))

    def take(line: re.Match[str]) -> str:
        written = line["name"]
        name = re.sub(r"[- ]|(?<=ll)(?=mm$)", "_", written.lower())
        given = _TRIMMINGS.sub("", line["value"].strip()[:200])
        # In a comment, a program or a sentence, a word may be there for some other reason.
        is_plain = "=" in line["sign"] and not line["comment"].strip()
        if name not in _SETTINGS:
            is_size = given[:1].isdigit() and _is_like_a_size(name)
            is_other = is_plain and len(given.split()) < 3 and not _HARMLESS.fullmatch(name)
            if not (
                (is_size and name.endswith("mm")) or ((is_size or is_other) and not is_program())
            ):
                return line[0]
            cause = (
                f"there is no setting {written!r}. The settings are {listed(_SETTINGS)}. "
                "Mend the line, or take it out"
            )
        elif (value := _SETTINGS[name].read(given.lower())) is None:
            if not name.endswith("_mm") and (not is_plain or is_program()):
                return line[0]
            meaning, example, _ = _SETTINGS[name]
            cause = f"{name} is {meaning}, as in {name} = {example}, not {given[:20]!r}"
        elif settings.setdefault(name, value) != value:
            earlier = f"is {settings[name]:g}" if name.endswith("_mm") else "is something else"
            cause = f"an earlier line says that {name} {earlier}"
        else:
            return ""
        number = line.string.count("\n", 0, line.start()) + 1
        raise FormatError(cause, f"line {number}")

    return _LINE.sub(take, _KEY.sub(take, text)), settings


def _is_like_a_size(name: str) -> bool:
    return bool(_A_SIZE.fullmatch(name) or get_close_matches(name, ("cell_mm", "wall_mm"), 1, 0.8))


def with_settings(layout: Layout, settings: Mapping[str, Any]) -> Layout:
    layout = replace(
        layout,
        cell_mm=settings.get("cell_mm"),
        wall_mm=settings.get("wall_mm"),
        facing=settings.get("facing"),
    )
    if layout.blocks is not None and layout.wall_mm is not None:
        layout = layout.remarking("wall_mm is not used, as this is a maze of blocks")
    if "posts" in settings:
        layout = replace(layout, no_posts=frozenset() if settings["posts"] else layout.bare_posts())
    if layout.cell_mm is not None or not _is_half_size(layout):
        return layout
    return replace(layout, cell_mm=HALF_SIZE_MM).remarking(
        f"{layout.width} x {layout.height} is a half-size contest maze, so its cells are taken as "
        f"{HALF_SIZE_MM} mm. If they are not, give --cell-mm or a cell_mm line"
    )


def setting_lines(layout: Layout, facing: int | None) -> bytes:
    """None for what a reader would assume: other programs do not know these lines."""
    lines = ""
    if with_settings(replace(layout, is_picture=False), {}).pitch_mm != layout.pitch_mm:
        lines += f"cell_mm = {layout.pitch_mm}\n"
    if layout.blocks is None and layout.wall_mm not in (None, usual_wall_mm(layout.pitch_mm)):
        lines += f"wall_mm = {layout.wall_mm:g}\n"
    if facing is not None:
        lines += f"facing = {LETTERS[facing]}\n"
    return lines.encode()


def _is_half_size(layout: Layout) -> bool:
    is_contest = layout.blocks is None and not layout.is_picture
    return is_contest and (layout.width, layout.height) in _HALF_SIZE_FRAMES
