"""`mazebot image`, as far as it goes without a compiler. tests/chip boots what it builds."""

import runpy
from pathlib import Path
from unittest.mock import patch

import pytest

from mazebot_sim.levels.chip.building import MANIFEST
from mazebot_sim.levels.image import KEYSTONE, firmware_digest, library_sources
from mazebot_tools.commands import deploy
from support.virtual import mazebot


def test_the_manifest_freezes_the_whole_package_under_the_digest_that_deploy_expects(monkeypatch):
    frozen = {}

    def package(name, base_path, files=("__init__.py",)):
        frozen.update({f"{name}/{file}": Path(base_path, name, file).read_text() for file in files})

    monkeypatch.chdir(MANIFEST.parent)
    runpy.run_path(str(MANIFEST), {"include": str, "package": package})
    assert set(frozen) == {name for name in library_sources() if "/" in name}
    assert f"FROZEN = {firmware_digest()!r}" in frozen["mazebot/__init__.py"]


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["--board", "esp32"], "make BOARD=ESP32_GENERIC FROZEN_MANIFEST="),
        (["--board", "pico-w"], "--micropython"),
        (["--micropython", "."], "not a MicroPython checkout"),
        (["--micropython", "checkout"], "BOARD=RPI_PICO submodules"),
        (["--micropython", "checkout", "-o", "notes.uf2"], "--force"),
    ],
)
def test_it_says_what_is_missing(words, complaint, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("checkout/ports/rp2/boards/RPI_PICO").mkdir(parents=True)
    Path("notes.uf2").write_text("not an image")
    assert mazebot("image", *words) == 2
    assert complaint in capsys.readouterr().err


def test_deploy_copies_the_firmware_only_while_the_image_has_another(virtual_robot):
    rig, library = virtual_robot(deployed=False), {"/lib/API.mpy": b"api", KEYSTONE: b"edited"}
    with patch.object(deploy, "library_files", return_value=library):
        for frozen, in_lib in (("older", b"edited"), (firmware_digest(), None)):
            with patch.object(deploy, "frozen_firmware", return_value=frozen):
                assert mazebot("deploy", "--port", rig.port) == 0
            assert rig.read(KEYSTONE) == in_lib
    assert rig.mpremote("exec", "import os; print(os.listdir('/lib'))") == "['API.mpy']\n"
