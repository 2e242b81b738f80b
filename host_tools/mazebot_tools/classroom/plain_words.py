"""Says what went wrong in a program, and on which line, to a reader of thirteen."""

import builtins
import keyword
import re
import traceback
from collections.abc import Iterable
from difflib import get_close_matches
from types import FrameType

from mazebot import cells, lesson
from mazebot.mouse import Mouse

_CALLS = (*cells.__all__, *lesson.__all__)
# Python's own message, and ours.
_SYNTAX = (
    (r"expected ':'", "This line needs a colon (:) at its end."),
    (
        r"expected an indented block.*line (\d+)",
        r"Line \1 ends with a colon, so the line after it must be indented.",
    ),
    (r"unexpected indent", "This line is indented, but the one before it opens no block."),
    (r"unindent does not match.*", "This line's indent does not line up with any line above it."),
    (r"inconsistent use of tabs.*", "This line's indent mixes tabs and spaces. Use only spaces."),
    (r"'(.)' was never closed", r"The \1 on this line is never closed."),
    (r"unmatched '(.)'", r"This line has a \1 that closes nothing."),
    (r"unterminated .*string.*", "Some text on this line has no closing quotation mark."),
    (r".*Maybe you meant '=='.*", "To compare two things, write ==. One = gives a name a value."),
    (r"invalid character '([“”‘’])'.*", r"""\1 is a curly quotation mark. Type " instead."""),  # noqa: RUF001
    (r"Missing parentheses in call to 'print'.*", 'print needs brackets, as in print("hello").'),
    (r"'(break|return)' outside (\w+)", r"\1 can only be used inside a \2."),
    (r"invalid syntax\. Perhaps you forgot a comma\?", "Is a comma missing on this line?"),
    (r"invalid syntax.*", "Python cannot make sense of this line."),
)
_MISTAKES = (
    (ZeroDivisionError, r".*", "This line divides by zero."),
    (IndexError, r"pop from .*empty.*", "This line takes something from an empty list."),
    (IndexError, r"Cannot choose from.*", "This line chooses from an empty list."),
    (IndexError, r".*out of range", "This line asks for a place beyond the end of a list."),
    (KeyError, r"(.*)", r"There is nothing under \1 in this dictionary or set."),
    (RecursionError, r".*", "A function here keeps calling itself, and never finishes."),
    (MemoryError, r".*", "The program has filled the memory."),
    (
        TypeError,
        r"(\w+\(\)) takes 0 positional arguments but.*",
        r"\1 takes nothing between its brackets.",
    ),
    (TypeError, r"(\w+\(\)) takes .* but .* given", r"\1 has too much between its brackets."),
    (TypeError, r"(\w+\(\)) missing .*: (.*)", r"\1 needs more between its brackets: \2."),
    (TypeError, r".*unhashable type: 'list'.*", "A list cannot be a key. Use round brackets."),
    (
        TypeError,
        r"'(\w+)' object is not callable",
        r"This line calls a value (\1) as if it were a function. Has a variable taken its name?",
    ),
    (
        TypeError,
        r".*'NoneType'.*",
        "A value on this line is None. Does a function lack its return?",
    ),
    (
        TypeError,
        r".*'function'.*",
        "This line uses a function as if it were a value. Are its brackets () missing?",
    ),
    (TypeError, r"can only concatenate str.*", "Text and a number cannot be added. Use str()."),
    (
        UnboundLocalError,
        r".*variable '(\w+)'.*",
        r"\1 is used in this function before it has a value there.",
    ),
)


def line_of(error: BaseException, file: str) -> int | None:
    """The innermost line of the program's own."""
    if isinstance(error, SyntaxError) and error.filename == file:
        return error.lineno
    return next((line for _, line in reversed(_frames_in(error, file))), None)


def explain(error: BaseException, file: str) -> str:
    if isinstance(error, SyntaxError):
        return _explain_syntax(error)
    for kind, pattern, words in _MISTAKES:
        if isinstance(error, kind) and (match := re.fullmatch(pattern, str(error))):
            return match.expand(words)
    if isinstance(error, NameError) and error.name:
        return _explain_name(error.name, [frame for frame, _ in _frames_in(error, file)])
    if isinstance(error, AttributeError) and error.name:
        if isinstance(error.obj, Mouse):
            return f"The mouse has no {error.name}.{_guess(error.name, dir(error.obj))}"
        what = getattr(error.obj, "__name__", f"A {type(error.obj).__name__}")
        return f"{what} has no {error.name}.{_guess(error.name, dir(error.obj))}"
    if isinstance(error, ImportError):
        return _explain_import(error)
    text = str(error).rstrip(".")
    if isinstance(error, ValueError | TypeError) and text:
        return f"{text}."
    return f"The program raised {type(error).__name__}{': ' if text else ''}{text}."


def _explain_syntax(error: SyntaxError) -> str:
    words = f"Python cannot read this line: {error.msg.rstrip('.')}."
    for pattern, plain in _SYNTAX:
        if match := re.fullmatch(pattern, error.msg):
            words = match.expand(plain)
            break
    text = (error.text or "").strip()
    first = re.match(r"(\w+)(?: +[\w(]|:)", text)
    if text.startswith("else if"):
        return "Python writes `else if` as one word. Did you mean elif?"
    if not error.msg.startswith(("invalid syntax", "expected ':'")):
        return words
    for one, other in re.findall(r"\b(?=(\w+) +(\w+))", text.partition("#")[0]):
        if (name := f"{one}_{other}".lower()) in _CALLS:
            return f"A name cannot have a space in it. Did you mean {name}?"
    if (match := re.fullmatch(r"(\w+) +([^=#()]+)", text)) and match[1] in _CALLS:
        return f"{match[1]} needs brackets, as in {match[1]}({match[2]})."
    if first and first[1] not in (*keyword.kwlist, *_CALLS) and "invalid" in error.msg:
        return words + _guess(first[1], keyword.kwlist, 0.75)
    return words


def _explain_name(name: str, frames: list[FrameType]) -> str:
    known = [*frames[-1].f_locals, *frames[-1].f_globals] if frames else []
    words = f"Python does not know the name {name}."
    if not {"forward", "connect"} & set(known) and name in _CALLS:
        module = "cells" if name in cells.__all__ else "lesson"
        return f"{words} Begin the program with `from mazebot.{module} import *`."
    if name in ("math", "random", "time", "collections"):
        return f"{words} Put `import {name}` at the top."
    guess = _guess(name, known) or _guess(name, dir(builtins), 0.8)
    return words + (guess or " Give it a value before this line.")


def _explain_import(error: ImportError) -> str:
    if match := re.match(r"cannot import name '(\w+)' from '([\w.]+)'", str(error)):
        names = (*_CALLS, "cells", "lesson")
        return f"{match[2]} has no {match[1]}.{_guess(match[1], names)}"
    modules = ("mazebot.cells", "mazebot.lesson", "mazebot", "bugbot", "random", "math", "time")
    return f"There is no module called {error.name}.{_guess(error.name or '', modules)}"


def _guess(wrong: str, names: Iterable[str], likeness: float = 0.6) -> str:
    by_lower = {name.lower(): name for name in names if not name.startswith("_") and name != wrong}
    near = get_close_matches(wrong.lower(), by_lower, 1, likeness)
    return f" Did you mean {by_lower[near[0]]}?" if near else ""


def _frames_in(error: BaseException, file: str) -> list[tuple[FrameType, int]]:
    frames = traceback.walk_tb(error.__traceback__)
    return [(frame, line) for frame, line in frames if frame.f_code.co_filename == file]
