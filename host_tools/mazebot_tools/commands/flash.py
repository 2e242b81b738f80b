"""`mazebot flash`: MicroPython onto one board, through mpflash or from an image file."""

import importlib.util
import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer
from serial.tools import list_ports

from mazebot_sim.errors import InputError
from mazebot_sim.levels.chip.uf2 import read_uf2
from mazebot_sim.levels.virtual.finder import OLDEST
from mazebot_sim.profiles import load_profile
from mazebot_sim.profiles.processors import PROCESSORS, Processor
from mazebot_tools.install.identity import Identity, identify
from mazebot_tools.link import LinkBroke, connect
from mazebot_tools.link.drives import mounted
from mazebot_tools.link.ports import find_port, only_board, usb_ports

app = typer.Typer(add_completion=False)

# A Pico with no MicroPython is not a serial port but a drive, which holds this file.
DRIVE_MARK = "INFO_UF2.TXT"
BOARD_IDS = {"RPI-RP2": "RP2040", "RP2350": "RP2350"}  # in that file, by the chips' data sheets
RESTART_S = 15  # for a drive or a port to appear


@app.command()
def flash(
    image: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE.uf2]", help="What `mazebot image` made. Default: download."),
    ] = None,
    board: Annotated[str, typer.Option(help="A profile's name or file.")] = "pico",
    port: Annotated[
        str | None,
        typer.Option(help="A serial port, or a new Pico's drive. Default: the one board on USB."),
    ] = None,
    version: Annotated[str, typer.Option(help="Of MicroPython, such as 1.26.1.")] = "stable",
    erase: Annotated[
        bool | None,
        typer.Option(
            help="Erase an ESP32 first, files and all. Default: unless it runs MicroPython.",
            show_default=False,
        ),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Install MicroPython on one board: the official release, or an image of your own."""
    chip = PROCESSORS[load_profile(board)["chip"]]
    if erase and (image or chip.port != "esp32"):
        raise InputError("--erase is for an ESP32. Other boards keep their files.")
    if image:
        copy_image(image, port, yes)
        print(
            "The image is installed, and the board's files are as they were. Next: mazebot deploy"
        )
    else:
        download(chip, version, port, erase, yes)
        print(f"MicroPython is installed. Next: mazebot deploy --board {board}")


def download(
    chip: Processor, version: str, port: str | None, erase: bool | None, yes: bool
) -> None:
    check_version(version)
    if importlib.util.find_spec("mpflash") is None:
        raise InputError(
            "Flashing needs mpflash. Install it with `pip install mpflash`, or use `make flash`."
        )
    target = choose_target(port)
    on_drive, ports_before = is_drive(target), set(usb_ports())
    if on_drive:
        check_chip(target, chip_of_drive(target), chip.mcu)
        aim = ["--volume", target, "--bootloader", "none"]  # it is in its boot loader already
    else:
        aim, running = aim_at_port(target), ask_board(target)
        if running:
            check_chip(target, running.mcu, chip.mcu)
        if chip.port == "esp32":
            if erase is None:  # what other firmware leaves in the flash stops MicroPython starting
                erase = not (running and running.name == "micropython")
            aim.append("--erase" if erase else "--no-erase")
    if erase:
        print("This erases all that is on the board. --no-erase keeps its files.")
    confirm(target, f"MicroPython ({version}) for {chip.board_id}", yes)
    command = ["flash", "--board", chip.board_id, "--version", version, *aim]
    failed = subprocess.run([sys.executable, "-m", "mpflash.cli_main", *command]).returncode
    # mpflash takes a drive outside /media and /Volumes for a serial port, and misses it afterwards.
    if failed and not (on_drive and not is_drive(target) and set(usb_ports()) - ports_before):
        print(
            "mpflash failed, for the reason above. It needs the internet. Plug a Pico in with "
            "BOOTSEL held down; hold an ESP32's BOOT button while it connects.",
            file=sys.stderr,
        )
        raise typer.Exit(1)


def copy_image(image: Path, port: str | None, yes: bool) -> None:
    mcu, target = read_uf2(image).mcu, choose_target(port)
    if is_drive(target):
        check_chip(target, chip_of_drive(target), mcu)
    elif running := ask_board(target):
        check_chip(target, running.mcu, mcu)
    else:
        raise InputError(f"{target} does not answer. Plug the board in with BOOTSEL held down.")
    confirm(target, str(image), yes)
    drive = target if is_drive(target) else restart_as_drive(target)
    data = image.read_bytes()
    # The board restarts at the last block, which some systems report as an error.
    with suppress(OSError), Path(drive, "image.uf2").open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    if not wait_for(lambda: not is_drive(drive)):
        raise InputError(f"The board did not take the image. Check that you may write to {drive}.")


def restart_as_drive(device: str) -> str:
    before = set(drives())
    with suppress(LinkBroke), connect(device, checked=False) as link:
        link.exec("import machine; machine.bootloader()")
    if not wait_for(lambda: set(drives()) - before):
        raise InputError(
            "The board has restarted as a drive, but that was not mounted. Open it in your file "
            "manager, and run this command again."
        )
    return only_board(sorted(set(drives()) - before), "")


def wait_for(condition: Callable[[], object]) -> bool:
    give_up_s = time.monotonic() + RESTART_S
    while not condition():
        if time.monotonic() > give_up_s:
            return False
        time.sleep(0.1)
    return True


def confirm(target: str, firmware: str, yes: bool) -> None:
    if not (yes or typer.confirm(f"Replace the firmware on {target} with {firmware}?")):
        print("Nothing was changed.")
        raise typer.Exit(1)


def check_chip(target: str, found: str | None, wanted: str) -> None:
    if found != wanted:
        raise InputError(
            f"{target} is not that kind of board: it has {found or 'another chip'}, and the "
            f"firmware is for {wanted}. Check --board and --port; `mazebot boards` lists profiles."
        )


def check_version(version: str) -> None:
    numbers = version.removeprefix("v").split(".")[:2]
    if version not in ("stable", "preview") and not (
        all(number.isdecimal() for number in numbers) and tuple(map(int, numbers)) >= OLDEST
    ):
        raise InputError(
            f"--version takes stable, preview or a release from {OLDEST[0]}.{OLDEST[1]}.0 on, "
            f"not {version}."
        )


def ask_board(device: str) -> Identity | None:
    try:
        with connect(device, checked=False) as link:
            return identify(link)
    except InputError:
        return None


def drives() -> list[str]:
    return [path for path in mounted() if is_drive(path)]


def is_drive(target: str) -> bool:
    return os.path.isfile(os.path.join(target, DRIVE_MARK))


def choose_target(port: str | None) -> str:
    if port and port != "auto":
        return find_port(port)
    return only_board(
        drives() + usb_ports(),
        "Hold a new Pico's BOOTSEL button down meanwhile, and if its drive is still not found, "
        "name it with --port.",
    )


def chip_of_drive(drive: str) -> str | None:
    about = Path(drive, DRIVE_MARK).read_text("utf-8", "replace")
    return next((mcu for name, mcu in BOARD_IDS.items() if f"Board-ID: {name}" in about), None)


def aim_at_port(device: str) -> list[str]:
    present = [port.device for port in list_ports.comports()]
    names = (device, device.upper(), os.path.realpath(device))  # COM3; a link in /dev/serial
    chosen = next((name for name in names if name in present), None)
    if chosen is None:
        found = ", ".join(usb_ports()) or "none"
        raise InputError(f"{device} is not a serial port of this computer. Boards found: {found}.")
    # Once mpflash has any port to ignore, as it has on macOS, it flashes all that it does not.
    others = [word for other in present if other != chosen for word in ("--ignore", other)]
    return ["--serial", chosen, *others]
