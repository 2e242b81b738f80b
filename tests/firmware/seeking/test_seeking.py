"""A mouse that is told nothing of the maze finds the exit or the mark, and claims no other."""

import sys
from dataclasses import replace
from random import Random

import pytest

from mazebot.maze.map import Map
from mazebot.maze.outline import Outline
from mazebot.solve import solve
from mazebot.solvers.flood import flood_fill
from mazebot_sim import InputError, Maze, generate, load_maze, parse_maze
from mazebot_sim.grid import GridMouse
from mazebot_sim.mazes.layout import Layout, sides_of
from mazebot_sim.running.on_grid import solve_on_grid
from support.solving import run_with

SOLVERS = ["flood", "left-hand", "right-hand", "pledge", "tremaux", "dfs", "random-mouse"]
ROOM = """
+---+---+---+---+---+---+   +
|                   |       |
+                   +   +---+
|                   |       |
+                   +---+   +
|                           |
+                   +---+---+
|                   |       |
+---+---+   +---+---+   +   +
|     S                 |   |
+---+   +---+---+---+---+---+
"""
L_SHAPED_HALL = """
+---+---+---+---+---+---+
|
+                       +
|                       |
+---+   +---+           +
|       |   |           |
+   +---+   +           +
|       |   |           |
+---+   +   +           +
| S         |           |
+   +---+---+---+---+---+
"""
WIDE_ENTRANCE = """
+---+---+---+---+
|       |       |
+   +   +   +   +
|   |       |   |
+   +---+---+   +
| S     |       |
+       +---+   +
"""


def first_outside(maze, path):
    return next(place for place, cell in enumerate(path) if not maze.layout.contains(cell))


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("text", [ROOM, L_SHAPED_HALL], ids=["room", "hall"])
def test_neither_a_room_nor_the_entrance_is_the_exit(solver, text):
    maze = parse_maze(text, seeks="exit")
    result = solve_on_grid(maze, solver)
    assert result.outcome == "goal"
    assert result.path[first_outside(maze, result.path)] == result.route[-1] == maze.finish[0]
    assert all(map(maze.layout.contains, result.route[:-1]))


@pytest.mark.parametrize("solver", SOLVERS)
def test_all_of_a_wide_entrance_is_the_entrance(solver):
    result = solve_on_grid(parse_maze(WIDE_ENTRANCE, seeks="exit"), solver)
    assert (result.outcome, result.route[-2:]) == ("goal", [(3, 0), (3, -1)])


@pytest.mark.parametrize("solver", ["flood", "tremaux", "pledge"])
@pytest.mark.parametrize(("side", "room"), [(8, 7), (14, 5)])
def test_the_largest_room_allowed_is_not_the_outside(solver, side, room):
    inside = {(x, y) for x in range(1, room + 1) for y in range(1, room + 1)}
    perfect = generate(side).layout
    walls = {wall for wall in perfect.walls if not inside.issuperset(sides_of(wall))}
    gaps = [[(side - 1, 0, 1)]]
    for start in ((0, 3), (3, 3), (3, 0)):
        maze = Maze("room", replace(perfect, walls=walls, gaps=gaps, start=start, seeks="exit"))
        assert solve_on_grid(maze, solver).outcome == "goal"


def test_the_route_is_the_walk_without_its_detours():
    result = solve_on_grid(parse_maze(ROOM, seeks="exit"), "right-hand")
    assert (5, 1) in result.path and (5, 1) not in result.route
    assert len(result.route) == 13


@pytest.mark.parametrize(
    ("solver", "outcome"), [("flood", "no_route"), ("tremaux", "no_route"), ("left-hand", "loop")]
)
def test_a_maze_with_only_an_entrance_has_no_exit(solver, outcome):
    maze = parse_maze(ROOM.replace("+---+   +\n", "+---+---+\n", 1), seeks="exit")
    assert solve_on_grid(maze, solver).outcome == outcome


@pytest.mark.parametrize("solver", SOLVERS)
def test_the_way_behind_the_start_is_taken_if_it_is_the_only_one(solver):
    maze = parse_maze(
        "+---+---+---+---+\n|     S          \n+---+---+---+---+", facing="W", seeks="exit"
    )
    assert solve_on_grid(maze, solver).route == [(1, 0), (2, 0), (3, 0), (4, 0)]


@pytest.mark.parametrize("seeks", ["exit", "mark"])
def test_hobby_mazes_from_any_start_and_with_half_their_walls(seeks):
    for seed in range(25):
        maze, random = generate(None, style="hobby", seed=seed, seeks=seeks), Random(seed)
        layout = maze.layout
        sparse = {wall for wall in sorted(layout.walls) if random.random() < 0.5}
        start = random.choice([cell for cell in layout.cells() if cell not in layout.goals])
        other = Maze("other", replace(layout, walls=sparse, start=start), random.randrange(4))
        for solver in ("flood", "tremaux"):
            assert solve_on_grid(maze, solver).outcome == "goal", (seed, solver)
            assert solve_on_grid(other, solver).outcome == "goal", (seed, solver)


def test_the_mark_is_found_past_an_open_exit():
    maze = parse_maze(ROOM, goals=[(2, 3)], seeks="mark")
    result = solve_on_grid(maze, "tremaux")
    assert (result.outcome, result.path[-1]) == ("goal", (2, 3))
    assert (6, 5) in result.path and all(map(maze.layout.contains, result.route))


def test_a_maze_of_blocks_has_an_exit_too():
    result = solve_on_grid(load_maze("garden", seeks="exit"), "right-hand")
    assert result.path[:45] == solve_on_grid(load_maze("garden"), "right-hand").path
    assert (result.outcome, result.route[-1]) == ("goal", (11, 1))


@pytest.mark.parametrize(("width", "outcome"), [(32, "goal"), (33, "stopped")])
def test_it_stops_past_32_cells(width, outcome):
    gaps = [[(0, 0, 3)], [(width - 1, 0, 1)]]
    result = solve_on_grid(Maze("long", Layout(width, 1, gaps=gaps, seeks="exit")))
    assert result.outcome == outcome
    assert outcome == "goal" or "larger than 32 x 32" in result.reason


def test_the_mouse_is_told_two_sizes_and_no_more():
    small, large = (generate(side, style="hobby", cell_mm=250, wall_mm=5) for side in (3, 8))
    assert small.told.to_dict() | {"facing": 0} == large.told.to_dict() | {"facing": 0}
    assert solve(flood_fill, GridMouse(small)).map.outline.goals


@pytest.mark.parametrize("solver", ["explore", "astar"])
def test_a_solver_that_must_know_the_goal_is_refused(solver):
    with pytest.raises(InputError, match="has to be told where the goal is"):
        solve_on_grid(parse_maze(ROOM, seeks="exit"), solver)


def test_micropython_takes_the_same_path(micropython):
    mazes = [parse_maze(ROOM, seeks="exit"), parse_maze(ROOM, goals=[(6, 0)], seeks="mark")]
    cases = [(solver, maze, {}) for solver in SOLVERS[:5] for maze in mazes]
    results = run_with([micropython], cases)
    assert results == run_with([sys.executable], cases)
    assert {result["outcome"] for result in results} == {"goal"}


def test_the_map_and_its_goal_are_saved_in_a_few_bytes():
    known = solve(flood_fill, GridMouse(parse_maze(ROOM, seeks="exit"))).map
    data = known.to_bytes()
    loaded = Map.from_bytes(Outline.from_dict(known.outline.to_dict()), data)
    assert len(data) < 500 and loaded.outline.goals == known.outline.goals
    assert [loaded.wall(*known.outline.start, way) for way in range(4)] == [
        known.wall(*known.outline.start, way) for way in range(4)
    ]
    with pytest.raises(ValueError, match="version 2"):
        Map.from_bytes(known.outline, data[:-1])
