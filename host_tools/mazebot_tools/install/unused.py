"""The drivers that a robot has no use for, which a board with little flash cannot spare room for.

Each file takes a block of 4 kB, however short it is.
"""

import re
from pathlib import PurePosixPath

from mazebot_sim.levels.image import library_sources
from mazebot_sim.profiles.parts import BRIDGES, BUDGETS_MS, GYRO_ADDRESSES, SONAR, has_slotted_discs

FOLDERS = ("mazebot/drivers/", "mazebot/parts/")
MODULES = {SONAR: ("hcsr04", "sonar"), "discs": ("slotted_disc", "discs", "disc_checks")}
ESP32_ENCODERS = ("irq_encoder", "pcnt_encoder")
IMPORTED = re.compile(r"^from (mazebot[\w.]+) import", re.MULTILINE)


def unused_files(profile: dict) -> set[str]:
    """By their paths on the board."""
    fitted = {profile["motors"]["driver"], *(sensor["chip"] for sensor in profile["range"])}
    has = {part: part in fitted for part in (*BRIDGES, *BUDGETS_MS)}
    has |= {chip: chip == (profile["gyro"] or {}).get("chip") for chip in GYRO_ADDRESSES}
    has |= dict.fromkeys(ESP32_ENCODERS, profile["chip"].startswith("esp32"))
    has |= {"discs": has_slotted_discs(profile), "mecanum": bool(profile["body"]["wheelbase_mm"])}
    stems = {stem for part in has if not has[part] for stem in MODULES.get(part, [part])}

    sources = library_sources()
    unused = {
        name for name in sources if name.startswith(FOLDERS) and PurePosixPath(name).stem in stems
    }
    used = [name for name in sources if name not in unused]
    for name in used:  # one driver may build on another
        for module in IMPORTED.findall(sources[name].read_text("utf-8")):
            if (needed := module.replace(".", "/") + ".py") in unused:
                unused.remove(needed)
                used.append(needed)
    return {f"/lib/{name.removesuffix('.py')}.mpy" for name in unused}
