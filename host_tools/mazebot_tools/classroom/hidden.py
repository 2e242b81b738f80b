"""The mazes of the built-in tasks. A program is also tried on some that the pupil is not shown."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from importlib.resources import files
from itertools import count, islice
from random import Random

from mazebot.maze.compass import NORTH
from mazebot.solve import Result, solve
from mazebot_sim.grid import GridMouse
from mazebot_sim.mazes import Maze, generate, parse_maze
from mazebot_sim.running.solvers import load_solver
from mazebot_tools.classroom.attempt import Cell

HIDDEN = "a hidden maze"
LEAST_MOVES = 12  # a shorter walk shows too little of a method

# A lesson names its own start and goal, so these keep those of `mat` or of `ring`.
_DRAWN = {
    "other mat": [". # . . G", ". # . # .", ". . . # #", "# # . . .", "S . . # ."],
    "third mat": [". . . # G", ". # . # .", ". . . . .", ". . # # #", "S . . . ."],
    "other ring": [". . # . .", ". # . . .", ". . G # .", "# . # # #", "S . . . ."],
}


def maze_called(name: str) -> Maze:
    """Never a file, as the folder that is being marked may well hold one of the same name."""
    if name in _DRAWN:
        return parse_maze("\n".join(_DRAWN[name]), name)
    if name == "inside":
        return parse_maze(_built_in("temple"), name, start=(3, 5), facing="N")
    return parse_maze(_built_in(name), name)


def textbook(solver: str, maze: Maze) -> Result:
    """What the firmware's own solver does."""
    return solve(load_solver(solver, maze), GridMouse(maze))


def where(solver: str, outcome: str, number: int, side: int = 7) -> list[Maze]:
    """Mazes of thin walls and of blocks in turn, in which that solver has that outcome."""

    def make(seed: int) -> Maze:
        blocks = seed % 2 == 1
        maze = generate(side + 2 * blocks, style="loops", blocks=blocks, seed=seed)
        return _shuffled(maze, seed, NORTH if solver == "pledge" else None)

    return _first(number, make, solver, outcome)


def mats_to_find(number: int) -> list[Maze]:
    """Of blocks, with a route to one goal: all that a flood fill with a list of blocks can do."""

    def make(seed: int) -> Maze:
        return _shuffled(generate(9, 7, style="strewn", density=0.35, seed=seed), seed)

    return _first(number, make, "flood", "goal", 2 * LEAST_MOVES)


def mat_from(start: Cell, goal: Cell) -> Maze:
    """For a program that has the blocks of `mat` typed into it."""
    return parse_maze(_built_in("mat"), HIDDEN, start=start, goals=[goal])


def mat_with(block: Cell) -> Maze:
    layout = maze_called("mat").layout
    return Maze(HIDDEN, replace(layout, blocks={*(layout.blocks or ()), block}))


def _first(
    number: int, make: Callable[[int], Maze], solver: str, outcome: str, moves: int = LEAST_MOVES
) -> list[Maze]:
    def suitable() -> Iterator[Maze]:
        for maze in map(make, count()):
            result = textbook(solver, maze)
            if result.outcome == outcome and result.moves >= moves:
                yield maze

    return list(islice(suitable(), number))


def _shuffled(maze: Maze, seed: int, facing: int | None = None) -> Maze:
    """With the start, the goal and the facing anywhere."""
    dice = Random(seed)
    start, goal = dice.sample([cell for cell in maze.layout.cells() if not maze.is_block(*cell)], 2)
    layout = replace(maze.layout, start=start, goals={goal})
    return Maze(HIDDEN, layout, dice.randrange(4) if facing is None else facing)


def _built_in(name: str) -> bytes:
    return (files("mazebot_sim.mazes") / "builtin" / f"{name}.txt").read_bytes()
