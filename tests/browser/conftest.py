"""These tests try the exported site, served from a folder two deep. `make test-web` runs them."""

from contextlib import ExitStack

import pytest

from mazebot_sim.errors import InputError
from mazebot_tools.bench._browser import chromium, serving
from support.classroom import Classroom
from support.virtual import mazebot

PLACE = "school/year 7"


@pytest.fixture(scope="session")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("www")
    assert mazebot("web", "--export", root / PLACE) == 0
    return root


@pytest.fixture(scope="session")
def address(root):
    with serving(root) as address:
        yield f"{address}{PLACE.replace(' ', '%20')}/"


@pytest.fixture(scope="session")
def browser():
    with ExitStack() as opened:
        try:
            browser = opened.enter_context(chromium())
        except InputError as missing:
            pytest.skip(str(missing))
        yield browser


@pytest.fixture(scope="session")
def _shared_room(browser, address):
    return Classroom(browser, address)


@pytest.fixture
def room(_shared_room):
    """One page serves many tests, as loading Python takes a while. Each finds no stored work."""
    _shared_room.page.evaluate(
        "localStorage.clear(); document.querySelectorAll('dialog').forEach((d) => d.close())"
    )
    _shared_room.questions.clear()
    yield _shared_room
    _shared_room.check_behaviour()


@pytest.fixture
def new_room(browser, address):
    rooms = []

    def new_room(address=address, **options):
        rooms.append(Classroom(browser, address, **options))
        return rooms[-1]

    yield new_room
    for room in rooms:
        room.context.close()
        room.check_behaviour()
