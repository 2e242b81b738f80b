"""Loading and saving mazes."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Literal, get_args

from mazebot.maze.compass import LETTERS
from mazebot.maze.outline import usual_wall_mm
from mazebot_sim.errors import InputError
from mazebot_sim.mazes.formats import binary, blocks, drawing, num, pixels
from mazebot_sim.mazes.formats.literals import find_literals
from mazebot_sim.mazes.formats.settings import setting_lines
from mazebot_sim.mazes.formats.text import LIMIT, FormatError, decode
from mazebot_sim.mazes.kinds import as_blocks, as_thin_walls
from mazebot_sim.mazes.layout import MAX_SIDE, Cell, Layout, Seeks, direction_named
from mazebot_sim.mazes.maze import Maze, usual_facing
from mazebot_sim.mazes.reading import MAX_BYTES, Choices, read_draft, read_layout

Format = Literal["blocks", "drawing", "num", "binary"]

_BUILT_IN_FOLDER = Path(__file__).parent / "builtin"
BUILT_IN = tuple(sorted(path.stem for path in _BUILT_IN_FOLDER.glob("*.txt")))

_WRITERS = {"blocks": blocks, "drawing": drawing, "num": num, "binary": binary}
_SUFFIXES: dict[str, Format] = {
    ".blocks": "blocks",
    ".map": "drawing",
    ".maze": "drawing",
    ".num": "num",
    ".maz": "binary",
}


def load_maze(
    name_or_path: str | Path,
    start: Cell | None = None,
    goals: Iterable[Cell] | None = None,
    facing: int | str | None = None,
    *,
    cell_mm: float | None = None,
    wall_mm: float | None = None,
    posts: bool | None = None,
    seeks: Seeks | None = None,
    walls: str | None = None,
    index: int | None = None,
) -> Maze:
    """A maze file or a built-in maze. The other arguments override what it says."""
    name, path = str(name_or_path), Path(name_or_path)
    if name in BUILT_IN and not path.is_file():
        path = _BUILT_IN_FOLDER / f"{name}.txt"
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise InputError(
            f"{name}: there is no such file or built-in maze. Built in: {', '.join(BUILT_IN)}"
        ) from None
    except OSError as error:
        raise InputError(f"{name}: cannot read it: {error.strerror}") from None
    return parse_maze(
        data,
        name,
        start,
        goals,
        facing,
        cell_mm=cell_mm,
        wall_mm=wall_mm,
        posts=posts,
        seeks=seeks,
        walls=walls,
        index=index,
    )


def parse_maze(
    content: str | bytes,
    name: str = "maze",
    start: Cell | None = None,
    goals: Iterable[Cell] | None = None,
    facing: int | str | None = None,
    *,
    cell_mm: float | None = None,
    wall_mm: float | None = None,
    posts: bool | None = None,
    seeks: Seeks | None = None,
    walls: str | None = None,
    index: int | None = None,
) -> Maze:
    """Like `load_maze`, given what the file would hold."""
    if walls == "":
        raise InputError("--walls takes the symbols that are walls, as in --walls '#T'")
    if seeks not in (None, *get_args(Seeks)):
        raise InputError(f"a robot seeks an exit or a mark, not {seeks!r}")
    settings = {"cell_mm": cell_mm, "wall_mm": wall_mm, "posts": posts}
    choices = Choices(
        None if start is None else (start[0], start[1]),
        {(x, y) for x, y in goals or ()},
        {name: value for name, value in settings.items() if value is not None},
        walls,
        index,
        seeks,
    )
    data = content.encode(errors="replace") if isinstance(content, str) else content
    with _naming(name):
        layout = read_layout(data, choices)
    return Maze(name, layout, None if facing is None else _direction(facing))


def save_maze(maze: Maze, path: str | Path, format: Format | None = None) -> list[str]:
    """Write a maze, and return a sentence for each thing that the format drops or changes.

    Without a `format`, the suffix chooses; failing that, the maze keeps its kind.
    """
    data, changes = encode(maze, format or _SUFFIXES.get(Path(path).suffix.lower()))
    write_whole(Path(path), data)
    return changes


def encode(maze: Maze, format: Format | None = None) -> tuple[bytes, list[str]]:
    """The bytes of a file, and what it drops or changes."""
    format = format or ("blocks" if maze.outline.blocks else "drawing")
    layout = as_blocks(maze.layout) if format == "blocks" else as_thin_walls(maze.layout)
    with _naming(maze.name):
        if max(layout.width, layout.height) > MAX_SIDE:
            raise FormatError(
                f"as blocks it would need {layout.width} x {layout.height} cells: {LIMIT}"
            )
        is_turned = maze.outline.facing != usual_facing(replace(maze.layout, seeks=None))
        data = _WRITERS[format].write(layout)
        if format in ("blocks", "drawing"):
            data += setting_lines(layout, maze.outline.facing if is_turned else None)
        # Reading it back finds what is lost, with no list of each format's limits to keep up.
        saved = read_layout(data, Choices(seeks="mark" if format == "drawing" else None))
    return data, list(_changes(maze, layout, saved, is_turned))


def is_plain_maze(data: bytes) -> bool:
    """Does a file hold one maze and nothing else? A program or a picture may also hold a maze."""
    try:
        if pixels.resembles(data) or find_literals(decode(data), ""):
            return False
        return not read_draft(data, Choices()).layout.has_notes
    except FormatError:
        return False


def write_whole(path: Path, data: bytes) -> None:
    """Write beside the file and then swap, so that a failure leaves the old one as it was."""
    try:
        if path.exists() and not path.is_file():  # a pipe or a device cannot be swapped
            path.write_bytes(data)
            return
        target = path.resolve()
        draft = target.with_name(f".{target.name}.part")
        try:
            draft.write_bytes(data)
            if target.exists():
                target.open("ab").close()  # a read-only file stays safe
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot write it: {error.strerror}") from None


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except FormatError as error:
        raise InputError(f"{name}{', ' if error.place else ''}{error.place}: {error}") from None


def _direction(facing: int | str) -> int:
    direction = direction_named(facing)
    if direction is None:
        raise InputError(f"the facing must be N, E, S or W, not {facing!r}")
    return direction


def _changes(maze: Maze, meant: Layout, saved: Layout, is_turned: bool) -> Iterator[str]:
    original, pitch = maze.layout, f"and cells are {saved.pitch_mm} mm"
    if (original.width, original.height) != (meant.width, meant.height):
        how = "walls and posts become blocks" if meant.blocks else "blocks become thin walls"
        yield (
            f"changes the size from {original.width} x {original.height} "
            f"to {meant.width} x {meant.height}: {how}"
        )
    elif original.blocks is not None and meant.blocks is None:
        yield f"drops the blocks: each becomes a cell with four thin walls, {pitch}"
        if as_blocks(meant) != original:
            yield "drops the difference between a block and a walled-in floor cell"
    elif original.blocks is None and meant.blocks is not None:
        yield f"drops the thin walls: each walled-in cell becomes a block, {pitch}"
    if (saved.width, saved.height) != (meant.width, meant.height):
        yield (
            f"drops the size, {meant.width} x {meant.height}: the maze is in the corner of a "
            f"{saved.width} x {saved.height} frame"
        )
    if saved.pitch_mm != meant.pitch_mm:
        yield f"drops the size of a cell: load it with --cell-mm {meant.pitch_mm}"
    if saved.start != meant.start:
        yield f"drops the start: load it with --start {meant.start[0]},{meant.start[1]}"
    if saved.goals != meant.goals:
        options = " ".join(f"--goal {x},{y}" for x, y in sorted(meant.goals))
        yield f"drops the goal: load it with {options}"
    if original.blocks is None and original.gaps and not saved.gaps:
        yield "closes the gaps in the outer wall"
    if (
        saved.blocks is None
        and (saved.wall_mm or usual_wall_mm(saved.pitch_mm)) != maze.outline.wall_mm > 0
    ):
        yield f"drops the walls' thickness: load it with --wall-mm {maze.outline.wall_mm:g}"
    if is_turned and saved.facing is None:
        yield f"drops the facing: load it with --facing {LETTERS[maze.outline.facing]}"
    if original.unknown and not saved.unknown:
        yield f"drops the marks on unknown walls ({len(original.unknown)}): they become openings"
    if original.has_notes:
        yield "drops the title and notes"
