"""`mazebot flash`, with mpflash and the computer's ports mocked."""

from types import SimpleNamespace
from unittest.mock import patch

import pytest

from mazebot_tools.commands import flash
from mazebot_tools.link import drives
from support.chip import uf2_block
from support.virtual import mazebot


@pytest.fixture
def computer(tmp_path):
    ports = [SimpleNamespace(device="/dev/ttyS0", vid=None, serial_number=None)]

    def plug_in(device):
        ports.append(SimpleNamespace(device=device, vid=0x2E8A, serial_number=device[-4:]))

    with (
        patch("serial.tools.list_ports.comports", return_value=ports),
        patch.object(flash, "ask_board", return_value=None) as ask_board,
        patch.object(drives, "MOUNT_POINTS", [str(tmp_path / "*")]),
        patch.object(flash, "importlib") as importlib,
        patch.object(flash, "subprocess") as subprocess,
    ):
        subprocess.run.return_value.returncode = 0
        yield SimpleNamespace(
            plug_in=plug_in, mpflash=subprocess.run, importlib=importlib, probe=ask_board
        )


def arguments(computer):
    return " ".join(computer.mpflash.call_args.args[0][3:])


def new_pico(tmp_path, board_id="RPI-RP2"):
    (drive := tmp_path / "RPI-RP2").mkdir()
    (drive / "INFO_UF2.TXT").write_text(f"Model: Raspberry Pi RP2\nBoard-ID: {board_id}\n")
    return drive


@pytest.mark.parametrize("port", ["/dev/ttyUSB1", "u1", "id:USB1", "port:/dev/ttyUSB1"])
def test_only_the_named_port_is_flashed(computer, port):
    computer.plug_in("/dev/ttyUSB0")
    computer.plug_in("/dev/ttyUSB1")
    assert mazebot("flash", "--board", "esp32", "--port", port, "--yes") == 0
    assert arguments(computer) == (
        "flash --board ESP32_GENERIC --version stable --serial /dev/ttyUSB1 "
        "--ignore /dev/ttyS0 --ignore /dev/ttyUSB0 --erase"
    )


def test_a_new_pico_is_found_as_a_drive(computer, tmp_path):
    drive = new_pico(tmp_path)
    assert mazebot("flash", "--yes") == 0
    assert (
        arguments(computer)
        == f"flash --board RPI_PICO --version stable --volume {drive} --bootloader none"
    )


@pytest.mark.parametrize(
    ("has_micropython", "words", "erased"),
    [
        (False, [], True),
        (True, [], False),
        (True, ["--erase"], True),
        (False, ["--no-erase"], False),
    ],
)
def test_an_esp32_is_erased_unless_it_has_files_to_lose(
    computer, has_micropython, words, erased, capsys
):
    computer.plug_in("/dev/ttyUSB0")
    computer.probe.return_value = has_micropython and SimpleNamespace(
        name="micropython", mcu="ESP32"
    )
    assert mazebot("flash", "--board", "esp32", *words, typed="y\n") == 0
    assert ("--erase" in arguments(computer).split()) == erased
    assert ("This erases" in capsys.readouterr().out) == erased


def test_a_board_is_asked_whether_it_has_micropython(virtual_robot, tmp_path):
    assert flash.ask_board(virtual_robot(board="esp32", deployed=False).port).mcu == "ESP32"
    assert not flash.ask_board(str(tmp_path / "no-port"))


@pytest.mark.parametrize(("answer", "status"), [("y\n", 0), ("n\n", 1), ("\n", 1), ("", 1)])
def test_it_asks_first(computer, answer, status, capsys):
    computer.plug_in("/dev/ttyACM0")
    assert mazebot("flash", typed=answer) == status
    assert "/dev/ttyACM0" in capsys.readouterr().out
    assert computer.mpflash.called == (status == 0)


@pytest.mark.parametrize(
    ("boards", "words", "complaint"),
    [
        (0, [], "BOOTSEL"),
        (2, [], "/dev/ttyACM0, /dev/ttyACM1. Choose with --port"),
        (2, ["--port", "*"], "not a serial port"),
        (1, ["--port", "socket://127.0.0.1:1"], "not a serial port"),
        (1, ["--version", "1.22.0"], "from 1.25.0 on"),
        (1, ["--version", "?"], "from 1.25.0 on"),
    ],
)
def test_a_doubtful_target_is_refused(computer, boards, words, complaint, capsys):
    for number in range(boards):
        computer.plug_in(f"/dev/ttyACM{number}")
    assert mazebot("flash", "--yes", *words) == 2
    assert complaint in capsys.readouterr().err
    assert not computer.mpflash.called


@pytest.mark.parametrize(
    ("board_id", "board", "status"),
    [
        ("RPI-RP2", "esp32", 2),
        ("RPI-RP2", "pico-2", 2),
        ("RP2350", "pico", 2),
        ("RP2350", "pico-2", 0),
    ],
)
def test_a_drive_gets_only_its_own_chips_image(computer, tmp_path, board_id, board, status):
    new_pico(tmp_path, board_id)
    assert mazebot("flash", "--yes", "--board", board) == status
    assert computer.mpflash.called == (status == 0)


def test_a_running_pico_2_gets_no_picos_image(computer, capsys):
    computer.plug_in("/dev/ttyACM0")
    computer.probe.return_value = SimpleNamespace(name="micropython", mcu="RP2350")
    assert mazebot("flash", "--yes") == 2
    assert "it has RP2350" in capsys.readouterr().err


@pytest.mark.parametrize("restarts", [True, False])
def test_a_drive_that_came_back_as_a_port_was_flashed_whatever_mpflash_says(
    computer, tmp_path, restarts
):
    def vanish(command):
        (tmp_path / "RPI-RP2/INFO_UF2.TXT").unlink()
        if restarts:
            computer.plug_in("/dev/ttyACM0")
        return SimpleNamespace(returncode=1)

    new_pico(tmp_path)
    computer.mpflash.side_effect = vanish
    assert mazebot("flash", "--yes") == (0 if restarts else 1)


@pytest.mark.parametrize("takes_it", [True, False])
def test_an_image_is_copied_to_the_drive(computer, tmp_path, takes_it, monkeypatch):
    drive, image = new_pico(tmp_path), tmp_path / "mine.uf2"
    image.write_bytes(uf2_block("RP2040"))
    monkeypatch.setattr(flash, "RESTART_S", 0)
    if takes_it:
        monkeypatch.setattr("os.fsync", lambda file: (drive / "INFO_UF2.TXT").unlink())
    assert mazebot("flash", image, "--yes") == (0 if takes_it else 2)
    assert (drive / "image.uf2").read_bytes() == image.read_bytes()


FILES_AT_4_KB = b"....\x07\x00MP....\x00\x10\x00\x10" + bytes(16)


@pytest.mark.parametrize(
    ("contents", "complaint"),
    [
        (b"", "not a whole .uf2"),
        (b"<html>".ljust(512), "not a whole .uf2"),
        (uf2_block("RP2040")[:300], "not a whole .uf2"),
        (uf2_block("RP2350"), "firmware is for RP2350"),
        (uf2_block("RP2040", FILES_AT_4_KB, at=4096), "would overwrite them"),
    ],
    ids=["empty", "a web page", "cut short", "for a Pico 2", "too large"],
)
def test_a_wrong_image_is_refused(computer, tmp_path, contents, complaint, capsys):
    drive = new_pico(tmp_path)
    (tmp_path / "mine.uf2").write_bytes(contents)
    assert mazebot("flash", tmp_path / "mine.uf2", "--yes") == 2
    assert complaint in capsys.readouterr().err
    assert not (drive / "image.uf2").exists()


def test_without_mpflash_it_says_how_to_get_it(computer, capsys):
    computer.importlib.util.find_spec.return_value = None
    assert mazebot("flash") == 2
    assert "pip install mpflash" in capsys.readouterr().err


def test_a_failure_of_mpflash_is_a_failure(computer, capsys):
    computer.plug_in("/dev/ttyACM0")
    computer.mpflash.return_value.returncode = 251
    assert mazebot("flash", "--yes") == 1
    assert "installed" not in capsys.readouterr().out
