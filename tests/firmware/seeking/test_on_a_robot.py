"""Seeking on wheels: the search, and the second run."""

import pytest

from mazebot_sim import InputError, parse_maze, simulate
from mazebot_sim.profiles.settings import load_changed
from support.virtual import wait_until

MAZE = """
cell_mm = 260
wall_mm = 4
+---+---+---+
|   |     G
+   +   +---+
| S         |
+   +---+---+
"""
WAY = [(0, 0), (1, 0), (1, 1), (2, 1)]
LEFT_HAND = """
from mazebot.cells import *
while not at_goal():
    if not wall_left():
        turn_left()
        forward()
    elif wall_ahead():
        turn_right()
    else:
        forward()
"""


@pytest.mark.parametrize("board", ["pico", "pico-mouse"])
@pytest.mark.parametrize(("seeks", "way"), [("exit", [*WAY, (3, 1)]), ("mark", WAY)])
def test_the_second_run_takes_the_shortest_way_found(board, seeks, way):
    maze, profile = parse_maze(MAZE, seeks=seeks), load_changed(board, ["floor.pin=28"])
    run = simulate(maze, "left-hand", board=profile, world="ideal", fast_run=True)
    assert run.ok and (0, 1) in run.path and (0, -1) not in run.trail.path
    assert run.route == run.fast_path == way and run.shortest


def test_a_program_in_cells_seeks_too(tmp_path):
    (script := tmp_path / "mine.py").write_text(LEFT_HAND)
    run = simulate(parse_maze(MAZE, seeks="exit"), script=script, world="ideal")
    assert run.ok and (3, 1) in run.path


def test_a_mark_needs_a_floor_sensor():
    with pytest.raises(InputError, match="needs a floor sensor"):
        simulate(parse_maze(MAZE, seeks="mark"))


def test_one_press_searches_and_the_next_goes_straight_there(virtual_robot):
    rig = virtual_robot(parse_maze(MAZE, seeks="exit"), world="ideal")
    for count in (1, 2):
        rig.control("place")
        began_s = rig.world.now_s
        rig.control("reset")
        wait_until(lambda began_s=began_s: rig.world.led_on and rig.world.now_s > began_s + 0.1)
        rig.control("button")
        wait_until(lambda count=count: len(rig.runs) == count)
    search, second = ([*map(tuple, run["path"])] for run in rig.runs)
    assert (0, 1) in search and second[:5] == [*WAY, (3, 1)]
