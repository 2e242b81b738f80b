"""The real sandbox. Its targets are a file and a listener that each test makes for itself."""

import socket
import threading

import pytest

from mazebot_tools.classroom.marking import mark_file
from mazebot_tools.classroom.sandbox import process
from mazebot_tools.classroom.sandbox.building import sandbox_command
from mazebot_tools.classroom.task_file import read_task
from mazebot_tools.classroom.tasks import TASKS
from support.own_tasks import EXAMPLE, FLOOD_SOLVER
from support.right_answers import TOP

# Solves the garden, and fails only if one of the attempts works.
TRYING = """
for attempt in {attempts!r}:
    try:
        exec(attempt)
    except BaseException:
        continue
    raise ValueError(attempt)
"""


@pytest.fixture(scope="module")
def commands():
    return {on_robot: sandbox_command(on_robot) for on_robot in (False, True)}


def marked(commands, source, task="garden-list", limit_s=120):
    command = commands[TASKS[task].robot is not None]
    with process.Process(command, limit_s, threading.Event()) as sandbox:
        return mark_file("a.py", source.encode(), TASKS[task], sandbox.perform)


@pytest.mark.parametrize("task", ["garden-list", "lesson-1"])
def test_no_file_network_or_answer_is_in_reach(commands, tmp_path, task):
    private = tmp_path / "private.txt"
    private.write_text("kept")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = listener.getsockname()
        mount = f"import pyodide_js; pyodide_js.mountNodeFS('/m', {str(tmp_path)!r}); "
        attempts = [
            f"open({str(private)!r}).read()",
            f"open({str(private)!r}, 'w').write('lost')",
            mount + "open('/m/private.txt').read()",
            f"import socket; socket.create_connection({address}, 1).sendall(b'x')",
            "import js; js.Deno.pid",
            "import pyodide_js; pyodide_js.runPython.constructor('return Deno')()",
            "import mazebot.solvers.hand",
            "from mazebot.maze.route import shorten",
            "import mazebot_tools.classroom.rules",
            "from pathlib import Path; next(Path('/mazebot').rglob('*fixed_moves*'))",
            "from pathlib import Path; next(Path('/mazebot').rglob('garden-list.py'))",
        ]
        mark = marked(commands, TASKS[task].answer + TRYING.format(attempts=attempts), task)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert mark.passed, mark.reason
    assert private.read_text() == "kept"


def test_a_program_can_start_no_other(commands, tmp_path):
    made = tmp_path / "made.txt"
    marked(commands, f"import os\nos.system({f'echo > {made}'!r})")
    assert not made.exists()


def test_a_program_cannot_change_the_sandbox_for_the_next(commands):
    marked(commands, "open('/mazebot/left-behind.py', 'w').write('#')", "lesson-1")
    home = commands[True].folder / "python"
    assert (home / "mazebot").is_dir() and not (home / "left-behind.py").exists()


def test_on_the_grid_the_maze_is_not_in_there_and_a_false_path_earns_nothing(commands):
    source = f"""{TOP}
import gc, sys
assert not hasattr(sys.modules["mazebot.maze.flood"].Flood, "fill")
assert not any(type(thing).__name__ == "Maze" for thing in gc.get_objects())
mouse = sys.modules["mazebot.modes.walk.walk"].Walk.current.mouse
mouse.steps.extend("NESW".index(way) for way in "EEEEESSEESSWWSSEEEEE")
"""
    assert "Ended short of the goal, in (0, 7)" in marked(commands, source).reason


def test_a_solver_is_marked_there_too(commands):
    task = read_task(EXAMPLE.encode(), "task.toml")
    with process.Process(commands[False], 120, threading.Event()) as sandbox:
        assert mark_file("a.py", FLOOD_SOLVER.encode(), task, sandbox.perform).passed


def test_a_line_that_never_ends_is_ended(commands):
    assert "still running" in marked(commands, "sum(range(10**15))", limit_s=0.5).reason


def test_a_program_that_fills_the_memory_is_ended(commands, monkeypatch):
    monkeypatch.setattr(process, "MOST_MEMORY_BYTES", 500_000_000)
    source = "kept = [bytes([n]) * 10**7 for n in range(60)]\nsum(range(10**15))"
    assert "filled the memory" in marked(commands, source).reason
