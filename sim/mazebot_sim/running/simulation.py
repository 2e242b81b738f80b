"""`simulate`: put a robot in a maze, let its firmware run, and judge the result."""

import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from mazebot.robot import Robot
from mazebot.seeking.second_run import can_return
from mazebot.storage.store import Store
from mazebot_sim.errors import InputError
from mazebot_sim.levels.flash import Flash
from mazebot_sim.levels.rig import robot_in
from mazebot_sim.mazes import Maze, load_maze
from mazebot_sim.mazes.maze import check_drivable
from mazebot_sim.mms.server import MmsProgram
from mazebot_sim.profiles import check_fit, load_profile
from mazebot_sim.profiles.notes import tell_of_stand_ins
from mazebot_sim.programs.named import find_program
from mazebot_sim.running.calibration import calibrate_before
from mazebot_sim.running.run import POWER_CUT, Account, Run, judge
from mazebot_sim.running.solvers import load_solver
from mazebot_sim.stand_ins.loading import Parts
from mazebot_sim.world import World
from mazebot_sim.world.faults import BELOW_THE_HAL, check_faults
from mazebot_sim.world.processor import PowerCut, Processor
from mazebot_sim.world.recipes import WorldChoice

if TYPE_CHECKING:
    from mazebot.solve import Solver
    from mazebot_sim.programs.program import Program

    Script = str | Path | Program | None

_SECOND_RUN = """
from mazebot.board import open_robot

with open_robot() as robot:
    robot.fast_run(robot.store.map(), {effort})
"""
LEVELS = ("hal", "pins", "micropython")


def simulate(
    maze: Maze | str | Path,
    solver: "str | Solver" = "flood",
    *,
    board: str | Path | dict = "pico",
    world: WorldChoice = "typical",
    seed: int = 0,
    order: str = "NESW",
    level: str = "hal",
    engine: str = "builtin",
    faults: Iterable[str] = (),
    correction: bool = True,
    calibrate: bool = False,
    fast_run: bool = False,
    effort: float = 1.0,
    script: "Script" = None,
    mms: str | None = None,
    parts: Parts = None,
) -> Run:
    """The arguments are the flags of `mazebot sim`; `solver` may also be a function,
    `world` a dict with a world file's keys, and `parts` a list of stand-ins.
    """
    maze = maze if isinstance(maze, Maze) else load_maze(maze)
    profile = board if isinstance(board, dict) else tell_of_stand_ins(load_profile(board))
    check_drivable(maze.outline)
    check_fit(profile, maze.told)
    faults = (faults,) if isinstance(faults, str) else tuple(faults)
    if level not in LEVELS:
        raise InputError(f"There is no level {level!r}. Choose from: {', '.join(LEVELS)}.")
    check_options(profile, solver, script, faults, fast_run, effort)
    if mms is not None:
        if solver != "flood" or script is not None:
            raise InputError("An mms program is the solver, so leave out --solver and --script.")
        if level == "micropython":
            raise InputError("On MicroPython, run a program that imports API with --script.")
        solver = MmsProgram(mms, maze)
    place = World(maze, profile, world, seed, faults, engine, parts)
    calibration = calibrate_before(place, _level_for(place, level), engine) if calibrate else None
    if calibration and not calibration.report.ok:
        refusal = Account("stopped", f"Calibration failed. {calibration.report.reason}")
        return calibration.add_to(judge(refusal, place, _name_of(solver, script)))
    stored = calibration.stored if calibration else {}
    run_once = partial(run_in, place, level=level, correction=correction, stored=stored)
    is_carried = fast_run and not can_return(maze.told)
    fast_run = fast_run and not is_carried
    run = run_once(solver, order=order, fast_run=fast_run, effort=effort, script=script)
    if is_carried and run.outcome == "goal":
        place.place_at_start()
        run = _with_second_run(run, run_once, effort)
    return calibration.add_to(run) if calibration else run


def _with_second_run(search: Run, run_once: Callable[..., Run], effort: float) -> Run:
    """The owner has carried the robot back to the start, and it drives by its stored map."""
    with TemporaryDirectory() as folder:
        script = Path(folder, "second_run.py")
        script.write_text(_SECOND_RUN.format(effort=effort), "utf-8")
        second = run_once(script=script)
    fields = ("outcome", "reason", "fast_path", "fast_time_s", "gate_time_s")
    return replace(
        search,
        contacts=search.contacts + second.contacts,
        min_clearance_mm=min(search.min_clearance_mm, second.min_clearance_mm),
        **{name: getattr(second, name) for name in fields},
    )


def check_options(
    profile: dict,
    solver: "str | Solver",
    script: "Script",
    faults: Sequence[str],
    fast_run: bool,
    effort: float,
) -> None:
    check_faults(faults, profile)
    if not 0 < effort <= 1:
        raise InputError(f"--effort is above 0 and at most 1, not {effort:g}.")
    if script is not None and (fast_run or solver != "flood" or effort != 1):
        raise InputError(
            "A script does all the driving, so leave out --solver, --effort and --fast-run."
        )
    if "crash" in faults and not fast_run and script is None:
        raise InputError("The fault crash happens in a fast run. Add --fast-run.")


def run_in(
    world: World,
    solver: "str | Solver" = "flood",
    *,
    order: str = "NESW",
    level: str = "hal",
    correction: bool = True,
    fast_run: bool = False,
    effort: float = 1.0,
    script: "Script" = None,
    stored: dict[str, bytes] | None = None,
) -> Run:
    """The same in a world that the caller keeps. `stored` is the robot's flash, by file name."""
    level, name = _level_for(world, level), _name_of(solver, script)
    if script is not None:
        from mazebot_sim.running.script_level import level_for_script

        level = level_for_script(script, level)
    stored = {} if stored is None else stored
    if level == "micropython":
        from mazebot_sim.levels.virtual.level import script_on_micropython, solve_on_micropython

        if script is not None:
            account = script_on_micropython(world, stored, find_program(str(script)), correction)
        else:
            with redirect_stdout(sys.stderr):
                account = solve_on_micropython(
                    world, stored, solver, order, correction, fast_run, effort
                )
            if world.maze.seeks and account.map:  # for a second run, on a new interpreter
                Store(Flash(Processor(world), stored)).save_map(account.map)
    elif script is not None:
        from mazebot_sim.running.script import (
            run_script,  # it imports much that a solver never needs
        )

        account = run_script(script, world, level, correction, stored)
    else:
        with redirect_stdout(sys.stderr), robot_in(world, level, stored) as robot:
            robot.corrects = correction
            pace = robot.pace(effort)
            function = load_solver(solver, world.maze, order=order, seed=world.seed, pace=pace)
            account = _drive(world, robot, function, name, fast_run, effort)
    if isinstance(solver, MmsProgram):
        if solver.refusal:
            raise solver.refusal
        account.paint = solver.canvas.strokes()
    if account.reason == POWER_CUT and world.faults.struck("brown-out"):
        account.reason = _says_after_reset(world, stored) or POWER_CUT
    return judge(account, world, name)


def _says_after_reset(world: World, stored: dict[str, bytes]) -> str | None:
    last = Store(Flash(Processor(world), stored)).last_stop()
    return (last["reason"] or last["outcome"]) if last else None


def _level_for(world: World, level: str) -> str:
    return (
        "pins" if level == "hal" and any(name in world.faults for name in BELOW_THE_HAL) else level
    )


def _name_of(solver: "str | Solver", script: "Script") -> str:
    if script is not None:
        return str(script)
    return solver if isinstance(solver, str) else getattr(solver, "__name__", "solver")


def _drive(
    world: World, robot: Robot, solver: "Solver", name: str, fast_run: bool, effort: float
) -> Account:
    began_s = world.now_s
    try:
        result = robot.solve(solver, effort, name)
        race = robot.fast_run(result.map, effort) if fast_run and result.outcome == "goal" else None
    except PowerCut:
        world.advance(2.0)  # it rolls on
        unsaved = robot.log.to_bytes() if robot.log else b""  # lost on a robot, but worth replaying
        return Account("stopped", POWER_CUT, log=unsaved, log_began_s=began_s)
    assert robot.log
    account = Account.of(result, race)
    account.log, account.log_began_s = robot.log.to_bytes(), began_s
    return account
