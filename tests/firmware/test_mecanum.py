"""The firmware on four mecanum wheels, against where the robot truly goes."""

from copy import deepcopy
from math import degrees

import pytest

from mazebot.hal import WHEEL_NAMES
from mazebot_sim import load_maze, simulate
from mazebot_sim.profiles import load_profile
from mazebot_sim.profiles.settings import load_changed
from mazebot_sim.running.calibration import calibrate_in, dead_end, errors_in
from mazebot_sim.world import World
from mazebot_tools.advice.remedies import remedy
from mazebot_tools.bench.doctor import examine


def most_turned_deg(run):
    headings = [pose[3] for pose in run.trail.poses]
    return degrees(max(abs(heading - headings[0]) for heading in headings))


@pytest.mark.parametrize(
    "options", [{"world": "wild"}, {"world": "rough", "level": "pins"}, {"engine": "mujoco"}]
)
def test_it_solves_the_mat_without_turning(options):
    run = simulate("mat", board="mecanum", seed=3, **options)
    assert (run.ok, run.moves) == (True, 20)
    assert most_turned_deg(run) < 20


@pytest.mark.parametrize("loss", [0.05, 0.2])
def test_it_finds_its_place_along_a_side_of_the_ring_whatever_the_rollers_lose(loss):
    run = simulate("ring", "right-hand", board="mecanum", world={"sideways_loss": loss})
    assert (run.outcome, run.lap, run.contacts) == ("loop", 16, 0)


def test_it_can_turn_like_any_other_robot():
    run = simulate("mat", board=load_changed("mecanum", ["limits.keep_heading=false"]))
    assert run.ok and most_turned_deg(run) > 80


def test_left_and_right_slide_and_stop_short_of_a_wall(tmp_path, capsys):
    (tmp_path / "slide.py").write_text(
        "from mazebot.lesson import *\nright(60, 40)\nprint(round(position()[0]))\nleft(60, 60)"
    )
    run = simulate("mat", board="mecanum", script=tmp_path / "slide.py")
    assert capsys.readouterr().out == "40\n"
    assert max(pose[1] for pose in run.trail.poses) == pytest.approx(500, abs=25)
    assert run.path == [(0, 0), (1, 0), (2, 0), (1, 0), (0, 0)]
    assert "in the way" in run.reason and not run.contacts
    assert most_turned_deg(run) < 20


def test_calibration_measures_what_the_rollers_lose():
    world = World(dead_end(True), load_profile("mecanum"), {"like": "rough", "sideways_loss": 0.19})
    report = calibrate_in(world).report
    assert report.ok and not world.trail.contacts
    errors = errors_in(report.figures, world)
    assert abs(errors["sideways_share"][0]) < 0.035
    gains = [pair for name, pair in errors.items() if name.endswith("mm_s_per_volt")]
    assert len(gains) == 4 and all(abs(error) < 4 * sigma < 100 for error, sigma in gains)


def chart(world, told):
    return [row for row in examine(world, told) if row["status"] != "pass"]


def test_the_doctor_untangles_plugs_in_the_wrong_sockets_and_its_lines_mend_them():
    wired = load_profile("mecanum")
    told = deepcopy(wired)
    for table in ("motors", "encoders"):
        entries = told[table]
        entries["right"], entries["rear_left"] = entries["rear_left"], entries["right"]
    told["motors"]["rear_right"]["reversed"] = True

    world = World(load_maze("mat"), wired, "rough", 4)
    rows = chart(world, told)
    assert {row["fault"] for row in rows} == {
        "motors-swapped",
        "encoders-swapped",
        "motor-reversed",
    }
    assert any("The rear right motor's two leads" in remedy(row, told) for row in rows)
    for row in rows:
        for table, entries in row["mend"].items():
            told[table] |= entries
    assert told == wired and not world.trail.contacts


@pytest.mark.parametrize("fault", ["wheel-stall", "encoder-dead"])
def test_the_doctor_tells_a_jammed_wheel_from_a_dead_encoder(fault):
    world = World(load_maze("mat"), load_profile("mecanum"), "rough", 3, [fault])
    named = [(row["fault"], row["side"]) for row in chart(world, None) if row["fault"]]
    assert named == [(fault, WHEEL_NAMES[world.faults.side])]
