"""A picture of a maze, as generators export it: dark walls on a light ground, on a square grid.

Wherever dark meets light there is an edge. The grid is the coarsest one that explains every edge:
lines of thin walls with cells between them, or equal squares that are each a block or floor.
"""

from collections import Counter
from typing import NamedTuple

from mazebot.maze.compass import EAST, NORTH, neighbour
from mazebot_sim.mazes.formats.ends import Draft, border_gaps, wall_gaps
from mazebot_sim.mazes.formats.pixels import DARK, LIGHT, Mask, read_mask
from mazebot_sim.mazes.formats.text import LIMIT, FormatError
from mazebot_sim.mazes.layout import MAX_SIDE, Layout

_SAMPLED_ROWS = 400
_LEAST_FRAMED = 0.5  # of all that is dark; the rest is a title or an arrow
_THICKEST = 0.72  # a thin wall, as a share of a cell
_NO_GRID = (
    "no square grid of walls was found in this picture. It must be straight, dark on light, "
    "with nothing dark drawn inside the cells"
)


class _Lines(NamedTuple):
    """The lines on which thin walls stand, along one axis, in pixels."""

    first: float
    pitch: float
    cells: int
    thickness: int

    def middle(self, cell: int) -> int:
        return int(self.first + (cell + 0.5) * self.pitch)

    def strip(self, line: int) -> slice:
        centre, reach = self.first + line * self.pitch, self.thickness / 2 + self.slack
        return slice(max(0, round(centre - reach)), round(centre + reach))

    @property
    def slack(self) -> float:
        """A scaled picture's edges are a pixel or two out."""
        return min(3, (self.pitch - self.thickness) / 6)


class _Scan:
    """A mask, read from left to right. Its transpose serves for the other axis."""

    def __init__(self, mask: Mask) -> None:
        self.length, self.rows, self.row = mask.width, mask.height, mask.row
        changes = above = 0  # a whole row is one number, so that one operation finds all its edges
        for row in map(mask.row, range(mask.height)):
            here = int.from_bytes(row[1:]) ^ int.from_bytes(row[:-1])
            changes |= here & above if mask.is_blurred else here
            above = here
        self.edges = [x for x, byte in enumerate(changes.to_bytes(mask.width - 1), 1) if byte]

    def usual_run(self, between: bytes) -> int:
        """The usual length of a run of the other colour, away from the border if any is."""
        runs = [row.split(between) for row in self._samples()]
        inner = [len(run) for row in runs for run in row[1:-1] if run]
        return _usual(inner or [len(run) for row in runs for run in row])

    def lines(self) -> _Lines | None:
        """The fewest evenly spaced lines that have every edge on them."""
        thickness, rows = self.usual_run(LIGHT), self._samples()
        # The outer wall may be thicker than the rest, or be cut off, so measure from its inside.
        west = _usual([len(row) - len(row.lstrip(DARK)) for row in rows])
        east = _usual([len(row) - len(row.rstrip(DARK)) for row in rows])
        if thickness > 2 * max(west, east) > 0:  # few walls cross this way: those were lengths
            thickness = max(west, east)
        first, last = west - thickness / 2, self.length - east + thickness / 2
        least_pitch = thickness + max(1, self.usual_run(DARK) / 4)  # finer lines explain anything
        for cells in range(1, int((last - first) / least_pitch) + 1):
            lines = _Lines(first, (last - first) / cells, cells, thickness)
            reach = thickness / 2 + lines.slack
            inner = (edge for edge in self.edges if first < edge < last)
            if all(_distance(edge - first, lines.pitch) <= reach for edge in inner):
                return lines
        return None

    def fits_squares(self, count: int) -> bool:
        side = self.length / count
        if any(_distance(edge, side) > min(2, side / 5) for edge in self.edges):
            return False
        return self.usual_run(LIGHT) > side / 2  # or both edges of a thin wall would pass for one

    def _samples(self) -> list[bytes]:
        step = max(1, self.rows // _SAMPLED_ROWS) | 1  # odd, so as not to keep time with the grid
        return [self.row(y) for y in range(0, self.rows, step)]


def read(data: bytes) -> Draft:
    whole, has_colour = read_mask(data)
    mask = _framed(whole)
    across, down = _Scan(mask), _Scan(mask.transposed())
    squares, lines = _find_squares(across, down), _find_lines(across, down)
    thin = _read_thin_walls(across, down, *lines) if lines else None
    if lines and thin and not (squares and _suits_blocks(squares[0], lines[0])):
        draft, what = thin, "cells with thin walls"
    elif squares and _is_coarse(across, down, squares[0]):
        draft, what = _read_blocks(mask, squares), "squares, each a block or floor"
    else:
        raise FormatError(_NO_GRID)

    _check_floor(draft.layout, what)
    remarks = [f"the picture is read as {draft.layout.width} x {draft.layout.height} {what}"]
    if has_colour:
        remarks.append("whatever is in colour is taken as floor, and marks nothing")
    if whole.pixels.count(DARK) > mask.pixels.count(DARK):
        remarks.append("whatever is drawn outside the outer wall is left out")
    return draft._replace(has_colour=has_colour).remarking(*remarks)


def _check_floor(layout: Layout, what: str) -> None:
    """Tiles with lines between them, or light walls on a dark ground, read as sealed pockets."""
    floor = set(layout.cells()).difference(layout.blocks or ())
    count, largest = len(floor), 0
    while len(floor) > largest:
        pocket = [floor.pop()]
        for cell in pocket:
            for way in range(4):
                if (beyond := neighbour(cell, way)) in floor and not layout.is_closed(cell, way):
                    floor.remove(beyond)
                    pocket.append(beyond)
        largest = max(largest, len(pocket))
    if 2 * largest <= count or largest < 2 or not (layout.walls or layout.blocks):
        raise FormatError(
            f"this picture cannot be read: as {layout.width} x {layout.height} {what}, it is no "
            "maze. It needs dark walls on a light ground, with no other lines between the cells"
        )


def _framed(mask: Mask) -> Mask:
    """Without the margin, and any title or arrow in it. With no outer wall there is no margin."""
    framed, ring = mask, 0
    for _ in range(2):
        rows = [framed.row(y) for y in range(framed.height)]
        longest = max(max(map(len, row.split(LIGHT))) for row in set(rows))
        stroke = DARK * max(1, longest // 4)
        walled = [y for y, row in enumerate(rows) if stroke in row]
        if not walled:
            raise FormatError(_NO_GRID)
        ring += rows[walled[0]].count(DARK) + rows[walled[-1]].count(DARK)
        framed = framed.between_rows(walled[0], walled[-1] + 1).transposed()
    has_ring = ring > 1.2 * (framed.width + framed.height)
    is_most = framed.pixels.count(DARK) > _LEAST_FRAMED * mask.pixels.count(DARK)
    return framed if has_ring and is_most else mask


def _usual(lengths: list[int]) -> int:
    """The least of the common lengths, 0 aside."""
    counts = Counter(filter(None, lengths))
    often = max(counts.values(), default=0) / 3
    return min((length for length in counts if counts[length] >= often), default=0)


def _distance(place: float, pitch: float) -> float:
    """To the nearest multiple."""
    return abs(place - pitch * round(place / pitch))


def _find_squares(across: _Scan, down: _Scan) -> tuple[int, int] | None:
    """The fewest columns and rows of equal squares that have every edge between them."""
    for columns in range(1, across.length + 1):
        side = across.length / columns
        rows = max(1, round(down.length / side))
        is_square = abs(down.length / rows - side) <= side / 50 + 1 / rows
        if is_square and across.fits_squares(columns) and down.fits_squares(rows):
            return columns, rows
    return None


def _find_lines(across: _Scan, down: _Scan) -> tuple[_Lines, _Lines] | None:
    columns, rows = across.lines(), down.lines()
    if not columns or not rows:
        return None

    def refined(lines: _Lines, pitch: float) -> _Lines:
        """A line may have no wall on it anywhere, and then only the other axis shows it."""
        times = round(lines.pitch / pitch)
        if times < 2 or abs(lines.pitch / times - pitch) > pitch / 20:
            return lines
        return lines._replace(pitch=lines.pitch / times, cells=lines.cells * times)

    return refined(columns, rows.pitch), refined(rows, columns.pitch)


def _suits_blocks(columns: int, lines: _Lines) -> bool:
    """Walls as wide as the passages are blocks."""
    strips = 2 * lines.cells + 1
    return columns < strips or (columns == strips and abs(2 * lines.thickness - lines.pitch) < 2)


def _is_coarse(across: _Scan, down: _Scan, columns: int) -> bool:
    """Any picture is a grid of small enough squares. That counts only if its walls are as fine."""
    side = across.length / columns
    thinnest = min(across.usual_run(LIGHT), down.usual_run(LIGHT))
    return thinnest < 1.3 * side and (side >= 5 or across.usual_run(DARK) <= 4 * side)


def _read_thin_walls(across: _Scan, down: _Scan, columns: _Lines, rows: _Lines) -> Draft | None:
    width, height = columns.cells, rows.cells
    middles = [columns.middle(x) for x in range(width)]
    scans = [across.row(rows.middle(row)) for row in range(height)]
    if columns.thickness > _THICKEST * columns.pitch:  # light lines on a dark ground
        return None
    if any(scan[middle] for scan in scans for middle in middles):
        return None
    _check_size(width, height)
    closed = set()
    strips = [columns.strip(line) for line in range(width + 1)]
    for y, scan in zip(reversed(range(height)), scans, strict=True):
        closed |= {(x, y, EAST) for x, strip in enumerate(strips, -1) if DARK in scan[strip]}
    strips = [rows.strip(line) for line in reversed(range(height + 1))]
    for x, scan in enumerate(map(down.row, middles)):
        closed |= {(x, y, NORTH) for y, strip in enumerate(strips, -1) if DARK in scan[strip]}
    frame = Layout(width, height)
    layout = Layout(width, height, closed.intersection(frame.inner_walls()), is_picture=True)
    return Draft(layout, gaps=wall_gaps(frame, closed))


def _read_blocks(mask: Mask, size: tuple[int, int]) -> Draft:
    width, height = size
    _check_size(width, height)
    middles = [int((x + 0.5) * mask.width / width) for x in range(width)]
    rows = (mask.row(int((height - y - 0.5) * mask.height / height)) for y in range(height))
    blocks = {(x, y) for y, row in enumerate(rows) for x, at in enumerate(middles) if row[at]}
    layout = Layout(width, height, blocks=blocks, is_picture=True)
    return Draft(layout, gaps=border_gaps(layout))


def _check_size(width: int, height: int) -> None:
    if max(width, height) > MAX_SIDE:
        raise FormatError(f"a maze of {width} x {height} cells is too large: {LIMIT}")
