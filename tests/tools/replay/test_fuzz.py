"""Any bytes give a log or an InputError, and what the firmware writes reads back the same."""

import json
from contextlib import suppress

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from mazebot.storage import record, runlog
from mazebot.storage.drawings import Drawings
from mazebot_sim import parse_maze
from mazebot_sim.errors import InputError
from mazebot_tools.replay import read_log
from mazebot_tools.replay.export import write_csv
from mazebot_tools.replay.page import render_page
from mazebot_tools.replay.scene import scene_of_log
from support.logs import new_log, puppet_run


def with_everything(log):
    Drawings(log).draw("words", [(1, 2)], "red", "text", 3, ["a"])
    Drawings(log).plot("chart", 1)
    log.known_map(parse_maze(". . .\nS # G").map)
    log.leave_out("notes", 0)


LOG = puppet_run(parse_maze(". . .\nS # G"), before=with_everything).log
HEADER, BODY = bytes(record.unwrap(record.LOG, LOG)).split(b"\n", 1)
ODD = [None, True, -1, 0, 0.5, 1e-300, 2**31, 10**30, 10**400, 1e308, float("nan")]
ODD += ["", "\ud800", "fast run", [], [[]], [[9, 9]], {}]


def places_in(value):
    keys = value if isinstance(value, dict) else range(len(value))
    for key in keys:
        yield [key]
        if isinstance(value[key], dict | list):
            yield from ([key, *rest] for rest in places_in(value[key]))


def shown_or_refused(data, folder):
    with suppress(InputError):
        log = read_log(data)
        write_csv(log, folder / "run")
        assert render_page(scene_of_log(log, "run")).endswith("</html>\n")


def wrapped(header, body):
    return b"".join(record.wrap(record.LOG, [header, b"\n", body]))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("tables")


@given(st.binary(max_size=40), st.integers(0, len(LOG)))
def test_any_bytes_after_any_part_of_a_log(folder, noise, length):
    shown_or_refused(LOG[:length] + noise, folder)


@settings(max_examples=150)
@example(["end_ms"], 10**400)
@example(["outline", "goals", 0, 0], 0.5)
@example(["profile", "body", "width_mm"], 1e308)
@given(st.sampled_from(list(places_in(json.loads(HEADER)))), st.sampled_from(ODD))
def test_any_value_anywhere_in_the_header(folder, place, value):
    part = header = json.loads(HEADER)
    for key in place[:-1]:
        part = part[key]
    part[place[-1]] = value
    shown_or_refused(wrapped(json.dumps(header).encode(), BODY), folder)


@given(st.dictionaries(st.integers(0, len(BODY) - 1), st.integers(0, 255), max_size=12))
def test_any_bytes_among_the_events_and_samples(folder, changes):
    body = bytes(changes.get(index, byte) for index, byte in enumerate(BODY))
    shown_or_refused(wrapped(HEADER, body), folder)


@settings(max_examples=40)
@given(
    st.lists(
        st.tuples(
            st.integers(4, 9000).map(lambda ticks: 10 * ticks),
            st.tuples(st.integers(0, 4), st.integers(0, 4)),
            st.text(max_size=40),
            st.floats(-1e6, 1e6, width=32),
            st.integers(-2000, 2000),
        ),
        max_size=12,
    )
)
def test_what_is_written_reads_back(entries):
    log, clock = new_log(size=40_000)
    times_s = []
    for gap_ms, cell, text, value, number in entries:
        clock.ms += gap_ms
        times_s.append(clock.ms / 1000)
        log.moved(cell, number % 4)
        log.sample(number, -number, 0, number, [abs(number)], 0, 0)
        Drawings(log).draw("note", [(len(times_s), number / 10)], text, "text", None, [text])
        Drawings(log).plot("value", value)

    back = read_log(log.to_bytes())
    moves, notes = ([e for e in back.events if e.kind == k] for k in (runlog.MOVED, runlog.DRAW))
    rows = zip(
        entries, times_s, moves, notes, back.samples, back.plots.get("value", []), strict=True
    )
    for (_, cell, text, value, number), time_s, move, note, sample, point in rows:
        assert (move.time_s, move.cell, move.direction) == (time_s, cell, number % 4)
        assert (note.layer.colour, note.layer.texts) == (text, [text])
        assert note.layer.points_mm[0][1] == number
        assert sample == (time_s, number, -number, 0, number, 0, 0, (abs(number),))
        assert point == (time_s, pytest.approx(value, rel=1e-6, abs=0))
