"""Our own image: MicroPython with the firmware frozen in, and floats two bits shorter."""

import pytest

from mazebot_sim.paths import FIRMWARE
from support.chip import mazebot

WHERE = "import mazebot.errors; print(mazebot.errors.__file__)"
FLOATS = """
import micropython
def grow(x):
    micropython.heap_lock()
    x = x * 1.5 + 0.25
    micropython.heap_unlock()
    return x
print(grow(2.0))
"""


def test_a_board_with_the_image_needs_few_files_and_solves_ring(switch_on):
    pico = switch_on(bare=True, frozen=True)
    assert "6 of 6 files" in mazebot(pico, "deploy", "--board", "pico", "--maze", "ring")
    assert float(pico.mpremote("exec", FLOATS)) == pytest.approx(3.25)
    assert "goal in" in pico.mpremote("run", FIRMWARE / "demos" / "flood_fill.py")
    with pico.paused:
        assert pico.world.trail.path[-1] in pico.world.maze.outline.goals
        assert pico.world.trail.contacts == 0


def test_a_firmware_in_lib_is_used_until_a_deploy_finds_the_image_up_to_date(switch_on):
    pico = switch_on(frozen=True)
    assert "/lib" not in pico.mpremote("exec", WHERE)
    edit = "import os; os.mkdir('/lib/mazebot'); open('/lib/mazebot/errors.py', 'w').close()"
    pico.mpremote("exec", edit)
    assert "/lib/mazebot/errors.py" in pico.mpremote("exec", WHERE)
    assert "Renamed /lib/mazebot to /lib/mazebot.old" in mazebot(pico, "deploy")
    assert "/lib" not in pico.mpremote("exec", WHERE)
