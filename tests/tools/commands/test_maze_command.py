import json
import re
import sys
from pathlib import Path

import pytest
from PIL import Image

from mazebot.maze.flood import shortest_route
from mazebot_sim.mazes import generate, load_maze, parse_maze
from mazebot_tools.cli import main


@pytest.fixture
def maze_command(monkeypatch, capsys, tmp_path):
    """Runs `mazebot maze ...` in an empty folder, giving its status, output and errors."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["mazebot", "maze", *arguments])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, *capsys.readouterr()

    return run


def test_show_numbers_the_mat(maze_command):
    status, out, _ = maze_command("show", "mat", "--flood")
    assert status == 0
    assert out.splitlines() == [
        "12 13 14  #  0",
        "11  #  #  #  1",
        "10  #  4  3  2",
        " 9  #  5  #  3",
        " 8  7  6  5  4",
        "mat: 5 x 5 cells of 200 mm, blocks; shortest route 8 moves",
    ]


def test_show_needs_no_colour_for_the_route_and_the_islands(maze_command):
    _, out, _ = maze_command("show", "ring", "--route", "--pieces")
    assert out.splitlines()[:5] == ["> > v . .", "^ a v a .", "^ a G a .", "^ a a a .", "S . . . ."]


def test_what_show_prints_into_a_pipe_is_a_maze_file(maze_command):
    maze_command("generate", "--style", "contest", "-o", "new.txt")
    assert parse_maze(maze_command("show", "new.txt")[1]).layout == load_maze("new.txt").layout


def test_show_draws_lines_in_a_terminal(maze_command, monkeypatch, tmp_path):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.delenv("NO_COLOR", raising=False)
    (tmp_path / "u").write_text("o---o---o\n|       |\no   o   o\n| S | G |\no---o---o")
    lines = re.sub("\x1b.*?m", "", maze_command("show", "u", "--route")[1]).splitlines()
    assert lines[:5] == ["┌───────┐", "│ →   ↓ │", "│   ╷   │", "│ S │ G │", "└───┴───┘"]


def test_show_writes_a_picture(maze_command):
    assert maze_command("show", "temple", "--pieces", "--picture", "t.png")[0] == 0
    with Image.open("t.png") as picture:
        assert picture.width > picture.height > 500


def test_info_gives_a_line_of_json_for_each_maze(maze_command):
    status, out, _ = maze_command("info", "mat", "ring", "--json")
    mat, ring = map(json.loads, out.splitlines())
    assert (status, mat["maze"], mat["shortest"], mat["route"][-1]) == (0, "mat", 8, [4, 4])
    assert (mat["left_hand"]["reaches_goal"], ring["left_hand"]["reaches_goal"]) == (True, False)


def test_info_obeys_the_overrides(maze_command):
    marks = ["--start", "(3, 5)", "--facing", "n", "--goal", "14,1", "--goal", "13,1"]
    facts = json.loads(maze_command("info", "temple", "--json", *marks)[1])
    assert (facts["start"], facts["facing"], facts["shortest"]) == ([3, 5], "N", 14)


def test_info_explains_in_words_and_leaves_names_as_text(maze_command, tmp_path):
    (tmp_path / "[bold]x").write_text("S#G")
    out = " ".join(maze_command("info", "ring", "[bold]x")[1].split())
    assert "2: the outer wall, and 1 island, of 7 blocks" in out
    assert "Left hand Never reaches the goal. It follows the outer wall" in out
    assert "[bold]x Size 3 x 1" in out
    assert "Solvable No." in out


def test_unknown_walls_are_not_opened_in_silence(maze_command, tmp_path):
    (tmp_path / "u").write_text("o---o---o\n| S . G |\no---o---o")
    _, out, err = maze_command("info", "u", "--json")
    assert json.loads(out)["shortest"] == 1
    assert err == "u: walls marked as unknown (1) are taken as open.\n"


def test_generate_prints_nothing_but_the_maze(maze_command):
    _, out, err = maze_command("generate", "--size", "9x7", "--blocks", "--seed", "3")
    layout = parse_maze(out).layout
    assert (layout, layout.has_notes, err) == (
        generate(9, 7, blocks=True, seed=3).layout,
        False,
        "",
    )


def test_convert_says_what_it_drops_and_how_to_get_it_back(maze_command):
    status, _, err = maze_command("convert", "garden", "garden.num")
    assert status == 0
    marks = [word for option in re.findall(r"--\w+ \d+,\d+", err) for word in option.split()]
    _, out, _ = maze_command("convert", "garden.num", "--to", "blocks", *marks)
    assert parse_maze(out).layout == load_maze("garden").layout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("info mat nowhere --json", "nowhere: there is no such file"),
        ("info mat --start 1", "--start takes a cell as X,Y"),
        ("info mat --goal 1,1", "mat, line 4: the goal (1, 1) is inside a block"),
        ("show mat --facing X", "the facing must be N, E, S or W"),
        ("show mat --picture m.jpg", "must end in .svg or .png"),
        ("show mat --picture no/m.svg", "there is no folder"),
        ("convert mat no/m.num", "there is no folder no"),
        ("convert mat .", "that is a folder"),
        ("convert mat m.png", "for a picture, use mazebot maze show"),
        ("convert mouse m.maz", "holds 16 x 16 cells"),
        ("generate --size big", "--size is a number of cells"),
        ("generate --size 100000", "from 1 to 1025 cells"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(maze_command, tmp_path, arguments, message):
    status, out, err = maze_command(*arguments.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert not list(tmp_path.iterdir())


def test_the_examples_in_the_manual_work(maze_command, tmp_path):
    page = (Path(__file__).parents[3] / "docs" / "mazes.md").read_text("utf-8")
    examples = re.findall(r"```(\w*)\n(.*?)```", page, re.DOTALL)
    for language, text in examples:
        if language == "python":
            exec(text)
        elif language == "sh":
            for line in text.splitlines():
                if line.startswith("mazebot maze"):
                    assert maze_command(*line.partition("#")[0].split()[2:])[0] == 0, line
        elif not text.startswith("mazebot:"):
            assert shortest_route(parse_maze(text).map)
    assert {"temple.svg", "new.num"} <= {path.name for path in tmp_path.iterdir()}


@pytest.mark.parametrize("command", ["sim", "solve", "deploy --maze", "virtual", "maze info"])
def test_every_command_that_takes_a_maze_reads_it_by_the_same_flags(command, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["mazebot", *command.split(), "mat", "--cell-mm", "3"])
    with pytest.raises(SystemExit, match="2"):
        main()
    assert "--cell-mm is a number of millimetres" in capsys.readouterr().err


def test_convert_takes_its_file_after_o_and_reads_by_the_flags(maze_command):
    Path("two.txt").write_text("S.\n.G\n\nSTG\n...\n")
    assert maze_command("convert", "two.txt", "--index", "2", "--walls", "T", "-o", "one")[0] == 0
    assert Path("one").read_text() == "S # G\n. . .\n"
    assert maze_command("convert", "mat", "one", "-o", "other")[0] == 2


def test_a_picture_is_shown_as_it_was_read(maze_command):
    Image.frombytes("L", (3, 3), b"\0\xff\0" * 3).resize((30, 30), 0).save("lane.png")
    status, _, err = maze_command("info", "lane.png")
    assert status == 0 and "read as 3 x 3" in err and err.endswith("# S #\n# . #\n# G #\n")


def test_a_maze_too_large_for_a_robot_is_still_solved(maze_command, monkeypatch, capsys):
    Path("long.txt").write_text("S" + "." * 510 + "G")
    assert "511 moves" in maze_command("info", "long.txt")[1]
    for command, status in (("solve", 0), ("sim", 2)):
        monkeypatch.setattr(sys, "argv", ["mazebot", command, "long.txt"])
        with pytest.raises(SystemExit, match=str(status)):
            main()
    assert "too large for a robot" in capsys.readouterr().err
