"""The command, with no sandbox, which pip alone cannot supply. See test_sandbox.py for that."""

import csv
import json
import re
from html import unescape
from xml.etree import ElementTree

import pytest

from mazebot_tools.classroom.tasks import TASKS
from support.own_tasks import EXAMPLE, FLOOD_SOLVER, RIGHT_HAND_SOLVER
from support.virtual import mazebot

RIGHT = TASKS["left-hand"].answer


def mark(folder, files, *flags, task="left-hand"):
    for name, source in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(source if isinstance(source, bytes) else source.encode())
    return mazebot("mark", folder, "--task", task, "--no-sandbox", *flags)


def test_each_program_is_marked_whatever_the_others_do(tmp_path, capsys):
    files = {
        "a/program.py": RIGHT.replace("\n", "\r\n").encode("utf-8-sig"),
        "b.py": "print('{}')\nwhile True: pass",
        "c.py": "import os\nos._exit(0)",
        "d.py": RIGHT.encode("utf-16"),
        "=Zoë.py": RIGHT.replace("forward", "foward"),
        "essay.docx": b"",
    }
    assert mark(tmp_path, files, "--json", "--csv", tmp_path / "marks.csv") == 1
    printed = capsys.readouterr()
    rows = [json.loads(line) for line in printed.out.splitlines()]
    assert [(row["file"], row["passed"]) for row in rows] == [
        ("=Zoë.py", False),
        ("a/program.py", True),
        *((name, False) for name in ("b.py", "c.py", "d.py")),
    ]
    words = ["Did you mean forward?", "goal in 41", "for ever", "ended Python", "not UTF-8"]
    assert all(some in row["reason"] for some, row in zip(words, rows, strict=True)), rows
    assert "essay.docx" in printed.err
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file))[1] == ["'=Zoë.py", "no", rows[0]["reason"]]


def test_what_is_skipped_or_meant_for_another_task_is_named(tmp_path, capsys):
    saved = '\n# mazebot 1: {"task":"right-hand","language":"python","blocks":null}\n'
    (tmp_path / "linked").symlink_to(tmp_path, target_is_directory=True)
    (tmp_path / "link.py").symlink_to(tmp_path / "a.py")
    files = {"a.py": TASKS["right-hand"].answer + saved, "__Sam/a.py": RIGHT, ".b.py": RIGHT}
    assert mark(tmp_path, files, "--json") == 1
    printed = capsys.readouterr()
    assert json.loads(printed.out)["reason"].startswith(
        "This file was saved for another task, right"
    )
    assert all(name in printed.err for name in ("skipped: __Sam, linked", ".b.py", "link.py"))


def test_a_teachers_task_gives_reports_and_junit(tmp_path, capsys):
    files = {
        "task.toml": EXAMPLE,
        "ann.py": FLOOD_SOLVER,
        "bo/<b>.py": RIGHT_HAND_SOLVER + "# </ol><script>",
        "cy.py": "def solve(mouse:",
        "di.py": TASKS["flood"].answer,
        "ed.py": "raise ValueError('\\x1b]]>\\ud800')",
    }
    flags = "--reports", tmp_path / "out", "--junit", tmp_path / "marks.xml"
    for _ in range(2):  # the second time, the first's files are in the folder
        assert mark(tmp_path, files, *flags, task=tmp_path / "task.toml") == 1
        assert capsys.readouterr().err == ""
    cases = ElementTree.parse(tmp_path / "marks.xml").findall("testsuite/testcase")
    passed = [case.get("name") for case in cases if case.find("failure") is None]
    assert (len(cases), passed) == (5, ["ann.py", "di.py"])
    report = (tmp_path / "out/bo/<b>.py.html").read_text("utf-8")
    assert "<script>" not in report and "<b>.py" not in report
    replay = json.loads(re.search(r'id="data">(.*?)</script>', unescape(report))[1])
    broke_at = int(re.search(r"Move (\d+) breaks flood fill", replay["reason"])[1])
    assert len(replay["visits"]) == broke_at + 1


def test_a_report_replaces_no_other_page(tmp_path, capsys):
    assert mark(tmp_path, {"a.py": RIGHT, "a.py.html": "mine"}, "--reports", tmp_path) == 2
    assert (tmp_path / "a.py.html").read_text() == "mine"


def test_a_line_that_never_ends_meets_the_time_limit(tmp_path, capsys):
    assert mark(tmp_path, {"slow.py": "sum(range(10**14))"}, "--time-limit", "1") == 1
    assert "still running" in capsys.readouterr().out


def test_a_misspelt_task_is_refused(tmp_path, capsys):
    assert mazebot("mark", tmp_path, "--task", "lefthand") == 2
    assert "Did you mean left-hand?" in capsys.readouterr().err


def test_a_class_that_passes_exits_with_0(tmp_path, capsys):
    assert mark(tmp_path, {"[red]a.py": RIGHT}) == 0
    printed = capsys.readouterr().out
    assert "[red]a.py" in printed and "1 of 1 passed left-hand." in printed


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ([], "no .py files"),
        (["--csv", "a.py"], ".csv"),
    ],
)
def test_bad_input_is_refused(tmp_path, capsys, flags, words):
    assert mark(tmp_path, {}, *flags) == 2
    assert words in capsys.readouterr().err
