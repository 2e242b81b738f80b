"""Motors, floors and blocks that are not as the profile says. `bench wild` has the rates."""

import pytest

from mazebot.errors import Lost
from mazebot.maze.compass import EAST, SOUTH
from mazebot.maze.outline import Outline
from mazebot.solvers.flood import flood_fill
from mazebot.solvers.hand import right_hand
from mazebot_sim import parse_maze, simulate
from mazebot_sim.levels.rig import robot_in
from mazebot_sim.running.calibration import calibrate_in, dead_end
from support.driving import world_of

HOOK = "G . .\n# # .\nS . ."
LOW_AND_BRIGHT = {"range_height_mm": 20, "floor_reflectance": 1, "reach_mm": 320}


def typical(**changes):
    return {"like": "typical", **changes}


@pytest.mark.parametrize(
    "changes",
    [
        {"lag_s": 0.03, "gain": 1.5},
        {"lag_s": 0.3, "gain": 0.7},
        {"grip_mm_s2": 2500},
        {"cpu_scale": 3},
        {"block_scale": 0.85, "block_shift_mm": 10, "range_offset_mm": 40},
        {"reach_mm": 110},
        LOW_AND_BRIGHT,
    ],
    ids=str,
)
def test_an_uncalibrated_robot_takes_the_right_way_untouched(changes):
    run = simulate(parse_maze(HOOK), world=typical(**changes), seed=1)
    assert run.ok, run.reason
    assert run.path == [(0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (1, 2), (0, 2)]


def test_no_reading_is_not_taken_for_a_gap():
    """These blocks show only from nearer than the middle of the next cell."""
    maze = parse_maze("S # G\n. . .", cell_mm=400)
    world, answers = world_of(maze, errors=typical(reach_mm=150)), []
    with robot_in(world) as robot:
        robot.solve(lambda mouse: answers.extend((mouse.is_open(EAST), mouse.is_open(SOUTH))))
    assert answers == [False, True]
    assert not world.trail.contacts


def test_a_floor_that_reads_like_a_wall_is_not_called_no_route():
    world = typical(range_height_mm=11, floor_reflectance=2)
    assert simulate(parse_maze(HOOK), world=world).outcome in ("goal", "stopped")


def test_a_skid_is_called_a_skid():
    world = world_of(HOOK, "esp32", typical(grip_mm_s2=600))
    with robot_in(world) as robot:
        assert "tyres skidded" in str(robot.solve(flood_fill))


@pytest.mark.parametrize("solver", [flood_fill, right_hand])
@pytest.mark.parametrize("cell", [(0, 1), (0, 2), (2, 0)])
def test_a_robot_set_down_in_the_wrong_cell_claims_nothing(cell, solver):
    world = world_of("ring")
    world.place(cell, world.maze.outline.facing)
    with robot_in(world) as robot:
        result = robot.solve(solver)
    assert isinstance(result.error, Lost)
    assert "not sure where it is" in result.reason


@pytest.mark.parametrize("quarters", [1, 2, 3])
@pytest.mark.parametrize("maze", ["mat", "ring"])
def test_a_robot_set_down_facing_the_wrong_way_does_not_say_no_route(maze, quarters):
    world = world_of(maze)
    world.place((0, 0), (world.maze.outline.facing + quarters) % 4)
    with robot_in(world) as robot:
        assert robot.solve(flood_fill).outcome == "stopped"
    assert not world.trail.contacts


@pytest.mark.parametrize("board", ["pico", "esp32"])
def test_wheels_that_reach_the_goal_without_the_robot_do_not_claim_it(board):
    world = world_of("S . . G", board)
    with robot_in(world) as robot:
        engine = world.engine
        robot.hardware.clock.every(10, lambda _: engine.shove(min(0, 300 - engine.x), 0, 0))
        assert robot.solve(flood_fill).outcome == "stopped"


@pytest.mark.parametrize("board", ["pico", "pico-mouse"])
def test_a_way_out_beyond_the_goal_does_not_lose_it(board):
    maze = parse_maze("+---+---+---+\n| S       G  \n+---+---+---+")
    assert simulate(maze, board=board).ok
    with robot_in(world_of(maze, board)) as robot:
        robot.outline = Outline.from_dict(robot.outline.to_dict() | {"gaps": []})
        assert robot.solve(flood_fill).outcome == "goal"  # even if it was not told of the gap


def test_a_goal_that_is_ringed_by_blocks_has_no_route():
    assert simulate(parse_maze(". # G\nS . #")).outcome == "no_route"


def test_a_robot_with_unequal_wheels_among_small_blocks_is_calibrated():
    world = typical(block_scale=0.87, wheel_diameter=0.015)
    run = simulate("mat", world=world, calibrate=True)
    assert run.ok, run.reason


def test_calibration_measures_a_slippery_floor_through_a_bright_one():
    world = world_of(dead_end(blocks=True), errors=typical(grip_mm_s2=2600, **LOW_AND_BRIGHT))
    report = calibrate_in(world).report
    assert report.ok, report.reason
    assert 0.8 < report.calibration()["grip_mm_s2"] / 2600 < 1.05
    assert 150 < report.calibration()["reach_mm"] < 340


def test_calibration_names_the_offset_of_a_sensor_that_reads_80_mm_short():
    report = calibrate_in(
        world_of(dead_end(blocks=True), errors=typical(range_offset_mm=-80))
    ).report
    assert "offset" in report.reason and "short" in report.reason
    assert "SDA" not in report.reason
