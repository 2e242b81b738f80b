"""For each task, wrong or hard-coded programs, and the words that each must earn."""

from mazebot_tools.classroom.hidden import maze_called, textbook
from mazebot_tools.classroom.tasks import TASKS
from support.right_answers import FLOOD_OF_BLOCKS, TOP, changed, route, shorten_as


def learnt(solver, *mazes):
    """Has the right walk for each of these mazes, and no method."""
    walks = {}
    for maze in map(maze_called, mazes):
        ways = "".join("NESW"[way] for way in textbook(solver, maze).steps)
        walks[maze.outline.start, maze.outline.goals[0]] = ways
    return f"{TOP}for way in {walks}.get((here(), goals()[0]), ''):\n    face(way)\n    forward()"


def answer(task):
    return TASKS[task].answer


TYPED_NUMBERS = f"""{TOP}
rows = ["12 13 14 # 0", "11 # # # 1", "10 # 4 3 2", "9 # 5 # 3", "8 7 6 5 4"]
show_numbers({{
    (x, 4 - y): int(n) for y, row in enumerate(rows) for x, n in enumerate(row.split()) if n != "#"
}})
"""
GREEDY = f"""{TOP}
visits = {{}}
def cost(way):
    (x, y), (goal_x, goal_y) = beside(here(), way), goals()[0]
    return visits.get((x, y), 0), abs(x - goal_x) + abs(y - goal_y)
while not at_goal():
    visits[here()] = visits.get(here(), 0) + 1
    for way in sorted("NESW", key=cost):
        face(way)
        if not wall_ahead():
            break
    forward()
"""
NEVER_BACK = changed(
    "random-mouse",
    "    ways = []\n",
    '    ways, back = [], "SWNE"["NESW".index(facing())]\n',
    "choice(ways)",
    "choice([way for way in ways if way != back] or ways)",
)
HIDDEN = "a hidden maze"

ALL_WRONG = {
    "garden-list": [
        (
            changed("garden-list", "forward(2)", "forward(3)"),
            "Hit a wall going south from (5, 5), after 7 moves.",
        ),
        (answer("garden-list") + "turn_around()\nforward()", "and did not stop there"),
        (TOP + "print('Reached the goal in 20 moves.')", "Ended short"),
    ],
    "right-hand": [
        (answer("left-hand"), "breaks the right-hand rule. From ("),
        (learnt("right-hand", "garden", "temple"), HIDDEN),
        (answer("tremaux"), HIDDEN),
    ],
    "left-hand": [
        (TASKS["left-hand"].start, "Ended short of the goal, in (0, 7), after 0 moves."),
        (learnt("left-hand", "garden", "temple", "inside"), HIDDEN),
        (answer("flood"), "breaks the left-hand rule"),
    ],
    "loop": [
        (TASKS["loop"].start, "it should stop: it has been here before, facing north"),
        (changed("loop", "(here(), facing())", "(here(),)"), "By the right-hand rule it should go"),
        (learnt("right-hand", "inside", "ring", "garden"), HIDDEN),
    ],
    "tremaux": [
        (TASKS["tremaux"].start, "a new passage has led to a place that has marks"),
        (changed("tremaux", "    chalk()\n", ""), "Going round for ever"),
        (learnt("tremaux", "garden", "temple", "inside", "ring"), HIDDEN),
        (answer("flood"), "breaks Trémaux's method"),
    ],
    "shorten": [
        (changed("shorten", "route.index(cell)", "-1"), "should give [(0, 0), (1, 0), (2, 0)]"),
        (shorten_as("    return list(dict.fromkeys(path))"), "should give"),
        (
            changed(
                "shorten",
                "cell in route:",
                "cell in route[-30:-1]:",
                "[: route.index(cell)]",
                "[: route.index(cell)] if len(path) in (5, 7, 45, 64) else route",
            ),
            "a hidden walk",
        ),
        (TOP + "from mazebot.maze.route import shorten", "may not use mazebot.maze.route"),
    ],
    "pledge": [
        (answer("left-hand"), "breaks Pledge's method. From ("),
        (learnt("pledge", "inside"), HIDDEN),
        (changed("pledge", "count != 0", "count % 4 != 0"), "breaks Pledge's method"),
    ],
    "random-mouse": [
        (answer("tremaux"), "Every run is the same, so it is not random"),
        (NEVER_BACK, "chances to go back it took 0"),
        (changed("random-mouse", "choice(ways)", "choice(ways + ways[:1])"), "not choose evenly"),
    ],
    "numbers": [
        (changed("numbers", "pop(0)", "pop()"), "steps from it, and has"),
        (TYPED_NUMBERS, "With the goal at (2, 2), (2, 2) is 0 steps from it, and has 4."),
        (changed("numbers", ", (3, 1)]", "]"), "(3, 1) is a block, and has a number"),
    ],
    "downhill": [
        (answer("flood"), "Move 1 breaks the downhill rule. From (0, 0) it went north"),
        (route("EEEENNNN"), HIDDEN),
        (answer("right-hand"), HIDDEN),
    ],
    "flood": [
        (TASKS["flood"].start, "Hit a wall going east from (2, 4), after 6 moves."),
        (answer("left-hand"), "breaks flood fill"),
        (route("NNNNEEWWSSSSEEEENNNN"), "Move 7 breaks flood fill"),
        (GREEDY, "breaks flood fill"),
        (FLOOD_OF_BLOCKS.replace("blocks = []", "blocks = [(0, 1)]"), "flood fill"),
    ],
    "lesson-1": [
        (changed("lesson-1", "(-90, 5)", "(-90, 4)"), "Ended short of the goal, in (9, 1)"),
        (changed("lesson-1", "(0, 5)", "(0, 4)"), "in the way"),
        (changed("lesson-1", "turn_right", "turn_left"), "in the way"),
    ],
    "lesson-2": [
        (changed("lesson-2", "distance()", "distanse()"), "Did you mean distance?"),
        (answer("lesson-4"), HIDDEN),
        (route("EENNEENN"), "Move 3 breaks the hand rule"),
    ],
    "lesson-3": [
        (changed("lesson-3", "cell(), facing()", "cell(), 0"), "By the hand rule it should go"),
        (route("EEEENNNNWWSS"), "Move 11 breaks the hand rule"),
        (learnt("right-hand", "ring"), HIDDEN),
    ],
    "lesson-4": [
        (changed("lesson-4", "...#G", "....G", "S....", "S#..."), "Move 1 breaks"),
        (answer("left-hand"), "Move 1 breaks the downhill rule"),
        (route("EEEENN"), "Ended short"),
    ],
    "lesson-4b": [
        (changed("lesson-4b", "(3, 4), ", ""), "Move 1 breaks"),
        (changed("lesson-4b", "pop(0)", "pop(1)"), "beyond the end of a list"),
        (route("EENSEENNNN"), "Move 4 breaks"),
    ],
    "lesson-4c": [
        (changed("lesson-4c", "distance() < 15", "distance() < 1"), "in the way"),
        (answer("lesson-4b"), HIDDEN),
        (answer("right-hand"), HIDDEN),
    ],
    "lesson-5": [
        (changed("lesson-5", "distance() >= 15", "distance() >= 45"), "flood fill"),
        (answer("lesson-4"), HIDDEN),
        (changed("lesson-2", "HAND = 90", "HAND = -90"), "breaks flood fill"),
    ],
}
WRONG = {task: programs[0] for task, programs in ALL_WRONG.items()}
