"""Floors, motors and blocks that the firmware was never told about, simulated.

Each run is flood fill. The seeds take turns at `mat`, `ring` and a random mat, and at
the three robots.
"""

from collections.abc import Iterator
from typing import Any

from mazebot_sim.world.recipes import WILD
from mazebot_tools.bench import Figure, Options
from mazebot_tools.bench._trials import RANDOM_MATS, Trial, Verdict, percent, try_all

BOARDS = ("pico", "esp32", "pololu-3pi")
MAZES = ("mat", "ring", RANDOM_MATS)
RUNS, QUICK_RUNS = 18, 3
WILDER_TIMES = 5

# Each is `typical` with these changes.
CHANGES: dict[str, dict[str, float]] = {
    **{f"motor lag {s} s": {"lag_s": s} for s in (0.03, 0.06, 0.09)},
    **{f"grip {mm / 1000} m/s²": {"grip_mm_s2": mm} for mm in (2500, 3000)},
    "motor gain x 1.5": {"gain": 1.5},
    "dark blocks, seen within 300 mm": {"reach_mm": 300},
    "processor 3 times slower": {"cpu_scale": 3},
    "kitchen floor and cereal boxes": {
        **{"lag_s": 0.12, "grip_mm_s2": 3500, "wheel_scale": 1.03, "cell_scale": 1.02},
        **{"block_scale": 0.85, "block_shift_mm": 10, "range_scale": 1.03},
        **{"range_askew_deg": 3, "reach_mm": 500},
    },
}


def measure(options: Options) -> Iterator[Figure]:
    count, kept = options.count(RUNS, QUICK_RUNS), []

    def sweep(runs: int, **settings: Any) -> list[Verdict]:
        verdicts = try_all(
            Trial(MAZES[seed % 3], "flood", BOARDS[seed // 3 % 3], seed, "NESW", settings)
            for seed in range(options.seed, options.seed + runs)
        )
        kept.extend(verdicts)
        return verdicts

    def right(name: str, target: float | None, runs: int, **settings: Any) -> Iterator[Figure]:
        if options.wants(name):
            share = percent(each.right for each in sweep(runs, **settings))
            yield Figure(f"{name}: right and untouched, of {runs}", share, "%", target)

    for name, changes in CHANGES.items():
        yield from right(f"typical, {name}", 98, count, world={"like": "typical", **changes})
    for key, ends in WILD.items():
        for end in ends if key != "thin_cell_scale" else ():
            yield from right(f"rough, {key} = {end}", 98, count, world={"like": "rough", key: end})
    yield from right("wilder, uncalibrated", None, WILDER_TIMES * count, world="wilder")
    if kept:  # every one of these mats has a route
        false = sum(each.outcome in ("lost", "no_route") for each in kept)
        yield Figure(f"A false goal or no_route, in those {len(kept)} runs", false, at_most=0)
