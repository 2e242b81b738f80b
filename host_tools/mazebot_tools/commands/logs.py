"""`mazebot logs`: what a robot remembers of its runs."""

import itertools
import json
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from mazebot.maze.map import UNKNOWN, Map
from mazebot.storage import runlog
from mazebot.storage.store import Store, log_names
from mazebot_sim.errors import InputError
from mazebot_sim.mazes import save_maze
from mazebot_sim.mazes.files import write_whole
from mazebot_tools.link import BoardFiles, PortOption, connect
from mazebot_tools.options.force import Force
from mazebot_tools.options.outputs import MAZE, PICTURE, check_output
from mazebot_tools.replay.cropping import cropped_map
from mazebot_tools.replay.export import maze_of_map, write_csv
from mazebot_tools.replay.log import Log, load_log, printable, read_log

app = typer.Typer(add_completion=False)

Summary = dict[str, Any]


@app.command()
def logs(
    saved: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[LOG]...", help="Logs fetched earlier, in place of a robot's."),
    ] = None,
    port: PortOption = None,
    folder: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", help="The folder to write to. Default: logs, or beside LOG."
        ),
    ] = None,
    only_list: Annotated[bool, typer.Option("--list", help="Fetch nothing; only list.")] = False,
    csv: Annotated[bool, typer.Option("--csv", help="Also write each run as CSV tables.")] = False,
    map_file: Annotated[
        Path | None, typer.Option("--map", help="Write the robot's map to this maze file.")
    ] = None,
    force: Force = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Fetch a robot's run logs, and show why it last stopped."""
    if saved and (port or map_file):
        raise InputError("--port and --map are for a robot. Give them without LOG files.")
    if only_list and (csv or folder):
        raise InputError("--list writes no logs, so it cannot go with --csv or --output.")
    if map_file and map_file.suffix.lower() in PICTURE.suffixes:
        raise InputError(
            f"--map writes a maze file, such as map.txt. `mazebot maze show map.txt -o {map_file}` "
            "then draws it."
        )
    check_output(map_file, MAZE, (), force)

    runs: list[Summary] = []
    last_stop = known = None
    if saved:
        for path, log in [(path, load_log(path)) for path in saved]:
            runs.append(_summary(path.name, log, path))
            if csv:
                runs[-1]["csv"] = _export(log, _made(folder or path.parent) / path.stem, force)
    else:
        with connect(port) as link:
            files = BoardFiles(link)
            fetched = {name: files.read(name) or b"" for name in log_names(files.names())}
            store = Store(files, _warn)
            last_stop, known = store.last_stop(), store.map() if map_file else None
        into = None if only_list else folder or Path("logs")
        runs = [_keep(name, data, into, csv, force) for name, data in fetched.items()]

    if as_json:
        typer.echo(json.dumps({"runs": runs, "last_stop": last_stop}))
    else:
        _show(runs, last_stop)
    if map_file:
        check_output(map_file, MAZE, (), force)  # a log may have just been given that name
        _write_map(known, map_file)


def _keep(name: str, data: bytes, folder: Path | None, csv: bool, force: bool) -> Summary:
    """A log that cannot be read is fetched all the same: a newer mazebot may read it."""
    path = _save(data, _made(folder) / name) if folder else None
    try:
        log = read_log(data, name)
    except InputError as error:
        _warn(f"{error}.")
        return {"name": name, "file": path and str(path), "error": str(error)}
    summary = _summary(name, log, path)
    if csv and path:
        summary["csv"] = _export(log, path.with_suffix(""), force)
    return summary


def _save(data: bytes, wanted: Path) -> Path:
    """Another robot's log of the same name is never replaced."""
    others = (wanted.with_stem(f"{wanted.stem}-{copy}") for copy in itertools.count(2))
    path = wanted
    try:
        while path.exists() and path.read_bytes() != data:
            path = next(others)
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {error.strerror}") from None
    write_whole(path, data)
    return path


def _made(folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot make that folder: {error.strerror}") from None
    return folder


def _export(log: Log, stem: Path, force: bool) -> list[str]:
    return [str(path) for path in write_csv(log, stem, force)]


def _summary(name: str, log: Log, path: Path | None) -> Summary:
    ending = log.ending
    return {
        "name": name,
        "file": path and str(path),
        "solver": log.header.solver,
        "outcome": ending and ending.outcome,
        "reason": ending and ending.reason,
        "moves": sum(event.kind == runlog.MOVED for event in log.events),
        "time_s": log.duration_s,
        "left_out": log.omissions(),
    }


def _show(runs: list[Summary], last_stop: dict[str, Any] | None) -> None:
    table = Table(box=None, pad_edge=False)
    for heading in ("Run", "Solver", "Moves", "Time", "Outcome"):
        table.add_column(
            heading, overflow="fold", justify="right" if heading in ("Moves", "Time") else "left"
        )
    for run in runs:
        cells = ["", "", "", "unreadable"]
        if "error" not in run:
            cells = [run["solver"], str(run["moves"]), f"{run['time_s']:.1f} s", _ending(run)]
        table.add_row(*(Text(printable(cell)) for cell in (run["name"], *cells)))
    Console().print(table if runs else "The robot has no run logs yet.")
    if last_stop:
        typer.echo(printable(f"Last stop: {_ending(last_stop)}"))
    for run in runs:
        for omission in run.get("left_out", ()):
            _warn(f"{run['name']}: {omission}")
        for path in run.get("csv", ()):
            typer.echo(f"Wrote {path}")
    if files := [run["file"] for run in runs if run["file"] and "error" not in run]:
        typer.echo(f"To watch the last of them, give `mazebot replay` the file {files[-1]}")


def _ending(run: Summary) -> str:
    outcome = (run["outcome"] or "unfinished").replace("_", " ")
    return f"{outcome}. {run['reason']}" if run["reason"] else outcome


def _write_map(known: Map | None, path: Path) -> None:
    if known is None:
        raise InputError("The robot has no map to fetch. It saves one at the end of a search.")
    for change in save_maze(maze_of_map(cropped_map(known)), path):
        _warn(change)
    if known.outline.blocks and UNKNOWN in known.walls:
        _warn("Cells that the robot has not seen are written as floor.")
    _warn(f"Wrote the robot's map to {path}")


def _warn(message: str) -> None:
    typer.echo(printable(message), err=True)
