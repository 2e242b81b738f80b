"""A virtual board for one run, with no port and nobody watching."""

import codecs
import json
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from math import inf
from typing import Any

from mazebot_sim.levels.image import compile_module, library_files, settings_files
from mazebot_sim.levels.virtual.board import Reset, VirtualBoard
from mazebot_sim.levels.virtual.console import CTRL_C, Console
from mazebot_sim.levels.virtual.files import preinstall
from mazebot_sim.levels.virtual.interpreter import GUEST, InterpreterDied
from mazebot_sim.world import World
from mazebot_sim.world.processor import TICKS_PERIOD, Processor

LONGEST_REST_S = 60.0  # of a program that neither moves the robot nor ends
GRACE_S = 3.0  # from a Ctrl-C until the program is given up for lost
ON_BOARD = "__import__('_solo')"  # an import that leaves no name among the script's own


class Abandoned(Exception):
    """The board can tell us nothing more. The text says why."""


class SoloBoard:
    """A deployed board. What its programs print goes to `sys.stdout`."""

    def __init__(self, world: World, files: dict[str, bytes], job: dict[str, Any]) -> None:
        self.world = world
        self._files, self._job = files, job
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._console = Console(self._show)
        self._board = VirtualBoard(Processor(world), self._console)

    def start(self) -> None:
        board, world = self._board, self.world
        helper = compile_module(GUEST / "solo.py", "_solo.py", None)
        files = library_files(board.architecture) | {"/lib/_solo.mpy": helper}
        preinstall(board, files | settings_files(world.profile, world.maze.told) | self._files)
        board.reset(hard=True)
        self.ask("__import__('mazebot.full_math')")  # as boot.py would
        self.ask(f"{ON_BOARD}.begin({self._job!r})")

    def run(self, source: str, name: str = "<stdin>", longest_s: float = inf) -> str:
        """Returns any traceback. A program that outlasts a limit gets Ctrl-C."""
        world, began_s = self.world, self.world.now_s
        interrupted_s = None

        def watch() -> None:
            nonlocal interrupted_s
            rest_s = world.now_s - max(began_s, world.last_driven_s)
            if interrupted_s is None:
                if world.now_s - began_s > longest_s or rest_s > LONGEST_REST_S:
                    interrupted_s = world.now_s
                    self._console.received += CTRL_C
            elif world.now_s > interrupted_s + GRACE_S:
                raise Abandoned("The program never ended, and did not answer Ctrl-C.")

        self._board.watch = watch
        try:
            return self._board.run(source, name)
        except Reset as reset:
            if reset.hard:
                raise Abandoned("The program reset the board.") from None
            return ""  # it called sys.exit()
        except InterpreterDied:
            raise Abandoned("The program crashed MicroPython.") from None
        finally:
            self._board.watch = lambda: None
            self._console.received.clear()

    def ask(self, source: str) -> str:
        """Run code of our own, and return what it printed."""
        printed = bytearray()
        self._console.write = printed.extend
        traceback = self._board.run(source)
        self._console.write = self._show
        if traceback:
            raise Abandoned(f"The board raised {traceback.splitlines()[-1]}")
        return printed.decode()

    def report(self) -> tuple[dict[str, Any], bytes, float]:
        """What the board tells of its run, the log, and when that began on the world's clock."""
        now_s = self.world.now_s
        now_ms = self._board.processor.first_ms + int(now_s * 1000)
        lines = self.ask(f"{ON_BOARD}.run.tell()").splitlines()
        first = next(index for index, line in enumerate(lines) if line.startswith("{"))
        told = json.loads(lines[first])
        age_ms = 0 if told["began_ms"] is None else (now_ms - told["began_ms"]) % TICKS_PERIOD
        pieces = [line.partition(" ") for line in lines[first + 1 :]]

        def joined(name: str) -> bytes:
            return bytes.fromhex("".join(digits for owner, _, digits in pieces if owner == name))

        for name in {"solve", "fast_run"}.intersection(told):
            told[name]["map"] = joined(name)
        return told, joined("log"), now_s - age_ms / 1000

    def close(self) -> None:
        self._board.close()

    def _show(self, data: bytes) -> None:
        sys.stdout.write(self._decoder.decode(data.replace(b"\r\n", b"\n")))


@contextmanager
def solo_board(
    world: World, stored: dict[str, bytes], files: dict[str, bytes], **job: Any
) -> Iterator[SoloBoard]:
    """`stored` is the robot's own folder. `files` go by their full paths."""
    files = files | {f"/robot/{name}": data for name, data in stored.items()}
    with closing(SoloBoard(world, files, job | {"seed": world.seed})) as board:
        board.start()
        yield board
