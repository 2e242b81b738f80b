"""Everything that `mazebot maze info` says about a maze."""

from typing import Any

from mazebot.maze.compass import LETTERS
from mazebot.maze.flood import Flood, shortest_route
from mazebot.maze.map import OPEN
from mazebot_sim.mazes.hamilton import DEFAULT_BUDGET, Exits, hamilton_path
from mazebot_sim.mazes.maze import Maze
from mazebot_sim.mazes.pieces import Pieces, predict_hand


def analyse(maze: Maze, budget: int = DEFAULT_BUDGET) -> dict[str, Any]:
    """The facts, ready for JSON. `budget` bounds the search for a Hamilton path."""
    outline, layout = maze.outline, maze.layout
    exits = _exits(maze)
    from_start = Flood(maze.map, [outline.start])
    reachable = {cell for cell in exits if from_start.number(*cell) is not None}
    doorways = sum(len(exits[cell]) for cell in reachable) // 2
    route = shortest_route(maze.map)
    pieces = Pieces(layout)
    marked = {outline.start, *outline.goals}
    return {
        "maze": maze.name,
        "kind": "blocks" if outline.blocks else "thin walls",
        "width": outline.width,
        "height": outline.height,
        "cell_mm": outline.cell_mm,
        "wall_mm": outline.wall_mm,
        "gaps": [[x, y, LETTERS[way]] for x, y, way in sorted(maze.gaps)],
        "start": outline.start,
        "facing": LETTERS[outline.facing],
        "goals": outline.goals,
        "solvable": route is not None,
        "shortest": len(route) - 1 if route else None,
        "route": route,
        "floor_cells": len(exits),
        "reachable_cells": len(reachable),
        "dead_ends": sum(len(exits[cell]) == 1 for cell in reachable - marked),
        "loops": doorways - (len(reachable) - 1),  # the doorways that a tree would not need
        "unknown_walls": len(layout.unknown),
        "pieces": 1 + len(pieces.islands),
        "islands": [island.size for island in pieces.islands],
        "bare_posts": 0 if outline.blocks else sum(map(layout.has_post, pieces.bare_posts)),
        "left_hand": predict_hand(maze, pieces, reachable, "left")._asdict(),
        "right_hand": predict_hand(maze, pieces, reachable, "right")._asdict(),
        "hamilton": hamilton_path(exits, outline.start, reachable, budget)._asdict(),
    }


def _exits(maze: Maze) -> Exits:
    known, blocks = maze.map, maze.layout.blocks or ()
    floor = {known.index(*cell): cell for cell in maze.layout.cells() if cell not in blocks}
    return {
        cell: [floor[here + step] for step in known.offsets if known.walls[2 * here + step] == OPEN]
        for here, cell in floor.items()
    }
