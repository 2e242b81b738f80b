"""`mazebot mark`: a class's saved programs, against one task."""

import json
import os
import re
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated

import typer
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from mazebot_sim.errors import InputError, NotInstalled
from mazebot_sim.mazes.files import write_whole
from mazebot_sim.toml_file import LARGEST_FILE_BYTES
from mazebot_tools.classroom import reports as writing
from mazebot_tools.classroom.marking import (
    LONGEST_PROGRAM_BYTES,
    Mark,
    is_skipped,
    mark_file,
    sort_files,
)
from mazebot_tools.classroom.sandbox.building import Command, sandbox_command
from mazebot_tools.classroom.sandbox.process import PLAIN_PYTHON, Process
from mazebot_tools.classroom.task_file import read_task
from mazebot_tools.classroom.tasks import TASKS, Task, find_task
from mazebot_tools.options import outputs
from mazebot_tools.options.force import Force
from mazebot_tools.options.outputs import Kind, check_output
from mazebot_tools.replay.log import printable

app = typer.Typer(add_completion=False)

MOST_FILES = 2000
MOST_AT_ONCE = 8  # each takes some 200 MB
REPORT = Kind("a pupil's report", (".html",), re.compile(writing.REPORT_SIGN.encode()).search)
JUNIT = Kind("a file of marks", (".xml",), re.compile(writing.JUNIT_SIGN.encode()).search)


@app.command()
def mark(
    folder: Annotated[Path, typer.Argument(help="It and its subfolders hold the .py files.")],
    task: Annotated[
        str, typer.Option(metavar="NAME|FILE", help=f"Your own .toml, or {', '.join(TASKS)}.")
    ],
    csv: Annotated[Path | None, typer.Option(help="Write the marks to this .csv file.")] = None,
    junit: Annotated[Path | None, typer.Option(help="Write them to this .xml file.")] = None,
    reports: Annotated[
        Path | None, typer.Option(help="Write a page for each pupil into this folder.")
    ] = None,
    time_limit: Annotated[
        float | None,
        typer.Option(min=1, max=3600, help="Seconds for each maze. Default: the task's."),
    ] = None,
    no_sandbox: Annotated[
        bool, typer.Option("--no-sandbox", help="Run programs that you trust, with your rights.")
    ] = False,
    force: Force = False,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object a file.")] = False,
) -> None:
    """Mark programs saved from the classroom page, or solvers.

    Each runs in a sandbox, with no files and no network. Exits with 1 unless all of them pass.
    """
    found = _task_called(task)
    check_output(csv, outputs.table("file"), [folder, task], force)
    check_output(junit, JUNIT, [folder, task], force)
    programs = _programs_in(folder, [csv, junit, reports, Path(task)])
    pages = _report_paths(reports, list(programs), force) if reports else {}
    command = PLAIN_PYTHON if no_sandbox else _sandbox(found)
    marks = []
    for each in mark_all(programs, found, command, time_limit or found.limit_s):
        if as_json:
            print(json.dumps(each.to_dict()), flush=True)
        if pages:
            write_whole(pages[each.file], writing.report_of(each, found).encode(errors="replace"))
        marks.append(Mark(each.file, each.passed, each.reason))  # the evidence can be large
    if not as_json:
        _print_table(marks, found.name if found.name in TASKS else found.title)
    if csv:  # Excel reads accented letters rightly only in this encoding
        write_whole(csv, writing.csv_of(marks).encode("utf-8-sig", "replace"))
    if junit:
        write_whole(junit, writing.junit_of(marks, found).encode())
    for path in filter(None, (csv, junit, reports)):
        typer.echo(f"Wrote {path}", err=as_json)
    raise typer.Exit(0 if all(each.passed for each in marks) else 1)


def mark_all(
    programs: dict[str, Path], task: Task, command: Command, limit_s: float
) -> Iterator[Mark]:
    """In order. Each program has a process of its own, so that none can spoil another's mark."""
    given_up = threading.Event()

    def mark_one(name: str) -> Mark:
        try:
            data = _read(programs[name], LONGEST_PROGRAM_BYTES)
        except InputError as error:
            return Mark(name, False, str(error))
        with Process(command, limit_s, given_up) as process:
            return mark_file(name, data, task, process.perform)

    _ = task.trials  # made once, before the threads share them
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_AT_ONCE))
    try:
        yield from pool.map(mark_one, programs)
    finally:
        given_up.set()
        pool.shutdown(cancel_futures=True)


def _task_called(name: str) -> Task:
    if name not in TASKS and (name.lower().endswith(".toml") or os.path.isfile(name)):
        return read_task(_read(Path(name), LARGEST_FILE_BYTES), name)
    return find_task(name)


def _sandbox(task: Task) -> Command:
    try:
        return sandbox_command(on_robot=task.robot is not None)
    except NotInstalled as error:
        advice = "Without it, mark in the page, or give --no-sandbox for programs that you trust."
        raise NotInstalled(f"{error} {advice}") from None


def _read(path: Path, most_bytes: int) -> bytes:
    """One byte too many, if the file is too long."""
    try:
        with path.open("rb") as file:
            return file.read(most_bytes + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def _programs_in(folder: Path, not_work: list[Path | None]) -> dict[str, Path]:
    """By their names within the folder. Anything else there is named, so no pupil is missed."""
    if folder.is_file():
        return {folder.name: folder}
    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}.")
    programs, remarks = sort_files(_names_in(folder, {os.path.realpath(p) for p in not_work if p}))
    # A link in a pupil's folder could lead to the teacher's own answer, or to a private file.
    links = [
        name for name in programs if (folder / name).is_symlink() or not (folder / name).is_file()
    ]
    if links:
        remarks.append(f"Links and special files, not marked: {', '.join(links)}")
    for remark in remarks:
        typer.echo(printable(remark), err=True)
    if len(programs) == len(links):
        raise InputError(f"{folder} holds no .py files. The page's Save button writes them.")
    return {name: folder / name for name in programs if name not in links}


def _names_in(folder: Path, left_out: set[str]) -> list[str]:
    """A folder that is not looked into ends with a slash."""
    names: list[str] = []

    def note(path: Path, ending: str = "") -> None:
        if os.path.realpath(path) not in left_out:
            names.append(path.relative_to(folder).as_posix() + ending)

    for place, folders, files in os.walk(folder, onerror=lambda e: note(Path(e.filename), "/")):
        for path in [Path(place, name) for name in folders]:
            if is_skipped(path.name) or path.is_symlink():
                folders.remove(path.name)
                note(path, "/")
        for name in files:
            if not (
                name.endswith(".html") and any(map(Path(place).resolve().is_relative_to, left_out))
            ):
                note(Path(place, name))
        if len(names) > MOST_FILES:
            raise InputError(f"{folder} holds over {MOST_FILES} files. Is it the right folder?")
    return names


def _report_paths(folder: Path, names: list[str], force: bool) -> dict[str, Path]:
    paths = {name: folder / f"{name}.html" for name in names}
    for path in paths.values():
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot make the folder {path.parent}: {error.strerror}.") from None
        check_output(path, REPORT, force=force)
    return paths


def _print_table(marks: list[Mark], task: str) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for heading in ("File", "Passed", "Reason"):
        table.add_column(heading, overflow="fold")
    for each in marks:
        passed = Text("yes", "green") if each.passed else Text("no", "red")
        table.add_row(Text(printable(each.file)), passed, Text(printable(each.reason)))
    Console(highlight=False).print(table)
    print(printable(f"{sum(each.passed for each in marks)} of {len(marks)} passed {task}."))
