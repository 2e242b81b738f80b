"""Reads the run logs that `mazebot.storage.runlog` writes, on a robot or in the simulator."""

import json
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import isfinite
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import AliasChoices, BaseModel, Field, FiniteFloat

from mazebot.maze.map import Map
from mazebot.maze.outline import Outline
from mazebot.storage import record, runlog
from mazebot.storage.drawings import MAX_LAYERS, MAX_PLOTS
from mazebot_sim.errors import InputError

MAX_FILE_BYTES = 16_000_000
MAX_SIDE_CELLS = 256  # a log gives a byte to each of a cell's x and y

Cell = tuple[int, int]
Ms = Annotated[int, Field(gt=-(2**30), lt=2**30)]  # as far as a board's ticks go
Mm = Annotated[float, Field(ge=-10_000, le=10_000)]
Size = Annotated[float, Field(gt=0, le=10_000)]
Side = Annotated[int, Field(le=MAX_SIDE_CELLS)]

ON_KNOWN_MAP = (runlog.RETURN, runlog.FAST_RUN)  # phases that follow a route, and flood nothing

EVENT_NAMES = {
    runlog.MOVED: "moved",
    runlog.WALL: "wall",
    runlog.SENSED: "sensed",
    runlog.MARK: "mark",
    runlog.TARGETS: "targets",
    runlog.ROUTE: "route",
    runlog.DRAW: "draw",
    runlog.KNOWN_MAP: "map",
}


class Mount(BaseModel):
    name: str
    chip: str
    forward_mm: Mm
    left_mm: Mm
    angle_deg: FiniteFloat


class Body(BaseModel):
    diameter_mm: Size
    wheel_diameter_mm: Size
    track_mm: Size
    width_mm: Size | None = None  # with the next two, a rectangle that the circle trims
    front_mm: Mm | None = None
    rear_mm: Mm | None = None
    wheelbase_mm: Size | None = None  # between the axles, if there are two


class Robot(BaseModel):
    name: str
    body: Body
    range: list[Mount]


class Phase(BaseModel):
    name: str
    ms: Ms
    end_ms: Ms | None = None
    outcome: str | None = None
    reason: str | None = None


class SavedOutline(BaseModel):
    version: int
    width: Side
    height: Side
    start: Cell
    facing: int
    goals: list[Cell]
    blocks: bool
    cell_mm: Annotated[int | float, Field(ge=1, le=10_000)]
    wall_mm: Annotated[int | float, Field(gt=0, le=10_000)] | None = None
    seeks: str | None = None
    gaps: list[tuple[int, int, int]] = []


class Header(BaseModel):
    outline: SavedOutline
    robot: Robot = Field(validation_alias=AliasChoices("profile", "robot"))
    solver: str
    end_ms: Ms = Field(ge=0)
    phases: list[Phase]
    plots: list[str]
    left_out: dict[str, tuple[Ms, int]]  # what did not fit: since when in ms, and how many
    event_bytes: int
    late_bytes: int
    late_ms: list[Ms]
    # Version 1 has none of these.
    firmware: str | None = None
    profile: dict[str, Any] | None = None
    calibration: dict[str, Any] | None = None
    trace_bytes: int = 0


class Sample(NamedTuple):
    time_s: float
    x_mm: int
    y_mm: int
    heading_rad: float
    speed_mm_s: int
    left_duty: float
    right_duty: float
    ranges_mm: tuple[int | None, ...]


class Layer(BaseModel):
    name: str
    colour: str
    style: str
    size_mm: FiniteFloat | None
    points_mm: list[tuple[int, int]]
    texts: list[str] = []  # for the style "text": one for each point


@dataclass(frozen=True)
class Event:
    """`kind` is one of runlog's. A decision has a cell; a note has cells, a layer or a map."""

    time_s: float
    kind: int
    cell: Cell = (0, 0)
    direction: int = 0
    value: int = 0  # a wall's state, or a doorway's marks
    cells: list[Cell] = field(default_factory=list)
    layer: Layer | None = None
    map: Map | None = None


@dataclass(frozen=True)
class Log:
    header: Header
    outline: Outline
    events: list[Event]
    samples: list[Sample]
    plots: dict[str, list[tuple[float, float]]]
    trace: bytes = b""  # pages, which `diagnosis.recording` unpacks

    @property
    def duration_s(self) -> float:
        return self.header.end_ms / 1000

    @property
    def ending(self) -> Phase | None:
        """The last phase that went wrong, or else the last that ended."""
        ended = [phase for phase in self.header.phases if phase.outcome]
        return ([phase for phase in ended if phase.outcome != "goal"] or ended or [None])[-1]

    def phase_at(self, time_s: float) -> str:
        tick_ms = runlog.EVENT_TICK_MS  # events' times are rounded down to this
        begun = [phase for phase in self.header.phases if phase.ms < time_s * 1000 + tick_ms]
        return begun[-1].name if begun else runlog.SEARCH

    def omissions(self) -> list[str]:
        """A sentence for each kind of thing that the robot could not keep."""
        return [
            f"From {since_ms / 1000:.1f} s, {_OMISSIONS.get(what, what)} ({count} left out)."
            for what, (since_ms, count) in self.header.left_out.items()
        ]


_BENIGN = re.compile(r"^The (button|program|solver|link)|Ctrl-C|time limit|Traceback|Error\b")
_OMISSIONS = {
    "decisions": "the log had no room for more moves and walls",
    "notes": "the log kept only the last targets, route and drawings",
    "samples": "the robot's pose or a reading was at times not a number",
    "phases": f"only the last phase was kept, after the first {runlog.MAX_PHASES - 1}",
    "layers": f"there were more than {MAX_LAYERS} drawing layers",
    "points": "drawings with too many points were cut short",
    "charts": f"there were more than {MAX_PLOTS} charts",
}


def went_wrong(log: Log) -> bool:
    """Did the robot give up? A solver's loop, a program's end and a button are no fault of its."""
    ending = log.ending
    return bool(ending and ending.outcome == "stopped" and not _BENIGN.search(ending.reason or ""))


def printable(text: str) -> str:
    """A name or a reason from a log, with nothing in it that a terminal would obey."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def load_log(path: Path) -> Log:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path} is over {MAX_FILE_BYTES // 10**6} MB, too big for a run log")
    return read_log(data, str(path))


def read_log(data: bytes, name: str = "the run log") -> Log:
    """Raises InputError, which calls the log `name`, unless it is whole."""
    try:
        return _parse(record.unwrap(record.LOG, data))
    except record.Unreadable as error:
        raise InputError(f"{name} {error}") from None
    except (ValueError, TypeError, LookupError, OverflowError, struct.error):
        raise InputError(f"{name} does not follow the format of a run log") from None


def _parse(contents: bytes) -> Log:
    text, body = contents.split(b"\n", 1)
    header = Header.model_validate_json(text)
    outline = Outline.from_dict(header.outline.model_dump())
    trace_at = header.event_bytes + header.late_bytes
    slots_at = trace_at + header.trace_bytes

    events, ticks = [], 0
    for head, extra in _entries(body[: header.event_bytes]):
        ticks += head.word if head.kind == runlog.WAIT else head.gap
        if head.kind != runlog.WAIT:
            events.append(_event(ticks * runlog.EVENT_TICK_MS / 1000, head, extra, outline))
    late = _entries(body[header.event_bytes : trace_at])
    for time_ms, (head, extra) in zip(header.late_ms, late, strict=True):
        events.append(_event(time_ms / 1000, head, extra, outline))
    events.sort(key=lambda event: event.time_s)
    samples, plots = _slots(body[slots_at:], header, outline)
    return Log(header, outline, events, samples, plots, body[trace_at:slots_at])


class _Head(NamedTuple):
    kind: int
    detail: int
    gap: int
    word: int


def _entries(data: bytes) -> Iterator[tuple[_Head, bytes]]:
    offset = 0
    while offset < len(data):
        first, gap, word = struct.unpack_from("<BBH", data, offset)
        head = _Head(first >> 4, first & 15, gap, word)
        start = offset + 4
        offset = start + (word if head.kind >= runlog.TARGETS else 0)
        yield head, data[start:offset]


def _event(time_s: float, head: _Head, extra: bytes, outline: Outline) -> Event:
    if head.kind not in EVENT_NAMES:
        raise ValueError("no such event")
    if head.kind < runlog.TARGETS:
        cell = (head.word & 0xFF, head.word >> 8)
        return Event(time_s, head.kind, cell, head.detail & 3, head.detail >> 2)
    if head.kind == runlog.KNOWN_MAP:
        return Event(time_s, head.kind, map=Map.from_bytes(outline, extra))
    if head.kind == runlog.DRAW:
        look, packed = extra.split(b"\n", 1)
        name, colour, style, size_mm, *texts = json.loads(look)
        layer = Layer(
            name=name,
            colour=colour,
            style=style,
            size_mm=abs(size_mm) or None,
            points_mm=[_place(x, y, outline) for x, y in struct.iter_unpack("<HH", packed)],
            texts=texts[0] if texts else [],
        )
        return Event(time_s, head.kind, layer=layer)
    cells = [cell for cell in struct.iter_unpack("BB", extra) if outline.contains(*cell)]
    return Event(time_s, head.kind, cells=cells)


def _slots(
    data: bytes, header: Header, outline: Outline
) -> tuple[list[Sample], dict[str, list[tuple[float, float]]]]:
    layout = struct.Struct(runlog.SAMPLE_FORMAT + "h" * len(header.robot.range))
    samples: dict[float, Sample] = {}  # the latest sample may be there twice
    plots: dict[str, list[tuple[float, float]]] = {name: [] for name in header.plots}
    for index, (stamp, x, y, heading, speed, left, right, *ranges) in enumerate(
        layout.iter_unpack(data)
    ):
        time_s, tag = (stamp >> 4) / 1000, stamp & 15
        if tag == runlog.SAMPLE_TAG:
            samples[time_s] = Sample(
                time_s,
                *_place(x, y, outline),
                _nearest(heading, 0) / runlog.HEADING_UNITS_PER_RAD,
                _nearest(speed, 0),
                _nearest(left, 0, bits=8) / 100,
                _nearest(right, 0, bits=8) / 100,
                tuple(None if reading < 0 else reading for reading in ranges),
            )
        elif tag >= runlog.FIRST_PLOT_TAG:
            value = struct.unpack_from(runlog.PLOT_FORMAT, data, index * layout.size)[1]
            if isfinite(value):
                plots[header.plots[tag - runlog.FIRST_PLOT_TAG]].append(
                    (time_s, float(f"{value:.7g}"))
                )
    for points in plots.values():
        points.reverse()  # slots fill from the back, so this orders points of the same moment
        points.sort(key=lambda point: point[0])
    return [samples[time_s] for time_s in sorted(samples)], plots


def _place(x: int, y: int, outline: Outline) -> tuple[int, int]:
    half_mm = outline.cell_mm / 2
    return _nearest(x, int(outline.width * half_mm)), _nearest(y, int(outline.height * half_mm))


def _nearest(word: int, middle: int, bits: int = 16) -> int:
    """The number nearest to `middle` that has these low bits."""
    half = 1 << bits - 1
    return middle + (word - middle + half) % (2 * half) - half
