"""Puts a second run on a page beside the first, on one clock."""

from typing import Any

from mazebot_sim.errors import InputError
from mazebot_tools.replay.scene import Scene

Data = dict[str, Any]

_SERIES = (
    *("stages", "known_only", "events", "believed", "samples", "steps", "arrivals", "races"),
    *("setbacks", "visits", "causes"),
)
_RIVAL_KEYS = (
    *("name", "outcome", "verdict", "duration", "robot", "visits", "believed", "samples"),
    *("steps", "arrivals", "races", "gate_time_s", "handling", "truth", "reason", "log_end"),
    *("setbacks", "causes"),
)


def check_same_maze(first: Scene, second: Scene) -> None:
    def shape(scene: Scene) -> tuple:
        return scene.log.outline.width, scene.log.outline.height, scene.log.outline.cell_mm

    walls = {scene.truth.maze.map.to_bytes() for scene in (first, second) if scene.truth}
    if shape(first) != shape(second) or len(walls) > 1:
        raise InputError(
            f"Two runs are played together in one maze, and {first.title} and {second.title} "
            "are in different ones."
        )


def names_for(first: Scene, second: Scene) -> tuple[str, str]:
    """By whatever differs between them."""
    traits = [
        (scene.log.header.solver, scene.log.header.robot.name, scene.seed, scene.title)
        for scene in (first, second)
    ]
    differing = [pair for pair in zip(*traits, strict=True) if pair[0] != pair[1]]
    one, other = (", ".join(pair[side] for pair in differing) for side in (0, 1))
    return one or "first", other or "second"


def together(first: Data, second: Data, names: tuple[str, str]) -> Data:
    """If both race, the one that is ready first waits, so that they set off at the same moment."""
    first["name"], second["name"] = names
    if first["races"] and second["races"]:
        early, late = sorted((first, second), key=lambda data: data["races"][0][0])
        ready_s = early["races"][0][0]
        wait_s = round(late["races"][0][0] - ready_s, 3)
        _delay(early, ready_s, wait_s)
        if wait_s >= 0.1:
            first["remarks"].append(
                f"So that the fast runs set off together, {early['name']} is shown waiting "
                f"{wait_s:.1f} s longer before its own."
            )
    first["remarks"].append(f"The map, the beams and the moves are those of {names[0]}.")
    first["rival"] = {key: second[key] for key in _RIVAL_KEYS}
    first["duration"] = max(first["duration"], second["duration"])
    return first


def _delay(data: Data, from_s: float, by_s: float) -> None:
    def later(time_s: float) -> float:
        return round(time_s + by_s, 3) if time_s >= from_s else time_s

    truth = data["truth"] or {}
    for poses in (data["believed"], truth.get("poses", [])):  # or it would glide while it waits
        standing = [index for index, pose in enumerate(poses) if pose[0] < from_s][-1:]
        for index in standing:
            poses.insert(index + 1, [from_s, *poses[index][1:]])
    series = [data[key] for key in _SERIES] + [rows for _, rows in data["plots"]]
    series += [truth[key] for key in ("poses", "contacts", "error") if truth]
    for rows in (*series, data["handling"]["rows"]):
        rows[:] = [[later(row[0]), *row[1:]] for row in rows]
    for visit in data["visits"]:
        visit[-1] = later(visit[-1])
    data["duration"], data["log_end"] = later(data["duration"]), later(data["log_end"])
