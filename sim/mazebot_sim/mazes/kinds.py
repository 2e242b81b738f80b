"""Turning a maze of blocks into one of thin walls, and back, so that the routes stay the same.

A block is like a cell with four walls, and where that explains every wall the cells stay as they
are. Other walls need room: each cell, wall and post gets a square of its own, on a lattice.
"""

from dataclasses import replace

from mazebot.maze.compass import neighbour
from mazebot_sim.mazes.layout import Cell, Layout, Wall, sides_of


def as_blocks(layout: Layout) -> Layout:
    if layout.blocks is not None:
        return layout
    sealed = {cell for cell in layout.cells() if all(layout.is_closed(cell, d) for d in range(4))}
    sealed -= {layout.start, *layout.goals}
    if not all(sealed.intersection(sides_of(wall)) for wall in layout.walls):
        return _spread_on_lattice(layout)
    return replace(layout, walls=frozenset(), unknown=frozenset(), gaps=(), blocks=sealed)


def as_thin_walls(layout: Layout) -> Layout:
    if layout.blocks is None:
        return layout
    gathered = _gather_from_lattice(layout)
    if as_blocks(gathered) == layout:
        return gathered
    walls = {wall for wall in layout.inner_walls() if layout.is_closed(wall[:2], wall[2])}
    return replace(layout, walls=walls, blocks=None)


def _square_of_cell(cell: Cell) -> Cell:
    return 2 * cell[0] + 1, 2 * cell[1] + 1


def _square_of_wall(wall: Wall) -> Cell:
    return neighbour(_square_of_cell(wall[:2]), wall[2])


def _spread_on_lattice(layout: Layout) -> Layout:
    floor = {_square_of_cell(cell) for cell in layout.cells()}
    floor |= {_square_of_wall(wall) for wall in layout.inner_walls() if wall not in layout.walls}
    frame = Layout(2 * layout.width + 1, 2 * layout.height + 1, cell_mm=layout.cell_mm)
    return replace(
        frame,
        blocks=set(frame.cells()) - floor,
        start=_square_of_cell(layout.start),
        goals={_square_of_cell(goal) for goal in layout.goals},
    )


def _gather_from_lattice(layout: Layout) -> Layout:
    """Means something only if the blocks really are such a lattice."""
    frame = Layout(layout.width // 2, layout.height // 2, cell_mm=layout.cell_mm)
    return replace(
        frame,
        walls={w for w in frame.inner_walls() if _square_of_wall(w) in (layout.blocks or ())},
        start=(layout.start[0] // 2, layout.start[1] // 2),
        goals={(x // 2, y // 2) for x, y in layout.goals},
    )
