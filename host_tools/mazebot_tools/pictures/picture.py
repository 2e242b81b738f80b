"""A whole picture: a title, the maze with whatever is drawn over it, and a key."""

from collections.abc import Sequence
from math import inf
from pathlib import Path
from textwrap import wrap
from typing import Any

from mazebot.maze.map import Map
from mazebot_sim.mazes import Maze
from mazebot_sim.mazes.files import write_whole
from mazebot_sim.mazes.layout import Cell
from mazebot_sim.mazes.pieces import Pieces
from mazebot_tools.options.outputs import PICTURE, check_name
from mazebot_tools.pictures import palette
from mazebot_tools.pictures.canvas import Canvas, text_width
from mazebot_tools.pictures.plan import Plan, flood_numbers
from mazebot_tools.pictures.robot import RunPainter, Trail

WRITERS = {".svg": Canvas.to_svg, ".png": Canvas.to_png}

_MARGIN = 32
_LEAST_WIDTH = 560
_TITLE_SIZE, _TEXT_SIZE, _LINE_HEIGHT = 22, 14, 21

Key = list[tuple[str, str]]  # colours, and what each means


def save_picture(
    path: str | Path,
    maze: Maze,
    *,
    numbers: bool = False,
    pieces: bool = False,
    route: Sequence[Cell] | None = None,
    found: Map | None = None,
    trail: Trail | None = None,
    fast_from_s: float | None = None,
    profile: dict[str, Any] | None = None,
    title: str | None = None,
    caption: str = "",
) -> None:
    """Draw a maze as SVG or PNG, by the suffix of `path`.

    Walls that are not in `found` are pale, and flood `numbers` then follow that map.
    A `trail` changes colour at `fast_from_s`, and with a `profile` it ends in the robot.
    """
    check_name(Path(path), PICTURE)
    layout = maze.layout
    left, bottom, right, above = _bounds(maze, trail, route)
    longer = max(right - left, above - bottom)
    cell_px = max(min(112, 720 // longer), min(28, 2048 // longer))
    width = max((right - left) * cell_px, _LEAST_WIDTH)
    heading = _heading(Path(maze.name).name if title is None else title, caption, width)
    top = _MARGIN + _LINE_HEIGHT * len(heading) + 18
    canvas = Canvas(width + 2 * _MARGIN, top + (above - bottom) * cell_px, palette.PAPER)
    for row, (text, is_title) in enumerate(heading):
        size, ink = (_TITLE_SIZE, palette.INK) if is_title else (_TEXT_SIZE, palette.FAINT_INK)
        at = _MARGIN, _MARGIN + row * _LINE_HEIGHT + (0 if is_title else 6)
        canvas.text(at, text, size, ink, bold=is_title)

    west = (canvas.width - (right + left) * cell_px) // 2
    plan = Plan(canvas, maze, (west, top + (above - layout.height) * cell_px), cell_px)
    steps = flood_numbers(maze, found or maze.map) if numbers else {}
    key = [(palette.START, "start"), (palette.GOAL, "goal")] if steps or cell_px < 28 else []
    plan.floor(steps)
    if route:
        plan.route(route)
        key.append((palette.ROUTE, f"route, {len(route) - 1} move{'s' * (len(route) != 2)}"))
    key += _draw_walls(plan, Pieces(layout) if pieces else None, found)
    plan.labels(steps, aside=trail is not None)
    if trail and trail.poses:
        key += _draw_run(RunPainter(plan), trail, fast_from_s, profile)
    _draw_key(canvas, key)
    write_whole(Path(path), WRITERS[Path(path).suffix.lower()](canvas))


def _bounds(
    maze: Maze, trail: Trail | None, route: Sequence[Cell] | None
) -> tuple[int, int, int, int]:
    """Left, bottom, right and top, in cells: a robot may leave the maze by a gap."""
    size = maze.outline.cell_mm
    cells = [(0, 0), (maze.layout.width - 1, maze.layout.height - 1), *(route or ())]
    if trail and maze.gaps:
        cells += [(int(pose[1] // size), int(pose[2] // size)) for pose in trail.poses]
    xs, ys = zip(*cells, strict=True)
    return min(xs), min(ys), max(xs) + 1, max(ys) + 1


def _heading(title: str, caption: str, width: int) -> list[tuple[str, bool]]:
    """Lines that fit the width, each with whether it belongs to the title."""

    def fitted(text: str, size: int) -> list[str]:
        letters = len(text)
        while any(text_width(line, size) > width for line in wrap(text, letters or 1)):
            letters = letters * 9 // 10
        return wrap(text, letters or 1)

    lines = [(line, True) for line in fitted(title, _TITLE_SIZE + 2)]  # bold is wider
    for paragraph in caption.splitlines():
        lines += [(line, False) for line in fitted(paragraph, _TEXT_SIZE)]
    return lines


def _draw_walls(plan: Plan, pieces: Pieces | None, found: Map | None) -> Key:
    used = plan.walls(pieces, found)
    key = [(palette.WALL, "on its map")] if palette.UNSEEN in used else []
    meanings = {palette.UNSEEN: "not on its map", palette.TROUBLE: "imagined wall"}
    key += [(colour, meaning) for colour, meaning in meanings.items() if colour in used]
    if pieces:
        key.append((palette.WALL, "joined to the outer wall"))
        islands = [(c, pieces.describe(p)) for p, c in palette.island_colours(pieces).items()]
        is_few = len(dict(islands)) == len(islands)  # each has a colour of its own
        key += islands if is_few else [(islands[0][0], f"{len(islands)} islands, in colours")]
    return key


def _draw_run(
    painter: RunPainter, trail: Trail, fast_from_s: float | None, profile: dict[str, Any] | None
) -> Key:
    split_s = inf if fast_from_s is None else fast_from_s
    key = []
    for poses, colour, meaning in (
        ([pose for pose in trail.poses if pose[0] <= split_s], palette.TRAIL, "trail"),
        ([pose for pose in trail.poses if pose[0] >= split_s], palette.FAST_RUN, "fast run"),
    ):
        if len(poses) > 1:
            painter.trail(poses, colour)
            key.append((colour, meaning))
    if profile:
        painter.robots(trail.poses, profile)
        key.append((palette.BEAM, "sensor"))
    if trail.contact_points:
        painter.contacts(trail.contact_points)
        key.append((palette.TROUBLE, "contact"))
    return key


def _draw_key(canvas: Canvas, key: Key) -> None:
    """Adds it below what is there, and lengthens the canvas to suit."""
    size = _TEXT_SIZE - 1
    x, y = _MARGIN, canvas.height + 30
    for colour, meaning in key:
        length = 17 + text_width(meaning, size)
        if x + length > canvas.width - _MARGIN:
            x, y = _MARGIN, y + _LINE_HEIGHT
        canvas.disc((x + 6, y), 6, colour)
        canvas.text((x + 17, y), meaning, size, palette.FAINT_INK)
        x += length + 12
    canvas.height = y + 24 * bool(key)
