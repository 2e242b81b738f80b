"""The PC's end of `mazebot.storage.stream`: takes a run's log out of what a board prints."""

import binascii
import json
import re
import struct
from collections.abc import Callable
from contextlib import suppress

from mazebot.storage import record, runlog
from mazebot.storage.logbuffer import PAGE_HEAD
from mazebot.storage.stream import BEGIN, CHANGES, DATA, EVENT, PAGE, PING, SLOT

ANSWER = b" "

# Run on the board, before and after a program. Without the firmware there is nothing to stream.
START = """
try:
    __import__("mazebot.storage.stream").storage.stream.start()
except ImportError:
    pass
"""
STOP = "getattr(__import__('sys').modules.get('mazebot.storage.stream'), 'stop', int)()"

_LINE = re.compile(f"([{DATA}{PING}])([A-Za-z0-9+/=]{{0,60}})\r?(\n|\\Z)")
_HEAD = struct.Struct("<BH")


class Receiver:
    def __init__(self) -> None:
        self._partial_line = ""
        self._messages = bytearray()
        self._forget({})

    def feed(self, text: str, answer: Callable[[bytes], object] = bytes) -> str:
        """Returns what the program itself printed. `answer` writes to the board."""
        text, self._partial_line = self._partial_line + text, ""
        return _LINE.sub(lambda line: self._take_line(line, answer), text)

    def log(self, unfinished_reason: str | None = None) -> bytes | None:
        """The latest run so far, as a log file. If it has not ended, that may be given as why."""
        if not self._header:
            return None
        events, trace = self._events[:], b"".join(self._pages.values())
        late = b"".join(event for _, event in events)
        end_ms = max(self._latest_ms, self._header["end_ms"])
        phases = self._header["phases"]
        if unfinished_reason and phases and "outcome" not in phases[-1]:
            ending = {"end_ms": end_ms, "outcome": "stopped", "reason": unfinished_reason}
            phases = [*phases[:-1], phases[-1] | ending]
        header = self._header | {"end_ms": end_ms, "phases": phases, "event_bytes": 0}
        header |= {"late_bytes": len(late), "late_ms": [ms for ms, _ in events]}
        header["trace_bytes"] = len(trace)
        slot_bytes = struct.calcsize(runlog.SAMPLE_FORMAT) + 2 * len(header["profile"]["range"])
        slots = b"".join(slot.ljust(slot_bytes, b"\0") for slot in self._slots[::-1])
        contents = [json.dumps(header).encode(), b"\n", late, trace, slots]
        return b"".join(record.wrap(record.LOG, contents))

    def _forget(self, header: dict) -> None:
        self._header = header
        self._pages: dict[int, bytes] = {}
        self._events: list[tuple[int, bytes]] = []
        self._slots: list[bytes] = []
        self._latest_ms = 0

    def _take_line(self, line: re.Match[str], answer: Callable[[bytes], object]) -> str:
        if not line[3]:
            self._partial_line = line[0]
        elif line[1] == PING:
            answer(ANSWER)
        else:
            # Noise on the line may spoil the log, but must not end the run.
            with suppress(ValueError, LookupError, TypeError, struct.error):
                self._messages += binascii.a2b_base64(line[2])
                self._take_messages()
        return ""

    def _take_messages(self) -> None:
        while len(self._messages) >= _HEAD.size:
            kind, length = _HEAD.unpack_from(self._messages)
            if len(self._messages) < _HEAD.size + length:
                return
            message = bytes(self._messages[_HEAD.size : _HEAD.size + length])
            del self._messages[: _HEAD.size + length]
            if kind == BEGIN:
                self._forget(json.loads(message))
            elif kind == CHANGES and self._header:
                self._header = self._header | json.loads(message)
            elif kind == PAGE:  # the last may come again, with more on it
                self._pages[struct.unpack_from(PAGE_HEAD, message)[1]] = message
            elif kind in (EVENT, SLOT):
                (stamp,) = struct.unpack_from("<I", message)
                time_ms = stamp if kind == EVENT else stamp >> 4
                self._latest_ms = max(self._latest_ms, time_ms)
                if kind == EVENT:
                    self._events.append((time_ms, message[4:]))
                else:
                    self._slots.append(message)
