"""Marks as files: a page for each pupil, and a table and JUnit XML for the class."""

import base64
from dataclasses import replace
from html import escape

from mazebot.maze.compass import direction_to
from mazebot_sim.errors import InputError
from mazebot_sim.mazes import Maze
from mazebot_tools.classroom.acting import ActedWalk
from mazebot_tools.classroom.checks import Verdict
from mazebot_tools.classroom.evidence import Drive, Evidence
from mazebot_tools.classroom.marking import Mark
from mazebot_tools.classroom.recording import dressed
from mazebot_tools.classroom.tasks import Task
from mazebot_tools.options.outputs import table_text
from mazebot_tools.replay.log import printable, read_log
from mazebot_tools.replay.page import render_page
from mazebot_tools.replay.scene import Scene, Truth, scene_of_log
from mazebot_tools.replay.track import Pose, Track

MOST_MOVES_SHOWN = 2000
REPORT_SIGN = '<meta name="generator" content="mazebot mark">'
JUNIT_SIGN = '<testsuites name="mazebot mark"'
_SIGNS = {True: "✓", False: "✗", None: "●"}
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
{sign}
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{file}: {result}</title>
<style>
  :root {{ color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }}
  body {{ max-width: 75rem; margin: 1rem auto; padding: 0 1rem; overflow-wrap: anywhere }}
  ul {{ list-style: none; padding: 0 }}
  ol {{ font-family: ui-monospace, monospace; white-space: pre-wrap; padding-left: 4em }}
  .blamed {{ background: #e5484d40 }}
  iframe {{ width: 100%; height: 46rem; border: 1px solid #888 }}
</style>
<h1>{file}: {result}</h1>
<p>Task: {title}</p>
<ul>{verdicts}</ul>
<p>{reason}</p>
{replay}
<h2>The program</h2>
<ol>{lines}</ol>
</html>
"""


def report_of(mark: Mark, task: Task) -> str:
    """One page that needs no other file, with the replay of the first failure."""
    failure = mark.failure
    scene, blamed = failure and _scene_of(failure, task), failure and failure.line
    replay = scene and escape(render_page(scene))
    return _PAGE.format(
        sign=REPORT_SIGN,
        file=_text(mark.file),
        result="passed" if mark.passed else "not passed",
        title=_text(task.title),
        reason="" if mark.passed else f"{_SIGNS[False]} {_text(mark.reason)}",
        verdicts="".join(
            f"<li>{_SIGNS[each.passed]} <b>{_text(each.maze)}</b> {_text(each.words)}</li>"
            for each in mark.verdicts
            if each is not failure
        ),
        replay=f'<iframe title="Replay" sandbox="allow-scripts" srcdoc="{replay}"></iframe>'
        if replay
        else "",
        lines="".join(
            f"<li{' class=blamed' * (number == blamed)}>{_text(line.expandtabs(4))} </li>"
            for number, line in enumerate(mark.source.rstrip().split("\n"), 1)
            if not line.startswith("# mazebot ")
        ),
    )


def csv_of(marks: list[Mark]) -> str:
    rows = [[mark.file, "yes" if mark.passed else "no", mark.reason] for mark in marks]
    return table_text([["file", "passed", "reason"], *rows])


def junit_of(marks: list[Mark], task: Task) -> str:
    """A test case for each file."""
    title = _text(task.title)
    counts = f'tests="{len(marks)}" failures="{sum(not mark.passed for mark in marks)}" errors="0"'
    lines = ['<?xml version="1.0" encoding="utf-8"?>', f"{JUNIT_SIGN} {counts}>"]
    lines.append(f'  <testsuite name="{title}" {counts} skipped="0">')
    for mark in marks:
        file, reason = _text(mark.file), _text(mark.reason)
        result = f'<failure message="{reason}">{reason}</failure>'
        lines += [
            f'    <testcase classname="{title}" name="{file}" file="{file}">',
            f"      {f'<system-out>{reason}</system-out>' if mark.passed else result}",
            "    </testcase>",
        ]
    return "\n".join([*lines, "  </testsuite>", "</testsuites>", ""])


def _text(words: str) -> str:
    return escape(printable(words))


def _scene_of(failure: Verdict, task: Task) -> Scene | None:
    if not (failure.trial and failure.evidence):
        return None
    maze, seen = failure.trial.maze, failure.evidence
    try:
        scene = _driven(maze, seen.drive) if seen.drive else _acted(maze, seen, failure.move)
    except (InputError, ValueError):  # a program that never opened the robot has left no log
        return None
    scene = replace(scene, outcome="stopped", reason=printable(failure.words))
    return dressed(scene, maze, task.known_map)


def _acted(maze: Maze, seen: Evidence, last_move: int | None) -> Scene:
    """It ends with the move that broke the rule."""
    walk, path = ActedWalk(maze), seen.path[: min(last_move or seen.moves, MOST_MOVES_SHOWN) + 1]
    looks: dict[int, list[int]] = {}
    for moves, way in seen.looks:
        looks.setdefault(moves, []).append(way)
    for moves, cell in enumerate(path):
        if moves:
            walk.turn(direction_to(path[moves - 1], cell) - walk.mouse.facing)
            walk.forward(1)
        for way in dict.fromkeys(looks.get(moves, ())):
            walk.is_wall((way - walk.mouse.facing) % 4)
    if not seen.moves:  # a walk's last numbers are not those of the move that is shown
        walk.show_numbers({cell: n for cell, n in seen.numbers if maze.outline.contains(*cell)})
    return walk.scene()


def _driven(maze: Maze, drive: Drive) -> Scene:
    scene = scene_of_log(read_log(base64.b64decode(drive.log)), maze.name)
    track = Track([Pose(*pose) for pose in drive.poses]) if drive.poses else scene.believed
    return replace(scene, truth=Truth(maze, track, drive.contacts))
