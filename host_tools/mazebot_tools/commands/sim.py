"""`mazebot sim`: the firmware on a simulated robot."""

import sys
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from mazebot_sim.errors import InputError
from mazebot_sim.profiles import check_fit
from mazebot_sim.profiles.settings import load_changed
from mazebot_sim.running.parallel import in_parallel
from mazebot_sim.running.run import Run
from mazebot_sim.running.simulation import simulate
from mazebot_sim.stand_ins.loading import describe, load_parts
from mazebot_sim.world.faults import check_faults
from mazebot_sim.world.recipes import load_world
from mazebot_tools.options import runs, simulation
from mazebot_tools.options.force import Force
from mazebot_tools.options.marks import Marks, with_marks
from mazebot_tools.options.outputs import PAGE, PICTURE, check_output
from mazebot_tools.options.progress import counting_runs

app = typer.Typer(add_completion=False)


def _flag(name: str, help: str) -> Any:
    return typer.Option(name, help=help)


@app.command()
@with_marks
def sim(
    names: runs.MazeNames,
    solvers: runs.Solvers = None,
    order: runs.Order = "NESW",
    seed: runs.Seed = 0,
    count: runs.Runs = 1,
    board: runs.Board = "pico",
    world: simulation.World = "typical",
    level: simulation.Level = "hal",
    engine: simulation.Engine = "builtin",
    faults: simulation.Faults = None,
    no_correction: simulation.NoCorrection = False,
    calibrate: simulation.Calibrate = False,
    fast_run: simulation.FastRun = False,
    effort: Annotated[float, typer.Option(metavar="X", help="A share of every speed.")] = 1.0,
    changes: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Change a setting of the profile."),
    ] = None,
    script: Annotated[
        str | None, typer.Option(metavar="FILE.py", help="Run this program in place of a solver.")
    ] = None,
    mms: runs.Mms = None,
    parts: simulation.Parts = None,
    watch: Annotated[bool, _flag("--watch", "Animate the run in the terminal.")] = False,
    picture: Annotated[Path | None, typer.Option(help="Draw the run, as .svg or .png.")] = None,
    replay: Annotated[Path | None, typer.Option(help="Write an .html page that plays it.")] = None,
    force: Force = False,
    as_json: runs.AsJson = False,
    *,
    marks: Marks,
) -> None:
    """Run the firmware on a simulated robot.

    Exits with 1 unless every run reaches its goal untouched.
    """
    profile = load_changed(board, changes or ())
    check_faults(faults or (), profile)
    jobs = runs.list_jobs(names, solvers, order=order, marks=marks, seed=seed, runs=count, mms=mms)
    for job in jobs[::count]:
        check_fit(profile, job.maze.told, board)
    settings = {
        "board": profile,
        "world": load_world(world),
        "order": order,
        "level": level,
        "engine": engine,
        "faults": faults or (),
        "correction": not no_correction,
        "calibrate": calibrate,
        "fast_run": fast_run,
        "effort": effort,
        "script": script,
        "mms": mms,
        "parts": parts,
    }
    if not (watch or picture or replay):
        rows = in_parallel(partial(_row, settings, as_json), jobs)
        raise typer.Exit(runs.show(rows, len(jobs), as_json))

    if len(jobs) > (1 if watch or picture or len(names) > 1 else 2):
        raise InputError(
            "--watch and --picture show one run: one maze, solver and seed. "
            "--replay shows one run, or two in the same maze."
        )
    check_output(picture, PICTURE, [*names, board, world, script], force)
    check_output(replay, PAGE, [*names, board, world, script], force)
    shown = [*counting_runs((_simulate(settings, as_json, job) for job in jobs), len(jobs))]
    run = shown[0]
    # Most runs are not shown, and these imports take as long as a run.
    if replay:
        from mazebot_tools.replay import write_replay

        write_replay(run, replay, shown[1] if len(shown) > 1 else None)
    if picture:
        _draw(run, picture, profile, world)
    if watch:
        from rich.console import Console

        from mazebot_tools.replay.terminal import watch as animate

        animate(run, Console(stderr=as_json))
    status = runs.show([each.to_dict() for each in shown], len(shown), as_json)
    for path in filter(None, (picture, replay)):
        typer.echo(f"Wrote {path}", err=as_json)
    raise typer.Exit(status)


def _simulate(settings: dict[str, Any], as_json: bool, job: runs.Job) -> Run:
    with redirect_stdout(sys.stderr if as_json else sys.stdout):  # for what a script prints
        parts = load_parts(settings["parts"], settings["board"])
        settings = {**settings, "parts": parts}
        run = simulate(job.maze, job.solver, seed=job.seed, **settings)
        for text in describe(parts):
            print(text)
        return run


def _row(settings: dict[str, Any], as_json: bool, job: runs.Job) -> runs.Row:
    return _simulate(settings, as_json, job).to_dict()


def _draw(run: Run, path: Path, profile: dict, world: str) -> None:
    from mazebot_tools.pictures import save_picture

    ending = f"{run.outcome.replace('_', ' ')}, {run.moves} moves, {run.time_s:.1f} s"
    save_picture(
        path,
        run.maze,
        trail=run.trail,
        found=run.map,
        numbers=run.solver == "flood" and not run.maze.seeks,
        route=run.route,
        profile=profile,
        fast_from_s=run.fast_from_s,
        caption=f"{run.solver}: {ending}. Simulated {profile['name']}, {world} errors.",
    )
