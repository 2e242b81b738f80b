"""Each effect of `home`, alone in a perfect world, against figures worked out by hand."""

from math import cos, degrees, exp, hypot, inf, pi, radians, sin, tau
from random import Random
from statistics import fmean, pstdev

import pytest
from pytest import approx

from mazebot_sim import generate
from mazebot_sim.profiles import built_in_names
from mazebot_sim.world.box import Box
from mazebot_sim.world.recipes import HOME, ROUGH, TYPICAL, load_world
from mazebot_sim.world.scenery import Scenery
from mazebot_sim.world.shape import Shape
from support.driving import world_of

ROOM = generate(15, style="strewn", density=0)
ENGINES = ["builtin", "mujoco"]


def room(board="pico", engine="builtin", seed=0, **keys):
    if engine == "mujoco":
        pytest.importorskip("mujoco")
    world = world_of(ROOM, board, {"like": "ideal", **keys}, seed, engine=engine)
    world.place((2, 7), 1)
    return world


def drive(world, left, right, seconds):
    """Returns the left tyre's speed in mm/s."""
    for wheel in world.build.wheels:
        world.drive(wheel, right if wheel & 1 else left)
    world.advance(seconds)
    world.counts(0)
    return world.engine.speeds()[0] * world.build.wheel_mm[0] / 2


def readings(mm, count=1, at_s=1.0, turn_deg=0, **keys):
    """The valid ones, of a wall that far off."""
    world = room(**keys)
    world.engine.place(3000 - 35 - mm, 1500, radians(turn_deg))
    world.advance(0.01)
    world.counts(0)
    world.advance(at_s)
    found = [world.read_range(0, world.now_s - 0.033, world.now_s) for _ in range(count)]
    return [mm for mm, valid in found if valid]


def test_home_has_every_effect_and_a_robot_between_typical_and_rough():
    spans = load_world("home").spans
    assert set(HOME) <= set(spans)
    for key in ("wheel_diameter", "track", "motor_gain", "slip_mm", "placing_mm", "gyro_scale"):
        assert spans[key] == (TYPICAL[key], ROUGH[key])


@pytest.mark.parametrize("engine", ENGINES)
def test_a_sticking_motor_needs_more_to_start_than_to_keep_turning(engine):
    world = room(engine=engine, sticking_volts=0.6)
    assert drive(world, 0.9 / 6, 0.9 / 6, 0.5) == approx(0, abs=1)
    drive(world, 1.1 / 6, 1.1 / 6, 0.5)
    assert drive(world, 0.9 / 6, 0.9 / 6, 1.0) == approx(200 * (0.9 - 0.35), rel=0.05)
    assert drive(world, None, None, 1.0) == approx(0, abs=1)


def test_a_tight_spot_slows_the_wheel_once_a_turn():
    world = room(tight_spot_volts=0.3, lag_s=0.01)
    drive(world, 0.15, 0.15, 0.2)
    samples = [(drive(world, 0.15, 0.15, 0.004), world.engine.shaft_rad[0]) for _ in range(800)]
    assert max(samples)[0] == approx(200 * (0.9 - 0.35), rel=0.01)
    assert min(samples)[0] == approx(200 * (0.9 - 0.35 - 0.3), rel=0.03)
    first, second = (min(s for s in samples if 0 <= s[1] - 2 - n * tau < tau) for n in (0, 1))
    assert second[1] - first[1] == approx(tau, abs=0.05)


@pytest.mark.parametrize("board", ["pico", "mecanum"])
@pytest.mark.parametrize("ratio", [0.7, 1.3])
def test_a_spin_has_its_own_time_constant_and_a_straight_keeps_the_profiles(board, ratio):
    for right, lag_s in ((0.2, 0.15), (-0.2, 0.15 * ratio)):
        world = room(board, spin_lag=ratio)
        early = drive(world, 0.2, right, lag_s)
        assert early / drive(world, 0.2, right, 1.5) == approx(1 - exp(-1), abs=0.02)


def test_a_battery_sags_with_the_current_and_not_with_the_duty():
    world = room(battery_ohms=1.0)
    assert world.battery_volts() == approx(6 - 0.07)
    drive(world, 1, 1, 0)  # both stalled: 4.5 ohms across the pack
    assert world.battery_volts() == approx(5.93 * 4.5 / 5.5)
    speed = drive(world, 1, 1, 1.5)  # now only friction draws any current
    assert world.battery_volts() == approx(5.93 - 2 * 0.35 / 9, abs=0.01)
    assert speed == approx(200 * (world.battery_volts() - 0.35), rel=0.005)


def test_a_regulator_hides_the_sag_from_the_motors():
    weak, strong = room("pololu-3pi", battery_ohms=1.5), room("pololu-3pi")
    assert drive(weak, 0.3, 0.3, 0.05) == approx(drive(strong, 0.3, 0.3, 0.05))
    assert weak.battery_volts() < strong.battery_volts() - 0.2


def test_a_wheel_that_is_not_round_weaves_and_loses_nothing():
    world, headings = room(wheel_runout_mm=0.25), []
    for _ in range(400):
        drive(world, 0.2, 0.2, 0.01)
        headings.append(world.engine.heading)
    assert 1e-3 < max(headings) - min(headings) <= 4 * 0.25 / 76
    assert world.engine.x - 500 == approx(world.engine.shaft_rad[0] * 16, abs=0.6)


def test_crumbs_take_travel_that_the_encoders_do_not_see():
    world = room(snags_per_m=30)
    drive(world, 0.4, 0.4, 4.0)
    rolled_mm = world.engine.shaft_rad[0] * 16
    lost_mm = rolled_mm - hypot(world.engine.x - 500, world.engine.y - 1500)
    assert lost_mm == approx(30 * 1.15 * rolled_mm / 1000, rel=0.4)


@pytest.mark.parametrize("board", ["pico", "mecanum"])
def test_scrub_shortens_a_turn_by_an_amount_that_depends_on_the_place(board):
    def turned(cell, scrub):
        world = room(board, turn_scrub=scrub)
        world.place(cell, 1)
        drive(world, -0.2, 0.2, 1.0)
        return world.engine.heading

    losses = [1 - turned((x, x), 0.02) / turned((x, x), 0) for x in range(2, 11)]
    assert 0 < min(losses) < max(losses) - 0.005 < 0.015


def test_a_dark_wall_is_noisier_by_the_root_of_its_shade():
    white, dark = (
        pstdev(readings(200, 1000, wall_shade=shade, range_noise_fraction=0.02))
        for shade in (0.999, 0.25)
    )
    assert (white, dark) == approx((4, 8), rel=0.1)


def test_a_grey_wall_is_lost_at_the_data_sheets_reach():
    grey = 17 / 88
    assert len(readings(450, 200, wall_shade=grey)) > 190
    assert len(readings(700, 400, wall_shade=grey)) == approx(200, rel=0.3)
    assert len(readings(1000, 200, wall_shade=grey)) < 10
    assert len(readings(1000, 200, wall_shade=0.999)) > 190


def test_crosstalk_shortens_far_readings_of_a_dark_wall():
    def share(mm, shade):
        return readings(mm, 9, wall_shade=shade, range_crosstalk=0.2)[0] / readings(mm)[0]

    assert share(100, 1) == approx(1, abs=0.011)
    assert share(300, 1) == approx(1 / (1 + 0.2 * 0.09), abs=0.005)
    assert share(300, 0.1) == approx(1 / (1 + 0.2 * 0.9), abs=0.01)


def test_the_bias_follows_the_light_and_the_sensors_warmth():
    plain = readings(100)[0]
    assert readings(100, wall_shade=0.1, range_walk_mm=8)[0] - plain == approx(8, abs=1)
    assert readings(100, range_drift_mm=10)[0] == approx(plain, abs=1)
    assert readings(100, at_s=60, range_drift_mm=10)[0] - plain == approx(6.3, abs=1)


def test_a_glossy_wall_is_lost_at_a_slant_and_not_head_on():
    keys = {"count": 100, "wall_shade": 0.5}
    assert len(readings(200, turn_deg=55, **keys)) > 90
    assert len(readings(200, turn_deg=55, wall_gloss=8, **keys)) < 30
    assert len(readings(200, wall_gloss=8, **keys)) == 100


def test_a_wider_cone_and_a_tilt_both_see_more_of_the_floor():
    level = readings(400, floor_reflectance=0.5)[0]
    assert readings(400, floor_reflectance=0.5, range_tilt_deg=2)[0] < level - 10
    assert readings(400, floor_reflectance=0.5, range_tilt_deg=-2)[0] > level + 5
    assert readings(400, floor_reflectance=0.5, range_field_scale=1.2)[0] < level - 10


def test_a_gyro_drifts_as_it_warms_and_is_shaken_by_the_motors():
    drifts = []
    for seed in range(30):
        world = room("esp32", seed=seed, gyro_warming_c=3)
        assert world.yaw_rate_dps() == 0
        world.advance(600)
        drifts.append(abs(world.yaw_rate_dps()))
    assert 0.3 < max(drifts) <= 3 * 0.16
    world = room("esp32", gyro_shake_dps=0.5)
    assert world.yaw_rate_dps() == 0
    drive(world, 1.35 / 6, 1.35 / 6, 1.0)
    assert pstdev(world.yaw_rate_dps() for _ in range(1000)) == approx(0.5, rel=0.1)


def test_blocks_are_turned_and_each_side_of_a_mat_is_one_straight_plank():
    world = world_of("mat", errors={"like": "ideal", "block_skew_deg": 3, "edge_skew_mm": 6})
    blocks = [
        degrees(box.turn)
        for box in world.scenery.boxes
        if box.east - box.west > 100 < box.north - box.south
    ]
    assert 1 < max(map(abs, blocks)) <= 3
    world = room(edge_skew_mm=6)
    for angle in (0, pi / 2, pi, -pi / 2):
        along = [(1500 + n * sin(angle), 1500 + n * cos(angle)) for n in range(-1350, 1400, 300)]
        out = [world.scenery.cast(x, y, angle, 2000)[0] - 1500 for x, y in along]
        assert out[0] != approx(out[-1], abs=0.01) and max(map(abs, out)) <= 6
        assert out == approx([out[0] + (out[-1] - out[0]) * n / 9 for n in range(10)], abs=0.01)


def test_a_turned_box_is_met_at_its_true_corner_and_face():
    scenery = Scenery([Box(200, -50, 300, 50, radians(45), shade=0.5)], 400)
    corner = 250 - 50 * 2**0.5
    assert scenery.distance(0, 0) == approx(corner)
    assert scenery.cast(0, 10, 0, 1000) == approx((corner + 10, 0.5 * cos(pi / 4)))
    assert scenery.cast(0, 75, 0, 1000) == (inf, 0)
    square = Shape({"diameter_mm": 200, "width_mm": 100, "front_mm": 50, "rear_mm": 50})
    assert square.clearance(scenery, 0, 0, 0) == approx(corner - 50)
    assert square.clearance(scenery, 100, 150, pi / 4) == approx(150 * 2**0.5 - 100)


@pytest.mark.parametrize("maze", ["mat", "mouse"])
def test_both_engines_see_the_same_skewed_and_shaded_walls(maze):
    pytest.importorskip("mujoco")
    world, random = world_of(maze, "pico-mouse", "home", engine="mujoco"), Random(0)
    for _ in range(200):
        x, y, angle = random.uniform(20, 980), random.uniform(20, 980), random.uniform(-9, 9)
        if world.scenery.distance(x, y):
            ray = x, y, angle, 900
            assert world.scenery.cast(*ray) == approx(world.engine.cast(*ray), abs=1e-5)


@pytest.mark.parametrize("board", built_in_names())
def test_every_robot_drives_at_home_and_comes_to_rest(board):
    world = world_of(ROOM, board, "home")
    world.place((2, 7), 1)
    assert fmean(drive(world, 0.8, 0.8, 0.1) for _ in range(5)) > 50
    drive(world, None, None, 8.0)
    assert not world.engine.moving
