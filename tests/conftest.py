import os
import signal
from contextlib import ExitStack, closing

import pytest
from hypothesis import settings

from mazebot_sim.levels.virtual.finder import find_micropython

pytest_plugins = ["support.skips"]

# The same examples every time, and no verdict that depends on how busy the computer is.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    # A shell's background job ignores Ctrl-C, and so would each command that a test interrupts.
    if not hasattr(config, "workerinput"):
        signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """More workers than cores, since many tests wait for a virtual robot in real time."""
    return (os.cpu_count() or 1) + 2


@pytest.fixture(scope="session")
def micropython():
    """The path of the real interpreter."""
    return find_micropython()


@pytest.fixture
def virtual_robot(micropython):
    """Makes virtual robots, deployed unless told otherwise. See `support.virtual.Rig`."""
    from support.virtual import Rig

    with ExitStack() as rigs:
        yield lambda *args, **options: rigs.enter_context(closing(Rig(*args, **options)))
