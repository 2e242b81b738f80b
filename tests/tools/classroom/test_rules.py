"""The rules, against the firmware's own solvers, which were written apart from them."""

from random import Random

import pytest

from mazebot.maze.compass import neighbour
from mazebot.solve import solve
from mazebot_sim import Maze, generate
from mazebot_sim.grid import GridMouse
from mazebot_sim.mazes.layout import Layout
from mazebot_sim.running.solvers import load_solver
from mazebot_tools.classroom.rules import METHODS, Walked, first_breach, unevenness

SOLVERS = ("right-hand", "left-hand", "pledge", "tremaux", "dfs", "flood")


def mazes():
    """With loops, with rooms, and with no route at all."""
    for seed in range(20):
        dice = Random(seed)
        yield generate(7, style="loops", blocks=seed % 2 == 0, seed=seed)
        start, goal, *blocks = dice.sample([(x, y) for x in range(6) for y in range(6)], 14)
        yield Maze("strewn", Layout(6, 6, blocks={*blocks}, start=start, goals={goal}), seed % 4)


def walk(solver, maze, **options):
    mouse, looks = GridMouse(maze), []
    is_open = mouse.is_open
    mouse.is_open = lambda way: looks.append((mouse.moves, way)) or is_open(way)
    return solve(load_solver(solver, maze, **options), mouse), looks


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("order", ["NESW", "SWEN"])
def test_a_solver_keeps_to_its_own_rule_and_may_stop_where_it_does(solver, order):
    outcomes = set()
    for maze in mazes():
        result, looks = walk(solver, maze, order=order)
        walked = Walked(maze, result.path, looks)
        assert first_breach(METHODS[solver], walked, result.outcome != "goal") is None
        outcomes.add(result.outcome)
    assert "goal" in outcomes and len(outcomes) > 1


@pytest.mark.parametrize("solver", SOLVERS)
def test_to_stop_half_way_breaks_the_rule_at_that_move(solver):
    for maze in mazes():
        result, looks = walk(solver, maze)
        if result.outcome == "goal":
            path = result.path[: result.moves // 2 + 1]
            assert first_breach(METHODS[solver], Walked(maze, path, looks), True).move == len(path)


@pytest.mark.parametrize("solver", ["right-hand", "left-hand", "pledge"])
def test_a_rule_with_no_choice_names_any_other_move(solver):
    maze = generate(5, style="loops", seed=0)
    path = walk(solver, maze)[0].path
    for move in range(1, len(path)):
        for way in Walked(maze, path).open_ways(path[move - 1]):
            if (other := neighbour(path[move - 1], way)) != path[move]:
                walked = Walked(maze, [*path[:move], other])
                assert first_breach(METHODS[solver], walked, False).move == move


def test_fair_dice_are_never_called_uneven():
    maze = generate(5, style="loops", seed=0)
    for seed in range(40):
        assert unevenness([Walked(maze, walk("random-mouse", maze, seed=seed)[0].path)]) is None
