"""A solver on a perfect grid."""

from pathlib import Path
from typing import TYPE_CHECKING

from mazebot.solve import Result, solve
from mazebot_sim.grid import GridMouse
from mazebot_sim.levels.lazy_flood import LazyFlood
from mazebot_sim.mazes import Maze
from mazebot_sim.running.solvers import load_solver, needs_map

if TYPE_CHECKING:
    from mazebot.maze.planner import Pace
    from mazebot.solve import Solver

_MOST_FOR_FULL_FLOOD = 32 * 32  # cells; `explore` needs true numbers in a maze up to this size


def solve_on_grid(
    maze: Maze,
    solver: "str | Solver" = "flood",
    *,
    board: str | Path | dict = "pico",
    seed: int = 0,
    order: str = "NESW",
    mms: str | None = None,
) -> Result:
    """Only the planners use `board`, for the time that each move would take."""
    if mms is not None:
        from mazebot_sim.mms.server import MmsProgram

        program = MmsProgram(mms, maze, on_grid=True)
        result = solve(program, GridMouse(maze))
        if program.refusal:
            raise program.refusal
        return result
    pace = _pace(board, maze) if isinstance(solver, str) and needs_map(solver) else None
    mouse = GridMouse(maze)
    is_large = maze.outline.width * maze.outline.height > _MOST_FOR_FULL_FLOOD
    if solver in ("flood", "explore") and is_large and not maze.seeks:
        mouse.flood = LazyFlood(mouse.map)
    result = solve(load_solver(solver, maze, order=order, seed=seed, pace=pace), mouse)
    return in_own_cells(result, mouse, maze)


def _pace(board: str | Path | dict, maze: Maze) -> "Pace":
    from mazebot.racing.timetable import Timetable
    from mazebot_sim.profiles import load_profile  # it takes longer to import than most runs take

    return Timetable(
        board if isinstance(board, dict) else load_profile(board), maze.outline.cell_mm
    )


def in_own_cells(result: Result, mouse: GridMouse, maze: Maze) -> Result:
    """A mouse that seeks its goal counts cells in a frame of its own, and the user does not."""
    if not maze.seeks:
        return result
    mouse.map = maze.own_map(mouse.map)
    mouse.route = mouse.route and [*map(maze.own_cell, mouse.route)]
    own = Result(mouse, result.error)
    path = own.path
    if own.outcome == "goal" and not maze.is_reached_by(path):
        own.outcome, own.reason = "lost", f"It believes that it arrived, but it is in {path[-1]}."
    return own
