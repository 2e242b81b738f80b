"""Freezes the firmware into MicroPython, from where it runs without taking up the heap.

`mazebot image` builds with this. For any other port, give it to MicroPython's own build:

    make BOARD=ESP32_GENERIC FROZEN_MANIFEST=/path/to/mazebot/boards/manifest.py
"""

import atexit
import hashlib
import os
import shutil
import tempfile
from pathlib import Path

# MicroPython looks among frozen modules before /lib, so they would hide a newer firmware there.
GIVE_WAY = """
FROZEN = {digest!r}  # by which `mazebot deploy` knows whether this is the firmware that it has
try:
    __import__("os").stat("/lib/mazebot")
    __path__ = "/lib/mazebot"
except OSError:
    pass
"""

include("$(PORT_DIR)/boards/manifest.py")

firmware = Path(os.environ.get("MAZEBOT_PACKAGE", "../firmware/mazebot")).resolve()
names = sorted(path.relative_to(firmware).as_posix() for path in firmware.rglob("*.py"))
digest = hashlib.sha256()
for name in names:
    digest.update(name.encode() + (firmware / name).read_text("utf-8").encode())

# API.py and bugbot.py are top-level modules on a board. They could not give way, so they stay out.
modules = sorted(set(names) - {"__init__.py", "API.py", "bugbot.py"})
package("mazebot", files=modules, base_path=str(firmware.parent))

made = Path(tempfile.mkdtemp(), "mazebot", "__init__.py")
atexit.register(shutil.rmtree, made.parents[1])
made.parent.mkdir()
beginning = (firmware / "__init__.py").read_text("utf-8")
made.write_text(beginning + GIVE_WAY.format(digest=digest.hexdigest()), "utf-8")
package("mazebot", base_path=str(made.parents[1]))
