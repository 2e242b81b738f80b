import networkx as nx
import pytest
from hypothesis import given

from mazebot.maze import planner
from mazebot.maze.compass import EAST, NORTH, SOUTH, neighbour, quarters_between
from mazebot.maze.map import OPEN, UNKNOWN
from mazebot.maze.outline import Outline
from mazebot.maze.route import legs
from mazebot.racing.timetable import Timetable
from mazebot_sim.mazes import load_maze, parse_maze
from mazebot_sim.profiles import load_profile
from support.layouts import any_maze
from support.solving import SlowTurns, cells_of, contest_mazes, is_route, steps_to_goal

PACE = SlowTurns()


def least_time_s(known):
    """By networkx, with every straight, every turn and every about-turn spelt out."""
    outline = known.outline
    graph = nx.DiGraph()
    for cell in cells_of(outline):
        for way in range(4):
            end, moves = cell, 0
            while known.wall(*end, way) == OPEN:
                end, moves = neighbour(end, way), moves + 1
                graph.add_edge(("leave", cell, way), ("reach", end, way), weight=PACE.leg_s(moves))
            for before in set(range(4)) - {way} if moves else ():
                turn_s = PACE.turn_s(quarters_between(before, way))
                graph.add_edge(("reach", cell, before), ("leave", cell, way), weight=turn_s)
    for way in range(4):
        start_s = PACE.start_s(quarters_between(outline.facing, way))
        graph.add_edge("start", ("leave", outline.start, way), weight=start_s)
        graph.add_edges_from(((("reach", goal, way), "end") for goal in outline.goals), weight=0)
    return nx.dijkstra_path_length(graph, "start", "end")


def time_s(route, facing):
    straights = legs(route)
    driving_s = sum(PACE.leg_s(moves) for _, moves in straights)
    start_s = PACE.start_s(quarters_between(facing, straights[0][0]))
    return start_s + driving_s + (len(straights) - 1) * PACE.turn_s(1)


def check(known):
    outline = known.outline
    plans = [plan(known, PACE) for plan in (planner.breadth_first, planner.dijkstra, planner.astar)]
    bfs, dijkstra, astar = plans
    steps = steps_to_goal(known).get(outline.start)
    if not steps:
        assert [plan.route for plan in plans] == 3 * [None if steps is None else [outline.start]]
        return plans
    for plan in plans:
        assert is_route(known, plan.route)
        assert plan.cost_s == pytest.approx(time_s(plan.route, outline.facing))
    assert len(bfs.route) == steps + 1
    assert astar.cost_s == dijkstra.cost_s == pytest.approx(least_time_s(known))
    assert astar.states <= dijkstra.states
    return plans


@given(any_maze())
def test_planners_agree_with_networkx_on_any_maze(maze):
    check(maze.map)


def test_planners_agree_with_networkx_on_contest_mazes():
    _, dijkstras, astars = zip(*(check(maze.map) for maze in contest_mazes()[::4]), strict=True)
    assert sum(plan.states for plan in astars) < sum(plan.states for plan in dijkstras)


def test_slow_turns_make_a_longer_route_quicker():
    bfs, dijkstra, _ = check(load_maze("temple", start=(3, 5), facing="N").map)
    assert len(dijkstra.route) > len(bfs.route)
    assert dijkstra.cost_s < bfs.cost_s


def test_an_unseen_opening_is_never_used():
    known = parse_maze("...\nS.G").map
    known.set_wall(1, 0, EAST, UNKNOWN)
    assert {len(plan.route) for plan in check(known)} == {5}


def test_a_trip_replaces_the_start_and_the_goals():
    known = load_maze("mat").map
    route = planner.astar(known, PACE, trip=Outline(5, 5, (4, 4), SOUTH, [(0, 0)])).route
    assert route == planner.astar(known, PACE).route[::-1]


@pytest.mark.parametrize(("order", "second"), [((0, 1, 2, 3), (0, 1)), ((1, 0, 2, 3), (1, 0))])
def test_breadth_first_breaks_ties_by_the_order(order, second):
    known = parse_maze(".G\nS.").map
    assert known.outline.facing == NORTH
    assert planner.breadth_first(known, PACE, order).route[1] == second


@pytest.mark.parametrize("board", ["pico", "pico-mouse"])
def test_astar_matches_dijkstra_at_a_real_robots_pace(board):
    pace = Timetable(load_profile(board), 180)
    for maze in contest_mazes()[::6]:
        assert planner.astar(maze.map, pace).cost_s == planner.dijkstra(maze.map, pace).cost_s
