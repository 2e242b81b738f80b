"""The manual's examples run, and its links lead somewhere."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from mazebot_sim import simulate
from mazebot_sim.running.run import JSON_FIELDS
from mazebot_sim.world.faults import FAULTS
from mazebot_sim.world.recipes import KEYS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def read(page):
    return (ROOT / "docs" / page).read_text("utf-8")


def examples(page):
    return re.findall(r"```python\n(.*?)```", read(page), re.DOTALL)


def pytest_on(folder, solver):
    (folder / "mine.py").write_text(solver)
    (folder / "test_mine.py").write_text(examples("own-solver.md")[1])
    command = [sys.executable, "-m", "pytest", "-q"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120).stdout


def test_a_users_solver_passes_the_documented_test(tmp_path):
    assert "5 passed" in pytest_on(tmp_path, examples("own-solver.md")[0])


def test_a_bad_solver_fails_it_with_the_reason(tmp_path):
    report = pytest_on(tmp_path, "def right_hand(mouse):\n    mouse.move(2)\n")
    assert "5 failed" in report and "into a wall" in report


def test_the_api_examples_run(tmp_path, capsys):
    on_board, on_host = examples("api.md")
    (tmp_path / "race.py").write_text(on_board)
    assert simulate("mat", script=tmp_path / "race.py").ok
    exec(on_host, {})
    printed = capsys.readouterr().out.splitlines()
    assert printed[:2] == ["goal in 20 moves", "goal in 8 moves"]
    assert printed[2].startswith("True 20 ")


def test_every_field_and_fault_is_documented():
    assert [
        name for name in (*JSON_FIELDS, *FAULTS) if f"`{name}`" not in read("simulator.md")
    ] == []


def test_every_key_of_a_world_is_documented():
    assert [key for key in KEYS if f"`{key}`" not in read("worlds.md")] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_api_page_names_every_module_that_a_page_offers(page):
    dotted = r"(?<!python -m )\bmazebot(?:_sim|_tools)?(?:\.\w+)+"
    api = read("api.md")
    offered = re.findall(dotted, page.read_text("utf-8"))
    assert [name for name in offered if name not in api] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), anchor


def test_the_documented_parts_fit_the_default_robot(tmp_path):
    (tmp_path / "parts.py").write_text(examples("own-parts.md")[1])
    assert simulate("mat", parts=tmp_path / "parts.py").ok
