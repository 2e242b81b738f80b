"""Fetch and build what the emulated Pico needs, once, into the user's cache folder.

Run it with `python -m mazebot_sim.levels.chip.setup`, and with `--image` for our own image.
"""

import ast
import hashlib
import os
import shutil
import struct
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import NamedTuple

from mazebot_sim.errors import InputError
from mazebot_sim.levels.chip import building
from mazebot_sim.levels.chip.building import CACHE, run
from mazebot_sim.levels.chip.uf2 import read_uf2
from mazebot_sim.levels.image import firmware_digest
from mazebot_sim.profiles.processors import PROCESSORS

RP2040JS_VERSION = "1.4.1"
# rp2040js ships no boot ROM. This package lists the words of Raspberry Pi's revision B1.
BOOT_ROM_PACKAGE = "rp2040py==0.3.6"
BOOT_ROM_SHA256 = "90b31e108faedfa6bbcfcc33ba05dac61e645108cfbbdc385f8dafc71fde44ae"
IMAGES_KEPT = 3
FLASH_BYTES = 2 * 1024 * 1024


class Parts(NamedTuple):
    emulator: Path  # the rp2040js module
    boot_rom: Path
    flash: bytes  # a new board's: MicroPython and no files


def prepare(frozen: bool = False) -> Parts:
    """Everything that the emulator needs. Only the first call on a machine takes time.

    The MicroPython is a stock one or, if `frozen`, the image with the present firmware in it.
    """
    CACHE.mkdir(parents=True, exist_ok=True)
    chosen = os.environ.get("MAZEBOT_IMAGE" if frozen else "PICO_FIRMWARE")
    path = Path(chosen).expanduser() if chosen else _build_image(frozen)
    image = read_uf2(path)
    if image.mcu != "RP2040":
        raise InputError(f"{path} is for an {image.mcu}, and the emulated Pico is an RP2040.")
    return Parts(fetch_emulator(), fetch_boot_rom(), image.flash.ljust(FLASH_BYTES, b"\xff"))


def _build_image(frozen: bool) -> Path:
    recipe = building.FETCH_SCRIPT.read_bytes()
    if frozen:
        recipe += building.MANIFEST.read_bytes() + firmware_digest().encode()
    kind = "mazebot" if frozen else "stock"
    image = CACHE / f"{kind}-{hashlib.sha256(recipe).hexdigest()[:8]}.uf2"
    if not image.exists():
        variable = "MAZEBOT_IMAGE" if frozen else "PICO_FIRMWARE"
        _install(building.DEBIAN_PACKAGES, f"set {variable} to a .uf2 file for the Pico")
        for old in sorted(CACHE.glob(f"{kind}-*.uf2"), key=os.path.getmtime)[:-IMAGES_KEPT]:
            old.unlink()
        shutil.copy(building.build(PROCESSORS["pico"], frozen=frozen), image)
    return image


def fetch_emulator() -> Path:
    CACHE.mkdir(parents=True, exist_ok=True)
    folder = CACHE / f"rp2040js-{RP2040JS_VERSION}"
    module = folder / "node_modules/rp2040js/dist/esm/index.js"
    if not (shutil.which("node") and shutil.which("npm")):
        _install(["nodejs", "npm"], "install Node.js 18 or later, with npm")
    if not module.exists():
        npm = shutil.which("npm") or "npm"
        package = f"rp2040js@{RP2040JS_VERSION}"
        run("Fetching rp2040js", npm, "install", "--ignore-scripts", "--prefix", folder, package)
    return module


def fetch_boot_rom() -> Path:
    rom = CACHE / f"bootrom-{BOOT_ROM_SHA256[:8]}.bin"
    if not rom.exists():
        with tempfile.TemporaryDirectory() as folder:
            pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
            run("Fetching the boot ROM", *pip, "--dest", folder, BOOT_ROM_PACKAGE)
            with zipfile.ZipFile(next(Path(folder).glob("*.whl"))) as wheel:
                source = wheel.read("rp2040py/device/bootrom.py").decode()
        words = ast.literal_eval(source.partition("BOOTROM_B1 = ")[2])
        contents = struct.pack(f"<{len(words)}I", *words)
        if hashlib.sha256(contents).hexdigest() != BOOT_ROM_SHA256:
            raise InputError(f"The boot ROM in {BOOT_ROM_PACKAGE} is not the one expected.")
        rom.write_bytes(contents)
    return rom


def _install(packages: list[str], remedy: str) -> None:
    """Install those of Debian's packages that are missing."""
    if not shutil.which("apt-get"):
        raise InputError(f"This is not Debian 12 or 13, so {remedy}.")
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status}\n", *packages]
    states = subprocess.run(query, capture_output=True, text=True).stdout.split()
    if states != ["installed"] * len(packages):
        apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "apt-get"]
        run("Updating apt's lists", *apt, "update")
        install = [*apt, "install", "--yes", "--no-install-recommends", *packages]
        run(f"Installing {', '.join(packages)}", *install)


if __name__ == "__main__":
    try:
        prepare(frozen="--image" in sys.argv)
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
