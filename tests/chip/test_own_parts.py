"""A callback and a task run on top of the solver's stack, with the timer's ticks on top of them."""

from mazebot_sim import parse_maze
from mazebot_sim.levels.chip.probe import STACK_LIMIT_BYTES, Probe

SPARE_STACK_BYTES = 500  # for a display's driver
PROGRAM = """
from time import sleep_ms
from mazebot.board import open_robot
from mazebot.events import Events
from mazebot.maze.outline import Outline
from mazebot.solvers.flood import flood_fill

def slow(cell=None):
    ticks = robot.drive.ticks
    sleep_ms(100)
    if robot.drive.wheels.powered:
        ticked.append(robot.drive.ticks - ticks)

ticked = []
with open_robot(Outline(2, 1, (0, 0), 1, [(1, 0)])) as robot:
    events = Events(robot)
    events.on_cell(slow)
    events.every(0.5, slow)
    print(robot.solve(flood_fill).outcome, len(ticked), min(ticked))
"""


def test_the_timer_steers_through_a_slow_callback_with_stack_to_spare(switch_on):
    pico = switch_on(maze=parse_maze("S G"))
    probe = Probe(pico)
    outcome, calls, fewest_ticks = pico.mpremote("exec", PROGRAM).split()
    probe.stop()
    assert outcome == "goal" and int(calls) > 2 and int(fewest_ticks) >= 5
    assert probe.stack_bytes < STACK_LIMIT_BYTES - SPARE_STACK_BYTES
