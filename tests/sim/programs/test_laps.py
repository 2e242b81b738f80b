"""Going round for ever is a proof, so it is never said of a program that would end."""

from textwrap import dedent

import pytest

from mazebot_sim import load_maze
from mazebot_sim.grid import GridMouse
from mazebot_sim.programs import supervisor
from mazebot_sim.programs.named import find_program
from mazebot_sim.programs.on_grid import solve_by
from mazebot_sim.programs.program import Program

THERE_AND_BACK = "forward(); turn_around(); forward(); turn_around()"


def run(body):
    source = "from mazebot.cells import *\n" + dedent(body).replace("LAP", THERE_AND_BACK)
    mouse = GridMouse(load_maze("mat"))
    mouse.move_limit = 200
    return solve_by(Program(source, "mine.py"), mouse)


@pytest.mark.parametrize(
    ("body", "lap"),
    [
        ("while True: pass", 0),
        ("while not at_goal(): turn_left()", 0),
        ("while True:\n if wall_ahead(): forward()", 0),
        ("while True: LAP", 2),
        ("n = 0\nwhile True:\n n = (n + 1) % 3\n LAP", 6),
        ("while True:\n for i in range(3): LAP", 6),
        ("seen = set()\nwhile True:\n seen.add(here())\n LAP", 2),
        ("def go():\n while True: LAP\ngo()", 2),
        ("import random, math\nwhile True: LAP", 2),
        ("while True:\n try:\n  while True: LAP\n except BaseException:\n  pass", 2),
    ],
)
def test_a_repeat_is_proved(body, lap):
    result = run(body)
    assert (result.outcome, result.lap) == ("loop", lap)
    assert "mine.py, line" in result.reason


@pytest.mark.parametrize(
    "body",
    [
        "for _ in range(5):\n while True:\n  LAP\n  break",
        "n = 0\nwhile n < 5:\n LAP\n n += 1",
        "left = iter(range(5, -1, -1))\nwhile next(left): LAP",
        "left = (n for n in range(5, -1, -1))\nwhile next(left): LAP",
        "def more(kept=[]):\n kept.append(1)\n return len(kept) < 6\nwhile more(): LAP",
        "class C: n = 0\nwhile C.n < 5:\n C.n += 1\n LAP",
        "class C: pass\nc = C()\nc.n = 0\nwhile c.n < 5:\n c.n += 1\n LAP",
        "while marks_behind() < 5:\n chalk()\n LAP",
        "def laps():\n while True: yield\ndef go():\n for _ in zip(range(5), laps()): LAP\ngo()",
        "__n = 0\nwhile __n < 5:\n LAP\n __n += 1",
        """
        def counter():
            n = 0
            def more():
                nonlocal n
                n += 1
                return n < 6
            return more
        more = counter()
        while more(): LAP
        """,
    ],
)
def test_hidden_counts_are_not_taken_for_a_repeat(body):
    result = run(body)
    assert (result.outcome, result.moves) == ("stopped", 10)
    assert "ended in (0, 0)" in result.reason


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("n = 0\nwhile True:\n n += 1\n LAP", "after 200 moves. A variable keeps changing"),
        ("n = 0\nwhile True: n += 1", "did not move, so it was stopped. A variable keeps"),
        ("while True:\n chalk()\n LAP", "It keeps adding chalk marks"),
        ("while wall_ahead(): turn_left()\nfor _ in range(999): LAP", "might still have got"),
        ("import random\nwhile random.random() < 2: LAP", "It uses chance"),
        ("import time\nwhile time.time() < 1e9: LAP", "It uses time"),
    ],
)
def test_a_limit_is_not_called_a_proof(body, words, monkeypatch):
    monkeypatch.setattr(supervisor, "LEAST_IDLE_LINES", 10_000)
    result = run(body)
    assert (result.outcome, result.lap) == ("stopped", None)
    assert words in result.reason


@pytest.mark.parametrize("name", ["1_fixed_moves", "1_fixed_moves.py", "lesson-1", "fixed_moves"])
def test_a_lesson_is_found_by_name(name):
    assert find_program(name).name == "1_fixed_moves.py"
