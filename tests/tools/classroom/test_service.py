"""What the page asks of Python, without a browser."""

import base64
import json
import subprocess
import sys

import pytest

from mazebot_sim import simulate
from mazebot_sim.programs.program import Program
from mazebot_tools.classroom import recording, service
from mazebot_tools.classroom.hidden import maze_called
from mazebot_tools.classroom.page_mazes import describe_maze
from mazebot_tools.classroom.service import Service
from mazebot_tools.classroom.tasks import TASKS
from mazebot_tools.web.catalogue import DATA_SLOT, catalogue
from support.own_tasks import EXAMPLE, FLOOD_SOLVER, RIGHT_HAND_SOLVER

TOP = "from mazebot.cells import *\n"
ROBOT = {"board": "pico", "world": "rough", "seed": 7, "correction": True}


def run(source, on_grid=True, news=None, is_stopped=bool):
    maze = describe_maze(maze_called("mat"))
    request = {"kind": "run", "source": source, "maze": maze, "robot": ROBOT, "knownMap": True}
    answer = Service(news or print, is_stopped).answer(json.dumps(request | {"onGrid": on_grid}))
    return json.loads(answer).get("value") or json.loads(answer)["refusal"]


def test_a_film_has_each_line_at_its_time_and_what_it_printed():
    film = run(TOP + "for n in (1, 2):\n forward()\n print(n)\nturn_right()\nforward()")
    times, lines = zip(*film["steps"], strict=True)
    assert lines == (1, 2, 3, 4, 2, 3, 4, 5, 6)
    assert times == (0, 0, 0, 0.45, 0.45, 0.45, 0.9, 0.9, 1.2)
    assert [step for step in film["printed"] if step[1] != "\n"] == [[3, "1"], [6, "2"]]
    assert (film["result"]["ending"], film["result"]["line"]) == ("wall", 6)
    assert len(film["scene"]["truth"]["contacts"]) == 1


def test_watching_a_run_does_not_change_it(monkeypatch):
    monkeypatch.setattr(recording, "FIRST_NEWS_S", 0)
    source, news = TASKS["downhill"].answer, []
    film = run(source, on_grid=False, news=news.append)
    alone = simulate("mat", script=Program(source, "mine.py"), world="rough", seed=7)
    assert 0 < json.loads(news[0])["scene"]["duration"] < film["scene"]["duration"]
    assert film["result"]["seconds"] == alone.time_s


@pytest.mark.parametrize("on_grid", [True, False])
def test_stop_ends_a_program_that_catches_everything(monkeypatch, on_grid):
    monkeypatch.setattr(service, "STOP_CHECK_S", -1)
    asked = iter(range(50, -1, -1))
    source = "n = 0\nwhile True:\n try: n += 1\n except BaseException: pass"
    assert run(source, on_grid, is_stopped=lambda: not next(asked)) == "You stopped it."


def test_a_flood_of_printing_is_cut_short():
    film = run("for n in range(3000): print('x' * 1000)")
    assert sum(len(text) for _, text in film["printed"]) < recording.MOST_PRINTED + 20


def ask(kind, news=print, **takes):
    if "data" in takes:
        takes["data"] = base64.b64encode(takes["data"].encode()).decode()
    answer = json.loads(Service(news, bool).answer(json.dumps({"kind": kind} | takes)))
    return answer["value"] if "value" in answer else answer["refusal"]


@pytest.mark.parametrize("on_grid", [True, False])
def test_a_solver_can_be_watched(on_grid):
    film = run(RIGHT_HAND_SOLVER, on_grid)
    assert (film["result"]["ending"], film["result"]["moves"]) == ("goal", 8)
    assert film["scene"]["truth"]["poses"][-1][1:3] == pytest.approx([900, 900], abs=40)


def test_a_run_that_fails_tells_of_missing_brackets():
    result = run(TOP + "forward(4)\nturn_right\nforward()")["result"]
    assert result["line"] == 3 and "Write turn_right()." in result["words"]


def test_a_teachers_text_brings_no_html_and_the_hidden_mazes_stay_hidden():
    text = "<script>alert(1)</script> ![a](b.png) [c](javascript:alert(1)) A hand"
    opened = ask("open_task", name="mine.toml", data=EXAMPLE.replace("A hand", text))
    html = opened["task"]["html"]
    assert "<strong>flood fill</strong>" in html
    assert not any(tag in html for tag in ("<script", "<img", 'href="javascript'))
    assert opened["task"]["mazes"] == [maze["name"] for maze in opened["mazes"]] == ["ring", "hook"]


def test_a_failure_in_a_hidden_maze_can_be_watched():
    news, source = [], TASKS["right-hand"].answer
    ask("test", news.append, source=source, task="downhill")
    verdict = json.loads(news[-1])["verdict"]
    assert (verdict["maze"], verdict["passed"]) == ("a hidden maze", False)
    path = ask("run", source=source, knownMap=True, **verdict["watch"])["result"]["path"]
    assert f"From {tuple(path[verdict['move'] - 1])}" in verdict["words"]


@pytest.mark.parametrize(
    ("source", "words"),
    [(FLOOD_SOLVER, "3 hidden mazes"), (RIGHT_HAND_SOLVER, "breaks flood"), ("(", "never closed")],
)
def test_one_python_performs_and_another_judges(source, words):
    file = {"task": {"file": EXAMPLE}, "name": "ann.py", "data": source}
    job = ask("prepare", **file)
    mark = ask("judge", **file, evidence=job and ask("perform", job=job))
    assert mark["passed"] == (source is FLOOD_SOLVER) and words in mark["reason"]
    assert ("<iframe" in mark["report"]) == (source is RIGHT_HAND_SOLVER)


@pytest.mark.parametrize(
    "evidence",
    [
        None,
        [{"passed": True}],
        [{"ending": "goal", "words": "Reached the goal.", "path": [[0, 7]]}],
        [{"ending": "goal", "words": "", "path": [[0, 7], [10, 1]]}],
    ],
)
def test_the_judge_takes_no_programs_word_for_it(evidence):
    assert not ask("judge", task="garden-list", name="a.py", data="", evidence=evidence)["passed"]


def test_the_service_needs_nothing_that_a_browser_lacks():
    lacking = ["typer", "rich", "PIL", "mpremote", "mpy_cross", "tomlkit", "psutil", "serial"]
    code = f"import sys; sys.modules.update(dict.fromkeys({lacking}))\n"
    code += "import mazebot_tools.classroom.service, mazebot_sim.running.script"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_catalogue_has_every_task_and_a_slot_in_the_replay():
    listed = catalogue()
    assert [task["name"] for task in listed["tasks"]] == [*TASKS, "playground"]
    assert {maze for task in listed["tasks"] for maze in task["mazes"]} <= set(listed["stills"])
    assert listed["replay"].count(DATA_SLOT) == 1
