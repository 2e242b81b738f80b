"""Each fault that can meet the robot in a run. `mazebot bench faults` tries a hundred seeds."""

import pytest

from mazebot.solvers.flood import flood_fill
from mazebot_sim.levels.rig import robot_in
from mazebot_sim.running.requirements import REQUIREMENTS, meets, outlives_power_cut
from mazebot_sim.running.simulation import run_in
from mazebot_sim.world.faults import FAULTS
from support.driving import world_of

# The boards take turns.
CASES = [
    (fault, must.boards[n % len(must.boards)])
    for n, (fault, must) in enumerate(REQUIREMENTS.items())
] + [("tof-reset", "pololu-3pi"), ("tof-reset", "pico-mouse"), ("gyro-zeroed", "pololu-3pi")]
CASES += [(fault, "pico") for fault in ("encoder-one-way", "wheel-reversed")]


def test_no_fault_goes_untried():
    for_the_doctor = {"tof-offset", "tof-sees-floor", "emitter-dead"}
    assert set(FAULTS) - set(REQUIREMENTS) == {"power-cut", "crash", "lifted", *for_the_doctor}


@pytest.mark.parametrize("seed", range(4))
def test_a_power_cut_loses_nothing_that_was_saved(seed):
    assert outlives_power_cut(seed)


def test_a_stall_is_caught_on_a_low_supply():
    world = world_of("mat", faults=["wheel-stall"])
    world.profile["motors"] |= {"supply_volts": 3.0, "regulated": True}
    world.build.regulated_volts = 3.0
    assert "stalled" in run_in(world).reason
    assert world.last_driven_s - world.faults.struck_s["wheel-stall"] < 0.5


def test_a_gyro_that_falls_silent_stops_the_robot_and_is_named():
    world = world_of("mat", "esp32")
    rate = world.yaw_rate_dps
    world.yaw_rate_dps = lambda: rate() if world.now_s < 3 else None
    run = run_in(world)
    assert "gyro has stopped answering" in run.reason and not run.contacts
    assert world.last_driven_s < 3.5


@pytest.mark.parametrize(("fault", "board"), CASES)
def test_the_robot_does_what_it_must(fault, board):
    met, outcome = meets(fault, board, seed=CASES.index((fault, board)))
    assert met and outcome != "lost"


@pytest.mark.parametrize("fault", ["phantom-wall", "tof-frozen", "pushed", "long-pause"])
def test_a_fault_that_it_survives_did_happen(fault):
    sound, faulty = (run_in(world_of("mat", faults=faults)) for faults in ((), [fault]))
    assert faulty.ok and faulty.trail.poses != sound.trail.poses
    assert fault != "phantom-wall" or faulty.time_s > sound.time_s + 3


@pytest.mark.parametrize("seed", range(4))
def test_a_stalled_wheel_is_named_by_its_side(seed):
    world = world_of("mat", seed=seed, faults=["wheel-stall"])
    assert f"The {('left', 'right')[world.faults.side]} wheel" in run_in(world).reason


@pytest.mark.parametrize("board", ["pico", "pico-mouse"])
def test_swapped_motors_are_caught_before_the_robot_goes_anywhere(board):
    run = run_in(world_of("mat", board, faults=["motors-swapped"]))
    assert (run.outcome, run.moves, run.contacts) == ("stopped", 0, 0)


@pytest.mark.parametrize("rolled_mm", range(40, 440, 40))
def test_a_stall_of_the_processor_on_the_way_to_a_wall_leaves_room_to_stop(rolled_mm):
    world = world_of("S . G", faults=["long-pause"])
    world.faults.strike_now("long-pause")
    world.faults.rolled_mm = -rolled_mm
    run = run_in(world, "astar")
    assert run.ok and world.faults.struck("long-pause")
    assert abs(run.trail.poses[-1][1] - 500) < 30


def test_an_interrupted_run_is_not_taken_for_a_reset_or_for_the_run_before():
    def interrupted(mouse):
        raise KeyboardInterrupt

    stored = {}
    with robot_in(world_of("S G"), stored=stored) as robot:
        assert robot.solve(flood_fill).outcome == "goal" == robot.store.last_stop()["outcome"]
        with pytest.raises(KeyboardInterrupt):
            robot.solve(interrupted)
        assert "interrupted" in robot.store.last_stop()["reason"]
