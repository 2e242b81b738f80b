"""The same firmware on MuJoCo's physics and on our own, simulated in the typical world."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import median

from mazebot_tools.bench import Figure, Options
from mazebot_tools.bench._trials import Trial, Verdict, percent, try_all

MAT_SOLVERS = ("flood", "right-hand", "left-hand")
MAT_RUNS = 24
CONTEST_MAZES = 4
MOST_DIFFERENCE = 15  # per cent, between the engines' median times


def measure(options: Options) -> Iterator[Figure]:
    runs, count = (12, 2) if options.quick else (MAT_RUNS, CONTEST_MAZES)
    theirs, ours = _on_both_engines(
        [
            Trial("mat", MAT_SOLVERS[run % len(MAT_SOLVERS)], "pico", options.seed + run)
            for run in range(runs)
        ]
    )
    right = percent(each.right for each in theirs)
    yield Figure(f"pico, {runs} runs on mat: right and untouched in MuJoCo", right, "%", 98)
    for first, solver in enumerate(MAT_SOLVERS):
        some = slice(first, None, len(MAT_SOLVERS))
        yield from _compare(f"pico, {solver} on mat", theirs[some], ours[some], "time_s")

    mazes = options.contest_mazes()
    mazes = mazes[:: max(1, len(mazes) // count)][:count]
    theirs, ours = _on_both_engines(
        [
            Trial(maze, "explore", "pico-mouse", options.seed + index, settings={"fast_run": True})
            for index, maze in enumerate(mazes)
        ]
    )
    right = percent(each.right and not each.wrong_walls for each in theirs)
    name = f"pico-mouse, {len(mazes)} mazes"
    yield Figure(f"{name}: search, return and race untouched in MuJoCo", right, "%", 90)
    yield from _compare(f"{name}, search", theirs, ours, "time_s")
    yield from _compare(f"{name}, fast run", theirs, ours, "fast_time_s")


def _on_both_engines(trials: list[Trial]) -> tuple[list[Verdict], list[Verdict]]:
    """MuJoCo's runs, and then ours. A seed builds the same robot and maze in both."""
    moved = [replace(trial, settings=trial.settings | {"engine": "mujoco"}) for trial in trials]
    return try_all(moved), try_all(trials)


def _compare(name: str, theirs: list[Verdict], ours: list[Verdict], time: str) -> Iterator[Figure]:
    """A run that went wrong has no time, so its twin on the other engine is left out too."""
    pairs = [
        (getattr(their, time), getattr(our, time))
        for their, our in zip(theirs, ours, strict=True)
        if getattr(their, time) and getattr(our, time) and their.right and our.right
    ]
    if pairs:
        their_s, our_s = (median(times) for times in zip(*pairs, strict=True))
        yield Figure(f"{name}: median in MuJoCo", their_s, "s")
        difference = 100 * abs(their_s / our_s - 1)
        yield Figure(
            f"{name}: differs from our engine's by", difference, "%", None, MOST_DIFFERENCE
        )
