"""Nothing that a pupil has made is lost or changed behind their back."""

import json
from pathlib import Path

from playwright.sync_api import expect

# What the first release's page stored, shared and saved. It must never be written afresh.
VERSION_1 = json.loads(Path(__file__).with_name("version-1.json").read_text("utf-8"))
LOOSE = "#blocks .blocklyDisabled"


def test_what_version_1_stored_shared_and_saved_opens_whole(room):
    page, python = room.page, VERSION_1["file"].partition("\n# mazebot 1")[0]

    def check(with_its_maze):
        expect(page.locator(LOOSE)).to_have_count(1)
        assert page.is_visible("#blocks") and room.python() == python
        if with_its_maze:
            assert page.is_checked("#on-robot") and page.input_value("#seed") == "7"
            page.check("#on-grid")
            room.run()
            assert room.replay("[run.truth.blocks, run.outline.facing]") == [[[2, 3]], 2]

    room.task("pledge")
    page.goto(room.address + VERSION_1["link"])
    check(with_its_maze=True)
    room.task("pledge")
    room.choose_file("#open-file", "Zoe left-hand.py", VERSION_1["file"].encode())
    expect(page.locator("#title")).to_have_text("Left hand on the wall")
    check(with_its_maze=False)

    page.evaluate("(kept) => Object.assign(localStorage, kept)", VERSION_1["storage"])
    room.task("loop")
    assert room.python() == "mine = 'déjà vu'\n"
    room.task("left-hand")
    check(with_its_maze=True)
    expect(page.locator("#task option:checked")).to_contain_text("✓")
    page.click("#restart")
    expect(page.locator("#task option:checked")).not_to_contain_text("✓")


def test_a_second_tab_follows_the_first(room):
    room.open("loop", "a = 1\n")
    other = room.context.new_page()
    try:
        other.route("**/python/*", lambda route: route.abort())  # it has no need of Python
        other.goto(room.page.url)
        expect(other.locator("#code")).to_contain_text("a = 1")
        room.type("b = 2")
        expect(other.locator("#code")).to_contain_text("b = 2")
        room.type("3", other)
        expect(room.page.locator("#code")).to_contain_text("b = 23")
    finally:
        other.close()


def test_work_that_a_sleeping_tab_did_not_hear_of_is_kept(room):
    room.open("loop", "a = 1\n")
    newer = json.dumps({"task": "loop", "language": "python", "python": "newer = 1"})
    room.page.evaluate("(work) => localStorage.setItem('mazebot/1/work/loop', work)", newer)
    room.type("b")
    room.press("Earlier programs")
    room.press("Bring back")
    expect(room.page.locator("#code")).to_contain_text("newer = 1")


def test_loose_blocks_are_replaced_only_after_a_question_and_can_be_brought_back(room):
    room.task("left-hand")
    room.page.click("#restart")
    assert room.questions == []
    room.drop_loose_block()
    for replace in (lambda: room.page.click("#restart"), lambda: room.open("left-hand", "x = 1")):
        room.questions.clear()
        replace()
        assert len(room.questions) == 1
        room.press("Earlier programs")
        room.press("Bring back")
        expect(room.page.locator(LOOSE)).to_be_visible()


def test_changes_to_a_shared_program_outlast_the_next_task(room):
    room.open("loop", "theirs = 1\n")
    link = room.link()
    room.open("loop", "mine = 1\n")
    room.page.goto(link)
    expect(room.page.locator("#guest")).to_be_visible()
    room.type("better = 2")
    room.page.click("#next")
    expect(room.status).to_contain_text("under Earlier programs")
    room.page.click("#previous")
    assert room.python() == "mine = 1\n"
    room.press("Earlier programs")
    room.press("Bring back")
    expect(room.page.locator("#code")).to_contain_text("better = 2")
    room.press("Earlier programs")
    expect(room.page.locator("#earlier-list")).to_contain_text("mine = 1")


def test_escape_in_a_number_box_keeps_the_old_number_everywhere(room):
    room.task("garden-list")
    room.page.emulate_media(color_scheme="dark")
    room.page.locator(".start > .move > .blocklyNumberField").click()
    room.page.keyboard.type("9")
    expect(room.page.locator("#code")).to_contain_text("forward(9)")
    box = room.page.locator(".blocklyHtmlInput")
    expect(box).to_have_css("background-color", "rgb(255, 255, 255)")
    room.page.emulate_media(color_scheme="light")
    room.page.keyboard.press("Escape")
    expect(room.page.locator("#code")).to_contain_text("forward(5)")
    assert "forward(5)" in room.page.evaluate("localStorage['mazebot/1/work/garden-list']")


def test_enter_ends_a_line_and_only_tab_takes_a_suggestion(room):
    room.open("playground", "breakfast = 1\n")
    keys, suggestions = room.page.keyboard, room.page.locator(".cm-tooltip-autocomplete")
    for typed, key in (
        ("go", "Enter"),
        ("break", "Enter"),
        ("x = here", "Enter"),
        ("wall_a", "Tab"),
    ):
        room.type(typed)
        expect(suggestions).to_be_visible()
        keys.press(key)
    assert room.python() == "breakfast = 1\ngo\nbreak\nx = here\nwall_ahead"
