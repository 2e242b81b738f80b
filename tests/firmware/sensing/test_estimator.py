"""The pose, and whether its covariance is honest."""

from math import pi, sqrt
from statistics import fmean
from types import SimpleNamespace

from pytest import approx

from mazebot.body import Body
from mazebot.maze.compass import NORTH
from mazebot.sensing.estimator import Estimator, X, Y
from mazebot.sensing.sensor import OFFSET
from mazebot.solvers.hand import right_hand
from mazebot_sim.levels.rig import robot_in
from mazebot_sim.mazes import load_maze
from mazebot_sim.profiles import load_profile
from support.driving import driving, pose_error, world_of


def rms(values):
    return sqrt(fmean(value * value for value in values))


def test_the_sideways_variance_grows_as_foreseen_and_a_wall_shrinks_it():
    pose = Estimator(Body(load_profile("pico")), False, load_maze("mat", facing=NORTH).outline)
    unknowns, slopes, slip = pose.forecast(X, 100, 700)
    foreseen = sqrt(pose.errors.predict(unknowns, slopes) + slip)
    pose.speed = 500.0
    for _ in range(120):
        pose.advance(SimpleNamespace(ahead_mm=5.0), 0.0, 0.01)
        if pose.is_stale():
            pose.propagate()
    pose.propagate()
    assert pose.sigmas[X] == approx(foreseen, rel=0.1)
    assert pose.sigmas[X] > 2 * pose.sigmas[Y]

    pose.correct(30.0, pose.errors.predict((X,), (1.0,)) + 25)
    assert pose.sigmas[X] < 6
    # It is further east than it thought, so it must also have been heading to the right.
    assert pose.x > 125 and pose.heading < pi / 2 - 0.03 and pose.drift < 0


def test_it_learns_how_it_is_crooked_and_knows_how_well():
    built, left, sigmas = [], [], []
    for seed in range(8):
        world = world_of("ring", errors="rough", seed=seed)
        with robot_in(world) as robot:
            robot.solve(right_hand)
            pose, build = robot.drive.pose, world.build
            offset_mm = pose.errors.value(robot.drive.senses.front.first + OFFSET)
            dx, dy, _ = pose_error(world, pose)
        drift = (build.wheel_mm[1] - build.wheel_mm[0]) / 32 / build.track_mm
        built.append((drift, build.range_offsets_mm[0]))
        left.append((drift - pose.drift, build.range_offsets_mm[0] - offset_mm))
        sigmas += [dx / pose.sigmas[X], dy / pose.sigmas[Y]]
    for before, after in zip(zip(*built, strict=True), zip(*left, strict=True), strict=True):
        assert rms(after) < 0.7 * rms(before)
    assert rms(sigmas) < 2


def test_without_correction_readings_leave_the_pose_alone():
    with driving("mat") as (_, _, drive):
        pose, pose.corrects = drive.pose, False
        before = (pose.x, pose.y, pose.heading)
        drive.spin(pi / 2)
        drive.stop()
        turned = (pose.x, pose.y, pose.heading)
        drive.pause(1.0)
        assert drive.senses.fixes and before != turned == approx((pose.x, pose.y, pose.heading))
