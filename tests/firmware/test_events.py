"""Callbacks, stop inputs and slow tasks."""

from contextlib import contextmanager
from itertools import pairwise

import pytest

from mazebot.events import Events
from mazebot.maze.compass import EAST
from mazebot.own_loop import OwnLoop
from mazebot.solvers.flood import flood_fill
from mazebot_sim import parse_maze
from mazebot_sim.levels.rig import robot_in
from support.driving import world_of

LANE = "S . . . G"


@contextmanager
def with_events(maze=LANE, board="pico"):
    world = world_of(maze, board, "ideal")
    with robot_in(world) as robot:
        yield world, robot, Events(robot)


def tick_gaps_s(world, robot):
    """Call what this returns after the run. Only ticks with the motors on count."""
    times = []

    def note():
        times.append((world.now_s, any(world.duties)))

    robot.on_drive.append(lambda drive: drive.watchers.insert(0, note))
    return lambda: [later - then for (then, driven), (later, _) in pairwise(times) if driven]


def test_a_cell_is_announced_when_the_body_enters_it():
    with with_events() as (world, robot, events):
        entered = []
        events.on_cell(lambda cell: entered.append((cell, world.trail.pose_at(world.now_s)[0])))
        robot.solve(flood_fill)
    assert [cell for cell, _ in entered] == world.trail.path[1:]
    assert all(abs(x - 200 * cell[0]) < 25 for cell, x in entered)


def test_a_robot_that_dithers_on_an_edge_enters_the_cell_once():
    with with_events() as (_, robot, events), OwnLoop(robot) as loop:
        entered = []
        events.on_cell(entered.append)
        for x in (199, 201, 199, 206, 199, 201):
            robot.drive.pose.x = x
            loop.wait(0.02)
    assert entered == [(1, 0)]


def test_walls_and_the_end_are_announced():
    with with_events(parse_maze("...\nS#G")) as (world, robot, events):
        told = []
        events.on_wall(lambda *wall: told.append(wall))
        events.on_end(lambda *end: told.append((*end, any(world.duties))))
        robot.solve(lambda mouse: (mouse.is_open(EAST), flood_fill(mouse)))
    assert told[0] == ((0, 0), EAST) and told[-1] == ("goal", None, False)


def test_a_stop_input_ends_the_run_even_while_a_task_runs():
    with with_events() as (world, robot, events):
        pressed_s, ends = [], []

        def press_in_mid_task():
            if len(world.trail.path) > 1 and not pressed_s:
                pressed_s.append(world.now_s)
                robot.hardware.clock.sleep_us(30_000)
                assert not any(world.duties)

        events.every(0.1, press_in_mid_task)
        events.stop_when(lambda: pressed_s, "The bumper was hit.")
        events.on_end(lambda *end: ends.append(end))
        result = robot.solve(flood_fill)
    assert ends == [(result.outcome, result.reason)] == [("stopped", "The bumper was hit.")]
    assert len(world.trail.path) == 2


def test_a_stop_input_must_be_a_function():
    with with_events() as (_, _, events), pytest.raises(TypeError, match="needs a function"):
        events.stop_when(False)


def test_a_slow_task_delays_no_tick_and_gets_a_fifth_of_the_time():
    with with_events() as (world, robot, events):
        gaps_s, began_s = tick_gaps_s(world, robot), []
        events.every(
            0, lambda: (began_s.append(world.now_s), robot.hardware.clock.sleep_us(90_000))
        )
        assert robot.solve(flood_fill).outcome == "goal"
    assert max(gaps_s()) < 0.06  # a collection may fall in it, but not the whole task
    assert len(began_s) > 4 and min(later - then for then, later in pairwise(began_s)) > 0.44


def test_a_task_that_blocks_the_timer_runs_only_at_a_standstill():
    with with_events() as (world, robot, events):
        driven = []
        events.every(0.2, lambda: (driven.append(any(world.duties)), world.advance(0.09)))
        assert robot.solve(flood_fill).outcome == "goal"
    assert driven and not any(driven)


def test_a_generator_has_a_tick_between_its_steps_and_then_waits_for_its_period():
    with with_events() as (_, robot, events):
        steps = []

        def task():
            for step in range(3):
                steps.append((step, robot.drive.ticks))
                yield

        events.every(1, task)
        with OwnLoop(robot) as loop:
            loop.wait(1.3)
    assert [step for step, _ in steps] == [0, 1, 2] * 2
    assert len({ticks for _, ticks in steps}) == 6


def test_a_callback_that_hangs_meets_the_dead_man_and_the_run_then_goes_on():
    with with_events() as (world, robot, events):
        driven = []

        @events.on_cell
        def hang(cell):
            driven.append(any(world.duties))
            robot.hardware.clock.sleep_us(480_000)
            driven.append(any(world.duties))

        assert robot.solve(flood_fill).outcome == "goal"
    assert driven == [True, False] * 4 and world.trail.contacts == 0


def test_an_error_in_a_callback_ends_the_run():
    with with_events() as (world, robot, events):
        events.on_cell(lambda cell: 1 / 0)
        result = robot.solve(flood_fill)
        assert not any(world.duties)
    assert result.outcome == "stopped" and "ZeroDivisionError" in result.reason
