from random import Random

import pytest

from mazebot.maze.compass import neighbour
from mazebot.maze.map import OPEN, Map
from mazebot.recovery.whereabouts import Whereabouts
from mazebot.solve import solve
from mazebot.solvers.explore import explore
from mazebot_sim.grid import GridMouse
from mazebot_sim.mazes import generate, parse_maze


def wander(maze, whereabouts, cell, turns, moves):
    """Yields what it believes and the truth, after looking round each cell of a walk."""
    own, visits, told = (0, 0), {}, set()
    for _ in range(moves):
        visits[own] = visits.get(own, 0) + 1
        ways = [way for way in range(4) if maze.map.wall(*cell, (way + turns) % 4) == OPEN]
        for way in range(4):
            if (wall := frozenset((own, neighbour(own, way)))) not in told:
                told.add(wall)
                whereabouts.see(own, way, way in ways)
        yield whereabouts.place(own, 0), (cell, turns)
        way = min(ways, key=lambda way: visits.get(neighbour(own, way), 0))
        own, cell = neighbour(own, way), neighbour(cell, (way + turns) % 4)


@pytest.mark.parametrize("seed", range(6))
def test_it_finds_its_place_on_the_map_of_a_search(seed):
    maze, random = generate(16, style="contest", seed=seed), Random(seed)
    search = solve(explore, GridMouse(maze))
    steps = wander(maze, Whereabouts(search.map), random.choice(search.path), seed % 4, 40)
    believed, true = next(step for step in steps if step[0])
    assert believed == true


def test_knowing_roughly_where_it_is_saves_moves():
    maze = generate(16, style="contest", seed=1)

    def moves(whereabouts):
        steps = wander(maze, whereabouts, (5, 9), 1, 40)
        return next(count for count, (believed, true) in enumerate(steps) if believed == true)

    hinted = Whereabouts(maze.map)
    hinted.favour((5, 8), 1, 2)
    assert moves(hinted) < moves(Whereabouts(maze.map))


def test_a_maze_that_looks_the_same_turned_round_leaves_it_unsure():
    maze = parse_maze("S....\n.###.\n.###.\n.###.\n....G")
    assert not any(believed for believed, _ in wander(maze, Whereabouts(maze.map), (0, 2), 0, 40))


@pytest.mark.parametrize("known", ["blank", "another maze"])
def test_a_map_that_is_not_of_this_maze_places_it_nowhere(known):
    maze = generate(16, style="contest", seed=2)
    other = Map(maze.outline) if known == "blank" else generate(16, style="contest", seed=3).map
    assert not any(believed for believed, _ in wander(maze, Whereabouts(other), (9, 4), 2, 25))
