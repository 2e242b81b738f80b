"""The replay page, in a real browser."""

import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from mazebot.maze.flood import Flood
from mazebot.maze.map import OPEN, WALL
from mazebot.storage.drawings import Drawings
from mazebot_sim import simulate
from mazebot_sim.mazes import generate, load_maze, parse_maze
from mazebot_tools.replay import read_log, write_replay
from mazebot_tools.replay.page import write_page
from mazebot_tools.replay.scene import scene_of_log
from support.logs import new_log, puppet_run

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
MARKUP = '</script><!--<img src=x onerror="window.ran=1">{{script}} &amp; \u2028\''
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}

# The colour at a place on one canvas, as [red, green, blue, opacity].
PIXEL = """([id, x, y]) => {
    const sheet = { floor, trails, walls, robot }[id];
    const [across, down] = [sheet.left + x * sheet.scale, sheet.bottom - y * sheet.scale];
    return [...sheet.pen.getImageData(across, down, 1, 1).data];
}"""
BODY, WALL_INK, BAD, MARK = [31, 102, 224, 255], [35, 44, 61, 255], [210, 31, 47], [184, 35, 111]


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    path = os.environ.get("MAZEBOT_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    if not path:
        pytest.skip("Chromium is not on PATH, and MAZEBOT_CHROMIUM does not name it.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a run or a log, offline. Any error or request on the page fails the test."""
    trouble, pages = [], []

    def open_page(run, time=0, rival=None, **device):
        path = tmp_path / f"run{len(pages)}.html"
        if isinstance(run, bytes):
            write_page(scene_of_log(read_log(run), "run-0001"), path)
        else:
            write_replay(run, path, rival)
        page = browser.new_page(offline=True, **device)
        pages.append(page)
        page.on("pageerror", trouble.append)
        page.on("console", lambda message: message.type == "error" and trouble.append(message))
        page.on("request", lambda request: path.name in request.url or trouble.append(request))
        page.goto(path.as_uri() + ("" if time is None else f"#t={time}"))
        return page

    yield open_page
    for page in pages:
        page.context.close()
    assert trouble == []


def pixel(page, sheet, x_mm, y_mm):
    return page.evaluate(PIXEL, [sheet, x_mm, y_mm])


def time_of(page):
    return float(page.input_value("#scrub"))


def readings(page):
    names = page.locator(".chart .name").all_text_contents()
    return dict(zip(names, page.locator(".chart .name + b").all_text_contents(), strict=True))


def test_it_plays_by_itself_to_the_end_and_can_be_paused(show):
    page = show(puppet_run(), time=None)
    page.wait_for_function("() => player.time > 0.1")
    page.get_by_label("Pause").click()
    paused = time_of(page)
    page.wait_for_timeout(100)
    assert time_of(page) == paused < 8

    page.select_option("#speed", "16")
    page.keyboard.press("Space")
    expect(page.locator("#clock")).to_have_text("8.0 / 8.0 s")
    expect(page.locator("#play")).to_have_attribute("aria-label", "Play")
    assert page.locator("#counts dd").all_text_contents() == ["search", "20", "6", "0"]


def test_the_keyboard_steps_by_cells_and_changes_speed(show):
    page = show(puppet_run())
    for keys, moves in [
        (["ArrowRight"] * 3, "3"),
        (["ArrowLeft"], "2"),
        (["End"], "20"),
        (["PageUp"], "19"),
        (["Home", "ArrowLeft"], "0"),
    ]:
        for key in keys:
            page.keyboard.press(key)
        assert page.text_content("#moves") == moves
    page.keyboard.press("Shift+ArrowRight")
    assert time_of(page) == pytest.approx(0.1)
    for key, speed in [("+", "2"), ("-", "1"), ("-", "0.5"), ("-", "0.25"), ("-", "0.25")]:
        page.keyboard.press(key)
        assert page.input_value("#speed") == speed


def test_the_robot_its_blocks_and_the_charts_follow_the_scrubber_both_ways(show):
    page = show(puppet_run())
    page.get_by_role("button", name="Beams").click()
    for time, robot, steps, found in [
        ("0.8", (100, 500), "6", False),
        ("8", (900, 900), "0", True),
        ("0", (100, 100), "8", False),
    ]:
        page.fill("#scrub", time)
        assert pixel(page, "robot", robot[0] + 25, robot[1] + 25) == BODY
        assert (pixel(page, "walls", 700, 900) == WALL_INK) == found
        assert (pixel(page, "trails", 100, 800)[3] > 0) == found
        shown = readings(page)
        assert (shown["Steps to the goal"], shown["Speed"]) == (steps, "500 mm/s")
        assert shown["Pose error"] == "5 mm"

    box = page.locator(".plot").first.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 4, box["y"] + 10)
    assert time_of(page) == pytest.approx(2, abs=0.05)


def test_playing_forwards_paints_what_a_jump_would(show):
    page = show(puppet_run(generate(8, style="loops"), "flood", "pico-mouse"))
    picture = "[floor, walls].map((sheet) => sheet.canvas.toDataURL())"
    for end in (2, 5, 9):
        page.evaluate(
            f"while (player.time < Math.min({end}, run.duration)) seek(player.time + 0.1)"
        )
        played = page.evaluate(picture)
        page.evaluate("repaint()")
        assert page.evaluate(picture) == played


def test_a_beam_is_as_long_as_its_reading(show):
    page = show(puppet_run())
    assert pixel(page, "robot", 100, 100 + 35 + 110)[3] > 0
    assert pixel(page, "robot", 100, 100 + 35 + 130)[3] == 0


@pytest.mark.parametrize("maze", [load_maze("mat"), generate(16, style="contest", seed=3)])
def test_its_flood_numbers_are_the_firmwares(show, maze):
    run = puppet_run(maze)
    page, outline = show(run, time=9999), maze.outline
    flood = Flood(run.result.map, outline.goals)
    numbers = [flood.number(x, y) for y in range(outline.height) for x in range(outline.width)]
    assert page.evaluate("[...player.numbers]") == [-1 if n is None else n for n in numbers]
    assert page.text_content("#found") == str(run.result.walls_found)


def test_marks_are_drawn_in_their_doorways_and_can_be_switched_off(show):
    page = show(puppet_run("mat", "tremaux"), time=9999)
    assert pixel(page, "walls", 200, 100)[:3] == MARK
    page.get_by_role("button", name="Marks").click()
    assert pixel(page, "walls", 200, 100)[3] == 0


def test_contacts_and_false_walls_are_marked(show):
    maze = generate(6, seed=1)
    way = maze.outline.facing
    run = puppet_run(maze)
    run.trail.contact_points += [(2, 810, 810), (6, 450, 810)]  # the first is before the log
    page = show(run, time=0.9)
    assert page.text_content("#contacts") == "0" and pixel(page, "robot", 450, 810)[3] == 0
    page.fill("#scrub", "1")
    assert page.text_content("#contacts") == "1" and pixel(page, "robot", 450, 810)[:3] == BAD
    assert page.locator("#bands .contact").count() == 1

    log, _ = new_log(maze)
    log.sensed((0, 0), way, WALL)
    run.log = log.to_bytes()
    doorway = (90, 180) if way == 0 else (180, 90)
    assert pixel(show(run), "walls", *doorway)[:3] == BAD


def test_a_log_alone_shows_no_truth_and_says_why_the_run_ended(show):
    page = show(puppet_run("ring", "left-hand").log, time=9999)
    assert page.text_content("#subtitle") == "left-hand · pico · from its log"
    assert page.text_content("#verdict") == "Caught in a loop"
    assert "lap of 16 moves" in page.inner_text("#reason")
    assert "Pose error" not in readings(page) and page.locator("#contacts").count() == 0


def test_a_log_of_a_robot_that_never_started_still_opens(show):
    page = show(new_log()[0].to_bytes(), time=None)
    page.keyboard.press("ArrowRight")
    assert page.text_content("#verdict") == "Unfinished"
    assert pixel(page, "robot", 125, 125) == BODY


def test_a_lessons_layer_replaces_the_last_of_its_name_and_its_chart_follows(show):
    log, clock = new_log()
    for x_cm in (50, 70):
        Drawings(log).draw("here", [(x_cm, 50)], "lime", "squares", 10)
        Drawings(log).plot("cm", x_cm)
        clock.ms += 1000
    page = show(log.to_bytes())

    def is_lime(x_mm):
        return pixel(page, "walls", x_mm + 40, 500)[:3] == [0, 255, 0]

    assert (is_lime(500), is_lime(700), readings(page)["cm"]) == (True, False, "50")
    page.keyboard.press("End")
    assert (is_lime(500), is_lime(700), readings(page)["cm"]) == (False, True, "70")


def test_without_a_solvers_map_the_sensors_blocks_are_shown(show):
    log, clock = new_log()
    log.sensed((0, 1), 1, WALL)
    clock.ms += 1000
    log.sensed((0, 1), 1, OPEN)
    page = show(log.to_bytes())
    assert page.text_content("#found") == "1" and pixel(page, "walls", 300, 300) == WALL_INK
    page.keyboard.press("End")
    assert page.text_content("#found") == "0" and pixel(page, "walls", 300, 300)[3] == 0


def test_names_from_users_stay_text(show):
    def name_everything(log):
        log.solver = MARKUP
        log.phase(MARKUP)
        Drawings(log).plot(MARKUP, 1)
        Drawings(log).draw(MARKUP, [(1, 1), (5, 5)], "url(picture.png)", MARKUP)

    run = puppet_run(before=name_everything)
    run.maze.name, run.reason = "<img src=x>&lt;", MARKUP
    page = show(run)
    assert page.evaluate("window.ran") is None and page.locator("img").count() == 0
    assert page.title().startswith(run.maze.name) and page.text_content("h1") == run.maze.name
    assert page.text_content("#reason") == page.text_content("#phase") == MARKUP
    assert page.text_content("#subtitle").startswith(MARKUP)
    assert any(name.startswith(MARKUP[:35]) for name in readings(page))
    assert page.locator("#layers button").last.text_content().startswith(MARKUP[:35])


@pytest.mark.parametrize(
    "device",
    [
        PHONE,
        PHONE | {"viewport": {"width": 740, "height": 360}},
        {"viewport": {"width": 1024, "height": 768}},
        {"viewport": {"width": 1920, "height": 1080}},
    ],
    ids=["phone", "phone on its side", "old projector", "projector"],
)
def test_the_maze_and_the_controls_fit_the_screen_together(show, device):
    page, screen = show(puppet_run(), **device), device["viewport"]
    assert page.evaluate("document.documentElement.scrollWidth") == screen["width"]
    for name in ("#board", "#play", "#scrub", "#speed"):
        expect(page.locator(name)).to_be_in_viewport(ratio=0.99)
    board = page.locator("#board").bounding_box()
    assert min(board["width"], board["height"]) > 0.72 * min(screen.values())


def test_it_follows_the_systems_dark_mode_until_told_otherwise(show):
    page = show(puppet_run(), time=9999, color_scheme="dark")
    assert min(pixel(page, "walls", 700, 900)) > 200
    page.get_by_label("Light or dark").click()
    assert pixel(page, "walls", 700, 900) == WALL_INK


@pytest.mark.parametrize("from_log", [False, True])
def test_every_step_shows_the_robot_in_a_cell_and_all_panels_agree(show, from_log):
    run = puppet_run()
    page = show(run.log if from_log else run)
    steps = page.evaluate("""() => run.visits.slice(1).map(() => {
        stepOn();
        const { x, y } = poseAt(bodyPoses, player.time);
        const under = player.numbers[Math.floor(y / CELL) * COLUMNS + Math.floor(x / CELL)];
        const texts = [byId("caption"), byId("moves"), charts[0].readings[0]];
        return [x, y, under, ...texts.map((each) => each.textContent)];
    })""")
    assert len(steps) == 20
    for count, (x_mm, y_mm, under, caption, moves, charted) in enumerate(steps, 1):
        x, y = run.result.path[count]
        assert (x_mm, y_mm) == pytest.approx((200 * x + 100, 200 * y + 100), abs=12)
        assert f"({x}, {y})" in caption
        assert (moves, charted) == (str(count), str(under))


def test_a_search_that_goes_on_past_the_goal_names_its_phases_and_its_targets(show):
    run = puppet_run(generate(8, style="loops", seed=0), "explore")
    page = show(run)
    assert page.locator(".band").all_text_contents() == ["search", "proof", "return"]
    assert page.text_content("#legend") == "Numbers count the steps to the goal."
    page.get_by_role("button", name="Goal at").click()
    assert page.text_content("#caption").startswith("In the goal")
    assert page.locator("#bands .arrival").count() == 1
    page.keyboard.press("ArrowRight")
    assert re.fullmatch(r"Numbers .* to \(\d, \d\), ringed.", page.text_content("#legend"))
    page.keyboard.press("End")
    assert page.text_content("#legend") == "Numbers count the steps to the start."


def test_contacts_are_named_and_stepped_to(show):
    run = puppet_run()
    run.trail.contact_points += [(6, 100, 600), (8, 100, 400)]
    page = show(run)
    for key, number, time in [("c", 1, 1), ("c", 2, 3), ("c", 1, 1), ("Shift+C", 2, 3)]:
        page.keyboard.press(key)
        assert page.text_content("#news").startswith(f"Contact {number} of 2")
        assert time_of(page) == time
    page.get_by_role("button", name="2 contacts").click()
    assert pixel(page, "robot", 100 + 18, 600 + 18)[:3] == BAD
    page.get_by_role("button", name="Contacts", exact=True).click()
    assert pixel(page, "robot", 100 + 18, 600 + 18)[:3] != BAD


@pytest.mark.parametrize(
    ("scheme", "ink"), [("dark", "black"), ("dark", "Dark Blue"), ("light", "white")]
)
def test_a_pupils_dot_and_text_show_in_either_theme(show, scheme, ink):
    log, _ = new_log()
    Drawings(log).draw("dot", [(50, 50)], ink)
    Drawings(log).draw("words", [(70, 70)], ink, "text", 10, ["█"])
    page = show(log.to_bytes(), color_scheme=scheme)
    for place in (500, 700):
        *drawn, opacity = pixel(page, "walls", place, place)
        assert opacity == 255
        assert abs(sum(drawn) - sum(pixel(page, "floor", place, place)[:3])) > 80
    assert page.text_content("#remarks") == ""


def test_plots_keep_their_digits_their_scale_and_their_own_charts(show):
    log, clock = new_log()
    long = "the distance to the wall ahead of the robot, "
    for step in (1, 2):
        values = {"speed": -2e-9 * step, long + "before": 5 + step / 1e4, long + "after": 0.1234567}
        for name, value in values.items():
            Drawings(log).plot(name, value)
        clock.ms += 6233
    page = show(log.to_bytes(), time=9999)
    assert list(readings(page).values())[:3] == ["\u22124e-9", "5.0002", "0.1234567"]
    assert {"speed (yours)", "Speed"} < set(readings(page))
    scales = page.locator(".scale").all_text_contents()
    assert scales[:4] == ["0", "\u22124e-9", "5.0002", "5.0001"]
    assert max(page.locator(".veil").evaluate_all("all => all.map((v) => v.offsetWidth)")) <= 3


def test_a_new_time_in_the_address_is_followed_without_a_reload(show):
    page = show(puppet_run(), time=None)
    page.evaluate("location.hash = 't=5'")
    expect(page.locator("#clock")).to_have_text("5.0 / 8.0 s")
    assert not page.evaluate("player.playing")


def test_on_a_phone_nothing_is_cut_off_and_nothing_jumps(show):
    page = show(puppet_run(generate(10, style="loops", seed=1), "explore", "pico-mouse"), **PHONE)
    looks = page.evaluate("""() => [0, 0.1, 0.5, 0.9, 1].map((share) => {
        seek(share * run.duration);
        const all = (names) => [...document.querySelectorAll(names)];
        const cut = all("h1, p, dd, dt, b, .name, output, aside button")
            .filter((each) => each.scrollWidth > each.clientWidth + 1 && each.clientWidth);
        const places = all("#play, #speed, #scrub, #layers, #more")
            .map((each) => [each.offsetLeft, each.offsetTop]);
        return [cut.map((each) => each.textContent), places];
    })""")
    assert looks == [[[], looks[0][1]]] * 5


def test_two_runs_play_together_and_their_fast_runs_set_off_at_once(show):
    maze = parse_maze(". . .\nS # G")
    runs = [simulate(maze, board=board, fast_run=True) for board in ("pico", "pico-mouse")]
    page = show(runs[0], rival=runs[1])
    assert page.text_content("#subtitle") == "pico against pico-mouse · simulated"
    for run, button in zip(runs, page.locator("#moments .race").all(), strict=True):
        assert button.text_content().startswith(f"Fast run {run.fast_time_s:.2f} s")
    page.locator("#moments .race").first.click()
    set_off_s = time_of(page)
    for run, poses in zip(runs, ("bodyPoses", "rivalPoses"), strict=True):
        at_rest, arriving = (
            page.evaluate(f"poseAt({poses}, {set_off_s + after_s})")
            for after_s in (0, run.fast_time_s)
        )
        assert (at_rest["x"], at_rest["y"]) == pytest.approx((100, 100), abs=30)
        assert arriving["y"] == pytest.approx(200, abs=15)
    page.keyboard.press("ArrowRight")
    speeds = page.locator(".chart", has_text="Speed").locator("b").all_text_contents()
    assert len(speeds) == 2 and all(int(speed.split()[0]) > 100 for speed in speeds)


def test_after_a_power_cut_no_reading_is_shown_as_the_present_one(show):
    run = puppet_run()
    run.trail.poses.append((run.trail.poses[-1][0] + 2, 900, 950, 0))  # it rolls on
    page = show(run, time=8)
    assert readings(page)["Speed"] == "500 mm/s"
    page.fill("#scrub", "9")
    assert {readings(page)[name] for name in ("Speed", "Pose error")} == {"\u2013"}
    assert page.text_content("#news") == "The log has ended"


def test_the_second_run_has_its_reason_its_contacts_and_its_last_steps(show):
    first, second = puppet_run("mat", "flood"), puppet_run("mat", "right-hand")
    first.trail.poses, first.log = first.trail.poses[:11], new_log()[0].to_bytes()
    second.reason = "Its battery is flat."
    second.trail.contact_points.append((7, 100, 600))
    page = show(first, rival=second)
    assert page.inner_text("#reason") == "right-hand: Its battery is flat."
    page.keyboard.press("c")
    assert page.text_content("#news").startswith("right-hand: Contact 1 of 1")
    assert page.text_content("#contacts") == "0 · 1"
    cells = page.evaluate("""() => {
        const cells = new Set();
        for (seek(0); player.time < run.duration; stepOn()) {
            const { x, y } = poseAt(rivalPoses, player.time);
            cells.add(`(${Math.floor(x / CELL)}, ${Math.floor(y / CELL)})`);
        }
        return [...cells];
    }""")
    assert set(cells) >= {str(cell) for cell in second.result.path[:-1]}


def test_a_lost_fast_run_is_named_with_its_reason(show):
    log, clock = new_log()
    for outcome, reason in (("stopped", "It skidded."), ("goal", None)):
        log.phase("fast run")
        clock.ms += 2000
        log.end(outcome, reason)
    page = show(log.to_bytes())
    assert "A fast run was lost, and the robot tried again. It skid" in page.inner_text("#reason")
    page.get_by_role("button", name="Fast run lost at 2.0 s").click()
    assert time_of(page) == 2


def test_a_small_maze_still_numbers_its_rows(show):
    page = show(puppet_run("garden", "right-hand"))
    page.add_style_tag(content="#board { flex: none; height: 150px }")
    assert page.evaluate("""() => {
        refit();
        const beside = floor.pen.getImageData(0, 0, floor.left - 3, floor.bottom);
        return beside.data.some(Boolean);
    }""")
