"""An owner's own control loop."""

from contextlib import contextmanager
from math import cos, degrees, radians, sin
from statistics import fmean

import pytest
from pytest import approx

from mazebot.body import wrap
from mazebot.errors import HardwareError, Stopped
from mazebot.own_loop import OwnLoop
from mazebot.solvers.flood import flood_fill
from mazebot_sim import InputError, parse_maze, simulate
from mazebot_sim.levels.rig import robot_in
from mazebot_sim.profiles.settings import load_changed
from mazebot_sim.world import World
from support.driving import world_of

FLOOR = parse_maze("......G\n" + ".......\n" * 2 + "...S...\n" + ".......\n" * 3)


@contextmanager
def looping(maze=FLOOR, board="pico", errors="ideal", faults=(), **options):
    world = world_of(maze, board, errors, faults=faults)
    with robot_in(world) as robot, OwnLoop(robot, **options) as loop:
        yield world, robot, loop


def true_pose(world):
    return world.trail.pose_at(world.now_s)


@pytest.mark.parametrize("hz", [5, 30, 100])
def test_the_rate_holds_and_a_slow_loop_still_ticks_often(hz):
    with looping(board="pico-mouse", errors="typical", hz=hz) as (world, robot, loop):
        loop.set_speeds(100, 100)
        began_s, ticks = world.now_s, robot.drive.ticks
        dts = list(loop.ticks(2))
        assert len(dts) == approx(2 * hz, abs=2)
        assert fmean(dts) == approx(1 / hz, rel=0.02)
        assert sum(dts) == approx(world.now_s - began_s, abs=0.03)
        assert robot.drive.ticks - ticks > 160


@pytest.mark.parametrize("board", ["pico", "pico-mouse", "mecanum"])
def test_the_wheels_hold_the_speeds_that_they_are_given(board):
    with looping(board=board, errors="typical") as (_, robot, loop):
        loop.set_speeds(100, 200)
        loop.wait(1)
        before = loop.counts()
        speeds = [loop.speeds() for _ in loop.ticks(1)]
        mm_per_count = robot.drive.body.mm_per_count[0]
        rolled = [
            (now - then) * mm_per_count for now, then in zip(loop.counts(), before, strict=True)
        ]
        assert rolled[:2] == approx([100, 200], abs=6)
        assert [fmean(each) for each in zip(*speeds, strict=True)] == approx([100, 200], abs=5)


def test_a_move_within_a_pass_is_left_out_of_dt_but_not_of_the_time():
    with looping() as (_, _, loop):
        dts = []
        for dt in loop.ticks(2):
            dts.append(dt)
            if len(dts) == 5:
                loop.turn(90)
        assert max(dts) < 0.04 and loop.time_s == approx(2, abs=0.05)


def test_speeds_beyond_the_motors_keep_their_ratio():
    with looping() as (_, _, loop):
        loop.set_speeds(0, 0)
        loop.wait(0.1)
        loop.set_speeds(-9000, 9000)
        loop.wait(1)
        left, right = loop.speeds()
        assert left == approx(-right, rel=0.05) and right > 500


def test_volts_turn_the_wheels_and_the_gyro_and_pose_follow():
    with looping(board="pico-mouse") as (world, robot, loop):
        loop.set_volts(-1.35, 1.35)  # a volt over the offset, so 200 mm/s
        loop.wait(1)
        assert loop.speeds() == approx((-200, 200), abs=12)
        assert loop.gyro_dps() == approx(degrees(200 / 35), rel=0.05)
        loop.stop()
        x, y, heading = true_pose(world)
        assert robot.pose == approx((x, y, degrees(wrap(heading))), abs=3)


@pytest.mark.parametrize("board", ["pico", "pico-mouse"])
@pytest.mark.parametrize(
    ("radius", "angle"), [(0, -450), (20, 180), (150, 90), (150, -90), (-150, 90), (2000, 10)]
)
def test_an_arc_ends_where_geometry_says(board, radius, angle):
    with looping(board=board) as (world, _, loop):
        x, y, heading = true_pose(world)
        loop.arc(radius, angle)
        loop.stop()
        arm, end = radius if angle > 0 else -radius, heading + radians(angle)
        place = x + arm * (sin(end) - sin(heading)), y - arm * (cos(end) - cos(heading))
        assert true_pose(world)[:2] == approx(place, abs=10)
        assert degrees(wrap(true_pose(world)[2] - end)) == approx(0, abs=4)


def test_a_straight_goes_that_far_at_that_speed():
    with looping() as (world, _, loop):
        _, y, _ = true_pose(world)
        loop.straight(300)
        began_s = loop.time_s
        loop.straight(-100, 50)
        assert loop.time_s - began_s == approx(2, abs=0.3)
        assert true_pose(world)[1] - y == approx(200, abs=7)


def test_ranges_pass_over_dropouts_and_a_frozen_sensor_is_restarted():
    with looping("S . G", faults=["tof-dropouts"]) as (_, _, loop):
        loop.straight(300)
        seen = [loop.range_mm() for _ in loop.ticks(1)]
        assert seen.count(None) < 8
    with looping("S . G", errors="typical") as (world, robot, loop):
        loop.straight(200)
        loop.stop()
        loop.wait(1)
        part = robot.drive.senses.front._part
        stale, restart = robot.drive.senses.front.reading, part.restart
        part.poll = lambda: stale
        part.restart = lambda: (vars(part).pop("poll"), restart())
        loop.set_speeds(100, 100)
        for _ in loop.ticks(1.5):
            mm = loop.range_mm("front")
        nose_mm = true_pose(world)[0] + robot.profile["range"][0]["forward_mm"]
        assert mm == approx(600 - nose_mm, abs=25) and loop.speeds()[0] > 50


@pytest.mark.parametrize("command", [("set_volts", 2, 2), ("set_speeds", 400, 400)])
def test_the_motors_are_off_half_a_second_after_the_loop_hangs(command):
    with looping() as (world, robot, loop):
        getattr(loop, command[0])(*command[1:])
        loop.wait(0.3)
        assert any(world.duties)
        hung_s = world.now_s
        while world.now_s < hung_s + 0.48:  # commands alone do not keep it going
            getattr(loop, command[0])(*command[1:])
            robot.hardware.clock.sleep_us(1000)
        assert not any(world.duties)


@pytest.mark.parametrize("error", [ZeroDivisionError("oops"), KeyboardInterrupt(), None])
def test_every_way_out_stops_the_motors_and_saves_the_log(error):
    world = world_of(FLOOR)
    with robot_in(world) as robot:
        try:
            with OwnLoop(robot) as loop:
                loop.set_speeds(300, 300)
                for dt in loop.ticks(0.7):
                    loop.plot("dt", dt)
                if error:
                    raise error
        except BaseException as raised:
            assert raised is error
        assert not any(world.duties)
        words = {ZeroDivisionError: "oops", KeyboardInterrupt: "Interrupt"}.get(
            type(error), "(3, 4)"
        )
        assert words in robot.store.last_stop()["reason"]
        assert b'"plots": ["dt"]' in robot.hardware.files.read("run-0001.log")


def test_the_guard_watches_an_own_loop():
    miswired = looping(faults=["encoder-reversed"])
    with pytest.raises(HardwareError, match="wheel does not follow"), miswired as (world, _, loop):
        loop.set_speeds(200, 200)
        loop.wait(1)
    assert not any(world.duties)
    with pytest.raises(Stopped, match="button"), looping() as (world, _, loop):
        loop.set_volts(1, 1)
        for _ in loop.ticks(1):
            if loop.time_s > 0.3:
                world.press_button()
    assert not any(world.duties)


def test_a_solver_and_an_own_loop_can_follow_each_other():
    with robot_in(world_of("S . G")) as robot:
        assert robot.pose == (100, 100, 0)
        assert robot.solve(flood_fill).outcome == "goal"
        with OwnLoop(robot) as loop:
            assert loop.at_goal
            loop.turn(-robot.pose[2])
            loop.straight(-400)
            assert loop.cell == (0, 0)
        assert robot.solve(flood_fill).outcome == "goal" and robot.drive.senses.fixes


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda loop: loop.set_speeds(float("nan"), 0), "A speed must be a number"),
        (lambda loop: loop.set_volts(None, 0), "A voltage must be a number"),
        (lambda loop: loop.straight(100, 0), "above 0"),
        (lambda loop: loop.range_mm("left"), "This robot has: front"),
    ],
)
def test_a_bad_argument_is_named(call, words):
    with pytest.raises(ValueError, match=words), looping() as (_, _, loop):
        call(loop)


def settings_with(*changes):
    with robot_in(World(FLOOR, load_changed("pico", changes))) as robot, OwnLoop(robot) as loop:
        return loop.settings(kp=1.0, ki=2.0)


def test_set_changes_a_scripts_setting_and_a_slip_is_refused():
    assert settings_with("script.kp=0.5") == {"kp": 0.5, "ki": 2.0}
    with pytest.raises(Stopped, match=r"script.kpp is no setting.*ki, kp"):
        settings_with("script.kpp=0.5")
    with pytest.raises(Stopped, match=r"script.kp is '0,5'"):
        settings_with("script.kp=0,5")
    with pytest.raises(InputError, match=r"gains.aim_mm"):
        settings_with("gains.aim_mm=0")


@pytest.mark.parametrize(
    "gain", ["heading_per_s=5", "aim_mm=300", "aim_s=1", "wheel_speed_per_s=10"]
)
def test_each_of_our_gains_changes_the_run(gain):
    def course(*changes):
        run = simulate(parse_maze("S . G"), board=load_changed("pico", changes))
        return run.time_s, run.min_clearance_mm

    assert course("gains." + gain) != course()


def test_the_step_response_finds_the_motors_lag(capsys):
    simulate("mat", script="step_response", world={"like": "ideal", "lag_s": 0.08})
    lines = capsys.readouterr().out.splitlines()
    assert [float(line.split()[-2]) for line in lines] == approx([0.085, 0.085], abs=0.016)


def test_the_wall_follower_gets_through_the_garden():
    assert simulate("garden", board="pico-mouse", script="wall_follower").ok
