import itertools
import json
import os
import struct
import subprocess
import zlib
from pathlib import Path

import pytest

import mazebot
from mazebot.storage import record
from mazebot.storage.store import LOGS_KEPT, Store, log_names
from mazebot_sim.mazes import generate, load_maze
from mazebot_sim.profiles import load_profile
from support.logs import Files, PowerCut, new_log

OLD, NEW, NEWEST = {"track_mm": 76.5}, {"track_mm": 80.25, "lag_s": 0.1}, {"gyro_scale": 1.5}


def opened(files):
    reports = []
    return Store(files, reports.append), reports


def holding(calibration):
    files = Files()
    Store(files).save_calibration(calibration)
    return files.contents


def every_cut(contents, action):
    """The files as they are after a power cut at each step of the action."""
    for steps in itertools.count():
        files = Files(contents, cut_after=steps)
        try:
            action(opened(files)[0])
        except PowerCut:
            yield files.contents
        else:
            return


def loaded_quietly(contents):
    store, reports = opened(Files(contents))
    calibration = store.calibration()
    assert reports == []
    return calibration


def test_a_new_robot_has_nothing_stored():
    store, reports = opened(Files())
    assert (store.calibration(), store.map(), store.last_stop(), reports) == (None, None, None, [])


@pytest.mark.parametrize("maze", [load_maze("mat"), generate(16, style="contest")])
def test_everything_comes_back_as_it_was_saved(maze):
    files = Files()
    store = Store(files)
    assert store.save_calibration(NEW)
    assert store.save_map(maze.map)
    assert store.save_last_stop("stopped", "Das Rad dreht nicht.\n→ prüfen")

    later = Store(files)
    assert later.calibration() == NEW
    assert (later.map().outline, later.map().walls) == (maze.outline, maze.map.walls)
    assert later.last_stop() == {"outcome": "stopped", "reason": "Das Rad dreht nicht.\n→ prüfen"}
    assert files.names() == ["calibration.dat", "last-stop.dat", "map.dat"]

    assert later.clear_map() and later.clear_calibration() and later.clear_map()
    assert files.names() == ["last-stop.dat"]


@pytest.mark.parametrize("before", [None, OLD])
def test_a_cut_at_any_byte_leaves_the_old_or_the_new(before):
    cuts = every_cut(holding(before) if before else {}, lambda store: store.save_calibration(NEW))
    found = [loaded_quietly(contents) for contents in cuts]
    assert [value for value, _ in itertools.groupby(found)] == [before, NEW]


def test_a_second_cut_after_any_first_cut_loses_nothing():
    for first in every_cut(holding(OLD), lambda store: store.save_calibration(NEW)):
        survivor = loaded_quietly(first)
        for second in every_cut(first, lambda store: store.save_calibration(NEWEST)):
            assert loaded_quietly(second) in (survivor, NEWEST)


def test_a_cut_while_clearing_never_brings_back_something_else():
    for first in every_cut(holding(OLD), lambda store: store.save_calibration(NEW)):
        survivor = loaded_quietly(first)
        for second in every_cut(first, Store.clear_calibration):
            assert loaded_quietly(second) == survivor


def damaged_copies(whole):
    yield from (whole[:length] for length in range(len(whole)))
    for bit in range(8 * len(whole)):
        flipped = bytearray(whole)
        flipped[bit // 8] ^= 1 << bit % 8
        yield bytes(flipped)
    yield whole + b"\n"
    yield b"".join(record.wrap(record.LAST_STOP, [b"{}"]))


def test_a_damaged_file_is_reported_once_and_set_aside():
    for damaged in damaged_copies(holding(NEW)["calibration.dat"]):
        files = Files({"calibration.dat": damaged, "calibration.dat.bad": b"older damage"})
        store, reports = opened(files)
        assert store.calibration() is None and store.calibration() is None
        assert files.contents == {"calibration.dat.bad": damaged}
        assert len(reports) == 1 and "set aside as calibration.dat.bad" in reports[0]


def test_a_file_from_a_newer_release_is_reported_and_left_alone():
    body = struct.pack("<3s3sHI", b"MZB", b"CAL", 2, 3) + b"new"
    contents = {"calibration.dat": body + struct.pack("<I", zlib.crc32(body))}
    files = Files(contents)
    store, reports = opened(files)
    assert store.calibration() is None
    assert not store.save_calibration(NEW)
    assert not store.clear_calibration()
    assert files.contents == contents
    assert len(reports) == 3 and all("newer mazebot" in report for report in reports)


def test_a_whole_file_that_makes_no_sense_is_reported():
    store, reports = opened(Files({"map.dat": b"".join(record.wrap(record.MAP, [b"{}\n"]))}))
    assert store.map() is None and "map.dat could not be read" in reports[0]


def test_a_full_flash_loses_nothing():
    verdicts = set()
    for room in range(len(holding(OLD)["calibration.dat"]), 120):
        files = Files(holding(OLD), room=room)
        store, reports = opened(files)
        saved = store.save_calibration(NEW)
        verdicts.add(saved)
        assert saved or "flash full" in reports[0]
        survivor = loaded_quietly(files.contents)
        assert survivor == NEW if saved else survivor in (OLD, NEW)
        store.save_calibration({"far too long": "x" * 200})
        assert loaded_quietly(files.contents) == survivor
    assert verdicts == {False, True}


def test_the_last_few_logs_are_kept_in_order():
    files = Files({"run-9997.log": b"", "run-x.log": b"", "notes.txt": b""})
    for _ in range(8):
        assert Store(files).save_log(new_log()[0])
    assert log_names(files.names()) == [f"run-{n}.log" for n in range(10006 - LOGS_KEPT, 10006)]
    assert {"run-x.log", "notes.txt"} < set(files.names())


def test_saving_a_log_again_replaces_its_earlier_copy():
    files, (log, clock) = Files(), new_log()
    Store(files).save_log(log)
    clock.ms += 500
    log.moved((0, 1), 0)
    Store(files).save_log(log)
    assert files.contents == {"run-0002.log": log.to_bytes()}


def test_a_cut_or_a_full_flash_harms_no_earlier_log():
    before = {f"run-000{n}.log": b"log" for n in range(1, LOGS_KEPT + 1)}
    log = new_log()[0]
    for after in every_cut(before, lambda store: store.save_log(log)):
        assert before.items() <= after.items()

    full = Files(before, room=100)
    store, reports = opened(full)
    assert not store.save_log(log)
    assert full.contents == before and "run-0006.log could not be saved" in reports[0]


@pytest.mark.parametrize("filesystem", ["VfsLfs2", "VfsFat"])
def test_power_cuts_on_micropythons_own_filesystems(micropython, filesystem):
    done = subprocess.run(
        [micropython, "-X", "heapsize=8M", Path(__file__).with_name("power_cuts.py"), filesystem],
        env=os.environ | {"MICROPYPATH": str(Path(mazebot.__file__).parents[1])},
        capture_output=True,
        text=True,
    )
    assert done.stdout.split() == ["old", "new", "full"], done.stdout + done.stderr


@pytest.mark.parametrize(
    ("board", "settings", "kept"),
    [
        ("pico", {"limits": {"top_mm_s": 300.0}, "i2c": {"sda_pin": 0}}, True),
        ("pico", {"motors": {"left": {"pins": [12, 13], "reversed": False}}}, True),
        ("pico", {"body": {"of_a_later_release": 1.0}}, True),
        ("pico", {"calibration": NEW}, True),
        ("pico", {"calibration": OLD}, False),
        ("pico", {"encoders": {"counts_per_turn": 600.0}}, False),
        ("pico", {"motors": {"left": {"pins": [2, 3], "reversed": True}}}, False),
        ("esp32", {}, False),
        ("pico-mouse", {}, False),
    ],
)
def test_a_calibration_holds_only_for_the_figures_that_it_was_made_with(board, settings, kept):
    files = Files({"profile.json": json.dumps(load_profile("pico")).encode()})
    files.contents["calibration.dat.old"] = b"an earlier one"
    store, reports = opened(files)
    store.save_calibration(NEW)
    made, profile = files.contents["calibration.dat"], load_profile(board)
    for table, values in settings.items():
        profile[table] = (profile[table] or {}) | values
    files.contents["profile.json"] = json.dumps(profile).encode()
    assert store.calibration() == store.calibration() == (NEW if kept else None)
    assert len(reports) == (not kept)
    assert files.contents["calibration.dat" if kept else "calibration.dat.old1"] == made
