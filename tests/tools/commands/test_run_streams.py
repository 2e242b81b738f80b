"""`mazebot run` and `mazebot explain`, as the owner of a wrongly described robot uses them."""

import json
import re
import urllib.request
from contextlib import contextmanager
from urllib.error import HTTPError

import pytest

from mazebot_sim.profiles import load_profile
from mazebot_tools.replay import live
from mazebot_tools.replay.log import load_log
from mazebot_tools.replay.scene import scene_of_run
from support.logs import puppet_run
from support.virtual import mazebot

SOLVE = """
from mazebot.board import open_robot
from mazebot.solvers.flood import flood_fill
with open_robot() as robot:
    print(robot.solve(flood_fill).outcome)
"""


@pytest.fixture
def script(tmp_path):
    (tmp_path / "solve.py").write_text(SOLVE)
    return tmp_path / "solve.py"


def test_a_failed_run_is_streamed_whole_and_given_its_first_cause(virtual_robot, script, capsys):
    rig, log = virtual_robot(board="esp32", faults=["motor-reversed"]), script.with_suffix(".log")
    assert mazebot("run", script, "--port", rig.port, "--log", log, "--live") == 0
    printed = capsys.readouterr()
    side = ("left", "right")[rig.world.faults.side]
    assert printed.out == "stopped\n"
    assert re.search(r"Follow the robot at http://127\.0\.0\.1:\d+/", printed.err)
    assert f"The likely cause: The {side} motor runs backwards." in printed.err
    assert load_log(log).header.profile == json.loads(json.dumps(load_profile("esp32")))


def test_a_robot_that_hears_nothing_from_the_pc_stops(virtual_robot, script, monkeypatch):
    monkeypatch.setattr("mazebot_tools.replay.receiver.ANSWER", b"")
    monkeypatch.setattr("mazebot_sim.levels.virtual.board.SLOWING", 0)
    rig, log = virtual_robot(), script.with_suffix(".log")
    mazebot("run", script, "--port", rig.port, "--log", log)
    assert b"went silent" in rig.read("/robot/last-stop.dat")
    assert rig.world.last_driven_s - rig.world.first_driven_s < 1 and not rig.driven


@contextmanager
def fetched(address, **headers):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(urllib.request.Request(address, headers=headers)) as answer:
        yield answer.read().decode()


def test_the_live_page_follows_the_run_and_is_for_this_computer_alone(monkeypatch):
    monkeypatch.setattr(live, "LAST_LOOK_S", 0)
    scenes = [None]
    with live.serving(lambda: scenes[-1]) as address:
        with fetched(address) as page:
            assert "Waiting" in page
        scenes.append(scene_of_run(puppet_run()))
        with fetched(address) as page, fetched(address + "data") as data:
            assert "connect-src 'self'" in page and json.loads(data)["run"]["outcome"] == "goal"
        with pytest.raises(HTTPError, match="403"), fetched(address, Host="elsewhere.test"):
            pass
