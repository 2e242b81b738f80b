"""Making, keeping and sharing a program."""

import json

import pytest
from playwright.sync_api import expect

from mazebot_tools.bench._browser import serving
from mazebot_tools.classroom.tasks import TASKS
from support.classroom import LAPTOP
from support.virtual import mazebot

TOP = "from mazebot.cells import *\n"

# What a shared program might try. Its own Python is all that it has.
NOSY = """\
from pyodide.ffi import to_js
everything = to_js([]).constructor.constructor
try:
    everything("return globalThis")()
    print("reached JavaScript")
except Exception as error:
    print("refused")
import js
print([name for name in ("fetch", "indexedDB", "caches", "document") if hasattr(js, name)])
"""


def test_blocks_are_put_together_by_keyboard_alone(room):
    room.task("left-hand")
    keys = room.page.keyboard
    room.page.focus("#restart")
    to_the_start, first, second = "Tab Tab ArrowDown", "t Enter Enter", "t ArrowDown Enter Enter"
    for key in f"{to_the_start} {first} {second}".split():
        keys.press(key)
        room.page.wait_for_timeout(150)
    expect(room.page.locator("#code")).to_contain_text("forward()")
    assert room.python().split() == [*TOP.split(), "forward()", "turn_left()"]
    for _ in range(12):  # nothing on the way traps the focus
        keys.press("Tab")
        if room.page.evaluate("document.activeElement.id") == "take-over":
            break
    keys.press("Enter")
    keys.press("Control+End")
    keys.type("turn_right()")
    keys.press("Control+Enter")
    expect(room.status).to_contain_text("Ended short of the goal, in (1, 7)")


def test_a_block_is_dragged_from_the_tray(room):
    room.task("left-hand")
    start = room.page.locator("#blocks .start").bounding_box()
    move = room.page.locator(".blocklyFlyout .move").bounding_box()
    room.page.mouse.move(move["x"] + 10, move["y"] + 10)
    room.page.mouse.down()
    room.page.mouse.move(start["x"] + 12, start["y"] + start["height"] + 8, steps=6)
    room.page.mouse.up()
    expect(room.page.locator("#code")).to_contain_text("forward()")


def test_every_kind_of_block_makes_the_python_that_it_says(room):
    def block(kind, then=None, **parts):
        inputs = {name: {"block": part} for name, part in parts.items() if "type" in part}
        fields = {name: part for name, part in parts.items() if name not in inputs}
        made = {"type": kind, "inputs": inputs, "fields": fields}
        return made | ({"next": {"block": then}} if then else {})

    laps, odd = {"id": "a"}, {"id": "b"}
    three = block("compare", A=block("get", VAR=laps), OP=">", B=block("number", NUMBER="2"))
    test = block("both", A=three, OP="or", B=block("not", A=block("wall", SIDE="left")))
    count = block("change", VAR=laps, VALUE=block("number", NUMBER="1"))
    until = block("until", block("set", VAR=odd, VALUE=block("get", VAR=laps)), TEST=test, DO=count)
    start = block("start", block("repeat", until, TIMES="3", DO=block("if", TEST=block("at_goal"))))
    variables = [{"name": "forward", "id": "a"}, {"name": "2 (x)\nimport os", "id": "b"}]
    blocks = {"blocks": {"blocks": [start, block("move")]}, "variables": variables}
    room.open("playground", f"# mazebot 1: {json.dumps({'task': 'playground', 'blocks': blocks})}")
    assert room.python().splitlines()[2:] == [
        "forward_ = 0",
        "for _ in range(3):",
        "    if at_goal():",
        "        pass",
        "while not (forward_ > 2 or not wall_left()):",
        "    forward_ += 1",
        "my_2_x_import_os = forward_",
    ]
    assert room.run().startswith("Ended short")


def test_a_saved_file_is_marked_and_opens_again_as_blocks(room, tmp_path, capsys):
    room.open("left-hand", TASKS["left-hand"].answer, as_blocks=True)
    room.page.click("#save")
    room.page.fill("#pupil", "Zoe")
    with room.page.expect_download() as download:
        room.page.press("#pupil", "Enter")
    saved = tmp_path / download.value.suggested_filename
    download.value.save_as(saved)
    assert mazebot("mark", tmp_path, "--task", "left-hand", "--json") == 0
    assert json.loads(capsys.readouterr().out)["file"] == "Zoe left-hand.py"

    room.page.click("#restart")
    room.task("pledge")
    room.choose_file(
        "#open-file", saved.name, saved.read_text().replace("\n", "\r\n").encode("utf-8-sig")
    )
    expect(room.page.locator("#title")).to_have_text("Left hand on the wall")
    assert room.page.is_visible("#blocks") and room.python() == TASKS["left-hand"].answer


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (TOP.encode("utf-16"), "not UTF-8"),
        (b"#" * 300_000, "too big"),
        (b'# mazebot 2: {"task": "loop"}', "newer mazebot"),
    ],
    ids=["utf-16", "large", "newer"],
)
def test_a_bad_file_is_refused_and_the_work_stays(room, data, words):
    room.open("loop", "mine = 1")
    room.choose_file("#open-file", "bad.py", data)
    expect(room.status).to_contain_text(words)
    assert room.python() == "mine = 1"


def test_a_shared_program_waits_for_run_and_reaches_nothing(room):
    room.open("loop", NOSY)
    link = room.link()
    room.open("loop", "mine = 1")

    room.page.goto(link)
    expect(room.page.locator("#guest")).to_be_visible()
    assert (room.python(), room.page.inner_text("#printed")) == (NOSY, "")
    room.run()
    assert room.page.inner_text("#printed").split() == ["refused", "[]"]
    (worker,) = [each for each in room.page.workers if each.url.startswith("blob:")]
    assert worker.evaluate("origin") == "null"  # so it has no storage of ours, were it to get out

    room.page.click("#leave")
    assert room.python() == "mine = 1"
    room.page.goto(link[:-20])
    expect(room.status).to_contain_text("link is damaged")
    assert room.python() == "mine = 1"


def test_work_survives_a_reload_with_the_server_gone(new_room, root, address):
    with serving(root) as own:
        room = new_room(own + address.split("/", 3)[3])
        room.open("garden-list", TASKS["garden-list"].answer, as_blocks=True)
        room.page.evaluate("navigator.serviceWorker.ready.then(() => {})")
    room.page.reload()
    assert room.run() == "Reached the goal in 20 moves."
    assert room.page.is_visible("#blocks")


@pytest.mark.parametrize(
    "size", [LAPTOP, {"width": 1024, "height": 700}, {"width": 768, "height": 1024}], ids=str
)
def test_it_fits_the_screen_in_light_and_dark(room, size):
    room.page.set_viewport_size(size)
    try:
        room.task("left-hand")
        room.page.check("#on-robot")
        assert room.page.evaluate("document.documentElement.scrollWidth") == size["width"]
        for part in ("#run", "#test", "#send", "#stage", "#seed"):
            expect(room.page.locator(part)).to_be_in_viewport(ratio=1)
        assert room.page.locator("#stage").bounding_box()["height"] > 180
        assert room.page.locator("#task").bounding_box()["width"] > 250
        room.page.click("#show-help")
        room.page.locator("#lesson-calls dd").last.scroll_into_view_if_needed()
        expect(room.page.locator("#help button")).to_be_in_viewport(ratio=1)
        room.page.click("#help button")
        for scheme in ("dark", "light"):
            room.page.emulate_media(color_scheme=scheme)
            expect(room.page.locator("html")).to_have_attribute("data-theme", scheme)
            frame = room.page.locator("#stage iframe.drawn").content_frame
            expect(frame.locator("html")).to_have_attribute("data-theme", scheme)
    finally:
        room.page.set_viewport_size(LAPTOP)
