"""The real controllers on simulated motors, judged by what the body does."""

from cmath import rect
from math import degrees, pi
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from pytest import approx

from mazebot.control.motions import Line, Spin
from mazebot.errors import Stopped
from mazebot.maze.compass import NORTH
from mazebot.racing.course import Course
from mazebot.racing.timetable import Timetable
from mazebot_sim.profiles import load_profile
from support.driving import driving, perform, pose_error

HALL = "\n".join([". . . . . G"] + [". . . . . ."] * 4 + ["S . . . . ."])


@pytest.mark.parametrize("length", [30, 200, 800])
@pytest.mark.parametrize("errors", ["ideal", "rough"])
def test_a_straight_ends_where_the_wheels_say_that_it_should(errors, length):
    with driving(HALL, errors=errors, seed=length) as (world, robot, drive):
        world.place((2, 0), NORTH)  # clear of the walls, wherever crooked wheels take it
        pose, drive.pose.corrects = drive.pose, False
        x, y = pose.x, pose.y
        perform(drive, Course(robot.pace(), x, y, pi / 2, length))
        assert (pose.x, pose.y) == approx((x, y + length), abs=9)


def test_a_line_begun_askew_straightens_without_swinging_to_and_fro():
    with driving(HALL, "pico", "ideal") as (_, _, drive):
        drive.body.grip_mm_s2, drive.pose.corrects = 700.0, False
        drive.review()
        headings = []
        drive.watchers.append(lambda: headings.append(drive.pose.heading))
        perform(drive, Line(drive.limits, 100, 100, pi / 2 - 0.6, 400))
    assert headings[-60:] == approx([pi / 2 - 0.6] * 60, abs=0.1)


def test_a_negative_length_is_driven_backwards():
    with driving(HALL, errors="ideal") as (world, robot, drive):
        perform(drive, Course(robot.pace(), 100, 100, pi / 2, 400))
        perform(drive, Course(robot.pace(), 100, 500, pi / 2, -300))
        assert world.trail.pose_at(world.now_s) == approx((100, 200, pi / 2), abs=4)


@pytest.mark.parametrize("angle", [pi / 2, -pi, 3 * pi])
@pytest.mark.parametrize("board", ["pico", "esp32"])
def test_a_spin_turns_on_the_spot(board, angle):
    with driving(HALL, board, "ideal") as (world, robot, drive):
        perform(drive, Spin(robot.pace(), drive.pose, angle))
        x, y, heading = world.trail.pose_at(world.now_s)
        assert degrees(heading) == approx(90 + degrees(angle), abs=4)
        assert (x, y) == approx((100, 100), abs=2)


@pytest.mark.parametrize("turn", [-pi / 2, -pi / 5])
def test_a_smooth_corner_comes_out_on_the_next_line_without_slowing_to_a_stop(turn):
    with driving(HALL, "pico-mouse", "ideal") as (world, robot, drive):
        drive.pose.corrects = False  # the controller alone is on trial
        course = Course(robot.pace(), 100, 100, pi / 2, 400)
        assert course.turn(pi / 2 + turn, 400, 100)
        perform(drive, course)
        poses = world.trail.poses
    end = complex(100, 500) + rect(400, pi / 2 + turn)
    assert poses[-1][1:3] == approx((end.real, end.imag), abs=8)
    bend = [pose for pose in poses if abs(complex(pose[1], pose[2]) - (100 + 500j)) < 100]
    assert bend[-1][0] - bend[0][0] < 0.4


def test_a_corner_that_comes_too_late_is_refused():
    with driving(HALL, errors="ideal") as (_, robot, drive):
        course = drive.motion = Course(robot.pace(), 100, 100, pi / 2, 600)
        drive.wait_until(lambda: course.left_mm < 60, 5)
        assert not course.turn(0.0, 200, 90)


@pytest.mark.parametrize("askew", [-1.3, 1.3])
def test_far_askew_it_turns_back_on_the_spot(askew):
    with driving(HALL, "pico-mouse", "ideal") as (world, robot, drive):
        pose = drive.pose
        drive.motion = Course(robot.pace(), pose.x, pose.y, pi / 2 + askew, 50)
        assert drive.wait_until(lambda: abs(pose.heading - pi / 2 - askew) < 0.55, 2)
        assert world.trail.pose_at(world.now_s)[:2] == approx((100, 100), abs=1)


@pytest.mark.parametrize("side", [-1, 1])
def test_far_outside_a_corner_its_place_on_the_line_settles(side):
    with driving(HALL, "pico-mouse", "ideal") as (_, robot, _):
        course = Course(robot.pace(), 0, 0, 0.0, 100)
    assert course.turn(side * pi / 2, 100, 60)
    pose = SimpleNamespace(x=50, y=0, heading=0.0, sigmas=[0.0] * 3)
    wheels = SimpleNamespace(speed=0.0, grip=4000.0, command=lambda *_: None)
    course.steer(pose, wheels, 0.01)
    pose.x, pose.y = 125, side * -25
    left_mm = []
    for _ in range(30):
        course.steer(pose, wheels, 0.01)
        left_mm.append(course.left_mm)
    assert left_mm[-1] == approx(left_mm[-2], abs=0.1)


def test_the_wheels_are_never_asked_to_skid():
    with driving(HALL, errors="ideal") as (world, robot, drive):
        drive.pose.corrects = False
        for _ in range(4):
            pose = drive.pose
            perform(drive, Course(robot.pace(), pose.x, pose.y, pose.heading, 600))
            perform(drive, Spin(robot.pace(), pose, -pi / 2))
        assert pose_error(world, drive.pose) == approx((0, 0, 0), abs=10)


def test_long_straights_are_quicker_for_each_cell_and_effort_scales_time():
    profile = load_profile("pico-mouse")
    full, half = Timetable(profile, 180), Timetable(profile, 180, effort=0.5)
    per_cell = [full.leg_s(cells) / cells for cells in range(2, 16)]
    assert per_cell == sorted(per_cell, reverse=True)
    assert half.leg_s(3) == approx(2 * full.leg_s(3), rel=0.05)


def test_breathing_ticks_only_when_a_tick_is_due():
    with driving(HALL, errors="ideal") as (world, _, drive), drive:
        world.advance(0.02)
        drive.breathe()
        ticks = drive.ticks
        drive.breathe()
        assert drive.ticks == ticks
        world.advance(0.02)
        drive.breathe()
        assert drive.ticks == ticks + 1


@pytest.mark.parametrize("cause", ["ctrl-c", "hang"])
def test_a_tick_that_the_timer_broke_into_restarts_no_motor(cause):
    with driving(HALL, errors="ideal") as (world, robot, drive):
        drive.start(Course(robot.pace(), 100, 100, pi / 2, 600))
        drive.pause(0.3)
        with drive:
            if cause == "hang":
                drive.clock.sleep_us(600_000)
            else:
                with patch.object(drive.clock, "ticks_diff", side_effect=KeyboardInterrupt):
                    drive._stand_in(None)
            assert list(world.duties) == [None, None]
            drive.tick(10_000)
            assert list(world.duties) == [None, None]
        with pytest.raises(Stopped if cause == "hang" else KeyboardInterrupt):
            drive.breathe()
