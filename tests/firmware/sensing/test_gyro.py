"""What the robot learns of its gyro, and what it makes of a skid."""

from math import radians

from pytest import approx

from mazebot.maze.compass import EAST
from mazebot.sensing.estimator import DRIFT
from support.driving import driving


def test_a_bias_that_has_crept_in_is_learnt_by_standing_still(monkeypatch):
    with driving("S . G", "esp32", "ideal") as (world, _, drive):
        true_dps = world.yaw_rate_dps
        monkeypatch.setattr(world, "yaw_rate_dps", lambda: true_dps() + 0.3)
        drive.pose.errors.reset(DRIFT, 0.0, 0.005)
        drive.pause(0.5)
        assert drive.pose.drift == approx(-radians(0.3), rel=0.1)


def test_a_skid_makes_it_look_round_once_and_not_at_every_later_goal():
    with driving("S G", "esp32", "ideal") as (world, robot, drive):
        pilot = robot.pilot("test")
        assert pilot.is_open(EAST)
        pilot.move(EAST)
        pilot.finish()
        drive.gyro.skids += 1
        seconds = []
        for _ in range(2):
            began_s = world.now_s
            pilot.confirm()
            seconds.append(world.now_s - began_s)
        assert seconds[0] > 1 and seconds[1] < 0.1
