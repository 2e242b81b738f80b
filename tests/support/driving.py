"""A robot in a world whose truth the test can see."""

from contextlib import contextmanager
from math import degrees

from mazebot.body import wrap
from mazebot_sim.levels.rig import robot_in
from mazebot_sim.mazes import Maze, load_maze, parse_maze
from mazebot_sim.profiles import load_profile
from mazebot_sim.world import World


def world_of(maze="mat", board="pico", errors="typical", seed=0, faults=(), engine="builtin"):
    if not isinstance(maze, Maze):
        maze = parse_maze(maze) if " " in maze else load_maze(maze)
    return World(maze, load_profile(board), errors, seed, faults, engine)


def as_built(world):
    """A calibration that knows the motors' lag and the floor's grip, and nothing else."""
    return {"lag_s": world.build.lag_s, "grip_mm_s2": 0.94 * world.build.grip_mm_s2}


@contextmanager
def driving(*args, **options):
    """The world, the robot, and its running drive base."""
    world = world_of(*args, **options)
    with robot_in(world) as robot:
        robot.store.save_calibration(as_built(world))
        yield world, robot, robot.start("test")


def perform(drive, motion):
    drive.run(motion)
    drive.stop()


def pose_error(world, pose):
    """Belief less truth: mm, mm and degrees."""
    x, y, heading = world.trail.pose_at(world.now_s)
    return pose.x - x, pose.y - y, degrees(wrap(pose.heading - heading))
