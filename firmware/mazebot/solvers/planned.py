"""Solvers that are given the map in advance: they plan a route, then drive it."""

from mazebot.maze import planner
from mazebot.maze.compass import parse_order
from mazebot.solvers.caution import follow

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mazebot.maze.map import Map
    from mazebot.maze.planner import Pace, Plan
    from mazebot.mouse import Mouse


def bfs(mouse: "Mouse", known: "Map", pace: "Pace", order: str = "NESW") -> None:
    mouse.adopt(known)
    _drive(mouse, planner.breadth_first(mouse.map, pace, parse_order(order), mouse.breathe))


def dijkstra(mouse: "Mouse", known: "Map", pace: "Pace") -> None:
    mouse.adopt(known)
    _drive(mouse, planner.dijkstra(mouse.map, pace, mouse.breathe))


def astar(mouse: "Mouse", known: "Map", pace: "Pace") -> None:
    mouse.adopt(known)
    _drive(mouse, planner.astar(mouse.map, pace, mouse.breathe))


def _drive(mouse: "Mouse", plan: "Plan") -> None:
    follow(mouse, plan.route, plan.cost_s, plan.states)
