from itertools import pairwise
from math import dist, pi

import pytest

from mazebot.errors import HardwareError
from mazebot.solvers.flood import flood_fill
from mazebot_sim.levels.rig import robot_in
from mazebot_sim.mazes import parse_maze
from mazebot_sim.world import World
from support.pins import Bench, changed

OLD = {"version": (1, 25, 0)}
each_kind = pytest.mark.parametrize(
    ("board", "options"),
    [("pico", {}), ("pololu-3pi", {}), ("esp32", {}), ("esp32", OLD)],
    ids=["pio", "3pi", "pulse counter", "interrupts"],
)


def counts_at_rest(bench, hardware):
    bench.spin(hardware, 0, 1.0)
    return [encoder.count() for encoder in hardware.encoders]


@each_kind
def test_counts_follow_the_wheels_through_reversals(board, options):
    bench = Bench(board, **options)
    hardware = bench.hardware()
    for duty in (0.2, -0.6, 0.15, 0.9):
        bench.spin(hardware, duty, 0.3)
        counts = counts_at_rest(bench, hardware)
        assert counts == [bench.world.counts(0), bench.world.counts(1)]
    assert counts[0] < -100 < 100 < counts[1]


@each_kind
def test_each_program_counts_from_zero_wherever_the_wheels_stand(board, options):
    bench = Bench(board, **options)
    phases = set()
    for run in range(60):
        hardware = bench.hardware()
        before = bench.world.counts(1)
        phases.add(before % 4)
        assert hardware.encoders[1].count() == 0
        bench.spin(hardware, 0.2, 0.05 + run % 7 / 100)
        assert counts_at_rest(bench, hardware)[1] == bench.world.counts(1) - before
        if len(phases) == 4:
            return
    pytest.fail("the wheel never stopped in each of its four phases")


@each_kind
def test_reversed_mends_an_encoder_whose_signals_are_swapped(board, options):
    bench = Bench(board, faults=["encoder-reversed"], **options)
    side = bench.world.faults.side
    for mended in (False, True):
        hardware = bench.hardware({f"encoders.{('left', 'right')[side]}.reversed": mended})
        bench.spin(hardware, 0.2 if side else -0.2, 0.2)
        assert (counts_at_rest(bench, hardware)[side] > 0) == mended


def test_pio_takes_any_two_pins():
    bench = Bench("pico", {"encoders.right.pins": [28, 0]})
    hardware = bench.hardware()
    bench.spin(hardware, 0.5, 0.2)
    assert counts_at_rest(bench, hardware)[1] == bench.world.counts(1) > 0


@pytest.mark.parametrize(("speed", "loses"), [(1.0, False), (3.0, True)])
def test_interrupts_lose_counts_in_a_pause_only_above_their_cap(speed, loses):
    bench = Bench("esp32", **OLD)
    hardware = bench.hardware()
    mm_s = 0.98 * speed * hardware.encoders[1].max_counts_per_s * 3.1416 * 32 / 358.3
    for _ in range(40):
        bench.spin(hardware, (mm_s / 200 + 0.35) / bench.world.battery_volts(), 0.02)
        bench.board.core.block(0.0024)
    assert (counts_at_rest(bench, hardware)[1] != bench.world.counts(1)) == loses


def test_the_decoder_moves_on_when_the_first_block_is_taken():
    bench = Bench("pico-mouse", {"chip": "pico-2-w", "led.pin": "LED"})
    bench.board.core.pio_words[0].update(range(20, 32))
    hardware = bench.hardware()
    bench.spin(hardware, 0.5, 0.1)
    assert counts_at_rest(bench, hardware)[1] == bench.world.counts(1) > 0


def test_no_room_in_any_block_is_explained():
    bench = Bench("pico", {"chip": "pico-w", "led.pin": "LED"})
    bench.board.core.pio_words[0].update(range(20, 32))
    with pytest.raises(HardwareError, match="encoders need a PIO block"):
        bench.hardware()


@pytest.mark.parametrize("level", ["hal", "pins"])
def test_a_c3_drives_no_faster_than_its_pin_interrupts_can_count(level):
    hasty = changed("esp32-c3", {"limits.cruise_mm_s": 750, "limits.top_mm_s": 850})
    world = World(parse_maze("S . . G"), hasty, "ideal")
    with robot_in(world, level) as robot:
        assert robot.solve(flood_fill).outcome == "goal"
    poses = world.trail.poses
    fastest_mm_s = max(dist(a[1:3], b[1:3]) / (b[0] - a[0]) for a, b in pairwise(poses[::5]))
    assert 100 < fastest_mm_s < 800 * pi * 32 / 358.3
