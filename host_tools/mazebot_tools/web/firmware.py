"""What the page sends to a real robot. page/src/robot/firmware.ts has its shape."""

import base64
from typing import Any

from mazebot.storage.store import WAS_RESET
from mazebot_sim.levels.image import KEYSTONE, library_files, startup_files
from mazebot_sim.paths import FIRMWARE_PACKAGE
from mazebot_sim.profiles.processors import PROCESSORS
from mazebot_sim.programs.surroundings import REFUSE_INPUT
from mazebot_sim.running.parallel import in_parallel
from mazebot_tools.commands.run import RUN, STARTING
from mazebot_tools.install.identity import QUESTION
from mazebot_tools.install.sync import (
    BUILT,
    FACTORY_BOOT,
    MANIFEST,
    MANIFEST_VERSION,
    REMOVE_EMPTY_FOLDERS,
    TIE_CALIBRATION,
)
from mazebot_tools.link.files import HELPERS, digest_of
from mazebot_tools.replay import receiver

ANY = "any"  # bytecode alone, for any other processor, such as the virtual robot's


def firmware() -> dict[str, Any]:
    """Most files are the same for every processor, so each is kept once, by its digest."""
    architectures = [None, *sorted({each.arch for each in PROCESSORS.values()})]
    builds = dict(zip(architectures, in_parallel(library_files, architectures), strict=True))
    startup = startup_files()
    everything = [data for files in (*builds.values(), startup) for data in files.values()]
    stop = (FIRMWARE_PACKAGE / "drivers" / "stop.py").read_text("utf-8")
    return {
        "libraries": {name or ANY: _digests(files) for name, files in builds.items()},
        "startup": _digests(startup),
        "contents": {digest_of(data): base64.b64encode(data).decode() for data in everything},
        "manifest": {"path": MANIFEST, "version": MANIFEST_VERSION},
        "keystone": KEYSTONE,
        "builtSuffixes": BUILT,
        "factoryBoot": FACTORY_BOOT.decode(),
        "restart": {"sign": STARTING.pattern, "words": WAS_RESET},
        "code": {
            "helpers": HELPERS,
            "tieCalibration": TIE_CALIBRATION,
            "removeEmptyFolders": REMOVE_EMPTY_FOLDERS,
            "identity": QUESTION,
            "stopMotors": f"{stop}\nstop_motors()",
            "beforeProgram": f"{REFUSE_INPUT}\n{receiver.START}",
            "runProgram": RUN,
        },
    }


def _digests(files: dict[str, bytes]) -> dict[str, str]:
    return {path: digest_of(data) for path, data in files.items()}
