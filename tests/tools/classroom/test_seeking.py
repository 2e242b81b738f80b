"""The page's runs in a maze whose exit or mark the robot must find."""

from dataclasses import replace

import pytest

from mazebot_sim import parse_maze
from mazebot_tools.classroom.page_mazes import describe_maze, maze_of
from mazebot_tools.classroom.recording import USUAL_ROBOT, record
from mazebot_tools.classroom.tasks import TASKS

CARDBOARD = """\
o---o---o   o
|       | G |
o   o   o   o
|   |       |
o   o---o---o
"""


def film_of(source, seeks, on_grid=True):
    maze = parse_maze(CARDBOARD, start=(0, 0), cell_mm=280, wall_mm=4, seeks=seeks)
    kept = maze_of(describe_maze(maze))
    assert (kept.seeks, kept.gaps, kept.told.wall_mm) == (seeks, maze.gaps, 4)
    return record(
        source, kept, replace(USUAL_ROBOT, world="ideal"), on_grid, True, lambda: None, id
    )


@pytest.mark.parametrize(("seeks", "cell"), [("exit", (2, 2)), ("mark", (2, 1))])
def test_a_hand_rule_arrives_and_is_drawn_where_it_is(seeks, cell):
    film = film_of(TASKS["left-hand"].answer, seeks)
    result, scene = film["result"], film["scene"]
    assert result["ending"] == "goal" and cell in result["path"]
    drawn = scene["visits"][-1][1:3]
    assert tuple(a - b for a, b in zip(drawn, scene["origin"], strict=True)) == result["path"][-1]


def test_a_simulated_robot_is_lent_a_floor_sensor_to_find_the_mark():
    result = film_of(TASKS["left-hand"].answer, "mark", on_grid=False)["result"]
    assert (result["ending"], result["path"][-1]) == ("goal", (2, 1))


def test_a_wall_is_named_in_the_mazes_own_cells_and_stopping_inside_is_no_arrival():
    top = "from mazebot.cells import *\n"
    assert "north from (0, 1)" in film_of(top + "forward(2)", "exit")["result"]["words"]
    assert film_of(top + "forward()", "exit")["result"]["ending"] == "short"
