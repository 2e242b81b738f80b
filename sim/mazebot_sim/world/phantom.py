"""A hand that blocks the only way to the goal for a moment, when the robot first looks."""

from itertools import pairwise
from math import inf
from random import Random

from mazebot.maze.compass import direction_to, neighbour
from mazebot.maze.flood import shortest_route
from mazebot.maze.map import WALL
from mazebot_sim.mazes import Maze
from mazebot_sim.world.layout import wall_box
from mazebot_sim.world.scenery import Cell, Scenery

STAYS_S = 3.0
# A glance from afar or from the side is no look: the hand would be gone before it mattered.
NOTICED_WITHIN_MM = 400
NOTICED_INCIDENCE = 0.6


class Phantom:
    def __init__(self, maze: Maze, cell_mm: float, random: Random) -> None:
        doorways = _only_way(maze, random)
        boxes = [wall_box(maze, *cell, direction, cell_mm) for cell, direction in doorways]
        self.scenery = Scenery(boxes, cell_mm)
        self.leaves_s = inf

    def stands(self, now_s: float) -> bool:
        return now_s < self.leaves_s < inf

    def cast(
        self, now_s: float, x: float, y: float, angle: float, reach_mm: float
    ) -> tuple[float, float]:
        if self.leaves_s == inf:
            incidence = self.scenery.cast(x, y, angle, min(reach_mm, NOTICED_WITHIN_MM))[1]
            if incidence > NOTICED_INCIDENCE:
                self.leaves_s = now_s + STAYS_S
        return self.scenery.cast(x, y, angle, reach_mm) if self.stands(now_s) else (inf, 0.0)


def _only_way(maze: Maze, random: Random) -> list[tuple[Cell, int]]:
    """One doorway that every route uses or, failing that, all the doorways into the goal."""
    route = shortest_route(maze.map) or []
    doorways = [(cell, direction_to(cell, beyond)) for cell, beyond in pairwise(route)]
    random.shuffle(doorways)
    for cell, direction in doorways:
        blocked = maze.map.copy()
        blocked.set_wall(*cell, direction, WALL)
        if shortest_route(blocked) is None:
            return [(cell, direction)]
    goals = maze.outline.goals
    return [
        (neighbour(goal, direction), (direction + 2) % 4)
        for goal in goals
        for direction in range(4)
        if maze.is_open(*goal, direction) and neighbour(goal, direction) not in goals
    ]
