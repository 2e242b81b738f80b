"""What the page asks of Python. Requests and answers are JSON: see page/src/python/messages.ts."""

import base64
import json
import time
from collections.abc import Callable
from dataclasses import asdict
from functools import lru_cache
from typing import Any

from mazebot.errors import Stopped
from mazebot_sim.errors import InputError
from mazebot_sim.levels.board_settings import settings_files
from mazebot_sim.mazes import Maze, parse_maze
from mazebot_sim.profiles import check_fit, check_profile, load_profile
from mazebot_tools.classroom import checks, hidden, marking, performing, reports, task_file, tasks
from mazebot_tools.classroom.out_of_reach import delete_answers
from mazebot_tools.classroom.page_mazes import describe_maze, maze_of, small
from mazebot_tools.classroom.recording import USUAL_ROBOT, RobotChoice, record, still_scene
from mazebot_tools.classroom.rules import METHODS
from mazebot_tools.install.identity import Identity
from mazebot_tools.replay.log import read_log
from mazebot_tools.replay.page import page_data
from mazebot_tools.replay.receiver import Receiver
from mazebot_tools.replay.scene import scene_of_log
from mazebot_tools.web.blocks import blocks_of

CHART_RUNS = 100
STOP_CHECK_S = 0.1
SECONDS_A_RUN = 10  # that a browser is given, beyond the task's own limit
NO_END = "The program ran past the time limit, or ended Python itself."

Json = dict[str, Any]
TaskRef = str | Json  # a built-in task's name, or {"file": a task file's text}


class Service:
    def __init__(self, tell: Callable[[str], None], is_stopped: Callable[[], bool]) -> None:
        """`tell` takes news while a request is under way."""
        self._tell = lambda news: tell(json.dumps(news))
        self._is_stopped = is_stopped
        self._stopped = False
        self._checked_s = 0.0

    def answer(self, request: str) -> str:
        asked = json.loads(request)
        self._stopped, self._checked_s = False, time.monotonic()
        try:
            return json.dumps({"value": getattr(self, asked.pop("kind"))(**asked)})
        except (InputError, Stopped) as error:
            return json.dumps({"refusal": str(error)})

    def run(self, source: str, maze: Json, robot: Json, onGrid: bool, knownMap: bool) -> Json:
        walls, choice = maze_of(maze), RobotChoice(**robot)
        return record(source, walls, choice, onGrid, knownMap, self._heed_stop, self._tell)

    def test(self, source: str, task: TaskRef) -> None:
        found, passed = _task_of(task), True
        for verdict in checks.check(source, found, self._perform):
            passed = passed and verdict.passed is not False
            self._tell({"verdict": _describe_verdict(verdict, found)})
        if passed and found.method is METHODS["random-mouse"] and not found.robot:
            self._chart(source, found)

    def open_task(self, name: str, data: str) -> Json:
        content = base64.b64decode(data)
        task = task_file.read_task(content, name)
        return {
            "task": describe_task(task),
            "mazes": [describe_maze(maze) for maze in _shown_mazes(task)],
            "file": content.decode("utf-8-sig"),
        }

    def sort_files(self, names: list[str]) -> Json:
        programs, remarks = marking.sort_files(names)
        return {"programs": programs, "remarks": remarks}

    def prepare(self, task: TaskRef, name: str, data: str) -> Json | None:
        """The runs that a second Python must `perform`, before this one can `judge` the file."""
        found = _task_of(task)
        try:
            source = marking.source_of(base64.b64decode(data))
        except InputError:
            return None
        if checks.refusal_of(source, found):
            return None
        runs = [checks.job_of(source, found, trial) for trial in found.trials]
        return {"runs": runs, "seconds": found.limit_s + SECONDS_A_RUN * len(runs)}

    def perform(self, job: Json) -> list[Json]:
        """After this, this Python is fit for nothing else."""
        delete_answers(job["runs"][0])
        evidence = []
        for run in job["runs"]:
            evidence.append(self._perform(run))
            if evidence[-1]["ending"] not in ("goal", "short"):
                break  # it has failed, and each further failure may take long
        return evidence

    def judge(self, task: TaskRef, name: str, data: str, evidence: object) -> Json:
        """With no `evidence`, the program ran out of time."""
        found, runs = _task_of(task), iter(evidence if isinstance(evidence, list) else ())

        def performed(job: Json, maze: Maze) -> object:
            return next(runs, {"ending": "limit", "words": NO_END, "path": [maze.outline.start]})

        mark = marking.mark_file(name, base64.b64decode(data), found, performed)
        return mark.to_dict() | {
            "source": mark.source,
            "failure": mark.failure and _describe_verdict(mark.failure, found),
            "report": reports.report_of(mark, found),
        }

    def tables(self, task: TaskRef, marks: list[Json]) -> Json:
        listed = [marking.Mark(mark["file"], mark["passed"], mark["reason"]) for mark in marks]
        return {"csv": reports.csv_of(listed), "junit": reports.junit_of(listed, _task_of(task))}

    def still(self, maze: Json, knownMap: bool) -> Json:
        return page_data(still_scene(maze_of(maze), knownMap))

    def open_maze(self, name: str, data: str, options: Json) -> Json:
        maze = small(parse_maze(base64.b64decode(data), name, **options))
        return {
            "maze": describe_maze(maze),
            "remarks": maze.remarks,
            "guessed": maze.layout.is_picture,
        }

    def settings(self, maze: Json, board: str, identity: list[Any], deployed: str | None) -> Json:
        """What a real robot is told. With no `board` it keeps the profile that is `deployed`."""
        name, version, machine, mpy = identity
        found = Identity(name, tuple(version[:3]), machine, mpy)
        found.check_interpreter()
        outline, profile = maze_of(maze).told, load_profile(board) if board else _kept(deployed)
        found.check(profile)
        check_fit(profile, outline)
        files = settings_files(profile, outline)
        return {
            "board": profile["name"],
            "architecture": found.architecture,
            "files": {path: base64.b64encode(data).decode() for path, data in files.items()},
        }

    def follow(self, lines: str, cutShort: str | None) -> Json | None:
        """A real robot's run, from what it has sent so far."""
        receiver = Receiver()
        receiver.feed(lines)
        data = receiver.log(cutShort)
        return page_data(scene_of_log(read_log(data), "Live")) if data else None

    def replay(self, name: str, data: str) -> Json:
        return page_data(scene_of_log(read_log(base64.b64decode(data), name), name))

    def _perform(self, job: Json, maze: Maze | None = None) -> Json:
        evidence = performing.perform(job, each_line=self._heed_stop)
        self._heed_stop()  # the run has taken a Stop for the program's own ending
        return evidence

    def _chart(self, source: str, task: tasks.Task) -> None:
        job = checks.job_of(source, task, task.trials[0])
        rival = hidden.textbook("tremaux", task.trials[0].maze).moves
        for seed in range(CHART_RUNS):
            run = self._perform(job | {"seed": seed})
            moves = len(run["path"]) - 1 if run["ending"] == "goal" else None
            self._tell({"chance": {"moves": moves, "of": CHART_RUNS, "tremaux": rival}})

    def _heed_stop(self) -> None:
        if not self._stopped and time.monotonic() - self._checked_s > STOP_CHECK_S:
            self._stopped, self._checked_s = self._is_stopped(), time.monotonic()
        if self._stopped:
            raise Stopped("You stopped it.")


def warm_up() -> None:
    """Import what a first run would, so that it starts as quickly as any other."""
    for module in ("cells", "lesson"):
        source = f"from mazebot.{module} import *\n" + (
            "here()" if module == "cells" else "clock()"
        )
        record(
            source,
            hidden.maze_called("mat"),
            USUAL_ROBOT,
            False,
            True,
            lambda: None,
            lambda film: None,
        )


def describe_task(task: tasks.Task) -> Json:
    """page/src/catalogue.ts has its shape."""
    from markdown_it import MarkdownIt  # which a pupil's first run need not wait for

    # A teacher's text may be a stranger's, so it gives no HTML of its own and fetches nothing.
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    return {
        "name": task.name,
        "title": task.title,
        "track": task.track,
        "html": markdown.render(task.text.partition("\n")[2]),
        "python": task.start,
        "blocks": blocks_of(task.start) if task.in_blocks else None,
        "mazes": [maze.name for maze in _shown_mazes(task)],
        "knownMap": task.known_map,
        "robot": task.robot and asdict(task.robot),
        "onGrid": not task.robot,
    }


def _shown_mazes(task: tasks.Task) -> list[Maze]:
    return list(dict.fromkeys(trial.maze for trial in task.trials if not trial.hidden))


def _describe_verdict(verdict: checks.Verdict, task: tasks.Task) -> Json:
    watch = verdict.trial and {
        "maze": describe_maze(verdict.trial.maze),
        "robot": asdict(task.robot or USUAL_ROBOT) | {"seed": verdict.trial.seed},
        "onGrid": not task.robot,
    }
    told = {key: getattr(verdict, key) for key in ("maze", "passed", "words", "line", "move")}
    return told | {"watch": watch}


def _task_of(task: TaskRef) -> tasks.Task:
    return tasks.find_task(task) if isinstance(task, str) else _own_task(task["file"])


@lru_cache(maxsize=1)
def _own_task(text: str) -> tasks.Task:
    return task_file.read_task(text.encode(errors="replace"), "The task")


def _kept(deployed: str | None) -> Json:
    if deployed is None:
        raise InputError("This robot is new. Choose which kind it is, and connect again.")
    try:
        return check_profile(dict(json.loads(deployed)), "/robot/profile.json")
    except (ValueError, TypeError) as error:
        raise InputError(f"{error}\nChoose which kind of robot it is, and connect again.") from None
