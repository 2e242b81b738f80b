"""Sends each run's log to the PC as it grows, and stops the robot if the PC falls silent.

`mazebot run` and the classroom start it. docs/formats.md describes the protocol.
"""

import json
import select
import sys
from binascii import b2a_base64, crc32
from struct import pack

from mazebot.compiler import const
from mazebot.errors import Stopped
from mazebot.storage import runlog

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

DATA, PING = "\x1e", "\x1f"  # a line's first letter. The PC answers a ping with a space
BEGIN, CHANGES, PAGE, EVENT, SLOT = range(5)
SILENT = "The link to the computer went silent, so the robot stopped. Check the cable."

_LINE_BYTES = const(45)  # as text it fits a USB packet, and a tick at 115200 baud
_LINE_US = const(8000)
_PING_US = const(100_000)
_HOLD_US = const(350_000)  # without an answer, after which a write might have to wait
_SILENT_US = const(650_000)
_SAMPLE_MS = const(40)
_MOST_BYTES = const(2000)  # waiting to be sent. Beyond it, all but events is dropped

_current: "Stream | None" = None


def start() -> None:
    runlog.listeners[:] = [Stream]


def stop() -> None:
    """Call it before the REPL is given the port back."""
    runlog.listeners[:] = []
    if _current:
        _current.close()


class Stream:
    """It stands in for some of the log's methods, so a log that is not streamed pays nothing."""

    def __init__(self, log: "Any") -> None:
        global _current
        _current = self
        self._log, self._trace, self._clock = log, log.trace, log.clock
        self._keyboard = select.poll()
        self._keyboard.register(sys.stdin, select.POLLIN)
        self._outbox = bytearray()
        self._page = None
        self._notes = {}  # the checksum of each, as last sent
        self._due_ms = [0] * 16  # by a slot's tag
        self._charts = 0
        self._sent_us = self._clock.ticks_us()
        self._unpinged_us = self._unanswered_us = 0
        self._open = True
        self._tick, self._keep, self._write = log.tick, log.keep, log.write
        self._note, self._phase, self._end = log.note, log.phase, log.end
        log.tick, log.keep, log.write, log.due = self.tick, self.keep, self.write, self.due
        log.note, log.phase, log.end = self.note, self.phase, self.end
        self._post(BEGIN, json.dumps(log.header()).encode())
        self._flush()

    def tick(
        self,
        now_us: int,
        counts: "Sequence[int]",
        gyro_dps: "float | None",
        duties: "Sequence[int]",
    ) -> None:
        self._tick(now_us, counts, gyro_dps, duties)
        gap_us = self._clock.ticks_diff(now_us, self._sent_us)
        if 0 <= gap_us < _LINE_US or not self._open:
            return
        self._sent_us = now_us
        # A pause of our own is not the PC's silence. Each tick does one of these, to stay short.
        self._unpinged_us += gap_us if 0 < gap_us < _PING_US else _PING_US
        if self._unpinged_us >= _PING_US:
            self._listen()
        elif self._trace.page is not self._page:
            if len(self._outbox) < _MOST_BYTES:
                self._post_page()
            self._page = self._trace.page
        elif self._outbox and self._unanswered_us < _HOLD_US:
            self._send()

    def due(self) -> bool:
        return self._log.now_ms() >= self._due_ms[runlog.SAMPLE_TAG]

    def keep(self, slot: bytearray, now_ms: int, rank: int = 0) -> None:
        self._keep(slot, now_ms, rank)
        tag = slot[0] & 15
        if now_ms >= self._due_ms[tag]:
            self._due_ms[tag] = now_ms - now_ms % _SAMPLE_MS + _SAMPLE_MS
            if len(self._log.plots) != self._charts:
                self._post_changes()
            if len(self._outbox) < _MOST_BYTES // 2:
                self._post(SLOT, slot if tag == runlog.SAMPLE_TAG else slot[:8])

    def write(self, event: bytearray) -> None:
        self._write(event)
        if event[0] >> 4 < runlog.TARGETS and len(self._outbox) < 2 * _MOST_BYTES:
            self._post(EVENT, pack("<I", self._log.now_ms()) + event)

    def note(self, kind: int, name: str, packed: "bytes | bytearray") -> None:
        self._note(kind, name, packed)
        checksum, fits = crc32(packed), len(self._outbox) + len(packed) < _MOST_BYTES
        if fits and self._notes.get((kind, name)) != checksum:
            self._notes[kind, name] = checksum
            self._post(
                EVENT, pack("<I", self._log.now_ms()) + runlog.head(kind, len(packed)) + packed
            )

    def phase(self, name: str) -> None:
        self._phase(name)
        self._post_changes()

    def end(self, outcome: str, reason: "str | None" = None) -> None:
        """The robot is standing still, so there is time to send the rest."""
        self._end(outcome, reason)
        self._post_changes()
        self._flush()

    def close(self) -> None:
        self._flush()
        self._open = False

    def _listen(self) -> None:
        self._unanswered_us += self._unpinged_us
        self._unpinged_us = 0
        for _ in range(8):
            if not self._keyboard.poll(0):
                break
            sys.stdin.read(1)
            self._unanswered_us = 0
        if self._unanswered_us > _SILENT_US:
            self._open = False
            raise Stopped(SILENT)
        sys.stdout.write(PING + "\n")

    def _post(self, kind: int, message: "Any") -> None:
        if self._open:  # in one step, as a timer may post too
            self._outbox.extend(pack("<BH", kind, len(message)) + message)

    def _post_page(self) -> None:
        if self._page and self._trace.number:
            self._post(PAGE, self._page[: self._page[0]])

    def _post_changes(self) -> None:
        header = self._log.header()
        self._charts = len(header["plots"])
        changes = {key: header[key] for key in ("phases", "plots", "end_ms")}
        self._post(CHANGES, json.dumps(changes).encode())

    def _send(self) -> None:
        line = self._outbox[:_LINE_BYTES]
        self._outbox[: len(line)] = b""
        sys.stdout.write(DATA + b2a_base64(line).decode())  # pyright: ignore[reportArgumentType]

    def _flush(self) -> None:
        if self._open:
            if self._trace.page is not self._page:
                self._post_page()
                self._page = self._trace.page
            self._post_page()
            try:
                self._open = False  # to a timer's tick
                while self._outbox:
                    self._send()
            finally:
                self._open = True
