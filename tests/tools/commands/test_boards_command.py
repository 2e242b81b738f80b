from pathlib import Path

import pytest
from typer.testing import CliRunner

from mazebot_sim.errors import InputError
from mazebot_sim.profiles import load_profile, profile_path
from mazebot_sim.profiles.processors import PROCESSORS
from mazebot_tools.commands.boards import app
from support.pins import BOARDS


def boards(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


def test_it_lists_every_profile():
    assert set(BOARDS) <= set(boards().split())


def test_it_prints_the_wiring():
    rows = [line.split() for line in boards("esp32").splitlines()]
    assert ["GPIO27", "TB6612FNG,", "left", "motor", "PWMA", "motors.left.pins"] in rows


def test_a_copy_is_the_same_robot_with_its_comments_and_overwrites_nothing(tmp_path):
    copy = tmp_path / "mine.toml"
    boards("pico", "--copy", copy)
    assert load_profile(copy) == load_profile("pico") | {"name": "mine"}
    assert "# AIN1, AIN2" in copy.read_text()
    with pytest.raises(InputError, match="exists already"):
        boards("esp32", "--copy", copy)
    assert load_profile(copy)["chip"] == "pico"
    with pytest.raises(InputError, match="cannot be written"):
        boards("pico", "--copy", tmp_path / "nowhere/mine.toml")
    with pytest.raises(InputError, match="which profile"):
        boards("--copy", copy)


def test_a_name_stays_text(tmp_path):
    file = tmp_path / "mine.toml"
    file.write_text(profile_path("pico").read_text().replace('e = "pico"', 'e = "[/b] <i> :cat:"'))
    assert boards(file).startswith("[/b] <i> :cat:")
    assert boards(file, "--markdown").startswith(r"## \[/b\] \<i\> :cat:")


def test_the_tutorials_wiring_is_what_the_profile_says():
    page = (Path(__file__).parents[3] / "docs/first-robot.md").read_text("utf-8")
    [table] = [part for part in boards("pico", "--markdown").split("\n\n") if part.startswith("|")]
    assert f"\n\n{table}\n\n" in page, "copy it from: mazebot boards pico --markdown"


def test_the_markdown_page_has_every_profile():
    page = boards("--markdown")
    for name in BOARDS:
        assert boards(name, "--markdown") in page or f"`{name}` is wired the same way" in page


def answer(file, answers):
    result = CliRunner().invoke(app, ["new", str(file)], input=answers, catch_exceptions=False)
    return result.stdout


@pytest.mark.parametrize("chip", PROCESSORS)
def test_a_new_profile_with_the_offered_answers_is_sound_on_every_board(tmp_path, chip):
    assert "No fault found" in answer(tmp_path / "mine.toml", chip + "\n" * 30)
    assert load_profile(tmp_path / "mine.toml")["chip"] == chip


def test_a_new_profile_describes_the_robot_and_a_bad_answer_is_asked_again(tmp_path):
    body, motors = "n|6.5|65 mm|65|130|n|150|155|55", "L289N|L298N|7.4|250|y|20"
    answers = f"Pico W|{body}|{motors}|HC SR04|150|n|mpu6050|n|y|n|"
    said = answer(tmp_path / "kit.toml", answers.replace("|", "\n"))
    assert "check the unit" in said and 'Did you mean "l298n"' in said
    kit = load_profile(tmp_path / "kit.toml")
    assert (kit["body"]["front_mm"], kit["motors"]["mm_s_per_volt"]) == (155, 151)
    assert (kit["encoders"]["counts_per_turn"], kit["range"][0]["chip"]) == (40, "hc-sr04")
    assert (kit["button"], kit["led"]["pin"], kit["battery"]) == (None, "LED", None)
    assert "# IN1, IN2" in (tmp_path / "kit.toml").read_text()


def test_answers_are_kept_if_they_do_not_add_up_and_no_file_is_lost(tmp_path):
    file = tmp_path / "mine.toml"
    with pytest.raises(InputError, match="nothing was written"):
        answer(file, "pico\n")
    with pytest.raises(InputError, match="does not hold the wheels"):
        answer(file, "pico\nn\n60\n150" + "\n" * 30)
    with pytest.raises(InputError, match="exists already"):
        answer(file, "\n" * 30)
    assert "track_mm = 150" in file.read_text()


THREE_SENSORS = "|n|||||tb6612fng|||n||||y|90|mpu6050|y|y|y|".replace("|", "\n")


@pytest.mark.parametrize("chip", ["pico", "esp32", "esp32-s3"])
def test_there_are_pins_for_three_sensors_and_a_battery_and_their_angle_is_asked(tmp_path, chip):
    assert "No fault found" in answer(tmp_path / "mine.toml", chip + THREE_SENSORS)
    profile = load_profile(tmp_path / "mine.toml")
    assert [sensor["angle_deg"] for sensor in profile["range"]] == [0, 90, -90]
    assert profile["battery"] and profile["motors"]["driver"] == "tb6612fng"


def test_a_board_with_too_few_pins_loses_no_answer(tmp_path):
    with pytest.raises(InputError, match="move another wire"):
        answer(tmp_path / "mine.toml", "esp32-c3" + THREE_SENSORS)
    assert "angle_deg = 90" in (tmp_path / "mine.toml").read_text()
