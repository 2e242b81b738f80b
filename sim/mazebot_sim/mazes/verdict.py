"""How good a route that a solver reports truly is."""

from itertools import pairwise

from mazebot.maze.compass import direction_to
from mazebot.maze.flood import is_proven, shortest_route
from mazebot.maze.map import Map
from mazebot_sim.mazes.layout import Cell
from mazebot_sim.mazes.maze import Maze


def verdict_on_route(maze: Maze, route: list[Cell] | None, known: Map | None) -> tuple[bool, bool]:
    """Whether the route is truly a shortest one, and whether the walls seen prove that."""
    if not route:
        return False, False
    is_open = all(maze.is_open(*cell, direction_to(cell, to)) for cell, to in pairwise(route))
    least = len(shortest_route(maze.map) or ()) + (maze.seeks == "exit")  # the step outside
    shortest = is_open and len(route) == least
    return shortest, shortest and not maze.seeks and known is not None and is_proven(known)
