"""Marks a class's saved files, for `mazebot mark` and for the page."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from mazebot_sim.errors import InputError
from mazebot_tools.classroom.checks import Performer, Verdict, check
from mazebot_tools.classroom.task_file import OWN
from mazebot_tools.classroom.tasks import Task

LONGEST_PROGRAM_BYTES = 200_000
_SAVED = re.compile(r"(?m)^# mazebot \d+: (.*)")  # the page's last line


@dataclass(frozen=True)
class Mark:
    file: str
    passed: bool
    reason: str
    source: str = field(default="", repr=False)
    verdicts: list[Verdict] = field(default_factory=list, repr=False)  # up to the first failure

    @property
    def failure(self) -> Verdict | None:
        return self.verdicts[-1] if self.verdicts and not self.passed else None

    def to_dict(self) -> dict[str, str | bool]:
        return {"file": self.file, "passed": self.passed, "reason": self.reason}


def mark_file(name: str, data: bytes, task: Task, performer: Performer | None = None) -> Mark:
    """The reason is the first failure or, if there is none, every result."""
    try:
        source = source_of(data)
    except InputError as error:
        return Mark(name, False, str(error))
    verdicts = []
    for verdict in check(source, task, performer):
        verdicts.append(verdict)
        if verdict.passed is False:
            break
    passed = verdicts[-1].passed is not False
    sentences = [_sentence(verdict) for verdict in (verdicts if passed else verdicts[-1:])]
    if (other := _saved_for(source)) not in (None, task.name):
        sentences.insert(0, f"This file was saved for another task, {other.removeprefix(OWN)}.")
    return Mark(name, passed, " ".join(sentences), source, verdicts)


def source_of(data: bytes) -> str:
    if len(data) > LONGEST_PROGRAM_BYTES:
        raise InputError(f"The file is over {LONGEST_PROGRAM_BYTES // 1000} kB: too big to run.")
    with suppress(UnicodeDecodeError):
        if b"\0" not in data:
            return re.sub(r"\r\n?", "\n", data.decode("utf-8-sig"))
    raise InputError("The file is not UTF-8 text. Save it as UTF-8.")


def is_skipped(folder: str) -> bool:
    """Such a folder belongs to some tool: .git, .venv, __pycache__ or __MACOSX."""
    return folder.startswith((".", "__"))


def sort_files(names: Iterable[str]) -> tuple[list[str], list[str]]:
    """The programs, and sentences that name all else, so that no pupil is missed.

    A name that ends in / is a folder that was not looked into.
    """
    programs, others, folders = [], [], set()
    for name in names:
        parts = PurePosixPath(name).parts
        skipped = [n for n, part in enumerate(parts[:-1]) if is_skipped(part)]
        is_python = name.lower().endswith((".py", ".py.txt"))
        if skipped or name.endswith("/"):
            folders.add("/".join(parts[: skipped[0] + 1] if skipped else parts))
        elif is_python and not parts[-1].startswith("."):
            programs.append(name)
        elif is_python or not parts[-1].startswith("."):
            others.append(name)
    remarks = [
        f"{heading}: {', '.join(sorted(listed))}"
        for heading, listed in (("Files not marked", others), ("Folders skipped", folders))
        if listed
    ]
    return sorted(programs, key=str.casefold), remarks


def _saved_for(source: str) -> str | None:
    for line in _SAVED.findall(source)[-1:]:
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            return str(json.loads(line)["task"])[:100]
    return None


def _sentence(verdict: Verdict) -> str:
    line = f", line {verdict.line}" if verdict.line and verdict.passed is False else ""
    return f"{verdict.maze}{line}: {verdict.words}"
