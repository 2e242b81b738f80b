"""Rough robots calibrate themselves: how near the truth they get, and how they then drive."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from mazebot.modes.calibration.report import MISMATCH, RANGE_OFFSETS
from mazebot.solve import solve
from mazebot.solvers.flood import flood_fill
from mazebot_sim import simulate
from mazebot_sim.grid import GridMouse
from mazebot_sim.profiles import load_profile
from mazebot_sim.running.calibration import errors_in
from mazebot_sim.running.parallel import in_parallel
from mazebot_sim.world import World
from mazebot_tools.bench import Figure, Options
from mazebot_tools.bench._trials import percent

FLEETS = {"pico": 30, "esp32": 10, "pololu-3pi": 10, "pico-mouse": 10}
READING_LONG = 10
QUICK_SHARE = 10


class Trial(NamedTuple):
    right: bool  # it calibrated, made the right moves on the mat, and never touched a wall
    seconds: float
    errors: dict[str, tuple[float, float]]
    track_mm: float


def measure(options: Options) -> Iterator[Figure]:
    seed = options.seed

    def build(board: str, count: int, faults: tuple[str, ...] = ()) -> list[Trial]:
        nonlocal seed  # each fleet has its own seeds, or they would all be crooked alike
        seeds = range(seed, seed + count // (QUICK_SHARE if options.quick else 1))
        seed += count
        return list(in_parallel(partial(_trial, board, faults), seeds))

    trials: list[Trial] = []
    for board, count in FLEETS.items():
        fleet = build(board, count)
        yield Figure(f"{board}, {len(fleet)} robots: right and untouched", _right(fleet), "%")
        trials += fleet
    yield Figure(f"All {len(trials)}: right and untouched", _right(trials), "%", at_least=99.5)
    yield Figure("Longest calibration", max(trial.seconds for trial in trials), "s", at_most=90)
    yield from _accuracy(trials)
    yield from _honesty(trials)
    fleet = build("pico", READING_LONG, ("tof-offset",))
    name = f"pico with tof-offset, {len(fleet)} robots: right and untouched"
    yield Figure(name, _right(fleet), "%", at_least=98)


def _trial(board: str, faults: tuple[str, ...], seed: int) -> Trial:
    profile = load_profile(board)
    run = simulate("mat", board=profile, world="rough", seed=seed, faults=faults, calibrate=True)
    assert run.calibration
    twin = World(run.maze, profile, "rough", seed)
    errors = errors_in(run.calibration["figures"], twin)
    right = run.ok and run.path == solve(flood_fill, GridMouse(run.maze)).path
    return Trial(right, run.calibration["seconds"], errors, twin.build.track_mm)


def _right(trials: list[Trial]) -> float:
    return percent(trial.right for trial in trials)


def _accuracy(trials: list[Trial]) -> Iterator[Figure]:
    """A robot that gave no result counts as a miss."""

    def within(trial: Trial, kind: str, most: float) -> bool:
        errors = [error for name, (error, _) in trial.errors.items() if name.startswith(kind)]
        return bool(errors) and max(map(abs, errors)) <= most

    for name, near in (
        ("Wheel mismatch within 0.3%", [within(each, MISMATCH, 0.3) for each in trials]),
        ("Track within 1%", [within(each, "track_mm", each.track_mm / 100) for each in trials]),
        ("Every range offset within 5 mm", [within(each, RANGE_OFFSETS, 5) for each in trials]),
    ):
        yield Figure(name, percent(near), "%", at_least=95)


def _honesty(trials: list[Trial]) -> Iterator[Figure]:
    """An honest standard deviation has the truth within two of it about 95% of the time."""
    kinds: dict[str, list[bool]] = {}
    for trial in trials:
        for name, (error, sigma) in trial.errors.items():
            kind = name.partition(".")[0].removeprefix("left_").removeprefix("right_")
            kinds.setdefault(kind, []).append(abs(error) <= 2 * sigma)
    for kind, covered in kinds.items():
        yield Figure(f"Truth within two sigmas: {kind}", percent(covered), "%", at_least=90)
