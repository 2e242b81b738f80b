"""The robot measures itself, and what it finds is held against how it was really built."""

import errno
from math import isclose

import pytest

from mazebot.body import Body, wrap
from mazebot.errors import Stopped
from mazebot.modes.calibration import grip
from mazebot.modes.calibration.report import MISMATCH, Report, Rule
from mazebot.modes.calibration.routine import calibrate
from mazebot_sim import simulate
from mazebot_sim.levels.rig import robot_in
from mazebot_sim.mazes import load_maze, parse_maze
from mazebot_sim.profiles import check_profile, load_profile
from mazebot_sim.running.calibration import calibrate_in, dead_end, errors_in
from mazebot_sim.world import World

OLD = {"track_mm": 77.7}


def rough(maze=None, board="pico", seed=0, faults=(), truly=None):
    """`truly` is how the robot was built, where that is not what its profile says."""
    profile = load_profile(board) | {"calibration": truly}
    return World(maze or dead_end(blocks=True), profile, "rough", seed, faults)


def attempt(world, say=lambda progress: None, prepare=lambda robot: None):
    """Calibrate a robot that holds an old result. Returns the report, and what it then holds."""
    with robot_in(world) as robot:
        robot.profile = robot.profile | {"calibration": None}
        robot.store.save_calibration(OLD)
        prepare(robot)
        report = calibrate(robot, say)
        assert world.duties == [None, None]
        return report, robot.store.calibration(), robot.store.last_stop()


def assert_refused(world, words, **options):
    report, held, last_stop = attempt(world, **options)
    assert not report.ok
    assert words in report.reason
    assert report.to_dict()["calibration"] is None
    assert held == OLD
    assert report.reason in last_stop["reason"]
    assert world.trail.contacts == 0


def after(seconds, action):
    return lambda robot: robot.hardware.clock.every(seconds * 1000, lambda _: action())


@pytest.mark.parametrize(
    ("board", "blocks", "figures"),
    [("pico", True, 12), ("esp32", False, 13), ("pololu-3pi", True, 13), ("pico-mouse", False, 15)],
)
def test_every_figure_is_near_the_truth_and_knows_how_near(board, blocks, figures):
    world = rough(dead_end(blocks), board, seed=len(board))
    done = calibrate_in(world)
    assert done.report.ok, done.report.reason
    assert world.trail.contacts == 0
    assert world.now_s < 90
    assert abs(wrap(4 * world.engine.heading)) < 4 * 0.09  # it ends square

    errors = errors_in(done.report.figures, world)
    assert len(errors) == figures
    for name, (error, sigma) in errors.items():
        assert abs(error) < 4 * sigma, name
    for name, most_sigma in {
        MISMATCH: 0.4,
        "track_mm": 2,
        "left_mm_s_per_volt": 15,
        "right_backward_volts": 0.15,
        "lag_s": 0.015,
        "range_offsets_mm.front": 4,
    }.items():
        assert errors[name][1] < most_sigma, name

    # What it stored is what the next run goes by, and is fit for a profile.
    table = done.report.calibration()
    with robot_in(world, stored=done.stored) as robot:
        stored = robot.store.calibration()
    assert {key: stored[key] for key in table} == table
    least = 0.85 if world.profile.get("gyro") else 0.7
    assert least < Body(world.profile, stored).grip_mm_s2 / world.build.grip_mm_s2 < 1 + grip.ERROR
    assert Report.from_stored(stored).figures == done.report.figures
    assert check_profile(world.profile | {"calibration": table}, board)["calibration"] == table


def test_it_finds_the_way_out_and_measures_a_robot_that_is_far_from_its_profile():
    truly = {"track_mm": 86, "left_wheel_mm": 33.5, "right_wheel_mm": 34, "lag_s": 0.28}
    world = rough(load_maze("mat", start=(2, 4), facing="S"), truly=truly)
    report, held, last_stop = attempt(world)
    assert report.ok, report.reason
    assert world.trail.contacts == 0
    assert last_stop == {"outcome": "calibrated", "reason": None}
    assert isclose(held["track_mm"], world.build.track_mm, rel_tol=0.03)
    assert isclose(held["left_wheel_mm"], world.build.wheel_mm[0], rel_tol=0.03)
    assert isclose(held["lag_s"], 0.28, rel_tol=0.12)


def test_a_dark_wall_that_reads_short_does_not_shrink_the_wheels():
    errors = {"like": "typical", "wall_shade": (0.12, 0.12), "range_crosstalk": 0.2}
    world = World(dead_end(True), load_profile("pico"), errors)
    report = calibrate_in(world).report
    error_mm, sigma_mm = errors_in(report.figures, world)["left_wheel_mm"]
    assert abs(error_mm) < min(0.05 * 32, 2 * sigma_mm)


def test_a_frozen_sensor_dropouts_and_a_shove_do_not_spoil_it():
    world = rough(faults=["tof-frozen", "tof-dropouts", "pushed", "long-pause"])
    done = calibrate_in(world)
    assert done.report.ok, done.report.reason
    assert len(world.faults.struck_s) == 4
    assert world.trail.contacts == 0
    assert all(
        abs(error) < 4 * sigma for error, sigma in errors_in(done.report.figures, world).values()
    )


@pytest.mark.parametrize(
    ("picture", "words"),
    [
        (". S G", "more than one way out"),
        (". #\nS G", "more than one way out"),
        (". G\nS .", "more than one way out"),
        ("S # G", "no way out"),
        (". . . . G\n. . . . .\n. . S . .\n. . . . .\n. . . . .", "too few walls"),
        (". . G\n# S #", "only one cell deep"),
    ],
    ids=["corridor", "corner", "room", "closed cell", "open floor", "alcove"],
)
def test_a_wrong_place_is_refused(picture, words):
    assert_refused(rough(parse_maze(picture)), words)


@pytest.mark.parametrize(
    ("truly", "words"),
    [
        ({"track_mm": 105}, "track_mm"),
        ({"left_wheel_mm": 42, "right_wheel_mm": 42, "track_mm": 98}, "wheel_diameter_mm"),
        ({"range_offsets_mm": {"front": 130}}, "front range sensor"),
    ],
)
def test_a_profile_that_is_plain_wrong_is_refused_before_a_wall_is_hit(truly, words):
    assert_refused(rough(truly=truly), words)


@pytest.mark.parametrize(
    ("fault", "words"),
    [("tof-sees-floor", "sees the floor"), ("wheel-stall", "stalled"), ("battery-low", "battery")],
)
def test_a_fault_is_named(fault, words):
    assert_refused(rough(faults=[fault]), words)


@pytest.mark.parametrize("seconds", [3, 45])
def test_the_button_stops_it(seconds):
    world = rough()
    assert_refused(world, "button", prepare=after(seconds, world.press_button))
    assert world.last_driven_s < seconds + 1.5


def test_ctrl_c_leaves_the_motors_off():
    world = rough()

    def interrupt():
        assert any(world.duties)
        raise KeyboardInterrupt

    with robot_in(world) as robot:
        after(2, interrupt)(robot)
        with pytest.raises(KeyboardInterrupt):
            calibrate(robot, lambda progress: None)
        assert world.duties == [None, None]


def test_a_result_that_cannot_be_stored_is_a_failure_and_it_talks_only_at_rest():
    world = World(dead_end(blocks=True), load_profile("pico"), "ideal")
    driven = []

    def fill_the_flash(robot):
        write = robot.hardware.files.write

        def write_until_full(name, chunks):
            if name.startswith("calibration"):
                raise OSError(errno.ENOSPC)
            write(name, chunks)

        robot.hardware.files.write = write_until_full

    def say(progress):
        driven.append(any(world.duties))

    assert_refused(world, "flash", prepare=fill_the_flash, say=say)
    assert driven == [False] * 3


@pytest.mark.parametrize(
    ("estimate", "words"),
    [((95.0, 0.1), "too far from 76"), ((76.0, 3.0), "disagree"), ((float("nan"), 0.1), "too far")],
)
def test_a_senseless_figure_is_refused_with_its_remedy(estimate, words):
    with pytest.raises(Stopped, match=f"track_mm.*{words}.*Look at it"):
        Report().add("track_mm", estimate, 76.0, Rule(2, 15, 1, "Look at it."))


def test_a_sensor_that_reads_long_solves_the_mat_once_calibrated():
    run = simulate("mat", world="rough", seed=1, faults=["tof-offset"], calibrate=True)
    assert run.ok, run.reason
    assert run.time_s < 60  # calibrating is not part of the run
    built = World(run.maze, load_profile("pico"), "rough", 1).build.range_offsets_mm[0]
    offsets = run.to_dict()["calibration"]["calibration"]["range_offsets_mm"]
    assert offsets["front"] == pytest.approx(built + 60, abs=5)


def test_a_simulated_run_does_not_hide_a_refusal():
    run = simulate("mat", faults=["tof-sees-floor"], calibrate=True)
    assert (run.outcome, run.moves) == ("stopped", 0)
    assert run.reason.startswith("Calibration failed. The front range sensor")


def test_a_simulated_run_does_not_hide_a_touch_while_calibrating():
    world = rough(faults=["battery-low"])
    done = calibrate_in(world)
    for _ in range(100):
        world.engine.shove(0, 1, 0)
        world.trail.add(world.now_s, world.engine.x, world.engine.y, 0, world.engine.touching)
    run = simulate(parse_maze("S G"))
    assert run.ok
    done.add_to(run)
    assert (run.ok, run.contacts, run.min_clearance_mm) == (False, 1, 0)
