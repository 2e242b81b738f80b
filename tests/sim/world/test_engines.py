"""Both physics engines, each by itself, against figures worked out by hand."""

import sys
from math import cos, exp, hypot, inf, radians, sin, tau
from random import Random
from statistics import pstdev

import pytest

from mazebot_sim import simulate
from mazebot_sim.errors import InputError
from mazebot_sim.mazes import load_maze
from mazebot_sim.profiles import load_profile
from mazebot_sim.world import World
from mazebot_sim.world.box import Box
from mazebot_sim.world.build import Build
from mazebot_sim.world.chassis import Chassis
from mazebot_sim.world.conditions import Conditions
from mazebot_sim.world.scenery import Scenery

STEP_S = 0.005
WALL = Box(300, -500, 312, 500)


@pytest.fixture
def rigid_robot():
    pytest.importorskip("mujoco", reason="MuJoCo is an extra")
    from mazebot_sim.world.mujoco_engine import RigidRobot

    return RigidRobot


@pytest.fixture(params=["builtin", "mujoco"])
def make(request):
    kind = Chassis if request.param == "builtin" else request.getfixturevalue("rigid_robot")

    def make(build=None, boxes=(), slip_mm=0.0, seed=0):
        return kind(build or built(), Scenery(list(boxes), 200), slip_mm, Random(seed))

    return make


def built(board="pico", **errors):
    return Build(load_profile(board), Conditions(**errors), Random(1))


def drive(engine, left, right, seconds):
    """Returns the body's mean speed over that time."""
    x, y = engine.x, engine.y
    for _ in range(round(seconds / STEP_S)):
        engine.step(STEP_S, (left, right))
    return hypot(engine.x - x, engine.y - y) / seconds


@pytest.mark.parametrize("board", ["pico", "pico-mouse", "pololu-3pi"])
@pytest.mark.parametrize("volts", [1.0, 6.0, -3.0])
def test_it_settles_at_the_speed_in_the_profile(make, board, volts):
    engine = make(built(board))
    drive(engine, volts, volts, 1.2)
    assert drive(engine, volts, volts, 0.2) == pytest.approx(200 * (abs(volts) - 0.35), rel=0.01)
    assert engine.x * volts > 0


@pytest.mark.parametrize("volts", [3.0, -3.0])
def test_each_motor_has_its_own_gain_and_an_offset_for_each_way(make, volts):
    build = built(motor_gain=0.1, motor_offset_volts=(0.2, 1.2))
    engine = make(build)
    drive(engine, volts, volts, 1.2)
    before = list(engine.shaft_rad)
    drive(engine, volts, volts, 0.5)
    offsets = build.forward_volts if volts > 0 else build.backward_volts
    for side in (0, 1):
        rad_s = abs(engine.shaft_rad[side] - before[side]) / 0.5
        assert rad_s == pytest.approx(build.rad_s_per_volt[side] * (3 - offsets[side]), rel=0.03)


def test_it_lags_by_the_time_constant(make):
    engine = make()
    drive(engine, 2.0, 2.0, 0.14)
    assert drive(engine, 2.0, 2.0, 0.02) == pytest.approx(330 * (1 - exp(-1)), rel=0.03)


def test_friction_holds_it_below_the_offset(make):
    assert drive(make(), 0.3, 0.3, 1.0) < 0.2


def test_it_coasts_further_than_it_brakes_and_then_rests(make):
    stops = []
    for volts in (0.0, None):
        engine = make(built(backlash_deg=1.0))
        drive(engine, 2.0, 2.0, 1.2)
        stops.append(drive(engine, volts, volts, 2.0) * 2.0)
        assert not engine.moving
    # Friction alone slows it by 70 mm/s in each 0.15 s; shorted, the back EMF helps.
    assert stops == pytest.approx([31.2, 330**2 / (2 * 70 / 0.15)], rel=0.06)


def test_it_spins_on_the_spot(make):
    engine = make()
    drive(engine, -2.0, 2.0, 1.0)
    assert engine.heading == pytest.approx(engine.shaft_rad[1] * 16 / 38, rel=0.02)
    assert engine.heading > tau
    assert hypot(engine.x, engine.y) < 3


def test_weight_on_a_skid_is_grip_lost(make):
    """Of the tyres' 4.5 m/s², about 3.2 is left for setting off, and 4.0 for braking."""
    engine = make()
    assert drive(engine, 6.0, 6.0, 0.2) / 0.1 == pytest.approx(3200, rel=0.1)
    assert engine.shaft_rad[0] * 16 > engine.x + 25
    drive(engine, 6.0, 6.0, 1.0)
    speeds = [drive(engine, -3.0, -3.0, 0.1) for _ in range(2)]
    assert (speeds[0] - speeds[1]) / 0.1 == pytest.approx(4000, rel=0.1)


def corner(engine, left, right):
    """The acceleration towards the middle of a steady circle, and the angle of drift."""
    drive(engine, left, right, 1.5)
    points = []
    for _ in range(3):
        points.append((complex(engine.x, engine.y), engine.heading))
        drive(engine, left, right, 0.05)
    (first, _), (middle, heading), (last, _) = points
    travel = (last - first) / complex(cos(heading), sin(heading))
    return abs(first - 2 * middle + last) / 0.05**2, -travel.imag / abs(travel)


def test_it_creeps_outwards_in_a_corner_and_slides_in_a_sharp_one(make):
    accel, drift = corner(make(), 2.5, 4.0)
    assert accel == pytest.approx(580 * 300 / 76, rel=0.05)
    assert radians(0.5) < drift < radians(2)
    accel, drift = corner(make(), 3.5, 6.0)  # without sliding, that would take 5.8 m/s²
    assert accel < 4600
    assert drift > radians(5)


def test_the_gears_have_play(make):
    lost_mm = []
    for backlash_deg in (1.0, 5.0):
        engine = make(built(backlash_deg=backlash_deg))
        drive(engine, 0.6, 0.6, 1.0)
        before = engine.shaft_rad[0] * 16 - engine.x
        drive(engine, -0.6, -0.6, 1.0)
        lost_mm.append(before - (engine.shaft_rad[0] * 16 - engine.x))
    # A little more, where the knock at the end of the play makes the tyre slip.
    assert 0.99 < (lost_mm[1] - lost_mm[0]) / (radians(4) * 16) < 1.2


def test_each_wheel_slips_at_random(make):
    headings = []
    for seed in range(30):
        engine = make(slip_mm=0.6, seed=seed)
        drive(engine, 2.0, 2.0, 0.76)  # 200 mm
        headings.append(engine.heading)
    assert pstdev(headings) == pytest.approx(hypot(0.6, 0.6) / 76, rel=0.3)


def test_a_wall_stops_it(make):
    engine = make(boxes=[WALL])
    drive(engine, 6.0, 6.0, 0.3)
    assert not engine.touching
    touched, furthest = False, 0.0
    for _ in range(200):
        drive(engine, 6.0, 6.0, STEP_S)
        touched, furthest = touched or engine.touching, max(furthest, engine.x)
    assert touched
    assert furthest < WALL.west - 45 + 3
    assert engine.x == pytest.approx(WALL.west - 45, abs=1)
    drive(engine, -2.0, -2.0, 0.5)
    assert not engine.touching


def test_a_jammed_wheel_stays_still(make):
    engine = make()
    engine.jam(0)
    drive(engine, 2.0, 2.0, 1.0)
    assert abs(engine.shaft_rad[0]) < tau / 358
    assert engine.heading > 2


def test_the_encoders_see_nothing_of_a_hand(make):
    engine = make()
    engine.place(100, 200, 1.0)
    engine.shove(10, -5, 0.2)
    drive(engine, None, None, 0.1)
    assert (engine.x, engine.y, engine.heading) == pytest.approx((110, 195, 1.2), abs=0.02)
    assert engine.shaft_rad == pytest.approx([0, 0], abs=0.002)


@pytest.mark.parametrize("maze", ["mat", "mouse"])
def test_mujocos_rays_agree_with_ours(rigid_robot, maze):
    world = World(load_maze(maze), load_profile("pico"), engine="mujoco")
    outline, random, lengths = world.maze.outline, Random(0), []
    while len(lengths) < 500:
        x, y = (random.uniform(0, outline.width * outline.cell_mm) for _ in "xy")
        if world.scenery.distance(x, y) > 0:
            ray = x, y, random.uniform(0, tau), 400
            assert world.engine.cast(*ray) == pytest.approx(world.scenery.cast(*ray), abs=1e-6)
            lengths.append(world.scenery.cast(*ray)[0])
    assert 0 < lengths.count(inf) < 250


def test_the_firmware_solves_the_mat_in_mujoco_and_a_seed_repeats(rigid_robot):
    first, again, other = (
        simulate("mat", order="ENSW", engine="mujoco", seed=seed, fast_run=True)
        for seed in (1, 1, 2)
    )
    assert first.ok and other.ok and first.fast_time_s
    assert first.trail.poses == again.trail.poses != other.trail.poses


def test_a_stall_in_mujoco_is_named(rigid_robot):
    run = simulate("mat", engine="mujoco", level="pins", faults=["wheel-stall"])
    assert run.outcome == "stopped"
    assert "stalled" in run.reason


def test_without_mujoco_it_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "mujoco", None)
    with pytest.raises(InputError, match=r'pip install -e "\.\[mujoco\]"'):
        simulate("mat", engine="mujoco")
