"""Runs on the board for `--level micropython`: does as a demo would, and tells the simulator."""

import binascii
import io
import json
import random
import sys

from mazebot import board
from mazebot.maze.map import Map

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from mazebot.robot import Robot
    from mazebot.solve import Result, Solver


class Solo:
    def __init__(self, job: dict) -> None:
        self._job = job
        self._results = {}  # of the last `solve` and `fast_run`
        self._robot: "Robot | None" = None
        random.seed(job["seed"])
        open_robot = board.open_robot

        def open_and_remember(outline: "Any" = None) -> "Robot":
            self._robot = open_robot(outline)
            self._robot.corrects = job["correction"]
            for name in ("solve", "fast_run"):
                self._keep_result(self._robot, name)
            return self._robot

        board.open_robot = open_and_remember  # a script opens its own

    def load_user_solver(self) -> None:
        file, name = self._job["file"], self._job["function"]
        names = {"__name__": "solver"}
        with open(file) as source:
            exec(compile(source.read(), self._job["shown_as"], "exec"), names)
        if name not in names:
            raise NameError("there is no function " + name)
        self._user_solver = names[name]

    def solve(self) -> None:
        with board.open_robot() as robot:
            solver = self._user_solver if "file" in self._job else self._built_in(robot)
            search = robot.solve(solver, self._job["effort"], self._job["name"])
            if self._job["fast_run"] and search.outcome == "goal":
                robot.fast_run(search.map, self._job["effort"])

    def tell(self) -> None:
        """A line of JSON, then the maps and the log in pieces: the heap has no room for a copy."""
        robot = self._robot
        log = robot and robot.log
        told = {name: _describe(result) for name, result in self._results.items()}
        told["began_ms"] = log and log.began_ms
        print(json.dumps(told))
        for name, result in self._results.items():
            _print_in_pieces(name, result.map.to_bytes())
        for chunk in log.chunks() if log else ():
            _print_in_pieces("log", chunk)

    def _keep_result(self, robot: "Robot", name: str) -> None:
        method = getattr(robot, name)

        def call(*args: "Any", **keywords: "Any") -> "Result":
            self._results[name] = method(*args, **keywords)
            return self._results[name]

        setattr(robot, name, call)

    def _built_in(self, robot: "Robot") -> "Solver":
        job = self._job
        function = getattr(__import__(job["module"], None, None, ["_"]), job["function"])
        given = {"order": job["order"], "seed": job["seed"], "pace": robot.pace(job["effort"])}
        if "known" in job["takes"]:
            given["known"] = Map.from_bytes(robot.outline, binascii.unhexlify(job["known"]))
        keywords = {key: given[key] for key in job["takes"]}
        return lambda mouse: function(mouse, **keywords)


def _print_in_pieces(name: str, data: "Any") -> None:
    for start in range(0, len(data), 512):
        print(name, binascii.hexlify(data[start : start + 512]).decode())


def _describe(result: "Result") -> dict:
    fields = ("outcome", "reason", "walls_found", "lap", "route", "cost_s", "states")
    told = {field: getattr(result, field) for field in fields}
    told["outline"] = result.map.outline.to_dict()  # with the goal that a search has found
    told["path"] = result.path[-1:]
    traceback = io.StringIO()
    if result.error:
        sys.print_exception(result.error, traceback)
    told["traceback"] = traceback.getvalue()
    return told


def begin(job: dict) -> None:
    global run
    run = Solo(job)
