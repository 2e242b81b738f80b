"""Works out what a board lacks, and copies only that.

Each file arrives whole or not at all, and the plan is made from what is really on the board,
so a deploy that was cut short is mended by the next one.
"""

import json
from collections.abc import Callable
from itertools import count

from mazebot.board import FROM_MIP
from mazebot.storage.from_mip import PLACES
from mazebot.storage.store import CALIBRATED_PROFILE, PROFILE
from mazebot_sim.errors import InputError
from mazebot_sim.levels.image import KEYSTONE, PACKAGE, STARTUP_FILES
from mazebot_tools.install import button
from mazebot_tools.link.files import PART, BoardFiles, digest_of, no_room

# What earlier deploys wrote. Nothing else on the board is ours to remove or to overwrite.
BUILT = (".mpy", ".pages")  # release 0.2.0 wrote the second
MANIFEST = "/robot/deployed.json"
MANIFEST_VERSION = 1

# A new ESP32 comes with a boot.py of comments that begins like this.
FACTORY_BOOT = b"# This file is executed on every boot"

# A calibration that an earlier release made has no record of its profile: it is the one there now.
TIE_CALIBRATION = f"""
_profile, _copy = "/robot/{PROFILE}", "/robot/{CALIBRATED_PROFILE}"
if _size("/robot/calibration.dat") and _size(_profile) and _size(_copy) is None:
    with open(_profile, "rb") as _old, open(_copy + "{PART}", "wb") as _file:
        _file.write(_old.read())
    os.rename(_copy + "{PART}", _copy)
"""
# A folder, even an empty one, hides the module of the same name. It also takes 8 kB of flash.
REMOVE_EMPTY_FOLDERS = """
_folders = ["/lib/mazebot"] if _size("/lib/mazebot") is not None else []
for _folder in _folders:
    _folders += [_folder + "/" + _each[0] for _each in os.ilistdir(_folder) if _each[1] == 0x4000]
for _folder in reversed(_folders):
    if not os.listdir(_folder):
        os.rmdir(_folder)
"""


class Plan:
    def __init__(self, files: BoardFiles, wanted: dict[str, bytes]) -> None:
        self._files = files
        self._wanted = dict(wanted)
        self._manifest = read_manifest(files)
        self._ours: dict[str, str] = self._manifest.get("files", {})
        self.maze: str | None = self._manifest.get("maze")  # a digest of the last that was named
        compiled = [path for path in wanted if path.endswith(".mpy")]
        self._modules = [path.removesuffix(".mpy") for path in compiled]
        sources = [f"{module}.py" for module in self._modules]
        if compiled and not any(path.startswith(PACKAGE + "/") for path in compiled):
            self._modules.append(PACKAGE)  # it is frozen, and gives way to whatever is left here
        self._present = files.survey({*wanted, *self._ours, *sources})

        self.to_copy = [
            path for path, data in wanted.items() if self._digest(path) != digest_of(data)
        ]
        self.to_remove = [
            path
            for path in self._ours
            if path not in wanted
            and path in self._present
            and ((compiled and path.endswith(BUILT)) or path.startswith(button.FOLDER + "/"))
        ]
        # A deploy writes its own settings, in place of those that wait there.
        self.to_remove += files.existing(f"{FROM_MIP}/{name}" for name in PLACES)
        changes = [path for path in self.to_copy + self.to_remove if path.endswith(BUILT)]
        self._is_mixed_meanwhile = len(changes) > 1 and KEYSTONE in wanted
        if self._is_mixed_meanwhile:
            self.to_copy = [path for path in wanted if path in (*self.to_copy, KEYSTONE)]
        # MicroPython prefers a .py, as mip leaves, to the .mpy beside it.
        self.in_the_way = [path for path in sources if path in self._present]
        self.theirs = [
            path for path in STARTUP_FILES if path in self.to_copy and self._is_theirs(path)
        ]

    @property
    def bytes_to_copy(self) -> int:
        return sum(len(self._wanted[path]) for path in self.to_copy)

    def keep(self, path: str) -> None:
        """Leave one of `theirs` as it is. The others will be renamed."""
        self.theirs.remove(path)
        self.to_copy.remove(path)
        del self._wanted[path]

    def check_room(self) -> None:
        replaced = [path for path in self.to_copy if path not in self.theirs] + self.to_remove
        freed = sum(self._present[path][0] for path in replaced if path in self._present)
        lacking = self.bytes_to_copy - freed - self._files.free_bytes()
        if lacking > 0:
            raise InputError(no_room(f"for the last {lacking // 1000 + 1} kB or more"))

    def carry_out(self, progress: Callable[[int], object]) -> dict[str, str]:
        """Returns the new names of the files that were moved out of the way."""
        moved = {}
        self._files.run(TIE_CALIBRATION)
        if self._is_mixed_meanwhile:
            self._files.remove(KEYSTONE)
        for path in self.to_remove:
            self._files.remove(path)
        for path in self._files.existing(path + PART for path in self._wanted):
            self._files.remove(path)
        self._files.run(REMOVE_EMPTY_FOLDERS)
        for path in self.to_copy:
            if path in self.theirs:
                moved[path] = self._set_aside(path)
            self._files.write(path, [self._wanted[path]], progress)
        for path in self.in_the_way + self._files.existing(self._modules):
            moved[path] = self._set_aside(path)

        ours = {path: digest for path, digest in self._ours.items() if path not in self.to_remove}
        # Only the start-up files may be the owner's too, so only they need a digest.
        ours |= {
            path: digest_of(data) if path in STARTUP_FILES else ""
            for path, data in self._wanted.items()
        }
        manifest = {"version": MANIFEST_VERSION, "files": ours, "maze": self.maze}
        if manifest != self._manifest:
            self._files.write(MANIFEST, [json.dumps(manifest).encode()])
        return moved

    def _digest(self, path: str) -> str | None:
        return self._present[path][1] if path in self._present else None

    def _is_theirs(self, path: str) -> bool:
        if self._digest(path) in (None, self._ours.get(path)):
            return False
        contents = self._files.read(path) or b""
        factory_made = contents.startswith(FACTORY_BOOT) and all(
            line.startswith(b"#") for line in contents.splitlines() if line.strip()
        )
        return bool(contents.strip()) and not factory_made

    def _set_aside(self, path: str) -> str:
        names = (f"{path}.old{number or ''}" for number in count())
        free = next(name for name in names if not self._files.existing([name]))
        self._files.rename(path, free)
        return free


def read_manifest(files: BoardFiles) -> dict:
    """Without one that we can read, we only become more careful."""
    try:
        manifest = json.loads(files.read(MANIFEST) or b"")
        usable = manifest["version"] == MANIFEST_VERSION and isinstance(manifest["files"], dict)
        return manifest if usable else {}
    except (ValueError, LookupError, TypeError):
        return {}
