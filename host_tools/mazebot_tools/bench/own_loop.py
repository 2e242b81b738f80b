"""The rate of an owner's loop that steers and plots, on an emulated Pico with stock MicroPython."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from statistics import fmean, quantiles

from mazebot_sim import load_maze, simulate
from mazebot_sim.levels.chip.probe import Probe
from mazebot_sim.levels.chip.setup import prepare
from mazebot_sim.programs.named import find_program
from mazebot_sim.running.parallel import in_parallel
from mazebot_tools.bench import Figure, Options
from mazebot_tools.bench._chip_run import LONGEST_RUN_WALL_S, deployed_pico

PLOT = "storage.drawings.Drawings.plot"
SECONDS = 4  # the first corridor of `garden`, in which the loop is all that runs
WORLDS = ("typical", "rough", "home")

# For a robot with one sensor. It holds its heading by the pose.
HOLD_HEADING = f"""
from mazebot.board import open_robot
from mazebot.own_loop import OwnLoop

with open_robot() as robot, OwnLoop(robot) as loop:
    for dt in loop.ticks({SECONDS}):
        speed = min(150, (loop.range_mm() or 500) - 60)
        heading = robot.pose[2]
        loop.set_speeds(speed + 5 * heading, speed - 5 * heading)
        loop.plot("heading", heading)
"""


def measure(options: Options) -> Iterator[Figure]:
    if boards := [board for board in ("pico", "pico-mouse") if options.wants(board)]:
        prepare(False)
    for figures in in_parallel(partial(_rate_figures, options.seed), boards):
        yield from figures
    seeds = range(options.seed, options.seed + options.count(50, 4))
    for world in WORLDS:
        if options.wants(name := f"wall_follower, {world}: through garden untouched"):
            arrived = list(in_parallel(partial(_follows_the_wall, world), seeds))
            yield Figure(name, 100 * fmean(arrived), "%")


def _follows_the_wall(world: str, seed: int) -> bool:
    return simulate("garden", board="pico-mouse", script="wall_follower", world=world, seed=seed).ok


def _rate_figures(seed: int, board: str) -> list[Figure]:
    follower = find_program("wall_follower").read_text("utf-8")
    assert "ticks(120)" in follower
    program = (
        HOLD_HEADING if board == "pico" else follower.replace("ticks(120)", f"ticks({SECONDS})")
    )
    with deployed_pico(board, load_maze("garden"), seed) as pico:
        probe = Probe(pico)
        pico.mpremote("exec", program, timeout_s=LONGEST_RUN_WALL_S)
        probe.stop()
        plots = probe.calls(PLOT)  # one in each pass
    gaps_ms = [1000 * (later.start_s - plot.start_s) for plot, later in pairwise(plots)]
    return [
        Figure(f"{board}: passes a second", round(1000 / fmean(gaps_ms)), at_least=100),
        Figure(f"{board}: gap between passes, 90th percentile", quantiles(gaps_ms, n=10)[-1], "ms"),
        Figure(f"{board}: longest gap between passes", max(gaps_ms), "ms"),
        Figure(f"{board}: one plot, mean", 1000 * fmean(plot.seconds for plot in plots), "ms"),
    ]
