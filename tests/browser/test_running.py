"""Run, Step and Stop, on the grid and on the simulated robot."""

import json

import pytest
from playwright.sync_api import expect

from mazebot_sim import simulate
from mazebot_sim.profiles import built_in_names
from mazebot_tools.classroom.tasks import TASKS
from mazebot_tools.replay.page import page_data
from mazebot_tools.replay.scene import scene_of_run

TOP = "from mazebot.cells import *\n"


def test_step_shows_each_block_and_its_line(room):
    room.task("garden-list")
    for block, line in (("move", "forward(5)"), ("turn", "turn_right()"), ("move", "forward(2)")):
        room.page.click("#step")
        expect(room.page.locator("#code .running")).to_have_text(line)
        expect(room.page.locator(f"#blocks .running.{block}")).to_have_count(1)
    room.page.click("#step")
    expect(room.status).to_have_text("Ended short of the goal, in (5, 5), after 7 moves.")
    assert room.replay("poseAt(run.truth.poses, player.time).x") == 1100


def test_watch_shows_the_lap_of_a_proved_loop(room):
    room.open("right-hand", TASKS["right-hand"].answer, as_blocks=True)
    room.test()
    room.page.fill("#speed", "6")
    room.page.get_by_role("button", name="Watch inside").click()
    expect(room.status).to_have_text("Going round for ever, on the same lap of 24 moves.")
    assert room.replay("known.layers.get('lap').points_mm.length") == 25


@pytest.mark.parametrize(
    ("task", "world", "seed"), [("flood", "rough", 7), ("lesson-2", "wild", 3)]
)
def test_a_seed_gives_the_same_run_as_the_command_line(room, tmp_path, task, world, seed):
    (tmp_path / "mine.py").write_text(TASKS[task].answer)
    run = simulate("mat", script=tmp_path / "mine.py", world=world, seed=seed)
    room.open(task, TASKS[task].answer)
    room.page.check("#on-robot")
    room.page.select_option("#world", world)
    room.page.fill("#seed", str(seed))
    room.page.press("#seed", "Tab")
    assert f"in {run.moves} moves. That took {run.time_s:.1f} s." in room.run()
    here, there = room.replay("run.truth.poses"), page_data(scene_of_run(run))["truth"]["poses"]
    assert len(here) == len(there) > 100
    assert all(a == pytest.approx(b, abs=0.11) for a, b in zip(here, there, strict=True))


def test_every_shipped_robot_is_offered_and_fits(room):
    room.open("playground", TOP + "print(here())")
    room.page.check("#on-robot")
    assert room.page.locator("#board option").all_inner_texts() == built_in_names()
    for board in built_in_names():
        room.page.select_option("#board", board)
        assert room.run() == "Ended short of the goal, in (0, 0), after 0 moves.", board


def test_a_bugbot_program_runs_unchanged(room):
    room.open("playground", "from bugbot import *\nconnect()\nforward(50, 20)\nprint('<b>hi</b>')")
    assert room.run().startswith("Ended short of the goal, in (0, 1)")
    assert room.page.inner_text("#printed").strip() == "<b>hi</b>"
    assert room.page.is_disabled("#on-grid")


def test_an_error_is_shown_on_its_line(room):
    room.open("playground", TOP + "forward()\nturn_rihgt()\nforward()")
    assert room.run().startswith("Line 3: ")
    expect(room.page.locator("#code .wrong")).to_have_text("turn_rihgt()")
    expect(room.page.locator("#code .reason")).to_contain_text("Did you mean turn_right?")
    room.page.click("#code .cm-line >> nth=1")
    room.page.keyboard.type("#")
    expect(room.page.locator("#code .reason")).to_have_count(0)


@pytest.mark.parametrize(
    ("body", "words"),
    [("while True: pass", "Going round for ever"), ("input('Name?')", "has no keyboard")],
)
def test_what_would_wait_for_ever_ends_by_itself(room, body, words):
    room.open("playground", body)
    assert words in room.run()


@pytest.mark.parametrize(
    "body",
    [
        "while True:\n try: sum(range(50_000))\n except BaseException: pass\n n = n + 1",
        "sum(range(10**15))",  # which only ending the worker can stop
    ],
)
def test_stop_stops_anything_and_python_is_then_free(room, body):
    room.open("playground", f"n = 0\n{body}")
    room.page.click("#run")
    expect(room.status).to_have_text("Working it out…")
    room.page.wait_for_timeout(300)
    room.page.click("#stop")
    assert room.status.inner_text() == "Stopped."
    room.open("playground", TOP + "forward(4)")
    assert "after 4 moves" in room.run()


def test_a_result_goes_when_the_program_or_the_maze_changes(room):
    room.open("left-hand", TASKS["left-hand"].answer)
    menu, verdicts = room.page.locator("#task option:checked"), room.page.locator("#verdicts")
    room.test()
    room.type("x")
    assert (room.status.inner_text(), verdicts.inner_text()) == ("", "")
    assert "✓" not in menu.inner_text() and not room.page.is_visible("#onward")
    room.page.keyboard.press("Backspace")
    expect(menu).to_contain_text("✓")  # it is again the program that passed

    room.test()
    room.page.select_option("#maze", "ring")
    assert (room.status.inner_text(), verdicts.inner_text()) == ("", "")

    room.open("playground", "print('old')\n1 / 0")
    assert "divides by zero" in room.run()
    room.type("1")
    assert (room.status.inner_text(), room.page.inner_text("#printed")) == ("", "")


def test_loose_blocks_and_empty_slots_get_a_hint(room):
    room.task("garden-list")
    room.drop_loose_block()
    assert "Grey blocks are loose" in room.run()
    start = {"type": "start", "next": {"block": {"type": "until"}}}
    rest = {"task": "playground", "blocks": {"blocks": {"blocks": [start]}}}
    room.open("playground", f"# mazebot 1: {json.dumps(rest)}")
    assert "empty slot" in room.run()
