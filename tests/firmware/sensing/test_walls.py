"""The log-odds of a wall, and the beam that finds its place."""

from math import cos, sin, tan
from types import SimpleNamespace

import pytest
from pytest import approx

from mazebot.errors import Lost
from mazebot.maze.compass import EAST, NORTH, WEST
from mazebot.maze.map import OPEN, UNKNOWN, WALL
from mazebot.sensing.ray import Ray
from mazebot.sensing.walls import CERTAIN, SURE, Walls
from mazebot_sim.mazes import load_maze


@pytest.fixture
def walls():
    return Walls(load_maze("mat").outline)


def weigh(walls, evidence, ceiling=CERTAIN, way=NORTH):
    """The state after each reading."""
    wall = walls.index((0, 0), way)
    ray, states = SimpleNamespace(wall=wall, cell=[0, 0], way=way, is_outer=way == WEST), []
    for each in evidence:
        walls.weigh(ray, each, ceiling)
        while walls.settled:
            walls.decide(*walls.settled.pop())
        states.append(walls.state((0, 0), way))
    return states


def test_a_wall_takes_several_readings_and_survives_a_wild_one(walls):
    assert weigh(walls, [12, 12, 12, 12, -18]) == [UNKNOWN, UNKNOWN, WALL, WALL, WALL]


def test_no_number_of_readings_from_a_poor_view_decides(walls):
    assert set(weigh(walls, [18] * 100, SURE - 1)) == {UNKNOWN}


def test_a_wall_that_has_gone_is_argued_away_however_long_it_stood(walls):
    assert weigh(walls, [18] * 100 + [-18] * 5)[-2:] == [UNKNOWN, OPEN]


def test_a_wall_in_a_doorway_that_it_is_driving_at_stops_it(walls):
    weigh(walls, [-18] * 2)
    walls.rely_on((0, 0), NORTH)
    with pytest.raises(Lost, match=r"in the way north of \(0, 0\)"):
        weigh(walls, [18] * 3)


def test_a_gap_in_the_outer_wall_means_that_it_is_lost(walls):
    walls.in_maze = True
    with pytest.raises(Lost, match="outer wall"):
        weigh(walls, [-18] * 4, way=WEST)


def test_a_beam_meets_the_places_in_order(walls):
    ray, slant = Ray(walls), 0.3
    ray.aim((100.0, 100.0), (0.0, 0.0), (cos(slant), sin(slant)), tan(0.05))
    assert ray.advance() and (ray.cell, ray.way) == ([0, 0], EAST)
    assert (ray.mm, ray.next_mm) == approx((100 / cos(slant), 300 / cos(slant)), abs=0.1)
    assert ray.spare_mm > 40
    assert ray.advance() and (ray.cell, ray.way) == ([1, 0], EAST)
    assert ray.spare_mm < 0  # the cone lights the corner
