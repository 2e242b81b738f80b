"""For each task, right programs in styles other than the model answer's."""

from mazebot_tools.classroom.tasks import TASKS

TOP = "from mazebot.cells import *\n"


def changed(task, *old_and_new):
    source = TASKS[task].answer
    for old, new in zip(old_and_new[::2], old_and_new[1::2], strict=True):
        assert old in source, (task, old)
        source = source.replace(old, new)
    return source


def route(ways):
    return f"{TOP}for way in {ways!r}:\n    face(way)\n    forward()\n"


def hand_by_spinning(near, far):
    return f"""{TOP}
while not at_goal():
    turn_{near}()
    while wall_ahead():
        turn_{far}()
    forward()
"""


def hand_by_compass(turns):
    return f"""import sys
from mazebot import cells

def step():
    first = "NESW".index(cells.facing())
    for turn in {turns}:
        cells.face("NESW"[(first + turn) % 4])
        if not cells.wall_ahead():
            return cells.forward()

while True:
    if cells.at_goal():
        sys.exit()
    step()
"""


LOOP_BY_MOVES = f"""{TOP}
made = []
while not at_goal():
    turn_right()
    while wall_ahead():
        turn_left()
    if [here(), facing()] in made:
        break
    made.append([here(), facing()])
    forward()
"""
LOOP_AFTER_MOVING = f"""{hand_by_spinning("right", "left")}
    if (here(), facing()) in seen:
        break
    seen[here(), facing()] = True
""".replace(TOP, TOP + "seen = {}\n")

TREMAUX_LEFT_FIRST = (
    TASKS["tremaux"].answer.replace("left", "@").replace("right", "left").replace("@", "right")
)
TREMAUX_BY_DICE = f"""import random
{TOP}
marks = {{}}
def door(way):
    return frozenset([here(), beside(here(), way)])
back = None
while not at_goal():
    ways = [way for way in "NESW" if face(way) or not wall_ahead()]
    counts = {{way: marks.get(door(way), 0) for way in ways}}
    if back and counts[back] == 1 and sum(counts.values()) > 1:
        way = back
    else:
        way = random.choice([way for way in ways if counts[way] == min(counts.values())])
    marks[door(way)] = counts[way] + 1
    face(way)
    forward()
    back = "SWNE"["NESW".index(way)]
"""

PLEDGE_IN_TWO_LOOPS = f"""{TOP}
degrees = 0
while not at_goal():
    while degrees == 0 and not at_goal() and not wall_ahead():
        forward()
    if at_goal():
        break
    if degrees:
        turn_right()
        degrees += 90
    while wall_ahead():
        turn_left()
        degrees -= 90
    forward()
"""
PLEDGE_BY_COMPASS = f"""{TOP}
count = 0
while not at_goal():
    count = min(count + 1, 0)
    while face("NESW"[count % 4]) or wall_ahead():
        count -= 1
    forward()
"""

# As release 0.2.0 taught it, and so as pupils have saved it.
FLOOD_OF_BLOCKS = f"""{TASKS["downhill"].answer.partition("steps = number_cells(")[0]}
blocks = []
steps = number_cells(blocks)
while not at_goal():
    for way in "NESW":
        if steps.get(beside(here(), way)) == steps[here()] - 1:
            face(way)
            break
    if wall_ahead():
        blocks.append(beside(here(), facing()))
        steps = number_cells(blocks)
    else:
        forward()
"""
FLOOD_THAT_LOOKS_ABOUT = changed(
    "flood",
    "while not at_goal():\n",
    """while not at_goal():
    for way in "NESW":
        face(way)
        if wall_ahead():
            walls.add((here(), beside(here(), way)))
    steps = number_cells()
""",
)
FLOOD_BY_DICE = "import random\n" + FLOOD_OF_BLOCKS.replace('"NESW"', 'random.sample("NESW", 4)')

NUMBERS_BY_RELAXING = f"""{TASKS["numbers"].answer.partition("goal =")[0]}
floor = [(x, y) for x in range(5) for y in range(5) if (x, y) not in blocks]
steps = {{cell: 0.0 if cell in goals() else 99 for cell in floor}}
for _ in floor:
    for cell in floor:
        steps[cell] = min(steps[cell], *(steps.get(beside(cell, way), 99) + 1 for way in "NESW"))
show_numbers(steps)
"""
_DOWNHILL_START = TASKS["downhill"].answer.partition("while not at_goal")[0]
_SHORTEN = TASKS["shorten"].answer.partition("    route = []\n")[2].partition("\n\n")[0]


def shorten_as(body):
    return changed("shorten", f"    route = []\n{_SHORTEN}", body)


RIGHT = {
    "garden-list": [route("EEEEESSEESSWWSSEEEEE"), TASKS["left-hand"].answer],
    "right-hand": [hand_by_spinning("right", "left"), hand_by_compass((1, 0, -1, 2))],
    "left-hand": [hand_by_spinning("left", "right"), hand_by_compass((-1, 0, 1, 2))],
    "loop": [LOOP_BY_MOVES, LOOP_AFTER_MOVING],
    "tremaux": [TREMAUX_LEFT_FIRST, TREMAUX_BY_DICE],
    "shorten": [
        shorten_as(
            "    if not path:\n        return []\n"
            "    return path[:1] + shorten(path[len(path) - path[::-1].index(path[0]) :])"
        ),
        shorten_as(
            "    route = []\n    for cell in path:\n        while list(cell) in route:\n"
            "            route.pop()\n        route.append(list(cell))\n    return tuple(route)"
        ),
    ],
    "pledge": [PLEDGE_IN_TWO_LOOPS, PLEDGE_BY_COMPASS],
    "random-mouse": [
        f"{TOP}from random import choice\nwhile not at_goal():\n    face(choice('NESW'))\n"
        "    if not wall_ahead():\n        forward()",
        f"{TOP}import random\nwhile not at_goal():\n    for way in random.sample('NESW', 4):\n"
        "        face(way)\n        if not wall_ahead():\n            break\n    forward()",
    ],
    "numbers": [NUMBERS_BY_RELAXING, changed("numbers", '"NESW"', '"WSEN"')],
    "downhill": [
        changed("downhill", '"NESW"', '"WSEN"'),
        f"{_DOWNHILL_START}while steps[here()]:\n"
        "    face(min('SENW', key=lambda way: steps.get(beside(here(), way), 99)))\n    forward()",
    ],
    "flood": [
        FLOOD_OF_BLOCKS,
        FLOOD_OF_BLOCKS.replace("NESW", "ENSW"),
        changed("flood", '"NESW"', '"WSEN"'),
        FLOOD_THAT_LOOKS_ABOUT,
        FLOOD_BY_DICE,
    ],
    "lesson-1": [route("EEEEESSEESSWWSSEEEEE"), changed("lesson-1", "SPEED = 50", "SPEED = 80")],
    "lesson-2": [changed("lesson-2", "HAND = 90", "HAND = -90"), TASKS["right-hand"].answer],
    "lesson-3": [changed("lesson-3", "HAND = 90", "HAND = -90"), TASKS["loop"].answer],
    "lesson-4": [route("EEEENNNN"), route("EENNEENN")],
    "lesson-4b": [
        changed("lesson-4b", 'for way in "NESW"', 'for way in "ENSW"'),
        TASKS["downhill"].answer,
    ],
    "lesson-4c": [changed("lesson-4c", "(1, 1), (1, 2), ", ""), TASKS["flood"].answer],
    "lesson-5": [changed("lesson-5", '"NESW"  #', '"ENSW"  #'), TASKS["flood"].answer],
}
