"""Judges what a program did in each of a task's mazes. It runs none of the program itself."""

import ast
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field, replace
from importlib.util import find_spec
from itertools import groupby
from random import Random

from pydantic import ValidationError

from mazebot.maze.compass import neighbour
from mazebot.maze.flood import Flood
from mazebot.maze.map import Map
from mazebot.maze.route import shorten
from mazebot_sim.mazes import Maze
from mazebot_tools.classroom.attempt import Cell, attempt_of, count, refusal
from mazebot_tools.classroom.evidence import Evidence, Route
from mazebot_tools.classroom.hidden import HIDDEN, maze_called, textbook
from mazebot_tools.classroom.page_mazes import describe_maze
from mazebot_tools.classroom.performing import Json, Referee, perform
from mazebot_tools.classroom.pupil import PupilProgram
from mazebot_tools.classroom.rules import METHODS, Walked, first_breach, unevenness
from mazebot_tools.classroom.slips import find_slip
from mazebot_tools.classroom.tasks import Task, Trial

# Of mazebot, what a marked program may import. The rest would do its work for it.
FOR_PROGRAMS = {"mazebot", "mazebot.cells", "mazebot.lesson"}
FOR_SOLVERS = {
    *("mazebot.errors", "mazebot.mouse", "mazebot.maze", "mazebot.maze.compass"),
    *("mazebot.maze.map", "mazebot.maze.outline", "mazebot.maze.flood"),
}
READY_MADE_FLOOD = {"flood_to_goal", "Flood"}
UNREADABLE = "The program interfered with the record of its run, so it could not be marked."
SHORT_WALKS = {
    "no detour": [(0, 0), (1, 0), (2, 0)],
    "a dead end": [(0, 0), (1, 0), (1, 1), (1, 0), (2, 0)],
    "a circle": [(0, 0), (0, 1), (1, 1), (1, 0), (0, 0), (0, 1), (0, 2)],
}
HIDDEN_WALKS = 12

Performer = Callable[[Json, Maze], object]  # given a job, gives evidence as JSON


@dataclass(frozen=True)
class Verdict:
    maze: str  # or the name of some other case
    passed: bool | None  # None for a maze that is only there to be watched
    words: str
    line: int | None = None
    move: int | None = None  # the first that broke the rule
    trial: Trial | None = field(default=None, repr=False)  # to watch
    evidence: Evidence | None = field(default=None, repr=False)


def check(source: str, task: Task, performer: Performer | None = None) -> Iterator[Verdict]:
    """A verdict for each maze that is shown, and one for the hidden ones if those all pass."""
    if refused := refusal_of(source, task):
        yield refused
        return
    program, performer = PupilProgram(source), performer or (lambda job, maze: perform(job))
    so_far: list[Verdict] = []
    for _, trials in groupby(task.trials, lambda trial: trial.hidden or id(trial.maze)):
        verdicts, failed = [], any(verdict.passed is False for verdict in so_far)
        for trial in trials:
            if failed and (trial.hidden or verdicts):
                break
            verdicts.append(_judge(program, task, trial, performer))
            failed = verdicts[-1].passed is False
        so_far += verdicts
        if verdicts and task.asks_for == "shorten" and not failed:
            yield from _judge_routes(verdicts[0])
        elif verdicts:
            yield _with_slip(verdicts[-1], program) if failed else _summary(verdicts)
    if task.method is METHODS["random-mouse"] and all(verdict.passed for verdict in so_far):
        yield _judge_dice(so_far)


def refusal_of(source: str, task: Task) -> Verdict | None:
    """For a program that there is no need to run."""
    try:
        program = PupilProgram(source)
    except SyntaxError as error:
        return Verdict("The program", False, refusal(error).words, error.lineno)
    if program.is_solver and not task.takes_solvers:
        module = "lesson" if task.robot else "cells"
        words = f"This task takes no solve(mouse). Begin with `from mazebot.{module} import *`."
        return Verdict("The program", False, words)
    allowed = FOR_PROGRAMS | (FOR_SOLVERS if program.is_solver else set())
    barred = {name for name in program.imports - allowed if _is_ours(name)}
    if program.is_solver and not _may_use_flood(task):
        used = (getattr(node, "attr", getattr(node, "id", "")) for node in ast.walk(program.tree))
        barred |= READY_MADE_FLOOD.intersection(used)
    if barred:
        words = f"A program that is marked must do its own work, so it may not use {min(barred)}."
        return Verdict("The program", False, words)
    return None


def job_of(source: str, task: Task, trial: Trial) -> Json:
    """All that `performing.perform` needs for one run. On the grid, "maze" may be taken out."""
    return {
        "source": source,
        "maze": describe_maze(trial.maze),
        "outline": trial.maze.outline.to_dict(),
        "open_ways": Referee(trial.maze).open_ways(),
        "robot": task.robot and asdict(task.robot),
        "may_use_flood": _may_use_flood(task) and PupilProgram(source).is_solver,
        "seed": trial.seed,
        "most_moves": trial.most_moves,
        "walks": [walk for _, walk in _walks()] if task.asks_for == "shorten" else [],
    }


def _may_use_flood(task: Task) -> bool:
    """A solver's mouse can flood for it, unless that is what the task is about."""
    return task.method is not METHODS["flood"]


def _is_ours(module: str) -> bool:
    """A misspelt module is left to Python, whose error earns a better hint."""
    top, *rest = module.split(".")
    if top == "mazebot" and rest:
        return find_spec(f"{top}.{rest[0]}") is not None
    return top.startswith("mazebot_")


def _judge(program: PupilProgram, task: Task, trial: Trial, performer: Performer) -> Verdict:
    maze = trial.maze
    failure = Verdict(HIDDEN if trial.hidden else maze.name, False, UNREADABLE, trial=trial)
    try:
        seen = Evidence.model_validate(performer(job_of(str(program.source), task, trial), maze))
    except ValidationError:
        return failure
    if not seen.is_possible_in(maze) or (task.robot and seen.finished and not seen.drive):
        return failure
    if seen.finished:  # where it ended is not for the program to say
        told = attempt_of(maze.outline.goals, seen.path, None, must_stay=not program.is_solver)
        if not seen.words.startswith(told.words):  # which keeps a lesson's hint
            seen.words = told.words
        seen.ending = told.ending
    failure = replace(failure, words=seen.words, line=seen.line, evidence=seen)
    if not trial.counts:
        return replace(failure, passed=None)
    if task.asks_for == "walk":
        verdict = _judge_walk(task, trial, seen, failure, program.is_solver)
    elif task.asks_for == "numbers" and seen.finished:
        verdict = _judge_numbers(maze, seen, failure)
    else:
        verdict = replace(failure, passed=seen.finished)
    has_seeds = any(other.seed != trial.seed for other in task.trials)
    if has_seeds and not verdict.passed:
        return replace(verdict, words=f"{verdict.words} That was with seed {trial.seed}.")
    return verdict


def _judge_walk(
    task: Task, trial: Trial, seen: Evidence, failure: Verdict, is_solver: bool
) -> Verdict:
    maze, gave_up = trial.maze, seen.ending == "short"
    if task.method:
        # A solver may go on from the goal as it likes. Nor does any rule go outside the maze.
        arrivals = (n for n, cell in enumerate(seen.path) if cell in maze.outline.goals)
        path = seen.path[: next(arrivals, seen.moves) + 1]
        breach = first_breach(
            task.method, Walked(maze, path, seen.looks), gave_up and path == seen.path
        )
        if breach and breach.move > seen.moves:
            return replace(failure, words=f"{seen.words} {breach.words}", move=breach.move)
        if breach:
            line = next(iter(seen.lines[breach.move - 1 :]), None)
            return replace(failure, words=breach.words, line=line, move=breach.move)
        if path != seen.path and not is_solver and seen.finished:
            words = f"It reached the goal at move {len(path) - 1}, and did not stop there."
            return replace(failure, words=words, move=len(path))
    if not seen.finished or (gave_up and not task.method and not _is_sealed(maze, seen.path)):
        return failure
    if excess := _excess(task, trial, seen):
        return replace(failure, words=f"{seen.words} {excess}")
    if gave_up:
        words = f"Saw that it would not get there, and stopped after {count(seen.moves, 'move')}."
        return replace(failure, passed=True, words=words)
    return replace(failure, passed=True)


def _is_sealed(maze: Maze, path: list[Cell]) -> bool:
    """Do the walls beside this path prove that there is no route?"""
    known = Map(maze.outline)
    for cell in set(path):
        for way in range(4):
            known.set_wall(*cell, way, maze.map.wall(*cell, way))
            if maze.is_block(*neighbour(cell, way)):
                known.add_block(*neighbour(cell, way))
    return Flood(known, maze.outline.goals).number(*path[0]) is None


def _excess(task: Task, trial: Trial, seen: Evidence) -> str | None:
    if trial.most_moves is not None and seen.moves > trial.most_moves:
        return f"The task allows {count(trial.most_moves, 'move')}."
    if seen.drive and len(seen.drive.contacts) > task.most_contacts:
        return f"It touched a wall {count(len(seen.drive.contacts), 'time')}."
    if seen.drive and task.most_seconds and seen.drive.seconds > task.most_seconds:
        return f"It took {seen.drive.seconds:.1f} s, and the task allows {task.most_seconds:g}."
    return None


def _judge_numbers(maze: Maze, seen: Evidence, failure: Verdict) -> Verdict:
    shown, flood = dict(seen.numbers), Flood(maze.map, maze.outline.goals)
    right = {cell: n for cell in maze.layout.cells() if (n := flood.number(*cell)) is not None}
    if not shown:
        words = "The program showed no numbers. End it with show_numbers(steps)."
    elif cell := min(shown.keys() - right.keys(), default=None):
        words = f"{cell} is {'a block' if maze.is_block(*cell) else 'outside'}, and has a number."
    elif wrong := [cell for cell in right if shown.get(cell) != right[cell]]:
        cell = min(wrong, key=right.__getitem__)
        words = (
            f"With the goal at {maze.outline.goals[0]}, {cell} is {count(right[cell], 'step')}"
            f" from it, and has {shown.get(cell, 'no number')}."
        )
    else:
        start = count(right[maze.outline.start], "move")
        words = f"All {len(right)} numbers are right. The start is {start} away."
        return replace(failure, passed=True, words=words)
    return replace(failure, words=words)


def _walks() -> list[tuple[str, list[Cell]]]:
    """For `shorten`. The hidden ones wander over a small floor, so that their detours overlap."""
    walks = list(SHORT_WALKS.items())
    for name, solver in (("garden", "right-hand"), ("inside", "tremaux")):
        walks.append((name, textbook(solver, maze_called(name)).path))
    for dice in map(Random, range(HIDDEN_WALKS)):
        walk = [(dice.randrange(4), dice.randrange(4))]
        for _ in range(len(walks) * 2 - 10):
            near = [neighbour(walk[-1], way) for way in range(4)]
            walk.append(dice.choice([cell for cell in near if 0 <= min(cell) <= max(cell) < 4]))
        walks.append(("a hidden walk", walk))
    return walks


def _judge_routes(ran: Verdict) -> Iterator[Verdict]:
    walks, routes = _walks(), ran.evidence and ran.evidence.routes
    if not routes or len(routes) != len(walks):
        yield Verdict("The program", False, "It has no function called shorten.")
        return
    verdicts = [_judge_route(*case, route) for case, route in zip(walks, routes, strict=True)]
    shown, hidden = verdicts[:-HIDDEN_WALKS], verdicts[-HIDDEN_WALKS:]
    yield from shown
    if all(verdict.passed for verdict in shown):
        passed = Verdict(f"{HIDDEN_WALKS} hidden walks", True, "Passed them all.")
        yield next((verdict for verdict in hidden if not verdict.passed), passed)


def _judge_route(name: str, walk: list[Cell], route: Route) -> Verdict:
    right = shorten(walk)
    if route.trouble:
        return Verdict(name, False, route.trouble, route.line)
    if route.cells == right:
        return Verdict(name, True, f"Cut a walk of {len(walk) - 1} moves to {len(right) - 1}.")
    if len(walk) <= 16:
        return Verdict(name, False, f"{walk} should give {right}, not {route.cells!r:.160}.")
    pairs = enumerate(zip([*route.cells, "nothing"], [*right, "nothing"], strict=False))
    place, (has, wanted) = next((n, pair) for n, pair in pairs if pair[0] != pair[1])
    where = f"After {right[place - 1]}" if place else "At its start"
    return Verdict(name, False, f"{where}, the route should have {wanted}, and it has {has}.")


def _judge_dice(verdicts: list[Verdict]) -> Verdict:
    runs = [
        (each.trial.maze, each.evidence.path) for each in verdicts if each.trial and each.evidence
    ]
    again = [path for maze, path in runs if maze is runs[0][0]]
    if len(again) > 2 and len(again[0]) > 20 and all(path == again[0] for path in again):
        complaint = "Every run is the same, so it is not random."
    else:
        complaint = unevenness(Walked(maze, path) for maze, path in runs)
    if complaint:
        return replace(verdicts[0], maze="Its choices", passed=False, words=complaint)
    return Verdict("Its choices", True, "They are as even as those of dice.")


def _summary(verdicts: list[Verdict]) -> Verdict:
    """Of runs that all passed."""
    first, mazes = verdicts[0], {id(each.trial.maze) for each in verdicts if each.trial}
    if first.trial and first.trial.hidden:
        words = "Passed them all." if len(mazes) > 1 else "Passed."
        return Verdict(count(len(mazes), "hidden maze"), True, words)
    if len(verdicts) == 1:
        return first
    moves = ", ".join(str(each.evidence.moves) for each in verdicts if each.evidence)
    return replace(first, words=f"Passed all {len(verdicts)} runs, in {moves} moves.")


def _with_slip(verdict: Verdict, program: PupilProgram) -> Verdict:
    slip = find_slip(program)
    return (
        replace(verdict, words=f"{verdict.words} {slip.words}", line=slip.line) if slip else verdict
    )
