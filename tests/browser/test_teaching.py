"""A teacher's own task, and marking a class in the page."""

import csv
import json

import pytest
from playwright.sync_api import expect

from mazebot_tools.classroom.tasks import TASKS

TOP = "from mazebot.cells import *\n"
TASK = '''\
format = 1
title = "Café: 100% <b>"
text = "Get **out**. <img src=x> [More](javascript:alert(1))"
program = "from mazebot.cells import *\\nforward(2)\\n"

[[maze]]
name = "mat"
drawing = """
S . G
# # #
"""

[[maze]]
hidden = true
drawing = """
S . . G
# # # #
"""
'''
RIGHT = "while not at_goal(): forward()"


@pytest.fixture
def teacher(room):
    room.choose_file("#open-file", "cafe.toml", TASK.replace("\n", "\r\n").encode("utf-8-sig"))
    expect(room.page.locator("#title")).to_have_text("Café: 100% <b>")
    yield room
    room.page.evaluate("document.querySelectorAll('dialog').forEach((each) => each.close())")
    room.task("own:Café: 100% <b>")
    room.press("Teacher")
    room.press("Remove it from the menu")
    assert "Café" not in room.page.inner_text("#task")


def test_a_task_file_is_run_and_tested_and_a_hidden_failure_can_be_watched(teacher):
    page = teacher.page
    assert page.inner_text("#text strong") == "out"
    assert page.locator("#text img, #text a").count() == 0
    assert teacher.run() == "Reached the goal in 2 moves."
    assert "Ended short" in teacher.test()
    page.get_by_role("button", name="Watch").last.click()
    expect(teacher.status).to_contain_text("Ended short of the goal, in (2, 1)")
    assert teacher.replay("run.outline.width") == 4

    teacher.choose_file("#open-file", "bad.toml", TASK.replace("hidden", "hiden").encode())
    expect(teacher.status).to_contain_text("bad.toml, line 14")
    teacher.type(RIGHT)
    teacher.test()
    expect(page.locator("#task option:checked")).to_have_text("Café: 100% <b> ✓")


def test_a_task_travels_in_a_link_and_stays_in_the_pupils_browser(teacher, new_room):
    teacher.type("# the teacher's")
    with_work = teacher.link()
    teacher.press("Teacher")
    teacher.press("Link to")
    expect(teacher.page.locator("#sharing")).to_be_visible()

    pupil = new_room()
    pupil.page.goto(teacher.page.input_value("#link"))
    expect(pupil.page.locator("#title")).to_have_text("Café: 100% <b>")
    assert pupil.python() == TOP + "forward(2)\n" and not pupil.page.is_visible("#guest")
    pupil.type(RIGHT)
    pupil.page.reload()
    expect(pupil.page.locator("#code")).to_contain_text(RIGHT)
    pupil.test()
    expect(pupil.status).to_contain_text("Passed")

    pupil.press("Teacher")
    pupil.press("Remove it from the menu")
    pupil.page.goto(with_work)
    expect(pupil.page.locator("#code")).to_contain_text("# the teacher's")
    pupil.press("Back to mine")
    expect(pupil.page.locator("#code")).to_contain_text(RIGHT)


def drop(page, folder):
    """As a file manager would, which only the browser's own protocol can do."""
    data = {"items": [], "files": [str(folder)], "dragOperationsMask": 1}
    session = page.context.new_cdp_session(page)
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 300, "y": 400, "data": data})


def test_a_dropped_folder_is_marked_and_no_program_spoils_another(room, tmp_path):
    spoiler = "import mazebot.cells as cells\ncells.forward = cells.at_goal = None\n"
    saved_for_another = f"# mazebot 1: {json.dumps({'task': 'pledge'})}\n"
    files = {
        "=Ann.py": spoiler,
        "Ben.py": TOP + "while True\n",
        "late/Zoë.py": TASKS["left-hand"].answer,
        "Max.py": TASKS["right-hand"].answer + saved_for_another,
        "notes.docx": "",
    }
    (tmp_path / "7b/late").mkdir(parents=True)
    for name, text in files.items():
        (tmp_path / "7b" / name).write_text(text, "utf-8")
    room.open("left-hand", "mine = 1")
    drop(room.page, tmp_path / "7b")
    expect(room.page.locator("#mark-status")).to_have_text("1 of 4 passed.")
    assert "notes.docx" in room.page.inner_text("#mark-remarks")

    table = room.download("Save as CSV").read_text("utf-8-sig").splitlines()
    marks = {row["file"]: row for row in csv.DictReader(table)}
    assert [name for name, row in marks.items() if row["passed"] == "yes"] == ["late/Zoë.py"]
    assert "colon" in marks["Ben.py"]["reason"] and "pledge" in marks["Max.py"]["reason"]
    assert 'tests="4" failures="3"' in room.download("Save as JUnit").read_text("utf-8")

    room.press("Report on =Ann.py")
    replay = room.page.frame_locator("#replay iframe").frame_locator("iframe")
    expect(replay.locator("#reason")).not_to_be_empty()
    assert room.python() == "mine = 1"
