"""Programs written for mms, as child processes and through the `API` module."""

import json
import re
import shlex
import sys
from itertools import pairwise, takewhile
from math import dist
from textwrap import dedent

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mazebot.maze.compass import direction_to
from mazebot.modes.mms.half_steps import HalfSteps
from mazebot.solve import solve
from mazebot_sim import InputError, Maze, generate, parse_maze, simulate
from mazebot_sim.grid import GridMouse
from mazebot_sim.mazes.layout import Layout, wall_at
from mazebot_sim.mms import server
from mazebot_sim.mms.server import MmsProgram
from mazebot_sim.running.on_grid import solve_on_grid
from mazebot_tools.cli import main
from mazebot_tools.replay.page import page_data
from mazebot_tools.replay.scene import scene_of_run
from support.layouts import any_maze, floor_graph

STAIRS = parse_maze(
    """
    o---o---o---o
    |   |     G |
    o---o   o---o
    |       |   |
    o   o---o   o
    | S |       |
    o---o---o---o
    """
)
# What a student has beside their program: the side that speaks to mms.
THEIR_API = """
import sys
def __getattr__(name):
    def call(*values):
        print(name, *values, flush=True)
        if not name.startswith(("set", "clear")):
            answer = sys.stdin.readline().strip()
            return answer == "true" if name.startswith("wa") else answer
    return call
"""
LEFT_HAND = """
import sys
from math import dist
import API

x = y = facing = 0
while dist((x, y), (2, 2)):
    API.setColor(x, y, "G")
    API.setText(x, y, "<b> %d" % facing)
    if not API.wallLeft():
        API.turnLeft()
        facing = (facing - 1) % 4
    while API.wallFront():
        API.turnRight()
        facing = (facing + 1) % 4
    API.moveForward()
    x, y = x + (0, 1, 0, -1)[facing], y + (1, 0, -1, 0)[facing]
sys.stderr.write("there\\n")
sys.stderr.flush()
print("going home", file=sys.stderr, flush=True)
API.ackReset()
"""
THERE_AND_BACK = [(0, 0), (0, 1), (1, 1), (1, 2), (2, 2), (1, 2), (1, 1), (0, 1), (0, 0)]


@pytest.fixture
def command(tmp_path):
    def write(source):
        (tmp_path / "API.py").write_text(THEIR_API)
        (tmp_path / "Main.py").write_text(dedent(source))
        return shlex.join([sys.executable, "-S", str(tmp_path / "Main.py")])

    return write


def on_grid(command, maze=STAIRS):
    return solve(MmsProgram(command, maze, on_grid=True), GridMouse(maze))


def test_the_answers_are_those_of_mms(command, capsys):
    talk = [
        *("mazeWidth 3", "wasReset false", "getStat score 2000", "getStat best-run-turns -1"),
        *("wallFront false", "wallBack true", "wallFront 2 false", "wallFront 3 true"),
        *("wallFrontRight true", "moveForward 0 crash", "moveForward x crash"),
        *("moveForwardHalf ack", "wallLeft true", "wallFront false", "wallBack false"),
        *("wallFrontLeft true", "wallFrontRight false", "wallBackRight true"),
        *("turnRight45 ack", "wallFront 3 false", "wallFront 4 true", "moveForwardHalf 9 crash"),
        *("turnRight45 ack", "moveForwardHalf ack", "turnLeft90 ack", "moveForward crash"),
        *("getStat total-turns 3", "getStat best-run-distance 10", "ackReset ack", "wallLeft true"),
    ]
    questions = [line.rpartition(" ")[0] for line in talk]
    source = f"""
        import sys
        for question in {questions}:
            print("mazeWidth 2\\r\\nturnLeft 2\\nnonsense\\n\\nsetWall 0 0 n")
            answer = input(question + "\\r\\n")
            sys.stderr.write("= %s %s\\n" % (question, answer))  # whole, or a warning may cut in
    """
    result = on_grid(command(source))
    heard = capsys.readouterr().err.splitlines()
    answers = [line.partition("= ")[2] for line in heard if "= " in line]
    assert answers == talk
    assert (result.outcome, result.path) == ("goal", THERE_AND_BACK)


def test_a_mouse_that_cannot_see_through_walls_goes_to_look_and_comes_back():
    steps = HalfSteps(GridMouse(STAIRS), 0)
    steps.forward(1)
    assert [steps.is_wall(1, count) for count in (3, 4)] == [False, True]
    assert (1, 2) in steps.mouse.path
    assert steps.mouse.cell == (0, 1)


@given(any_maze(), st.lists(st.tuples(st.sampled_from("tlff"), st.integers(1, 7)), max_size=40))
def test_half_steps_keep_to_a_lattice_of_cells_doorways_and_posts(maze, commands):
    headings = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)]
    graph, steps = floor_graph(maze), HalfSteps(GridMouse(maze), 0)
    free = {(a[0] + b[0] + 1, a[1] + b[1] + 1) for a in graph for b in (a, *graph[a])}
    (x, y), heading = steps.place, 0
    for kind, count in commands:
        dx, dy = headings[(heading + count * (kind == "l")) % 8]
        way = list(
            takewhile(free.__contains__, ((x + n * dx, y + n * dy) for n in range(1, 1 + count)))
        )
        if kind == "t":
            steps.turn(count)
            heading += count
        elif kind == "l":
            assert steps.is_wall(count, count) == (len(way) < count)
        else:
            assert steps.forward(count) == (len(way) == count)
            x, y = way[-1] if way else (x, y)
        assert steps.place == (x, y)
    steps.catch_up()
    assert dist([2 * index + 1 for index in steps.mouse.cell], (x, y)) <= 1


def test_a_program_makes_the_moves_of_the_same_rule_built_in(command):
    maze = generate(5, seed=3)
    maze = Maze("five", Layout(5, 5, maze.layout.walls), facing=0)
    built_in = solve_on_grid(maze, "left-hand").path
    assert on_grid(command(LEFT_HAND), maze).path[: len(built_in)] == built_in


@pytest.mark.parametrize("name", ["solve", "sim"])
def test_the_commands_run_it_facing_north(name, command, tmp_path, monkeypatch, capsys):
    (tmp_path / "east.txt").write_text("##G\n##.\nS..")
    arguments = [name, str(tmp_path / "east.txt"), "--mms", command(LEFT_HAND), "--json"]
    monkeypatch.setattr(sys, "argv", ["mazebot", *arguments])
    with pytest.raises(SystemExit, match="0"):
        main()
    out, err = capsys.readouterr()
    assert (json.loads(out)["moves"], json.loads(out)["solver"]) == (8, arguments[3])
    assert "going home" in err and "takes the goal to be the centre" in err


def test_its_colours_and_text_reach_the_replay(command, tmp_path):
    text = command(LEFT_HAND + "API.clearAllText()")
    for run in (simulate(STAIRS, mms=text), simulate(STAIRS, script=tmp_path / "Main.py")):
        assert run.ok and run.path == THERE_AND_BACK
        paint = [event for event in page_data(scene_of_run(run))["events"] if event[1] == "paint"]
        assert paint[:2] == [
            [0, "paint", "colour", 0, 0, "darkgreen"],
            [0, "paint", "text", 0, 0, "<b> 0"],
        ]
        assert paint[2][0] > 0 and [event[-1] for event in paint[-4:]] == [""] * 4


def test_api_runs_on_micropython_in_place_of_the_students_own(micropython, command, tmp_path):
    command(LEFT_HAND)
    run = simulate(STAIRS, script=tmp_path / "Main.py", level="micropython")
    assert run.ok and run.path == THERE_AND_BACK, run.reason


def test_api_raises_at_a_wall_and_the_robot_goes_on(tmp_path):
    source = """
        from API import *
        try:
            moveForward(3)
        except MouseCrashedError:
            turnRight(); moveForwardHalf(); turnLeft45(); moveForwardHalf(2)
    """
    (tmp_path / "mine.py").write_text(dedent(source))
    run = simulate(STAIRS, script=tmp_path / "mine.py")
    assert run.ok and run.path == THERE_AND_BACK[:5], run.reason


DIAGONAL = """
import API
for _ in range(3):
    API.moveForward(); API.turnRight(); API.moveForward(); API.turnLeft()
API.ackReset()
API.moveForwardHalf(); API.turnRight45(); API.moveForwardHalf(5)
API.turnRight45(); API.moveForwardHalf()
"""


def test_a_known_diagonal_is_promised_whole_so_that_a_robot_may_cut_its_corners(command):
    cells = [(step // 2, (step + 1) // 2) for step in range(7)]
    doors = {wall_at(cell, direction_to(cell, to)) for cell, to in pairwise(cells)}
    maze = Maze("stairs", Layout(4, 4, set(Layout(4, 4).inner_walls()) - doors, goals={(3, 3)}))
    mouse, promises = GridMouse(maze), []
    mouse.expect = promises.append
    assert solve(MmsProgram(command(DIAGONAL), maze), mouse).outcome == "goal"
    assert promises == [(), cells]
    for board in ("pico", "pico-racer"):
        run = simulate(maze, mms=command(DIAGONAL), board=board)
        assert run.ok and run.path[-7:] == cells


TO_THE_GOAL = """import API
for move in "FRFLFRF":
    {"F": API.moveForward, "R": API.turnRight, "L": API.turnLeft}[move]()
"""
ENDLESS = {
    "wanders": "while True: API.turnLeft(); API.wallFront() or API.moveForward()",
    "waits for a reset": "while True: API.wasReset()",
}


@pytest.mark.parametrize("afterwards", ENDLESS.values(), ids=ENDLESS)
def test_a_program_that_never_ends_passes_soon_after_the_goal(afterwards, command, tmp_path):
    result = on_grid(command(TO_THE_GOAL + afterwards))
    assert result.outcome == "goal" and result.moves < 30
    (script := tmp_path / "endless.py").write_text(TO_THE_GOAL + afterwards)
    run = simulate(STAIRS, script=script)
    assert run.ok and run.moves < 30


def test_drawing_is_no_flood(command, monkeypatch):
    monkeypatch.setattr(server, "IDLE_LINES_PER_CELL", 1)
    source = "for n in range(999): print('setText 0 0', n)\n" + TO_THE_GOAL
    assert on_grid(command(source)).outcome == "goal"


def test_what_its_owner_added_to_the_api_is_kept(tmp_path):
    (tmp_path / "API.py").write_text("def ahead(): moveForward()\ndef moveForward(): input()")
    (script := tmp_path / "Main.py").write_text(TO_THE_GOAL.replace("moveForward", "ahead"))
    assert simulate(STAIRS, script=script).ok


TROUBLES = {
    "import time; time.sleep(99)": "hung: it sent nothing for 1 s. Does it flush",
    "input('wallAhead\\n')": "'wallAhead', is no command",
    "import API; API.moveForward(3); 1 / 0": r"status 1. Its last move, north in \(0, 1\).*ZeroDiv",
    "import os; os.abort()": "crashed, by SIGABRT",
    "pass": r"ended in \(0, 0\), short of the goal",
    "while True: print('setColor 0 0 r')": "made no move for 2 s",
    "while True: print('x', end='')": "flooded its output, with no end to the line",
    "while True: print('wasReset')": "flooded its output",
    "import sys\nwhile True: sys.stderr.write('spam' * 999)": "hung",
    "import API\nwhile True: API.wallFront()": "program looked or turned 1000 times",
    "import API, time\nwhile True: API.wasReset(); time.sleep(0.1)": "made no move for 2 s",
    "import API\nwhile True: API.moveForward(); API.ackReset()": "not finished after 128 moves",
}


@pytest.mark.parametrize(("source", "reason"), TROUBLES.items(), ids=TROUBLES.values())
def test_a_program_that_goes_wrong_is_stopped_with_the_reason(
    source, reason, command, monkeypatch, capsys
):
    if "hung" in reason or "no command" in reason or "no move for" in reason:
        monkeypatch.setattr(server, "PATIENCE_S", 1)
    monkeypatch.setattr(server, "MOVES_PER_CELL", 2)
    before = set(psutil.Process().children(recursive=True))
    result = on_grid(command(source))
    assert result.outcome == "stopped"
    assert re.search(reason, result.reason)
    assert set(psutil.Process().children(recursive=True)) <= before
    assert len(capsys.readouterr().err) < 300_000


@pytest.mark.parametrize("leaves_group", [False, True])
def test_what_it_started_is_ended_too(leaves_group, command, capsys):
    """It holds much memory and none of our pipes, so it is slow to end and nothing else waits."""
    source = f"""
        import API, subprocess, sys
        child = subprocess.Popen(
            [sys.executable, "-uc", "import time; a = b'x' * 2**28; print(); time.sleep(60)"],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session={leaves_group},
        )
        child.stdout.readline()
        print(child.pid, file=sys.stderr)
        API.mazeWidth()
    """
    assert "short of the goal" in on_grid(command(source)).reason
    try:
        status = psutil.Process(int(capsys.readouterr().err)).status()
    except psutil.NoSuchProcess:
        status = psutil.STATUS_DEAD
    assert status in (psutil.STATUS_ZOMBIE, psutil.STATUS_DEAD)


def test_a_command_that_cannot_start_is_bad_input():
    with pytest.raises(InputError, match=r"cannot run .*not found"):
        solve_on_grid(STAIRS, mms="./no-such-mouse")
    with pytest.raises(InputError, match="leave out --solver"):
        simulate(STAIRS, "dfs", mms="true")
