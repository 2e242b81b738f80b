"""Runs solvers on the grid under either interpreter: a JSON case in, a JSON result out."""

import json
import sys

from grid import GridMouse

from mazebot.maze.compass import neighbour
from mazebot.maze.map import OPEN, Map
from mazebot.maze.outline import Outline
from mazebot.solve import solve


class Maze:
    def __init__(self, case):
        self.outline = Outline.from_dict(case["outline"])
        self.map = Map.from_bytes(self.outline, bytes(case["map"]))
        self.told = Outline.from_dict(case["told"])
        self.marks = self.outline.goals
        self._open = {tuple(side) for side in case["gaps"]}

    def own_cell(self, cell):
        return tuple(cell[n] + self.outline.start[n] - self.told.start[n] for n in (0, 1))

    def is_open(self, x, y, way):
        beyond = neighbour((x, y), way)
        if not (self.outline.contains(x, y) or self.outline.contains(*beyond)):
            return True
        is_gap = (x, y, way) in self._open or (beyond[0], beyond[1], way ^ 2) in self._open
        return is_gap or self.map.wall(x, y, way) == OPEN


class Pace:
    def leg_s(self, cells):
        return 0.25 + 0.125 * cells

    def turn_s(self, quarters):
        return 0.5 * quarters

    def start_s(self, quarters):
        return 0.25 * quarters


for line in sys.stdin:
    case = json.loads(line)
    maze = Maze(case)
    module, function, takes = case["solver"]
    given = {"order": case["order"], "seed": case["seed"], "known": maze.map, "pace": Pace()}
    solver = getattr(__import__(module, None, None, [function]), function)
    options = {key: given[key] for key in takes}
    result = solve(lambda mouse: solver(mouse, **options), GridMouse(maze))  # noqa: B023
    fields = ("outcome", "reason", "moves", "lap", "walls_found", "path", "route", "states")
    print(json.dumps({field: getattr(result, field) for field in fields}))
