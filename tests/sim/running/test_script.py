"""`mazebot sim --script`."""

import importlib.util
import json
import sys

import pytest

from mazebot import robot
from mazebot_sim import InputError, parse_maze, simulate
from mazebot_sim.paths import FIRMWARE
from mazebot_sim.running import user_solver
from mazebot_tools.replay.log import read_log
from support.virtual import mazebot

LANE = parse_maze("S . G .")
TOP = "from bugbot import *\nconnect()\n"


@pytest.fixture
def write(tmp_path):
    def write(source, name="mine.py"):
        (tmp_path / name).write_bytes(source if isinstance(source, bytes) else source.encode())
        return tmp_path / name

    return write


def still_from_s(run):
    poses = run.trail.poses
    return next(pose[0] for pose in poses if pose[1:] == poses[-1][1:])


@pytest.mark.parametrize("level", ["hal", "pins"])
@pytest.mark.parametrize(
    ("body", "outcome", "words"),
    [
        ("forward(50, 40)", "goal", ""),
        ("forward(50, 60)", "goal", ""),
        ("forward(50, 40)\nraise SystemExit", "goal", ""),
        ("forward(50, 20)\nprint('goal')", "stopped", "ended in (1, 0) and never reached a goal"),
        ("forward(50, 40)\n1 / 0", "stopped", "ZeroDivisionError: division by zero (FILE, line 4)"),
        ("forward(50, 'far')", "stopped", "not 'far' (FILE, line 3)"),
        ("pass\nforward(50, 100)", "stopped", "before driving (FILE, line 4)"),
        ("try: forward(50, 100)\nexcept Exception: pass", "stopped", "in the way"),
    ],
)
def test_the_outcome_comes_from_the_truth(write, body, outcome, words, level):
    script = write(TOP + body)
    run = simulate(LANE, script=script, level=level)
    assert (run.outcome, run.contacts, run.solver) == (outcome, 0, str(script))
    assert words.replace("FILE", str(script)) in (run.reason or "")
    assert read_log(run.log).ending.outcome == outcome


@pytest.mark.parametrize("ending", ["", "1 / 0", "while True: pass"])
def test_wheels_left_turning_are_stopped(write, monkeypatch, capsys, ending):
    if "pass" in ending:
        monkeypatch.setattr(user_solver, "PATIENCE_S", 1.0)
    body = "forward(100)\nwait(0.1)\nforward(100)\nprint(clock())\n"
    run = simulate(LANE, script=write(TOP + body + ending))
    assert run.trail.poses[-1][1] > run.trail.poses[0][1] + 30
    assert still_from_s(run) < run.log_began_s + 0.35 + float(capsys.readouterr().out) + 0.8


@pytest.mark.parametrize(
    "body",
    [
        "while True: pass",
        "while clock() >= 0: pass",
        "while True: turn_left(50, 0)",
        "while True: turn_left(50)",
        "wait(100000)",
        "import time\nwhile True: time.sleep(1)",
        "while True:\n try: wait(1)\n except Exception: pass",
    ],
)
def test_an_endless_script_meets_a_time_limit(write, monkeypatch, body):
    if body == "while True: pass":  # which lets no robot time pass
        monkeypatch.setattr(user_solver, "PATIENCE_S", 1.0)
    monkeypatch.setattr(robot, "LEAST_TIME_LIMIT_S", 3)
    monkeypatch.setattr(robot, "TIME_LIMIT_S_PER_CELL", 0)
    run = simulate(LANE, script=write(TOP + body))
    assert run.outcome == "stopped"
    assert "time limit" in run.reason
    assert "mine.py, line" in run.reason


def test_time_is_the_robots(write, capsys):
    body = "import time\nfrom time import sleep\nt = time.time()\nsleep(30)\n"
    simulate(LANE, script=write(TOP + body + "print(round(clock()), round(time.time() - t))"))
    assert capsys.readouterr().out == "30 30\n"


def test_a_power_cut_ends_it(write):
    run = simulate(LANE, script=write(TOP + "forward(50, 40)"), faults=["power-cut"])
    assert "power failed" in run.reason


def test_a_missing_sensor_is_named(write):
    run = simulate(LANE, script=write(TOP), faults=["tof-missing"])
    assert run.outcome == "stopped"
    assert "front" in run.reason


def test_each_run_starts_afresh_and_leaves_no_bugbot_behind(write):
    write("from bugbot import *\nlegs = []\ndef go(): legs.append(1); forward(50, 40)", "legs.py")
    body = "import legs, random\nlegs.go()\nassert legs.legs == [1]\nlegs.wait(random.random())"
    script = write("if __name__ == '__main__':\n  " + body.replace("\n", "\n  "))
    first, second = (simulate(LANE, script=script) for _ in range(2))
    assert first.ok
    assert first.to_dict() == second.to_dict()
    assert "legs" not in sys.modules
    assert importlib.util.find_spec("bugbot") is None


def test_a_demo_that_opens_the_robot_gives_its_result():
    run = simulate("mat", script=FIRMWARE / "demos" / "flood_fill.py")
    assert (run.outcome, run.moves, run.walls_found, run.contacts) == ("goal", 20, 6, 0)


def test_a_demo_that_only_believes_in_its_goal_is_lost(write):
    script = write(
        "from mazebot.board import open_robot\n"
        "from mazebot.maze.outline import Outline\n"
        "with open_robot(Outline(4, 1, (0, 0), 1, [(1, 0)])) as robot:\n"
        "    robot.solve(lambda mouse: mouse.move(1))\n"
    )
    assert simulate(LANE, script=script).outcome == "lost"


def test_a_file_saved_on_windows_runs(write):
    source = (TOP + "forward(50, 40)  # \u00e9\n").replace("\n", "\r\n").encode("utf-8-sig")
    assert simulate(LANE, script=write(source)).ok


@pytest.mark.parametrize(
    ("source", "words"), [(TOP + "forward(50", r"mine\.py, line 3"), (TOP.encode("utf-16"), "mine")]
)
def test_what_is_not_python_is_bad_input(write, source, words):
    with pytest.raises(InputError, match=words):
        simulate(LANE, script=write(source))


@pytest.mark.parametrize("flags", [["--solver", "dfs"], ["--fast-run"], ["--script", "none.py"]])
def test_bad_flags_exit_with_2(write, flags):
    assert mazebot("sim", "mat", "--script", write(TOP), *flags) == 2


def test_prints_keep_out_of_the_json(write, capsys):
    script = write(TOP + "print('hello')")
    assert mazebot("sim", "mat", "--script", script) == 1
    assert capsys.readouterr().out.startswith("hello\n")
    assert mazebot("sim", "mat", "--script", script, "--json") == 1
    printed = capsys.readouterr()
    assert (json.loads(printed.out)["outcome"], printed.err) == ("stopped", "hello\n")
