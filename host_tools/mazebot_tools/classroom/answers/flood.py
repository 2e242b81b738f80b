from mazebot.cells import *

walls = set()  # each is the pair of cells that it stands between


def seems_open(cell, near):
    return inside(near) and (cell, near) not in walls and (near, cell) not in walls


def number_cells():
    steps = dict.fromkeys(goals(), 0)
    waiting = goals()
    for cell in waiting:  # the list grows as the numbers spread
        for way in "NESW":
            near = beside(cell, way)
            if near not in steps and seems_open(cell, near):
                steps[near] = steps[cell] + 1
                waiting.append(near)
    show_numbers(steps)
    return steps


steps = number_cells()
while not at_goal():
    if here() not in steps:
        print("Walls close every way to the goal.")
        break
    for way in "NESW":
        near = beside(here(), way)
        if seems_open(here(), near) and steps[near] < steps[here()]:
            face(way)
            break
    if wall_ahead():
        walls.add((here(), near))
        steps = number_cells()
    else:
        forward()
