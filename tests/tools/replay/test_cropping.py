from math import dist

from mazebot.solvers.flood import flood_fill
from mazebot_sim import parse_maze, simulate
from mazebot_sim.levels.rig import robot_in
from mazebot_tools.replay.cropping import cropped_map
from mazebot_tools.replay.export import maze_of_map
from mazebot_tools.replay.log import read_log
from mazebot_tools.replay.page import page_data
from mazebot_tools.replay.scene import scene_of_log, scene_of_run
from support.driving import world_of

BEND = """
cell_mm = 300
+---+---+---+
  S         |
+---+---+   +
"""


def test_a_run_that_seeks_the_exit_is_shown_on_the_floor_that_it_used():
    run = simulate(parse_maze(BEND, seeks="exit"), board="pico-mouse")
    scene = scene_of_run(run)
    assert scene.log.outline.width < 15
    # At the start, because on the open floor there is no wall to keep the two together.
    assert dist(scene.believed.poses[0][1:3], scene.track.poses[0][1:3]) < 30
    assert page_data(scene)["truth"]["walls"].count("2") > 6
    x, y = scene.log.outline.start
    assert scene.truth.maze.outline.goals == ((x + 2, y),)
    assert scene_of_log(read_log(run.log), "").log.outline.height < 15


def test_the_map_of_such_a_run_is_written_no_larger_than_what_it_saw():
    with robot_in(world_of(parse_maze(BEND, seeks="exit"), "pico-mouse")) as robot:
        robot.solve(flood_fill)
        known = robot.store.map()
    assert known.outline.width > 60
    small = cropped_map(known)
    assert max(small.outline.width, small.outline.height) < 15
    assert len(maze_of_map(small).layout.walls) == len(maze_of_map(known).layout.walls) > 4
    (x, y), (far_x, far_y) = small.outline.start, known.outline.start
    assert [small.wall(x, y, way) for way in range(4)] == [
        known.wall(far_x, far_y, way) for way in range(4)
    ]
