"""The teacher's task that the manual shows, and solvers to mark against it."""

import re
from pathlib import Path

MANUAL = (Path(__file__).parents[2] / "docs" / "classroom.md").read_text("utf-8")
EXAMPLE = re.search(r"(?s)```toml\n(.*?)```", MANUAL)[1]

RIGHT_HAND_SOLVER = """
def solve(mouse):
    while not mouse.at_goal:
        ways = [(mouse.facing + turn) % 4 for turn in (1, 0, -1, 2)]
        mouse.move(next(way for way in ways if mouse.is_open(way)))

if __name__ == "__main__":
    raise SystemExit("This part is not for the marker.")
"""
FLOOD_SOLVER = """
from mazebot.maze.compass import neighbour
from mazebot.maze.map import WALL
from mazebot.mouse import NoRoute

def solve(mouse):
    while not mouse.at_goal:
        way_from = dict.fromkeys(mouse.outline.goals)
        waiting = list(way_from)
        for cell in waiting:
            for way in range(4):
                if mouse.map.wall(*cell, way) != WALL and neighbour(cell, way) not in way_from:
                    way_from[neighbour(cell, way)] = (way + 2) % 4
                    waiting.append(neighbour(cell, way))
        if mouse.cell not in way_from:
            raise NoRoute
        while not mouse.at_goal and mouse.is_open(way_from[mouse.cell]):
            mouse.move(way_from[mouse.cell])
"""
