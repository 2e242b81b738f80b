"""The product works when it is installed, with no checkout in sight."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]
PACKAGES = {"mazebot": "firmware", "mazebot_sim": "sim", "mazebot_tools": "host_tools"}
OFFLINE = ["--quiet", "--no-deps", "--no-build-isolation", "--no-index"]
NEEDS_GIT = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed.")


def call(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def source_files(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder) for path in files if "__pycache__" not in path.parts}


@pytest.mark.parametrize("route", ["wheel", pytest.param("git", marks=NEEDS_GIT)])
def test_an_installed_copy_simulates_and_deploys(route, tmp_path, virtual_robot):
    copy, site = tmp_path / "copy", tmp_path / "site"
    shutil.copytree(PROJECT, copy, ignore=shutil.ignore_patterns(".*", "build", "__pycache__"))
    shutil.copy(PROJECT / ".gitignore", copy)
    expected = {name: source_files(copy / folder / name) for name, folder in PACKAGES.items()}
    pip = [sys.executable, "-m", "pip"]
    if route == "wheel":
        call(*pip, "wheel", *OFFLINE, "--wheel-dir", tmp_path, copy)
        (source,) = tmp_path.glob("*.whl")
    else:
        git = ["git", "-C", copy, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        for words in ("init", "add .", "commit --no-gpg-sign --message test"):
            call(*git, *words.split())
        source = f"git+{copy.as_uri()}"
    call(*pip, "install", *OFFLINE, "--no-compile", "--target", site, source)
    shutil.rmtree(copy)

    assert {name: source_files(site / name) for name in PACKAGES} == expected
    top_level = {path.name for path in site.iterdir() if not path.name.endswith(".dist-info")}
    assert top_level == {*PACKAGES, "mazebot_data", "bin"}

    outside = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    where = call(sys.executable, "-c", "from mazebot_sim.paths import *; print(BOARDS)", **outside)
    assert Path(where.strip()).is_relative_to(site)

    mazebot, rig = site / "bin" / "mazebot", virtual_robot(deployed=False)
    assert "goal in 20 moves" in call(mazebot, "sim", "mat", **outside)
    call(mazebot, "deploy", "--goal", "0,1", "--port", rig.port, **outside)
    assert call(mazebot, "run", "flood_fill", "--port", rig.port, **outside) == "goal in 1 move\n"
