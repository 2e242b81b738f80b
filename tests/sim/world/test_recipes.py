"""`wild`, and world files: each key does what it says, and a bad one is refused by name."""

from math import cos, radians
from statistics import median

import pytest
from pytest import approx

from mazebot_sim import InputError, generate, simulate
from mazebot_sim.world.processor import Processor
from mazebot_sim.world.recipes import WILD, load_world
from support.driving import world_of


def ideal(maze="S G", board="pico", **keys):
    return world_of(maze, board, {"like": "ideal", **keys})


def reading(world):
    world.advance(1.0)
    mm, valid = world.read_range(0, 0.967, 1.0)
    return mm if valid else None


def facing_a_wall(mm, **keys):
    """In a room so wide that the cone meets nothing else."""
    world = ideal(generate(9, style="strewn", density=0), **keys)
    world.place((4, 4), 1)
    world.engine.shove(900 - world.profile["range"][0]["forward_mm"] - mm, 0, 0)
    world.advance(0.1)
    world.trail  # noqa: B018 - records the new place
    return world


def test_wild_fills_its_ranges_and_the_lag_is_even_in_its_logarithm():
    runs = [load_world("wild").draw(seed) for seed in range(300)]
    for key, span in WILD.items():
        drawn = [getattr(run, key) for run in runs]
        ends = drawn[0] if isinstance(drawn[0], tuple) else (min(drawn), max(drawn))
        assert ends == approx(span, abs=0.04 * (span[1] - span[0])), key
    assert median(run.lag_s for run in runs) == approx((0.04 * 0.3) ** 0.5, rel=0.15)


def test_changing_one_key_leaves_the_rest_of_the_robot_as_it_was():
    wild = vars(world_of(errors="wild", seed=7).build)
    changed = vars(world_of(errors={"like": "wild", "lag_s": 0.05}, seed=7).build)
    assert changed == wild | {"lag_s": 0.05} != wild


def test_gain_and_wheel_scale_both_change_the_speed():
    world = ideal("S . . . . . . . G", gain=1.5, wheel_scale=1.03, lag_s=0.05)
    for side in (0, 1):
        world.drive(side, 0.25)
    world.advance(1.0)
    x = world.trail.pose_at(1.0)[0]
    assert x - 100 == approx(200 * 1.5 * 1.03 * (1.5 - 0.35) * (1 - 0.05), rel=0.015)


@pytest.mark.parametrize("engine", ["builtin", "mujoco"])
def test_grip_limits_the_acceleration(engine):
    def gone_mm(grip):
        errors = {"like": "ideal", "grip_mm_s2": grip, "lag_s": 0.04}
        world = world_of("S . . . G", errors=errors, engine=engine)
        for side in (0, 1):
            world.drive(side, 1.0)
        world.advance(0.3)
        return world.trail.pose_at(0.3)[0] - 100

    assert 0.5 < gone_mm(1500) / (1500 * 0.3**2 / 2) < 1
    assert gone_mm(3000) > 1.7 * gone_mm(1500)


def test_cells_and_blocks_have_their_true_sizes_and_the_robot_is_told_neither():
    world = ideal("S . # .\n. . . G", cell_scale=1.02, block_scale=0.85)
    assert (world.engine.x, world.engine.y) == approx((102, 306))
    assert world.scenery.cast(102, 306, 0, 1000)[0] == approx(1.5 * 204 + 0.075 * 204)
    assert world.maze.outline.cell_mm == 200
    assert world.trail.poses[0][1:3] == approx((100, 300))  # as drawn on the maze


def test_thin_walls_keep_their_pitch_better_unless_the_file_says_otherwise():
    thin = generate(4)
    assert all(abs(world_of(thin, errors="wild", seed=s).cell_mm - 180) <= 0.9 for s in range(20))
    assert ideal(thin, cell_scale=1.02).cell_mm == approx(183.6)


def test_a_sensor_has_a_scale_an_offset_an_angle_and_a_reach():
    plain = reading(facing_a_wall(300))
    assert reading(facing_a_wall(300, range_scale=1.1, range_offset_mm=40)) == approx(
        1.1 * plain + 40, abs=1
    )
    askew = reading(facing_a_wall(300, range_askew_deg=20))
    assert askew == approx(plain / cos(radians(20)), rel=0.015)
    assert reading(facing_a_wall(300, reach_mm=290)) is None


@pytest.mark.parametrize(
    ("mm", "reads"), [(65, 66), (165, 164), (265, 243), (465, 322), (865, 325)]
)
def test_a_bright_floor_shortens_far_readings(mm, reads):
    world = facing_a_wall(mm, range_height_mm=20, floor_reflectance=1)
    assert reading(world) == approx(reads, rel=0.015)


def test_the_floor_alone_is_seen_only_if_it_is_bright_enough():
    def floor(reflectance):
        keys = {"range_height_mm": 20, "reach_mm": 800, "floor_reflectance": reflectance}
        return reading(facing_a_wall(865, **keys))

    assert floor(1) == approx(134, abs=3)
    assert floor(0.05) is None


def test_a_slow_processor_takes_longer_over_its_work_but_not_over_the_bus():
    def seconds(scale, work):
        world = ideal(cpu_scale=scale)
        work(Processor(world))
        return world.now_s

    assert seconds(3, Processor.charge_tick) == approx(3 * seconds(1, Processor.charge_tick))
    assert seconds(3, lambda processor: processor.spend(0.01)) == 0.01


def test_a_file_as_windows_saves_it_is_the_same_as_its_keys(tmp_path):
    path = tmp_path / "floor.toml"
    path.write_bytes(b'\xef\xbb\xbfformat = 1\r\nlike = "rough"\r\ngain = [0.9, 1]\r\n')
    keys = {"like": "rough", "gain": (0.9, 1)}
    assert simulate("ring", world=path).to_dict() == simulate("ring", world=keys).to_dict()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("lags = 0.1", "'lags' is not a key.*lag_s"),
        ("[world]\ngain = 1", "'world' is not a key"),
        ("lag_s = 48", "lag_s: 48 is impossible"),
        ("gain = nan", "gain: nan is impossible"),
        ("gain = [2, 1]", "gain: put the smaller"),
        ("gain = [1, 2, 3]", "gain: needs a number"),
        ("gain = true", "gain: needs a number"),
        ('gain = "1"', "gain: needs a number"),
        ('like = "mild"', "like: 'mild'"),
        ("like = 3", "like: 3"),
        ("format = 2", "reads format 1, not 2"),
        ("gain = 1,5", "not valid TOML"),
        pytest.param("gain = " + "9" * 5000, "line 1.*too long", id="long number"),
        pytest.param("\na" + ".a" * 40_000 + " = 1", "line 2.*too long", id="long key"),
    ],
)
def test_a_bad_file_is_refused_by_name(tmp_path, text, words):
    path = tmp_path / "bad.toml"
    path.write_text(text)
    with pytest.raises(InputError, match=f"bad.toml: .*{words}"):
        load_world(path)


@pytest.mark.parametrize(("name", "words"), [("wilt", "mean wild"), ("no.toml", "cannot be read")])
def test_a_world_that_is_not_there_is_refused(name, words):
    with pytest.raises(InputError, match=words):
        load_world(name)


def test_the_floor_model_follows_a_real_sensor_that_was_mounted_too_low():
    recorded = {106: 109, 206: 182, 306: 231, 406: 217}  # a VL53L1X of opatiny/micromouse
    keys = {"range_height_mm": 18, "floor_reflectance": 2}
    for true_mm, mm in recorded.items():
        assert reading(facing_a_wall(true_mm, board="pololu-3pi", **keys)) == approx(mm, abs=20)
    spans = load_world("wilder").spans
    assert all(spans[key][0] <= value <= spans[key][1] for key, value in keys.items())


def test_a_world_can_describe_a_robot_that_is_not_as_its_profile_says():
    truth = {"track_scale": 1.5, "counts_scale": 2, "start": [2, 0], "facing": "W"}
    truth |= {"faults": ["motor-reversed"], "range": {"front": {"angle_deg": 180, "offset_mm": 20}}}
    for side, name in enumerate(("left", "right")):
        world = ideal("S . . G", fault_side=name, **truth)
        world.drive(side, 0.5)
        assert world.duties[side] == -0.5
    assert (world.build.track_mm, world.build.counts_per_turn) == approx((114, 716.6))
    world = ideal("S . . G", **truth)
    assert world.engine.x == 500 and cos(world.engine.heading) == approx(-1)
    assert reading(world) == approx(300 + 35 + 20, abs=4)  # it looks back, to the east
    assert world.profile["range"][0]["angle_deg"] == 0


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"start": [9, 0]}, r"start: \(9, 0\) is not a floor cell"),
        ({"facing": "up"}, "facing"),
        ({"faults": ["gremlins"]}, "gremlins"),
        ({"range": {"rear": {}}}, "no sensor 'rear'"),
        ({"range": {"front": {"angle": 3}}}, "range.front.angle"),
        ({"range": {"front": {"left_mm": float("nan")}}}, "range.front.left_mm"),
    ],
)
def test_an_impossible_setup_is_refused_by_name(keys, words):
    with pytest.raises(InputError, match=words):
        ideal(**keys)
