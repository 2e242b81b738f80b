"""Reads the TOML files that people write by hand."""

import re
import tomllib
from pathlib import Path
from typing import Any

from mazebot_sim.errors import InputError

LARGEST_FILE_BYTES = 100_000
# The parser's memory grows with the square of a dotted key's parts, and Python will not
# print a number of thousands of digits. No real file has either.
_ABSURD = re.compile(r"""(\.[ \t]*([\w-]+|"(\\.|[^"\\\n])*"|'[^'\n]*')[ \t]*){30}|\w{400}""")


def read_toml(path: Path, kind: str) -> dict[str, Any]:
    """`kind` is what the file should be, for messages."""
    try:
        with path.open("rb") as file:
            return parse_toml(file.read(LARGEST_FILE_BYTES + 1), path, kind)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None


def parse_toml(data: bytes, path: Path | str, kind: str) -> dict[str, Any]:
    if len(data) > LARGEST_FILE_BYTES:
        raise InputError(f"{path}: at over 100 kB, this is too large to be a {kind}.")
    try:
        text = data.decode("utf-8-sig")
        if absurd := _ABSURD.search(text):
            line = text.count("\n", 0, absurd.start()) + 1
            raise InputError(f"{path}: line {line}: this key or number is far too long.")
        return tomllib.loads(text)
    except UnicodeDecodeError:
        raise InputError(f"{path}: this is not UTF-8 text. Save it again as UTF-8.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(
            f"{path}: this is not valid TOML: {error}. Text needs straight quotes, numbers"
            " need a point and no unit, true and false are lower case, and a key comes once."
        ) from None
