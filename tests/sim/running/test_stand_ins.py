"""A script that uses `machine`, and the parts that a user plugs in for it."""

import sys

import pytest
from pytest import approx

from mazebot_sim import (
    Bumper,
    Buzzer,
    I2cPart,
    InputError,
    Oled,
    PinPart,
    load_profile,
    parse_maze,
    simulate,
)
from mazebot_sim.world import World
from support.virtual import mazebot

LANE = parse_maze("S G")
BEEP = """
from machine import PWM, Pin
from time import sleep_ms
buzzer = PWM(Pin(20), freq=440, duty_u16=32768)
sleep_ms(100)
buzzer.freq(880)
sleep_ms(200)
buzzer.duty_u16(0)
"""
BUMP = """
from machine import Pin
from time import sleep_ms
from mazebot.board import open_robot
bumper = Pin(21, Pin.IN, Pin.PULL_UP)
edges = []
bumper.irq(lambda pin: edges.append(pin.value()), Pin.IRQ_FALLING)
motors = open_robot().hardware.motors
while bumper.value():
    for motor in motors:
        motor.drive(0.08)
    sleep_ms(10)
for motor in motors:
    motor.drive(0)
sleep_ms(500)
print(edges)
"""
PAINT = """
import framebuf
from machine import I2C, Pin
i2c = I2C(1, sda=Pin(18), scl=Pin(19))
buffer = bytearray(1024)
framebuf.FrameBuffer(buffer, 128, 64, framebuf.MONO_VLSB).fill_rect(100, 30, 3, 4, 1)
for command in (0x20, 0, 0x21, 0, 127, 0x22, 0, 7, 0xAF):
    i2c.writeto(0x3C, bytes((0x80, command)))
i2c.writevto(0x3C, (b"\\x40", buffer))
"""


@pytest.fixture
def write(tmp_path):
    def write(source, name="mine.py"):
        (tmp_path / name).write_text(source)
        return tmp_path / name

    return write


@pytest.fixture(params=["hal", "micropython"])
def level(request):
    if request.param == "micropython":
        request.getfixturevalue("micropython")
    return request.param


def lit(oled):
    return {(x, y) for x in range(128) for y in range(64) if oled.pixel(x, y)}


def test_a_script_that_uses_machine_needs_no_flag_and_no_parts(write):
    write(BEEP, "my_tunes.py")
    script = write("import my_tunes\nfrom mazebot.cells import *\nforward()")
    assert simulate(LANE, script=script).ok
    assert not {"machine", "my_tunes"} & set(sys.modules)


@pytest.mark.parametrize("board", ["pico", "esp32"])
def test_a_buzzer_keeps_its_notes(write, level, board):
    pin = {"pico": 20, "esp32": 15}[board]
    script, buzzer = write(BEEP.replace("(20)", f"({pin})")), Buzzer(pin)
    simulate(LANE, script=script, parts=[buzzer], world="ideal", level=level, board=board)
    notes = [(note.hz, note.end_s - note.start_s) for note in buzzer.notes]
    assert notes == [(440, approx(0.1, abs=0.01)), (880, approx(0.2, abs=0.01))]


def test_a_wall_presses_a_bumper_and_its_interrupt_fires(write, level, capfd):
    bumper = Bumper(21, travel_mm=8)
    run = simulate(LANE, script=write(BUMP), parts=[bumper], world="ideal", level=level)
    assert "[0]" in capfd.readouterr().out
    assert bumper.pressed and run.contacts == 0
    assert 400 - 45 - 8 < bumper.pose[0] < 400 - 45


@pytest.mark.parametrize(("board", "nose_mm"), [("pico", 45), ("gemini", 62)])
def test_a_bumper_feels_only_its_own_side(board, nose_mm):
    front, rear = Bumper(0), Bumper(1, angle_deg=180)
    world = World(LANE, load_profile(board), "ideal")
    for gap_mm, pressed in ((5, False), (3, True)):
        world.engine.place(400 - nose_mm - gap_mm, 100, 0)
        world.advance(0.01)
        for part in (front, rear):
            part.attach(world)
        assert (front.pressed, rear.pressed) == (pressed, False)


def test_a_script_that_draws_runs_on_micropython_and_the_display_shows_it(write, micropython):
    oled = Oled(sda_pin=18, scl_pin=19)
    simulate(LANE, script=write(PAINT), parts=[oled])
    assert lit(oled) == {(x, y) for x in (100, 101, 102) for y in range(30, 34)}
    assert str(oled).splitlines()[15:] == [" " * 100 + "███"] * 2


def test_a_display_is_dark_until_it_is_on_and_starts_in_page_mode():
    oled = Oled()
    oled.write(bytes((0x00, 0x81, 0xAF, 0xB2, 0x0F, 0x17)))  # this 0xAF is the contrast
    oled.write(b"\x40\x01\x80")
    assert not lit(oled)
    oled.write(b"\x80\xaf")
    assert lit(oled) == {(127, 16), (0, 23)}


@pytest.mark.parametrize(
    "bus", ["I2C(0, sda=Pin(SDA), scl=Pin(SCL))", "SoftI2C(Pin(SCL), Pin(SDA))"]
)
def test_a_users_own_parts_answer_on_a_pin_and_on_the_robots_bus(write, capsys, bus):
    class Knob(PinPart):
        def volts(self):
            return 1.65

    class Echo(I2cPart):
        def write(self, data):
            self.last = data

        def read(self, count):
            return self.last * count

    i2c = load_profile("pico")["i2c"]
    bus = bus.replace("SDA", str(i2c["sda_pin"])).replace("SCL", str(i2c["scl_pin"]))
    source = f"from machine import *\nbus = {bus}\n"
    source += "print(ADC(27).read_u16() >> 12, bus.scan(), bus.readfrom_mem(0x50, 7, 2).hex())"
    simulate(LANE, script=write(source), parts=[Knob(27), Echo(0x50)], world="ideal")
    assert capsys.readouterr().out == "8 [41, 80] 0707\n"


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("parts = [Buzzer(26)]", "pin 26 is used already, by battery.pin"),
        ("parts = [Buzzer(20), Bumper(20)]", "by Buzzer"),
        ("parts = [Buzzer(99)]", "no pin 99"),
        ("parts = [Oled(sda_pin=18)]", "both"),
        ("parts = [Buzzer]", "A part is"),
        ("parts = [Buzzer()]", "line 2: TypeError"),
        ("buzzer = Buzzer(20)", "must set `parts`"),
    ],
)
def test_bad_parts_are_refused_by_name(write, source, words):
    with pytest.raises(InputError, match=words):
        simulate(LANE, parts=write(f"from mazebot_sim import *\n{source}"))


def test_the_command_shows_what_the_parts_did(write, capsys):
    parts = write("from mazebot_sim import Buzzer\nparts = [Buzzer(20)]", "parts.py")
    mazebot("sim", "mat", "--script", write(BEEP), "--parts", parts)
    assert "Buzzer: 440 Hz at" in capsys.readouterr().out
