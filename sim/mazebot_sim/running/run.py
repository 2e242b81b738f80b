"""One simulated run, judged by where the robot truly went and not by what it believed."""

import json
from bisect import bisect_right
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from itertools import pairwise
from math import inf
from typing import Any, NamedTuple

from mazebot.maze.map import Map
from mazebot.solve import Result
from mazebot.storage import record, runlog
from mazebot_sim.mazes import Maze
from mazebot_sim.mazes.verdict import verdict_on_route
from mazebot_sim.mms.canvas import Stroke
from mazebot_sim.running.gates import GateRun, gate_runs, scores
from mazebot_sim.world import World
from mazebot_sim.world.scenery import Cell
from mazebot_sim.world.trail import Trail

POWER_CUT = "The power failed. The robot starts again standing still, with what it last saved."
JSON_FIELDS = (
    *("solver", "seed", "outcome", "reason", "path", "moves", "walls_found", "lap", "route"),
    *("cost_s", "states", "time_s", "contacts", "min_clearance_mm", "fast_path", "fast_time_s"),
    *("gate_time_s", "goal_time_s", "shortest", "proven", "uk_score_s", "apec_score_s"),
    "lost_races",
)


@dataclass
class Account:
    """The robot's own account of a run."""

    outcome: str
    reason: str | None = None
    last_cell: Cell | None = None  # where it thinks that its search ended
    walls_found: int = 0
    lap: int | None = None
    route: list[Cell] | None = None
    cost_s: float | None = None
    states: int | None = None
    map: Map | None = None
    log: bytes = b""
    log_began_s: float = 0.0  # on the world's clock
    paint: list[Stroke] = field(default_factory=list)

    @staticmethod
    def of(search: Result, race: Result | None = None) -> "Account":
        last = race or search
        return Account(
            outcome=last.outcome,
            reason=last.reason,
            last_cell=search.path[-1],
            walls_found=search.walls_found,
            lap=search.lap,
            route=search.route,
            cost_s=last.cost_s,
            states=last.states,
            map=search.map,
        )

    def phases(self, name: str, now_s: float) -> list[tuple[float, float]]:
        """When each phase of that name began and ended, on the world's clock."""
        phases, began_s = self._logged_phases(), self.log_began_s
        begins = [began_s + phase["ms"] / 1000 for phase in phases] + [now_s]
        return [
            (begins[n], began_s + phase["end_ms"] / 1000 if "end_ms" in phase else begins[n + 1])
            for n, phase in enumerate(phases)
            if phase["name"] == name
        ]

    def lost_races(self) -> list[str]:
        """Why each fast run that was followed by another was lost, if it was."""
        races = [phase for phase in self._logged_phases() if phase["name"] == runlog.FAST_RUN]
        lost = [race for race in races[:-1] if race.get("outcome", "goal") != "goal"]
        return [race.get("reason") or "" for race in lost]

    def _logged_phases(self) -> list[dict[str, Any]]:
        if not self.log:
            return []
        return json.loads(record.unwrap(record.LOG, self.log).partition(b"\n")[0])["phases"]


@dataclass
class Run:
    """The fields of `mazebot sim --json`, and what pictures and replays need."""

    solver: str
    seed: int
    outcome: str
    reason: str | None
    path: list[Cell]
    moves: int
    walls_found: int
    lap: int | None
    route: list[Cell] | None
    cost_s: float | None
    states: int | None
    time_s: float
    contacts: int
    min_clearance_mm: float
    fast_path: list[Cell] | None
    fast_time_s: float | None
    gate_time_s: float | None
    goal_time_s: float | None
    shortest: bool
    proven: bool
    uk_score_s: float | None
    apec_score_s: float | None
    maze: Maze = field(repr=False)
    map: Map | None = field(repr=False)
    trail: Trail = field(repr=False)
    log: bytes = field(repr=False)
    log_began_s: float = field(repr=False)
    fast_from_s: float | None = field(repr=False)
    lost_races: list[str] = field(default_factory=list)  # the reason for each
    calibration: dict[str, Any] | None = field(default=None, repr=False)  # its report, if asked for
    paint: list[Stroke] = field(default_factory=list, repr=False)  # by an mms program

    @property
    def ok(self) -> bool:
        """It reached the goal untouched."""
        return self.outcome == "goal" and not self.contacts

    def to_dict(self) -> dict[str, Any]:
        fields = {"maze": self.maze.name} | {name: getattr(self, name) for name in JSON_FIELDS}
        return fields | ({"calibration": self.calibration} if self.calibration else {})


class _Race(NamedTuple):
    path: list[Cell] | None = None
    from_s: float | None = None
    time_s: float | None = None
    gate_time_s: float | None = None


def judge(account: Account, world: World, solver: str) -> Run:
    maze, trail, now_s = world.maze, world.trail, world.now_s
    goals, began_s = maze.finish, account.log_began_s
    if account.map and account.map.outline.seeks:  # its cells are those of its own frame
        account = replace(
            account,
            last_cell=account.last_cell and maze.own_cell(account.last_cell),
            route=account.route and [*map(maze.own_cell, account.route)],
            map=maze.own_map(account.map),
        )
    searches, races = (account.phases(name, now_s) for name in (runlog.SEARCH, runlog.FAST_RUN))
    end_s = searches[-1][1] if searches else now_s
    went_on = races or account.phases(runlog.RETURN, now_s)
    path = trail.path[: bisect_right(trail.entered_s, end_s)] if went_on else list(trail.path)
    if races:  # it set off from wherever its search really ended
        arrived = maze.is_reached_by(trail.path[: bisect_right(trail.entered_s, races[-1][1])])
    elif maze.seeks:
        arrived = maze.is_reached_by(path)
    else:
        arrived = path[-1] in goals or (path[-1] == account.last_cell and set(path) & set(goals))

    body = world.profile["body"]
    nose_mm = body["front_mm"] or body["diameter_mm"] / 2
    course = copy(maze.outline)
    course.goals = goals
    timed = list(gate_runs(trail, course, nose_mm, world.faults.struck_s.get("lifted", inf)))
    race = _quickest(races, timed, trail, goals) if races else _Race()
    uk_score_s, apec_score_s = scores(timed, trail.entered_s[0]) if races else (None, None)
    in_goal_s = (s for cell, s in zip(path, trail.entered_s, strict=False) if cell in goals)
    goal_time_s = next((max(0.0, s - began_s) for s in in_goal_s), None)
    shortest, proven = verdict_on_route(maze, account.route, account.map)

    outcome, reason = account.outcome, account.reason
    if outcome == "goal" and not arrived:
        outcome = "lost"
        reason = f"It believes that it arrived, but it is in {trail.path[-1]}."
    return Run(
        solver=solver,
        seed=world.seed,
        outcome=outcome,
        reason=reason,
        path=path,
        moves=len(path) - 1,
        walls_found=account.walls_found,
        lap=account.lap,
        route=account.route,
        cost_s=account.cost_s,
        states=account.states,
        time_s=round(end_s - began_s, 3),
        contacts=trail.contacts,
        min_clearance_mm=round(trail.min_clearance_mm, 1),
        fast_path=race.path,
        fast_time_s=_to_ms(race.time_s),
        gate_time_s=_to_ms(race.gate_time_s),
        goal_time_s=_to_ms(goal_time_s),
        shortest=shortest,
        proven=proven,
        uk_score_s=_to_ms(uk_score_s),
        apec_score_s=_to_ms(apec_score_s),
        maze=maze,
        map=account.map,
        trail=trail,
        log=account.log,
        log_began_s=account.log_began_s,
        fast_from_s=race.from_s,
        lost_races=account.lost_races(),
        paint=account.paint,
    )


def _quickest(
    phases: list[tuple[float, float]], timed: list[GateRun], trail: Trail, goals: Sequence[Cell]
) -> _Race:
    """The quickest fast run that arrived or, if none did, the last."""
    raced = [
        (run, began_s)
        for run in timed
        for began_s, ended_s in phases
        if began_s <= trail.entered_s[run.first + 1] <= ended_s
    ]
    if not raced:
        from_s = _sets_off_s(trail, phases[-1][0])
        path = trail.path[bisect_right(trail.entered_s, from_s) - 1 :]
        time_s = max(0.0, trail.entered_s[-1] - from_s) if path[-1] in goals else None
        return _Race(path, from_s, time_s)
    run, began_s = min(raced, key=lambda each: each[0].time_s)
    home_s = trail.entered_s[run.first]
    if home_s > began_s:  # it came back to try again
        began_s = _last_rest_s(trail, home_s, run.left_s)
    from_s = _sets_off_s(trail, began_s)
    path = trail.path[run.first : run.last + 1]
    return _Race(path, from_s, trail.entered_s[run.last] - from_s, run.time_s)


def _sets_off_s(trail: Trail, after_s: float) -> float:
    """The last moment of rest before the robot next moves."""
    poses = trail.poses
    index = max(0, bisect_right(poses, (after_s,)) - 1)
    while index + 1 < len(poses) and poses[index + 1][1:] == poses[index][1:]:
        index += 1
    return max(after_s, poses[index][0])


def _last_rest_s(trail: Trail, after_s: float, before_s: float) -> float:
    poses = [pose for pose in trail.poses if after_s <= pose[0] <= before_s]
    return max(
        (late[0] for early, late in pairwise(poses) if early[1:] == late[1:]), default=after_s
    )


def _to_ms(seconds: float | None) -> float | None:
    return None if seconds is None else round(seconds, 3)
