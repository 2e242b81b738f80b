"""Notices that a calibration was made for a robot that the profile no longer describes."""

import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mazebot.hal import Files

_PARTS = ("body", "motors", "encoders", "gyro")
_SAME_SHARE = 0.001  # a profile holds measured figures to five digits


def changes(then: bytes, now: bytes, calibration: dict) -> "list[str]":
    """The keys that differ between two profiles, of those that a calibration depends on."""
    old, new = json.loads(then), json.loads(now)
    found = _differing("", {"chip": old["chip"]}, new)
    for part in _PARTS:
        found += _differing(part + ".", old[part] or {"chip": None}, new[part] or {"chip": None})
    if len(old["range"]) != len(new["range"]):
        found.append("range")
    for before, after in zip(old["range"], new["range"]):
        found += _differing("range.%s." % after["name"], before, after)
    # Figures that the owner has written into the profile must not lose to older ones.
    if new.get("calibration") and new["calibration"] != old.get("calibration"):
        found += _differing("calibration.", calibration, new["calibration"])
    return found


def set_aside(files: "Files", name: str) -> str:
    """Rename a file, replacing none, and return its new name."""
    taken, free, number = files.names(), name + ".old", 0
    while free in taken:
        number += 1
        free = "%s.old%d" % (name, number)
    files.rename(name, free)
    return free


def _differing(table: str, old: dict, new: dict) -> "list[str]":
    """A key that only one has came with another release. Moving a wire changes no figure."""
    found = []
    for key in sorted(old):
        before, after = old[key], new.get(key, old[key])
        if key.endswith("pin") or key == "address":
            continue
        if isinstance(before, dict) and isinstance(after, dict):
            pairs = [(before[inner], after.get(inner)) for inner in before if inner != "pins"]
        else:
            pairs = [(before, after)]
        if not all(_same(*pair) for pair in pairs):
            found.append(table + key)
    return found


def _same(before: object, after: object) -> bool:
    if isinstance(before, float) and isinstance(after, float):
        return abs(before - after) <= _SAME_SHARE * abs(after)
    return before == after
