"""The firmware's live heap on the 64-bit MicroPython, where objects are larger than on a board."""

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import closing, suppress

from mazebot_sim.levels.image import library_files, read_program, settings_files
from mazebot_sim.levels.virtual.board import HEAP_KB, VirtualBoard
from mazebot_sim.levels.virtual.console import Console
from mazebot_sim.levels.virtual.files import preinstall
from mazebot_sim.levels.virtual.interpreter import InterpreterDied
from mazebot_sim.mazes import Maze, load_maze
from mazebot_sim.paths import FIRMWARE
from mazebot_sim.profiles import load_profile
from mazebot_sim.running.parallel import in_parallel
from mazebot_sim.world import World
from mazebot_sim.world.processor import Processor
from mazebot_tools.bench import Figure, Options

PLAIN_ESP32_KB = 130  # the 160 kB that it has, less 30 for its owner's program
BOARDS = ("pico", "esp32", "pico-mouse")
WARM_UP_RUNS = 6  # by then the flash holds as many logs as it ever will
MORE_RUNS = 6

# Run before the baseline is taken, so that measuring is not counted.
PROBE = """
import gc

def live():
    gc.collect()
    return gc.mem_alloc()

def load():
    global open_robot, flood_fill
    from mazebot.board import open_robot
    from mazebot.solvers.flood import flood_fill
    open_robot().close()

def run():
    most = 0
    def watched(mouse):
        move = mouse.move
        def move_and_measure(direction):
            nonlocal most
            move(direction)
            most = max(most, live())
        mouse.move = move_and_measure
        flood_fill(mouse)
    with open_robot() as robot:
        result = robot.solve(watched)
        assert result.outcome == "goal", result
        return max(most, live())
"""


class Probe:
    def __init__(self, board: str, maze: Maze, seed: int) -> None:
        self._printed = bytearray()
        self.world = world = World(maze, load_profile(board), "typical", seed)
        self._board = VirtualBoard(Processor(world), Console(self._printed.extend))
        files = library_files(self._board.architecture)
        preinstall(self._board, files | settings_files(world.profile, maze.outline))
        self._board.reset(hard=True)
        self._board.run(PROBE)
        self._baseline_kb = 0.0
        self._baseline_kb = self.kb("live()")

    def kb(self, expression: str) -> float:
        """What the expression gives, less the virtual board's own share of the heap."""
        if traceback := self._board.run(f"print({expression})"):
            raise RuntimeError(traceback)
        return int(self._printed.split()[-1]) / 1000 - self._baseline_kb

    def close(self) -> None:
        self._board.close()


def measure(options: Options) -> Iterator[Figure]:
    maze = options.contest_mazes()[0]
    jobs = [(board, maze, options.seed) for board in BOARDS[: 1 if options.quick else None]]
    for figures in in_parallel(_measure_board, jobs):
        yield from figures

    seeds = range(options.seed, options.seed + (2 if options.quick else 10))
    solved = sum(in_parallel(_solves_the_mat, [(seed, PLAIN_ESP32_KB) for seed in seeds]))
    name = f"esp32: mats solved with a heap of {PLAIN_ESP32_KB} kB, of {len(seeds)}"
    yield Figure(name, solved, "runs", at_least=len(seeds))
    if not options.quick:
        sizes = range(100, HEAP_KB + 1, 5)
        enough = bisect_left(sizes, True, key=lambda kb: _solves_the_mat((options.seed, kb)))
        least_kb = sizes.start + enough * sizes.step
        yield Figure(
            "esp32: least heap that solves the mat", least_kb, "kB", at_most=PLAIN_ESP32_KB
        )


def _solves_the_mat(job: tuple[int, int]) -> bool:
    """By the demo, untouched, and with room left to save its map and its log."""
    seed, heap_kb = job
    maze, printed = load_maze("mat"), bytearray()
    world = World(maze, load_profile("esp32"), "typical", seed)
    with closing(VirtualBoard(Processor(world), Console(printed.extend), heap_kb=heap_kb)) as board:
        files = library_files(board.architecture) | settings_files(world.profile, maze.outline)
        preinstall(board, files)
        board.reset(hard=True)
        with suppress(InterpreterDied):
            board.run(read_program(FIRMWARE / "demos" / "flood_fill.py"))
    return printed.startswith(b"goal") and not world.trail.contacts


def _measure_board(job: tuple[str, Maze, int]) -> list[Figure]:
    board, maze, seed = job
    with closing(Probe(board, maze, seed)) as probe:
        loaded = probe.kb("load() or live()")
        peak = probe.kb("run()")

    after_each = []
    with closing(Probe(board, load_maze("ring"), seed)) as probe:
        probe.kb("load() or live()")
        for _ in range(WARM_UP_RUNS + MORE_RUNS):  # with no reset between them
            probe.world.place_at_start()
            probe.kb("run()")
            after_each.append(probe.kb("live()"))
    # The least of a few, since the collector sometimes keeps a dead object for a while.
    growth = min(after_each[-3:]) - min(after_each[WARM_UP_RUNS - 3 : WARM_UP_RUNS])
    return [
        Figure(f"{board}: after import", round(loaded, 1), "kB"),
        Figure(f"{board}: peak of a 16 x 16 flood fill", round(peak, 1), "kB"),
        Figure(f"{board}: growth over {MORE_RUNS} runs", round(growth, 2), "kB", at_most=0),
    ]
