"""Builds MicroPython for an RP2040 or RP2350: as it is shipped, or with the firmware frozen in."""

import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

import mpy_cross
from platformdirs import user_cache_path

from mazebot_sim.errors import InputError, NotInstalled
from mazebot_sim.levels.chip import uf2
from mazebot_sim.paths import BOARDS, FIRMWARE_PACKAGE
from mazebot_sim.profiles.processors import Processor

CACHE = user_cache_path("mazebot") / "chip"
FETCH_SCRIPT = Path(__file__).with_name("debian_sources.sh")
MANIFEST = BOARDS / "manifest.py"
TOOLS = ("cc", "make", "cmake", "arm-none-eabi-gcc")
DEBIAN_PACKAGES = [
    "build-essential",
    "cmake",
    "debian-archive-keyring",
    "gcc-arm-none-eabi",
    "libnewlib-arm-none-eabi",
    "libstdc++-arm-none-eabi-newlib",
    "python3",
]
# Debian's sources have no radio driver, and have been tried for these boards alone.
BUILT_FROM_DEBIAN = ("RPI_PICO", "RPI_PICO2", "POLOLU_3PI_2040_ROBOT")
# A float is then kept in the object's own word, two bits shorter, so arithmetic allocates nothing.
SHORT_FLOATS = "-DMICROPY_OBJ_REPR=MICROPY_OBJ_REPR_C"


def build(chip: Processor, checkout: Path | None = None, frozen: bool = True) -> Path:
    """Returns the .uf2 file, in the cache. A second build compiles only what has changed."""
    if chip.port != "rp2":
        raise InputError(
            f"mazebot builds images for the RP2040 and RP2350. For the {chip.title}, run in "
            f"MicroPython's ports/esp32: make BOARD={chip.board_id} FROZEN_MANIFEST={MANIFEST}"
        )
    if checkout:
        _check_checkout(checkout, chip.board_id)
    elif chip.board_id not in BUILT_FROM_DEBIAN or not shutil.which("apt-get"):
        raise InputError(
            f"An image for the {chip.title} needs MicroPython's source: clone "
            "https://github.com/micropython/micropython, and name its folder with --micropython."
        )
    if missing := [tool for tool in TOOLS if not shutil.which(tool)]:
        raise NotInstalled(
            f"Building an image needs {', '.join(missing)}. On Debian or Ubuntu: "
            f"sudo apt install {' '.join(DEBIAN_PACKAGES)}"
        )
    source = checkout.resolve() if checkout else _debian_sources()
    recipe = (source, MANIFEST, FIRMWARE_PACKAGE, SHORT_FLOATS) if frozen else source
    folder = CACHE / f"{chip.board_id}-{_short_digest(repr(recipe).encode())}"

    settings = [f"-DMICROPY_BOARD={chip.board_id}", "-DPICO_BUILD_DOCS=0", "-DPICO_NO_PICOTOOL=1"]
    if frozen:
        settings.append(f"-DMICROPY_FROZEN_MANIFEST={MANIFEST}")
    jobs = f"-j{os.cpu_count() or 1}"
    # The compiler that deploy uses. That of 1.25 cannot make a long viper function for an RP2040.
    environment = {
        "MICROPY_MPYCROSS": mpy_cross.mpy_cross,
        "MAZEBOT_PACKAGE": str(FIRMWARE_PACKAGE),
    }
    if not (folder / "Makefile").exists():
        configure = ["cmake", "-G", "Unix Makefiles", "-S", source / "ports/rp2", "-B", folder]
        flags = {"CFLAGS": SHORT_FLOATS if frozen else ""}
        run("Configuring", *configure, *settings, more=environment | flags)
    # The build goes by the files' times, which do not show that one was removed or put back.
    shutil.rmtree(folder / "frozen_mpy", ignore_errors=True)
    step = f"Building MicroPython for the {chip.title}, which takes minutes the first time"
    run(step, "make", "-s", "-C", folder, jobs, more=environment)

    image = folder / "firmware.uf2"
    convert = [sys.executable, source / "tools/uf2conv.py", "--convert", "--output", image]
    place = ["--base", hex(uf2.FLASH_START), "--family", hex(uf2.FAMILIES[chip.mcu])]
    run("Converting it to UF2", *convert, *place, folder / "firmware.bin")
    uf2.read_uf2(image)
    return image


def run(step: str, *command: str | Path, more: Mapping[str, str] | None = None) -> None:
    """`more` is added to the environment."""
    print(f"{step}...", file=sys.stderr)
    environment = {**os.environ, **(more or {})}
    environment.pop("MAKEFLAGS", None)  # or `make image BOARD=pico` would name MicroPython's BOARD
    done = subprocess.run(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace"
    )
    if done.returncode:
        raise InputError(f"{done.stdout[-3000:]}\nThis step failed: {step}.")


def _check_checkout(checkout: Path, board_id: str) -> None:
    port = checkout / "ports/rp2"
    if not (port / "boards" / board_id).is_dir():
        raise InputError(f"{checkout} is not a MicroPython checkout with the board {board_id}.")
    if not (checkout / "lib/pico-sdk/pico_sdk_init.cmake").exists():
        raise InputError(
            f"{checkout} lacks its libraries. Run: make -C {port} BOARD={board_id} submodules"
        )


def _debian_sources() -> Path:
    source = CACHE / f"micropython-{_short_digest(FETCH_SCRIPT.read_bytes())}"
    if not source.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        run("Fetching Debian 13's sources", "sh", FETCH_SCRIPT, source)
    return source


def _short_digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:8]
