"""`mazebot mms`: a solver for the mms simulator, on standard input and output."""

import sys
from typing import Annotated

import typer

from mazebot.racing.timetable import Timetable
from mazebot.solve import solve
from mazebot.solvers.explore import explore
from mazebot_sim.mms.client import Link, MmsMouse, Reset
from mazebot_sim.profiles import load_profile
from mazebot_sim.running.solvers import check_solver, load_solver, needs_map
from mazebot_tools.options.runs import SOLVER_HELP, Board, Order, Seed

app = typer.Typer(add_completion=False)


@app.command()
def mms(
    name: Annotated[str, typer.Option("--solver", metavar="NAME", help=SOLVER_HELP)] = "flood",
    order: Order = "NESW",
    seed: Seed = 0,
    board: Board = "pico-mouse",
) -> None:
    """Be the mouse in the mms simulator: give this as its run command.

    mms hands over no map, so bfs, dijkstra and astar explore first, then drive their route.
    """
    check_solver(name, order)
    profile = load_profile(board)
    link = Link(sys.stdin, sys.stdout)
    if sys.stdin.isatty():
        print("mms starts this command and answers it. Waiting for an answer.", file=sys.stderr)
    while True:
        mouse = MmsMouse(link)
        pace = Timetable(profile, mouse.outline.cell_mm)
        result = solve(explore, mouse) if needs_map(name) else None
        if result is None or result.outcome == "goal":
            result = solve(load_solver(name, mouse, order=order, seed=seed, pace=pace), mouse)
        if not isinstance(result.error, Reset):
            break
        print("Reset: starting again with an empty map.", file=sys.stderr)
        mouse.display.clear()
    mouse.display.show_numbers()
    print(f"{name}: {result}", file=sys.stderr)
    raise typer.Exit(0 if result.outcome == "goal" else 1)
