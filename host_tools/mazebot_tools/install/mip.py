"""Writes the packages that `mpremote mip install` takes: the firmware's, and one for each board.

mip finds a package's dependencies from the current folder, so each lists every file for itself.
"""

import json
import sys
from importlib.metadata import version
from pathlib import Path

from mazebot.board import FROM_MIP
from mazebot_sim.levels.image import library_sources, settings_files
from mazebot_sim.mazes import load_maze
from mazebot_sim.paths import FIRMWARE_PACKAGE
from mazebot_sim.profiles import built_in_names, load_profile
from mazebot_sim.profiles.processors import PROCESSORS, ROOMY_FLASH_KB
from mazebot_sim.profiles.sense import fit_problems

FOLDER = "boards/mip"


def package_json() -> str:
    urls = ",\n".join(f"    {json.dumps(pair)}" for pair in _sources(""))
    return f'{{\n  "version": "{version("mazebot")}",\n  "urls": [\n{urls}\n  ]\n}}\n'


def board_packages() -> dict[str, bytes]:
    """By their paths in the project. Each brings a profile, the mat's outline and boot.py."""
    files, new = {}, FROM_MIP.removeprefix("/lib/")
    mat = load_maze("mat").outline
    for name in built_in_names():
        profile = load_profile(name)
        if any(fit_problems(profile, mat.cell_mm, mat.wall_mm)):
            continue  # it needs larger cells, and so a deploy
        if PROCESSORS[profile["chip"]].flash_kb < ROOMY_FLASH_KB:
            continue
        settings = settings_files(profile, mat)
        files[f"{FOLDER}/profiles/{name}.json"] = settings["/robot/profile.json"]
        files[f"{FOLDER}/outlines/mat.json"] = settings["/robot/outline.json"]
        urls = [
            *_sources("../../"),
            [f"{new}/profile.json", f"profiles/{name}.json"],
            [f"{new}/outline.json", "outlines/mat.json"],
            [f"{new}/boot.py", "../../firmware/boot.py"],
        ]
        package = {"version": version("mazebot"), "urls": urls}
        files[f"{FOLDER}/{name}.json"] = json.dumps(package, separators=(",", ":")).encode()
    return files


def _sources(to_project: str) -> list[list[str]]:
    return [
        [name, f"{to_project}firmware/{path.relative_to(FIRMWARE_PACKAGE.parent).as_posix()}"]
        for name, path in library_sources().items()
    ]


if __name__ == "__main__":
    package = Path(sys.argv[1])
    package.write_text(package_json(), "utf-8", newline="\n")
    for path, data in board_packages().items():
        (package.parent / path).parent.mkdir(parents=True, exist_ok=True)
        (package.parent / path).write_bytes(data)
