"""Files that a command writes. None replaces its input, or a file of another kind, unasked."""

import csv
import io
import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from mazebot_sim.errors import InputError
from mazebot_sim.mazes.files import is_plain_maze, write_whole
from mazebot_sim.mazes.reading import MAX_BYTES

_FORMULA_STARTS = ("=", "+", "-", "@")


class Kind(NamedTuple):
    """What an output flag writes."""

    name: str
    suffixes: tuple[str, ...]  # with none, any name will do
    is_one: Callable[[bytes], object]  # given the contents of a file that is in the way


def table(first_heading: str) -> Kind:
    """One command's table is told from other people's by its first heading."""
    heading = re.compile(rb'(\xef\xbb\xbf)?"?%b"?[,;]' % re.escape(first_heading.encode()))
    return Kind("such a table", (".csv",), heading.match)


MAZE = Kind("a plain maze", (), is_plain_maze)
PICTURE = Kind("a picture", (".svg", ".png"), re.compile(rb"\x89PNG|(?s:.{0,999}?)<svg").match)
PAGE = Kind("a replay page", (".html", ".htm"), re.compile(rb"mazebot replay</title>").search)
PROFILE = Kind("a profile", (".toml",), lambda data: False)  # each is somebody's own work
REPORT = Kind("a report of runs", (), re.compile(rb'\{.*"path":').match)


def check_output(
    path: Path | None, kind: Kind, inputs: Iterable[str | Path | None] = (), force: bool = False
) -> None:
    """Call it for each output flag, before the work. `inputs` are the names of all that is read."""
    if path is None:
        return
    check_name(path, kind)
    if force or not os.path.isfile(path):
        return
    advice = "Name another file, or give --force."
    if any(name and os.path.exists(name) and path.samefile(name) for name in inputs):
        raise InputError(f"{path} is read by this command, and would be lost. {advice}")
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES)
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {error.strerror}") from None
    if data.strip() and not kind.is_one(data):
        raise InputError(f"{path} exists, and is not {kind.name}. {advice}")


def check_name(path: Path, kind: Kind) -> None:
    if kind.suffixes and path.suffix.lower() not in kind.suffixes:
        raise InputError(f"{path}: the name must end in {' or '.join(kind.suffixes)}")
    if not os.path.isdir(path.parent):
        raise InputError(f"{path}: there is no folder {path.parent}")
    if os.path.isdir(path):
        raise InputError(f"{path}: that is a folder")


def write_table(path: Path, rows: Iterable[Iterable[object]], encoding: str = "utf-8") -> None:
    """Excel reads accented letters rightly only from the encoding "utf-8-sig"."""
    write_whole(path, table_text(rows).encode(encoding, "replace"))


def table_text(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_as_text, row) for row in rows)
    return text.getvalue()


def _as_text(value: object) -> object:
    """A spreadsheet would run some text as a formula, unless an apostrophe comes first."""
    if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS):
        return "'" + value
    return value
