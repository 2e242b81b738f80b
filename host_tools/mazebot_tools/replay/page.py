"""Writes the replay page: one file with its styles, scripts and data inside."""

import html
import json
import re
from collections.abc import Iterator, Sequence
from importlib.resources import files
from math import dist, hypot, remainder, tau
from pathlib import Path
from typing import Any, TypeVar

from mazebot.maze.compass import EAST, NORTH
from mazebot.maze.map import Map
from mazebot.storage import runlog
from mazebot_sim.mazes import Maze
from mazebot_sim.mazes.files import write_whole
from mazebot_sim.world.ranging import optics_of
from mazebot_sim.world.shape import Shape
from mazebot_tools.options.outputs import PAGE, check_name
from mazebot_tools.replay import rivals
from mazebot_tools.replay.log import EVENT_NAMES, ON_KNOWN_MAP, Body, Event
from mazebot_tools.replay.scene import Scene, Truth, scene_of_run
from mazebot_tools.replay.story import Visit, story_of
from mazebot_tools.replay.track import Track

SCRIPTS = (
    *("series.js", "knowledge.js", "board.js", "drawings.js", "robot.js", "charts.js"),
    *("panel.js", "timeline.js", "player.js"),
)
LONGEST_RATE_S = 0.4  # across a longer gap in a log, a change of speed says nothing of the grip
MAX_POINTS = 16_000  # in any one series, so that the page stays small however long the run

Item = TypeVar("Item")


def write_replay(
    run: Any, path: Path | str, rival: Any = None, names: tuple[str, str] | None = None
) -> None:
    """Write a page that plays a simulated run, with the truth beside the robot's belief.

    `rival` is a second run in the same maze, and `names` what to call the two.
    """
    write_page(scene_of_run(run), Path(path), rival and scene_of_run(rival), names)


def write_page(
    scene: Scene, path: Path, rival: Scene | None = None, names: tuple[str, str] | None = None
) -> None:
    check_name(path, PAGE)
    write_whole(path, render_page(scene, rival, names).encode("utf-8", "replace"))


def render_page(
    scene: Scene,
    rival: Scene | None = None,
    names: tuple[str, str] | None = None,
    live: bool = False,
) -> str:
    """A `live` page keeps fetching its data from the server that sent it."""
    web = files("mazebot_tools.replay") / "web"
    shown = page_data(scene)
    if rival:
        rivals.check_same_maze(scene, rival)
        shown = rivals.together(shown, page_data(rival), names or rivals.names_for(scene, rival))
    data = json.dumps(shown, separators=(",", ":"), allow_nan=False)
    scripts = (*SCRIPTS, "live.js") if live else SCRIPTS
    parts = {
        "title": html.escape(scene.title),
        "style": (web / "page.css").read_text("utf-8"),
        "data": data.replace("<", "\\u003c"),  # so that no name can end the script element
        "script": "\n".join((web / name).read_text("utf-8") for name in scripts),
        "connect": "; connect-src 'self'" if live else "",
    }
    template = (web / "page.html").read_text("utf-8")
    return re.sub(r"\{\{(\w+)\}\}", lambda slot: parts[slot[1]], template)


def page_data(scene: Scene) -> dict[str, Any]:
    """A series is a list of rows, each beginning with its time in seconds."""
    log, header, story = scene.log, scene.log.header, story_of(scene)
    mounts = [mount.model_dump() for mount in header.robot.range]
    return {
        "title": scene.title,
        "solver": header.solver,
        "outcome": scene.outcome,
        "verdict": scene.verdict,
        "reason": scene.reason,
        "remarks": log.omissions() + _thinning(scene),
        "duration": scene.duration_s,
        "origin": scene.origin,
        "log_end": log.duration_s,
        "setbacks": _setbacks(scene),
        "outline": log.outline.to_dict() | {"wall_mm": log.outline.wall_mm},
        "robot": header.robot.body.model_dump()
        | {"name": header.robot.name, "outline": _outline(header.robot.body)},
        "sensors": [mount | optics_of(mount)._asdict() for mount in mounts],
        "stages": story.stages,
        "known_only": [[phase.ms / 1000, phase.name in ON_KNOWN_MAP] for phase in header.phases],
        "visits": [[visit.entered_s, *visit.cell, visit.middle_s] for visit in story.visits],
        "arrivals": [[time_s] for time_s in story.arrivals_s],
        "races": [[round(began_s, 3), round(seconds, 3)] for began_s, seconds in story.races],
        "gate_time_s": scene.truth and scene.truth.gate_time_s,
        "events": sorted([*_events(scene), *_paint(scene, story.visits)], key=lambda row: row[0]),
        "believed": _poses(scene.believed),
        "samples": [
            [
                sample.time_s,
                sample.speed_mm_s,
                sample.left_duty,
                sample.right_duty,
                *sample.ranges_mm,
            ]
            for sample in _thin(log.samples)
        ],
        "steps": story.steps,
        "handling": _handling(scene),
        "plots": [[name, _thin(points)] for name, points in log.plots.items()],
        "truth": _truth(scene, scene.truth) if scene.truth else None,
        "maze": _maze(scene.maze) if scene.maze else None,
        "causes": [list(cause) for cause in scene.causes],
        "rival": None,
    }


def _setbacks(scene: Scene) -> list[list[Any]]:
    """The fast runs that were lost before the last began: when, and why."""
    races = [phase for phase in scene.log.header.phases if phase.name == runlog.FAST_RUN]
    return [
        [(race.end_ms or race.ms) / 1000, race.reason or ""]
        for race in races[:-1]
        if race.outcome not in ("goal", None)
    ]


def _events(scene: Scene) -> Iterator[list[Any]]:
    for event in scene.log.events:
        yield [event.time_s, EVENT_NAMES[event.kind], *_details(event)]
    for phase in scene.log.header.phases:
        if phase.name in ON_KNOWN_MAP:
            yield [phase.ms / 1000, "targets", []]


def _paint(scene: Scene, visits: list[Visit]) -> Iterator[list[Any]]:
    """A program runs ahead of the wheels, so its paint appears as the robot makes each move."""
    for moves, *stroke in scene.paint:
        yield [visits[min(moves, len(visits) - 1)].entered_s, "paint", *stroke]


def _details(event: Event) -> list[Any]:
    if event.kind < runlog.TARGETS:
        return [*event.cell, event.direction, event.value]
    if event.layer:
        return [event.layer.model_dump()]
    if event.map:
        return [_walls(event.map)]
    return [event.cells]


def _walls(known: Map) -> str:
    """Two digits for each cell, row by row: the states of its north and east walls."""
    outline = known.outline
    return "".join(
        str(known.wall(x, y, side))
        for y in range(outline.height)
        for x in range(outline.width)
        for side in (NORTH, EAST)
    )


def _maze(maze: Maze) -> dict[str, Any]:
    cells = [(x, y) for y in range(maze.outline.height) for x in range(maze.outline.width)]
    return {"walls": _walls(maze.map), "blocks": [cell for cell in cells if maze.is_block(*cell)]}


def _truth(scene: Scene, truth: Truth) -> dict[str, Any]:
    return _maze(truth.maze) | {
        "poses": _poses(truth.track),
        "contacts": [[round(time_s, 3), round(x), round(y)] for time_s, x, y in truth.contacts],
        "error": [
            [sample.time_s, round(dist(sample[1:3], truth.track.at(sample.time_s)[1:3]), 1)]
            for sample in _thin(scene.log.samples)
        ],
    }


def _poses(track: Track) -> list[list[float]]:
    return [
        [round(time_s, 3), round(x, 1), round(y, 1), round(heading, 3)]
        for time_s, x, y, heading in _thin(track.poses)
    ]


def _handling(scene: Scene) -> dict[str, Any]:
    """Rows of time, speed, grip used, wheelspin and slide. A log knows nothing of the last two."""
    if scene.truth:
        rows = [
            [round(time_s, 3), round(speed), round(100 * grip), round(spin), round(slide)]
            for time_s, speed, grip, spin, slide in _thin(scene.truth.efforts)
        ]
        return {"grip_unit": "%", "rows": rows}
    samples, rows = _thin(scene.log.samples), []
    for before, now, after in zip(samples, samples[1:], samples[2:], strict=False):
        seconds = after.time_s - before.time_s
        along = (after.speed_mm_s - before.speed_mm_s) / seconds
        across = now.speed_mm_s * remainder(after.heading_rad - before.heading_rad, tau) / seconds
        accel_m_s2 = round(hypot(along, across) / 1000, 1) if seconds < LONGEST_RATE_S else None
        rows.append([now.time_s, now.speed_mm_s, accel_m_s2])
    return {"grip_unit": "m/s²", "rows": rows}


def _thinning(scene: Scene) -> list[str]:
    samples = scene.log.samples
    if len(scene.believed.poses) <= len(samples) or len(samples) < 2:
        return []
    gap_s = (samples[-1].time_s - samples[0].time_s) / (len(samples) - 1)
    return [
        f"The log kept a sample every {gap_s:.2f} s on average. Across the longer gaps, "
        "the believed pose is drawn along the logged cells."
    ]


def _thin(series: Sequence[Item]) -> list[Item]:
    stride = len(series) // MAX_POINTS + 1
    return [*series[:-1:stride], *series[-1:]]


def _outline(body: Body) -> list[tuple[float, float]]:
    return [(round(x, 1), round(y, 1)) for x, y in Shape(body.model_dump()).outline]
