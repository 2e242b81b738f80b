"""Loop timing, planning and memory of real MicroPython on an emulated Pico's clock."""

from bisect import bisect
from collections.abc import Iterator
from functools import partial
from itertools import pairwise, product
from statistics import fmean, linear_regression, median, quantiles

from mazebot_sim.levels.chip.probe import STACK_LIMIT_BYTES
from mazebot_sim.levels.chip.setup import prepare
from mazebot_sim.mazes import Maze, load_maze
from mazebot_sim.running.parallel import in_parallel
from mazebot_tools.bench import Figure, Options
from mazebot_tools.bench._chip_planning import planning_figures
from mazebot_tools.bench._chip_run import (
    CLAIM,
    DEFAULT_MHZ,
    RACERS,
    RATED_MHZ,
    SOLVERS,
    Recording,
    deployed_pico,
    record_run,
)

QUICK_RUN_S = 12
PLANNING_MAZES = 12
QUICK_PLANNING_MAZES = 2


def measure(options: Options) -> Iterator[Figure]:
    jobs = [
        job
        for job in product(SOLVERS, (False, True), (RATED_MHZ, DEFAULT_MHZ))
        if options.wants(_name(*job))
    ]
    for frozen in {frozen for _, frozen, _ in jobs}:
        prepare(frozen)  # once, rather than in each worker
    for figures in in_parallel(partial(_measure_board, options), jobs):
        yield from figures


def _name(board: str, frozen: bool, mhz: int) -> str:
    return f"{board}, {'image' if frozen else 'stock'}, {mhz} MHz"


def _measure_board(options: Options, job: tuple[str, bool, int]) -> list[Figure]:
    """The slower clock is only for comparison, so it has short runs and no targets."""
    (board, frozen, mhz), mazes = job, options.contest_mazes()
    is_short = options.quick or mhz == DEFAULT_MHZ
    limit_s = QUICK_RUN_S if is_short else None
    maze = mazes[0] if board in RACERS else load_maze("mat")
    with deployed_pico(board, maze, options.seed, False, frozen, mhz) as pico:
        run = record_run(pico, limit_s)._replace(board=_name(*job))
        figures = list(run_figures(run, frozen))
        if not is_short:
            figures += _outcome_figures(run.board, run, maze)
        if job == ("pico", False, RATED_MHZ):
            count = QUICK_PLANNING_MAZES if options.quick else PLANNING_MAZES
            figures += planning_figures(pico, mazes[:count])
    if mhz == DEFAULT_MHZ:
        return [Figure(each.name, each.value, each.unit) for each in figures]
    if board in RACERS:  # calibrated, since only then does it take diagonals
        with deployed_pico(board, maze, options.seed, True, frozen) as pico:
            run = record_run(pico, limit_s, knows_map=True)
            run = run._replace(board=f"{_name(*job)}, racing on a known map")
            figures += run_figures(run, frozen)
            figures.append(Figure(f"{run.board}: planning", run.planning_s, "s", at_most=2))
            if not is_short:
                figures += _outcome_figures(run.board, run, maze)
    return figures


def run_figures(run: Recording, frozen: bool = False) -> Iterator[Figure]:
    def figure(name: str, value: float, unit: str, at_most: float | None = None) -> Figure:
        return Figure(f"{run.board}: {name}", value, unit, at_most=at_most)

    most_gap_ms, least_rate, most_heap_kb = (
        (10, 200, 60) if frozen else (None, 100, 130 if "mouse" in run.board else 110)
    )
    ticks_ms = [1000 * tick.seconds for tick in run.ticks]
    yield figure("ticks while moving", len(ticks_ms), "")
    yield figure("tick with its sensing, mean", fmean(ticks_ms), "ms")
    yield figure("tick with its sensing, 99th percentile", _p99(ticks_ms), "ms", 5 if frozen else 9)
    steering_ms = [1000 * tick.steering_s for tick in run.ticks]
    yield figure("tick until the motors are set, 99th percentile", _p99(steering_ms), "ms")
    longest_gap_s = max(tick.gap_s for tick in run.ticks)
    yield figure(
        "longest gap between ticks while moving", 1000 * longest_gap_s, "ms", at_most=most_gap_ms
    )
    rate = 1 / fmean(tick.gap_s for tick in run.ticks)
    yield Figure(f"{run.board}: ticks a second while moving", rate, "", at_least=least_rate)

    collections = run.probe.collections
    yield figure("a collection, median", 1000 * median(each.seconds for each in collections), "ms")
    yield figure(
        "ticks that a collection fell in", 100 * fmean(tick.collected for tick in run.ticks), "%"
    )
    yield figure("garbage, a tick", _garbage_bytes(run) / 1000, "kB")
    # The firmware finds how much room it has by filling it for a moment.
    claims = run.probe.calls(CLAIM)
    live_bytes = max(
        each.live_bytes
        for each in collections
        if not any(claim.start_s - 0.002 <= each.start_s <= claim.end_s for claim in claims)
    )
    yield figure(
        "live heap, most after any collection", live_bytes / 1000, "kB", at_most=most_heap_kb
    )
    yield figure("deepest stack", run.probe.stack_bytes, "bytes", at_most=STACK_LIMIT_BYTES)

    # The simulator charges for the bus and for pauses separately.
    plain = [tick for tick in run.ticks if not tick.collected]
    sample_ms, tick_ms = linear_regression(
        [tick.samples for tick in plain], [1000 * (tick.seconds - tick.bus_s) for tick in plain]
    )
    starts_s = [each.start_s for each in collections]
    pauses = sum(
        bisect(starts_s, tick.start_s + tick.gap_s) - bisect(starts_s, tick.start_s)
        for tick in run.ticks
    )
    yield figure("ticks to a collection", len(run.ticks) / max(pauses, 1), "")
    yield figure("to charge for a tick", tick_ms, "ms")
    yield figure("to charge for a range sample", sample_ms, "ms")


def _outcome_figures(board: str, run: Recording, maze: Maze) -> Iterator[Figure]:
    arrived = set(run.outcomes) == {"goal"} and run.trail.path[-1] in maze.outline.goals
    yield Figure(f"{board}: reached the goal", int(arrived), at_least=1)
    yield Figure(f"{board}: contacts", run.trail.contacts, at_most=0)


def _garbage_bytes(run: Recording) -> float:
    """The median over the spans between collections, as some of them take in a rest."""
    starts_s, per_tick = [tick.start_s for tick in run.ticks], []
    for earlier, later in pairwise(run.probe.collections):
        if ticks := bisect(starts_s, later.start_s) - bisect(starts_s, earlier.start_s):
            per_tick.append((later.found_bytes - earlier.live_bytes) / ticks)
    return median(per_tick or [0.0])  # the image may not collect twice in a short run


def _p99(values: list[float]) -> float:
    return quantiles(values, n=100)[-1]
