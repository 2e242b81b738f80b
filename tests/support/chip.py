import socket
import struct
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

from mazebot_sim.levels.chip import uf2

OPEN_HARDWARE = """
import time
from mazebot.board import make_hardware, read_setting
hardware = make_hardware(read_setting("profile.json"))
"""


def mazebot(pico, *arguments):
    """Run the installed command against this board."""
    command = [Path(sys.executable).with_name("mazebot"), *arguments, "--port", pico.port]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def terminal(pico):
    """A bare connection, for typing at the board as a terminal program would."""
    address = urlsplit(pico.port)
    return socket.create_connection((address.hostname, address.port), timeout=120)


def uf2_block(mcu, data=b"\x01\x02", at=256):
    fields = 0x2000, uf2.FLASH_START + at, len(data), 0, 1, uf2.FAMILIES[mcu]
    return (uf2.MAGIC + struct.pack("<6I", *fields) + data).ljust(512, b"\0")
