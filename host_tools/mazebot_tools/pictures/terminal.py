"""A maze as text: lines and colour in a terminal, plain ASCII in a pipe."""

from collections.abc import Sequence
from itertools import pairwise
from string import ascii_lowercase

from rich.text import Text

from mazebot.maze.compass import EAST, NORTH, direction_to
from mazebot_sim.mazes import Maze
from mazebot_sim.mazes.layout import Cell, Post, Wall, ends_of, walls_at
from mazebot_sim.mazes.pieces import Pieces
from mazebot_tools.pictures import palette
from mazebot_tools.pictures.plan import flood_numbers

JOINTS = "·╵╶└╷│┌├╴┘─┴┐┤┬┼"  # by the walls at a post: 1 north, 2 east, 4 south, 8 west

Styled = tuple[str, str]


def maze_text(
    maze: Maze,
    *,
    numbers: bool = False,
    pieces: bool = False,
    route: Sequence[Cell] | None = None,
    plain: bool = False,
) -> Text:
    """`plain` text needs no colour: islands get letters, and a numbered route gets stars."""
    sketch = _Sketch(maze, numbers, pieces, route or (), plain)
    rows = sketch.block_rows() if maze.outline.blocks else sketch.wall_rows()
    if plain:
        return Text("\n".join("".join(text for text, _ in row) for row in rows))
    return Text("\n").join(Text.assemble(*row) for row in rows)


class _Sketch:
    def __init__(
        self, maze: Maze, numbers: bool, pieces: bool, route: Sequence[Cell], plain: bool
    ) -> None:
        self._layout, self._plain = maze.layout, plain
        self._numbers = flood_numbers(maze, maze.map) if numbers else {}
        self._route = set(route)
        arrows = "^>v<" if plain else "↑→↓←"
        self._arrows = {cell: arrows[direction_to(cell, to)] for cell, to in pairwise(route)}
        self._stars = plain and bool(self._numbers and route)
        self._furthest = max(self._numbers.values(), default=0)
        self._label_width = len(str(self._furthest)) + self._stars
        self._islands: dict[Post, Styled] = {}  # a letter and a colour
        colours = palette.island_colours(Pieces(maze.layout)) if pieces else {}
        for count, (island, colour) in enumerate(colours.items()):
            letter = ascii_lowercase.replace("o", "").replace("v", "")[count % 24]
            self._islands |= dict.fromkeys(island.posts, (letter, colour))

    def block_rows(self) -> list[list[Styled]]:
        layout, width = self._layout, self._label_width

        def square(cell: Cell) -> Styled:
            if cell in (layout.blocks or ()):
                label, colour = self._islands.get(cell, ("#", palette.WALL))
                label, style = (label, "") if self._plain else ("", f"on {colour}")
            else:
                label, style = self._label(cell, " " if not self._plain else ".")
                style = f"{palette.INK} on {self._shade(cell)} {style}"
            if self._plain:
                return " " * (cell[0] > 0) + label.rjust(width), ""
            return label.rjust(width) + " ", style

        return [[square((x, y)) for x in range(layout.width)] for y in range(layout.height)][::-1]

    def wall_rows(self) -> list[list[Styled]]:
        layout, width = self._layout, max(3, self._label_width)
        rows = []
        for y in range(layout.height - 1, -2, -1):
            posts, cells = [self._post((0, y + 1))], [self._wall((-1, y, EAST), 1)]
            for x in range(layout.width):
                posts += [self._wall((x, y, NORTH), width), self._post((x + 1, y + 1))]
                label, style = self._label((x, y), " ")
                cells += [(label.center(width), style), self._wall((x, y, EAST), 1)]
            rows += [posts, cells]
        return rows[:-1]

    def _label(self, cell: Cell, empty: str) -> Styled:
        if cell == self._layout.start:
            mark, style = "S", f"bold {palette.START_INK} on {palette.START}"
        elif cell in self._layout.goals:
            mark, style = "G", f"bold {palette.GOAL_INK} on {palette.GOAL}"
        elif cell in self._route:
            mark, style = self._arrows[cell], f"bold {palette.INK} on {palette.ROUTE}"
        else:
            mark, style = empty, ""
        if cell in self._numbers:
            mark = "*" * (self._stars and cell in self._route) + str(self._numbers[cell])
        return mark, style

    def _shade(self, cell: Cell) -> str:
        if cell not in self._numbers:
            return palette.FLOOR
        return palette.flood_shade(self._numbers[cell] / (self._furthest or 1))

    def _wall(self, wall: Wall, length: int) -> Styled:
        if not self._layout.stands(wall):
            return ("." if wall in self._layout.unknown else " ").center(length), "dim"
        symbol = ("-|" if self._plain else "─│")[wall[2]]
        return symbol * length, self._islands.get(ends_of(wall)[0], ("", ""))[1]

    def _post(self, post: Post) -> Styled:
        letter, colour = self._islands.get(post, ("o", ""))
        if not self._layout.has_post(post):
            return " ", ""
        if self._plain:
            return letter, colour
        joint = sum(self._layout.stands(wall) << way for way, wall in enumerate(walls_at(post)))
        return JOINTS[joint], colour
