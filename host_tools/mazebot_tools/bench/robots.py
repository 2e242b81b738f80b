"""The robots that people own, each in its own mazes, calibrated and not, simulated."""

from collections.abc import Iterator
from itertools import product
from statistics import median
from typing import Any, NamedTuple

from mazebot_sim.mazes import Maze, generate, load_maze
from mazebot_tools.bench import Figure, Options
from mazebot_tools.bench._trials import Trial, Verdict, percent, try_all

RUNS, QUICK_RUNS = 12, 3
RUNS_PER_SLOW_RUN = 4  # MuJoCo's, and those of a contest maze
WORLDS = ("rough", "wild")
GEMINI_STOCK_MM_S = 250
MAT_SOLVERS = ("flood", "right-hand", "flood", "left-hand")


class Robot(NamedTuple):
    board: str
    cell_mm: int | None  # of its mats; None for contest mazes
    target: float
    mujoco_target: float | None = None


ROBOTS = (
    Robot("xrp", 400, 98),
    Robot("kit", 400, 95),
    Robot("maker-pi", 200, 99),
    Robot("mecanum", 200, 98, 95),
    Robot("gemini", None, 95),
)


def measure(options: Options) -> Iterator[Figure]:
    for robot in ROBOTS:
        yield from _measure(robot, options, options.count(RUNS, QUICK_RUNS))


def _measure(robot: Robot, options: Options, runs: int) -> Iterator[Figure]:
    few = options.runs or max(2, runs // RUNS_PER_SLOW_RUN)
    engines = [("builtin", runs if robot.cell_mm else few, robot.target)]
    if robot.mujoco_target:
        engines.append(("mujoco", few, robot.mujoco_target))
    for (engine, count, target), calibrate, world in product(engines, (True, False), WORLDS):
        name = f"{robot.board}{' in MuJoCo' * (engine == 'mujoco')}"
        name += f", {'calibrated' if calibrate else 'uncalibrated'}, {world}"
        if not options.wants(name):
            continue
        settings = {"world": world, "engine": engine, "calibrate": calibrate}
        verdicts = try_all(_trials(robot, options, count, settings))
        right = percent(each.right for each in verdicts)
        least = target if calibrate else None
        yield Figure(f"{name}: right and untouched, of {count}", right, "%", least)
        if not calibrate:
            clear = percent(not each.touched for each in verdicts)
            yield Figure(f"{name}: no contact", clear, "%", 95 if robot.board == "gemini" else None)
        if speed := _search_mm_s(verdicts):
            least = GEMINI_STOCK_MM_S if robot.board == "gemini" and calibrate else None
            yield Figure(f"{name}: median speed of the search", speed, "mm/s", least)


def _trials(robot: Robot, options: Options, count: int, settings: dict[str, Any]) -> list[Trial]:
    seeds = range(options.seed, options.seed + count)
    if robot.cell_mm:
        return [
            Trial(
                _mat(seed, robot.cell_mm),
                MAT_SOLVERS[seed % 4],
                robot.board,
                seed,
                settings=settings,
            )
            for seed in seeds
        ]
    mazes, racing = options.contest_mazes(), settings | {"fast_run": True}
    return [
        Trial(mazes[index * len(mazes) // count], "explore", robot.board, seed, settings=racing)
        for index, seed in enumerate(seeds)
    ]


def _mat(seed: int, cell_mm: int) -> Maze:
    """`mat`, `ring` and a random mat take turns."""
    if seed % 3 < 2:
        return load_maze(("mat", "ring")[seed % 3], cell_mm=cell_mm)
    return generate(5, style="strewn", seed=seed, cell_mm=cell_mm)


def _search_mm_s(verdicts: list[Verdict]) -> float | None:
    speeds = [
        each.moves * each.cell_mm / each.time_s for each in verdicts if each.right and each.moves
    ]
    return median(speeds) if speeds else None
