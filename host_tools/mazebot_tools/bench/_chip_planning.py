"""What flooding and planning take on the emulated Pico, with a mouse that has no body."""

import ast
import inspect
from collections.abc import Iterator
from statistics import fmean

from mazebot_sim import grid
from mazebot_sim.levels.chip.pico import Pico
from mazebot_sim.mazes import Maze
from mazebot_tools.bench import Figure

PROGRAM = """
import gc
from time import ticks_diff, ticks_us
from mazebot.board import read_setting
from mazebot.maze import planner
from mazebot.maze.compass import neighbour
from mazebot.maze.flood import Flood
from mazebot.maze.map import WALL, Map
from mazebot.maze.outline import Outline
from mazebot.racing.timetable import Timetable
from mazebot.solvers.explore import explore
from mazebot.solvers.flood import flood_fill

class Maze:
    outline = told = Outline.from_dict(OUTLINE)
    map = Map.from_bytes(outline, WALLS)

class Timed(GridMouse):
    "Counts the steps of planning: the chances that it gives the control loop to tick."
    chances = 0

    def breathe(self):
        self.chances += 1

    def _step(self, direction):
        self.chances += 1

def timed(name, function, *arguments):
    began = ticks_us()
    count = function(*arguments)
    print(repr((name, ticks_diff(ticks_us(), began), count)))

def steps(solver):
    mouse = Timed(Maze)
    solver(mouse)
    return mouse.chances

def search():
    "At each wall that flood fill meets, repair one flood and fill another afresh."
    known, goals, cell = Map(Maze.outline), Maze.outline.goals, Maze.outline.start
    repaired, refilled = Flood(known, goals), Flood(known, goals)
    while (direction := repaired.downhill(cell)) is not None:
        if Maze.map.wall(cell[0], cell[1], direction) == WALL:
            known.set_wall(cell[0], cell[1], direction, WALL)
            timed("repair", repaired.repair, known.index(cell[0], cell[1]))
            timed("fill", refilled.fill, goals)
        else:
            cell = neighbour(cell, direction)

pace = Timetable(read_setting("profile.json"), Maze.outline.cell_mm)
gc.collect()
search()
timed("flood", steps, flood_fill)
timed("explore", steps, explore)
timed("astar", steps, lambda mouse: planner.astar(Maze.map, pace, breathe=mouse.breathe))
"""


def planning_figures(pico: Pico, mazes: list[Maze]) -> Iterator[Figure]:
    work: dict[str, list[list[int]]] = {}  # microseconds, and cells or steps
    for maze in mazes:
        given = f"OUTLINE = {maze.outline.to_dict()}\nWALLS = {maze.map.to_bytes()!r}\n"
        for line in pico.mpremote("exec", given + inspect.getsource(grid) + PROGRAM).splitlines():
            name, *amounts = ast.literal_eval(line)
            work.setdefault(name, []).append(amounts)

    repairs_ms, fills_ms = ([us / 1000 for us, _ in work[name]] for name in ("repair", "fill"))
    yield Figure("full flood, mean", fmean(fills_ms), "ms")
    yield Figure("full flood, worst", max(fills_ms), "ms")
    yield Figure("flood repair, mean", fmean(repairs_ms), "ms", at_most=round(fmean(fills_ms), 3))
    yield Figure("flood repair, worst", max(repairs_ms), "ms", at_most=5)

    def each_us(name: str) -> float:
        return sum(us for us, _ in work[name]) / sum(count for _, count in work[name])

    yield Figure("to charge for a native cell", each_us("fill"), "us")
    for name in ("flood", "explore", "astar"):
        yield Figure(f"to charge for a step of {name}", each_us(name), "us")
