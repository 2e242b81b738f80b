from dataclasses import replace

import pytest

from mazebot.modes.walk.walk import Walk
from mazebot_sim import generate, load_maze, parse_maze, simulate
from mazebot_sim.grid import GridMouse
from mazebot_tools.classroom.attempt import attempt_on_grid
from mazebot_tools.classroom.checks import check, job_of
from mazebot_tools.classroom.marking import mark_file
from mazebot_tools.classroom.performing import perform
from mazebot_tools.classroom.pupil import FILE, PupilProgram
from mazebot_tools.classroom.tasks import TASKS
from support.right_answers import RIGHT, TOP, changed
from support.wrong_answers import ALL_WRONG

MODEL_WORDS = {
    "garden-list": ["goal in 20 moves"],
    "right-hand": ["in 44 moves", "in 46 moves", "6 hidden", "for ever, on the same lap of 24"],
    "left-hand": ["goal in 36 moves", "goal in 34 moves", "goal in 41 moves"],
    "loop": ["stopped after 24 moves", "stopped after 17 moves", "goal in 44 moves"],
    "tremaux": ["goal in 44 moves", "goal in 46 moves", "goal in 63 moves", "goal in 24 moves"],
    "shorten": ["2 moves to 2", "4 moves to 2", "6 moves to 2", "44 moves to 20", "63 moves to 15"],
    "pledge": ["goal in 57 moves"],
    "random-mouse": ["Passed all 5 runs"],
    "numbers": ["All 18 numbers are right. The start is 8 moves away."],
    "downhill": ["goal in 8 moves"],
    "flood": ["mat: Reached the goal in 20 moves"],
    "lesson-3": ["stopped after 17 moves"],
}


def marked(source, task):
    return mark_file("mine.py", source.encode(), TASKS[task])


@pytest.mark.parametrize("task", TASKS)
def test_the_model_answer_passes(task):
    mark = marked(TASKS[task].answer, task)
    assert mark.passed, mark.reason
    assert all(words in mark.reason for words in MODEL_WORDS.get(task, ())), mark.reason


@pytest.mark.parametrize("task", TASKS)
def test_right_programs_in_other_styles_pass(task):
    assert len(RIGHT[task]) >= 2
    for source in RIGHT[task]:
        mark = marked(source, task)
        assert mark.passed, (mark.reason, source)


@pytest.mark.parametrize("task", TASKS)
def test_wrong_programs_earn_the_right_words(task):
    assert len(ALL_WRONG[task]) >= 3
    for source, words in ALL_WRONG[task]:
        mark = marked(source, task)
        assert not mark.passed and words in mark.reason, (mark.reason, source)


@pytest.mark.parametrize("task", [name for name, task in TASKS.items() if not task.is_lesson])
def test_the_starting_program_runs_and_does_not_pass(task):
    mark = marked(TASKS[task].start, task)
    assert not mark.passed
    assert "Python" not in mark.reason


def test_a_failure_gives_the_move_and_the_line_that_made_it():
    failure = marked(f"{TOP}forward(4)\nforward()\nturn_around()\nforward()", "left-hand").failure
    assert (failure.move, failure.line) == (6, 5)


@pytest.mark.parametrize(
    ("maze", "ending"),
    [
        (load_maze("mouse"), "goal"),
        (generate(16, style="contest", seed=1), "goal"),
        (parse_maze("S . # G\n. . # ."), "short"),
        (parse_maze("+---+---+---+\n| S     | G |\n+---+---+---+"), "short"),
        (parse_maze("G # . G\n# S . #"), "goal"),
    ],
)
def test_the_flood_fill_that_is_taught_works_in_any_maze(maze, ending):
    program = PupilProgram(TASKS["flood"].answer)
    assert attempt_on_grid(program, Walk(GridMouse(maze))).ending == ending


@pytest.mark.parametrize(("gap", "printed"), [(" ", "goal in 3 moves"), ("|", "no route after 1")])
def test_lesson_5_can_be_set_for_thin_walls(gap, printed, capsys):
    maze = parse_maze(f"+---+---+\n|   {gap}   |\n+   +   +\n| S | G |\n+---+---+", cell_mm=200)
    source = changed("lesson-5", "5, 5", "2, 2", "(4, 4)", "(1, 0)", "S = False", "S = True")
    simulate(maze, script=PupilProgram(source))
    assert printed in capsys.readouterr().out


def test_lesson_1s_robots_do_not_get_there_without_the_walls():
    task = TASKS["lesson-1"]
    blind = replace(task, robot=replace(task.robot, correction=False))
    jobs = [job_of(task.start, blind, replace(task.trials[0], seed=seed)) for seed in range(10)]
    assert sum(perform(job)["ending"] == "goal" for job in jobs) <= 1


def test_a_slip_is_no_fault_in_a_program_that_works():
    assert marked(TASKS["garden-list"].answer + "turn_left", "garden-list").passed


def test_a_variable_with_the_name_of_a_call_is_no_slip():
    assert "brackets" not in marked(f"{TOP}here = 1\nif here: pass", "garden-list").reason


def test_a_built_in_task_takes_no_solver():
    assert "takes no solve(mouse)" in marked("def solve(mouse): pass", "flood").reason


@pytest.mark.parametrize(
    ("body", "line", "words"),
    [
        ("foward()", 2, "does not know the name foward. Did you mean forward?"),
        ("turnLeft()", 2, "Did you mean turn_left?"),
        ("while true:\n forward()", 2, "Did you mean True?"),
        ("def go(steps):\n forward(step)\ngo(1)", 3, "Did you mean steps?"),
        ("forward()\nif wall_ahead()\n forward()", 3, "needs a colon"),
        ("if wall_ahead():\nforward()", 3, "Line 2 ends with a colon"),
        ("whlie not at_goal():\n forward()", 2, "Did you mean while?"),
        ("n = 1\nif n = 1: pass", 3, "write =="),
        ("if 1: pass\nelse if 2: pass", 3, "Did you mean elif?"),
        ("forward(2\nforward()", 2, "The ( on this line is never closed."),
        ("turn_left(90)", 2, "turn_left() takes nothing between its brackets."),
        ("face()", 2, "face() needs more between its brackets: 'way'."),
        ("[].apend(1)", 2, "A list has no apend. Did you mean append?"),
        ("import ramdom", 2, "no module called ramdom. Did you mean random?"),
        ("random.random()", 2, "Put `import random` at the top."),
        ("from mazebot.cells import wall_head", 2, "Did you mean wall_ahead?"),
        ("{}[1, 2]", 2, "nothing under (1, 2)"),
        ("forward('two')", 2, "whole number of cells"),
        ("forward()\nturn_right", 3, "turn_right with no brackets, so it does nothing"),
        ("if wall_ahead:\n turn_left()", 2, "Write wall_ahead()."),
        ("while not at_goal:\n forward()", 2, "Write at_goal()."),
        ("def go(): forward()\ngo", 3, "Write go()."),
        ("turn left()", 2, "Did you mean turn_left?"),
        ("if wall ahead():\n forward()", 2, "Did you mean wall_ahead?"),
        ("while not at goal():\n forward()", 2, "Did you mean at_goal?"),
        ("forward 3", 2, "as in forward(3)"),
        ("import mazebot.cels", 2, "Did you mean mazebot.cells?"),
        ("raise KeyboardInterrupt", 2, "raised KeyboardInterrupt"),
        ("def f(): f()\nf()", 2, "keeps calling itself"),
    ],
)
def test_an_error_is_given_its_line_and_plain_words(body, line, words):
    (verdict,) = check("from mazebot.cells import *\n" + body, TASKS["garden-list"])
    assert (verdict.passed, verdict.line) == (False, line)
    assert words in verdict.words
    assert FILE not in verdict.words


def test_a_forgotten_import_is_named():
    assert "from mazebot.cells import *" in marked("forward()", "garden-list").reason
