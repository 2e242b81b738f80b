"""Reliability and time on the 1 m mat, simulated."""

from collections.abc import Iterator
from statistics import median
from typing import Any, NamedTuple

from mazebot_tools.bench import Figure, Options
from mazebot_tools.bench._trials import RANDOM_MATS, Trial, Verdict, percent, try_all

BOARDS = ("pico", "esp32", "pololu-3pi")
SEEDS = 20
QUICK_SEEDS = 4
ODOMETRY_SEEDS = 10


class Case(NamedTuple):
    maze: str
    solver: str
    order: str = "NESW"
    published_s: float | None = None  # for the robot of a teaching simulator

    def __str__(self) -> str:
        return f"{self.solver}{f' {self.order}' * (self.solver == 'flood')} on {self.maze}"


LESSON_CASES = (
    Case("mat", "right-hand", published_s=43),
    Case("mat", "left-hand"),
    Case("mat", "flood"),
    Case("mat", "flood", "ENSW", published_s=21),
    Case("ring", "right-hand", published_s=94),
    Case("ring", "left-hand"),
    Case("ring", "flood"),
    Case("ring", "flood", "ENSW", published_s=46),
)
CASES = (*LESSON_CASES, Case(RANDOM_MATS, "flood"), Case(RANDOM_MATS, "right-hand"))


def measure(options: Options) -> Iterator[Figure]:
    def sweep(board: str, cases: tuple[Case, ...], count: int, **settings: Any) -> list[Verdict]:
        seeds = range(options.seed, options.seed + count)
        return try_all(
            Trial(case.maze, case.solver, board, seed, case.order, settings)
            for case in cases
            for seed in seeds
        )

    count = options.count(SEEDS, QUICK_SEEDS)
    for board in BOARDS:
        for level in ("hal", "pins"):
            exact = percent(each.same_path for each in sweep(board, LESSON_CASES, 2, level=level))
            yield Figure(f"{board}, {level} level: the grid's moves and blocks", exact, "%", 100)

        for world, pooled, each_case in (("typical", 99.5, 98), ("rough", 95, None)):
            verdicts = sweep(board, CASES, count, world=world)
            by_case = {case: verdicts[i * count : (i + 1) * count] for i, case in enumerate(CASES)}
            name = f"{board}, {world}"
            yield Figure(f"{name}: right and untouched", _right(verdicts), "%", pooled)
            worst = min(CASES, key=lambda case: _right(by_case[case]))
            yield Figure(f"{name}: worst case, {worst}", _right(by_case[worst]), "%", each_case)
            blind = sweep(board, CASES, min(count, ODOMETRY_SEEDS), world=world, correction=False)
            yield Figure(f"{name}: with --no-correction", _right(blind), "%")
            for case in CASES:
                if case.published_s and world == "typical":
                    time_s = median(each.time_s for each in by_case[case])
                    yield Figure(f"{name}: median, {case}", time_s, "s", None, case.published_s / 2)


def _right(verdicts: list[Verdict]) -> float:
    return percent(each.right for each in verdicts)
