"""Puts in place the settings that came with a board's mip package, as mip writes only in /lib."""

import json
import os

from mazebot.errors import Stopped

PLACES = {
    "outline.json": "/robot/outline.json",
    "profile.json": "/robot/profile.json",
    "boot.py": "/boot.py",
}


def adopt(folder: str) -> None:
    """It replaces nothing that the robot has already."""
    new, own = folder + "/profile.json", PLACES["profile.json"]
    if _exists(new) and _exists(own) and _name_in(new) != _name_in(own):
        raise Stopped(
            "mip brought the profile %s, but the robot has %s. Remove the wrong one, with "
            "`mpremote rm %s` or `mpremote rm %s`." % (_name_in(new), _name_in(own), new, own)
        )
    if not _exists("/robot"):
        os.mkdir("/robot")
    for name, place in PLACES.items():
        path = folder + "/" + name
        if _exists(path) and _exists(place):
            os.remove(path)
        elif _exists(path):
            os.rename(path, place)
    os.rmdir(folder)


def _name_in(profile: str) -> str:
    with open(profile) as file:
        return json.load(file)["name"]


def _exists(path: str) -> bool:
    try:
        os.stat(path)
    except OSError:
        return False
    return True
