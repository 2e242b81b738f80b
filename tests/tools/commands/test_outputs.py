"""No command replaces its own input, or a file of another kind than it writes, without --force."""

import sys
from pathlib import Path

import pytest

from mazebot_tools.cli import main

LOG = Path(__file__).parents[2] / "release/recorded/robot/run-0001.log"
CORRIDOR = "S . G\n"


@pytest.fixture
def mazebot(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    Path("short.txt").write_text(CORRIDOR)
    Path("run.log").write_bytes(LOG.read_bytes())

    def run(line):
        monkeypatch.setattr(sys, "argv", ["mazebot", *line.split()])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, capsys.readouterr().err

    return run


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("maze generate -o out.txt", "out.txt"),
        ("maze generate -o out.maz", "out.maz"),
        ("maze convert mat out.num", "out.num"),
        ("maze show mat -o out.svg", "out.svg"),
        ("sim short.txt --picture out.png", "out.png"),
        ("sim short.txt --replay out.html", "out.html"),
        ("compare short.txt --csv out.csv", "out.csv"),
        ("compare short.txt --chart out.svg", "out.svg"),
        ("replay run.log", "run.html"),
        ("logs run.log --csv", "run-events.csv"),
    ],
)
def test_an_output_replaces_only_its_own_kind(mazebot, line, name):
    Path(name).write_text("name,mark\nAda,10\n")
    status, message = mazebot(line)
    assert status == 2 and name in message and "--force" in message
    assert Path(name).read_text() == "name,mark\nAda,10\n"
    assert mazebot(line + " --force")[0] == 0
    assert b"Ada,10" not in Path(name).read_bytes()
    assert mazebot(line)[0] == 0


@pytest.mark.parametrize(
    "held",
    [
        'MAZE = ["S..", ".#.", "..G"]\n',
        '["S..", ".#.", "..G"]',
        "My notes on this maze\nS . .\n. # G\n",
        "S . .\n. # G\n\nS # .\n. . G\n",
    ],
)
def test_a_file_that_holds_more_than_a_maze_is_kept(mazebot, held):
    Path("mine.py").write_text(held)
    assert mazebot("maze generate -o mine.py")[0] == 2
    assert mazebot("logs --map mine.py --port nowhere")[1].count("--force") == 1
    assert Path("mine.py").read_text() == held


def test_an_input_is_kept_by_any_of_its_names(mazebot):
    Path("m.csv").write_text("S,.,G\n")
    Path("link.txt").hardlink_to("short.txt")
    assert mazebot("maze show garden -o in.png")[0] == 0
    for line in (
        "maze convert short.txt -o ./short.txt",
        "maze convert short.txt link.txt",
        "maze show in.png --route -o in.png",
        "compare m.csv --csv m.csv",
    ):
        status, message = mazebot(line)
        assert status == 2 and "is read by this command" in message
    assert Path("short.txt").read_text() == CORRIDOR
