"""The size of a cell comes from the flag, else the file, else the kind of maze."""

import pytest

from mazebot_sim import InputError, generate, load_maze, parse_maze
from mazebot_sim.mazes.files import encode

ROWS = "S . #\n. . G\n"


@pytest.mark.parametrize(
    "line",
    ["cell_mm 400", "cell_mm = 400", "cell_mm: 400.0", "# CELL-MM=400 mm", "cell_mm = 400 # XRP"],
)
def test_a_line_above_or_below_gives_the_pitch(line):
    for text in (f"{line}\n{ROWS}", f"{ROWS}\n{line}"):
        maze = parse_maze(text)
        assert (maze.outline.cell_mm, maze.layout) == (400, parse_maze(ROWS).layout)


def test_an_argument_wins_over_the_line_and_the_default():
    assert parse_maze("cell_mm 400\n" + ROWS, cell_mm=250).outline.cell_mm == 250
    assert load_maze("mat", cell_mm=312.5).outline.cell_mm == 312.5
    assert generate(4, cell_mm=300).outline.cell_mm == 300


@pytest.mark.parametrize("value", ["", "big", "0", "-200", "40 cm", "0.4", "1,000", "9" * 5000])
def test_a_line_that_gives_no_sensible_pitch_is_refused(value):
    with pytest.raises(InputError, match="line 3: cell_mm is a number of millimetres"):
        parse_maze(f"{ROWS}cell_mm = {value}")


def test_two_lines_must_agree():
    with pytest.raises(InputError, match="line 2: an earlier line says that cell_mm is 300"):
        parse_maze("cell_mm 300\ncell_mm 400\n" + ROWS)


@pytest.mark.parametrize("mm", [0, -1, 1e9, float("nan")])
def test_an_argument_that_is_no_sensible_pitch_is_refused(mm):
    with pytest.raises(InputError, match="--cell-mm is a number"):
        load_maze("mat", cell_mm=mm)


@pytest.mark.parametrize("side", [21, 32])
def test_a_half_size_contest_maze_is_taken_as_one_and_says_so(side):
    data, _ = encode(generate(side, cell_mm=90))
    assert b"cell_mm" not in data
    half, classic = parse_maze(data), parse_maze(data, cell_mm=180)
    assert (half.outline.cell_mm, half.outline.wall_mm) == (90, 6)
    assert "half-size" in half.remarks[0]
    assert (classic.outline.cell_mm, classic.outline.wall_mm, classic.remarks) == (180, 12, [])


@pytest.mark.parametrize(
    "maze", [generate(32), generate(4, cell_mm=90), load_maze("mat", cell_mm=333.3)], ids=repr
)
def test_the_pitch_is_saved_or_said_to_be_dropped(maze):
    mm = maze.outline.cell_mm
    assert parse_maze(encode(maze)[0]).outline.cell_mm == mm
    assert f"drops the size of a cell: load it with --cell-mm {mm}" in encode(maze, "num")[1]


DRAWN = "+---+---+---+\n| S         |\n+   +   +---+\n|         G |\n+---+---+---+\n"


def test_the_walls_the_posts_and_the_facing_are_read_and_saved():
    maze = parse_maze("Wall mm: 3.5\nposts = no\n" + DRAWN + "facing = south")
    for each in (maze, parse_maze(encode(maze)[0])):
        assert (each.outline.wall_mm, each.outline.facing) == (3.5, 2)
        assert not each.has_post(1, 1) and each.has_post(2, 1)
    assert parse_maze(DRAWN).has_post(1, 1)
    assert parse_maze("wall_mm = 3\n" + DRAWN, wall_mm=18).outline.wall_mm == 18
    assert "drops the walls' thickness: load it with --wall-mm 3.5" in encode(maze, "num")[1]
    with pytest.raises(InputError, match="half a cell, not 91"):
        parse_maze(DRAWN, wall_mm=91)


@pytest.mark.parametrize(
    "line",
    ["wal_mm = 3", "# cell_cm: 30", "wall thickness = 3 mm", "cell size: 250", "floor = oak"],
)
def test_an_unknown_setting_is_refused_by_name(line):
    with pytest.raises(InputError, match=f"line 1: there is no setting '{line.strip('# ')[:5]}"):
        parse_maze(f"{line}\n{DRAWN}")


@pytest.mark.parametrize(
    "text",
    [
        "Facing the window\nposts are oak\nS = start\nwidth = 3\n" + ROWS,
        'SPEED = 3\nfacing = heading_of(robot)\nMAZE = ["S.#", "..G"]',
    ],
)
def test_notes_and_programs_are_not_settings(text):
    assert parse_maze(text).layout == parse_maze(ROWS).layout
