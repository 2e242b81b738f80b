"""What a robot stored, in forms that other programs read: CSV tables and maze files."""

from collections.abc import Iterable, Iterator
from math import degrees
from pathlib import Path

from mazebot.maze.compass import LETTERS
from mazebot.maze.map import UNKNOWN, WALL, Map
from mazebot.storage import runlog
from mazebot_sim.mazes import Maze
from mazebot_sim.mazes.layout import Layout
from mazebot_tools.options.outputs import check_output, table, write_table
from mazebot_tools.replay.knowledge import is_block
from mazebot_tools.replay.log import EVENT_NAMES, Event, Log

_STATES = ("unknown", "open", "wall", "")

Row = list[float | str | None]


def write_csv(log: Log, stem: Path, force: bool = False) -> list[Path]:
    """Write STEM-samples.csv and STEM-events.csv."""
    paths = []
    for name, rows in (("samples", _sample_rows(log)), ("events", _event_rows(log))):
        paths.append(stem.with_name(f"{stem.name}-{name}.csv"))
        check_output(paths[-1], table("time_s"), (), force)
        write_table(paths[-1], rows)
    return paths


def maze_of_map(known: Map) -> Maze:
    outline = known.outline
    empty = Layout(outline.width, outline.height)
    states = {wall: known.wall(*wall) for wall in empty.inner_walls()}
    thin = {} if outline.blocks else states
    layout = Layout(
        outline.width,
        outline.height,
        walls={wall for wall, state in thin.items() if state == WALL},
        unknown={wall for wall, state in thin.items() if state == UNKNOWN},
        blocks={cell for cell in empty.cells() if is_block(known, cell)}
        if outline.blocks
        else None,
        start=outline.start,
        goals=set(outline.goals),
    )
    return Maze("the robot's map", layout, outline.facing)


def _sample_rows(log: Log) -> Iterator[Row]:
    ranges = [f"range_{mount.name}_mm" for mount in log.header.robot.range]
    yield [
        "time_s",
        "x_mm",
        "y_mm",
        "heading_deg",
        "speed_mm_s",
        "left_duty",
        "right_duty",
        *ranges,
    ]
    for time_s, x, y, heading, speed, left, right, ranges_mm in log.samples:
        yield [time_s, x, y, round(degrees(heading), 2), speed, left, right, *ranges_mm]


def _event_rows(log: Log) -> list[Row]:
    def named(time_s: float, event: str, name: str, value: float | str | None = None) -> Row:
        ticks = round(time_s * 1000) // runlog.EVENT_TICK_MS  # as coarse as the other rows
        return [ticks * runlog.EVENT_TICK_MS / 1000, event, None, None, None, name, value]

    phases = log.header.phases
    rows = [named(phase.ms / 1000, "phase", phase.name) for phase in phases]
    rows += [[event.time_s, EVENT_NAMES[event.kind], *_details(event)] for event in log.events]
    for name, points in log.plots.items():
        rows += [named(time_s, "plot", name, value) for time_s, value in points]
    for phase in phases:
        if phase.outcome and phase.end_ms is not None:
            rows.append(named(phase.end_ms / 1000, "end", phase.outcome, phase.reason))
    rows.sort(key=lambda row: row[0] or 0)
    return [["time_s", "event", "x", "y", "direction", "name", "value"], *rows]


def _details(event: Event) -> Row:
    if event.kind < runlog.TARGETS:
        value = {runlog.MOVED: None, runlog.MARK: event.value}.get(event.kind, _STATES[event.value])
        return [*event.cell, LETTERS[event.direction], None, value]
    if event.layer:
        layer = event.layer
        texts = [
            f"{_pairs([at])} {text}" for at, text in zip(layer.points_mm, layer.texts, strict=False)
        ]
        return [None, None, None, layer.name, "; ".join(texts) or _pairs(layer.points_mm)]
    return [None, None, None, None, _pairs(event.cells)]


def _pairs(pairs: Iterable[tuple[int, int]]) -> str:
    return " ".join(f"({x},{y})" for x, y in pairs)
