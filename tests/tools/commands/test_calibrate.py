"""`mazebot calibrate`, against the virtual robot: real MicroPython, with a Pico's heap."""

import json
import tomllib

import pytest

from mazebot.modes.calibration.report import Report
from mazebot.storage import record
from mazebot_sim.errors import InputError
from mazebot_sim.profiles import load_profile, profile_path
from mazebot_sim.running.calibration import dead_end, errors_in
from mazebot_sim.world import World
from mazebot_tools.advice.calibrated_profile import CalibratedProfile
from mazebot_tools.commands import calibrate
from support.virtual import mazebot

PICO = profile_path("pico").read_text("utf-8")
FIGURES = [
    ["left_wheel_mm", 31.8, 0.13, 32],
    ["wheel_mismatch_percent", 0.6, 0.11, 0],
    ["track_mm", 78.129997, 0.3, 76],
    ["range_offsets_mm.front", -9.5, 1.3, 0],
]
REPORT = Report.from_stored({"figures": FIGURES, "seconds": 170})
STORED = b"".join(record.wrap(record.CALIBRATION, [json.dumps(REPORT.to_stored()).encode()]))


def test_it_measures_the_robot_and_the_saved_profile_simulates_that_robot(
    virtual_robot, tmp_path, capsys, monkeypatch
):
    fewer_laps = (
        "from mazebot.modes.calibration import routine\nroutine.LAST_LAP_S = 30"  # it is slow
    )
    monkeypatch.setattr(calibrate, "PROGRAM", fewer_laps + calibrate.PROGRAM)
    rig = virtual_robot(dead_end(blocks=True), world="rough", seed=3, repeatable=True)
    mine = tmp_path / "mine.toml"
    assert mazebot("calibrate", "--port", rig.port, "--yes", "--json", "--save", mine) == 0
    out, err = capsys.readouterr()
    result = json.loads(out)
    assert "It will spin" in err
    assert "Driving to and fro" in err
    assert result["ok"]
    assert not rig.driven
    assert {run["contacts"] for run in rig.runs} == {0}

    stored = json.loads(record.unwrap(record.CALIBRATION, rig.read("calibration.dat")))
    errors = errors_in(result["figures"], rig.world)
    assert len(errors) == 12
    assert all(abs(error) < 4 * sigma for error, sigma in errors.values())
    assert stored["track_mm"] == pytest.approx(result["calibration"]["track_mm"])

    real, twin = rig.world.build, World(rig.world.maze, load_profile(mine), "ideal").build
    assert twin.track_mm == pytest.approx(real.track_mm, rel=0.025)
    assert twin.rad_s_per_volt == pytest.approx(real.rad_s_per_volt, rel=0.08)
    assert twin.backward_volts == pytest.approx(real.backward_volts, abs=0.1)
    assert twin.range_offsets_mm == pytest.approx(real.range_offsets_mm, abs=5)


def test_a_refusal_exits_with_1_and_writes_no_profile(virtual_robot, tmp_path, capsys):
    rig, mine = virtual_robot("mat", repeatable=True), tmp_path / "mine.toml"
    assert mazebot("calibrate", "--port", rig.port, "--json", "--save", mine, typed="y\n") == 1
    result = json.loads(capsys.readouterr().out)
    assert not result["ok"]
    assert "last cell of a dead end" in result["reason"]
    assert not mine.exists()
    assert not rig.driven


def test_nothing_moves_without_a_yes_or_with_a_profile_that_cannot_be_saved(
    virtual_robot, tmp_path, capsys
):
    rig = virtual_robot(dead_end(blocks=True))
    for words, typed, status, said in [
        ((), "n\n", 1, "Nothing was moved"),
        ((), "", 2, "--yes"),
        (("--yes", "--save", tmp_path / "absent" / "mine.toml"), "", 2, "no folder"),
        (("--yes", "--board", "pico"), "", 2, "--save"),
        (("--clear", "--stored"), "", 2, "alone"),
    ]:
        assert mazebot("calibrate", "--port", rig.port, *words, typed=typed) == status
        assert said in capsys.readouterr().err
    assert rig.world.last_driven_s == 0


def test_a_stored_result_is_shown_saved_and_cleared(virtual_robot, tmp_path, capsys):
    rig, mine = virtual_robot(files={"/robot/calibration.dat": STORED}), tmp_path / "mine.toml"
    assert mazebot("calibrate", "--port", rig.port, "--stored", "--save", mine) == 0
    rows = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["track", "78.13", "0.3", "76", "mm"] in rows
    assert ["left", "wheel", "diameter", "31.8", "0.13", "32", "mm"] in rows
    assert load_profile(mine)["calibration"]["track_mm"] == 78.13

    assert mazebot("calibrate", "--port", rig.port, "--clear") == 0
    assert mazebot("calibrate", "--port", rig.port, "--stored") == 1
    assert "holds no calibration" in capsys.readouterr().out
    assert rig.world.last_driven_s == 0


def test_a_new_board_is_sent_to_deploy(virtual_robot, capsys):
    assert mazebot("calibrate", "--port", virtual_robot(deployed=False).port, "--yes") == 2
    assert "mazebot deploy" in capsys.readouterr().err


@pytest.mark.parametrize(
    "text",
    [
        PICO,
        PICO.rstrip(),
        "\ufeff" + PICO.replace("\n", "\r\n"),
        PICO + "\n[calibration]\nlag_s = 0.2\n[calibration.range_offsets_mm]\nfront = 4\n",
        PICO.replace(
            "[motors]", "[calibration]\n# On carpet\nlag_s = 0.2\n\n# My motors\n[motors]"
        ),
    ],
    ids=["plain", "no last newline", "Notepad", "old result", "old result in the middle"],
)
def test_saving_replaces_the_table_and_keeps_every_other_line(tmp_path, text):
    mine = tmp_path / "mine.toml"
    mine.write_bytes(text.encode())
    for _ in range(2):
        CalibratedProfile(mine, None, load_profile("pico")).write(REPORT)
    saved = mine.read_bytes().decode()
    assert tomllib.loads(saved) == tomllib.loads(PICO) | {"calibration": REPORT.calibration()}
    comments = [line for line in text.splitlines() if "#" in line]
    assert [line for line in saved.splitlines() if line in comments] == comments
    assert saved.count("Measured by") == 1


@pytest.mark.parametrize(
    ("text", "board", "name", "words"),
    [
        (PICO.replace("track_mm = 76", "track_mm = 80"), None, "pico", r"differ in \[body\]"),
        (PICO, "esp32", "pico", "exists"),
        ("my notes", None, "pico", "not valid TOML"),
        (None, "esp32", "pico", "not the profile that is on the robot"),
        (None, None, "scuttler", "--board"),
    ],
)
def test_another_robots_profile_or_another_file_is_left_alone(tmp_path, text, board, name, words):
    mine = tmp_path / "mine.toml"
    if text:
        mine.write_text(text, "utf-8")
    with pytest.raises(InputError, match=words):
        CalibratedProfile(mine, board, load_profile("pico") | {"name": name})
    assert (mine.read_text("utf-8") if mine.exists() else None) == text
