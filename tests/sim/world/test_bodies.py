"""Rectangular bodies, mecanum wheels and power supplies, against figures worked out by hand."""

from math import cos, degrees, hypot, pi, radians, sin
from random import Random

import pytest

from mazebot_sim import simulate
from mazebot_sim.errors import InputError
from mazebot_sim.mazes import parse_maze
from mazebot_sim.profiles import check_profile
from mazebot_sim.world import World
from mazebot_sim.world.box import Box
from mazebot_sim.world.build import Build
from mazebot_sim.world.chassis import Chassis
from mazebot_sim.world.conditions import Conditions
from mazebot_sim.world.mecanum import MecanumChassis
from mazebot_sim.world.scenery import Scenery
from mazebot_sim.world.shape import Shape
from support.pins import changed

STEP_S = 0.005
LONG = {"body.diameter_mm": None, "body.width_mm": 90, "body.front_mm": 120, "body.rear_mm": 40}
LEFTWARDS, TURNING = (-1, 1, 1, -1), (-1, 1, -1, 1)


def profile(changes, board="pico"):
    return check_profile(changed(board, changes), board)


@pytest.fixture(params=["builtin", "mujoco"])
def make(request):
    def make(changes=(), board="pico", boxes=(), **errors):
        build = Build(profile(dict(changes), board), Conditions(**errors), Random(1))
        kind = MecanumChassis if build.wheelbase_mm else Chassis
        if request.param == "mujoco":
            from mazebot_sim.world.mujoco_engine import RigidRobot as kind
        return kind(build, Scenery(list(boxes), 400), 0.0, Random(0))

    return make


def drive(engine, ways, volts, seconds):
    """How far it went, in x, y and heading, and whether it touched."""
    x, y, heading, touched = engine.x, engine.y, engine.heading, False
    for _ in range(round(seconds / STEP_S)):
        engine.step(STEP_S, [way * volts for way in ways])
        touched = touched or engine.touching
    return engine.x - x, engine.y - y, engine.heading - heading, touched


@pytest.mark.parametrize(
    ("box", "angle", "expected"),
    [
        (Box(200, -500, 212, 500), 0, 80),  # the nose
        (Box(200, -500, 212, 500), 90, 155),  # a side
        (Box(200, -500, 212, 500), 180, 160),  # the tail
        (Box(200, -500, 212, 500), 30, 200 - 120 * cos(pi / 6) - 45 * sin(pi / 6)),  # a corner
        (Box(50, 60, 62, 72), 0, 15),  # a post beside it, between its corners
        (Box(150, 85, 162, 97), 0, 50),  # corner to corner
    ],
)
def test_a_rectangles_clearance(box, angle, expected):
    shape = Shape(profile(LONG)["body"])
    clearance = shape.clearance(Scenery([box], 400), 0, 0, radians(angle))
    assert clearance == pytest.approx(expected)


def test_a_circle_rounds_a_rectangles_corners():
    shape = Shape(profile(LONG | {"body.diameter_mm": 244})["body"])
    wall = Scenery([Box(200, -500, 212, 500)], 400)
    nearest = min(shape.clearance(wall, 0, 0, radians(angle)) for angle in range(360))
    assert nearest == pytest.approx(200 - 122, abs=0.2)
    assert shape.clearance(wall, 0, 0, 0) == pytest.approx(80)


def test_a_long_nose_meets_a_wall_first_and_backs_off(make):
    engine = make(LONG, boxes=[Box(300, -500, 312, 500)])
    assert drive(engine, (1, 1), 2.0, 1.2)[3]
    assert engine.x == pytest.approx(300 - 120, abs=1)
    assert drive(engine, (1, 1), -2.0, 0.5)[0] < -50
    assert not engine.touching


def test_a_corner_strikes_a_wall_beside_it_in_a_spin(make):
    engine = make(LONG, boxes=[Box(-500, 100, 500, 112)])
    while not drive(engine, (-1, 1), 1.2, STEP_S)[3]:
        assert engine.heading < 1
    # 120 sin a + 45 cos a = 100
    assert degrees(engine.heading) == pytest.approx(30.7, abs=2)


def test_a_spin_alone_sets_a_runs_closest_approach():
    world = World(parse_maze("S G", cell_mm=400), profile(LONG), "ideal")
    world.drive(0, -0.3)
    world.drive(1, 0.3)
    world.advance(1.0)
    assert world.trail.min_clearance_mm == pytest.approx(200 - hypot(120, 45), abs=2)


def test_a_stiff_motor_needs_more_to_start_than_to_keep_turning(make):
    engine = make({"motors.start_volts": 2.0})
    assert abs(drive(engine, (1, 1), 1.8, 0.5)[0]) < 1
    drive(engine, (1, 1), 2.3, 0.2)
    drive(engine, (1, 1), 1.0, 1.0)
    assert drive(engine, (1, 1), 1.0, 0.2)[0] / 0.2 == pytest.approx(200 * 0.65, rel=0.03)


def test_racing_tyres_grip_more(make):
    plain, racing = (
        drive(make({"body.tyre_grip": grip}, grip_mm_s2=2000), (1, 1), 6.0, 0.2)[0]
        for grip in (1.0, 1.5)
    )
    assert racing / plain == pytest.approx(1.45, abs=0.1)


@pytest.mark.parametrize(("driver", "at_motor"), [("drv8833", 7.4), ("l298n", 4.9)])
def test_an_l298n_loses_its_drop(driver, at_motor):
    changes = {"motors.driver": driver, "motors.supply_volts": 7.4, "motors.drop_volts": None}
    world = World(parse_maze("S G"), profile(changes), "ideal")
    world.drive(0, -0.5)
    world.drive(1, 0.5)
    world.advance(2.0)
    before = world.counts(1)
    world.advance(1.0)
    mm_s = (world.counts(1) - before) * pi * 32 / 358.3
    assert mm_s == pytest.approx(200 * (at_motor / 2 - 0.35), rel=0.01)


@pytest.mark.parametrize("named_volts", [3.7, 4.2])
def test_a_lithium_cell_stays_between_flat_and_full(named_volts):
    cell = profile({"motors.supply_volts": named_volts, "battery": None, "limits": {}})
    volts = []
    for seed in range(60):
        world = World(parse_maze("S G"), cell, "rough", seed)
        volts.append(world.battery_volts())
        world.drive(0, 1.0)
        volts.append(world.battery_volts())
    assert 3.3 <= min(volts) < 3.35 and 4.15 < max(volts) <= 4.2


@pytest.mark.parametrize(
    ("ways", "loss", "expected"),
    [
        ((1, 1, 1, 1), 0.2, (1, 0, 0)),
        (LEFTWARDS, 0.0, (0, 1, 0)),
        (LEFTWARDS, 0.2, (0, 0.8, 0)),
        ((0, 1, 1, 0), 0.0, (0.5, 0.5, 0)),
        (TURNING, 0.0, (0, 0, 1)),
        (TURNING, 0.2, (0, 0, 75 / (45 + 30 / 0.8))),
    ],
)
def test_mecanum_wheels_move_the_body_so_far_for_each_millimetre_rolled(make, ways, loss, expected):
    engine = make(board="mecanum", sideways_loss=loss)
    x, y, turn, _ = drive(engine, ways, 1.2, 0.6)
    rolled_mm = engine.shaft_rad[1] * 24
    assert (x / rolled_mm, y / rolled_mm, turn * 75 / rolled_mm) == pytest.approx(
        expected, abs=0.05
    )


@pytest.mark.parametrize("ways", [(1, 1, 1, 1), LEFTWARDS])
def test_mecanum_wheels_grip_less_than_tyres(make, ways):
    x, y, _, _ = drive(make(board="mecanum"), ways, 6.0, 0.2)
    assert 2 * hypot(x, y) / 0.2**2 == pytest.approx(0.7 * 4500, rel=0.15)


def test_simulate_refuses_a_robot_that_is_too_large_for_the_cells():
    with pytest.raises(InputError, match="needs cells of 277 mm"):
        simulate("mat", board=profile(LONG))
