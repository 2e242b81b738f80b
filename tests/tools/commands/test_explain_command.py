"""`mazebot explain`, on the logs that a board would store."""

import json
from pathlib import Path

import pytest
from scipy.linalg import cho_factor
from threadpoolctl import threadpool_info, threadpool_limits

from mazebot.storage import record
from mazebot.storage.runlog import RunLog
from mazebot_sim import simulate
from mazebot_sim.levels.flash import Flash
from mazebot_sim.levels.hal import SimulatedHardware
from mazebot_sim.mazes import load_maze, parse_maze
from mazebot_sim.profiles import load_profile
from mazebot_sim.profiles.settings import load_changed
from mazebot_sim.world import World
from mazebot_sim.world.processor import Processor
from mazebot_sim.world.recipes import load_world
from mazebot_tools.bench.explain import CELL_MM, Mistake, drive
from mazebot_tools.diagnosis.explain import explain
from mazebot_tools.replay import read_log
from support.logs import new_log
from support.virtual import mazebot

OLD_LOG = Path(__file__).parents[2] / "release" / "recorded" / "robot" / "run-0001.log"


def log_of(folder, board, *settings, maze="mat", seed=0):
    """The robot is the built-in one, and its profile has those settings."""
    maze = load_maze(maze)
    told = Mistake(load_changed(board, settings), maze.outline)
    (folder / "run.log").write_bytes(drive(maze, load_profile(board), told, "typical", seed)[0])
    return folder / "run.log"


def causes_in(capsys, *words):
    status = mazebot("explain", *words, "--json")
    causes = json.loads(capsys.readouterr().out)["causes"]
    assert status == (1 if causes else 0)
    return causes


def test_a_sound_run_has_no_cause(tmp_path, capsys):
    assert causes_in(capsys, log_of(tmp_path, "pico"), "--maze", "mat") == []


def test_the_fit_keeps_to_one_thread_so_that_a_busy_computer_does_not_stall_it(
    tmp_path, capsys, monkeypatch
):
    threads = set()

    def factor(*args, **options):
        threads.update(pool["num_threads"] for pool in threadpool_info())
        return cho_factor(*args, **options)

    monkeypatch.setattr("mazebot_tools.diagnosis.smoothing.cho_factor", factor)
    with threadpool_limits(2):
        causes_in(capsys, log_of(tmp_path, "pico", "body.wheel_diameter_mm=40"))
    assert threads == {1}


REST, APPROACH, SPIN = (40, 0, 0), (130, 200, 200), (250, -220, 220)  # ticks, and duties


def scripted_log(board, moves, *settings):
    """A log that owes nothing to how the firmware drives. There is a wall ahead."""
    maze, told = parse_maze("# #\n. G\nS #"), load_changed(board, settings)
    processor = Processor(World(maze, load_profile(board), "typical"))
    hardware = SimulatedHardware(processor, Flash(processor))
    (sensor,), gyro, clock = hardware.start_ranges(), hardware.start_gyro(), hardware.clock
    assert gyro
    log = RunLog(clock, maze.outline, told)
    for ticks, *duties in moves:
        for _ in range(ticks):
            began_us = clock.ticks_us()
            for motor, duty in zip(hardware.motors, duties, strict=True):
                motor.drive(duty / 1000)
            counts = [encoder.count() for encoder in hardware.encoders]
            log.tick(began_us, counts, gyro.rate_dps(), duties)
            if (mm := sensor.poll()) is not None:
                log.ranged(0, mm)
            clock.sleep_us(10_000 - clock.ticks_diff(clock.ticks_us(), began_us))
    log.end("goal")
    return log.to_bytes()


@pytest.mark.parametrize(
    ("setting", "told", "truth", "scale"),
    [("body.wheel_diameter_mm", 43, 32, "wheel_scale"), ("body.track_mm", 58, 76, "track_scale")],
)
def test_a_wrong_figure_is_measured_and_the_twin_has_it(
    tmp_path, capsys, setting, told, truth, scale
):
    log, twin = tmp_path / "run.log", tmp_path / "twin.toml"
    log.write_bytes(scripted_log("esp32", (REST, APPROACH, REST, SPIN, REST), f"{setting}={told}"))
    causes = causes_in(capsys, log, "--twin", twin)
    assert (causes[0]["setting"], causes[0]["value"]) == (setting, pytest.approx(truth, rel=0.05))
    assert load_world(twin).spans[scale][0] == pytest.approx(truth / told, rel=0.05)
    for cause in causes:
        load_changed("esp32", [f"{cause['setting']}={cause['value']}"])


@pytest.mark.parametrize(
    ("setting", "told", "truth"),
    [("body.track_mm", 58, 76), ("body.wheel_diameter_mm", 42, 32)],
)
def test_a_turn_alone_names_the_track_and_the_wheels_and_is_sure_of_neither(setting, told, truth):
    log = scripted_log("esp32", (REST, SPIN, REST), f"{setting}={told}")
    causes = explain(read_log(log)).causes
    assert (causes[0].setting, causes[0].value) == (setting, pytest.approx(truth, rel=0.05))
    assert {"track", "wheel-size"} <= {cause.name for cause in causes}
    assert causes[0].chance < 0.9
    assert "measure both" in causes[0].advice


def test_a_sensor_that_looks_elsewhere_is_named_in_words(tmp_path, capsys):
    log = log_of(tmp_path, "pico-mouse", "range.left.angle_deg=90", maze="garden")
    first = causes_in(capsys, log)[0]
    assert (first["setting"], first["value"]) == ("range.left.angle_deg", pytest.approx(45, abs=6))
    assert mazebot("explain", log) == 1
    assert "The left sensor looks along" in capsys.readouterr().out


def test_side_sensors_that_are_both_turned_are_both_named(tmp_path, capsys):
    turned = "range.left.angle_deg=90", "range.right.angle_deg=-90"
    logs = (log_of(tmp_path, "pico-mouse", *turned, maze="temple", seed=n) for n in range(9))
    # One that stops in its first twitch has seen too little.
    log = next(log for log in logs if read_log(log.read_bytes()).samples[-1].time_s > 2)
    causes = causes_in(capsys, log)
    assert {cause["setting"]: cause["value"] for cause in causes[:2]} == {
        "range.left.angle_deg": pytest.approx(45, abs=5),
        "range.right.angle_deg": pytest.approx(-45, abs=5),
    }


@pytest.mark.parametrize(
    ("board", "setting", "told", "truth"),
    [
        ("maker-pi", "body.wheel_diameter_mm", 42, 32),
        ("pico", "body.track_mm", 56, 76),
        ("xrp", "body.wheel_diameter_mm", 46, 60),
    ],
)
def test_a_wrong_figure_is_found_without_a_gyro_or_with_only_a_sonar(board, setting, told, truth):
    maze = load_maze("mat", cell_mm=CELL_MM.get(board))
    mistake = Mistake(load_changed(board, [f"{setting}={told}"]), maze.outline)
    first = explain(read_log(drive(maze, load_profile(board), mistake, "home", 0)[0])).causes[0]
    assert (first.setting, first.value) == (setting, pytest.approx(truth, rel=0.07))


@pytest.mark.parametrize(
    ("fault", "name"),
    [
        *[(fault, fault) for fault in ("wheel-stall", "encoder-dead", "battery-low")],
        *[(fault, fault) for fault in ("encoder-reversed", "motors-swapped", "gyro-reversed")],
        ("brown-out", "reset"),
    ],
)
def test_a_fault_is_among_the_first_two_causes(fault, name):
    run = simulate("mat", board="esp32", faults=[fault])
    header, body = record.unwrap(record.LOG, run.log).split(b"\n", 1)
    header = json.loads(header)
    header["phases"][-1] |= {"outcome": run.outcome, "reason": run.reason}  # as the PC adds it
    data = b"".join(record.wrap(record.LOG, [json.dumps(header).encode(), b"\n", body]))
    assert name in [cause.name for cause in explain(read_log(data)).causes[:2]]


def test_a_wrong_start_is_found_and_the_replay_shows_it_on_the_true_maze(tmp_path, capsys):
    log = tmp_path / "run.log"
    log.write_bytes(simulate("temple", board="pico-mouse", world={"facing": "S"}).log)
    assert "wrong-start" in [cause["name"] for cause in causes_in(capsys, log, "--maze", "temple")]
    assert mazebot("replay", log, "--maze", "temple") == 0
    page = log.with_suffix(".html").read_text("utf-8")
    assert '"maze":{"walls"' in page and "wrong-start" in page


def test_an_old_a_damaged_and_a_short_log_each_get_one_line(tmp_path, capsys):
    short = new_log()[0].to_bytes()
    header, body = record.unwrap(record.LOG, short).split(b"\n", 1)
    odd = [header.replace(b'"lag_s": 0.15', b'"lag_s": "x"'), b"\n", body]
    logs = {"older mazebot": OLD_LOG.read_bytes(), "too short": short, "cut short": short[:-9]}
    logs["does not follow"] = b"".join(record.wrap(record.LOG, odd))
    for words, data in logs.items():
        (tmp_path / "run.log").write_bytes(data)
        assert mazebot("explain", tmp_path / "run.log") == 2
        (line,) = capsys.readouterr().err.splitlines()
        assert words in line


def test_the_twin_does_not_replace_a_profile(tmp_path, capsys):
    (tmp_path / "mine.toml").write_text('name = "mine"\n')
    assert mazebot("explain", OLD_LOG, "--twin", tmp_path / "mine.toml") == 2
    assert "--force" in capsys.readouterr().err
