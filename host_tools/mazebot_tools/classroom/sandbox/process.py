"""One pupil's process, and the limits on it. Nothing that it says is trusted."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, suppress
from math import inf
from typing import Any, Self

import psutil

from mazebot_sim.errors import InputError
from mazebot_sim.mazes import Maze
from mazebot_tools.classroom.checks import UNREADABLE
from mazebot_tools.classroom.performing import Json, Referee
from mazebot_tools.classroom.sandbox import guest
from mazebot_tools.classroom.sandbox.building import DENO_SETTINGS, Command

PLAIN_PYTHON = Command([sys.executable, "-m", guest.__name__])  # which is no sandbox
MOST_MEMORY_BYTES = 1_000_000_000
LONGEST_MESSAGE = 30_000_000
MOST_MOVES = 1_000_000
START_S = 60.0
WAITING = 5  # a program that only waits is given this many times its limit, by the clock
WATCH_S = 0.05


class Process:
    """It starts with the first run, and ends with the `with`."""

    def __init__(self, command: Command, limit_s: float, given_up: threading.Event) -> None:
        """`limit_s` is the processor's time for one run, so a busy computer changes no mark."""
        self._command, self._limit_s, self._given_up = command, limit_s, given_up
        self._tidying = ExitStack()
        self._child: psutil.Popen | None = None
        self._deadlines = (START_S, time.monotonic() + WAITING * START_S)  # processor, clock
        self._why_ended = "The program ended Python itself, so it could not be marked."

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._tidying.close()

    def perform(self, job: Json, maze: Maze) -> object:
        """On the grid the maze stays here, and the path is the one that was seen from here."""
        child, referee = self._child or self._start(), Referee(maze)
        try:
            self._deadlines = (
                _seconds_used(child) + self._limit_s,
                time.monotonic() + WAITING * self._limit_s,
            )
            heard = self._exchange(job if job["robot"] else job | {"maze": None})
            while "go" in heard and len(referee.path) <= MOST_MOVES:
                heard = self._exchange(referee.go(heard["go"]))
            return heard["evidence"] | ({} if job["robot"] else {"path": referee.path})
        except (EOFError, OSError, psutil.Error):
            words = self._why_ended
        except (ValueError, LookupError, TypeError, RecursionError):
            words = UNREADABLE
        finally:
            self._deadlines = inf, inf
        return {"ending": "limit", "words": words, "path": referee.path}

    def _start(self) -> psutil.Popen:
        folder = self._tidying.enter_context(
            tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        )
        settings = DENO_SETTINGS | {"DENO_DIR": folder}
        settings |= {name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ}
        if self._command == PLAIN_PYTHON:
            settings["PYTHONPATH"] = os.pathsep.join(
                os.path.abspath(path) for path in sys.path if path
            )
        pipe = subprocess.PIPE
        child = self._child = psutil.Popen(
            self._command.words,
            cwd=self._command.folder or folder,
            env=settings,
            stdin=pipe,
            stdout=pipe,
            stderr=subprocess.STDOUT,
        )
        self._tidying.callback(self._close, child)
        threading.Thread(target=self._watch, args=(child,), daemon=True).start()
        if (first := child.stdout.readline()).strip() != b'{"ready": true}':
            _kill(child)
            said = (first + child.stdout.read(2000)).decode(errors="replace")
            raise InputError(f"The sandbox did not start. {said}".strip())
        return child

    def _exchange(self, message: object) -> Any:
        assert self._child
        self._child.stdin.write(json.dumps(message).encode() + b"\n")
        self._child.stdin.flush()
        line = self._child.stdout.readline(LONGEST_MESSAGE)
        if not line.startswith(b"{"):  # such as Deno's last words
            raise EOFError
        return json.loads(line)

    def _watch(self, child: psutil.Popen) -> None:
        with suppress(psutil.Error):
            while child.is_running() and not self._given_up.wait(WATCH_S):
                processor_s, clock_s = self._deadlines
                if _seconds_used(child) > processor_s or time.monotonic() > clock_s:
                    limit = f"{self._limit_s:g} s"
                    self._why_ended = f"The program was still running at the time limit, {limit}."
                    break
                if child.memory_info().rss > MOST_MEMORY_BYTES:
                    self._why_ended = "The program has filled the memory."
                    break
            _kill(child)

    def _close(self, child: psutil.Popen) -> None:
        _kill(child)
        with suppress(OSError), child:  # which closes the pipes, and waits
            pass


def _seconds_used(child: psutil.Popen) -> float:
    return sum(child.cpu_times()[:2])


def _kill(child: psutil.Popen) -> None:
    with suppress(psutil.Error):
        for process in (*child.children(recursive=True), child):
            process.kill()
