"""The main journeys in Firefox and WebKit, with real clicks and key by key."""

import pytest

from support import engines

ENTER, ESCAPE, BACKSPACE, DOWN = "\ue007", "\ue00c", "\ue003", "\ue015"
PYTHON = "[...document.querySelectorAll('#code .cm-line')].map((line) => line.textContent)"
LEFT_HAND = [
    "from mazebot.cells import *",
    "",
    "while not at_goal():",
    "    turn_left()",
    "    while wall_ahead():",
    "        turn_right()",
    "    forward()",
]


@pytest.fixture(scope="module", params=["firefox", "webkit"])
def window(request, address, tmp_path_factory):
    with getattr(engines, request.param)(tmp_path_factory.mktemp(request.param)) as window:
        window.go(address)
        wait_for_python(window)
        yield window


def wait_for_python(window):
    window.wait_for("document.getElementById('loading')?.hidden")
    window.find("#stage iframe.drawn")


def open_task(window, name, title):
    window.script(f"void (location.hash = {name!r})")
    window.wait_for_text("#title", title)


def run(window, words):
    window.script("void (document.getElementById('speed').value = 6)")
    window.click("#run")
    window.wait_for_text("#status", words)


def corner(window, selector):
    box = f"document.querySelector({selector!r}).getBoundingClientRect()"
    return [round(each) for each in window.script(f"[{box}.left, {box}.top, {box}.bottom]")]


def test_a_number_is_typed_into_a_block_and_the_program_runs(window):
    open_task(window, "garden-list", "Through the garden")
    for keys, line in (("3" + ENTER, "forward(3)"), ("9" + ESCAPE, "forward(3)")):
        x, top, bottom = corner(window, ".start > .move > .blocklyNumberField")
        window.drag((x + 8, (top + bottom) // 2))
        window.wait_for("document.activeElement.matches('.blocklyHtmlInput')")
        window.type(keys)
        window.wait_for(f"!document.querySelector('.blocklyHtmlInput') && {PYTHON}[2] == {line!r}")
    run(window, "Hit a wall going south from (3, 7), after 3 moves")


def test_a_block_is_dragged_and_then_python_is_typed_tested_and_kept(window, address):
    open_task(window, "left-hand", "Left hand")
    (x, y, _), (to_x, _, to_y) = (corner(window, s) for s in (".blocklyFlyout .move", ".start"))
    window.drag((x + 10, y + 10), (x + 60, y + 20), (to_x + 30, to_y + 14), (to_x + 12, to_y + 6))
    window.wait_for_text("#code", "forward()")

    window.click("#take-over")
    window.type(DOWN * 3 + BACKSPACE * len("forward()\n"))
    window.type(f"while not at_goal():{ENTER}turn_left(){ENTER}while wall_ahead():{ENTER}")
    window.type(f"turn_right(){ENTER}{BACKSPACE}forward()")
    window.wait_for(f"{PYTHON}.join() == {','.join(LEFT_HAND)!r}")
    window.click("#test")
    window.wait_for_text("#status", "Passed")

    window.click("#share")
    link = window.wait_for("document.querySelector('#sharing[open] #link')?.value")
    window.go("about:blank")
    window.go(link)
    window.find("#guest")
    assert window.script(PYTHON) == LEFT_HAND
    window.click("#leave")
    assert window.script(PYTHON) == LEFT_HAND and "✓" in window.text("#task option:checked")
    wait_for_python(window)


def test_enter_after_a_name_ends_the_line_and_a_mistake_is_explained(window):
    open_task(window, "playground", "Playground")
    window.click("#take-over")
    window.type(DOWN * 3 + "go")
    window.find(".cm-tooltip-autocomplete")
    window.type(ENTER + "x = 1")
    window.wait_for(f"{PYTHON}.slice(2).join() == 'go,x = 1'")
    run(window, "Line 3: Python does not know the name go")


def test_the_simulated_robot_drives_and_its_replay_opens(window):
    open_task(window, "lesson-2", "")
    window.wait_for("document.getElementById('on-grid').disabled")
    run(window, "Reached the goal")
    window.click("#details")
    window.find("#replay iframe")
    window.click("#replay button[autofocus]")
    window.wait_for("!document.querySelector('#replay iframe')")
