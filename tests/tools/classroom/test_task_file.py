import pytest

from mazebot_sim import InputError
from mazebot_tools.classroom.marking import mark_file
from mazebot_tools.classroom.reports import report_of
from mazebot_tools.classroom.task_file import read_task
from mazebot_tools.classroom.tasks import TASKS
from support.own_tasks import EXAMPLE, FLOOD_SOLVER, RIGHT_HAND_SOLVER

SEALED = 'drawing = """\nS . # G\n. . # .\n"""'
# Version 1 of the format, with every key. It must open in every later release.
EVERY_KEY = """
format = 1
title = "Every key"
text = "Go."
program = "from mazebot.cells import *\\nforward(2)"
blocks = true
known_map = true
seeds = [4, 5]
time_limit = 30
robot = { board = "esp32", world = "rough", correction = false }
[pass]
method = "dfs"
most_moves = 500
times_shortest = 2.5
most_seconds = 90
most_contacts = 1
[[maze]]
generate = { style = "strewn", width = 4, height = 3, blocks = true, density = 0, seeds = [7] }
name = "field"
hidden = true
most_moves = 9
[[maze]]
built_in = "mat"
start = [4, 0]
goals = [[4, 4], [0, 4]]
facing = "W"
cell_mm = 250
[[maze]]
drawing = "S . G"
"""


def task(maze='built_in = "mat"', rest=""):
    return read_task(f'format = 1\ntitle = "T"\n{rest}\n[[maze]]\n{maze}'.encode(), "t.toml")


def marked(source, *args, **parts):
    return mark_file("a.py", source.encode(), task(*args, **parts))


def test_every_key_has_its_effect():
    read = read_task(EVERY_KEY.replace("\n", "\r\n").encode("utf-8-sig"), "t.toml")
    assert [(t.maze.name, t.hidden, t.seed, t.most_moves) for t in read.trials[::2]] == [
        ("mat", False, 4, 10),
        ("maze 3", False, 4, 5),
        ("field 7", True, 4, 9),
    ]
    outline = read.trials[1].maze.outline
    assert (outline.start, len(outline.goals), outline.facing, outline.cell_mm) == (
        (4, 0),
        2,
        3,
        250,
    )
    assert vars(read.robot) == {"board": "esp32", "world": "rough", "seed": 4, "correction": False}
    assert (read.limit_s, read.most_seconds, read.most_contacts) == (30, 90, 1)
    assert read.in_blocks and read.known_map and read.method.name == "depth-first search"


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("format = 1", "format = 2", 1, "Upgrade mazebot"),
        ("format = 1", "", 1, "begins with `format = 1`"),
        ("title =", "titel =", 2, "Did you mean title?"),
        ('"Islands"', "Islands", 2, "not valid TOML"),
        ('"Islands"', '"Islands"\nblocks = true', 7, "cannot be shown as blocks"),
        ('"flood"', '"flod"', 13, "Did you mean flood?"),
        ('"flood"', '"flood"\nseeds = [1]', 14, "belongs at the top"),
        ('"flood"', '"flood"\nmost_moves = "9"', 14, "valid integer"),
        ('"flood"', '"flood"\nmost_moves = 3', 14, "ring needs 8 moves"),
        ('"flood"', '"flood"\nmost_seconds = 3', 14, "Add a [robot]"),
        ("[pass]", '[robot]\nboard = "../a.toml"\n[pass]', 13, "no such board"),
        ('"ring"', '"mine.txt"', 16, "no such maze"),
        ('"ring"', '"ring"\nstart = [1, 1]', 15, "inside a block"),
        ('built_in = "ring"', "", 15, "one of built_in"),
        ('"hook"', '"ring"', 18, "Another is called ring"),
        (". # G #", ". # G", 22, "drawing"),
        ('built_in = "ring"', 'drawing = "S . G\\n. ."', 16, "ragged row"),
        ("width = 16", "width = 1000", 27, "less than or equal to 64"),
        ("width = 16", "width = 2", 27, "cannot generate"),
        ("hidden = true", "hiden = true", 28, "Did you mean hidden?"),
    ],
)
def test_a_bad_file_is_refused_by_line(old, new, line, words):
    with pytest.raises(InputError, match=rf"^mine.toml.*line {line}\b") as refusal:
        read_task(EXAMPLE.replace(old, new).encode(), "mine.toml")
    assert words in str(refusal.value) and "--" not in str(refusal.value)


def test_too_many_runs_are_refused():
    with pytest.raises(InputError, match="over 200 runs"):
        task(f"generate = {{ width = 3, seeds = {[*range(200)]} }}", f"seeds = {[*range(200)]}")


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def solve(mouse):\n mouse.move(3)", "line 2: The solver tried to drive west"),
        ("def solve(mouse):\n try: mouse.move(3)\n except Exception: pass", "into a wall"),
        ("def solve(mouse):\n mouse.cell = (4, 4)", "mouse.cell cannot be set"),
        ("def solve(mouse):\n mouse.isopen(0)", "The mouse has no isopen. Did you mean is_open?"),
        ("def solve(mouse): pass", "Ended short"),
        ("def mine(mouse): pass", "A solver must be named solve"),
        ("from mazebot.solvers.flood import flood_fill as solve", "may not use mazebot.solvers"),
    ],
)
def test_a_solver_that_goes_wrong_is_told_how(source, words):
    mark = marked(source)
    assert not mark.passed and words in mark.reason


def test_a_solver_may_go_on_from_the_goal():
    assert marked(
        "def solve(mouse):\n for way in (1, 1, 3): mouse.move(way)", 'drawing = "S . G"'
    ).passed


def test_the_ready_made_flood_is_barred_only_where_it_is_the_answer():
    source = FLOOD_SOLVER.replace("(mouse):", "(mouse):\n    mouse.flood_to_goal()")
    assert marked(source).passed
    assert "may not use flood_to_goal" in marked(source, rest='pass.method = "flood"').reason


@pytest.mark.parametrize("rest", ["", 'pass.method = "flood"', "[robot]"])
def test_with_no_route_a_program_passes_only_once_it_has_seen_that(rest):
    assert marked(FLOOD_SOLVER, SEALED, rest).passed
    assert not marked("def solve(mouse): pass", SEALED, rest).passed


def test_too_many_moves_fail():
    assert marked(RIGHT_HAND_SOLVER, rest="pass.times_shortest = 1").passed
    mark = marked(TASKS["left-hand"].answer, rest="pass.times_shortest = 2")
    assert mark.reason == "mat: Reached the goal in 20 moves. The task allows 16 moves."


def test_a_slow_robot_fails_and_its_report_has_the_drive():
    slow = task('drawing = "S . G"', "seeds = [3, 4]\npass.most_seconds = 0.5\n[robot]")
    mark = mark_file("a.py", RIGHT_HAND_SOLVER.encode(), slow)
    assert "the task allows 0.5. That was with seed 3." in mark.reason
    assert "<iframe" in report_of(mark, slow)
