"""A user's program as a child process, which can neither hold us up nor outlive us."""

import os
import queue
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from contextlib import suppress
from typing import IO, Self

import psutil

from mazebot.mouse import SolverError

_LONGEST_LINE = 65_536  # bytes, and so much is read at once
_MOST_SHOWN = 200_000  # characters of what it logs
_POLL_S = 0.1
_EXIT_S = 1.0  # from closing its output to ending
_DYING_S = 10.0
_ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


class Child:
    """Use it in a `with` statement, which ends it and all that it started on every way out."""

    def __init__(self, command: str) -> None:
        self._command = command
        self._chunks: queue.Queue[bytes] = queue.Queue(maxsize=16)
        self._lines: deque[bytes] = deque()
        self._unfinished = b""
        self._shown = 0
        self._logged = ""  # the end of its standard error
        self._family: set[psutil.Process] = set()
        self._is_over = False

    def __enter__(self) -> Self:
        self._handlers = {}
        if threading.current_thread() is threading.main_thread():  # so that __exit__ is reached
            self._handlers = {each: signal.signal(each, _leave) for each in _ENDINGS}
        pipe = subprocess.PIPE
        self._process = process = subprocess.Popen(
            self._command,
            shell=True,  # the user's own command, as they would type it
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            bufsize=0,
            start_new_session=True,
        )
        assert process.stdin
        self._answers = process.stdin
        with suppress(AttributeError, OSError):  # not on Windows before Python 3.12
            os.set_blocking(self._answers.fileno(), False)
        self._logger = threading.Thread(target=self._read_log, args=[process.stderr], daemon=True)
        self._logger.start()
        threading.Thread(target=self._read_commands, args=[process.stdout], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._is_over = True
        self._kill()
        self._process.wait()
        # A kill is only a request: the process ends when it is next given the processor.
        deadline = time.monotonic() + _DYING_S
        while any(map(_is_alive, self._family)) and time.monotonic() < deadline:
            time.sleep(0.005)
        self._answers.close()
        self._logger.join(_EXIT_S)
        for each, handler in self._handlers.items():
            signal.signal(each, handler)

    def meet_family(self) -> None:
        """Note what it has started: one that leaves its group cannot be found once orphaned."""
        if self._process.returncode is None:
            with suppress(psutil.Error):
                self._family.update(psutil.Process(self._process.pid).children(recursive=True))

    def read_line(self, patience_s: float) -> str | None:
        """None once it has ended. Raises TimeoutError."""
        deadline = time.monotonic() + patience_s
        while not self._lines:
            if has_ended := self._process.poll() is not None:
                self._kill()  # what it started may hold the pipe open
            try:
                chunk = self._chunks.get(timeout=_EXIT_S if has_ended else _POLL_S)
            except queue.Empty:
                if has_ended:
                    return None
                chunk = None
                self.meet_family()
            if chunk == b"":
                return None
            *lines, self._unfinished = (self._unfinished + (chunk or b"")).split(b"\n")
            self._lines += lines
            if len(self._unfinished) > _LONGEST_LINE:
                raise SolverError("The program flooded its output, with no end to the line.")
            if not lines and time.monotonic() > deadline:
                raise TimeoutError
        return self._lines.popleft().decode(errors="replace").replace("\r", "")

    def answer(self, text: str) -> None:
        with suppress(OSError):  # if it has gone, the next read finds out
            if self._answers.write(f"{text}\n".encode()) is None:
                raise SolverError("The program flooded its output, and never read the answers.")

    def status(self) -> int | None:
        """Once its output has ended. None if it is still running."""
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_EXIT_S)
        self._logger.join(_EXIT_S)
        return self._process.returncode

    def last_words(self) -> str:
        """Java's exception is above its indented trace, and Python's below."""
        lines = [line for line in self._logged.splitlines() if line[:1].strip()]
        return lines[-1][:200] if lines else ""

    def show(self, text: str) -> None:
        """On our standard error, as mms has it in a pane."""
        if self._shown < _MOST_SHOWN:
            self._shown += len(text)
            cut = "\n[The rest of the program's output is left out.]\n"
            print(text, end=cut * (self._shown >= _MOST_SHOWN), file=sys.stderr, flush=True)

    def _kill(self) -> None:
        self.meet_family()
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        for member in self._family:
            with suppress(psutil.Error):
                member.kill()

    def _read_commands(self, pipe: IO[bytes]) -> None:
        with pipe:
            chunk = None
            while chunk != b"" and not self._is_over:
                chunk = pipe.read(_LONGEST_LINE)
                while not self._is_over:
                    with suppress(queue.Full):
                        self._chunks.put(chunk, timeout=_POLL_S)
                        break

    def _read_log(self, pipe: IO[bytes]) -> None:
        with pipe:
            while chunk := pipe.read(_LONGEST_LINE):
                text = chunk.decode(errors="replace")
                self._logged = (self._logged + text)[-_LONGEST_LINE:]
                self.show(text)


def _is_alive(process: psutil.Process) -> bool:
    """Not `psutil.wait_procs`: in a container, nothing may ever reap an orphan."""
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _leave(number: int, _: object) -> None:
    raise SystemExit(128 + number)
