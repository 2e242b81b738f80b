"""`mazebot deploy` and mip, against virtual robots."""

import json
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import pytest
import serial

from mazebot.storage.runlog import BOARD_BYTES
from mazebot.storage.store import LOGS_KEPT, Store
from mazebot_sim.errors import InputError
from mazebot_sim.levels import image
from mazebot_sim.mazes import load_maze
from mazebot_sim.profiles import built_in_names, load_profile, profile_path
from mazebot_tools.commands import deploy
from mazebot_tools.install import kept
from mazebot_tools.install.identity import Identity
from mazebot_tools.install.mip import board_packages, package_json
from mazebot_tools.install.unused import unused_files
from mazebot_tools.link import BoardFiles, Link, connect, drives
from support.logs import Files
from support.virtual import mazebot

PACKAGE_JSON = Path(__file__).parents[3] / "package.json"
EVERYTHING = """
def walk(folder):
    for name, kind, *_ in os.ilistdir(folder or "/"):
        yield from walk(folder + "/" + name) if kind == 0x4000 else [folder + "/" + name]
"""


@pytest.fixture
def library():
    """A small firmware in place of the real one, for a test to change between deploys."""
    files = {"/lib/mazebot/a.mpy": b"a" * 4000, "/lib/mazebot/deep/b.mpy": bytes(range(256))}
    with patch.object(deploy, "library_files", lambda architecture: files):
        yield files


def contents(rig):
    with connect(rig.port) as link:
        files = BoardFiles(link)
        link.exec(EVERYTHING)
        return {path: files.read(path) for path in link.eval("list(walk(''))")}


def test_a_second_deploy_copies_only_what_differs(virtual_robot, library, capsys):
    rig = virtual_robot(deployed=False)
    assert mazebot("deploy", "--port", rig.port) == 0
    assert "6 of 6 files" in capsys.readouterr().out
    assert mazebot("deploy", "--port", rig.port) == 0
    assert "0 of 6 files" in capsys.readouterr().out

    rig.mpremote("exec", "with open('/lib/mazebot/a.mpy', 'r+b') as file: file.write(b'b')")
    del library["/lib/mazebot/deep/b.mpy"]
    assert mazebot("deploy", "--port", rig.port, "--maze", "ring") == 0
    found = contents(rig)
    assert {path: found[path] for path in found if "/lib/" in path} == library
    assert json.loads(found["/robot/outline.json"]) == load_maze("ring").outline.to_dict()
    assert json.loads(found["/robot/profile.json"]) == load_profile("pico")


def test_the_robots_memory_and_the_users_files_stay(virtual_robot, library):
    names = "/robot/run-0001.log /lib/mazebot/mine.mpy /a.py"
    theirs = {name: name.encode() for name in names.split()}
    memory = Files()
    Store(memory).save_calibration({"track_mm": 77.0})
    Store(memory).save_map(load_maze("mat").map)
    theirs |= {f"/robot/{name}": data for name, data in memory.contents.items()}
    rig = virtual_robot(deployed=False, files=theirs)
    assert mazebot("deploy", "--port", rig.port) == 0
    assert theirs.items() <= contents(rig).items()


def test_walls_are_stored_only_when_asked_for(virtual_robot, library):
    rig = virtual_robot(deployed=False)
    assert mazebot("deploy", "--port", rig.port) == 0
    assert rig.read("map.dat") is None
    assert mazebot("deploy", "--port", rig.port, "--known-map") == 0
    with connect(rig.port) as link:
        assert Store(BoardFiles(link)).map().to_bytes() == load_maze("mat").map.to_bytes()


@pytest.mark.parametrize(
    ("words", "typed", "replaced"),
    [([], "y\n", True), ([], "n\n", False), ([], "", False), (["--replace"], "", True)],
)
def test_somebodys_main_is_never_lost(virtual_robot, library, words, typed, replaced):
    theirs = {"/main.py": b"print('mine')", "/main.py.old": b"older"}
    factory = b"# This file is executed on every boot (including wake-boot)\n#import esp\n"
    rig = virtual_robot(deployed=False, files=theirs | {"/boot.py": factory})
    assert mazebot("deploy", "--port", rig.port, *words, typed=typed) == 0
    found, ours = contents(rig), image.startup_files()
    assert (found["/main.py"] == ours["/main.py"]) == replaced
    assert found["/main.py.old1" if replaced else "/main.py"] == theirs["/main.py"]
    assert found["/main.py.old"] == b"older"
    assert found["/boot.py"] == ours["/boot.py"]


def test_our_own_older_main_is_updated_without_asking(virtual_robot, library, capsys):
    rig = virtual_robot(deployed=False)
    with patch.object(deploy, "startup_files", return_value={"/main.py": b"old = 1"}):
        assert mazebot("deploy", "--port", rig.port) == 0
    assert mazebot("deploy", "--port", rig.port) == 0
    assert "has its own" not in capsys.readouterr().out
    assert rig.read("/main.py") == image.startup_files()["/main.py"]


def test_a_deploy_cut_short_anywhere_is_mended_by_the_next(virtual_robot, library):
    clean = virtual_robot(deployed=False)
    assert mazebot("deploy", "--port", clean.port) == 0
    rig, real_exec = virtual_robot(deployed=False), Link.exec

    def cut_power_at_write(number):
        writes = iter(range(number))

        def exec_or_cut(link, code, echo=None):
            if "_file.write" in code and next(writes, None) is None:
                real_exec(link, code.split("_file.close")[0])
                rig.control("reset")
                raise KeyboardInterrupt
            return real_exec(link, code, echo)

        return patch.object(Link, "exec", exec_or_cut)

    # Each try gets a little further: into the settings, the middle of a file, then the manifest.
    for number in (0, 1, 2, 4, 2):
        with cut_power_at_write(number):
            assert mazebot("deploy", "--port", rig.port) != 0
    assert mazebot("deploy", "--port", rig.port, "--maze", "mat") == 0
    assert contents(rig) == contents(clean)


def test_a_robot_with_half_of_each_version_refuses_to_start(virtual_robot, library):
    library[image.KEYSTONE] = b"the same in both"
    rig, real_write = virtual_robot(deployed=False), BoardFiles.write
    assert mazebot("deploy", "--port", rig.port) == 0
    library.update({"/lib/mazebot/a.mpy": b"new", "/lib/mazebot/deep/b.mpy": b"new"})

    def write_until_b(files, name, *more):
        if name.endswith("b.mpy"):
            raise KeyboardInterrupt
        real_write(files, name, *more)

    with patch.object(BoardFiles, "write", write_until_b):
        assert mazebot("deploy", "--port", rig.port) != 0
    assert rig.read(image.KEYSTONE) is None
    assert mazebot("deploy", "--port", rig.port) == 0
    assert library.items() <= contents(rig).items()


def test_a_copy_that_is_damaged_on_the_way_replaces_nothing(virtual_robot, library, capsys):
    rig = virtual_robot(deployed=False, files={"/lib/mazebot/a.mpy": b"old"})
    real_exec = Link.exec
    with patch.object(
        Link, "exec", lambda link, code: real_exec(link, code.replace("YWFh", "YWFi"))
    ):
        assert mazebot("deploy", "--port", rig.port) == 2
    assert "a.mpy did not read back" in capsys.readouterr().err
    assert rig.read("/lib/mazebot/a.mpy") == b"old"


@pytest.mark.parametrize("size", [200_000, 30_000])
def test_a_full_filesystem_is_explained(virtual_robot, library, size, capsys):
    """The first is refused before it starts. The second fits by bytes, and not by blocks."""
    library["/lib/mazebot/big.mpy"] = bytes(size)
    rig = virtual_robot(deployed=False, flash_kb=64, files={"/mine.txt": b"mine"})
    assert mazebot("deploy", "--port", rig.port) == 2
    assert "filesystem is full" in capsys.readouterr().err
    found = contents(rig)
    assert found["/mine.txt"] == b"mine"
    assert not [path for path in found if "big" in path]


def test_a_pico_w_holds_the_firmware_that_it_needs_and_a_full_set_of_logs(virtual_robot):
    rig = virtual_robot("mat", "pico-w", deployed=False, repeatable=True, flash_kb=848)
    assert mazebot("deploy", "--port", rig.port, "--board", "pico-w", "--goal", "0,1") == 0
    assert mazebot("run", "flood_fill", "--port", rig.port) == 0
    assert rig.runs[0]["path"] == [[0, 0], [0, 1]]
    with connect(rig.port) as link:
        assert BoardFiles(link).free_bytes() > (LOGS_KEPT + 1) * (BOARD_BYTES + 4096)


def test_a_driver_that_another_builds_on_is_not_left_out():
    unused = {Path(path).stem for path in unused_files(load_profile("maker-pi"))}
    assert {"l298n", "vl53l1x", "mpu6050", "hcsr04", "pcnt_encoder"} <= unused
    assert not {"mx1508", "drv8833", "vl53l0x", "pio_encoder"} & unused


def test_the_owners_profile_stays_unless_another_is_named(virtual_robot, library, tmp_path):
    mine = tmp_path / "mine.toml"
    mine.write_text(profile_path("pico").read_text().replace("pins = [2, 3]", "pins = [3, 2]"))
    rig = virtual_robot(deployed=False)
    assert mazebot("deploy", "--port", rig.port, "--board", mine) == 0
    assert mazebot("deploy", "--port", rig.port, "--maze", "ring") == 0
    assert json.loads(rig.read("profile.json")) == load_profile(mine) != load_profile("pico")
    assert mazebot("deploy", "--port", rig.port, "--board", "pico") == 0
    assert json.loads(rig.read("profile.json")) == load_profile("pico")


@pytest.mark.parametrize("name", built_in_names())
def test_every_profile_can_be_kept_as_it_was_deployed(name):
    stored = json.dumps(load_profile(name)).encode()
    assert kept.deployed_profile(SimpleNamespace(read=lambda _: stored)) == json.loads(stored)


@pytest.mark.parametrize("stored", [b'{"name": "mi', b"[1]", b'{"format": 99}'])
def test_a_profile_that_cannot_be_read_is_not_replaced_by_a_guess(stored):
    with pytest.raises(InputError, match="--board"):
        kept.deployed_profile(SimpleNamespace(read=lambda _: stored))


def test_a_3pi_is_known_by_its_own_name_and_gets_no_other_wiring(virtual_robot, library, capsys):
    rig = virtual_robot(board="pololu-3pi", deployed=False)
    assert mazebot("deploy", "--port", rig.port) == 2
    assert "Pololu 3pi+ 2040 Robot with RP2040, but the profile pico" in capsys.readouterr().err
    assert mazebot("deploy", "--port", rig.port, "--board", "pololu-3pi") == 0
    assert library.items() <= contents(rig).items()


def test_a_board_that_is_mounted_as_a_drive_is_stopped_but_not_written_to(virtual_robot, capsys):
    rig = virtual_robot(board="pololu-3pi", deployed=False)
    sizes = {"/media/stick": 8 * 10**9, "/media/NO NAME": 1380 * 1024}
    with (
        patch.object(drives, "mounted", return_value=list(sizes)),
        patch("shutil.disk_usage", lambda path: SimpleNamespace(total=sizes[path])),
    ):
        assert mazebot("deploy", "--port", rig.port, "--board", "pololu-3pi") == 2
        assert "/media/NO NAME" in capsys.readouterr().err
        assert mazebot("stop", "--port", rig.port) == 0
    assert contents(rig) == {}


@pytest.mark.parametrize("path", ["/mazebot.py", "/mazebot/notes.txt", "/bugbot.mpy"])
def test_a_file_that_hides_the_firmware_is_named(virtual_robot, library, path, capsys):
    rig = virtual_robot(deployed=False, files={path: b"", "/mazebot.txt": b""})
    assert mazebot("deploy", "--port", rig.port) == 0
    (warning,) = capsys.readouterr().err.splitlines()
    assert f"/{path.split('/')[1]} on the board hides the firmware" in warning


def test_the_wrong_chip_is_refused_before_anything_is_copied(virtual_robot, capsys):
    rig = virtual_robot(board="esp32", deployed=False)
    assert mazebot("deploy", "--port", rig.port, "--board", "pico") == 2
    assert 'with ESP32, but the profile pico has chip = "pico"' in capsys.readouterr().err
    assert contents(rig) == {}


@pytest.mark.parametrize(
    ("name", "version", "machine", "mpy", "complaint"),
    [
        ("micropython", (1, 24, 1), "Raspberry Pi Pico with RP2040", 4870, "1.25 or later"),
        ("micropython", (1, 26, 0), "Raspberry Pi Pico2 with RP2350", 7942, "right profile"),
        ("micropython", (1, 26, 0), "Raspberry Pi Pico W with RP2040", 4870, "right profile"),
        ("micropython", (1, 26, 0), "SparkFun XRP Controller (Beta) with RP2040", 4870, "GP4 is"),
        ("micropython", (1, 26, 0), "Pololu Zumo 2040 Robot with RP2040", 4870, "GP2 drives no"),
        ("micropython", (1, 26, 0), "Cytron NanoXRP Controller with RP2040", 4870, "GP2 is"),
        ("micropython", (2, 0, 0), "Raspberry Pi Pico with RP2040", 4103, "Update mazebot"),
        ("circuitpython", (9, 2, 0), "Raspberry Pi Pico with rp2040", 0, "not MicroPython"),
    ],
)
def test_an_unsuitable_board_gets_a_remedy(name, version, machine, mpy, complaint):
    with pytest.raises(InputError, match=complaint):
        Identity(name, version, machine, mpy).check(load_profile("pico"))


@pytest.mark.parametrize(
    ("board", "machine", "mpy", "architecture"),
    [
        ("pico", "Raspberry Pi Pico with RP2040", 4870, "armv6m"),
        ("pico-w", "Raspberry Pi Pico W with RP2040", 4870, "armv6m"),
        ("pico-2", "Raspberry Pi Pico2 with RP2350", 7942, "armv7emsp"),
        ("xrp", "SparkFun XRP Controller with RP2350", 7942, "armv7emsp"),
        ("esp32-s3", "Generic ESP32S3 module with ESP32S3", 11014, "xtensawin"),
        ("esp32-c3", "ESP32C3 module with ESP32C3", 12038, "rv32imc"),
        ("esp32", "Generic ESP32 module with ESP32", 11014, "xtensawin"),
    ],
)
def test_a_real_board_gets_machine_code_for_its_own_chip(board, machine, mpy, architecture):
    identity = Identity("micropython", (1, 26, 0), machine, mpy)
    identity.check(load_profile(board))
    assert identity.architecture == architecture
    compiled = image.library_files(architecture).values()
    assert {data[2] >> 2 for data in compiled} == {0, mpy >> 10}


def test_an_interpreter_with_no_machine_code_still_floods(virtual_robot):
    rig = virtual_robot(files=image.library_files(None))
    code = "from mazebot.maze import flood, map, outline\n"
    code += "empty = map.Map(outline.Outline(4, 3, (0, 0), 0, [(3, 2)]))\n"
    code += "print(flood.Flood(empty, [(3, 2)], flood.HOPEFUL).number(0, 0))"
    assert rig.mpremote("exec", code) == "5\n"


@pytest.mark.parametrize(
    ("boards", "words", "complaint"),
    [
        (0, [], "cable that carries data"),
        (2, [], "Several boards are plugged in: /dev/fake0, /dev/fake1"),
        (
            1,
            ["--port", "/dev/fake7"],
            "There is no port /dev/fake7. Give --port one of: /dev/fake0",
        ),
        (1, ["--port", "id:E66"], "No board has the serial number"),
        (1, ["--port", "sokcet://127.0.0.1:1"], "is not a port"),
        (0, ["--port", "127.0.0.1:1"], "write socket://127.0.0.1:1"),
    ],
)
def test_trouble_finding_the_board_gets_a_remedy(boards, words, complaint, capsys):
    ports = [
        SimpleNamespace(device=f"/dev/fake{n}", vid=1, serial_number="") for n in range(boards)
    ]
    with patch("serial.tools.list_ports.comports", return_value=ports):
        assert mazebot("deploy", *words) == 2
    assert complaint in capsys.readouterr().err


def test_a_busy_port_is_named(virtual_robot, capsys):
    rig = virtual_robot(deployed=False)
    with serial.Serial(rig.device, exclusive=True):
        assert mazebot("deploy", "--port", rig.device) == 2
    assert "is busy" in capsys.readouterr().err
    with serial.serial_for_url(rig.port):
        assert mazebot("deploy", "--port", rig.port) == 2
    assert "close any other program" in capsys.readouterr().err


def test_package_json_lists_the_firmware():
    assert PACKAGE_JSON.read_text() == package_json(), "Run `make package`."
    for _, source in json.loads(package_json())["urls"]:
        assert (PACKAGE_JSON.parent / source).is_file()
    for path, data in board_packages().items():
        assert (PACKAGE_JSON.parent / path).read_bytes() == data, "Run `make package`."
