"""Programs written for release 0.1.0 still run, and the files that it stored still open.

`recorded/` came from that release, by `record.py`. When a test here fails, mend the product.
"""

import json
from types import SimpleNamespace
from zlib import crc32

import pytest

from mazebot.maze.outline import Outline
from mazebot.storage.store import Store
from mazebot_sim import parse_maze
from mazebot_sim.profiles import load_profile
from mazebot_sim.running.simulation import run_in
from mazebot_sim.world import World
from mazebot_tools.install.kept import deployed_profile
from release import observe
from release.observe import HOOK, PROGRAMS, RECORDED
from support.virtual import wait_until

FACTS = json.loads((RECORDED / "facts.json").read_text())
PROFILES = [*sorted((RECORDED / "profiles").glob("*.toml")), PROGRAMS / "own_parts.toml"]


def files_of(robot):
    return {path.name: path.read_bytes() for path in (RECORDED / robot).iterdir()}


def contents_of(stored):
    """Without the 12 bytes before it and the 4 after, that every stored file has."""
    return json.loads(stored[12:-4])


def cut_down(new, old):
    """`new`, less the keys that have been added since `old`."""
    if isinstance(new, dict) and isinstance(old, dict):
        return {key: cut_down(new[key], old[key]) for key in old if key in new}
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return [cut_down(*pair) for pair in zip(new, old, strict=True)]
    return new


@pytest.mark.parametrize("name", FACTS["calls"])
def test_a_call_takes_the_arguments_that_it_took(name):
    old, new = FACTS["calls"][name], observe.signature(name)
    by_position = [each[0] for each in old if each[1]]
    assert [each[0] for each in new if each[1]][: len(by_position)] == by_position
    defaults = {each[0]: each[2:] for each in new}
    for parameter, _, *default in old:
        assert default in ([], defaults.pop(parameter))
    assert all(defaults.values()), "a new parameter needs a default"


def test_every_command_takes_the_flags_that_it_took():
    now = observe.flags()
    old = [(command, flag) for command, flags in FACTS["flags"].items() for flag in flags]
    assert [(command, flag) for command, flag in old if flag not in now[command]] == []


@pytest.mark.parametrize("line", FACTS["json"])
def test_json_has_the_fields_that_it_had(line, tmp_path):
    old = FACTS["json"][line]
    assert cut_down(observe.json_fields(line, tmp_path), old) == old


@pytest.mark.parametrize("program", FACTS["printed"])
def test_a_program_prints_what_it_printed(program):
    assert observe.output_of(program).splitlines() == FACTS["printed"][program].splitlines()


@pytest.mark.parametrize("path", PROFILES, ids=lambda path: path.stem)
def test_a_profile_means_what_it_meant_as_a_file_and_as_deployed(path):
    deployed = (RECORDED / "profiles" / f"{path.stem}.json").read_bytes()
    old = json.loads(deployed)
    for new in (load_profile(path), deployed_profile(SimpleNamespace(read=lambda _: deployed))):
        assert cut_down(new, old) == old


@pytest.mark.parametrize("robot", FACTS["maps"])
def test_the_map_the_outline_and_the_last_stop_open(robot):
    files = files_of(robot)
    store = Store(SimpleNamespace(read=files.get), pytest.fail)
    known, cells = store.map(), [(x, y) for y in range(2) for x in range(3)]
    walls = "".join(str(known.wall(*cell, side)) for cell in cells for side in range(4))
    assert walls == FACTS["maps"][robot]
    assert known.outline == Outline.from_dict(json.loads(files["outline.json"]))
    ending = contents_of(files["last-stop.dat"])
    assert cut_down(store.last_stop(), ending) == ending


def test_a_calibration_opens_and_still_corrects_a_sensor_that_reads_60_mm_long(tmp_path):
    files = files_of("robot")
    old = contents_of(files["calibration.dat"])
    assert cut_down(Store(SimpleNamespace(read=files.get), pytest.fail).calibration(), old) == old

    (script := tmp_path / "look.py").write_text("from bugbot import *\nprint(distance())")
    world = World(parse_maze(HOOK), load_profile("pico"), "ideal", 0, ["tof-offset"])
    ahead_cm = float(observe.printed_by(run_in, world, script=script, stored=files))
    assert ahead_cm == pytest.approx(30, abs=2)


@pytest.mark.parametrize("name", FACTS["logs"])
def test_a_log_gives_the_same_tables_and_plays(name, tmp_path):
    tables = observe.tables_of(RECORDED / name, tmp_path)
    for table, columns in FACTS["logs"][name].items():
        rows = tables[table]
        assert {key: crc32(repr([row[key] for row in rows]).encode()) for key in columns} == columns
    observe.printed_by(observe.command, "replay", RECORDED / name, "-o", tmp_path / "run.html")
    assert (tmp_path / "run.html").exists()


def test_an_owners_drivers_race_on_the_stored_map(virtual_robot):
    """As after `mip install`, which brings new firmware and leaves the old settings."""
    files = {f"/robot/{name}": data for name, data in files_of("robot").items()}
    del files["/robot/calibration.dat"]  # another robot's
    files["/robot/profile.json"] = (RECORDED / "profiles" / "own_parts.json").read_bytes()
    files["/lib/own_parts.py"] = (PROGRAMS / "own_parts.py").read_bytes()
    profile = load_profile(PROGRAMS / "own_parts.toml")
    rig = virtual_robot(parse_maze(HOOK), profile, "ideal", files=files, repeatable=True)
    assert rig.mpremote("exec", "import own_parts; own_parts.race()").splitlines() == [
        "MyBridge goal",
        "started side",
        "goal in 4 moves",
        "One sentence is enough.",
    ]
    assert [(run["moves"], run["contacts"]) for run in rig.runs] == [(4, 0)]


def test_an_owners_main_serves_the_button(virtual_robot):
    main = b"from mazebot.standalone import main\nmain()"
    rig = virtual_robot(parse_maze("S G"), world="ideal", files={"/main.py": main})
    wait_until(lambda: rig.world.led_on)
    rig.control("button")
    wait_until(lambda: rig.world.trail.path[-1] == (1, 0))
