"""`mazebot solve`: solvers on a perfect grid, and planners on the known map."""

import sys
from contextlib import redirect_stdout
from functools import partial
from typing import Annotated, Any

import typer

from mazebot.solve import Result
from mazebot_sim.errors import InputError
from mazebot_sim.grid import GridMouse
from mazebot_sim.mazes.verdict import verdict_on_route
from mazebot_sim.running.on_grid import in_own_cells, solve_on_grid
from mazebot_sim.running.solvers import needs_map
from mazebot_tools.options.marks import Marks, with_marks
from mazebot_tools.options.runs import (
    AsJson,
    Board,
    Job,
    MazeNames,
    Mms,
    Order,
    Row,
    Runs,
    Seed,
    Solvers,
    list_jobs,
    show,
)

app = typer.Typer(add_completion=False)

_USUAL_BOARD = "pico"
WORTH_MORE_CORES = 50  # runs; fewer are over before the processes have started


@app.command()
@with_marks
def solve(
    names: MazeNames,
    solvers: Solvers = None,
    order: Order = "NESW",
    seed: Seed = 0,
    runs: Runs = 1,
    board: Board = _USUAL_BOARD,
    script: Annotated[
        str | None,
        typer.Option(
            metavar="FILE.py", help="Run this mazebot.cells or API program in place of a solver."
        ),
    ] = None,
    mms: Mms = None,
    as_json: AsJson = False,
    *,
    marks: Marks,
) -> None:
    """Run a solver on a perfect grid, or plan on the known map.

    Exits with 1 unless every run reaches its goal.
    """
    # The imports are made here, as they would take several times as long as a plain run.
    profile = board
    if board != _USUAL_BOARD or any(map(needs_map, solvers or ())):
        from mazebot_sim.profiles import load_profile

        profile = load_profile(board)
    jobs = list_jobs(names, solvers, order=order, marks=marks, seed=seed, runs=runs, mms=mms)
    each = map
    if len(jobs) >= WORTH_MORE_CORES:
        from mazebot_sim.running.parallel import in_parallel as each
    run = partial(_run, order, profile) if mms is None else partial(_run_mms, mms)
    if script is not None:
        from mazebot_sim.programs.on_grid import NEEDS_WHEELS
        from mazebot_sim.running.script import read_script

        if solvers or mms is not None:
            raise InputError("A script does all the driving, so leave out --solver and --mms.")
        if read_script(script).uses_lesson:
            raise InputError(f"{script}: {NEEDS_WHEELS} Run this one with `mazebot sim`.")
        run = partial(_run_script, script, as_json)
    raise typer.Exit(show(each(run, jobs), len(jobs), as_json))


def _run(order: str, profile: str | dict[str, Any], job: Job) -> Row:
    return _row(job, solve_on_grid(job.maze, job.solver, board=profile, seed=job.seed, order=order))


def _run_mms(command: str, job: Job) -> Row:
    return _row(job._replace(solver=command), solve_on_grid(job.maze, mms=command))


def _run_script(script: str, as_json: bool, job: Job) -> Row:
    from mazebot_sim.programs.on_grid import solve_by
    from mazebot_sim.running.script import read_script

    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        mouse = GridMouse(job.maze)
        result = in_own_cells(solve_by(read_script(script), mouse, job.seed), mouse, job.maze)
    return _row(job._replace(solver=script), result)


def _row(job: Job, result: Result) -> Row:
    fields = (
        "outcome",
        "reason",
        "path",
        "moves",
        "walls_found",
        "lap",
        "route",
        "cost_s",
        "states",
    )
    shortest, proven = verdict_on_route(job.maze, result.route, result.map)
    return (
        {"maze": job.maze.name, "solver": job.solver, "seed": job.seed}
        | {field: getattr(result, field) for field in fields}
        | {"shortest": shortest, "proven": proven}
    )
