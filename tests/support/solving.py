"""Mazes to solve, and an independent view of them."""

import json
import os
import subprocess
from functools import cache
from itertools import pairwise, product
from pathlib import Path

import networkx as nx

from mazebot.maze.compass import direction_to, neighbour
from mazebot.maze.map import OPEN
from mazebot.solve import solve
from mazebot_sim import grid
from mazebot_sim.grid import GridMouse
from mazebot_sim.paths import FIRMWARE_PACKAGE
from mazebot_sim.running.solvers import BUILT_IN, load_solver
from mazebot_tools.bench import Options
from support.layouts import REAL_MAZES


class SlowTurns:
    """A pace in whole milliseconds, under which the quickest route is often not the shortest."""

    def leg_s(self, cells):
        return round(0.3 * cells**0.6, 3)

    def turn_s(self, quarters):
        return 0.25 * quarters

    def start_s(self, quarters):
        return 0.1 + 0.3 * quarters


def run(name, maze, mouse=None, **options):
    return solve(load_solver(name, maze, pace=SlowTurns(), **options), mouse or GridMouse(maze))


def run_with(interpreter, cases):
    """Each case is (solver's name, maze, options), and is run in a child process."""
    lines = [
        {
            "solver": BUILT_IN[name],
            "outline": maze.outline.to_dict(),
            "told": maze.told.to_dict(),
            "gaps": list(maze.gaps),
            "map": list(maze.map.to_bytes()),
        }
        | {"order": "NESW", "seed": 0}
        | options
        for name, maze, options in cases
    ]
    folders = f"{FIRMWARE_PACKAGE.parent}{os.pathsep}{Path(grid.__file__).parent}"
    done = subprocess.run(
        [*interpreter, Path(__file__).with_name("portable.py")],
        input="".join(json.dumps(line) + "\n" for line in lines),
        env=os.environ | {"MICROPYPATH": folders, "PYTHONPATH": folders},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-1000:] + done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


@cache
def contest_mazes():
    """Real ones if MAZEBOT_MAZES names their folder, and generated ones if not."""
    return Options(REAL_MAZES and REAL_MAZES / "contest").contest_mazes()


def cells_of(outline):
    return list(product(range(outline.width), range(outline.height)))


def graph_of(known, passable=(OPEN,)):
    graph = nx.Graph()
    for cell in cells_of(known.outline):
        graph.add_node(cell)
        ways = [way for way in (0, 1) if known.wall(*cell, way) in passable]
        graph.add_edges_from((cell, neighbour(cell, way)) for way in ways)
    return graph


def steps_to_goal(known, passable=(OPEN,)):
    """By cell, for those that can reach one."""
    layers = nx.bfs_layers(graph_of(known, passable), list(known.outline.goals))
    return {cell: steps for steps, layer in enumerate(layers) for cell in layer}


def is_route(known, cells):
    """From the start to a goal, through openings only."""
    joined = all(
        neighbour(cell, way := direction_to(cell, onward)) == onward
        and known.wall(*cell, way) == OPEN
        for cell, onward in pairwise(cells)
    )
    return joined and cells[0] == known.outline.start and cells[-1] in known.outline.goals
