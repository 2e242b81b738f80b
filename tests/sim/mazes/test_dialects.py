"""Mazes as other projects write them: each gives the right maze, a remark, or a refusal."""

import json

import pytest

from mazebot.maze.flood import shortest_route
from mazebot_sim import InputError, generate, parse_maze
from mazebot_sim.mazes.files import encode

ROWS = ["#########", "S...#...#", "###.#.#.#", "#.....#..", "#######G#"]
MARKED = parse_maze("\n".join(ROWS)).layout
BITS = [[1, 1, 1, 0, 1, 1], [1, 0, 0, 0, 0, 1], [1, 0, 1, 1, 0, 1], [1, 0, 1, 1, 1, 1]]
UNMARKED = parse_maze("###S##\n#....#\n#.##.#\n#G####").layout


def written(symbols, between="", trim=True):
    rows = (between.join(row.translate(str.maketrans("#.SG", symbols))) for row in ROWS)
    return "".join((row.rstrip() if trim else row) + "\n" for row in rows)


def bits(between, symbols="01", before="", after=""):
    return "".join(f"{before}{between.join(symbols[b] for b in row)}{after}\n" for row in BITS)


def said(maze):
    return " ".join(maze.remarks)


@pytest.mark.parametrize("ends", ["SG", "AB", "se"])
@pytest.mark.parametrize("floor", ". 0")
@pytest.mark.parametrize("wall", "#*XW\u25881x")
def test_every_symbol_of_the_table(wall, floor, ends):
    for between in ("", " ", ",", ";", "\t"):
        for trim in (True, False):
            text = written(wall + floor + ends, between, trim)
            assert parse_maze(text).layout == MARKED, text


HABITS = {
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "double spaced": lambda text: text.replace("\n", "\r\r\n"),
    "indented": lambda text: "   " + text.replace("\n", "\n   "),
    "first line lost its indent": lambda text: text.replace("\n", "\n    "),
    "trailing spaces": lambda text: text.replace("\n", "    \n"),
    "title": lambda text: f"Level 1\n*******\n\n{text}\nBy hand, 2021-10-01\n",
    "size": lambda text: "5 9\n" + text,
    "banner": lambda text: "####\n\n" + text,
    "code fence": lambda text: f"```\n{text}```",
    "long string": lambda text: f'LEVEL = """\\\n{text}"""\n',
    "long string, close up": lambda text: f"level = '''{text.rstrip()}'''.split()",
    "json string": lambda text: json.dumps({"name": "one", "maze": text}),
    "json rows": lambda text: json.dumps(text.splitlines(), indent=2),
    "json cells": lambda text: json.dumps([list(row.ljust(9)) for row in text.splitlines()]),
    "python": lambda text: f"# level\nMAZE = {text.splitlines()!r}\nprint(MAZE[0])",
    "tuple": lambda text: (
        "M = (\n" + "".join(f"  {r!r},  # row\n\n" for r in text.splitlines()) + ")"
    ),
    "lists": lambda text: "m = [" + ",\n".join(f"list({r!r})" for r in text.splitlines()) + "]",
    "java": lambda text: "String[] m = {" + ",\n".join(map(json.dumps, text.splitlines())) + "};",
}


@pytest.mark.parametrize("symbols", ["# SG", "\u2588 AB", "W.SE", "10SG"])
@pytest.mark.parametrize("habit", HABITS.values(), ids=HABITS)
def test_ways_to_save_the_rows(habit, symbols):
    assert parse_maze(habit(written(symbols))).layout == MARKED


GRIDS = {
    "packed": bits(""),
    "spaced": bits(" "),
    "csv": bits(","),
    "csv with room": bits(", "),
    "csv with a last comma": bits(",", after=","),
    "quoted": bits(";", ['"0"', '"1"']),
    "spreadsheet": "sep=,\nA,B,C,D,E,F\n" + bits(",") + ",,,,,\n",
    "pandas": ",0,1,2,3,4,5\n" + "".join(f"{n},{r}\n" for n, r in enumerate(bits(",").split())),
    "named columns": "c1,c2,c3,c4,c5,c6\n" + bits(","),
    "booleans": bits(",", ["FALSE", "TRUE"]),
    "savetxt": bits(" ", ["0.000000000000000000e+00", "1.000000000000000000e+00"]),
    "size above": "4 6\n" + bits(" "),
    "sizes above": "4\n6\n" + bits(""),
    "json": json.dumps(BITS),
    "json, indented": json.dumps({"width": 6, "grid": BITS, "tags": ["easy", "new"]}, indent=1),
    "json booleans": json.dumps([[bool(bit) for bit in row] for row in BITS]),
    "printed rows": bits(", ", before="[", after="]"),
    "printed array": "[" + bits(" ", ["0.", "1."], " [", "]").strip() + "]",
    "numpy": f"import numpy as np\nm = np.array({BITS}, dtype=int)",
    "c": "int maze[4][6] = {\n" + bits(", ", before="{", after="}, // row") + "};",
    "program": f'"""Solve it."""\nWAYS = [(0, 1), (1, 0)]\nm = {BITS}\ndef go(m, start): ...',
}


@pytest.mark.parametrize("text", GRIDS.values(), ids=GRIDS)
def test_a_grid_of_bits_goes_in_by_its_first_gap_and_says_so(text):
    maze = parse_maze(text)
    assert maze.layout == UNMARKED
    assert "'1' is taken as a wall" in said(maze) and "the gap at (3, 3)" in said(maze)


def test_flags_settle_what_would_be_remarked_on():
    maze = parse_maze(bits(",", "10"), start=(3, 3), goals=[(1, 0)], walls="0")
    assert (maze.layout, maze.remarks) == (UNMARKED, [])


@pytest.mark.parametrize(
    "symbols", ["T.SG", "@ SG", "0 SG", "O-SG", "HFSG", "x*se", "B.SG", "%oAB"]
)
def test_walls_names_any_symbol(symbols):
    assert parse_maze(written(symbols), walls=symbols[0]).layout == MARKED


@pytest.mark.parametrize("symbols", ["T.SG", "@ SG", "0 SG", "B.SG", "%.SG"])
def test_a_wall_that_is_not_in_the_table_is_refused_with_the_flag(symbols):
    text = written(symbols).replace(" ", " " if symbols[0] != "0" else ".")
    with pytest.raises(InputError, match="--walls CHARS"):
        parse_maze(text)


@pytest.mark.parametrize("letter", "TOQHmz%@=~-")
@pytest.mark.parametrize("gap", ["", "\n"])
def test_a_row_in_other_letters_is_never_dropped_in_silence(letter, gap):
    text = f"{letter * 6}\n{gap}S..#.G\n.#...#\n...#..\n{gap}{letter * 6}"
    try:
        assert "left out, as no row of the maze: lines 1 and" in said(parse_maze(text))
    except InputError as error:
        assert "line 1" in str(error) and "--walls" in str(error)
    assert parse_maze(text, walls="#" + letter).outline.height == 5


@pytest.mark.parametrize("row", ["WWWWWW", "WXWWXW", "WW.WWW"])
def test_rows_in_letters_of_the_table_are_rows(row):
    maze = parse_maze(f"{row}\nS..#.G\n.#...#\n{row}")
    assert (maze.outline.height, maze.outline.start) == (4, (0, 2))
    assert "taken as walls" in said(maze)


def test_a_title_as_wide_as_the_maze_is_remarked_on():
    assert "line 1" in said(parse_maze("Garden\nS..#.G\n.#...#\n...#.."))
    assert "line 4" in said(parse_maze("S..#.G\n.#...#\n...#..\n@@%@@"))
    assert not parse_maze("My garden\nS..#.G\n.#...#\n...#..").remarks


def test_cells_written_twice_are_one():
    doubled = "".join(s * 2 if s != "\n" else s for s in written("\u2588 SG"))
    maze = parse_maze(doubled.replace("SS", "S "))
    assert maze.layout == MARKED and "pair" in said(maze)


def test_spaces_at_the_edge_of_a_maze_with_no_wall_round_it_are_floor():
    for text in ("S#G \n #  \n    \n", '["S#G ", " #  ", "    "]'):
        layout = parse_maze(text).layout
        assert (layout.width, layout.height, layout.blocks) == (4, 3, {(1, 1), (1, 2)})
    assert parse_maze("S#\n\n #G\n #").outline.height == 4


SAMPLES = {
    "blocks": [encode(generate(5, blocks=True, seed=seed))[0].decode() for seed in (1, 2)],
    "drawing": [encode(generate(3, seed=seed))[0].decode() for seed in (1, 2)],
    "num": [encode(generate(3, seed=seed), "num")[0].decode() for seed in (1, 2)],
    "spaces": [written("# AB"), "#####\nA   B\n#####\n"],
    "bits": [bits(","), bits(",").replace("1,0,1,1,0", "1,0,0,1,0")],
    "lists": [f"easy = {BITS}\n", f"hard = {ROWS}\n"],
    "one of each": [written("#.SG"), encode(generate(3))[0].decode()],
    "moving ai": [f"type octile\nheight 1\nwidth 3\nmap\n..{last}\n" for last in ".T"],
}


@pytest.mark.parametrize("between", ["\n", "\n\n\n", "The next one\n", "\n-----\n\n"])
@pytest.mark.parametrize("pair", SAMPLES.values(), ids=SAMPLES)
def test_two_mazes_are_refused_unless_one_is_chosen(pair, between):
    text, line = between.join(pair), (pair[0] + between).count("\n") + 1
    with pytest.raises(InputError, match=f"line {line}: a second maze.*--index 1 to 2"):
        parse_maze(text)
    for index, alone in enumerate(pair, 1):
        assert parse_maze(text, index=index).layout == parse_maze(alone).layout
    for index in (0, 3):
        with pytest.raises(InputError, match=f"no maze {index}"):
            parse_maze(text, index=index)


@pytest.mark.parametrize("symbols", ["#.SG", "# SG"])
@pytest.mark.parametrize("row", [1, 2, 4])
def test_a_stray_blank_line_between_the_start_and_the_goal_is_remarked_on(symbols, row):
    rows = written(symbols, trim=False).splitlines()
    maze = parse_maze("\n".join([*rows[:row], "", *rows[row:]]))
    assert maze.layout == MARKED and f"line {row + 1}" in said(maze)


MAP = "type octile\nheight 3\nwidth 5\nmap\n@SG.O\nT.W.T\n@@@@@\n"


def test_moving_ai_ground_is_no_mark():
    maze = parse_maze(MAP, start=(1, 1), goals=[(3, 1)])
    assert (len(shortest_route(maze.map)) - 1, maze.remarks) == (4, [])
    swims = parse_maze(MAP, start=(1, 1), goals=[(3, 1)], walls="@OT")
    assert len(shortest_route(swims.map)) - 1 == 2


@pytest.mark.parametrize(
    ("text", "start", "goals"),
    [
        ("#### #\n#    #\n#S####\n######", (1, 1), {(4, 3)}),
        ("######\n#   G#\n  ####\n######", (0, 1), {(4, 2)}),
        ("#  ####\n#     #\n#     #\n####  #", (1, 3), {(4, 0), (5, 0)}),
        ("+  +--+--+\n|        |\n+--+--+  +\n|        |\n+--+  +--+", (0, 1), {(1, 0)}),
        ("+-+-+-+\n    | |\n+-+ + +\n|\n+-+-+-+", (0, 1), {(2, 0)}),
        ('m = ["+--+--+", "  A   |", "+--+  +", "|B    |", "+--+--+"]', (0, 1), {(0, 0)}),
    ],
)
def test_gaps_in_the_border_stand_in_for_missing_marks(text, start, goals):
    maze = parse_maze(text)
    assert (maze.outline.start, set(maze.outline.goals)) == (start, goals)
    assert "gap" in said(maze) or maze.gaps


def test_a_mat_without_marks_keeps_the_corner_and_the_centre_and_says_so():
    maze = parse_maze("..#..\n.....\n..#..")
    assert (maze.outline.start, maze.outline.goals) == ((0, 0), ((2, 1),))
    assert "--start X,Y and --goal X,Y" in said(maze)


def test_json_may_give_the_size_of_a_cell():
    assert parse_maze(json.dumps({"rows": ROWS, "cell_mm": 250})).outline.cell_mm == 250


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (MAP, r"line 7: the start \(0, 0\) is inside a block.*--start 1,2 --goal 3,1"),
        (MAP.replace("height 3", "height 4"), "line 7: the map ends after 3 rows"),
        (MAP.replace("height 3", "height 2"), "line 7: this row is one too many"),
        (MAP.replace("T.W.T", "T.WT"), "line 6: ragged row"),
        (MAP.replace("width 5", "width 4000"), "4000 x 3 cells is too large"),
        (bits(",").replace("1,0,0,0,0", "1,0,0,0"), "line 2: ragged row"),
        (bits(",").replace("1,0,0,0,0", "1,0,-1,0,0"), "line 2: '-1' is not a cell"),
        (str(BITS).replace("1, 0, 0", "1, 2, 0"), "line 1: stray character '2'"),
        (bits(",").replace("1,1,1,0", "1,nan,1,0"), "line 1: 'nan' is not a cell"),
        (str(BITS).replace("1, 0, 0", "1, null, 0"), "line 1: 'null' is not a cell"),
        (json.dumps(ROWS, indent=1).replace('"###.', "###."), "line 4: .*must be plain data"),
        ("1,0," * 600, "line 1: this row is too long"),
        ("".join(f"{x} {y} 1 1 1 1\n" for x in range(1100) for y in range(20)), "too far out"),
        (str(BITS)[:-1], "line 1: this list has no closing bracket"),
        (json.dumps({"maze": BITS, "start": [0, 3]}), "line 1: the start is given in numbers"),
        (f"m = {BITS}\nend = (3, 1)", "line 2: the goal is given in numbers.*--goal X,Y"),
        (f"m = [\n'#' * 9,\n{str(ROWS[1:])[1:]}", "line 2: .*must be plain data"),
        (f"m = [\n[1] * 6,\n{str(BITS[1:])[1:]}", "line 2: .*must be plain data"),
        (f"m = [\n[1, 1, WALL, 0, 1, 1],\n{str(BITS[1:])[1:]}", "line 2: .*must be plain data"),
        ("[[" + "1," * 2000 + "1]]", "too long: the limit"),
        ("[" * 100_000, "too large"),
    ],
    ids=lambda value: value[:30],
)
def test_what_cannot_be_settled_is_refused_with_its_line(text, message):
    with pytest.raises(InputError, match=message):
        parse_maze(text)


def test_a_program_is_never_run(tmp_path):
    witness = tmp_path / "ran"
    assert parse_maze(f"open({str(witness)!r}, 'w')\nm = {ROWS}").layout == MARKED
    assert not witness.exists()
