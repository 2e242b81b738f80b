"""Runs a program for the page: the replay's data, the line that ran at each moment, and its words.

The program runs ahead at full speed. Run, Step and the speed only play what was recorded.
"""

import io
import time
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, replace
from typing import Any

from mazebot.modes.lesson.session import Session
from mazebot.modes.walk.walk import Walk
from mazebot.storage import runlog
from mazebot_sim.mazes import Maze
from mazebot_sim.profiles import check_fit, load_profile
from mazebot_sim.profiles.schema import Floor
from mazebot_sim.running.simulation import run_in
from mazebot_sim.world import World
from mazebot_tools.classroom.acting import ActedSolver, ActedWalk, drawing
from mazebot_tools.classroom.attempt import (
    Attempt,
    attempt_at_seeking,
    attempt_of_run,
    attempt_on_grid,
    count,
    refusal,
)
from mazebot_tools.classroom.pupil import PupilProgram
from mazebot_tools.classroom.slips import find_slip
from mazebot_tools.replay.log import Event, read_log
from mazebot_tools.replay.page import page_data
from mazebot_tools.replay.scene import Scene, scene_in_maze, scene_of_run
from mazebot_tools.replay.track import Pose

MOST_STEPS = 60_000  # beyond them, only the lines that take the robot some time are kept
MOST_PRINTED = 50_000  # characters
FIRST_NEWS_S = 0.15  # of this computer's time, and then ever more seldom

Film = dict[str, Any]  # see page/src/python/messages.ts


@dataclass(frozen=True)
class RobotChoice:
    board: str
    world: str
    seed: int
    correction: bool = True


USUAL_ROBOT = RobotChoice("pico", "typical", 0)


class _Recorder(io.TextIOBase):
    """Hears each line that runs, and all that is printed."""

    def __init__(self, robot_s: Callable[[], float], each_line: Callable[[], None]) -> None:
        self.steps: list[tuple[float, int]] = []
        self.printed: list[tuple[int, str]] = []  # after which step
        self._robot_s = robot_s
        self._each_line = each_line
        self._room = MOST_PRINTED

    def line(self, line: int) -> None:
        step = self._robot_s(), line
        if len(self.steps) >= MOST_STEPS and self.steps[-1][0] == step[0]:
            self.steps[-1] = step
        elif self.steps[-1:] != [step]:
            self.steps.append(step)
        self._each_line()

    def write(self, text: str) -> int:
        if self._room > 0:
            kept = text if len(text) < self._room else text[: self._room] + "\n(and more)\n"
            self.printed.append((len(self.steps) - 1, kept))
            self._room -= len(text)
        return len(text)

    def film(self, scene: Scene, attempt: Attempt | None, began_s: float = 0.0) -> Film:
        return {
            "scene": page_data(scene),
            "steps": [(round(max(0.0, time_s - began_s), 3), line) for time_s, line in self.steps],
            "printed": self.printed,
            "result": attempt and _result(attempt),
        }


def record(
    source: str,
    maze: Maze,
    robot: RobotChoice,
    on_grid: bool,
    known_map: bool,
    each_line: Callable[[], None],
    news: Callable[[Film], None],
) -> Film:
    """`each_line` may raise Stopped. `news` gets the run so far, if it takes a while."""
    try:
        program = PupilProgram(source)
    except SyntaxError as error:
        return _Recorder(float, each_line).film(still_scene(maze, known_map), refusal(error))
    if on_grid and not program.needs_wheels:
        return _on_grid(program, maze, robot.seed, known_map, each_line) | {"onGrid": True}
    return _on_robot(program, maze, robot, known_map, each_line, news) | {"onGrid": False}


def still_scene(maze: Maze, known_map: bool) -> Scene:
    return dressed(ActedWalk(maze).scene(), maze, known_map)


def _on_grid(
    program: PupilProgram, maze: Maze, seed: int, known_map: bool, each_line: Callable[[], None]
) -> Film:
    walk = ActedSolver(maze) if program.is_solver or maze.seeks else ActedWalk(maze)
    recorder = _Recorder(lambda: walk.clock.now_s, each_line)
    program.on_line = recorder.line
    with redirect_stdout(recorder), redirect_stderr(recorder):
        if maze.seeks:
            attempt = attempt_at_seeking(program, walk.mouse, maze, seed)
        else:
            attempt = attempt_on_grid(program, walk, seed)
    attempt = _with_slip(attempt, program)
    each_line()  # after a Stop, nobody wants the film
    outcome = attempt.ending if attempt.ending in ("goal", "loop") else "stopped"
    scene = walk.scene(outcome, None if outcome == "goal" else attempt.words)
    return recorder.film(dressed(scene, maze, known_map, attempt), attempt)


def _on_robot(
    program: PupilProgram,
    maze: Maze,
    robot: RobotChoice,
    known_map: bool,
    each_line: Callable[[], None],
    news: Callable[[Film], None],
) -> Film:
    profile = load_profile(robot.board)
    if maze.seeks == "mark" and not profile.get("floor"):
        profile = profile | {"floor": Floor(pin=0).model_dump()}  # no pin is simulated here
    check_fit(profile, maze.told, robot.board)
    world = World(maze, profile, robot.world, robot.seed)
    began_s, news_after_s = time.monotonic(), FIRST_NEWS_S

    def tell_news() -> None:
        """Reading the log uses none of the robot's time, so the run is as it would have been."""
        nonlocal news_after_s
        each_line()
        log = getattr(Walk.current or Session.current, "log", None)
        if log and world.now_s > 2 and time.monotonic() - began_s > news_after_s:
            trail = world.trail_so_far
            poses = [Pose(*pose) for pose in trail.poses]
            scene = scene_in_maze(read_log(log.to_bytes()), maze, poses, trail.contact_points)
            news(recorder.film(dressed(scene, maze, known_map), None) | {"onGrid": False})
            news_after_s = 5 * (time.monotonic() - began_s)

    recorder = _Recorder(lambda: world.now_s, tell_news)
    errors: list[BaseException] = []
    program.on_line, program.on_error = recorder.line, errors.append
    with redirect_stdout(recorder), redirect_stderr(io.StringIO()):
        run = run_in(world, script=program, correction=robot.correction)
    each_line()
    attempt = _with_slip(attempt_of_run(program, run, errors[0] if errors else None), program)
    if run.contacts:
        attempt.words += f" It touched a wall {count(run.contacts, 'time')}."
    scene = scene_of_run(run) if run.log else still_scene(maze, False)
    film = recorder.film(dressed(scene, maze, known_map, attempt), attempt, run.log_began_s)
    film["result"] |= {"seconds": run.time_s, "contacts": run.contacts}
    return film


def dressed(scene: Scene, maze: Maze, known_map: bool, attempt: Attempt | None = None) -> Scene:
    """With the walls solid from the start, if the pupil knows them, and with any lap drawn."""
    events = scene.log.events
    if known_map:
        others = [event for event in events if event.kind != runlog.WALL]
        shown = scene.truth.maze if scene.truth else maze
        events = [Event(0.0, runlog.KNOWN_MAP, map=shown.map), *others]
    if attempt and attempt.lap:
        cell_mm, (x0, y0) = maze.outline.cell_mm, scene.origin
        cells = attempt.path[-attempt.lap - 1 :]
        lap = [((x0 + x + 0.5) * cell_mm, (y0 + y + 0.5) * cell_mm) for x, y in cells]
        events = [*events, drawing(scene.log.duration_s, "lap", lap, "darkorange", cell_mm / 5)]
    return replace(scene, log=replace(scene.log, events=events))


def _with_slip(attempt: Attempt, program: PupilProgram) -> Attempt:
    slip = attempt.ending != "goal" and find_slip(program)
    return (
        replace(attempt, words=f"{attempt.words} {slip.words}", line=slip.line) if slip else attempt
    )


def _result(attempt: Attempt) -> dict[str, Any]:
    return {key: getattr(attempt, key) for key in ("ending", "words", "line", "moves", "path")}
