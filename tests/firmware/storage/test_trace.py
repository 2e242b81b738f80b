"""The trace of the HAL, from the board's pages to the PC's arrays."""

import numpy as np
import pytest

from mazebot.hal import NO_TARGET
from mazebot.storage.runlog import RunLog
from mazebot_sim.mazes import load_maze
from mazebot_sim.profiles.settings import load_changed
from mazebot_tools.diagnosis.recording import Figures, unpack
from mazebot_tools.replay import read_log
from support.logs import Clock, new_log


def stretches_of(log):
    kept = read_log(log.to_bytes())
    return unpack(kept.trace, Figures.of(kept.header.profile, kept.header.calibration))


def ticks(log, clock, count, duty=500, every_ms=10):
    for _ in range(count):
        clock.ms += every_ms
        log.tick(clock.ticks_us(), (clock.ms, -clock.ms), 2.0, (duty, duty))


@pytest.mark.parametrize(("counts_per_turn", "counts_per_ms"), [(358, 4), (4096, 45)])
def test_it_comes_back_in_its_own_units_across_a_long_pause(counts_per_turn, counts_per_ms):
    profile = load_changed("pico-mouse", [f"encoders.counts_per_turn={counts_per_turn}"])
    clock = Clock()
    log = RunLog(clock, load_maze("mat").outline, profile, calibration={"track_mm": 71})
    times = np.cumsum([10] * 150 + [110] + [10] * 20)
    for clock.ms in times.tolist():
        counts = (counts_per_ms * clock.ms, -counts_per_ms * clock.ms)
        log.tick(clock.ticks_us(), counts, None if clock.ms == 20 else -312.5, (1000, -248))
    log.ranged(2, 87)
    log.ranged(2, NO_TARGET)
    log.battery(5.75)
    (kept,) = stretches_of(log)
    assert kept.time_s == pytest.approx(times / 1000, abs=0.001)
    assert kept.counts[:, 1].tolist() == (counts_per_ms * (10 - times)).tolist()
    assert kept.duties[-1] == pytest.approx([1, -0.248])
    assert np.isnan(kept.gyro_dps[1]) and kept.gyro_dps[0] == -312.5
    assert kept.ranges[2].mm.tolist() == [87, NO_TARGET] and kept.battery_volts.tolist() == [5.75]
    assert kept.figures.track_mm == 71


def test_a_long_run_keeps_its_first_moves_and_its_last_however_long_it_then_stands():
    log, clock = new_log()
    ticks(log, clock, 12_000, every_ms=5)
    ticks(log, clock, 3000, duty=0)
    first, last = stretches_of(log)
    assert first.time_s[0] < 0.02 and first.time_s[-1] > 8
    assert last.time_s[0] < 58 and 60.3 < last.time_s[-1] < 60.6
    assert np.diff(last.time_s[:100]) == pytest.approx(0.01, abs=0.001)


def test_time_goes_on_after_a_rest():
    log, clock = new_log()
    for duty, count in ((500, 10), (0, 500), (500, 10)):
        ticks(log, clock, count, duty)
    (kept,) = stretches_of(log)
    assert len(kept.time_s) < 70 and kept.time_s[-1] == pytest.approx(5.2, abs=0.002)
