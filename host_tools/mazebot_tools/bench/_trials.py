"""Many simulated runs, each held against the same solver on a perfect grid."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from mazebot.maze.map import UNKNOWN
from mazebot.solve import solve
from mazebot_sim.grid import GridMouse
from mazebot_sim.mazes import Maze, generate, load_maze
from mazebot_sim.profiles import load_profile
from mazebot_sim.running.parallel import in_parallel
from mazebot_sim.running.run import Run
from mazebot_sim.running.simulation import simulate
from mazebot_sim.running.solvers import load_solver

RANDOM_MATS = "random mats"

_profile = cache(load_profile)


@dataclass(frozen=True)
class Trial:
    maze: Maze | str  # RANDOM_MATS gives each seed a solvable 5 x 5 mat of its own
    solver: str
    board: str
    seed: int
    order: str = "NESW"
    settings: dict[str, Any] = field(default_factory=dict)  # for `simulate`


@dataclass(frozen=True)
class Verdict:
    """What is kept of a run. The whole would be slow to pass between processes."""

    outcome: str
    reason: str
    touched: bool
    calibration_s: float
    right: bool  # the grid's outcome, with no contact
    same_path: bool  # and the grid's very moves and walls found
    wrong_walls: int
    moves: int
    time_s: float
    cell_mm: float
    cost_s: float | None
    fast_moves: int | None
    fast_time_s: float | None


def try_all(trials: Iterable[Trial]) -> list[Verdict]:
    return list(in_parallel(_try, trials))


def percent(passes: Iterable[bool]) -> float:
    passes = list(passes)
    return 100 * sum(passes) / len(passes)


def _try(trial: Trial) -> Verdict:
    maze = trial.maze
    if maze == RANDOM_MATS:
        maze = generate(5, style="strewn", seed=trial.seed)
    elif isinstance(maze, str):
        maze = load_maze(maze)
    expected = solve(load_solver(trial.solver, maze, order=trial.order), GridMouse(maze))
    board, order = _profile(trial.board), trial.order
    run = simulate(maze, trial.solver, board=board, seed=trial.seed, order=order, **trial.settings)
    return Verdict(
        outcome=run.outcome,
        reason=run.reason or "",
        touched=bool(run.contacts),
        calibration_s=run.calibration["seconds"] if run.calibration else 0.0,
        right=run.outcome == expected.outcome and not run.contacts,
        same_path=(run.path, run.walls_found) == (expected.path, expected.walls_found),
        wrong_walls=_wrong_walls(run),
        moves=run.moves,
        time_s=run.time_s,
        cell_mm=maze.outline.cell_mm,
        cost_s=run.cost_s,
        fast_moves=len(run.fast_path) - 1 if run.fast_path else None,
        fast_time_s=run.fast_time_s,
    )


def _wrong_walls(run: Run) -> int:
    believed = run.map.walls if run.map else b""
    return sum(
        state not in (UNKNOWN, true)
        for state, true in zip(believed, run.maze.map.walls, strict=False)
    )
