"""The stand-in `machine` has the real ports' traps."""

import sys
import time
from contextlib import closing

import pytest

import mazebot
from mazebot_sim.world.processor import PowerCut
from support.pins import Bench


def left_pwm(bench, **settings):
    """On a 3pi+, the left motor's duty is that of this one pin."""
    return bench.machine.PWM(bench.machine.Pin(15), **settings)


def forwards_on_esp32(bench):
    pin = bench.machine.Pin
    for number in (13, 25):
        pin(number, pin.OUT, value=1)
    return pin(27)


def test_a_soft_reset_on_rp2_freezes_pwm_high_or_low():
    frozen = set()
    for seed in range(12):
        bench = Bench("pololu-3pi", seed=seed)
        left_pwm(bench, freq=20000, duty_u16=30000)
        bench.time.sleep_ms(1)
        bench.board.soft_reset()
        frozen.add(bench.world.duties[0])
        bench.board.hard_reset()
        assert not bench.world.duties[0]
    assert frozen == {0, 1}


@pytest.mark.parametrize(("wait_us", "frozen"), [(0, 1), (100, 0)])
def test_a_zero_duty_on_rp2_holds_only_from_the_next_period(wait_us, frozen):
    bench = Bench("pololu-3pi")
    pwm = left_pwm(bench, freq=20000, duty_u16=65535)
    pwm.duty_u16(0)
    bench.time.sleep_us(wait_us)
    pwm.deinit()
    assert bench.world.duties[0] == frozen


def test_deinit_on_rp2_freezes_the_neighbouring_pin_too():
    bench = Bench("pololu-3pi")
    left = left_pwm(bench, freq=20000, duty_u16=0)
    bench.machine.PWM(bench.machine.Pin(14), duty_u16=30000)
    bench.time.sleep_ms(1)
    assert 0 < bench.world.duties[1] < 1
    left.deinit()
    assert bench.world.duties[1] in (0, 1)


def test_rp2_waits_for_a_frequency_and_takes_a_negative_duty_as_full():
    bench = Bench("pololu-3pi")
    left_pwm(bench, duty_u16=30000)
    assert not bench.world.duties[0]
    pwm = left_pwm(bench, freq=20000)
    pwm.duty_u16(-100)
    assert bench.world.duties[0] == 1
    with pytest.raises(TypeError):
        pwm.duty_u16(0.5)


def test_rp2_pins_16_apart_are_one_output():
    bench = Bench("pololu-3pi", {"chip": "pico", "motors.left.pins": [11, 18]})
    pwm, pin = bench.machine.PWM, bench.machine.Pin
    pwm(pin(18), freq=20000, duty_u16=0)
    pwm(pin(2), duty_u16=65535)
    assert bench.world.duties[0] == 1


def test_esp32_pwm_starts_at_half_refuses_bad_duties_and_goes_low_at_a_soft_reset():
    bench = Bench("esp32")
    pwm = bench.machine.PWM(forwards_on_esp32(bench))
    assert bench.world.duties[0] == 0.5
    for duty in (-1, 65536):
        with pytest.raises(ValueError, match="duty_u16"):
            pwm.duty_u16(duty)
    bench.board.soft_reset()
    assert bench.world.duties[0] == 0


def test_esp32_does_not_reconnect_a_channel_that_lost_its_pin():
    bench = Bench("esp32")
    pin = forwards_on_esp32(bench)
    bench.machine.PWM(pin)
    pin.init(pin.OUT, value=0)
    bench.machine.PWM(pin)
    assert bench.world.duties[0] == 0


@pytest.mark.parametrize(("wait_us", "duty"), [(0, 0), (150, 1)])
def test_an_esp32_pwm_must_take_up_its_duty_before_it_is_ended(wait_us, duty):
    bench = Bench("esp32")
    pin = forwards_on_esp32(bench)
    pwm = bench.machine.PWM(pin, freq=20000, duty_u16=0)
    bench.time.sleep_us(wait_us)
    pwm.deinit()
    bench.machine.PWM(pin, freq=20000, duty_u16=65535)
    assert bench.world.duties[0] == duty


def test_fast_decay_has_a_dead_band():
    bench = Bench()
    pin = bench.machine.Pin
    pin(10, pin.OUT, value=1)
    bench.machine.PWM(pin(2), freq=20000, duty_u16=20000)
    assert bench.world.duties[0] is None


@pytest.mark.parametrize(
    ("board", "version", "good", "bad"),
    [("pico", (1, 26), -1, 0), ("esp32", (1, 26), 3, -1), ("esp32", (1, 29), -1, 4)],
)
def test_timer_ids(board, version, good, bad):
    bench, calls = Bench(board, version=version), []
    with pytest.raises(ValueError, match="Timer"):
        bench.machine.Timer(bad)
    timer = bench.machine.Timer(good, mode=0, period=5, callback=calls.append)
    bench.time.sleep_ms(50)
    assert calls == [timer]


@pytest.mark.parametrize(("board", "id", "fires"), [("pico", -1, 0), ("esp32", 0, 4)])
def test_a_timer_that_nothing_refers_to_stops_on_rp2(board, id, fires):
    bench, calls = Bench(board), []
    bench.machine.Timer(id, period=10, callback=lambda _: calls.append(1))
    bench.time.sleep_ms(45)
    assert len(calls) == fires


def test_a_ctrl_c_in_a_callback_is_printed_and_swallowed(capsys):
    def interrupted(_):
        raise KeyboardInterrupt

    bench = Bench()
    timer = bench.machine.Timer(period=10, callback=interrupted)
    bench.time.sleep_ms(35)
    timer.deinit()
    assert len(bench.board.swallowed) == 3
    assert "KeyboardInterrupt" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("board", "sda", "absent", "stuck"), [("pico", 16, 5, 110), ("esp32", 21, 19, 116)]
)
def test_i2c_takes_time_and_fails_as_the_port_does(board, sda, absent, stuck):
    bench = Bench(board, version=(1, 26))
    pin = bench.machine.Pin
    i2c = bench.machine.I2C(0, sda=pin(sda), scl=pin(sda + 1))
    assert i2c.readfrom_mem(0x29, 0xC0, 2) == b"\xee\xaa"
    assert bench.world.now_s == pytest.approx(0.00012, abs=0.00001)
    with pytest.raises(OSError) as error:
        i2c.readfrom(0x30, 1)
    assert error.value.errno == absent
    bench.circuit.bus.stick(3)
    with pytest.raises(OSError) as error:
        i2c.readfrom(0x29, 1)
    assert error.value.errno == stuck
    assert bench.world.now_s >= 0.05


@pytest.mark.parametrize(
    ("version", "timeout_us", "outcomes"),
    [
        ((1, 28), 4000, {True}),
        ((1, 29), 4000, {False}),
        ((1, 29), 19_999, {True, False}),
        ((1, 29), 20_000, {True}),
    ],
)
def test_a_newer_esp32_rounds_its_i2c_timeout_down_to_ticks(version, timeout_us, outcomes):
    bench = Bench("esp32", version=version)
    pin = bench.machine.Pin
    i2c = bench.machine.I2C(0, sda=pin(21), scl=pin(22), timeout=timeout_us)

    def works():
        bench.time.sleep_us(70)
        try:
            return i2c.readfrom_mem(0x29, 0xC0, 1) == b"\xee"
        except OSError:
            return False

    assert {works() for _ in range(300)} == outcomes


def test_i2c_needs_its_pins_back_after_they_were_used_as_gpio():
    machine = Bench().machine
    i2c = machine.I2C(0, sda=machine.Pin(16), scl=machine.Pin(17))
    assert i2c.scan() == [0x29]
    machine.Pin(17, machine.Pin.OPEN_DRAIN, value=1)
    assert i2c.scan() == []


@pytest.mark.parametrize(
    ("board", "misuse"),
    [
        ("pico", lambda m: m.Pin(30)),
        ("pico", lambda m: m.ADC(m.Pin(22))),
        ("pico", lambda m: m.I2C(1, sda=m.Pin(16), scl=m.Pin(17))),
        ("pico", lambda m: m.I2C(0, sda=m.Pin(17), scl=m.Pin(16))),
        ("esp32", lambda m: m.Pin(24)),
        ("esp32", lambda m: m.Pin("LED")),
        ("esp32", lambda m: m.Pin(35, m.Pin.OUT)),
        ("esp32", lambda m: m.PWM(m.Pin(35))),
        ("esp32", lambda m: m.Encoder(8, m.Pin(18), m.Pin(19))),
    ],
)
def test_a_pin_refuses_a_job_that_it_cannot_do(board, misuse):
    with pytest.raises(ValueError):
        misuse(Bench(board).machine)


def test_a_button_without_a_pull_up_floats():
    pin = Bench().machine.Pin
    assert {pin(15, pin.IN).value() for _ in range(30)} == {0, 1}


def test_encoder_exists_only_on_esp32_from_1_26_and_counts_one_edge_in_four_unless_told():
    assert not hasattr(Bench("pico", version=(1, 29)).machine, "Encoder")
    assert not hasattr(Bench("esp32", version=(1, 25, 0)).machine, "Encoder")
    bench = Bench("esp32")
    encoder = bench.machine.Encoder(0, bench.machine.Pin(18), bench.machine.Pin(19))
    bench.world.drive(0, 0.3)
    bench.time.sleep_ms(200)
    assert encoder.value() == bench.world.counts(0) // 4 > 0


def test_only_eight_interrupts_wait_while_the_processor_is_blocked():
    bench, calls = Bench("esp32"), []
    bench.machine.Pin(18).irq(calls.append)
    bench.world.drive(0, 0.3)
    bench.time.sleep_ms(200)
    assert len(calls) == (bench.world.counts(0) + 1) // 2
    calls.clear()
    bench.board.core.block(0.1)
    assert len(calls) == 8


def test_without_power_no_pin_drives_a_motor():
    bench = Bench()
    hardware = bench.hardware()
    bench.spin(hardware, 0.5, 0.02)
    bench.processor.cut_power()
    hardware.motors[0].drive(0.3)
    assert bench.world.duties == [None, None]
    with pytest.raises(PowerCut):
        hardware.start_ranges()


def test_two_robots_at_once_leave_no_trace_in_the_interpreter():
    drivers_before = vars(mazebot).get("drivers")
    first, second = Bench("pico"), Bench("esp32")
    with closing(first.hardware()) as pico, closing(second.hardware()) as esp32:
        pico.motors[0].drive(1)
        esp32.motors[1].drive(-1)
        assert (first.world.duties, second.world.duties) == ([1, None], [None, -1])
    assert not any(first.world.duties + second.world.duties)
    assert sys.modules["time"] is time
    assert not {"machine", "rp2", "micropython", "mazebot.drivers.bus"} & set(sys.modules)
    assert vars(mazebot).get("drivers") is drivers_before
