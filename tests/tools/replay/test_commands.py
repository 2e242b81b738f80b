"""`mazebot logs` and `mazebot replay`."""

import csv
import json
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mazebot.storage import record
from mazebot.storage.drawings import Drawings
from mazebot.storage.store import Store
from mazebot_sim.errors import InputError
from mazebot_sim.mazes import generate, load_maze
from mazebot_tools import cli
from mazebot_tools.commands import logs
from mazebot_tools.replay import read_log
from mazebot_tools.replay.page import render_page
from mazebot_tools.replay.scene import scene_of_log
from support.logs import Files, new_log, puppet_run

GOAL, LOOP = puppet_run(), puppet_run("ring", "left-hand")


@pytest.fixture
def mazebot(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "120")

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["mazebot", *arguments])
        with pytest.raises(SystemExit) as ended:
            cli.main()
        output = capsys.readouterr()
        assert ended.value.code == status, output
        return output

    return run


@pytest.fixture
def robot(monkeypatch):
    files = Files({"run-0001.log": GOAL.log, "run-0002.log": LOOP.log, "profile.json": b"{}"})
    Store(files).save_last_stop("stopped", "The left wheel [is] stuck.")
    monkeypatch.setattr(logs, "connect", nullcontext)
    monkeypatch.setattr(logs, "BoardFiles", lambda link: files)
    return files


def table(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_it_fetches_every_run_and_shows_the_last_stop(mazebot, robot):
    before = dict(robot.contents)
    lines = mazebot("logs").out.splitlines()
    assert lines[1].split() == ["run-0001.log", "flood", "20", "8.0", "s", "goal"]
    assert "loop. It would go round the same lap of 16 moves" in lines[2]
    assert lines[3] == "Last stop: stopped. The left wheel [is] stuck."
    assert Path("logs/run-0002.log").read_bytes() == LOOP.log
    assert robot.contents == before


def test_listing_writes_nothing(mazebot, robot):
    listed = json.loads(mazebot("logs", "--list", "--json").out)
    assert [(run["outcome"], run["file"]) for run in listed["runs"]] == [
        ("goal", None),
        ("loop", None),
    ]
    assert listed["last_stop"]["outcome"] == "stopped"
    assert list(Path().iterdir()) == []


def test_a_new_robot_has_nothing_to_fetch(mazebot, robot):
    robot.contents.clear()
    assert mazebot("logs").out == "The robot has no run logs yet.\n"
    assert "no map" in mazebot("logs", "--map", "found.txt", status=2).err
    assert list(Path().iterdir()) == []


def test_another_robots_log_of_the_same_name_is_never_replaced(mazebot, robot):
    mazebot("logs")
    robot.contents["run-0001.log"] = LOOP.log
    mazebot("logs")
    mazebot("logs")
    kept = {path.name: path.read_bytes() for path in Path("logs").iterdir()}
    assert kept == {"run-0001.log": GOAL.log, "run-0001-2.log": LOOP.log, "run-0002.log": LOOP.log}


def test_a_torn_log_is_named_and_the_rest_are_fetched(mazebot, robot):
    robot.contents["run-0001.log"] = GOAL.log[:500]
    output = mazebot("logs", "--csv")
    assert "run-0001.log is cut short" in output.err and "unreadable" in output.out
    assert sorted(path.name for path in Path("logs").glob("*.csv")) == [
        "run-0002-events.csv",
        "run-0002-samples.csv",
    ]


def test_csv_holds_the_samples_and_the_decisions(mazebot):
    Path("mine.log").write_bytes(GOAL.log)
    mazebot("logs", "mine.log", "--csv")
    samples, events = table("mine-samples.csv"), table("mine-events.csv")
    assert len(samples) == 201
    assert float(samples[10].pop("heading_deg")) == pytest.approx(90, abs=0.02)
    assert samples[10] == {
        "time_s": "0.4",
        "x_mm": "103",
        "y_mm": "304",
        "speed_mm_s": "500",
        "left_duty": "0.5",
        "right_duty": "-0.25",
        "range_front_mm": "120",
    }
    path = [(int(row["x"]), int(row["y"])) for row in events if row["event"] == "moved"]
    assert path == GOAL.result.path[1:]
    assert (events[0]["name"], events[-1]["name"]) == ("search", "goal")


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@A1", "\t=1", ' =A1,"b"\n'])
def test_a_users_text_is_never_a_formula(mazebot, text):
    log, _ = new_log()
    log.phase(text)
    Drawings(log).draw(text, [(-1, -1)])
    Drawings(log).plot(text, -2.5)
    log.end("stopped", text)
    Path("mine.log").write_bytes(log.to_bytes())
    mazebot("logs", "mine.log", "--csv")
    assert [(row["name"], row["value"]) for row in table("mine-events.csv")] == [
        ("'" + text, ""),
        ("'" + text, "(-10,-10)"),
        ("'" + text, "-2.5"),
        ("stopped", "'" + text),
    ]


def test_a_map_of_blocks_comes_back_as_a_maze_file(mazebot, robot):
    Store(robot).save_map(GOAL.result.map)
    assert "not seen" in mazebot("logs", "--list", "--map", "found.txt").err
    assert load_maze("found.txt").layout.blocks == load_maze("mat").layout.blocks - {(3, 1)}


def test_a_map_of_thin_walls_keeps_what_is_unknown(mazebot, robot):
    known = puppet_run(generate(16, style="contest")).result.map
    Store(robot).save_map(known)
    mazebot("logs", "--list", "--map", "found.maze")
    maze = load_maze("found.maze")
    layout = maze.layout
    states = {**dict.fromkeys(layout.unknown, 0), **dict.fromkeys(layout.walls, 2)}
    assert all(states.get(wall, 1) == known.wall(*wall) for wall in layout.inner_walls())
    assert maze.outline.goals == known.outline.goals


def test_replay_writes_a_page_beside_the_log(mazebot):
    Path("mine.log").write_bytes(GOAL.log)
    assert "mine.html" in mazebot("replay", "mine.log").out
    assert "<title>mine ·" in Path("mine.html").read_text("utf-8")


@pytest.mark.parametrize(
    "contents, arguments, message",
    [
        (GOAL.log, "replay missing.log", "missing.log: cannot read it"),
        (GOAL.log, "replay .", "cannot read it"),
        (GOAL.log, "replay a.log -o a.log", "must end in .html"),
        (GOAL.log, "replay a.log -o no/page.html", "there is no folder no"),
        (GOAL.log, "replay a.log -o b.log", "must end in .html"),
        (GOAL.log, "logs --map m.svg", "mazebot maze show"),
        (GOAL.log, "logs a.log --csv -o a.log", "cannot make that folder"),
        (GOAL.log, "logs a.log --map m.txt", "are for a robot"),
        (GOAL.log, "logs --list --csv", "cannot go with"),
        (b"", "replay a.log", "is cut short"),
        (GOAL.log[:-1], "replay a.log", "is cut short"),
        (GOAL.log.replace(b"flood", b"Flood"), "replay a.log", "checksum"),
        (b"S . . #\n. # . G\n. . . .\n", "replay a.log", "was not written by mazebot"),
        (b"".join(record.wrap(record.MAP, [b"{}"])), "logs a.log", "another kind of record"),
        (
            b"".join(record.wrap(record.LOG, [b"{}\n"])),
            "replay a.log",
            "does not follow the format",
        ),
        (bytes(16_000_001), "replay a.log", "too big"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_one_message_and_loses_nothing(mazebot, contents, arguments, message):
    Path("a.log").write_bytes(contents)
    output = mazebot(*arguments.split(), status=2)
    assert message in output.err and output.err.count("\n") == 1
    assert Path("a.log").read_bytes() == contents and len(list(Path().iterdir())) == 1


def test_a_log_from_a_newer_release_asks_for_an_update(monkeypatch):
    with monkeypatch.context() as newer:
        newer.setitem(record.VERSIONS, record.LOG, 3)
        data = new_log()[0].to_bytes()
    with pytest.raises(InputError, match="newer mazebot"):
        read_log(data)


@given(st.integers(0, 1500), st.binary(min_size=1, max_size=4))
def test_a_faulty_writers_log_is_shown_or_refused_but_never_a_traceback(place, noise):
    contents = bytearray(record.unwrap(record.LOG, GOAL.log))
    contents[place : place + len(noise)] = noise
    try:
        log = read_log(b"".join(record.wrap(record.LOG, [contents])))
    except InputError as error:
        assert "does not follow the format" in str(error)
    else:
        assert render_page(scene_of_log(log, "run")).endswith("</html>\n")


def test_a_page_is_made_without_the_terminal_libraries_that_a_browser_lacks():
    hidden = "import sys; sys.modules.update(rich=None, typer=None, PIL=None); "
    subprocess.run([sys.executable, "-c", hidden + "import mazebot_tools.replay"], check=True)
