"""What a robot keeps from one deploy to the next, and what a deploy makes stale."""

import json
from dataclasses import replace

from mazebot.board import FROM_MIP
from mazebot.maze.map import UNKNOWN
from mazebot.maze.outline import Outline
from mazebot.storage import record
from mazebot.storage.store import Store
from mazebot_sim.errors import InputError
from mazebot_sim.mazes import Maze, load_maze
from mazebot_sim.profiles import check_profile
from mazebot_tools.install.sync import read_manifest
from mazebot_tools.link import BoardFiles
from mazebot_tools.link.files import digest_of
from mazebot_tools.options.marks import Marks

FIRST_PROFILE, FIRST_MAZE = "pico", "mat"


def deployed_profile(files: BoardFiles) -> dict | None:
    """Checked again, which also fills in the settings that are newer than it."""
    stored = files.read("profile.json") or files.read(f"{FROM_MIP}/profile.json")
    if stored is None:
        return None
    try:
        profile = check_profile(dict(json.loads(stored)), "/robot/profile.json")
    except (ValueError, TypeError) as error:
        raise InputError(
            f"The profile on the robot cannot be used: {error}\nName the right one with --board."
        ) from None
    print(f"Keeping the robot's profile, {profile['name']}. --board replaces it.")
    return profile


def deployed_outline(files: BoardFiles) -> Outline | None:
    stored = files.read("outline.json")
    try:
        return None if stored is None else Outline.from_dict(json.loads(stored))
    except ValueError as error:
        raise InputError(
            f"The outline on the robot cannot be used: {error}. Name the maze with --maze."
        ) from None


def unnamed_maze(files: BoardFiles, kept: Outline | None, marks: Marks) -> Maze:
    """For flags that come without --maze. Only a robot that is new, or on the mat, can do so."""
    mat = load_maze(FIRST_MAZE)
    if kept is None:
        return marks.load(FIRST_MAZE)
    on_mat = kept == mat.outline or read_manifest(files).get("maze") == digest_of_walls(mat)
    if kept.seeks or not on_mat:
        raise InputError("The robot has the outline of another maze. Name the maze with --maze.")
    return replace(
        marks,
        start=marks.start or "{},{}".format(*kept.start),
        goals=marks.goals or [f"{x},{y}" for x, y in kept.goals],
        facing=marks.facing or (None if marks.start else "NESW"[kept.facing]),
        cell_mm=marks.cell_mm or kept.cell_mm,
    ).load(FIRST_MAZE)


def digest_of_walls(maze: Maze) -> str:
    return digest_of(maze.map.to_bytes())[:16]


def set_aside_map_of_another(maze: Maze, store: Store) -> None:
    """A robot cannot tell two mazes of one outline apart, and would race through a wall."""
    known = store.map()
    if not known or (known.stride, known.size) != (maze.map.stride, maze.map.size):
        return
    pairs = zip(known.walls, maze.map.walls, strict=True)
    if any(seen not in (UNKNOWN, true) for seen, true in pairs):
        set_aside_map(store, f"is not of {maze.name}")


def set_aside_map(store: Store, why: str) -> None:
    if store.map():
        print(f"The robot's map {why}, so it was set aside as {store.set_aside(record.MAP)}.")
