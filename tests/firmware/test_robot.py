"""Whole runs of the firmware on simulated robots."""

from unittest.mock import patch

import pytest
from pytest import approx

from mazebot.maze.compass import NORTH
from mazebot.maze.flood import is_proven
from mazebot.maze.map import UNKNOWN
from mazebot.sensing.walls import CERTAIN
from mazebot.solvers.flood import flood_fill
from mazebot.storage import record
from mazebot_sim import generate, parse_maze, simulate
from mazebot_sim.levels.rig import robot_in
from mazebot_sim.running.run import Account, judge
from support.driving import world_of

LESSONS = [
    ("mat", "right-hand", "NESW", "goal", 8, None),
    ("mat", "left-hand", "NESW", "goal", 20, None),
    ("ring", "right-hand", "NESW", "loop", 17, None),
    ("ring", "left-hand", "NESW", "loop", 17, None),
    ("mat", "flood", "NESW", "goal", 20, 6),
    ("mat", "flood", "ENSW", "goal", 8, 0),
    ("ring", "flood", "NESW", "goal", 8, 2),
    ("ring", "flood", "ENSW", "goal", 12, 4),
]


@pytest.mark.parametrize("level", ["hal", "pins"])
@pytest.mark.parametrize("board", ["pico", "esp32"])
@pytest.mark.parametrize(("maze", "solver", "order", "outcome", "moves", "blocks"), LESSONS)
def test_it_makes_the_textbook_moves(board, level, maze, solver, order, outcome, moves, blocks):
    run = simulate(maze, solver, board=board, level=level, order=order, seed=moves)
    assert (run.outcome, run.moves, run.contacts) == (outcome, moves, 0)
    assert run.lap == (16 if outcome == "loop" else None)
    assert blocks is None or run.walls_found == blocks


@pytest.mark.parametrize("world", ["ideal", "typical", "rough"])
@pytest.mark.parametrize("board", ["pico", "esp32", "pololu-3pi", "pico-mouse"])
@pytest.mark.parametrize("blocks", [True, False])
def test_every_robot_searches_and_races_both_kinds_of_maze(board, world, blocks):
    maze = generate(5, style="strewn" if blocks else "loops", seed=len(board))
    # One sensor and no gyro, in the narrower cells: a robot that is just built needs calibrating.
    calibrate = (board, world, blocks) == ("pico", "rough", False)
    run = simulate(maze, board=board, world=world, calibrate=calibrate, fast_run=True)
    assert run.ok, run.reason
    assert run.fast_path[0] == maze.outline.start and run.fast_path[-1] in maze.outline.goals
    assert run.path[-1] in maze.outline.goals and run.fast_time_s < run.time_s


@pytest.mark.parametrize("board", ["pico", "esp32", "pico-mouse"])
def test_a_perfect_robot_needs_no_correction(board):
    run = simulate("mat", board=board, world="ideal", correction=False)
    assert (run.ok, run.moves) == (True, 20)


def test_walls_are_what_keep_a_crooked_robot_off_the_walls():
    def runs(correction):
        return [simulate("mat", world="rough", seed=s, correction=correction) for s in range(10)]

    assert sum(run.contacts > 0 for run in runs(False)) >= 5
    assert sum(run.ok for run in runs(True)) >= 9


@pytest.mark.parametrize("board", ["pico", "esp32"])
def test_the_predicted_time_of_a_fast_run_allows_for_stopping_to_look(board):
    run = simulate("mat", board=board, fast_run=True)
    assert run.cost_s == approx(run.fast_time_s, rel=0.35)


@pytest.mark.parametrize("goal_x", [9, 15])
def test_one_sensor_finds_its_way_down_a_corridor_of_sixteen_cells(goal_x):
    row = "| S " + "    " * (goal_x - 1) + "  G " + "    " * (15 - goal_x) + "|"
    outer = "+---" * 16 + "+"
    run = simulate(parse_maze(f"{outer}\n{row}\n{outer}"), seed=50002)
    assert run.ok, run.reason


def test_a_mouse_proves_the_route_without_stopping_and_races_in_the_time_predicted():
    maze = generate(16, style="contest", seed=1)
    run = simulate(maze, "explore", board="pico-mouse", fast_run=True)
    assert run.ok and is_proven(run.map) and run.path[-1] == (0, 0)
    assert all(
        seen in (UNKNOWN, true) for seen, true in zip(run.map.walls, maze.map.walls, strict=True)
    )
    assert run.cost_s == approx(run.fast_time_s, rel=0.1)
    # It stands still in a cell only to turn back.
    entered = run.trail.entered_s
    slow = [i for i in range(2, run.moves - 1) if entered[i + 1] - entered[i] > 0.65]
    assert sum(run.path[i - 1] != run.path[i + 1] for i in slow) <= 0.03 * run.moves


def test_the_same_seed_gives_the_same_run_and_another_seed_another():
    first, again, other = (simulate("ring", seed=seed).to_dict() for seed in (7, 7, 8))
    assert first == again and first["time_s"] != other["time_s"]


def test_a_sealed_goal_is_looked_at_again_before_no_route():
    run = simulate(parse_maze("S . # G"))
    assert (run.outcome, run.contacts) == ("no_route", 0)
    assert run.time_s > 7


def test_a_slow_solver_only_makes_the_robot_wait():
    world = world_of("mat")
    with robot_in(world) as robot:

        def ponder(mouse):
            for _ in range(4):
                mouse.move(1)
                robot.hardware.clock.sleep_us(900_000)
                assert not any(world.duties)
            flood_fill(mouse)

        assert str(robot.solve(ponder)) == "goal in 8 moves"
    assert (world.trail.path[-1], world.trail.contacts) == ((4, 4), 0)


def test_the_map_and_the_last_reason_outlive_the_power():
    stored = {}
    with robot_in(world_of("mat"), stored=stored) as robot:
        robot.time_limit_s = 6
        robot.solve(flood_fill)
    with robot_in(world_of("mat", faults=["tof-missing"]), "pins", stored) as robot:
        assert "time limit" in robot.store.last_stop()["reason"]
        assert robot.solve(flood_fill).outcome == "stopped"
        assert robot.store.map().wall(0, 0, NORTH) != UNKNOWN  # a false start loses nothing


def test_a_robot_that_only_believes_that_it_arrived_is_lost():
    world = world_of("mat")
    run = judge(Account("goal", last_cell=(4, 4)), world, "flood")
    assert (run.outcome, run.path, run.ok) == ("lost", [(0, 0)], False)


def test_the_log_is_saved_whole_while_the_timer_runs_on():
    stored = {}
    with robot_in(world_of("ring"), stored=stored) as robot:
        robot.solve(flood_fill)
    assert b'"goal"' in record.unwrap(record.LOG, stored["run-0001.log"])


def test_between_runs_neither_the_button_nor_the_clock_stops_it():
    world = world_of("ring")
    with robot_in(world) as robot:
        robot.time_limit_s = 20
        known = robot.solve(flood_fill).map
        world.press_button()
        robot.hardware.clock.sleep_us(25_000_000)
        assert str(robot.fast_run(known)) == "goal in 8 moves"
    assert not world.trail.contacts


def test_a_fault_from_the_timer_in_the_middle_of_a_tick_leaves_the_motors_off():
    world = world_of("mat")
    with robot_in(world) as robot:
        with robot.start("test") as drive:
            drive.fault = KeyboardInterrupt()
            drive.wheels.command(300.0, 0.0, 0.0, 0.0)
        assert not any(world.duties)


@pytest.mark.parametrize("effort", [0, -1, 1.5])
def test_a_senseless_effort_is_refused(effort):
    with robot_in(world_of("mat")) as robot, pytest.raises(ValueError, match="effort"):
        robot.solve(flood_fill, effort)


def test_a_mouse_with_no_wall_beside_it_stops_to_look():
    hall = parse_maze("\n".join([". G ."] + [". . ."] * 14 + [". S ."]))
    runs = [simulate(hall, "astar", board="pico-mouse", seed=seed) for seed in range(4)]
    assert all(run.ok for run in runs)
    assert max(abs(pose[1] - 300) for run in runs for pose in run.trail.poses) < 60


def test_a_ctrl_c_that_landed_in_the_timer_between_runs_stops_the_next_run():
    world = world_of("S G")
    with robot_in(world) as robot:
        assert robot.solve(flood_fill).outcome == "goal"
        robot.start("test").halt(KeyboardInterrupt())
        driven_s = world.last_driven_s
        with pytest.raises(KeyboardInterrupt):
            robot.solve(flood_fill)
    assert world.last_driven_s == driven_s


def test_each_new_obstacle_gets_its_own_second_looks():
    def meets_three_hands(mouse):
        walls = mouse.drive.senses.walls
        for x in range(3):
            walls.odds[walls.index((x, 0), 1)] = CERTAIN
            assert mouse.doubt()
            assert mouse.is_open(1)
            mouse.move(1)

    with robot_in(world_of("S . . G")) as robot:
        assert str(robot.solve(meets_three_hands)) == "goal in 3 moves"


@pytest.mark.parametrize("board", ["pico", "pico-mouse"])
def test_it_comes_back_to_a_start_cell_with_an_entrance_past_a_gap_in_the_north(board):
    maze = parse_maze(
        "+---+   +---+\n|         G |\n+   +---+---+\n  S |       |\n+---+---+---+", cell_mm=250
    )
    run = simulate(maze, board=board, fast_run=True)
    assert run.ok, run.reason


def test_a_start_that_thin_walls_seal_has_no_route():
    run = simulate(parse_maze("+---+---+\n| S | G |\n+---+---+"))
    assert (run.outcome, run.contacts) == ("no_route", 0)


def test_after_a_stop_it_does_not_claim_to_be_back_at_the_start():
    with robot_in(world_of("mat")) as robot:
        robot.time_limit_s = 5
        known = robot.solve(flood_fill).map
        assert "Carry it" in robot.return_to_start(known).reason


def test_a_map_of_another_size_is_refused():
    with robot_in(world_of("S G")) as robot, pytest.raises(ValueError, match="another size"):
        robot.fast_run(generate(6).map)


def test_one_failing_motor_does_not_leave_the_other_running():
    def fail(*_):
        raise OSError("the driver is gone")

    world = world_of("mat")
    with robot_in(world) as robot:
        drive, left = robot.start("test"), robot.hardware.motors[0]
        drive.wheels.command(300.0, 0.0)
        with patch.object(left, "drive", fail), patch.object(left, "off", fail):
            with pytest.raises(OSError, match="gone"):
                drive.pause(0.1)
            assert world.duties[1] is None
