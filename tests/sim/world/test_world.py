"""The world is the yardstick, so it is held to its own figures."""

from math import cos, degrees, exp, inf, pi, radians, sin
from random import Random
from statistics import fmean, pstdev

import pytest
from pytest import approx

from mazebot_sim.errors import InputError
from mazebot_sim.mazes import generate
from mazebot_sim.world.processor import Processor
from support.driving import world_of

CORRIDOR = "S . . . . . . . . . . G"
ROOM = ". . . . G\n. . . . .\n. . S . .\n. . . . .\n. . . . ."


def run(world, left, right, seconds):
    world.drive(0, left)
    world.drive(1, right)
    world.advance(seconds)
    return world.trail.pose_at(world.now_s)


def readings(world, count, budget_s=0.033):
    world.advance(1.0)
    return [world.read_range(0, 1.0 - budget_s, 1.0) for _ in range(count)]


def test_a_motor_follows_its_gain_offset_and_lag():
    world = world_of(CORRIDOR, errors="ideal")
    steady = 200 * (3.0 - 0.35)
    x, y, heading = run(world, 0.5, 0.5, 1.0)
    assert x - 100 == approx(steady * (1 - 0.15 * (1 - exp(-1 / 0.15))), abs=1)
    assert (y, heading) == approx((100, 0), abs=1e-6)
    assert world.counts(0) == approx((x - 100) / (pi * 32) * 358.3, abs=1)


def test_a_voltage_below_the_offset_turns_nothing():
    world = world_of(CORRIDOR, errors="ideal")
    assert run(world, 0.05, -0.05, 1.0) == (100, 100, 0)


def test_tyres_slip_under_full_power_and_the_encoders_do_not_know():
    world = world_of(CORRIDOR, errors="ideal")
    x = run(world, 1.0, 1.0, 0.1)[0] - 100
    assert x == approx(3200 * 0.1**2 / 2, abs=0.5)  # the skid takes some of the weight
    assert world.counts(0) / 358.3 * pi * 32 > x + 5


def test_a_fast_curve_slides_outward():
    def radius(left, right):
        world = world_of(generate(9, style="strewn", density=0), errors="ideal")
        world.place((4, 4), 0)
        run(world, left, right, 4.0)
        xs = [pose[1] for pose in world.trail.poses if pose[0] > 2]
        return (max(xs) - min(xs)) / 2

    def rolling(left, right):
        inner, outer = (200 * (6 * duty - 0.35) for duty in (left, right))
        return 38 * (outer + inner) / (outer - inner)

    assert radius(0.2, 0.5) == approx(rolling(0.2, 0.5), rel=0.03)
    assert radius(0.4, 1.0) != approx(rolling(0.4, 1.0), rel=0.1)


def test_a_wall_stops_the_body_and_counts_once_while_the_wheels_spin_on():
    world = world_of("S G", errors="ideal")
    x = run(world, 0.4, 0.4, 3.0)[0]
    assert x == approx(400 - 45, abs=3)
    assert (world.trail.contacts, world.trail.min_clearance_mm) == (1, 0)
    assert world.counts(0) / 358.3 * pi * 32 > 1000
    assert world.trail.path == [(0, 0), (1, 0)]


def test_clearance_is_the_closest_approach():
    world = world_of(CORRIDOR, errors="ideal")
    run(world, 0.4, 0.4, 1.0)
    assert world.trail.min_clearance_mm == approx(55)


def test_coasting_goes_further_than_braking():
    def rolls(duty):
        world = world_of(CORRIDOR, errors="ideal")
        x = run(world, 0.5, 0.5, 1.0)[0]
        return run(world, duty, duty, 3.0)[0] - x

    assert 40 < rolls(0.0) < 80 < 250 < rolls(None)


def test_a_range_is_a_cone_weighted_by_returned_light():
    world = world_of("S G", errors="ideal")
    lengths = [265 / cos(radians(12.5 * ray / 3)) for ray in range(-3, 4)]
    weights = [265 / length**3 for length in lengths]
    assert readings(world, 1) == [(round(fmean(lengths, weights)), True)]
    # Down a long corridor only the side walls return anything, and a ray would see nothing.
    assert 450 < readings(world_of(CORRIDOR, errors="ideal"), 1)[0][0] < 700


@pytest.mark.parametrize(
    ("errors", "budget_s", "sigma", "invalid", "wild"),
    [
        ("typical", 0.033, 2 + 2.67, 0.01, 0.001),
        ("typical", 0.020, (2 + 2.67) * 1.285, 0.01, 0.001),
        ("rough", 0.033, 3 + 8.0, 0.03, 0.005),
    ],
)
def test_range_errors_have_the_stated_sizes(errors, budget_s, sigma, invalid, wild):
    samples = readings(world_of("S G", errors=errors), 8000, budget_s)
    valid = [mm for mm, is_valid in samples if is_valid]
    middle = sorted(valid)[len(valid) // 2]
    near = [mm for mm in valid if abs(mm - middle) < 5 * sigma]
    assert pstdev(near) == approx(sigma, rel=0.1)
    assert 1 - len(valid) / len(samples) == approx(invalid, rel=0.35)
    assert 1 - len(near) / len(valid) == approx(wild, rel=0.8)


def test_far_readings_often_fail_and_near_ones_lie():
    far = readings(world_of(CORRIDOR), 1000)
    assert fmean(not valid for _, valid in far) == approx(0.3, abs=0.05)
    world = world_of("S G", errors="ideal")
    run(world, 0.4, 0.4, 3.0)
    near = [world.read_range(0, 2.967, 3.0) for _ in range(500)]
    assert {valid for _, valid in near} == {True}
    assert (min(near)[0], max(near)[0]) == (0, 60)


def test_the_gyro_has_a_bias_and_a_scale_and_turns_positive_to_the_left():
    world = world_of(ROOM, "esp32", "rough", seed=3)
    build = world.build
    assert fmean(world.yaw_rate_dps() for _ in range(100)) == approx(build.gyro_bias_dps, abs=0.05)
    start, turned = run(world, -0.5, 0.5, 0.0)[2], 0.0
    for _ in range(200):
        world.advance(0.01)
        turned += (world.yaw_rate_dps() - build.gyro_bias_dps) * 0.01
    true = degrees(world.engine.heading - start)
    assert true > 360
    assert turned == approx(true * build.gyro_scale, rel=0.003)


def test_rough_robots_fill_the_stated_ranges():
    worlds = [world_of(errors="rough", seed=seed) for seed in range(150)]

    def span(value):
        values = [value(world) for world in worlds]
        return approx((min(values), max(values)), abs=0.05 * (max(values) - min(values)))

    assert span(lambda w: w.build.wheel_mm[0] / 32) == (0.985, 1.015)
    assert span(lambda w: w.build.track_mm / 76) == (0.96, 1.04)
    assert span(lambda w: w.build.rad_s_per_volt[1] * 16) == (160, 240)
    assert span(lambda w: w.build.backward_volts[0]) == (0.2, 1.2)
    assert span(lambda w: w.build.battery_volts) == (5.0, 6.4)
    assert span(lambda w: w.build.range_offsets_mm[0]) == (-15, 15)
    assert span(lambda w: w.engine.x) == (85, 115)
    assert span(lambda w: degrees(w.engine.heading)) == (84, 96)


def test_a_seed_builds_the_same_robot_in_any_maze():
    assert vars(world_of("mat", seed=4).build) == vars(world_of("ring", seed=4).build)
    assert vars(world_of("mat", seed=4).build) != vars(world_of("mat", seed=5).build)


def test_thin_walls_have_a_post_at_every_corner_but_the_middle_of_the_goal():
    scenery = world_of(generate(16, style="contest"), errors="ideal").scenery
    corners = [(x, y) for x in range(17) for y in range(17)]
    assert [(x, y) for x, y in corners if scenery.distance(180 * x, 180 * y)] == [(8, 8)]


def test_the_processor_pauses_about_once_a_second():
    world = world_of(errors="rough")
    processor, pauses = Processor(world), []
    while world.now_s < 200:
        before = world.now_s
        processor.spend(0.01)
        if world.now_s - before > 0.0101:
            pauses.append(world.now_s - before - 0.01)
    assert len(pauses) == approx(200, rel=0.2)
    assert (min(pauses), max(pauses)) == approx((0.005, 0.022), abs=0.001)


def test_timers_fire_in_sleeps_and_wait_for_blocking_work():
    world = world_of(errors="ideal")
    processor, fired = Processor(world), []
    timer = processor.every(0.1, lambda: fired.append(round(world.now_s, 2)))
    processor.sleep(0.25)
    processor.spend(0.3)
    processor.sleep(0.1)
    timer.cancel()
    processor.sleep(1.0)
    assert fired == [0.1, 0.2, 0.55, 0.6]


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("gyro-nudged", "needs a robot with a gyro"),
        ("tof-kept-address", "several"),
        ("x", "no fault"),
    ],
)
def test_a_fault_that_cannot_happen_is_refused(fault, words):
    with pytest.raises(InputError, match=words):
        world_of(faults=[fault])


def test_a_fan_of_rays_ends_where_each_would_alone_against_every_box():
    def alone(x, y, angle):
        hits = [(700, 0)]
        for west, south, east, north, *_ in scenery.boxes:
            across = sorted(((west - x) / cos(angle), (east - x) / cos(angle)))
            along = sorted(((south - y) / sin(angle), (north - y) / sin(angle)))
            if 0 < max(across[0], along[0]) <= min(across[1], along[1]):
                hits.append(max((across[0], abs(cos(angle))), (along[0], abs(sin(angle)))))
        return min(hits) if min(hits)[1] else (inf, 0)

    scenery = world_of(generate(5, style="loops"), errors="wild").scenery
    random, spread = Random(0), (-0.6, -0.2, -0.1, 0.0, 0.1, 0.2, 0.6)
    for _ in range(300):
        x, y, angle = random.uniform(0, 900), random.uniform(0, 900), random.uniform(-9, 9)
        if scenery.distance(x, y):
            expected = [approx(alone(x, y, angle + each)) for each in spread]
            assert scenery.fan(x, y, angle, spread, 700) == expected
