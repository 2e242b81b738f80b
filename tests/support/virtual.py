"""A virtual robot that runs in a thread, so that a test can see the true world behind it."""

import io
import os
import subprocess
import sys
import threading
import time
from contextlib import closing
from functools import cache
from unittest.mock import patch

import pytest

from mazebot_sim.levels.image import library_files, settings_files, startup_files
from mazebot_sim.levels.virtual.board import VirtualBoard
from mazebot_sim.levels.virtual.console import Console
from mazebot_sim.levels.virtual.files import preinstall
from mazebot_sim.levels.virtual.robot import VirtualRobot
from mazebot_sim.mazes import load_maze
from mazebot_sim.profiles import load_profile
from mazebot_sim.world import World
from mazebot_sim.world.processor import Processor
from mazebot_tools import cli
from mazebot_tools.link import BoardFiles, connect

PATIENCE_S = 120  # only ever used up by a test that is failing
# The firmware times its collections by the free heap, which a few dead objects can change.
STEADY_HEAP = """
import gc, sys
unclaimed = sys.modules["esp32"].idf_heap_info(4)[-1][2] if sys.platform == "esp32" else 0
class Steady:
    collect, mem_alloc, threshold = gc.collect, gc.mem_alloc, gc.threshold
    mem_free = lambda: 100_000 + unclaimed
sys.modules["gc"] = Steady
"""


class Rig:
    """`port` and `device` are what --port takes. `runs` holds each run's true path and contacts."""

    def __init__(
        self,
        maze="mat",
        board="pico",
        world="typical",
        seed=0,
        faults=(),
        deployed=True,
        files=None,
        repeatable=False,
        **options,
    ):
        """`maze` is a name or a Maze, `board` a name or a profile. `files` are put on it first."""
        maze = load_maze(maze) if isinstance(maze, str) else maze
        profile = load_profile(board) if isinstance(board, str) else board
        self.world = World(maze, profile, world, seed, faults)
        self.runs, self.said = [], []
        robot = VirtualRobot(self.world, report=self.runs.append, say=self.said.append, **options)
        self.board, self.port, self.device = robot.board, robot.port.url, robot.port.device
        # A board can lose a Ctrl-C that lands in a callback. That must not befall a test by chance.
        robot.board.brief_callback_s = 0.1

        if deployed:
            os.pwrite(robot.board._disk.fileno(), flash_with_library(robot.board.fat), 0)
            files = settings_files(profile, maze.told) | startup_files() | (files or {})
        if files:
            preinstall(robot.board, files)

        if repeatable:
            make_repeatable(robot)
        self._listening, self._controls = os.pipe()
        robot.obey(self._listening)
        self._thread = threading.Thread(target=robot.serve, daemon=True)
        self._thread.start()

    def control(self, line):
        """button, hold, place or reset."""
        os.write(self._controls, line.encode() + b"\n")

    def mpremote(self, *words, status=0):
        """Run the real mpremote, and return what it printed."""
        command = [sys.executable, "-m", "mpremote", "connect", self.port, *map(str, words)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_S)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    def read(self, path):
        with connect(self.port) as link:
            return BoardFiles(link).read(path)

    @property
    def driven(self):
        return any(self.world.duties)

    def close(self):
        self.control("quit")
        self._thread.join(PATIENCE_S)
        os.close(self._controls)
        os.close(self._listening)


def make_repeatable(robot):
    """The same commands then give the same run, however long this computer takes between them.

    Otherwise the time that passes meanwhile decides which noise a run meets, and a test of how
    well the robot drives is a new draw each time. The price: no main.py, and no Ctrl-C.
    """
    board, run, reset = robot.board, robot.board.run, robot.board.reset

    def reset_with_a_steady_heap(hard):
        reset(hard)
        assert not run(f"exec({STEADY_HEAP!r}, {{}})")

    board.reset = reset_with_a_steady_heap
    board.prompt_takes_time = False
    board.run = lambda source, name, *mode: "" if name == "main.py" else run(source, name, *mode)
    robot.port.take_interrupt = lambda: False


@cache
def flash_with_library(fat):
    """One spare board is given it file by file. Those under test get a copy of that one's flash."""
    world = World(load_maze("mat"), load_profile("pololu-3pi" if fat else "pico"))
    with closing(VirtualBoard(Processor(world), Console(print))) as board:
        preinstall(board, library_files(board.architecture))
        flash = board._disk.fileno()
        return os.pread(flash, os.fstat(flash).st_size, 0)


def mazebot(*words, typed=""):
    """Run the command in this process, and return its exit status."""
    with (
        patch.multiple(sys, argv=["mazebot", *map(str, words)], stdin=io.StringIO(typed)),
        pytest.raises(SystemExit) as end,
    ):
        cli.main()
    return end.value.code


def wait_until(condition):
    give_up_s = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < give_up_s, "it never happened"
        time.sleep(0.002)
