"""`--level micropython`: a solver or a script under the real interpreter."""

import re
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from mazebot.maze.map import Map
from mazebot.maze.outline import Outline
from mazebot.robot import LEAST_TIME_LIMIT_S, TIME_LIMIT_S_PER_CELL
from mazebot_sim.errors import InputError
from mazebot_sim.levels.image import neighbours_of, read_program
from mazebot_sim.levels.virtual import solo
from mazebot_sim.levels.virtual.solo import ON_BOARD, Abandoned, SoloBoard, solo_board
from mazebot_sim.programs.surroundings import REFUSE_INPUT
from mazebot_sim.running.run import POWER_CUT, Account
from mazebot_sim.running.script import RUNS_IN_A_SCRIPT, ended, read_script
from mazebot_sim.running.solvers import BUILT_IN, check_solver, split_solver_name
from mazebot_sim.world import World
from mazebot_sim.world.processor import PowerCut

AFTERWARDS_S = 1.5  # for the firmware to stop the wheels of a lesson, and to close its log
PROGRAM = "/program.txt"  # the user's file, under a name that can hide no module


def solve_on_micropython(
    world: World,
    stored: dict[str, bytes],
    solver: str | Callable[..., object],
    order: str,
    correction: bool,
    fast_run: bool,
    effort: float,
) -> Account:
    if not isinstance(solver, str):
        raise InputError("MicroPython cannot be handed a function. Name it as FILE.py:NAME.")
    job: dict[str, Any] = {"name": solver, "order": order, "fast_run": fast_run, "effort": effort}
    files, path = {}, None
    if solver in BUILT_IN:
        check_solver(solver, order)
        job |= BUILT_IN[solver]._asdict()
        if "known" in job["takes"]:
            job["known"] = world.maze.map.to_bytes().hex()
    else:
        path, function = split_solver_name(solver)
        job |= {"file": PROGRAM, "shown_as": str(path), "function": function}
        files = {PROGRAM: read_program(path).encode()} | neighbours_of(path)

    def solve(board: SoloBoard) -> str:
        if path and (traceback := board.run(f"{ON_BOARD}.run.load_user_solver()")):
            raise InputError(f"On MicroPython, loading {path} raised {_error_in(traceback, path)}.")
        return board.run(f"{ON_BOARD}.run.solve()")

    with solo_board(world, stored, files, correction=correction, **job) as board:
        return _account(board, solve, path)


def script_on_micropython(
    world: World, stored: dict[str, bytes], script: str | Path, correction: bool
) -> Account:
    program = read_script(script)  # a syntax error is bad input here, as at the other levels
    path, outline = Path(program.name), world.maze.outline
    run_s = max(LEAST_TIME_LIMIT_S, TIME_LIMIT_S_PER_CELL * outline.width * outline.height)

    def play(board: SoloBoard) -> str:
        board.run(REFUSE_INPUT)
        traceback = board.run(read_program(path), str(path), RUNS_IN_A_SCRIPT * run_s)
        board.run(f"__import__('time').sleep({AFTERWARDS_S})")
        return traceback

    with solo_board(world, stored, neighbours_of(path), correction=correction) as board:
        return _account(board, play, path, program.uses_cells)


def _account(
    board: SoloBoard,
    program: Callable[[SoloBoard], str],
    path: Path | None,
    must_stay: bool = False,
) -> Account:
    world = board.world
    try:
        traceback = program(board)
        told, log, began_s = board.report()
    except Abandoned as abandoned:
        return ended(world, str(abandoned))
    except PowerCut:
        world.advance(2.0)  # it rolls on
        return ended(world, POWER_CUT)

    results = [_result(told[name]) for name in ("solve", "fast_run") if name in told]
    if traceback or not results:
        account = ended(world, _trouble(traceback, path) if traceback else None, must_stay)
    else:
        account = Account.of(*results)
        if account.outcome == "stopped" and (place := _place(results[-1].traceback, path)):
            account.reason = f"{str(account.reason).removesuffix(place).rstrip('.')}{place}."
    account.log, account.log_began_s = log, began_s
    return account


def _result(told: dict[str, Any]) -> Any:
    """As much of a `Result` as an account needs."""
    cells = {key: told[key] and [tuple(cell) for cell in told[key]] for key in ("path", "route")}
    known = Map.from_bytes(Outline.from_dict(told["outline"]), told["map"])
    return SimpleNamespace(**told | cells | {"map": known})


def _trouble(traceback: str, path: Path | None) -> str:
    if traceback.splitlines()[-1].startswith("KeyboardInterrupt"):
        return (
            f"The program reached its time limit, or stood still for {solo.LONGEST_REST_S:g} s"
            f"{_place(traceback, path)}."
        )
    return f"The program raised {_error_in(traceback, path)}."


def _error_in(traceback: str, path: Path | None) -> str:
    return traceback.splitlines()[-1].rstrip(".: ") + _place(traceback, path)


def _place(traceback: str, path: Path | None) -> str:
    lines = re.findall(rf'File "{re.escape(str(path))}", line (\d+)', traceback)
    return f" ({path}, line {lines[-1]})" if lines else ""
