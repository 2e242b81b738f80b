"""Turns a `--solver` value into a function of a mouse."""

from difflib import get_close_matches
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from mazebot.maze.compass import parse_order
from mazebot_sim.errors import InputError

if TYPE_CHECKING:
    from mazebot.maze.planner import Pace
    from mazebot.mouse import Mouse
    from mazebot.solve import Solver
    from mazebot_sim.mazes import Maze


class BuiltIn(NamedTuple):
    module: str
    function: str
    takes: tuple[str, ...] = ()  # its keyword arguments; `known` is the true map


BUILT_IN = {
    "flood": BuiltIn("mazebot.solvers.flood", "flood_fill", ("order",)),
    "left-hand": BuiltIn("mazebot.solvers.hand", "left_hand"),
    "right-hand": BuiltIn("mazebot.solvers.hand", "right_hand"),
    "pledge": BuiltIn("mazebot.solvers.pledge", "pledge"),
    "tremaux": BuiltIn("mazebot.solvers.tremaux", "tremaux"),
    "dfs": BuiltIn("mazebot.solvers.depth_first", "depth_first", ("order",)),
    "random-mouse": BuiltIn("mazebot.solvers.random_mouse", "random_mouse", ("seed",)),
    "explore": BuiltIn("mazebot.solvers.explore", "explore"),
    "bfs": BuiltIn("mazebot.solvers.planned", "bfs", ("known", "pace", "order")),
    "dijkstra": BuiltIn("mazebot.solvers.planned", "dijkstra", ("known", "pace")),
    "astar": BuiltIn("mazebot.solvers.planned", "astar", ("known", "pace")),
}


def load_solver(
    name: "str | Solver",
    maze: "Maze | Mouse | None" = None,
    *,
    order: str = "NESW",
    seed: int = 0,
    pace: "Pace | None" = None,
) -> "Solver":
    """`name` is a built-in solver, FILE.py:NAME, or a user's function.

    Only the planners are shown `pace` and `maze`, or the map of a mouse that has explored it.
    """
    _check_order(order)
    if isinstance(name, str) and name in BUILT_IN:
        module, function, takes = BUILT_IN[name]
        check_solver(name, order, getattr(maze, "seeks", None))
        given: dict[str, Any] = {"order": order, "seed": seed, "pace": pace}
        given["known"] = maze.map if maze else None
        if any(given[key] is None for key in takes):
            raise InputError(f"{name} plans on a known map, so it needs a maze and a pace.")
        return partial(getattr(import_module(module), function), **{k: given[k] for k in takes})
    from mazebot_sim.mms.server import MmsProgram
    from mazebot_sim.running.user_solver import guarded, read_solver

    if isinstance(name, MmsProgram):
        return name
    if not isinstance(name, str):
        return guarded(name, seed)
    return guarded(read_solver(*split_solver_name(name), seed), seed)


def check_solver(name: str, order: str, seeks: str | None = None) -> None:
    """Raise InputError if `load_solver` would."""
    _check_order(order)
    if seeks and (name == "explore" or needs_map(name)):
        raise InputError(f"{name} has to be told where the goal is, so it cannot seek one.")
    if name not in BUILT_IN:
        from mazebot_sim.running.user_solver import read_solver

        read_solver(*split_solver_name(name), seed=0)


def needs_map(name: str) -> bool:
    return name in BUILT_IN and "known" in BUILT_IN[name].takes


def _check_order(order: str) -> None:
    try:
        parse_order(order)
    except ValueError as error:
        raise InputError(f"--order: {error}.") from None


def split_solver_name(name: str) -> tuple[Path, str]:
    """The two parts of FILE.py:NAME."""
    file, _, function = name.rpartition(":")  # from the right, to leave C:\ alone
    if file and function.isidentifier():
        return Path(file).expanduser(), function
    if ".py" in name.lower():
        raise InputError(f"--solver {name}: name the function too, as in FILE.py:NAME.")
    guess = get_close_matches(name.lower(), BUILT_IN, n=1)
    hint = f" Did you mean {guess[0]}?" if guess else ""
    raise InputError(
        f"There is no solver called {name!r}.{hint} "
        f"Choose from {', '.join(BUILT_IN)}, or give your own as FILE.py:NAME."
    )
