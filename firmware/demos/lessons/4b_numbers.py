"""Lesson 4b: number each cell by its steps to the goal, and go downhill. For the maze `mat`."""

from mazebot.lesson import *

WIDTH, HEIGHT = 5, 5
START, GOAL = (0, 0), (4, 4)
BLOCKS = [(1, 1), (1, 2), (1, 3), (2, 3), (3, 3), (3, 4), (3, 1)]
CELL = 20
SPEED = 60
WAYS = {"N": (0, 1), "E": (1, 0), "S": (0, -1), "W": (-1, 0)}


def beside(cell, way):
    return cell[0] + WAYS[way][0], cell[1] + WAYS[way][1]


def flood(blocks):
    """Number each cell by its steps to the goal."""
    steps = {GOAL: 0}
    waiting = [GOAL]
    while waiting:
        cell = waiting.pop(0)
        for way in "NESW":
            x, y = near = beside(cell, way)
            if 0 <= x < WIDTH and 0 <= y < HEIGHT and near not in blocks and near not in steps:
                steps[near] = steps[cell] + 1
                waiting.append(near)
    labels = [((x + 0.5) * CELL, (y + 0.5) * CELL, steps[x, y]) for x, y in steps]
    draw("numbers", labels, "teal", "text")
    return steps


def downhill(cell, steps):
    for way in "NESW":
        if steps.get(beside(cell, way)) == steps[cell] - 1:
            return way


def face(way):
    turn_right(SPEED, (90 * "NESW".index(way) - heading() + 180) % 360 - 180)


connect()
here, moves = START, 0
steps = flood(BLOCKS)
while here != GOAL and here in steps:
    way = downhill(here, steps)
    face(way)
    forward(SPEED, CELL)
    here, moves = beside(here, way), moves + 1

print("goal in" if here == GOAL else "no route after", moves, "moves")
