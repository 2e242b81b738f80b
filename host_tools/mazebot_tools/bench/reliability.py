"""Mat robots in physics that the firmware was not written against, simulated.

Each run is flood fill. Unless a figure says otherwise, the seeds take turns at `mat`, `ring`, a
random mat, and a random mat whose goal is inside it.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random
from statistics import median
from typing import Any

from mazebot.maze.flood import CAUTIOUS, Flood
from mazebot_sim.mazes import Maze, generate
from mazebot_tools.bench import Figure, Options
from mazebot_tools.bench._trials import RANDOM_MATS, Trial, Verdict, percent, try_all

BOARDS = ("pico", "esp32", "pololu-3pi")
RUNS, QUICK_RUNS = 200, 8
RUNS_PER_CALIBRATION = 5
ACCUSATION = re.compile("does not follow|range sensor|gyro (has|never|is)|battery|hung")


def measure(options: Options) -> Iterator[Figure]:
    count = options.count(RUNS, QUICK_RUNS)
    sound: list[Verdict] = []

    def sweep(boards: Sequence[str], runs: int, mazes: str, **settings: Any) -> list[Verdict]:
        return try_all(
            Trial(
                _maze(mazes, seed), "flood", boards[seed // 4 % len(boards)], seed, "NESW", settings
            )
            for seed in range(options.seed, options.seed + runs)
        )

    def right(
        name: str, board: str, target: float, mazes: str, **settings: Any
    ) -> Iterator[Figure]:
        if options.wants(name):
            runs = max(1, count // RUNS_PER_CALIBRATION) if settings.get("calibrate") else count
            verdicts = sweep([board], runs, mazes, **settings)
            sound.extend(verdicts)
            share = percent(each.right for each in verdicts)
            yield Figure(f"{name}: right, with no contact, of {runs}", share, "%", target)

    for board in BOARDS:
        yield from right(f"home, uncalibrated, {board}", board, 98, "mrsi", world="home")
        yield from right(
            f"home, calibrated, {board}", board, 98, "mrsi", world="home", calibrate=True
        )
        yield from right(f"wild, random mats, {board}", board, 97, "s", world="wild")
    if sound:
        accused = sum(bool(ACCUSATION.search(each.reason)) for each in sound)
        yield Figure(f"Sound robots stopped for a fault, of {len(sound)}", accused, at_most=0)
    if longest_s := max((each.calibration_s for each in sound), default=0):
        yield Figure("Longest calibration", longest_s, "s", at_most=90)

    if options.wants("twice-wild"):
        verdicts = sweep(BOARDS, 10 * count, "misirisi", world="twice-wild")
        false = sum(each.outcome in ("lost", "no_route") for each in verdicts)
        yield Figure(f"twice-wild: a false goal or no_route, of {len(verdicts)}", false, at_most=0)
        yield Figure("twice-wild: right, with no contact", percent(v.right for v in verdicts), "%")

    for kind, most_s in (("uncalibrated", 27), ("calibrated", 20)):
        if options.wants(name := f"time of pico on mat in typical, {kind}"):
            verdicts = sweep(["pico"], max(1, count // 10), "m", calibrate=kind == "calibrated")
            yield Figure(name, median(each.time_s for each in verdicts), "s", at_most=most_s)


def _maze(turns: str, seed: int) -> Maze | str:
    """`turns` has a letter for each: mat, ring, strewn, or strewn with an inner goal."""
    letter = turns[seed % len(turns)]
    if letter != "i":
        return {"m": "mat", "r": "ring", "s": RANDOM_MATS}[letter]
    maze = generate(5, style="strewn", seed=seed)
    flood = Flood(maze.map, [maze.outline.start], CAUTIOUS)
    inner = [(x, y) for x in (1, 2, 3) for y in (1, 2, 3) if flood.number(x, y)]
    if not inner:
        return maze
    return Maze(maze.name, replace(maze.layout, goals=frozenset([Random(seed).choice(inner)])))
