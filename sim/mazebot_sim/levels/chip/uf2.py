"""UF2, the format in which an RP2040 or RP2350 takes its firmware."""

import struct
from pathlib import Path
from typing import NamedTuple

from mazebot_sim.errors import InputError

MAGIC = b"UF2\nWQ]\x9e"
FAMILIES = {"RP2040": 0xE48BFF56, "RP2350": 0xE48BFF59}
FLASH_START = 0x1000_0000

_BLOCK_BYTES = 512
_HEADER = struct.Struct("<8s4xII8xI")  # magic, address, length, family
_MOST_FLASH_BYTES = 16 * 2**20
_ANY_FAMILY = 0xE48BFF57  # of the block with which picotool begins an RP2350's image
# The Pico SDK's "binary info" entry for MicroPython's filesystem: a type, a tag, a name, a place.
_FILESYSTEM = struct.Struct("<4s4xI")
_FILESYSTEM_MARK = b"\x07\x00MP"


class Image(NamedTuple):
    mcu: str
    flash: bytes  # from its start

    def room_bytes(self) -> int | None:
        """From the start of flash to the board's files. None if the image does not say."""
        at = 0
        while (at := self.flash.find(_FILESYSTEM_MARK, at + 1, -_FILESYSTEM.size)) >= 0:
            room = _FILESYSTEM.unpack_from(self.flash, at)[1] - FLASH_START
            if 0 < room < _MOST_FLASH_BYTES and room % 4096 == 0:
                return room
        return None


def read_uf2(path: Path) -> Image:
    """Refuses an image that would overwrite the board's files, as MicroPython's build does not."""
    try:
        with path.open("rb") as file:
            data = file.read(2 * _MOST_FLASH_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. It must be a .uf2 file.") from None
    wrong = InputError(f"{path} is not a whole .uf2 image for an RP2040 or RP2350.")
    if len(data) % _BLOCK_BYTES:
        raise wrong
    flash, families = bytearray(), set()
    for block in range(0, len(data), _BLOCK_BYTES):
        magic, address, length, family = _HEADER.unpack_from(data, block)
        source, target = block + _HEADER.size, address - FLASH_START
        if magic != MAGIC or not 0 <= target < _MOST_FLASH_BYTES or length > _BLOCK_BYTES:
            raise wrong
        if family != _ANY_FAMILY:
            families.add(family)
            flash += b"\xff" * (target + length - len(flash))
            flash[target : target + length] = data[source : source + length]
    mcu = next((name for name in FAMILIES if families == {FAMILIES[name]}), None)
    if mcu is None:
        raise wrong
    image = Image(mcu, bytes(flash))
    if len(flash) > (room := image.room_bytes() or _MOST_FLASH_BYTES):
        raise InputError(
            f"The image takes {len(flash) // 1024} kB, and the board's files begin at "
            f"{room // 1024} kB, so it would overwrite them. Freeze less into it."
        )
    return image
