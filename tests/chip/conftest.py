from contextlib import ExitStack
from functools import cache

import pytest

from mazebot_sim.levels.chip.files import flash_with
from mazebot_sim.levels.chip.pico import Pico
from mazebot_sim.levels.chip.setup import prepare
from mazebot_sim.levels.image import library_files, settings_files, startup_files
from mazebot_sim.mazes import load_maze
from mazebot_sim.profiles import load_profile
from mazebot_sim.world import World

CELL_MM = {"kit": 400}  # for robots that need more than the usual


def pytest_addoption(parser):
    parser.addoption("--image", action="store_true", help="Use our own image, not a stock one.")


def new_pico(board, flash=None, maze=None, **conditions):
    profile = load_profile(board)
    return Pico(
        World(maze or load_maze("ring", cell_mm=CELL_MM.get(board)), profile, **conditions),
        profile,
        flash,
    )


@cache
def deployed_flash(board, frozen):
    outline = load_maze("ring", cell_mm=CELL_MM.get(board)).outline
    settings = settings_files(load_profile(board), outline)
    return flash_with(library_files("armv6m") | settings | startup_files(), frozen)


@pytest.fixture
def switch_on(request):
    """Gives a robot in the start cell of `ring`, with the firmware deployed unless `bare`."""
    with ExitStack() as running:

        def start(board="pico", bare=False, frozen=False, **conditions):
            frozen = frozen or request.config.getoption("image")
            flash = prepare(frozen).flash if bare else deployed_flash(board, frozen)
            return running.enter_context(new_pico(board, flash, **conditions))

        yield start
