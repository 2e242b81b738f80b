"""The benchmark is only as good as the probe, so hold it against the board's own figures."""

import ast

import pytest

from mazebot_sim.levels.chip.probe import STACK_LIMIT_BYTES, Probe
from mazebot_sim.levels.chip.setup import prepare
from support.chip import uf2_block

WORK = """
import gc, time

class Part:
    def plain(self):
        return [self.quick(index) * 0.5 for index in range(1500)]

    @micropython.viper
    def quick(self, number: int) -> int:
        return number

began = time.ticks_us()
kept = Part().plain()
took_us = time.ticks_diff(time.ticks_us(), began)
gc.collect()
print((took_us, gc.mem_alloc()))
"""
OVERFLOW = """
def deeper():
    deeper()
try:
    deeper()
except RuntimeError:
    pass
"""


def test_the_probe_agrees_with_the_board_on_time_and_heap(switch_on):
    pico = switch_on(bare=True)
    probe = Probe(pico)
    took_us, live_bytes = ast.literal_eval(pico.mpremote("exec", WORK))
    probe.stop()
    (call,) = probe.calls("__main__.Part.plain")
    assert call.seconds * 1e6 == pytest.approx(took_us, rel=0.01)
    assert len(probe.calls("__main__.Part.quick")) == 1500
    assert probe.collections[-1].live_bytes == pytest.approx(live_bytes, rel=0.01)
    assert probe.stack_bytes < STACK_LIMIT_BYTES / 2


def test_the_probe_sees_the_stack_run_out(switch_on):
    pico = switch_on(bare=True)
    probe = Probe(pico)
    pico.mpremote("exec", OVERFLOW)
    probe.stop()
    assert STACK_LIMIT_BYTES < probe.stack_bytes < STACK_LIMIT_BYTES + 1024


def test_files_outlive_a_hard_reset(switch_on):
    pico = switch_on(bare=True)
    pico.mpremote("exec", "with open('note', 'w') as file: file.write('kept')", "+", "reset")
    pico.wait(1)
    assert pico.mpremote("resume", "exec", "print('file' in dir(), open('note').read())") == (
        "False kept\n"
    )


def test_pico_firmware_names_the_image(tmp_path, monkeypatch):
    image = tmp_path / "my pico.uf2"
    image.write_bytes(uf2_block("RP2040"))
    monkeypatch.setenv("PICO_FIRMWARE", str(image))
    assert prepare().flash[255:259] == b"\xff\x01\x02\xff"


def test_boot_py_sets_the_rated_clock(switch_on):
    pico = switch_on()
    assert pico.mpremote("exec", "import machine; print(machine.freq())").split() == ["200000000"]
