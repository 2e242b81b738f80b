"""Random home-made mazes, of which the robot is told only two sizes, simulated in `home`."""

from collections.abc import Iterator
from functools import cache
from itertools import product
from statistics import median
from typing import NamedTuple

from mazebot_sim.mazes import generate
from mazebot_sim.mazes.layout import Seeks
from mazebot_sim.profiles.settings import load_changed
from mazebot_sim.running.on_grid import solve_on_grid
from mazebot_sim.running.parallel import in_parallel
from mazebot_sim.running.simulation import simulate
from mazebot_tools.bench import Figure, Options
from mazebot_tools.bench._trials import percent

RUNS, QUICK_RUNS = 50, 5
BOARDS = ("pico", "pico-mouse")
GOALS: tuple[Seeks, ...] = ("exit", "mark")
SOLVERS = ("flood", "left-hand", "tremaux", "right-hand", "pledge")
SECOND_RUN_EVERY = 4

_profile = cache(load_changed)


class Trial(NamedTuple):
    board: str
    seeks: Seeks
    seed: int


class Verdict(NamedTuple):
    arrived_untouched: bool
    claimed_falsely: bool
    time_s: float


def measure(options: Options) -> Iterator[Figure]:
    seeds = range(options.seed, options.seed + options.count(RUNS, QUICK_RUNS))
    for board, seeks in product(BOARDS, GOALS):
        name = f"{board}, {seeks}"
        if not options.wants(name):
            continue
        verdicts = list(in_parallel(_try, [Trial(board, seeks, seed) for seed in seeds]))
        found = percent(each.arrived_untouched for each in verdicts)
        yield Figure(f"{name}: found with no contact, of {len(seeds)}", found, "%", at_least=98)
        false_claims = sum(each.claimed_falsely for each in verdicts)
        yield Figure(f"{name}: false claims", false_claims, at_most=0)
        yield Figure(f"{name}: median search", median(each.time_s for each in verdicts), "s")


def _try(trial: Trial) -> Verdict:
    """The solvers take turns, and some runs go on to the second run, which must succeed too."""
    board, seeks, seed = trial
    maze, solver = (
        generate(None, style="hobby", seed=seed, seeks=seeks),
        SOLVERS[seed % len(SOLVERS)],
    )
    if solve_on_grid(maze, solver).outcome != "goal":  # no hand reaches a mark on an island
        solver = "flood"
    profile = _profile(board, ("floor.pin=28",) if seeks == "mark" else ())
    races = not seed % SECOND_RUN_EVERY
    run = simulate(maze, solver, board=profile, world="home", seed=seed, fast_run=races)
    return Verdict(run.ok, run.outcome == "lost", run.time_s)
