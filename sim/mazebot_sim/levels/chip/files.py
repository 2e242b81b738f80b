"""Puts files in an emulated Pico's flash directly. A deploy through its USB port takes minutes."""

from littlefs import LittleFS

from mazebot_sim.levels.chip.setup import prepare
from mazebot_sim.levels.image import beside_image

BLOCK_BYTES = 4096
BLOCKS = 352  # the filesystem is the last 1408 kB of a Pico's flash


def flash_with(files: dict[str, bytes], frozen: bool = False) -> bytes:
    """The flash of a new board that has been given these files, less those that are `frozen`."""
    disk = LittleFS(block_size=BLOCK_BYTES, block_count=BLOCKS, prog_size=256, disk_version=0x20000)
    for path, data in (beside_image(files) if frozen else files).items():
        disk.makedirs(path.rpartition("/")[0] or "/", exist_ok=True)
        with disk.open(path, "wb") as file:
            file.write(data)
    return prepare(frozen).flash[: -BLOCKS * BLOCK_BYTES] + bytes(disk.context.buffer)
