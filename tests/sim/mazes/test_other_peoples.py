"""Dialects from other projects are read rightly, or refused with the cause."""

from io import BytesIO

import pytest
from PIL import Image, ImageDraw, ImageOps

from mazebot.maze.compass import EAST, SOUTH, WEST
from mazebot_sim import InputError, generate, parse_maze
from mazebot_sim.mazes.files import encode

DRAWING = """
+---+---+---+---+
|       |       |
+---+   +   +---+
|   |           |
+   +   +---+   +
|       |       |
+---+---+---+---+
"""
UNDERSCORES = {
    "broken roof": " _ _ _ _\n|_  |  _|\n| |  _  |\n|_ _|_ _|",
    "whole roof": " _______\n|_  |  _|\n| |  _  |\n|___|___|",
    "pasted": "A title\n_______\n|_  |  _|\n| |  _  |\n|___|___|\nA note",
    "dots": "._._._._.\n|_. | ._|\n| | ._. |\n|_._|_._|",
    "wide": " __ __ __ __\n|__   |   __|\n|  |   __   |\n|__ __|__ __|",
    "tall": (
        " ___ ___ ___ ___\n|       |       |\n|___    |    ___|\n|   |           |\n"
        "|   |    ___    |\n|       |       |\n|___ ___|___ ___|"
    ),
}
BITS = "1 1 1 1 1 1\n1 0 0 0 0 1\n1 0 1 1 0 1\n1 1 1 1 1 1\n"


@pytest.mark.parametrize("text", UNDERSCORES.values(), ids=UNDERSCORES)
def test_underscores(text):
    assert parse_maze(text).layout == parse_maze(DRAWING).layout


def test_underscores_with_a_way_in_and_out():
    maze = parse_maze(" _ _ _ _\n _  |  _|\n| |  _  |\n|_ _|_ _")
    assert maze.gaps == {(0, 2, WEST), (3, 0, EAST)} and maze.outline.start == (0, 2)


@pytest.mark.parametrize(
    "header", ["4 6\n1 1\n2 4", "6,4\n(1, 1)\n(4, 2)", "1 1 2 4", "start 1 1\nend: 2,4"]
)
def test_ends_in_numbers_need_the_flags(header):
    with pytest.raises(InputError, match=r"could be row and column.*--start X,Y and --goal"):
        parse_maze(f"{header}\n{BITS}")
    assert parse_maze(f"{header}\n{BITS}", start=(1, 1), goals=[(4, 2)]).outline.height == 4


def test_a_moving_ai_map_needs_no_type():
    assert parse_maze("width 3\nheight 3\nmap\n.T.\n..@\n...").layout.blocks == {(1, 2), (2, 1)}


def test_one_f_is_the_finish_and_several_are_not():
    assert parse_maze("S.#\n#.F").outline.goals == ((2, 0),)
    with pytest.raises(InputError, match="stray character 'F'"):
        parse_maze("S F #\n# F F")
    assert parse_maze("S F #\n# F G", walls="#").outline.goals == ((2, 0),)


def test_zeros_among_spaces_may_be_walls():
    text = "00000\nS 0 0\n0   G\n00000"
    with pytest.raises(InputError, match="--walls"):
        parse_maze(text)
    assert (2, 2) in parse_maze(text, walls="0").layout.blocks


@pytest.mark.parametrize(
    "text",
    [
        "9 5 3\n10 13 6\n12 5 7",
        "[[9,5,3],[10,13,6],[12,5,7]]",
        "9553\nAD56\nC557",
        "0x9,0x5,0x3\n0xC,0x5,0x7",
    ],
)
def test_wall_bits_are_named(text):
    with pytest.raises(InputError, match="look like wall bits"):
        parse_maze(text)


def test_gaps_are_open_and_so_is_the_floor_beyond():
    maze = parse_maze("+   +---+\n|   |   |\n+   +   +\n|\n+---+---+")
    assert maze.is_open(1, 0, EAST) and maze.is_open(2, 0, WEST) and maze.is_open(0, 2, SOUTH)
    assert maze.is_open(2, 0, SOUTH) and not maze.is_open(2, 1, WEST)
    assert "closes the gaps in the outer wall" in encode(maze, "num")[1]


@pytest.mark.parametrize("seeks", ["exit", "mark"])
def test_a_hobby_maze_reads_back_from_its_file(seeks):
    for seed in range(100):
        maze = generate(None, style="hobby", seed=seed, seeks=seeks)
        trimmed = "\n".join(map(str.rstrip, encode(maze)[0].decode().split("\n")))
        saved = parse_maze(trimmed, seeks=seeks)
        assert (saved.layout, saved.outline) == (maze.layout, maze.outline)


MAT = generate(7, 5, style="strewn", seed=3).layout


def tiles(block, floor, line, width=2, ends=None):
    image = Image.new("RGB", (7 * 30, 5 * 30))
    for x, y in MAT.cells():
        colour = block if (x, y) in MAT.blocks else (ends or {}).get((x, y), floor)
        box = (30 * x, 30 * (4 - y), 30 * x + 29, 30 * (4 - y) + 29)
        ImageDraw.Draw(image).rectangle(box, colour, line, width)
    return image


def saved(image):
    image.save(file := BytesIO(), "PNG")
    return file.getvalue()


@pytest.mark.parametrize("width", [1, 2, 4])
@pytest.mark.parametrize("line", ["black", "grey", "white", None])
@pytest.mark.parametrize("block", ["black", "#333", "blue", "navy"])
def test_tiles_are_read_rightly_or_refused(block, line, width):
    marks = {(0, 0): "red", (6, 4): "green"}
    try:
        maze = parse_maze(saved(tiles(block, "white", line, width, marks)), "", (0, 0), [(6, 4)])
    except InputError as error:
        assert line or block in ("blue", "navy"), error
    else:
        assert maze.layout == MAT


def test_coloured_ends_and_light_walls_are_not_guessed():
    with pytest.raises(InputError, match=r"colours mark nothing.*--start"):
        parse_maze(saved(tiles("black", "white", None, ends={(0, 0): "red", (6, 4): "green"})))
    with pytest.raises(InputError, match=r"on (a )?light"):
        parse_maze(saved(ImageOps.invert(tiles("white", "white", "black"))))
