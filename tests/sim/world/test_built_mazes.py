"""Mazes as people build them: any walls, gaps in the border, and a mark on the floor."""

from math import inf, pi

import pytest
from pytest import approx

from mazebot_sim import InputError, parse_maze
from mazebot_sim.levels.rig import robot_in
from mazebot_sim.profiles.wiring import wiring_rows
from mazebot_sim.world import World
from support.driving import world_of
from support.pins import Bench, changed

GAP = """
+---+---+
| S   G
+---+---+
"""
ROOM = """
+---+---+---+
|         G |
+   +   +   +
| S         |
+---+---+---+
"""
FLOOR_PINS = {"pico": 27, "esp32": 35}


@pytest.fixture(params=["builtin", "mujoco"])
def engine(request):
    if request.param == "mujoco":
        pytest.importorskip("mujoco")
    return request.param


def drive_east(world, seconds):
    world.place((0, 0), 1)
    for side in (0, 1):
        world.drive(side, 0.3)
    world.advance(seconds)
    return world.trail


@pytest.mark.parametrize("wall_mm", [3, 20])
def test_walls_have_their_thickness_for_rays_and_for_the_body(wall_mm, engine):
    world = world_of(parse_maze(ROOM, cell_mm=250, wall_mm=wall_mm), errors="ideal", engine=engine)
    assert world.engine.cast(125, 125, pi, 1000)[0] == approx(125 - wall_mm / 2)
    assert drive_east(world, 3.0).contacts == 1
    assert world.engine.x == approx(750 - wall_mm / 2 - 45, abs=1)


def test_a_post_stands_alone_only_where_the_maze_has_one():
    bare = ROOM.replace("+   +   +   +", "+           +")
    with_posts, without = (world_of(parse_maze(text), errors="ideal") for text in (ROOM, bare))
    assert with_posts.scenery.distance(180, 180) == 0
    assert without.scenery.distance(180, 180) == approx(174)
    assert without.scenery.distance(180, 0) == 0  # the walls still meet


def test_a_gap_in_the_border_has_open_floor_beyond(engine):
    world = world_of(parse_maze(GAP), errors="ideal", engine=engine)
    assert world.engine.cast(90, 90, 0, 3000)[0] == inf
    trail = drive_east(world, 2.0)
    assert (trail.path, trail.contacts) == ([(0, 0), (1, 0), (2, 0), (3, 0)], 0)


@pytest.mark.parametrize("board", FLOOR_PINS)
@pytest.mark.parametrize("active_low", [True, False])
def test_the_floor_sensor_sees_the_mark_at_both_levels(board, active_low):
    floor = {"pin": FLOOR_PINS[board], "forward_mm": 30, "active_low": active_low}
    profile = Bench(board, {"floor": floor}).profile
    for level in ("hal", "pins"):
        world = World(parse_maze(ROOM, seeks="mark", cell_mm=200), profile, "ideal")
        with robot_in(world, level) as robot:
            seen = []
            for x in (300, 440, 450, 500, 560):  # of the sensor; the mark is from 450 to 550
                world.engine.place(x - 30, 300, 0)
                world.advance(0.01)
                seen.append(robot.hardware.floor.reflectance())
        assert seen == approx([0.8, 0.8, 0.45, 0.1, 0.8], abs=0.005)


def test_a_floor_sensor_is_optional_and_needs_an_analogue_pin():
    assert Bench().hardware().floor is None
    rows = wiring_rows(changed("pico", {"floor": {"pin": 27}}))
    assert rows[-1] == ("GP27", "floor sensor", "analogue output", "floor.pin")
    with pytest.raises(InputError, match=r"floor\.pin: GP22 .*27, 28"):
        Bench("pico", {"floor": {"pin": 22}})
