"""`mazebot explain`: what went wrong in a run, from its log."""

import json
import re
import textwrap
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mazebot_sim.errors import InputError
from mazebot_sim.mazes import Maze, load_maze
from mazebot_sim.mazes.files import write_whole
from mazebot_tools.options.force import Force
from mazebot_tools.options.outputs import Kind, check_output
from mazebot_tools.replay.log import Log, load_log, printable, went_wrong
from mazebot_tools.replay.scene import Scene, scene_of_log

if TYPE_CHECKING:
    from mazebot_tools.diagnosis.causes import Cause

app = typer.Typer(add_completion=False)

FORMAT_VERSION = 1
TWIN = Kind("a twin", (".toml",), re.compile(rb"# A twin of one robot").match)
TrueMaze = Annotated[
    str | None, typer.Option("--maze", metavar="MAZE", help="The true walls, if you have them.")
]


@app.command()
def explain(
    log: Annotated[Path, typer.Argument(metavar="LOG", help="A file that `mazebot logs` fetched.")],
    maze: TrueMaze = None,
    twin: Annotated[
        Path | None,
        typer.Option(metavar="FILE.toml", help="Write a world in which `sim` behaves likewise."),
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print one JSON object, and nothing else.")
    ] = False,
    force: Force = False,
) -> None:
    """Say what went wrong in a run, and what to change."""
    from mazebot_tools.diagnosis.explain import explain  # SciPy is slow to load, and --help is not
    from mazebot_tools.diagnosis.twin import twin_text

    check_output(twin, TWIN, [log, maze], force)
    run = load_log(log)
    explanation = explain(run, true_maze(maze, run), str(log))
    if twin:
        write_whole(twin, twin_text(explanation).encode())
    ending, causes = run.ending, explanation.causes
    if as_json:
        report = {"version": FORMAT_VERSION, "outcome": ending and ending.outcome}
        report |= {"reason": ending and ending.reason, "causes": list(map(as_object, causes))}
        print(json.dumps(report))
    else:
        if ending:
            print(_wrapped(f"The run ended: {ending.outcome}. {ending.reason or ''}"))
        for number, cause in enumerate(causes, 1):
            print(f"\n{number}. {describe(cause)}")
        if not causes and went_wrong(run):
            print("The recording does not show why. `mazebot doctor` measures more.")
        elif not causes:
            print("Nothing in the recording is against the robot or its profile.")
        if twin:
            print(f"\nWrote {twin}. Give it to `mazebot sim` as --world, with the same --board.")
    raise typer.Exit(1 if causes else 0)


def true_maze(name: str | None, run: Log) -> Maze | None:
    if name is None:
        return None
    maze, told = load_maze(name), run.outline
    if told.seeks:
        raise InputError("That robot was not told its maze, so leave out --maze.")
    true = maze.outline
    if (true.width, true.height, true.blocks) != (told.width, told.height, told.blocks):
        kinds = [
            f"{o.width} x {o.height} {'blocks' if o.blocks else 'walls'}" for o in (true, told)
        ]
        raise InputError(
            f"{name} is of {kinds[0]}, and the robot was told of {kinds[1]}. If it really ran"
            f" there, that is the cause: run `mazebot deploy --maze {name}`."
        )
    return maze


def causes_of_failure(run: Log, maze: Maze | None = None) -> "list[Cause]":
    """None for a run that did not fail, or whose log is too old or too short."""
    if not run.trace or not (went_wrong(run) or (run.ending and run.ending.outcome == "no_route")):
        return []
    from mazebot_tools.diagnosis.explain import explain

    with suppress(InputError):
        return explain(run, maze).causes
    return []


def explained_scene(run: Log, title: str, maze: Maze | None = None) -> Scene:
    causes = [
        (run.duration_s if cause.time_s is None else cause.time_s, cause.name, cause.text)
        for cause in causes_of_failure(run, maze)[:2]
    ]
    return replace(scene_of_log(run, title), maze=maze, causes=causes)


def describe(cause: "Cause") -> str:
    odds = "almost certain" if cause.chance > 0.95 else f"about {round(cause.chance, 1):.0%} likely"
    odds = "possible" if cause.chance < 0.1 else odds
    when = "" if cause.time_s is None else f", from {cause.time_s:.1f} s"
    return f"{cause.name}: {odds}{when}\n{_wrapped(cause.text, '   ')}"


def as_object(cause: "Cause") -> dict:
    found = {"name": cause.name, "text": cause.text, "chance": round(cause.chance, 2)}
    found["time_s"] = cause.time_s and round(cause.time_s, 2)
    return found | ({"setting": cause.setting, "value": cause.value} if cause.setting else {})


def _wrapped(text: str, indent: str = "") -> str:
    return textwrap.indent(textwrap.fill(printable(text), 96, break_on_hyphens=False), indent)
