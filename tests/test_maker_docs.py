"""The examples of an own loop, own parts and an own HAL run, in `sim` and on the virtual robot."""

import re
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

import pytest
from pytest import approx

from mazebot_sim import parse_maze, simulate
from mazebot_sim.programs.named import find_program
from mazebot_sim.world import World
from mazebot_tools.link import connect
from support import virtual

DOCS = Path(__file__).parent.parent / "docs"
LANE = parse_maze("S G")
CORNER = parse_maze("..G\nS#.", facing=1)


@pytest.fixture
def examples(tmp_path):
    def examples(page):
        found = re.findall(r"```python\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)
        paths = [tmp_path / f"example_{number}.py" for number in range(len(found))]
        for path, source in zip(paths, found, strict=True):
            path.write_text(source)
        return paths

    return examples


def names_in(path):
    exec(path.read_text(), names := {})
    return names


def check_stopped_at_the_wall(printed):
    x, _, heading = map(float, re.findall(r"-?\d+", printed))
    assert x == approx(400 - 60 - 40, abs=25) and abs(heading) > 170


def test_the_own_loop_in_sim(examples, capsys):
    [script] = examples("own-loop.md")
    assert simulate(LANE, script=script).ok
    check_stopped_at_the_wall(capsys.readouterr().out)


def test_the_own_loop_and_the_demos_on_the_virtual_robot(examples, virtual_robot):
    rig = virtual_robot(LANE, "pico-mouse", repeatable=True)
    check_stopped_at_the_wall(rig.mpremote("run", *examples("own-loop.md")))
    rig.mpremote("run", find_program("wall_follower"))
    assert rig.mpremote("run", find_program("step_response")).count("with a lag of 0.1") == 2
    assert [(run["moves"], run["contacts"]) for run in rig.runs] == [(1, 0), (1, 0), (0, 0)]


def check_parts(buzzer, oled):
    pitches = [note.hz for note in buzzer.notes]
    assert pitches.count(880) == 3 and 220 in pitches and pitches[-1] == 1760
    assert any(oled.pixel(x, y) for x in range(128) for y in range(8, 16))


def test_the_own_parts_in_sim(examples, micropython):
    script, listing = examples("own-parts.md")
    buzzer, _, oled = parts = names_in(listing)["parts"]
    assert simulate(CORNER, script=script, parts=parts).ok
    check_parts(buzzer, oled)


def test_the_own_parts_on_the_virtual_robot(examples, micropython):
    script, listing = examples("own-parts.md")
    buzzer, bumper, oled = parts = names_in(listing)["parts"]
    with (
        patch.object(virtual, "World", lambda *given: World(*given, parts=parts)),
        closing(virtual.Rig(CORNER, repeatable=True)) as rig,
    ):
        assert rig.mpremote("run", script).strip() == "goal in 3 moves"
        check_parts(buzzer, oled)
        bumper.level = lambda: 0 if any(rig.world.duties) else None
        assert "The bumper was hit." in rig.mpremote("run", script)


def test_the_virtual_command_takes_the_list_of_parts(examples, micropython):
    command = [sys.executable, "-c", "from mazebot_tools.cli import main; main()", "virtual", "mat"]
    command += ["--listen", "127.0.0.1:0", "--parts", examples("own-parts.md")[1]]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as robot:
        try:
            with connect(robot.stdout.readline().split()[-1].decode()) as link:
                link.exec("from machine import I2C, Pin")
                link.exec("assert I2C(1, sda=Pin(18), scl=Pin(19)).scan() == [0x3C]")
        finally:
            robot.terminate()


def test_the_own_hal_on_the_pc(examples, capsys):
    toy = names_in(*examples("own-hal.md"))["toy"]
    assert capsys.readouterr().out == "goal in 3 moves\n"
    assert (toy.x, toy.y) == approx((500, 300), abs=25)


def test_the_own_hal_on_the_virtual_robot(examples, virtual_robot):
    [script] = examples("own-hal.md")
    source = script.read_text().replace("mazebot_sim import load_profile", "json import load")
    script.write_text(source.replace('load_profile("pico")', 'load(open("/robot/profile.json"))'))
    assert virtual_robot(repeatable=True).mpremote("run", script).strip() == "goal in 3 moves"
