"""Runs a user's whole program on a simulated robot, as `mpremote run` would on a real one."""

import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack, redirect_stdout, suppress
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

from mazebot import API, board
from mazebot.errors import Stopped
from mazebot.maze.outline import Outline
from mazebot.modes.lesson.session import Session
from mazebot.modes.walk.on_robot import RobotWalk
from mazebot.modes.walk.walk import Walk
from mazebot.mouse import Loop
from mazebot.robot import Robot
from mazebot.solve import Result
from mazebot_sim.errors import InputError
from mazebot_sim.levels.rig import board_for, robot_in
from mazebot_sim.mms.canvas import Canvas
from mazebot_sim.programs.named import find_program
from mazebot_sim.programs.program import Program
from mazebot_sim.programs.supervisor import Supervisor
from mazebot_sim.programs.surroundings import as_on_a_board, board_builtins
from mazebot_sim.running.run import POWER_CUT, Account
from mazebot_sim.running.user_solver import Stuck, Watch, read_source, trouble_of
from mazebot_sim.world import World
from mazebot_sim.world.processor import PowerCut

STOPPING_S = 0.6  # left to itself, the firmware has turned the motors off by then
RUNS_IN_A_SCRIPT = 4  # each has the robot's own time limit, and the script has their sum
TIME_LIMIT = "The program reached its time limit."


def read_script(name: str | Path) -> Program:
    """A file, or a demo or a lesson by its name."""
    path = find_program(name)
    try:
        return Program(read_source(path, "script"), str(path))
    except SyntaxError as error:
        line = f", line {error.lineno}" if error.lineno else ""
        raise InputError(f"{path}{line}: {error.msg}.") from None


def run_script(
    script: str | Path | Program,
    world: World,
    level: str,
    correction: bool = True,
    stored: dict[str, bytes] | None = None,
) -> Account:
    program = script if isinstance(script, Program) else read_script(script)
    with ExitStack() as robots:
        bench = _Bench(world, level, correction, {} if stored is None else stored, robots)
        output, watch = sys.stdout, _ScriptWatch(world, bench.deadline_s)
        outline = world.maze.outline
        supervisor = Supervisor(
            program, lambda: world.now_s, outline.width * outline.height, watch.renew
        )

        def work() -> None:
            folder = Path(program.name).resolve().parent
            builtins = board_builtins(bench.sleep, bench.now_s, bench.modules, folder)
            with redirect_stdout(output):
                if program.uses_cells or program.on_line or program.on_error:
                    supervisor.run(builtins)
                else:
                    exec(program.code, supervisor.names | {"__builtins__": builtins})

        with (
            as_on_a_board(Path(program.name)),
            patch.object(board, "open_robot", bench.open_robot),
            patch.object(Session, "current", None),
            patch.object(Walk, "current", None),
            patch.object(API, "_canvas", bench.canvas),
        ):
            try:
                watch.run(work, world.seed)
                ending = None
            except SystemExit as leaving:
                ending = leaving if leaving.code else None
            except (Exception, PowerCut) as error:
                ending = error
            account = bench.account(ending)
        with suppress(PowerCut):  # closing the robot writes to its flash, which needs power
            robots.close()
        return account


def ended(world: World, trouble: str | None, must_stay: bool = False) -> Account:
    """A lesson does its own solving, so whether it got there is for the world to say.

    For a lesson it is enough to enter the goal. A `mazebot.cells` program `must_stay` there.
    """
    path, goals = world.trail.path, world.maze.finish
    arrival = next((moves for moves, cell in enumerate(path) if cell in goals), None)
    if arrival is None:
        trouble = trouble or f"The program ended in {path[-1]} and never reached a goal."
    elif not world.maze.is_reached_by(path):
        hint = f"It passed through the goal at move {arrival}, and went on to {path[-1]}."
        if trouble or must_stay:
            trouble = f"{trouble or 'The program did not stop at the goal.'} {hint}"
        else:
            print(hint, file=sys.stderr)
    return Account("stopped" if trouble else "goal", trouble, last_cell=path[-1])


class _Bench:
    """The robot that the script opens, and the board's `time`."""

    def __init__(
        self, world: World, level: str, corrects: bool, stored: dict[str, bytes], robots: ExitStack
    ) -> None:
        self._world = world
        self._corrects = corrects
        pins = board_for(world, level)
        self.modules = {
            name: module
            for name, module in (pins.modules if pins else {}).items()
            if name != "time"
        }
        self._new_robot = lambda: robots.enter_context(robot_in(world, level, stored, pins))
        self._robot = self._new_robot()
        self._opened = False
        self.canvas = Canvas()
        self._began_s = world.now_s
        self._results: dict[str, Result] = {}  # of the last `solve` and `fast_run`
        self.deadline_s = world.now_s + RUNS_IN_A_SCRIPT * self._robot.time_limit_s

    def open_robot(self, outline: Outline | None = None) -> Robot:
        if self._opened:
            self._robot.close()
            self._robot = self._new_robot()
        self._opened = True
        self._began_s = self._world.now_s
        self._robot.outline = outline or self._world.maze.told
        self._robot.corrects = self._corrects
        for name in ("solve", "fast_run"):
            setattr(self._robot, name, partial(self._keep_result, getattr(self._robot, name)))
        return self._robot

    def sleep(self, seconds: float) -> None:
        left_s = self.deadline_s - self._world.now_s
        self._robot.hardware.clock.sleep_us(int(1e6 * min(seconds, max(0.0, left_s))))
        if seconds > left_s:
            raise Stopped(TIME_LIMIT)

    def now_s(self) -> float:
        self.sleep(0.001)
        return self._world.now_s

    def account(self, error: BaseException | None) -> Account:
        """Let the firmware stop the wheels by itself, and then say how the script ended."""
        robot, world, session = self._robot, self._world, Session.current
        if session and session.fault() and (error is None or isinstance(error, Stuck)):
            error = session.fault()  # the script caught it
        try:
            if any(world.duties):
                robot.hardware.clock.sleep_us(int(STOPPING_S * 1e6))
        except PowerCut as cut:
            error = cut
        for program in (session, Walk.current):
            if isinstance(program, Session | RobotWalk):
                program.saver.cancel()  # or it would save in the middle of the robot's closing
        if isinstance(error, PowerCut):
            world.advance(2.0)  # it rolls on

        search, race = self._results.get("solve"), self._results.get("fast_run")
        if result := not error and (search or race):
            account = Account.of(result, race)
        else:
            walk = Walk.current
            account = _walked(walk, error) if walk else ended(world, error and _trouble(error))
            if session and session.forgotten.hint and account.reason:
                account.reason += f" {session.forgotten.hint}"
            if robot.log and not isinstance(error, PowerCut):
                robot.log.end(account.outcome, account.reason)
        account.log = robot.log.to_bytes() if robot.log else b""
        account.log_began_s = self._began_s
        account.paint = self.canvas.strokes()
        return account

    def _keep_result(self, method: Callable[..., Result], *args: Any, **kwargs: Any) -> Result:
        result = self._results[method.__name__] = method(*args, **kwargs)
        return result


class _ScriptWatch(Watch):
    """The robot's time passes only while the script calls on it, so a bare loop uses none."""

    def __init__(self, world: World, deadline_s: float) -> None:
        super().__init__()
        self._world = world
        self._seen_s = world.now_s
        self._deadline_s = deadline_s

    def _check_time(self, thread: threading.Thread) -> None:
        if self._world.now_s > self._deadline_s + STOPPING_S:
            self._ending = self._ending or Stopped(TIME_LIMIT)
        elif self._world.now_s > self._seen_s:
            self._seen_s = self._world.now_s
            self.renew()
        super()._check_time(thread)


def _walked(walk: Walk, error: BaseException | None) -> Account:
    """As the robot believes, like a solver's account."""
    mouse = walk.mouse
    outcome, reason = walk.verdict()
    if error:
        outcome, reason = "loop" if isinstance(error, Loop) else "stopped", _trouble(error)
    return Account(
        outcome,
        reason,
        last_cell=None if outcome == "goal" and walk.must_stay else mouse.cell,
        walls_found=mouse.walls_found,
        lap=error.lap if isinstance(error, Loop) else None,
        map=mouse.map,
    )


def _trouble(error: BaseException) -> str:
    return POWER_CUT if isinstance(error, PowerCut) else trouble_of(error)
