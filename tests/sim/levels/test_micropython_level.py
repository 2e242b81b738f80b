"""`simulate(level="micropython")`."""

import re

import pytest

from mazebot_sim import simulate
from mazebot_sim.errors import InputError
from mazebot_sim.levels.virtual import solo
from mazebot_sim.mazes import generate, parse_maze

BEND = parse_maze("# G\nS .")


@pytest.fixture
def run(micropython):
    return lambda *args, maze=BEND, **options: simulate(maze, *args, level="micropython", **options)


def test_it_agrees_with_the_pins_level_and_with_itself(run):
    there, here = run(fast_run=True), simulate(BEND, level="pins", fast_run=True)
    assert there.ok
    for field in ("path", "fast_path", "route", "walls_found", "states"):
        assert getattr(there, field) == getattr(here, field)
    assert there.map.to_bytes() == here.map.to_bytes()
    assert there.time_s == pytest.approx(here.time_s, rel=0.1)
    # Whether it stops to look at the bend depends on the noise, which each level draws afresh.
    assert there.fast_time_s < there.cost_s == pytest.approx(here.cost_s, rel=0.02)
    assert run(fast_run=True).to_dict() == there.to_dict()


def test_a_seed_drives_the_same_whatever_else_is_on_the_heap(run, tmp_path):
    def run_with(kept_bytes):
        source = f"kept = bytearray({kept_bytes})\n"
        source += "from bugbot import *\nforward(80, 20)\nturn_left(80, 90)\nforward(80, 20)\n"
        (tmp_path / "lesson.py").write_text(source)
        return run(script=tmp_path / "lesson.py").to_dict()

    assert run_with(0) == run_with(20_000)


def test_a_planner_is_given_the_map(run):
    planned = run("astar", board="esp32")
    assert (planned.ok, planned.walls_found, planned.route) == (True, 0, planned.path)


def test_a_users_solver_brings_its_neighbours(run, tmp_path, capsys):
    (tmp_path / "ways.py").write_text("WAYS = [1, 0]")
    source = "import sys, ways\ndef go(mouse):\n    print(sys.implementation.name)\n"
    source += "    for way in ways.WAYS:\n        mouse.move(way)\n"
    (tmp_path / "my-solver.py").write_text(source, "utf-8-sig", newline="\r\n")
    assert run(f"{tmp_path / 'my-solver.py'}:go").ok
    assert capsys.readouterr() == ("", "micropython\n")


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("import dataclasses", r"ImportError.*dataclasses.* \(.*mine.py, line 2\)"),
        ("bytearray(500_000)", r"MemoryError.*line 2"),
        ("while True: pass", r"stood still for 2 s \(.*mine.py, line 2\)"),
        ("import machine; machine.reset()", "reset the board"),
    ],
)
def test_what_only_a_board_would_show_is_reported(run, tmp_path, monkeypatch, body, reason):
    monkeypatch.setattr(solo, "LONGEST_REST_S", 2)
    (tmp_path / "mine.py").write_text(f"def go(mouse):\n    {body}\n")
    stopped = run(f"{tmp_path / 'mine.py'}:go")
    assert stopped.outcome == "stopped"
    assert re.search(reason, stopped.reason)


def test_a_script_prints_and_is_judged_by_where_it_went(run, tmp_path, capsys):
    source = "from bugbot import *\nforward(80, 20)\nturn_left(80, 90)\n"
    source += "forward(80, 20)\nprint('in')"
    (tmp_path / "lesson.py").write_text(source)
    lesson = run(script=tmp_path / "lesson.py")
    assert (lesson.ok, lesson.moves, bool(lesson.log)) == (True, 2, True)
    assert capsys.readouterr().out == "in\n"


def test_a_start_up_that_was_dropped_is_imported_again_in_mid_run(run):
    assert run(maze="mat", faults=["tof-frozen"]).ok


def test_a_power_cut_ends_the_run(run):
    assert "power failed" in run(faults=["power-cut"]).reason


def test_bad_input_is_refused(run, tmp_path):
    (tmp_path / "mine.py").write_text("x = 1\nfrom typing import Any\n")
    with pytest.raises(InputError, match=r"ImportError.*typing.*line 2"):
        run(f"{tmp_path / 'mine.py'}:go")
    with pytest.raises(InputError, match=r"FILE\.py:NAME"):
        run(lambda mouse: None)
    with pytest.raises(InputError, match="32 x 32 at most"):
        run(maze=generate(33, 4))


def test_the_largest_maze_fits_the_heap(run):
    near = parse_maze("\n".join([". " * 32] * 31 + ["S G" + " ." * 30]))
    assert run(maze=near, board="pico-mouse", fast_run=True).ok
