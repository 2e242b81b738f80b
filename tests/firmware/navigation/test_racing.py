"""Fast runs and recovery, judged by where the simulated robot truly went."""

from itertools import pairwise
from math import degrees
from unittest.mock import Mock

import pytest
from pytest import approx

from mazebot.maze.map import UNKNOWN
from mazebot.racing import racer
from mazebot.sensing.gyro import Gyro
from mazebot.solvers.explore import explore
from mazebot.storage.store import Store
from mazebot_sim import generate, parse_maze
from mazebot_sim.levels.flash import Flash
from mazebot_sim.levels.rig import robot_in
from mazebot_sim.profiles import load_profile
from mazebot_sim.running.racing import race_in
from mazebot_sim.running.simulation import run_in
from mazebot_sim.world import World
from mazebot_sim.world.processor import PowerCut, Processor

STAIRS = parse_maze("""
o---o---o---o---o---o---o
|                     G |
o   o---o---o---o   o---o
|   |   |   |       |   |
o   o---o---o   o---o---o
|   |   |       |   |   |
o   o---o   o---o---o---o
|   |       |   |   |   |
o   o   o---o---o---o---o
|       |   |   |   |   |
o   o---o---o---o---o---o
| S |   |   |   |   |   |
o---o---o---o---o---o---o
""")
UP_THE_STAIRS = [(n // 2, (n + 1) // 2) for n in range(11)]
ROUND_THE_EDGE = [(0, y) for y in range(6)] + [(x, 5) for x in range(1, 6)]
LOOPS = generate(6, style="loops", seed=3)


def world_of(maze, board="pico-mouse", errors="typical", seed=0, faults=()):
    return World(maze, load_profile(board), errors, seed, faults)


def store_of(world, stored):
    return Store(Flash(Processor(World(world.maze, world.profile)), stored))


def calibrated(world):
    """What a robot that is just as its profile says would store, without the minutes of laps."""
    stored, lag_s = {}, world.profile["motors"]["lag_s"]
    figures = {"lag_s": lag_s, "grip_mm_s2": 0.92 * world.build.grip_mm_s2, "reach_mm": 410}
    store_of(world, stored).save_calibration(figures)
    return stored


def no_wrong_wall(known, maze):
    return all(
        seen in (UNKNOWN, true) for seen, true in zip(known.walls, maze.map.walls, strict=True)
    )


@pytest.mark.parametrize("board", ["pico-mouse", "pico-racer"])
def test_a_staircase_is_driven_as_a_diagonal_in_the_time_predicted(board):
    world = world_of(STAIRS, board, "ideal")
    stored = calibrated(world)
    with robot_in(world, stored=stored) as robot:
        robot.fast_run(STAIRS.map, route=UP_THE_STAIRS)  # which teaches it how good its sensors are
        robot.return_to_start(STAIRS.map)
        began = len(world.trail.poses)
        result = robot.fast_run(STAIRS.map, route=UP_THE_STAIRS)
    poses = world.trail.poses[began:]
    assert (
        result.outcome == "goal"
        and world.trail.path[-11:] == UP_THE_STAIRS
        and not world.trail.contacts
    )
    assert max(abs(degrees(pose[3]) % 360 - 45) for pose in poses if 300 < pose[1] < 650) < 7
    set_off_s = next(a[0] for a, b in pairwise(poses) if a[1:] != b[1:])
    assert world.trail.entered_s[-1] - set_off_s == approx(result.cost_s, rel=0.05)


def test_with_poor_sensors_a_wide_mouse_still_clears_the_posts():
    world = world_of(STAIRS, errors={"like": "typical", "range_noise_mm": 6})
    run = race_in(world, calibrated(world), UP_THE_STAIRS)
    assert run.ok


def test_a_racer_drives_the_route_that_it_is_given():
    world = world_of(STAIRS, "pico-racer")
    run = race_in(world, calibrated(world), [list(cell) for cell in ROUND_THE_EDGE])
    assert run.ok and run.fast_path == ROUND_THE_EDGE


@pytest.mark.parametrize(
    ("route", "words"),
    [
        ([], "from the start"),
        (ROUND_THE_EDGE[:-1], "to a goal"),
        (ROUND_THE_EDGE[::2], r"jumps from \(0, 0\) to \(0, 2\)"),
        ([(0, 0), (1, 0), (5, 5)], r"no opening from \(0, 0\) to \(1, 0\)"),
        ([(0, 0), (0, 1), *ROUND_THE_EDGE], "doubles back"),
    ],
)
def test_a_route_that_cannot_be_driven_is_refused_before_anything_moves(route, words):
    world = world_of(STAIRS)
    with pytest.raises(ValueError, match=words):
        race_in(world, route=route)
    assert not world.last_driven_s


@pytest.mark.parametrize("board", ["pico-mouse", "pico-racer"])
def test_after_a_crash_it_still_finishes_a_fast_run(board):
    world = world_of(LOOPS, board, faults=["crash"])
    run = run_in(world, "explore", fast_run=True, stored=calibrated(world))
    assert world.faults.struck("crash") and run.contacts
    assert run.outcome == "goal" and run.gate_time_s


def test_lifted_in_a_fast_run_it_finds_its_place_and_finishes():
    world = world_of(LOOPS, faults=["lifted"])
    run = race_in(world, calibrated(world))
    assert world.faults.struck("lifted") and run.outcome == "goal" and run.gate_time_s


def test_with_no_memory_to_find_its_place_it_says_so_and_stops(monkeypatch):
    def no_room(*_):
        raise MemoryError

    monkeypatch.setattr("mazebot.recovery.finder.Whereabouts", no_room)
    world = world_of(LOOPS, faults=["lifted"])
    run = race_in(world, calibrated(world))
    assert run.outcome == "stopped" and "no memory left" in run.reason
    assert not any(world.duties)


def test_where_the_walls_fit_two_places_it_says_so_and_waits():
    ring = parse_maze("""
o---o---o---o
|         G |
o   o---o   o
|   |   |   |
o   o---o   o
| S         |
o---o---o---o
""")
    world = world_of(ring, faults=["lifted"])
    run = race_in(world, calibrated(world))
    assert run.outcome == "stopped" and "fit no one place" in run.reason
    assert not any(world.duties)


@pytest.mark.parametrize("seed", range(3))
def test_a_search_that_is_lifted_keeps_no_wall_that_it_saw_while_lost(seed):
    world = world_of(LOOPS, seed=seed, faults=["lifted"])
    world.faults.spread_over(3)
    stored = calibrated(world)
    run = run_in(world, "explore", stored=stored)
    assert world.faults.struck("lifted") and run.outcome == "stopped"
    assert no_wrong_wall(store_of(world, stored).map(), LOOPS)


def test_a_reset_in_a_long_search_leaves_much_of_the_map(monkeypatch):
    monkeypatch.setattr(racer, "_SAVE_EVERY_S", 4.0)
    maze = generate(8, style="contest", seed=1)
    world = world_of(maze)
    stored = calibrated(world)
    with pytest.raises(PowerCut), robot_in(world, stored=stored) as robot:
        clock = robot.hardware.clock
        clock.every(20_000, lambda _: clock._processor.cut_power())
        robot.solve(explore)
    kept = store_of(world, stored).map()
    assert no_wrong_wall(kept, maze) and kept.walls.count(UNKNOWN) < 112 - 20


def test_a_pause_in_a_turn_is_counted_once_whichever_tick_the_wheels_saw_it_in():
    def turned(wheels_rad):
        part, clock = Mock(rate_dps=lambda: 0.0), Mock(ticks_diff=lambda *_: 8000)
        turns = Gyro(part, 1.0, Mock(heading=0.0, missed_rad2=0.0), clock)
        part.rate_dps = lambda: degrees(6.0)
        turns.turned(0.01, 0.06, True)
        turns.turned(0.01, 0.06, True)
        return sum(
            turns.turned(dt, rad, True) for dt, rad in zip((0.01, 0.06), wheels_rad, strict=True)
        )

    assert turned((0.06, 0.36)) == approx(0.42) == turned((0.24, 0.18))
    assert turned((0.06, 0.16)) == approx(0.22, abs=0.04)  # it stopped turning, and began again
