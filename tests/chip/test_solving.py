"""The deployed firmware, from end to end, with single-precision floats and a Pico's stack."""

from dataclasses import replace

import pytest

from mazebot.maze.flood import shortest_route
from mazebot.storage import record
from mazebot.storage.store import Store
from mazebot_sim import simulate
from mazebot_sim.levels.chip.probe import STACK_LIMIT_BYTES, Probe
from mazebot_sim.levels.flash import Flash
from mazebot_sim.mazes import Maze, generate
from mazebot_sim.paths import FIRMWARE
from mazebot_sim.world import World
from mazebot_sim.world.processor import Processor
from mazebot_tools.bench._chip_run import PLAN
from support.chip import mazebot

DEMO = FIRMWARE / "demos" / "flood_fill.py"
SPARE_STACK_BYTES = 1200  # about four more nested calls, for a user's solver
SPARE_IN_A_RACE_BYTES = 600  # a fast run calls deepest, but has no solver of a user's in it

RACE = """
from mazebot.board import open_robot
from mazebot.solvers.explore import explore
with open_robot() as robot:
    print(robot.fast_run(robot.solve(explore).map))
"""

LARGEST = """
from mazebot.board import open_robot
with open_robot() as robot:
    known = robot.store.map()
with open_robot(known.outline) as robot:
    print(robot.fast_run(known))
"""


def assert_solved_as_simulated(pico):
    """The simulator has double-precision floats and no PIO, PWM or interrupts."""
    expected = simulate("ring", board=pico.world.profile["name"], seed=pico.world.seed)
    assert expected.outcome == "goal"
    with pico.paused:
        assert pico.world.trail.path == [tuple(cell) for cell in expected.path]
        assert pico.world.trail.contacts == 0
    assert not any(pico.world.duties)


def test_a_new_board_is_deployed_and_solves_ring_with_stack_to_spare(switch_on):
    pico = switch_on(bare=True)
    mazebot(pico, "deploy", "--board", "pico", "--maze", "ring")
    probe = Probe(pico)
    assert "goal in" in pico.mpremote("run", DEMO)
    probe.stop()
    assert_solved_as_simulated(pico)
    assert probe.stack_bytes < STACK_LIMIT_BYTES - SPARE_STACK_BYTES


def test_ticks_that_wrap_in_mid_run_change_nothing(switch_on):
    pico = switch_on(seed=1)
    pico.mpremote("soft-reset")
    wraps_s = pico.world.now_s + 7
    pico.wrap_ticks_in(7)
    assert "goal in" in pico.mpremote("run", DEMO)
    assert_solved_as_simulated(pico)
    entered_s = pico.world.trail.entered_s
    assert entered_s[1] < wraps_s < entered_s[-1]
    ticks_ms = int(pico.mpremote("exec", "import time; print(time.ticks_ms())"))
    assert ticks_ms / 1000 == pytest.approx(pico.world.now_s - wraps_s, abs=2)


def test_the_button_starts_a_run_whose_log_can_be_fetched(switch_on, tmp_path, monkeypatch):
    pico = switch_on(seed=2, faults=["i2c-stuck"])
    pico.wait(4)
    assert pico.world.last_driven_s == 0
    pico.world.press_button()
    assert pico.wait_until(lambda: any(pico.world.duties), within_s=10)
    assert pico.wait_until(lambda: pico.world.now_s > pico.world.last_driven_s + 3, within_s=90)
    assert pico.world.faults.struck("i2c-stuck")
    assert_solved_as_simulated(pico)
    monkeypatch.chdir(tmp_path)
    mazebot(pico, "logs")
    (log,) = tmp_path.rglob("*.log")
    assert b'"goal"' in record.unwrap(record.LOG, log.read_bytes())


def test_the_mouse_explores_and_races_with_stack_to_spare(switch_on):
    pico = switch_on("pico-mouse")
    probe = Probe(pico)
    assert pico.mpremote("exec", RACE).startswith("goal in")
    probe.stop()
    with pico.paused:
        assert pico.world.trail.path[-1] in pico.world.maze.outline.goals
        assert pico.world.trail.contacts == 0
    assert probe.stack_bytes < STACK_LIMIT_BYTES - SPARE_IN_A_RACE_BYTES
    assert probe.calls(PLAN)  # which the benchmark times


def test_a_pico_races_in_the_largest_maze(switch_on):
    maze = generate(32, style="contest", seed=1)
    near = shortest_route(maze.map)[12]  # the plan is as large, and the emulated race is shorter
    maze = Maze(maze.name, replace(maze.layout, goals=frozenset([near])))
    pico, files = switch_on("pico-mouse", maze=maze), {}
    Store(Flash(Processor(World(maze, pico.world.profile)), files)).save_map(maze.map)
    pico.mpremote("exec", f"with open('/robot/map.dat', 'wb') as f: f.write({files['map.dat']!r})")
    assert pico.mpremote("exec", LARGEST).strip().startswith("goal in")
    assert not pico.world.trail.contacts
