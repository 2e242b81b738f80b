"""The firmware tells the simulator nothing of its work, so the simulator must infer it."""

from pytest import approx

from mazebot_sim.mazes import load_maze, parse_maze
from mazebot_sim.profiles import load_profile
from mazebot_sim.world import World
from mazebot_sim.world.processor import (
    CALL_S,
    COLLECTION_S,
    IMAGE_TICK_S,
    PLANNING_STEP_S,
    Processor,
)


def second_read_s(between, maze=None):
    """What it costs to read the clock again, after doing this."""
    world = World(maze or load_maze("ring"), load_profile("pico"), "ideal")
    processor = Processor(world)
    processor.ticks_us()
    between(processor)
    before_s = world.now_s
    processor.ticks_us()
    return world.now_s - before_s


def test_reading_the_clock_twice_with_nothing_between_is_a_step_of_planning():
    assert second_read_s(lambda _: None) > PLANNING_STEP_S
    assert second_read_s(Processor.ticks_ms) > PLANNING_STEP_S


def test_it_is_not_if_the_program_waited_or_used_the_hardware():
    assert second_read_s(lambda processor: processor.sleep(0.001)) == approx(CALL_S)
    assert second_read_s(Processor.charge_sample) == approx(CALL_S)


def test_a_step_takes_longer_in_a_larger_maze():
    large = parse_maze("\n".join([". " * 16] * 15 + ["S . G" + " ." * 13]))
    assert second_read_s(lambda _: None, large) == approx(3.56 * PLANNING_STEP_S + CALL_S)


def test_a_timers_own_reading_of_the_clock_is_not_planning():
    world = World(load_maze("ring"), load_profile("pico"), "ideal")
    processor, readings = Processor(world), []
    processor.every(0.01, lambda: readings.extend(processor.ticks_us() for _ in range(2)))
    processor.sleep(0.015)
    assert 0 < readings[1] - readings[0] < 100


def test_our_own_image_ticks_sooner_and_collects_less_often():
    def seconds(image):
        world = World(load_maze("ring"), load_profile("pico"), {"like": "ideal", "image": image})
        processor = Processor(world)
        for _ in range(100):
            processor.charge_tick()
            processor.sleep(0.0)
        return world.now_s

    assert seconds(1) == approx(100 * (IMAGE_TICK_S[0] + CALL_S))
    assert seconds(0) > seconds(1) + COLLECTION_S
