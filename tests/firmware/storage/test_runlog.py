import os
import subprocess
from itertools import pairwise
from math import inf, nan, pi
from pathlib import Path

import pytest

import mazebot
from mazebot.maze.map import OPEN, WALL, Map
from mazebot.maze.outline import Outline
from mazebot.storage import runlog
from mazebot.storage.drawings import Drawings
from mazebot.storage.logbuffer import Slots
from mazebot_sim.mazes import generate, load_maze
from mazebot_tools.replay import read_log
from support.logs import new_log, puppet_run

CONTEST = generate(16, style="contest")


def drive(log, clock, seconds, sensors=1, each_tick=None):
    for _ in range(round(seconds * 100)):
        clock.ms += 10
        if log.due():
            log.sample(clock.ms // 100 % 2000, 0, 0, 0, [0] * sensors, 0, 0)
        if each_tick:
            each_tick()


def gaps(times):
    return [later - earlier for earlier, later in pairwise(times)]


def of_kind(log, kind):
    return [event for event in log.events if event.kind == kind]


def test_a_sample_comes_back_in_its_own_units():
    log, clock = new_log(board="pico-mouse")
    clock.ms = 1240
    log.sample(-12.4, 870.6, 4.5 * pi + 2 * pi, -350.2, [55, -1, 8190], 0.333, -1.0, age_ms=6)
    (sample,) = read_log(log.to_bytes()).samples
    assert sample[:3] == (1.234, -12, 871)
    assert sample.heading_rad == pytest.approx(pi / 2, abs=2e-4)
    assert sample[4:] == (-350, 0.33, -1.0, (55, None, 8190))


def test_events_keep_their_order_and_their_times_across_long_waits():
    log, clock = new_log()
    known = load_maze("mat").map
    log.known_map(known)
    clock.ms = 2550
    log.sensed((4, 3), 3, WALL)
    log.wall((4, 3), 2, OPEN)
    clock.ms = 5110
    log.moved((4, 2), 2)
    log.mark((4, 2), 0, 2)
    clock.ms = 3_600_000
    log.targets([(1, 2), (3, 4)])
    log.route([(0, 0), (0, 1)])

    given, *decisions, targets, route = read_log(log.to_bytes()).events
    assert given.map.walls == known.walls
    assert [(e.time_s, e.kind, e.cell, e.direction, e.value) for e in decisions] == [
        (2.55, runlog.SENSED, (4, 3), 3, WALL),
        (2.55, runlog.WALL, (4, 3), 2, OPEN),
        (5.11, runlog.MOVED, (4, 2), 2, 0),
        (5.11, runlog.MARK, (4, 2), 0, 2),
    ]
    assert (targets.time_s, targets.cells) == (3600, [(1, 2), (3, 4)])
    assert (route.kind, route.cells) == (runlog.ROUTE, [(0, 0), (0, 1)])


@pytest.mark.parametrize("seconds", [20, 33, 100, 700])
def test_a_long_run_thins_evenly_and_wastes_no_room(seconds):
    log, clock = new_log()
    drive(log, clock, seconds)
    data = log.to_bytes()
    times = [sample.time_s for sample in read_log(data).samples]
    assert len(data) < runlog.BOARD_BYTES
    assert len(times) >= 140
    assert times[0] == 0.01 and seconds - times[-1] <= max(gaps(times))
    assert max(gaps(times)) <= 2.01 * min(gaps(times)[1:-1])


def test_a_sample_is_written_at_once_however_full_the_buffer():
    """The control loop cannot wait while a whole buffer is thinned."""
    slots = Slots(100, 16)
    for number in range(1, 5000):
        before = bytes(slots._data)
        slots.add(number.to_bytes(16), (number & -number).bit_length())
        after = bytes(slots._data)
        assert sum(before[at : at + 16] != after[at : at + 16] for at in range(0, 1600, 16)) <= 1


def test_the_worst_contest_search_keeps_every_decision():
    """520 moves, and every one of the 480 inner walls both sensed and mapped."""
    log, clock = new_log(CONTEST, "pico-mouse")
    log.phase(runlog.SEARCH)
    for move in range(520):
        log.moved((move % 16, move // 40), 0)
        if move < 480:
            log.sensed((move % 16, move // 40), 1, WALL)
            log.wall((move % 16, move // 40), 1, WALL)
        log.targets([(move % 16, y) for y in range(8)])
        drive(log, clock, 0.45, sensors=3)
    log.phase(runlog.FAST_RUN)
    route = [(step % 16, step // 16) for step in range(252)]
    log.route(route)
    for cell in route[1:]:
        log.moved(cell, 0)
        drive(log, clock, 0.2, sensors=3)

    kept = read_log(log.to_bytes())
    counts = [len(of_kind(kept, kind)) for kind in (runlog.MOVED, runlog.SENSED, runlog.WALL)]
    assert counts == [520 + 251, 480, 480]
    assert of_kind(kept, runlog.ROUTE)[-1].cells == route
    assert of_kind(kept, runlog.TARGETS)[-1].cells[0] == (519 % 16, 0)
    assert len(kept.samples) > 64


def test_past_the_limit_it_keeps_the_first_decisions_and_the_ending_and_says_so():
    log, clock = new_log()
    for move in range(4000):
        log.moved((move % 5, 0), 1)
        drive(log, clock, 0.1)
    log.end("stopped", "The button was pressed.")
    kept = read_log(log.to_bytes())
    moves = len(kept.events)
    assert 2000 < moves < 4000
    assert [event.cell[0] for event in kept.events] == [move % 5 for move in range(moves)]
    assert kept.omissions() == [
        f"From {moves / 10:.1f} s, the log had no room for more moves and walls "
        f"({4000 - moves} left out)."
    ]
    assert kept.ending.reason == "The button was pressed."
    assert len(kept.samples) >= 64 and kept.samples[-1].time_s > 390


def test_a_fast_run_keeps_more_samples_than_the_search():
    log, clock = new_log()
    log.phase(runlog.SEARCH)
    drive(log, clock, 200)
    log.phase(runlog.FAST_RUN)
    drive(log, clock, 20)
    times = [sample.time_s for sample in read_log(log.to_bytes()).samples]
    assert sum(time > 200 for time in times) / 20 > 2 * sum(time < 200 for time in times) / 200


def test_a_busy_chart_thins_and_a_quiet_one_does_not():
    log, clock = new_log()
    sketch = Drawings(log)

    def plot():
        sketch.plot("busy", clock.ms)
        if clock.ms % 5000 == 0:
            sketch.plot("quiet", clock.ms / 1000)

    drive(log, clock, 120, each_tick=plot)
    plots = read_log(log.to_bytes()).plots
    assert plots["quiet"] == [(time, time) for time in range(5, 121, 5)]
    assert 40 < len(plots["busy"]) < 100 and max(gaps(time for time, _ in plots["busy"])) < 2.6


def test_drawing_on_every_tick_keeps_the_last_picture_and_every_decision():
    log, clock = new_log()
    sketch = Drawings(log)
    for tick in range(1800):
        clock.ms += 10
        sketch.draw("trail", [(tick / 10, -2.5)] * 30, "red", "squares", 4)
        log.moved((0, 0), 0)
    kept = read_log(log.to_bytes())
    last = of_kind(kept, runlog.DRAW)[-1]
    assert len(of_kind(kept, runlog.MOVED)) == 1800
    assert last.time_s == 18
    assert last.layer.model_dump(exclude_defaults=True) == {
        "name": "trail",
        "colour": "red",
        "style": "squares",
        "size_mm": 40,
        "points_mm": [(1799, -25)] * 30,
    }


def test_too_many_layers_charts_points_and_phases_are_counted_and_the_size_stays_bounded():
    log, _ = new_log()
    sketch = Drawings(log)
    for number in range(100):
        sketch.draw(f"layer {number}", [(1, 1)] * 1000)
        sketch.plot(f"chart {number}", 1)
        log.phase(f"phase {number}")
    data = log.to_bytes()
    kept = read_log(data)
    assert set(kept.header.left_out) == {"layers", "points", "charts", "phases"}
    assert kept.header.phases[-1].name == "phase 99"
    assert len(data) < 2 * runlog.BOARD_BYTES


@pytest.mark.parametrize("bad", [nan, inf])
def test_a_pose_that_is_not_a_number_does_not_stop_the_run(bad):
    log, _ = new_log()
    log.sample(bad, 0, 0, 0, [0], 0, 0)
    Drawings(log).plot("chart", nan)
    kept = read_log(log.to_bytes())
    assert kept.samples == [] and kept.plots == {"chart": []}
    assert "not a number" in kept.omissions()[0]


def test_a_map_too_big_to_log_is_left_out():
    log, _ = new_log(size=400_000)
    log.known_map(Map(Outline(256, 256, (0, 0), 0, [(1, 1)])))
    assert "notes" in read_log(log.to_bytes()).header.left_out


def test_a_timer_may_log_in_the_middle_of_a_write():
    log, clock = new_log()
    read_ticks, interrupts = clock.ticks_ms, [(1, 1)]

    def interrupted():
        if interrupts:
            log.sensed(interrupts.pop(), 0, WALL)
        return read_ticks()

    clock.ticks_ms = interrupted
    log.moved((2, 2), 1)
    assert [event.cell for event in read_log(log.to_bytes()).events] == [(2, 2), (1, 1)]


def test_the_log_holds_the_solvers_whole_path():
    run = puppet_run("temple", "tremaux")
    moves = of_kind(read_log(run.log), runlog.MOVED)
    assert [event.cell for event in moves] == run.result.path[1:]


BOTH_PYTHONS = """
from mazebot.storage.drawings import Drawings
from mazebot.maze.outline import Outline
from mazebot.storage.runlog import RunLog
class Clock:
    ms = 0
    def ticks_ms(self): return self.ms
    def ticks_us(self): return self.ms * 1000
    def ticks_diff(self, later, earlier): return later - earlier
mount = {"name": "vorn", "chip": "vl53l0x", "forward_mm": 35, "left_mm": 0, "angle_deg": 0}
body = {"diameter_mm": 90, "wheel_diameter_mm": 32, "track_mm": 76}
clock = Clock()
profile = {"name": "Mäuschen", "body": body, "range": [mount], "gyro": {"chip": "mpu6050"}}
profile["encoders"] = {"counts_per_turn": 358}
log = RunLog(clock, Outline(5, 5, (0, 0), 0, [(4, 4)]), profile, "flood")
sketch = Drawings(log)
for tick in range(9000):
    clock.ms += 10
    log.tick(clock.ticks_us(), (tick * 9, -tick), tick % 64 / 4, (1000, -1000))
    log.ranged(0, tick % 5000 - 1)
    log.battery(5.5)
    if log.due():
        log.sample(tick / 8 - 20.1, 5.25, -tick / 64, -3.5, [tick % 300 - 1], 0.25, -0.75)
    if tick % 300 == 0:
        log.moved((1, 2), 3)
        sketch.plot("Höhe", tick / 4)
        sketch.draw("Weg\\n", [(1.5, tick / 100)])
log.end("stopped", "Zu spät")
print(log.to_bytes().hex())
"""


def test_micropython_writes_the_same_log(micropython, capsys):
    exec(BOTH_PYTHONS, {})
    done = subprocess.run(
        [micropython, "-c", BOTH_PYTHONS],
        env=os.environ | {"MICROPYPATH": str(Path(mazebot.__file__).parents[1])},
        capture_output=True,
        text=True,
        check=True,
    )
    assert read_log(bytes.fromhex(done.stdout)) == read_log(bytes.fromhex(capsys.readouterr().out))
