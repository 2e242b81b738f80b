"""The replay page's size, and how full a board's log gets, on whole contest runs."""

from collections.abc import Iterator

from mazebot.storage import runlog
from mazebot_sim import Maze, simulate
from mazebot_sim.running.parallel import in_parallel
from mazebot_tools.bench import Figure, Options
from mazebot_tools.replay.page import render_page
from mazebot_tools.replay.scene import scene_of_run

MAZES = 12
BOARD_DECISIONS = 1750  # what a board's log is sure to keep


def measure(options: Options) -> Iterator[Figure]:
    mazes = options.contest_mazes()
    count = 2 if options.quick else MAZES
    chosen = mazes[:: max(1, len(mazes) // count)][:count]
    runs = list(in_parallel(_contest_run, [(maze, options.seed) for maze in chosen]))
    whole, seconds, sizes, decisions = zip(*runs, strict=True)
    yield Figure(f"of {len(runs)} runs, those with a search and a fast run", sum(whole), at_least=1)
    yield Figure("longest run", max(seconds), "s")
    yield Figure("largest page", max(sizes) / 1e6, "MB", at_most=3)
    yield Figure("most decisions in one log", max(decisions), at_most=BOARD_DECISIONS)


def _contest_run(job: tuple[Maze, int]) -> tuple[bool, float, int, int]:
    maze, seed = job
    run = simulate(maze, "explore", board="pico-mouse", seed=seed, fast_run=True)
    scene = scene_of_run(run)
    decisions = sum(event.kind < runlog.TARGETS for event in scene.log.events)
    size = len(render_page(scene).encode())
    return run.fast_time_s is not None, scene.log.duration_s, size, decisions
