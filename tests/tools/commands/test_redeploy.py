"""A deploy over what an earlier one left: nothing stale is used, and nothing is lost."""

import json
from pathlib import Path

import pytest

from mazebot.storage.store import Store
from mazebot_sim.levels.image import library_sources
from mazebot_sim.mazes import load_maze, parse_maze
from mazebot_tools.link import BoardFiles, connect
from support.virtual import mazebot

RECORDED = Path(__file__).parents[2] / "release" / "recorded"
IMPORT_ALL = """
import sys
for name in names:
    try:
        module = __import__(name, None, None, ["_"])
    except ImportError:  # a driver for the other port
        continue
    assert module.__file__.endswith(".mpy"), name
from bugbot import *
connect
"""


@pytest.fixture
def robot(virtual_robot, tmp_path, monkeypatch):
    """It has the files that release 0.1.0 stored, a calibration among them."""
    monkeypatch.chdir(tmp_path)
    stored = {f"/robot/{path.name}": path.read_bytes() for path in (RECORDED / "robot").iterdir()}
    rig = virtual_robot(deployed=False, files=stored)
    rig.deploy = lambda *words: mazebot("deploy", "--port", rig.port, "--no-firmware", *words)
    return rig


def stored(rig, kind):
    with connect(rig.port) as link:
        return getattr(Store(BoardFiles(link)), kind)()


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_a_deploy_over_an_earlier_release(virtual_robot, release):
    paths = (RECORDED / f"deployed-{release}.txt").read_text().split()
    old = dict.fromkeys(paths, b"old") | {"/lib/mazebot/cells/mine.py": b"mine"}
    manifest = {"version": 1, "files": dict.fromkeys(paths, "")}
    old["/robot/deployed.json"] = json.dumps(manifest).encode()
    rig = virtual_robot(deployed=False, files=old, heap_kb=1000)
    assert mazebot("deploy", "--port", rig.port) == 0
    names = [name[:-3].replace("/", ".").removesuffix(".__init__") for name in library_sources()]
    with connect(rig.port) as link:
        link.exec(f"names = {names!r}{IMPORT_ALL}")
        assert BoardFiles(link).read("/lib/mazebot/cells.old/mine.py") == b"mine"
        assert b"old" not in {BoardFiles(link).read(path) for path in paths[-3:]}


def test_a_calibration_is_set_aside_when_its_figures_change(robot, capsys):
    made, text = robot.read("calibration.dat"), (RECORDED / "profiles/pico.toml").read_text()
    Path("faster.toml").write_text(text.replace("accel_mm_s2 = ", "accel_mm_s2 = 1"))
    Path("bigger.toml").write_text(text.replace("diameter_mm = 32", "diameter_mm = 42"))
    assert robot.deploy() == robot.deploy("--board", "faster.toml") == 0
    assert stored(robot, "calibration")
    assert robot.deploy("--board", "bigger.toml") == 0
    assert "body.wheel_diameter_mm changed" in capsys.readouterr().out
    assert stored(robot, "calibration") is None
    assert robot.read("calibration.dat.old") == made


def test_the_outline_stays_unless_another_is_named(robot, capsys):
    assert robot.deploy("--maze", "ring") == robot.deploy() == 0
    assert robot.deploy("--goal", "1,0") == robot.deploy("--known-map") == 2
    assert "Name the maze with --maze" in capsys.readouterr().err
    assert json.loads(robot.read("outline.json")) == load_maze("ring").outline.to_dict()

    assert robot.deploy("--maze", "mat", "--goal", "2,0") == robot.deploy("--cell-mm", "250") == 0
    changed = load_maze("mat", goals=[(2, 0)], cell_mm=250)
    assert json.loads(robot.read("outline.json")) == changed.outline.to_dict()


def test_the_map_of_another_maze_with_the_same_outline_is_set_aside(robot, capsys):
    Path("a.txt").write_text(". . G\n. # .\nS # .")
    Path("b.txt").write_text(". # G\n. . .\nS # .")
    assert robot.deploy("--maze", "a.txt", "--known-map") == robot.deploy("--maze", "a.txt") == 0
    made = robot.read("map.dat")
    assert stored(robot, "map").to_bytes() == load_maze("a.txt").map.to_bytes()
    assert robot.deploy("--maze", "b.txt") == 0
    assert stored(robot, "map") is None
    assert robot.read(capsys.readouterr().out.split("aside as ")[-1].split(".\n")[0]) == made


def test_a_map_that_the_robot_found_outlasts_the_same_deploy(robot):
    Path("outline.txt").write_text(". . G\n. . .\nS . .")
    found = parse_maze(". . G\n. # .\nS # .").map
    assert robot.deploy("--maze", "outline.txt") == 0
    with connect(robot.port) as link:
        Store(BoardFiles(link)).save_map(found)
    assert robot.deploy("--maze", "outline.txt") == 0
    assert stored(robot, "map").to_bytes() == found.to_bytes()


def test_nothing_is_promised_of_the_button_under_the_owners_main(virtual_robot, capsys):
    rig = virtual_robot(deployed=False, files={"/main.py": b"mine = 1"})
    words = "--no-firmware", "--keep", "--script", "hand_rule"
    assert mazebot("deploy", "--port", rig.port, *words) == 0
    said = capsys.readouterr().out
    assert "main('/button/hand_rule.py')" in said and "One press" not in said


def test_a_robot_that_seeks_an_exit_needs_no_maze_and_goes_on_seeking(robot):
    assert robot.deploy("--goal", "exit", "--cell-mm", "250") == robot.deploy() == 0
    told = json.loads(robot.read("outline.json"))
    assert (told["seeks"], told["cell_mm"], told["goals"]) == ("exit", 250, [])
