"""Processor time for each cell, to read, analyse and solve a small maze and a large one."""

from collections.abc import Iterator
from functools import partial
from time import process_time

from mazebot_sim.mazes import generate, parse_maze
from mazebot_sim.mazes.analysis import analyse
from mazebot_sim.mazes.files import encode
from mazebot_sim.running.on_grid import solve_on_grid
from mazebot_tools.bench import Figure, Options


def measure(options: Options) -> Iterator[Figure]:
    for side in (128,) if options.quick else (128, 512):
        maze = generate(side, seed=options.seed)
        jobs = {
            "read": partial(parse_maze, encode(maze)[0]),
            "info": partial(analyse, maze),
            "bfs": partial(solve_on_grid, maze, "bfs"),
            "flood": partial(solve_on_grid, maze, "flood"),
        }
        for name, job in jobs.items():
            began_s = process_time()
            job()
            each_us = 1e6 * (process_time() - began_s) / side**2
            yield Figure(f"{name}, {side} x {side}", each_us, "us a cell")
    for solver in ("explore", "flood"):
        small_s, large_s = (_solving_s(solver, side, options.seed) for side in (40, 128))
        yield Figure(f"{solver}, 128 x 128 with loops", large_s, "s")
        yield Figure(f"{solver}, that over 40 x 40", large_s / small_s, "times", at_most=20)


def _solving_s(solver: str, side: int, seed: int) -> float:
    """The mean of three mazes."""
    mazes = [generate(side, style="loops", seed=seed + more) for more in range(3)]
    began_s = process_time()
    for maze in mazes:
        solve_on_grid(maze, solver)
    return (process_time() - began_s) / len(mazes)
