"""Robots with a sonar, wall sensors or slotted discs, driving. The benchmarks try more seeds."""

from math import hypot, pi

import pytest

from mazebot.errors import HardwareError
from mazebot.maze.map import OPEN, UNKNOWN
from mazebot_sim import simulate
from mazebot_sim.levels.rig import robot_in
from mazebot_sim.mazes import generate, parse_maze
from mazebot_sim.profiles import load_profile
from mazebot_sim.running.calibration import calibrate_in, dead_end
from mazebot_sim.running.simulation import run_in
from mazebot_sim.world import World

ROUND_A_BLOCK = ". . G\n. # #\nS . ."
HALL = ". . . . G\n. . . . .\n. . S . .\n. . . . .\n. . . . ."


def world_of(board, text, errors="rough", seed=0, **marks):
    maze = parse_maze(text, cell_mm=None if board == "gemini" else 400, **marks)
    return World(maze, load_profile(board), errors, seed)


@pytest.mark.parametrize("board", ["xrp", "kit"])
def test_a_robot_with_a_sonar_solves_a_mat_untouched(board):
    maze = parse_maze(ROUND_A_BLOCK, cell_mm=400)
    assert simulate(maze, "right-hand", board=board).ok


def test_quick_strong_motors_with_slotted_discs_do_not_start_to_weave():
    maze = parse_maze(ROUND_A_BLOCK, cell_mm=400)
    world = {"like": "wild", "lag_s": 0.05, "gain": 1.4, "cpu_scale": 1.7}
    run = simulate(maze, board="kit", world=world, seed=10046, calibrate=True)
    assert run.ok, run.reason


def test_one_echo_opens_every_place_before_the_wall_that_sent_it():
    with robot_in(world_of("xrp", "S . . # G\n. . . . .", facing=1)) as robot:
        drive = robot.start("look")
        drive.pause(0.5)
        states = [drive.senses.walls.state((x, 1), 1) for x in range(4)]
        assert states[:2] == [OPEN, OPEN] and OPEN not in states[2:]


def test_a_wall_too_slanted_to_answer_is_not_taken_for_a_gap():
    world = world_of("xrp", "S # G\n. . .", facing=1)
    with robot_in(world) as robot:
        drive = robot.start("look")
        drive.spin(0.62)
        walls = drive.senses.walls
        walls.odds[walls.index((0, 1), 1)] = 0
        drive.pause(2.0)
        assert walls.state((0, 1), 1) == UNKNOWN


@pytest.mark.parametrize("seed", range(3))
def test_slotted_discs_keep_count_through_turns_stops_and_reversals(seed):
    world = world_of("kit", HALL, "wild", seed)
    engine, wheel_scale = world.engine, sum(world.build.wheel_mm) / 130
    with robot_in(world) as robot:
        robot.corrects = False
        drive = robot.start("shuffle")
        for angle in (pi / 2, -pi / 2):  # in which it learns its motors
            drive.spin(angle)
            drive.stop()
        x, y, odometer_mm = engine.x, engine.y, drive.pose.odometer_mm
        for mm in (150, -40, 25, -25, 200, -60):
            drive.straight(mm)
            drive.stop()
        counted_mm = (drive.pose.odometer_mm - odometer_mm) * wheel_scale
        assert counted_mm == pytest.approx(hypot(engine.x - x, engine.y - y), abs=10)
        assert counted_mm == pytest.approx(250, abs=30)


def test_calibration_finds_each_wall_sensors_curve_and_the_gemini_then_races():
    profile = load_profile("gemini")
    errors = {"like": "rough", "wall_reflectance": 0}
    world = World(dead_end(blocks=False), profile, errors, seed=1)
    calibration = calibrate_in(world)
    found = calibration.report.calibration()
    assert not world.trail.contacts
    for index, sensor in world.pin_parts.wall_sensors.items():
        mount = profile["range"][index]
        scale, offset_mm = (
            found[key][mount["name"]] for key in ("range_scales", "range_offsets_mm")
        )
        for mm in (50, 100):
            light = sensor.strength / (mm + 15 + world.build.range_offsets_mm[index]) ** 2
            path_mm = 115 * (mount["counts_at_100_mm"] / light) ** 0.5
            assert path_mm / scale - 15 - offset_mm == pytest.approx(mm, rel=0.08)

    world = World(generate(5, style="loops", seed=1), profile, errors, seed=1)
    run = run_in(world, "explore", fast_run=True, stored=calibration.stored)
    assert run.ok and run.moves * 180 / run.time_s > 250


def test_the_ends_of_walls_tell_a_gemini_how_far_along_a_corridor_it_is():
    edge = "o---" * 8 + "o"
    comb = "\n".join(
        [edge, "|   " * 8 + "|", "o---o   " * 4 + "o", "| S" + " " * 26 + " G |", edge]
    )
    errors_mm = []
    for seed in range(6):
        world = world_of("gemini", comb, {"like": "ideal", "wheel_scale": 1.03}, seed=seed)
        with robot_in(world) as robot:
            pilot = robot.pilot("straight")
            for _ in range(5):  # which leaves the end wall too far off to be seen
                assert pilot.is_open(1)
                pilot.move(1)
            pilot.finish()
            errors_mm.append(abs(pilot.drive.pose.x - world.engine.x))
    assert sum(errors_mm) / len(errors_mm) < 13  # by the wheels alone, it is 27 mm short


def test_a_kit_whose_motors_will_not_start_tries_all_its_volts_and_soon_gives_up(monkeypatch):
    world, duties = world_of("kit", HALL, "ideal"), []
    with robot_in(world) as robot:
        drive = robot.start("test")
        monkeypatch.setattr(world, "drive", lambda wheel, duty: duties.append(abs(duty or 0)))
        began_s = world.now_s
        with pytest.raises(HardwareError, match="stalled"):
            drive.spin(1.0)
        assert max(duties) == 1 and world.now_s - began_s < 1
