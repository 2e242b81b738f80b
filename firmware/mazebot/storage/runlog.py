"""A record of one run, in a buffer of fixed size. docs/formats.md describes the format.

Samples of what the robot believes have a fifth of it. The trace of its inputs and outputs has
the rest, and gives up pages to events: decisions (moves, walls, marks) and notes (targets,
routes, drawings). Notes may take an eighth, after which only the latest of each is kept.
"""

import json
import struct

from mazebot import VERSION
from mazebot.compiler import const
from mazebot.mouse import Watcher
from mazebot.storage.logbuffer import PAGE_BYTES, Slots, Trace

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from mazebot.hal import Clock
    from mazebot.maze.map import Map
    from mazebot.maze.outline import Outline
    from mazebot.storage.record import Chunk

    Cell = tuple[int, int]

BOARD_BYTES = 12 * 1024
_SAMPLE_PERIOD_MS = const(40)
EVENT_TICK_MS = 10
HEADING_UNITS_PER_RAD = 10430.378  # 65536 to a turn

SEARCH = "search"
RETURN = "return"
FAST_RUN = "fast run"

# Kinds of event. Those from TARGETS on are followed by bytes of their own.
WAIT, MOVED, WALL, SENSED, MARK, TARGETS, ROUTE, DRAW, KNOWN_MAP = range(9)

# The low four bits of a slot's time stamp say what it holds.
SAMPLE_TAG = 1
FIRST_PLOT_TAG = 2
SAMPLE_FORMAT = "<IHHHHBB"  # stamp, x, y, heading, speed, left and right duty; ranges follow
_SAMPLE_BYTES = const(14)
PLOT_FORMAT = "<If"

MAX_PHASES = 24
_FAST_RUN_FAVOUR = const(2)  # a fast run keeps four times the samples, as much happens in it
_TOP_RANK = const(40)
_TRACE_PAGES = const(4)  # events never take these

listeners: "list[Callable[[RunLog], object]]" = []  # each is given every new log


class RunLog(Watcher):
    """Times count from its making. A timer may call it while the main program is in it."""

    def __init__(
        self,
        clock: "Clock",
        outline: "Outline",
        profile: dict,
        solver: str = "",
        size: int = BOARD_BYTES,
        calibration: "dict | None" = None,
    ) -> None:
        self.solver = solver
        self.saved_as = ""
        self.size = size
        self.slot_bytes = _SAMPLE_BYTES + 2 * len(profile["range"])
        self.plots: "list[str]" = []  # the names of the charts, in the order of their tags
        self.trace = trace = Trace(clock, profile, size * 4 // 5 // PAGE_BYTES)
        self.tick, self.ranged, self.battery = trace.tick, trace.ranged, trace.battery
        self.began_ms = trace.began_ms
        self.clock = clock
        self._outline = outline
        self._profile = profile
        self._calibration = calibration
        self._sample = bytearray(self.slot_bytes)  # the latest is kept
        self._slots = Slots(size // 5 // (self.slot_bytes + 1), self.slot_bytes)
        self._events: "list[bytearray]" = []  # pages
        self._event_bytes = 0
        self._event_room = (len(trace.spare) - _TRACE_PAGES) * PAGE_BYTES
        self._note_room = size // 8
        self._notes = {}  # (kind, name) -> its latest bytes
        self._late_notes = {}  # (kind, name) -> the time of a latest that is not in the buffer
        self._phases = []
        self._last_period = {}  # by tag
        self._left_out = {}  # what did not fit -> [since when, how many]
        self._event_ticks = 0
        self._due_ms = self._latest_ms = 0
        self._favour = 0
        self._waiting = []
        self._writing = False
        for listener in listeners:
            listener(self)

    def phase(self, name: str) -> None:
        """A part of the run begins: SEARCH, RETURN, FAST_RUN, or any other name."""
        self._favour = _FAST_RUN_FAVOUR if name == FAST_RUN else 0
        self._due_ms = 0
        if len(self._phases) == MAX_PHASES:
            self.leave_out("phases", self._phases.pop()["ms"])
        self._phases.append({"name": name, "ms": self.now_ms()})

    def end(self, outcome: str, reason: "str | None" = None) -> None:
        """How the present phase ended."""
        if not self._phases:
            self._phases.append({"name": SEARCH, "ms": 0})
        self._phases[-1].update({"end_ms": self.now_ms(), "outcome": outcome, "reason": reason})

    def due(self) -> bool:
        """Is it time for `sample`? Cheap enough to ask on every tick."""
        return self.clock.ticks_diff(self.clock.ticks_ms(), self.began_ms) >= self._due_ms

    def sample(
        self,
        x_mm: float,
        y_mm: float,
        heading_rad: float,
        speed_mm_s: float,
        ranges_mm: "Sequence[float]",
        left_duty: float,
        right_duty: float,
        age_ms: int = 0,
    ) -> None:
        """The robot's belief, `age_ms` ago. A range may be NO_TARGET; duty is -1 to 1."""
        now_ms = self.now_ms()
        doublings = self._slots.floor - self._favour - 1
        step_ms = _SAMPLE_PERIOD_MS << doublings if doublings > 0 else _SAMPLE_PERIOD_MS
        self._due_ms = now_ms - now_ms % step_ms + step_ms
        try:
            struct.pack_into(
                SAMPLE_FORMAT,
                self._sample,
                0,
                (now_ms - age_ms & 0x3FFFFFF if now_ms > age_ms else 0) << 4 | SAMPLE_TAG,
                round(x_mm) & 0xFFFF,
                round(y_mm) & 0xFFFF,
                int(heading_rad * HEADING_UNITS_PER_RAD) & 0xFFFF,
                int(speed_mm_s) & 0xFFFF,
                round(left_duty * 100) & 0xFF,
                round(right_duty * 100) & 0xFF,
            )
            offset = _SAMPLE_BYTES
            for range_mm in ranges_mm:
                struct.pack_into("<H", self._sample, offset, int(range_mm) & 0xFFFF)
                offset += 2
        except (ValueError, OverflowError):  # not a number: the log must never stop a run
            self.leave_out("samples", now_ms)
            return
        self.keep(self._sample, now_ms, self._favour)

    def moved(self, cell: "Cell", direction: int) -> None:
        self._decision(MOVED, cell, direction, 0)

    def wall(self, cell: "Cell", direction: int, state: int) -> None:
        self._decision(WALL, cell, direction, state)

    def sensed(self, cell: "Cell", direction: int, state: int) -> None:
        """The sensors decided about a wall, or changed their mind, whoever asked."""
        self._decision(SENSED, cell, direction, state)

    def mark(self, cell: "Cell", direction: int, count: int) -> None:
        self._decision(MARK, cell, direction, min(count, 3))

    def targets(self, cells: "Iterable[Cell]") -> None:
        self.note(TARGETS, "", _pack_cells(cells))

    def route(self, cells: "Iterable[Cell] | None") -> None:
        self.note(ROUTE, "", _pack_cells(cells or ()))

    def known_map(self, known: "Map") -> None:
        """The robot was given this map, or has loaded it."""
        self.note(KNOWN_MAP, "", known.to_bytes())

    def shrink(self) -> None:
        """Give most of the trace back to a heap that is short."""
        trace, keep = self.trace, 2 * _TRACE_PAGES
        self._event_room = min(self._event_room, _TRACE_PAGES * PAGE_BYTES)
        trace.pages = trace.pages[-keep:]
        trace.spare = trace.spare[: keep - len(trace.pages)]

    def header(self) -> dict:
        return {
            "firmware": VERSION,
            "solver": self.solver,
            "began_ms": self.began_ms,
            "end_ms": self._latest_ms,
            "phases": self._phases,
            "plots": self.plots,
            "left_out": self._left_out,
            "outline": self._outline.to_dict(),
            "profile": self._profile,
            "calibration": self._calibration,
        }

    def chunks(self) -> "list[Chunk]":
        """The log so far, as the pieces of a file. Recording can go on afterwards."""
        from mazebot.storage import record

        late: "list[Chunk]" = []
        for key in self._late_notes:
            late += [head(key[0], len(self._notes[key])), self._notes[key]]
        events = [
            memoryview(page)[: self._event_bytes - number * PAGE_BYTES]
            for number, page in enumerate(self._events)
        ]
        trace = [memoryview(page)[: page[0]] for page in self.trace.pages]
        header = self.header()
        header["late_ms"] = [self._late_notes[key] for key in self._late_notes]
        contents: "list[Chunk]" = [b"\n"]
        for name, part in (("event", events), ("late", late), ("trace", trace)):
            header[name + "_bytes"] = sum(len(chunk) for chunk in part)
            contents += part
        profile = header.pop("profile")
        heading = [b'{"profile":{'] + _members(profile) + [b"},"] + _members(header) + [b"}"]
        contents[:0] = heading
        return record.wrap(record.LOG, contents + [self._slots.used(), self._sample])

    def to_bytes(self) -> bytes:
        return b"".join(bytes(chunk) for chunk in self.chunks())

    def now_ms(self) -> int:
        self._latest_ms = self.clock.ticks_diff(self.clock.ticks_ms(), self.began_ms)
        return self._latest_ms

    def keep(self, slot: bytearray, now_ms: int, rank: int = 0) -> None:
        """It gains a rank for each doubling of the period in which it is the first of its tag."""
        tag, period = slot[0] & 15, now_ms // _SAMPLE_PERIOD_MS
        changed = period ^ self._last_period.get(tag, -1)
        self._last_period[tag] = period
        while changed > 0:
            rank += 1
            changed >>= 1
        self._slots.add(slot, _TOP_RANK if changed else rank + 1)

    def would_keep(self, tag: int, now_ms: int) -> bool:
        """Once the slots are full, only the first of a tag in each period has a chance."""
        return not self._slots.floor or self._last_period.get(tag) != now_ms // _SAMPLE_PERIOD_MS

    def note(self, kind: int, name: str, packed: "bytes | bytearray") -> None:
        key = (kind, name)
        if self._notes.get(key) == packed:
            return
        if len(packed) > 0xFFFF:  # only in the largest mazes that a PC can load
            self.leave_out("notes", self.now_ms())
            return
        self._notes[key] = packed
        size = 4 + len(packed)
        if size <= min(self._note_room, self._event_room):
            self._note_room -= size
            self._late_notes.pop(key, None)
            self.write(head(kind, len(packed)) + packed)
        else:
            if key in self._late_notes:
                self.leave_out("notes", self._late_notes[key])
            self._late_notes[key] = self.now_ms()

    def write(self, event: bytearray) -> None:
        """If this interrupts a write, it waits its turn."""
        self._waiting.append(event)
        if self._writing:
            return
        try:
            self._writing = True
            while self._waiting:
                event = self._waiting.pop(0)
                gap = self.now_ms() // EVENT_TICK_MS - self._event_ticks
                self._event_ticks += gap
                while gap > 0xFF:  # too long for its byte
                    self._append(head(WAIT, min(gap, 0xFFFF)))
                    gap -= min(gap, 0xFFFF)
                event[1] = gap
                self._append(event)
        finally:
            self._writing = False

    def _append(self, event: bytearray) -> None:
        if len(event) > self._event_room:
            self.leave_out("decisions", self._latest_ms)
            return
        self._event_room -= len(event)
        while event:
            at = self._event_bytes % PAGE_BYTES
            if not at:
                self._events.append(self.trace.take_page())
            part, event = event[: PAGE_BYTES - at], event[PAGE_BYTES - at :]
            self._events[-1][at : at + len(part)] = part
            self._event_bytes += len(part)

    def leave_out(self, what: str, since_ms: int) -> None:
        self._left_out.setdefault(what, [since_ms, 0])[1] += 1

    def _decision(self, kind: int, cell: "Cell", direction: int, value: int) -> None:
        first = kind << 4 | value << 2 | direction
        self.write(bytearray((first, 0, cell[0] & 0xFF, cell[1] & 0xFF)))


def head(kind: int, word: int) -> bytearray:
    return bytearray((kind << 4, 0, word & 0xFF, word >> 8))


def _members(table: dict) -> "list[bytes]":
    """As JSON, in small pieces: after a run, a small heap has no room for them in one."""
    return [
        (", " * (place > 0) + json.dumps({key: table[key]})[1:-1]).encode()
        for place, key in enumerate(table)
    ]


def _pack_cells(cells: "Iterable[Cell]") -> bytearray:
    packed = bytearray()
    for x, y in cells:
        packed.append(x & 0xFF)
        packed.append(y & 0xFF)
    return packed
