"""A line in the terminal that says how a long job is going."""

import sys
import threading
import time
from collections.abc import Iterable, Iterator
from typing import Self, TypeVar

Item = TypeVar("Item")

_AFTER_S = 1.5  # a shorter job shows nothing
_EVERY_S = 0.5


class Progress:
    """For a `with` statement. It never touches standard output, where JSON may be going."""

    def __init__(self, doing: str) -> None:
        self.doing = doing
        self._ended = threading.Event()
        self._thread = threading.Thread(target=self._show, daemon=True)

    def __enter__(self) -> Self:
        self._terminal = sys.stderr
        if self._terminal.isatty():
            self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        if self._thread.is_alive():
            self._thread.join()

    def _show(self) -> None:
        began_s, line = time.monotonic(), ""
        while not self._ended.wait(_EVERY_S if line else _AFTER_S):
            line = f"{self.doing}, {time.monotonic() - began_s:.0f} s".ljust(len(line))
            print(line, end="\r", file=self._terminal, flush=True)
        print(" " * len(line), end="\r" * bool(line), file=self._terminal, flush=True)


def counting_runs(items: Iterable[Item], count: int) -> Iterator[Item]:
    with Progress("Running") as progress:
        for done, item in enumerate(items, 1):
            progress.doing = f"Running: {done} of {count} done"
            yield item
