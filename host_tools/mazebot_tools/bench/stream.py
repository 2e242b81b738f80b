"""What recording, streaming and a plot add to a tick, on the emulated Pico."""

from collections.abc import Iterator
from statistics import mean

from mazebot_sim.levels.chip.files import flash_with
from mazebot_sim.levels.chip.pico import Pico
from mazebot_sim.levels.image import library_files, settings_files
from mazebot_sim.mazes import load_maze
from mazebot_sim.profiles import load_profile
from mazebot_sim.world import World
from mazebot_tools.bench import Figure, Options
from mazebot_tools.link import Link, connect
from mazebot_tools.replay import receiver

# The log's share of a mouse's tick, with nothing else running.
PROGRAM = """
import gc, time
from mazebot.board import read_setting
from mazebot.drivers.clock import Clock
from mazebot.maze.outline import Outline
from mazebot.storage.drawings import Drawings
from mazebot.storage.runlog import RunLog

def measure(ticks):
    outline = Outline.from_dict(read_setting("outline.json"))
    log = RunLog(Clock(False), outline, read_setting("profile.json"))
    plot, counts, duties, ranges = Drawings(log).plot, [0, 0], [400, 400], [90, 90, 90]
    times = []
    gc.collect()
    for tick in range(ticks):
        began = time.ticks_us()
        log.tick(began, counts, 1.5, duties)
        log.ranged(tick % 3, 90)
        traced = time.ticks_us()
        if log.due():
            log.sample(90.0, 90.0, 1.5, 300.0, ranges, 0.4, 0.4)
        sampled = time.ticks_us()
        plot("error", 1.5)
        now = time.ticks_us()
        spans = (traced, began), (sampled, began), (now, sampled)
        times.append([time.ticks_diff(*span) for span in spans])
        time.sleep_us(10_000 - time.ticks_diff(time.ticks_us(), began))
    return times
"""


def measure(options: Options) -> Iterator[Figure]:
    maze, profile, ticks = load_maze("garden"), load_profile("pico-mouse"), options.count(150, 80)
    flash = flash_with(library_files("armv6m") | settings_files(profile, maze.outline))
    with Pico(World(maze, profile), profile, flash) as pico, connect(pico.port, False) as link:
        link.exec(PROGRAM)
        plain = _milliseconds(link, ticks)
        link.exec(receiver.START)
        streamed = _milliseconds(link, ticks)
    yield Figure("the trace, in a tick: mean", mean(plain[0]), "ms")
    yield Figure("the whole log, in a tick: mean", mean(plain[1]), "ms")
    yield Figure("a plot: mean", mean(plain[2]), "ms")
    added = mean(streamed[1]) - mean(plain[1])
    yield Figure("streaming adds to a tick: mean", added, "ms", at_most=0.5)
    yield Figure("the trace with streaming: longest", max(streamed[0]), "ms")


def _milliseconds(link: Link, ticks: int) -> list[list[float]]:
    listener = receiver.Receiver()
    code = f"times = None\ntimes = measure({ticks})\n{receiver.STOP}"
    link.exec(code, echo=lambda text: listener.feed(text, link.type))
    link.type(b"\x03")
    return [[us / 1000 for us in column] for column in zip(*link.eval("times"), strict=True)]
