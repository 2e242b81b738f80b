from statistics import fmean

import pytest
from hypothesis import given, settings

from mazebot.maze.compass import EAST
from mazebot.maze.flood import is_proven, shortest_route
from mazebot.maze.map import OPEN, UNKNOWN, WALL
from mazebot.solve import solve
from mazebot.solvers.explore import explore
from mazebot_sim.grid import GridMouse
from mazebot_sim.mazes import generate, load_maze, parse_maze
from mazebot_sim.running.on_grid import solve_on_grid
from support.layouts import REAL_MAZES, any_maze
from support.solving import contest_mazes, is_route, steps_to_goal


class OneEyedMouse(GridMouse):
    def _glimpse(self, direction):
        return self._sense(direction) if direction == self.facing else None


class MouseThatNeverTurnsToLook(GridMouse):
    """Holds the search to the contest's rule: left, front and right of each cell entered."""

    def is_open(self, direction):
        assert self.map.wall(*self.cell, direction) != UNKNOWN
        return super().is_open(direction)


def search(maze, mouse=GridMouse, **options):
    return solve(lambda mouse: explore(mouse, **options), mouse(maze))


def assert_proven(maze, result):
    start = maze.outline.start
    assert result.outcome == "goal", result.reason
    assert result.path[-1] == start and set(result.path) & set(maze.outline.goals)
    assert all(
        seen in (UNKNOWN, true) for seen, true in zip(result.map.walls, maze.map.walls, strict=True)
    )
    assert is_route(result.map, result.route) and is_proven(result.map)
    assert len(result.route) - 1 == steps_to_goal(result.map, (OPEN, UNKNOWN))[start]


@settings(max_examples=200)
@given(any_maze(longest=9))
def test_the_route_is_proven_with_three_sensors_or_one(maze):
    if maze.outline.start in steps_to_goal(maze.map):
        assert_proven(maze, search(maze))
        assert_proven(maze, search(maze, OneEyedMouse))


def test_every_contest_maze_is_proven_in_few_moves():
    moves = []
    for maze in contest_mazes():
        result = search(maze, MouseThatNeverTurnsToLook)
        assert_proven(maze, result)
        moves.append(result.moves)
    assert fmean(moves) <= (237 if REAL_MAZES else 190) and max(moves) <= 520


@pytest.fixture(scope="module")
def slow_to_prove():
    mazes = [generate(16, style="contest", seed=seed) for seed in range(8)]
    return max(mazes, key=lambda maze: search(maze).moves - search(maze, budget_s=0).moves)


def test_a_budget_cuts_the_proof_short_and_the_mouse_is_home_in_time(slow_to_prove):
    least, most = search(slow_to_prove, budget_s=0), search(slow_to_prove)
    assert least.outcome == "goal" and is_route(least.map, least.route)
    assert not is_proven(least.map)
    for budget_s in range(least.moves + 10, most.moves, 7):  # the grid takes 1 s a move
        result = search(slow_to_prove, budget_s=budget_s)
        assert result.path[-1] == slow_to_prove.outline.start
        assert result.moves <= budget_s


def test_a_kept_map_saves_moves_and_is_left_as_it_was(slow_to_prove):
    kept = search(slow_to_prove).map
    before = kept.to_bytes()
    again = search(slow_to_prove, known=kept)
    assert_proven(slow_to_prove, again)
    assert again.moves == 2 * (len(again.route) - 1)
    assert kept.to_bytes() == before


def test_a_false_wall_in_a_kept_map_is_corrected_when_seen():
    maze = load_maze("mat")
    kept = search(maze).map
    kept.set_wall(0, 0, EAST, WALL)
    assert_proven(maze, search(maze, known=kept))


def test_a_false_opening_in_a_kept_map_is_corrected_and_not_driven_into():
    maze = parse_maze("...\nS#G")
    result = search(maze, known=parse_maze("...\nS.G").map)
    assert_proven(maze, result)


def test_a_way_home_that_stays_blocked_is_reported():
    class Trapped(GridMouse):
        def _sense(self, direction):
            return not self.reached_goal

    result = search(parse_maze("S.G"), Trapped)
    assert (result.outcome, result.moves) == ("stopped", 2)
    assert "way back to the start is blocked" in result.reason


@pytest.mark.parametrize("style", ["loops", "perfect", "strewn"])
def test_a_maze_larger_than_a_contest_is_proved_too(style):
    maze = generate(40, 30, style=style, seed=1)
    for result in (solve_on_grid(maze, "explore"), solve(explore, GridMouse(maze))):
        assert result.outcome == "goal" and result.path[-1] == (0, 0)
        assert is_proven(result.map) and len(result.route) == len(shortest_route(maze.map))
