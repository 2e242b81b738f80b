"""All that there is to show of a run: its log and, if it was simulated, the truth."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from mazebot.maze.compass import neighbour
from mazebot.maze.map import UNKNOWN, WALL
from mazebot.storage import runlog
from mazebot_sim.errors import InputError
from mazebot_sim.mazes import Maze
from mazebot_sim.mms.canvas import Stroke
from mazebot_sim.world.tyres import Effort
from mazebot_tools.replay.cropping import cropped, on_open_floor
from mazebot_tools.replay.log import Cell, Log, Phase, read_log
from mazebot_tools.replay.track import Pose, Track, believed_track

_VERDICTS = {
    "goal": "Reached the goal",
    "loop": "Caught in a loop",
    "no_route": "No route",
    "stopped": "Stopped",
    "lost": "Lost",
    None: "Unfinished",
}


@dataclass(frozen=True)
class Truth:
    """Times are the log's."""

    maze: Maze
    track: Track
    contacts: list[tuple[float, float, float]]  # time_s, x_mm, y_mm of the robot's middle
    efforts: list[Effort] = field(default_factory=list)
    fast_time_s: float | None = None
    gate_time_s: float | None = None


@dataclass(frozen=True)
class Scene:
    title: str
    log: Log
    believed: Track
    outcome: str | None
    reason: str | None
    truth: Truth | None = None
    seed: str = ""  # as in "seed 3"
    paint: Sequence[Stroke] = ()  # by an mms program
    origin: Cell = (0, 0)  # where the true maze's cell (0, 0) is shown, if it lies on open floor
    maze: Maze | None = None  # the true walls, for a log that comes with no other truth
    causes: Sequence[tuple[float, str, str]] = ()  # when each showed, its name and its text

    @property
    def duration_s(self) -> float:
        return max(self.log.duration_s, self.track.poses[-1].time_s if self.truth else 0)

    @property
    def track(self) -> Track:
        """The best that is known of where the robot went."""
        return self.truth.track if self.truth else self.believed

    @property
    def verdict(self) -> str:
        return _VERDICTS.get(self.outcome, str(self.outcome))


def scene_of_log(log: Log, title: str) -> Scene:
    log = _with_a_map(cropped(log))
    ending = log.ending or Phase(name=runlog.SEARCH, ms=0)
    return Scene(title, log, believed_track(log), ending.outcome, ending.reason)


def scene_in_maze(
    log: Log, maze: Maze, poses: Sequence[Pose], contacts: Sequence[tuple[float, float, float]]
) -> Scene:
    """With the truth, whose places are measured from the corner of `maze`."""
    log = _with_a_map(cropped(log, maze))
    shown, ending = on_open_floor(maze, log.outline), log.ending or Phase(name=runlog.SEARCH, ms=0)
    (x, y), (own_x, own_y) = shown.outline.start, maze.outline.start
    origin = x - own_x, y - own_y
    east, north = (cells * maze.outline.cell_mm for cells in origin)
    truth = Truth(
        shown,
        Track([Pose(time_s, x + east, y + north, heading) for time_s, x, y, heading in poses]),
        [(time_s, x + east, y + north) for time_s, x, y in contacts],
    )
    believed = believed_track(log)
    return Scene(maze.name, log, believed, ending.outcome, ending.reason, truth, origin=origin)


def scene_of_run(run: Any) -> Scene:
    """`run` is what `mazebot_sim.simulate` returns."""
    if not run.log:
        raise InputError(f"This run left no log to play. {run.reason or ''}".strip())
    log, began_s = read_log(run.log), run.log_began_s
    whole = Track(
        [Pose(time_s - began_s, x, y, heading) for time_s, x, y, heading in run.trail.poses]
    )
    contacts = [
        (at_s - began_s, x, y) for at_s, x, y in run.trail.contact_points if at_s >= began_s
    ]
    # When the log ends, by a power cut for one, the robot may roll on, and into a wall.
    moving_s = [after.time_s for before, after in pairwise(whole.poses) if before[1:] != after[1:]]
    end_s = round(max(log.duration_s, *moving_s[-1:], *(at_s for at_s, _, _ in contacts), 0), 3)
    during = [pose for pose in whole.poses if 0 < pose.time_s < end_s]
    scene = scene_in_maze(log, run.maze, [whole.at(0), *during, whole.at(end_s)], contacts)
    tyres = run.trail.tyres
    efforts = [
        effort._replace(time_s=effort.time_s - began_s)
        for effort in (tyres.efforts() if tyres else ())
        if effort.time_s >= began_s
    ]
    times = {"fast_time_s": run.fast_time_s, "gate_time_s": run.gate_time_s}
    return replace(
        scene,
        title=Path(run.maze.name).name,
        outcome=run.outcome,
        reason=run.reason,
        truth=scene.truth and replace(scene.truth, efforts=efforts, **times),
        seed=f"seed {run.seed}",
        paint=getattr(run, "paint", ()),
    )


def _with_a_map(log: Log) -> Log:
    """A lesson keeps its map to itself, so what the sensors decided stands in for one."""
    if any(event.kind in (runlog.WALL, runlog.KNOWN_MAP) for event in log.events):
        return log
    events, blocks = [], set()
    for event in log.events:
        events.append(event)
        if event.kind != runlog.SENSED:
            continue
        wall, beyond = replace(event, kind=runlog.WALL), neighbour(event.cell, event.direction)
        if log.outline.blocks and (event.value == WALL) != (beyond in blocks):
            blocks ^= {beyond}
            state = WALL if beyond in blocks else UNKNOWN
            events += [replace(wall, cell=beyond, direction=way, value=state) for way in range(4)]
        events.append(wall)
    return replace(log, events=events)
