import csv
import json

import pytest
from pytest import approx
from typer.testing import CliRunner

from mazebot_sim import InputError
from mazebot_sim.profiles.settings import load_changed
from mazebot_tools.cli import app
from mazebot_tools.comparing.choices import list_choices
from mazebot_tools.comparing.figures import columns_of, mean_of, percent_of


def mazebot(*args):
    return CliRunner().invoke(app, [*map(str, args)], catch_exceptions=False)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "=mazes").mkdir()
    for name, text in (("a.txt", "S . G"), ("b.txt", "S . . G"), ("README.md", "My mazes")):
        (tmp_path / "=mazes" / name).write_text(text)
    return tmp_path


def test_each_choice_runs_on_the_same_mazes_and_seeds(folder):
    flags = ("--effort", 1, "--effort", 0.3, "--runs", 2, "--seed", 4)
    done = mazebot("compare", "=mazes", *flags, "--csv", "t.csv", "--chart", "t.svg")
    assert done.exit_code == 0 and "effort 0.3" in done.stdout and "100 (51 to 100)" in done.stdout
    rows = list(csv.DictReader((folder / "t.csv").read_text().splitlines()))
    cases = [(f"'=mazes/{name}.txt", seed) for name in "ab" for seed in "45"]
    assert [(row["maze"], row["seed"]) for row in rows] == cases * 2
    pairs = zip(rows[:4], rows[4:], strict=True)
    assert all(float(full["time_s"]) < float(gentle["time_s"]) for full, gentle in pairs)
    assert "effort 0.3" in (folder / "t.svg").read_text()


def test_a_setting_gives_the_same_run_in_sim_and_in_compare(folder):
    flags = ("=mazes/b.txt", "--json", "--set", "limits.cruise_mm_s=150")
    alone = json.loads(mazebot("sim", *flags).stdout)
    lines = mazebot("compare", *flags, "--set", "limits.cruise_mm_s=300").stdout.splitlines()
    slow, quick = map(json.loads, lines)
    assert slow["choice"] == "limits.cruise_mm_s=150"
    assert slow["time_s"] == alone["time_s"] > quick["time_s"]


def test_values_of_one_key_are_choices_and_other_keys_apply_to_all():
    choices = list_choices([], [], ["pico", "esp32"], ["wild"], [1], ["a=1", "b=2", "a = 3"])
    assert [each.label for each in choices[:3]] == ["pico, a=1", "pico, a=3", "esp32, a=1"]
    assert choices[1].settings == ("a=3", "b=2")


def test_a_setting_reaches_one_sensor_or_all():
    changes = ["range.budget_ms=30", "range[1].budget_ms=40", "range.left.budget_ms=50", "name=x y"]
    profile = load_changed("pico-mouse", changes)
    assert [sensor["budget_ms"] for sensor in profile["range"]] == [40, 50, 30]
    assert profile["name"] == "x y"


def test_the_intervals_are_the_textbooks():
    assert percent_of(8, 10) == approx((80, 49.0, 94.3), abs=0.1)
    assert mean_of([1, 2, 3]) == approx((2, -0.484, 4.484), abs=0.01)


def test_the_difference_is_taken_run_by_run_over_those_that_both_finished():
    def rows(*times):
        blank = dict.fromkeys(("moves", "gate_time_s", "min_clearance_mm"))
        return [blank | {"outcome": "goal" if s else "lost", "time_s": s} for s in times]

    shares, _, change = columns_of([rows(10, 50, 90), rows(9, 49, 0)])
    assert [round(each.value) for each in shares.intervals] == [100, 67]
    assert change.intervals == [None, (-1, -1, -1)]


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ("sim mat --board pico --board esp32", "--board is given more than once.*compare"),
        ("solve mat --script a.py --script=b.py", "--script is given more than once"),
        ("maze generate --seed 1 --seed 2", "--seed is given more than once"),
        ("sim mat --effort 1.5", "--effort is above 0"),
        ("sim mat --effort nan", "--effort is above 0"),
        ("sim mat --set top", "KEY=VALUE"),
        ("sim mat --set limits.top_mms=900", "Did you mean `top_mm_s`"),
        ("sim mat --set limits.top_mm_s=fast", "needs a number"),
        ("sim mat --set chip.x=1", "not a table"),
        ("sim mat --set range.rear.budget_ms=20", "no sensor rear"),
        ("sim mat --set name=a --set name=b", "twice"),
        ("compare mat --effort 1 --effort 0", "--effort is above 0"),
        ("compare mat --csv table.xlsx", r"must end in \.csv"),
        ("compare mat --runs 600000 --effort 1 --effort 0.5", "more than 1,000,000"),
    ],
)
def test_bad_input_is_refused(args, words):
    with pytest.raises(InputError, match=words):
        mazebot(*args.split())


def test_a_program_that_does_not_load_fails_by_itself(folder):
    (folder / "ada.py").write_text("from mazebot.cells import *\nforward(2)")
    (folder / "bob.py").write_text("forward(")
    flags = ("--script", "bob.py", "--solver", "bob.py:solve", "--script", "ada.py")
    done = mazebot("compare", "=mazes/a.txt", *flags, "--csv", "t.csv")
    rows = list(csv.DictReader((folder / "t.csv").read_text().splitlines()))
    assert done.exit_code == 1 and "bob.py, line 1" in done.stdout
    assert [row["outcome"] for row in rows] == ["stopped", "stopped", "goal"]
    with pytest.raises(InputError, match="There is no file"):
        mazebot("compare", "mat", "--script", "ada.py", "--script", "bbo.py")
