"""The maze from above: its floor, walls and marks."""

from collections.abc import Sequence

from mazebot.maze.compass import EAST, NORTH
from mazebot.maze.flood import Flood
from mazebot.maze.map import WALL, Map
from mazebot_sim.mazes import Maze
from mazebot_sim.mazes.layout import Cell, Post, Wall, ends_of, sides_of, walls_at
from mazebot_sim.mazes.pieces import Pieces
from mazebot_tools.pictures import palette
from mazebot_tools.pictures.canvas import Canvas, Point

_SMALLEST_TEXT = 6


def flood_numbers(maze: Maze, known: Map) -> dict[Cell, int]:
    """Steps to the goal from each floor cell that has a way there."""
    flood = Flood(known, maze.outline.goals)
    numbers = ((cell, flood.number(*cell)) for cell in maze.layout.cells())
    return {cell: n for cell, n in numbers if n is not None and not maze.is_block(*cell)}


class Plan:
    """Draws a maze with its top left at `corner`. Positions are in cells, y up."""

    def __init__(self, canvas: Canvas, maze: Maze, corner: Point, cell_px: float) -> None:
        self.canvas, self.maze, self.cell_px = canvas, maze, cell_px
        self._layout = maze.layout
        self._corner = corner
        # True to scale where that can be seen.
        share = maze.outline.wall_mm / maze.outline.cell_mm or 1 / 15
        self._wall_px = max(cell_px * share, min(2.5, cell_px / 4))

    def at(self, x: float, y: float) -> Point:
        left, top = self._corner
        return left + x * self.cell_px, top + (self._layout.height - y) * self.cell_px

    def floor(self, numbers: dict[Cell, int]) -> None:
        width, height = self._layout.width, self._layout.height
        self.canvas.box(self.at(0, 0), self.at(width, height), palette.FLOOR)
        furthest = max(numbers.values(), default=0) or 1
        for cell, number in numbers.items():
            self._fill(cell, palette.flood_shade(number / furthest))
        self._fill(self._layout.start, palette.START)
        for goal in self.maze.outline.goals:
            self._fill(goal, palette.GOAL)
        for x, y in self.maze.marks:
            self.canvas.box(self.at(x + 0.2, y + 0.2), self.at(x + 0.8, y + 0.8), palette.INK, 0.45)
        self._grid(palette.INK, 0.07)

    def route(self, cells: Sequence[Cell]) -> None:
        points = [self.at(x + 0.5, y + 0.5) for x, y in cells]
        self.canvas.line(points, min(0.4 * self.cell_px, 22), palette.ROUTE)

    def walls(self, pieces: Pieces | None, found: Map | None) -> set[str]:
        """Islands in colour, given `pieces`; pale where not `found`. Returns the colours used."""
        layout = self._layout
        island_colours = palette.island_colours(pieces) if pieces else {}
        used = set()

        def colour(post: Post, sides: list[tuple[int, int, int]]) -> str:
            if found and any(found.wall(*side) != WALL for side in sides):
                used.add(palette.UNSEEN)
                return palette.UNSEEN
            return island_colours.get(pieces.at(post), palette.WALL) if pieces else palette.WALL

        for block in sorted(layout.blocks or ()):
            self._fill(block, colour(block, [(*block, side) for side in range(4)]))
        if layout.blocks is None:
            self._posts_and_walls({w: colour(ends_of(w)[0], [w]) for w in sorted(layout.walls)})
        else:
            self._grid(palette.PAPER, 0.16)  # so that the blocks can be counted
        for wall in layout.inner_walls() if found else ():
            if found and found.wall(*wall) == WALL and self.maze.is_open(*wall):
                used.add(palette.TROUBLE)
                self._bar(*ends_of(wall), palette.TROUBLE)
        self._outer_wall()
        return used

    def labels(self, numbers: dict[Cell, int], aside: bool) -> None:
        """Flood numbers, S and G. They go `aside`, in a corner, where a trail takes the middle."""
        layout = self._layout
        labels = {cell: (str(number), palette.FAINT_INK) for cell, number in numbers.items()}
        labels |= dict.fromkeys(
            self.maze.outline.goals, ("0" if numbers else "G", palette.GOAL_INK)
        )
        labels[layout.start] = str(numbers.get(layout.start, "S")), palette.START_INK
        longest = max(len(text) for text, _ in labels.values())
        size = self.cell_px * min(0.42, 1.08 / longest) * (0.6 if aside else 1)
        size = min(size, 18 if aside else 30)
        for (x, y), (text, colour) in labels.items() if size >= _SMALLEST_TEXT else ():
            if aside:
                left, top = self.at(x, y + 1)
                at = left + self._wall_px / 2 + 0.3 * size, top + self._wall_px / 2 + 0.7 * size
            else:
                at = self.at(x + 0.5, y + 0.5)
            is_mark = colour != palette.FAINT_INK
            ink = colour if is_mark or aside else palette.INK
            self.canvas.text(at, text, size, ink, centred=not aside, bold=is_mark)

    def _grid(self, colour: str, opacity: float) -> None:
        if self.cell_px < 12:
            return
        width, height, half = self._layout.width, self._layout.height, 0.5 / self.cell_px
        for x in range(1, width):
            self.canvas.box(self.at(x - half, 0), self.at(x + half, height), colour, opacity)
        for y in range(1, height):
            self.canvas.box(self.at(0, y - half), self.at(width, y + half), colour, opacity)

    def _fill(self, cell: Cell, colour: str) -> None:
        self.canvas.box(self.at(*cell), self.at(cell[0] + 1, cell[1] + 1), colour)

    def _bar(self, low: Post, high: Post, colour: str) -> None:
        """A wall, and the posts at its ends."""
        half = self._wall_px / 2
        (left, bottom), (right, top) = self.at(*low), self.at(*high)
        self.canvas.box((left - half, bottom + half), (right + half, top - half), colour)

    def _posts_and_walls(self, colours: dict[Wall, str]) -> None:
        layout = self._layout
        for x, y in layout.cells():
            is_bare = x and y and colours.keys().isdisjoint(walls_at((x, y)))
            if is_bare and layout.has_post((x, y)):
                self._bar((x, y), (x, y), palette.FAINT_INK)
        for wall in sorted(layout.unknown):
            (x, y), (x2, y2) = sides_of(wall)
            middle = self.at((x + x2 + 1) / 2, (y + y2 + 1) / 2)
            self.canvas.disc(middle, self._wall_px / 2, palette.UNSEEN)
        # Pale walls go first, so that a post takes the colour of a wall that was found.
        for wall in sorted(colours, key=lambda wall: colours[wall] != palette.UNSEEN):
            self._bar(*ends_of(wall), colours[wall])

    def _outer_wall(self) -> None:
        # Round a mat it stands just outside the cells.
        out = self._wall_px / 2 / self.cell_px if self.maze.outline.blocks else 0
        layout = self._layout
        columns, rows = range(layout.width), range(layout.height)
        border = [(x, y, NORTH) for x in columns for y in (-1, rows[-1])]
        border += [(x, y, EAST) for x in (-1, columns[-1]) for y in rows]

        def pushed(post: Post) -> Point:
            x, y = post
            east, north = (x == layout.width) - (x == 0), (y == layout.height) - (y == 0)
            return x + out * east, y + out * north

        for wall in filter(layout.stands, border):
            ends = [self.at(*pushed(post)) for post in ends_of(wall)]
            self.canvas.line(ends, self._wall_px, palette.WALL)
