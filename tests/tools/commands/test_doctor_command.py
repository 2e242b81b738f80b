"""`mazebot doctor`, against a virtual robot."""

import json
import re
from pathlib import Path

import pytest

from mazebot.storage import record
from mazebot_sim.profiles import built_in_names, load_profile
from mazebot_tools.advice.remedies import REMEDIES, remedy
from mazebot_tools.diagnosis.doctor import findings, parts
from support.virtual import mazebot

PAGE = Path(__file__).parents[3] / "docs" / "troubleshooting.md"


def test_names_a_part_that_would_break_only_later_in_a_run(virtual_robot, capsys):
    rig = virtual_robot(board="esp32", world="rough", faults=["encoder-dead"], repeatable=True)
    assert mazebot("doctor", "--port", rig.port, "--yes", "--json") == 1
    printed = capsys.readouterr()
    report = json.loads(printed.out)
    assert (report["ok"], report["faults"]) == (False, ["encoder-dead"])
    (check,) = (check for check in report["checks"] if check["fault"])
    side = ("left", "right")[rig.world.faults.side]
    assert check["side"] == side
    assert (
        "A on GPIO{} and B on GPIO{}".format(*rig.world.profile["encoders"][side]["pins"])
        in (check["remedy"])
    )
    assert "Twitching the left motor" in printed.err
    assert not rig.driven


def test_other_programs_do_not_bring_a_fault_forward(virtual_robot):
    rig = virtual_robot(faults=["wheel-stall"])
    rig.mpremote("exec", "import mazebot.board")
    assert rig.world.faults.newly_struck(0.0) == []


def test_prints_the_line_that_mends_a_reversed_motor(virtual_robot, capsys):
    rig = virtual_robot(world="rough", faults=["motor-reversed"], repeatable=True)
    assert mazebot("doctor", "--port", rig.port, "--yes") == 1
    line = ("left = { pins = [2, 3]", "right = { pins = [4, 5]")[rig.world.faults.side]
    assert f"Under [motors]:  {line}, reversed = true }}\n" in capsys.readouterr().out
    assert {run["contacts"] for run in rig.runs} == {0}


@pytest.fixture
def owner_presses(monkeypatch):
    """Presses a rig's button when the doctor says so."""

    def attend(rig):
        def listen(line):
            if line.endswith("button."):
                rig.control("button")

        monkeypatch.setattr("mazebot_tools.commands.doctor.say", listen)

    return attend


def test_asks_and_shows_the_last_stop_as_plain_text(virtual_robot, capsys, owner_presses):
    ending = json.dumps({"outcome": "stopped", "reason": "[red]Oops\x1b[2J"}).encode()
    files = {"/robot/last-stop.dat": b"".join(record.wrap(record.LAST_STOP, [ending]))}
    rig = virtual_robot(files=files | {"/robot/map.dat": b"torn"})
    owner_presses(rig)
    assert mazebot("doctor", "--port", rig.port, typed="y\nn\n") == 0  # a warning is no failure
    printed = capsys.readouterr().out
    assert "[red]Oops" in printed
    assert "\x1b" not in printed
    assert "map.dat is cut short" in printed
    assert rig.world.last_driven_s == 0


def test_with_nobody_to_answer_it_points_to_yes(virtual_robot, capsys, owner_presses):
    rig = virtual_robot()
    owner_presses(rig)
    assert mazebot("doctor", "--port", rig.port) == 2
    assert "--yes" in capsys.readouterr().err
    assert rig.world.last_driven_s == 0


def test_an_empty_board_is_told_to_deploy(virtual_robot, capsys):
    rig = virtual_robot(deployed=False)
    assert mazebot("doctor", "--port", rig.port, "--yes") == 2
    assert "mazebot deploy" in capsys.readouterr().err


@pytest.mark.parametrize("board", built_in_names())
def test_every_remedy_can_be_worded_for_every_board(board):
    profile = load_profile(board)
    for fault in REMEDIES:
        row = {"fault": fault, "part": "front range sensor", "side": "right"}
        assert "{" not in remedy(row, profile)


def test_every_fault_has_a_remedy_and_is_on_the_troubleshooting_page():
    source = "".join(path.read_text() for path in Path(parts.__file__).parent.glob("*.py"))
    named = set(re.findall(r'"((?:[a-z2]+-)+[a-z]+)"', source))
    named -= {"bus-stuck", *findings.FAULTS}  # which the doctor calls by other names
    assert len(named) > 15
    assert named <= set(REMEDIES)
    page = PAGE.read_text("utf-8")
    assert [fault for fault in REMEDIES if f"`{fault}`" not in page] == []
