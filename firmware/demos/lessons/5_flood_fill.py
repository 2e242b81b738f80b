"""Lesson 5: flood fill. Plan as if the way were open, and again at each block. For `mat`."""

from mazebot.lesson import *

# isort: split
from collections import deque

WIDTH, HEIGHT = 5, 5
START, GOAL = (0, 0), (4, 4)
ORDER = "NESW"  # which way wins a tie
THIN_WALLS = False  # on a mat, each wall is the side of a whole block
CELL = 20
SPEED = 60
WAYS = {"N": (0, 1), "E": (1, 0), "S": (0, -1), "W": (-1, 0)}


def beside(cell, way):
    return cell[0] + WAYS[way][0], cell[1] + WAYS[way][1]


def seems_open(cell, near):
    if THIN_WALLS:
        return (cell, near) not in walls and (near, cell) not in walls
    return cell not in blocks and near not in blocks


def flood():
    """Number each cell by its steps to the goal."""
    steps = {GOAL: 0}
    queue = deque(steps)
    while queue:
        cell = queue.popleft()
        for way in ORDER:
            x, y = near = beside(cell, way)
            if 0 <= x < WIDTH and 0 <= y < HEIGHT and near not in steps and seems_open(cell, near):
                steps[near] = steps[cell] + 1
                queue.append(near)
    return steps


def face(way):
    turn_right(SPEED, (90 * "NESW".index(way) - heading() + 180) % 360 - 180)


connect()
here, moves, blocks, walls = START, 0, [], []
steps = flood()
while here != GOAL and here in steps:
    plot("steps to the goal", steps[here])
    lower = [way for way in ORDER if steps.get(beside(here, way)) == steps[here] - 1]
    way = next(way for way in lower if seems_open(here, beside(here, way)))
    near = beside(here, way)
    face(way)
    if distance() >= 15:
        forward(SPEED, CELL)
        here, moves = near, moves + 1
    elif THIN_WALLS:
        walls.append((here, near))
        steps = flood()
    else:
        blocks.append(near)
        draw("blocks", [((x + 0.5) * CELL, (y + 0.5) * CELL) for x, y in blocks], "red", "squares")
        steps = flood()

found = (len(walls), "walls") if THIN_WALLS else (len(blocks), "blocks")
print("goal in" if here == GOAL else "no route after", moves, "moves, with", *found)
