"""`mazebot compare`: solvers, boards, efforts or settings, on the same mazes and seeds."""

import json
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.text import Text

from mazebot_sim.errors import InputError
from mazebot_sim.profiles import check_fit
from mazebot_sim.profiles.settings import load_changed
from mazebot_sim.running.parallel import in_parallel
from mazebot_sim.running.run import JSON_FIELDS, Run
from mazebot_sim.running.script import read_script
from mazebot_sim.running.simulation import check_options, simulate
from mazebot_sim.running.solvers import check_solver
from mazebot_sim.world.recipes import load_world
from mazebot_tools.comparing.chart import save_chart
from mazebot_tools.comparing.choices import Choice, list_choices
from mazebot_tools.comparing.figures import Column, columns_of
from mazebot_tools.options import runs, simulation
from mazebot_tools.options.force import Force
from mazebot_tools.options.marks import Marks, with_marks
from mazebot_tools.options.outputs import PAGE, PICTURE, check_output, table, write_table
from mazebot_tools.options.progress import counting_runs
from mazebot_tools.replay.page import write_replay

app = typer.Typer(add_completion=False)

Trial = tuple[Choice, runs.Job, dict[str, Any]]  # the last is for `simulate`


_NO_COLUMNS = ("path", "route", "fast_path", "lost_races", "calibration")  # a table has no lists


def _repeated(name: str, metavar: str, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help, rich_help_panel="Repeat to compare")


@app.command()
@with_marks
def compare(
    names: Annotated[
        list[str], typer.Argument(metavar="MAZE...", help="Maze files, folders or built-in names.")
    ],
    solvers: Annotated[list[str] | None, _repeated("--solver", "NAME", runs.SOLVER_HELP)] = None,
    scripts: Annotated[list[str] | None, _repeated("--script", "FILE.py", "A program.")] = None,
    boards: Annotated[list[str] | None, _repeated("--board", "NAME|FILE", "A profile.")] = None,
    worlds: Annotated[list[str] | None, _repeated("--world", "NAME|FILE", "A world.")] = None,
    efforts: Annotated[
        list[float] | None, _repeated("--effort", "X", "A share of every speed.")
    ] = None,
    settings: Annotated[
        list[str] | None, _repeated("--set", "KEY=VALUE", "Each value of a key is a choice.")
    ] = None,
    order: runs.Order = "NESW",
    seed: runs.Seed = 0,
    count: runs.Runs = 1,
    level: simulation.Level = "hal",
    engine: simulation.Engine = "builtin",
    faults: simulation.Faults = None,
    no_correction: simulation.NoCorrection = False,
    calibrate: simulation.Calibrate = False,
    fast_run: simulation.FastRun = False,
    csv: Annotated[Path | None, typer.Option(help="Write every run to this .csv file.")] = None,
    chart: Annotated[Path | None, typer.Option(help="Draw the table, as .svg or .png.")] = None,
    replay: Annotated[
        Path | None, typer.Option(help="Play two choices' first runs together, in this .html page.")
    ] = None,
    force: Force = False,
    as_json: runs.AsJson = False,
    *,
    marks: Marks,
) -> None:
    """Simulate each choice on the same mazes and seeds, and compare them.

    Exits with 1 unless every run reaches its goal untouched.
    """
    mazes = [*_maze_files(names)]
    inputs = [*mazes, *(scripts or ()), *(boards or ()), *(worlds or ())]
    for path, kind in ((csv, table("choice")), (chart, PICTURE), (replay, PAGE)):
        check_output(path, kind, inputs, force)
    choices = list_choices(
        *(solvers or (), scripts or (), boards or ["pico"], worlds or ["typical"]),
        *(efforts or [1.0], settings or ()),
    )
    if replay and len(choices) != 2:
        raise InputError(f"--replay plays two choices together, and there are {len(choices)}.")
    runs.check_count(count, len(mazes) * len(choices))
    jobs = runs.list_jobs(mazes, None, order=order, marks=marks, seed=seed, runs=count)
    common = {"order": order, "level": level, "engine": engine, "faults": faults or ()}
    common |= {"correction": not no_correction, "calibrate": calibrate, "fast_run": fast_run}
    trials = [*_checked_trials(choices, jobs, common)]

    rows = []
    for row in counting_runs(in_parallel(_row, trials), len(trials)):
        if as_json:
            print(json.dumps(row), flush=True)
        rows.append({key: value for key, value in row.items() if key not in _NO_COLUMNS})
    groups = [rows[first : first + len(jobs)] for first in range(0, len(rows), len(jobs))]
    labels, columns = [choice.label for choice in choices], columns_of(groups)
    caption = f"Simulated: {len(jobs)} run{'s' * (len(jobs) > 1)} of each, with 95% intervals."
    caption += " Means are of the runs that reached the goal untouched."
    if not as_json:
        _print(labels, columns, groups, caption)
    if csv:
        write_table(csv, [list(rows[0]), *(list(row.values()) for row in rows)])
    if chart:
        save_chart(chart, caption, labels, columns)
    if replay:
        first, second = _run(trials[0]), _run(trials[len(jobs)])
        write_replay(first, replay, second, (labels[0], labels[1]))
    for path in filter(None, (csv, chart, replay)):
        typer.echo(f"Wrote {path}", err=as_json)
    raise typer.Exit(0 if all(map(runs.went_well, rows)) else 1)


def _maze_files(names: Sequence[str]) -> Iterator[str]:
    for name in names:
        yield from map(str, runs.mazes_in(Path(name))) if os.path.isdir(name) else [name]


def _checked_trials(
    choices: Sequence[Choice], jobs: Sequence[runs.Job], common: dict[str, Any]
) -> Iterator[Trial]:
    """Bad input is refused before any run has begun."""
    profile_of = cache(load_changed)
    has_rivals = len({(choice.solver, choice.script) for choice in choices}) > 1
    for choice in choices:
        profile = profile_of(choice.board, choice.settings)
        for outline in {job.maze.told for job in jobs}:
            check_fit(profile, outline, choice.board)
        try:
            check_solver(choice.solver, common["order"], jobs[0].maze.seeks)
            if choice.script:
                read_script(choice.script)
        except InputError:
            # In a class's programs, one that does not load fails by itself, when it is run.
            if not (has_rivals and os.path.isfile(_program_of(choice))):
                raise
        own = {"solver": choice.solver, "script": choice.script, "effort": choice.effort}
        check_options(profile, faults=common["faults"], fast_run=common["fast_run"], **own)
        options = common | own | {"board": profile, "world": load_world(choice.world)}
        yield from ((choice, job, options) for job in jobs)


def _program_of(choice: Choice) -> str:
    """The file of a user's script or solver. Otherwise it is empty."""
    return choice.script or choice.solver.rpartition(":")[0]


def _run(trial: Trial) -> Run:
    _, job, options = trial
    with redirect_stdout(sys.stderr):  # for what a script prints
        return simulate(job.maze, seed=job.seed, **options)


def _row(trial: Trial) -> runs.Row:
    choice, job, _ = trial
    try:
        fields: runs.Row = _run(trial).to_dict()
    except InputError as error:
        if not _program_of(choice):
            raise
        fields = {"maze": job.maze.name} | dict.fromkeys(JSON_FIELDS)
        fields |= {"solver": choice.script or choice.solver, "seed": job.seed}
        fields |= {"outcome": "stopped", "reason": str(error), "moves": 0, "contacts": 0}
        fields |= {"path": [job.maze.outline.start]}
    told = {"choice": choice.label, "board": choice.board, "world": choice.world}
    return told | {"effort": choice.effort, "set": " ".join(choice.settings)} | fields


def _print(
    labels: Sequence[str], columns: Sequence[Column], groups: list[list[runs.Row]], caption: str
) -> None:
    shown = runs.plain_table(["Choice"], [column.heading for column in columns])
    for n, label in enumerate(labels):
        figures = (column.words(column.intervals[n]) for column in columns)
        shown.add_row(Text(runs.printable(label)), *figures)
    runs.print_whole(shown)
    print(caption)
    if len(groups[0]) < 10:
        print("That is few. Give more mazes, or --runs 20.")
    for label, rows in zip(labels, groups, strict=True):
        if row := next((row for row in rows if not runs.went_well(row)), None):
            reason = row["reason"] or "It touched a wall."
            print(runs.printable(f"{label}, on {row['maze']}, seed {row['seed']}: {reason}"))
