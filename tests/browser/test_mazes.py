"""Draw, File and Adjust."""

import io

from PIL import Image, ImageDraw
from playwright.sync_api import expect

from mazebot.maze.compass import SOUTH
from mazebot_sim import load_maze, parse_maze
from mazebot_sim.running.on_grid import solve_on_grid
from mazebot_tools.classroom.recording import still_scene
from mazebot_tools.classroom.tasks import TASKS
from mazebot_tools.replay.page import page_data

TOP = "from mazebot.cells import *\n"


def test_a_maze_is_drawn_by_clicking_or_by_keys(room):
    room.open("playground", TOP + "forward(4)")
    room.page.click("#draw")
    room.page.click("#clear")
    room.page.click("[data-cell='0,3']")
    room.page.press("[data-cell='0,3']", "ArrowDown")
    room.page.keyboard.press("Space")
    room.page.get_by_role("button", name="Use this maze").click()
    expect(room.page.locator("#maze option:checked")).to_have_text("my maze")
    assert room.run() == "Hit a wall going north from (0, 1), after 1 move."
    assert room.replay("run.truth.blocks") == [[0, 2], [0, 3]]


def test_a_maze_file_that_could_mean_two_things_asks(room):
    room.open("playground", TOP + "forward(2)")
    two = "#####\n#S.G#\n#####\n\n######\n#S..G#\n######\n"
    room.choose_file("#open-maze-file", "two.txt", two.encode())
    expect(room.page.locator("#maze-question")).to_contain_text("“Which maze” 1 to 2")
    room.page.fill("#option-index", "1")
    room.page.press("#option-index", "Enter")
    expect(room.status).to_contain_text("Opened two.txt")
    assert room.run() == "Reached the goal in 2 moves."
    room.choose_file("#open-maze-file", "empty.txt", b"")
    expect(room.status).to_contain_text("empty")


def test_a_picture_opens_and_its_start_and_goal_can_be_set(room):
    picture, file = Image.new("RGB", (160, 160), "white"), io.BytesIO()
    walls = [(20, 20, 20, 140), (140, 20, 140, 140), (60, 20, 140, 20), (20, 140, 100, 140)]
    for wall in [
        *walls,
        (60, 20, 60, 60),
        (60, 60, 100, 60),
        (60, 100, 140, 100),
        (100, 100, 100, 60),
    ]:
        ImageDraw.Draw(picture).line(wall, "black", 3)
    picture.save(file, "PNG")
    room.open("playground", TASKS["left-hand"].answer)
    room.choose_file("#open-maze-file", "maze.png", file.getvalue())
    expect(room.page.locator("#maze option:checked")).to_have_text("maze.png")
    same = parse_maze(file.getvalue())
    assert room.run() == f"Reached the goal in {solve_on_grid(same, 'left-hand').moves} moves."
    assert room.replay("run.truth.walls") == page_data(still_scene(same, True))["truth"]["walls"]

    room.page.click("#adjust")
    room.page.fill("#option-goal", "9, 9")
    room.press("Use these")
    expect(room.page.locator("#maze-question")).to_contain_text("(9, 9)")
    room.page.fill("#option-start", "(0, 0)")
    room.page.fill("#option-goal", "2,1")
    room.press("Use these")
    expect(room.page.locator("#stage")).to_have_attribute(
        "aria-label", "The maze maze.png, 3 by 3, from (0, 0) to (2, 1)"
    )


def test_a_remark_names_the_pages_boxes_and_no_flag(room):
    room.task("playground")
    room.choose_file("#open-maze-file", "bare.txt", b"..#\n...\n...\n")
    expect(room.status).to_contain_text("“Start” and “Goal”, under Adjust.")
    assert "--" not in room.status.inner_text()


def test_enter_in_a_size_box_only_sets_the_size_and_the_file_keeps_the_facing(room):
    room.task("playground")
    room.choose_file("#open-maze-file", "mine.txt", b"S . G\n. # G\ncell_mm = 250\n")
    expect(room.status).to_contain_text("Opened mine.txt")
    room.page.click("#draw")
    room.page.fill("#width", "4")
    room.page.press("#width", "Enter")
    expect(room.page.locator("#drawing-grid button")).to_have_count(8)
    assert room.page.is_visible("#drawing")
    room.page.select_option("#facing", "S")
    saved = load_maze(room.download("Save as a file")).outline
    assert (saved.width, saved.facing, saved.cell_mm, len(saved.goals)) == (4, SOUTH, 250, 2)
    room.page.keyboard.press("Escape")
    expect(room.page.locator("#drawing")).to_be_hidden()
    assert room.questions == ["Throw this drawing away?"]
    expect(room.page.locator("#maze option:checked")).to_have_text("mine.txt")


def test_a_robot_finds_the_exit_of_a_maze_of_thin_card(room):
    room.open("playground", TASKS["left-hand"].answer)
    card = "o---o   o\n| S     |\no   o---o\n"
    room.choose_file("#open-maze-file", "card.txt", card.encode())
    expect(room.status).to_contain_text("Opened card.txt")
    room.page.click("#adjust")
    room.page.fill("#option-cell", "280")
    room.page.fill("#option-wall", "4")
    room.page.select_option("#option-seeks", "exit")
    room.press("Use these")
    expect(room.status).to_contain_text("Adjusted card.txt")
    assert room.run().startswith("Reached the goal")
    assert room.replay("[run.outline.seeks, CELL, run.outline.wall_mm]") == ["exit", 280, 4]
