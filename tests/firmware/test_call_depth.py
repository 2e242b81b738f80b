"""The deepest ways to drive, which the emulated Pico is too slow to try in full."""

import pytest

from mazebot_sim import generate, simulate
from support.call_depth import CallDepth


@pytest.mark.parametrize("board", ["pico", "pico-mouse"])
@pytest.mark.parametrize("solver", ["flood", "left-hand", "tremaux", "pledge"])
def test_seeking_an_exit_leaves_a_tick_room_on_the_stack(monkeypatch, board, solver):
    depth = CallDepth(monkeypatch)
    assert simulate(generate(4, style="hobby", seed=1, seeks="exit"), solver, board=board).ok
    depth.check()


@pytest.mark.parametrize("board", ["pico", "pico-mouse"])
def test_a_calibrated_race_leaves_a_tick_room_on_the_stack(monkeypatch, board):
    depth, maze = CallDepth(monkeypatch), generate(5, style="strewn", seed=1)
    assert simulate(maze, "explore", board=board, calibrate=True, fast_run=True).ok
    depth.check()
