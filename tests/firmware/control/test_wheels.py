"""The wheel loop's whole-number kernels, and what it learns of its motors."""

from math import copysign, exp, sin
from random import Random
from types import SimpleNamespace

import pytest
from pytest import approx

from mazebot.body import Body
from mazebot.control.wheels import FIRST_WHEEL, SPEED, WHEEL_SIZE, Wheels
from mazebot.errors import HardwareError
from mazebot.solvers.flood import flood_fill
from mazebot_sim.levels.rig import robot_in
from mazebot_sim.profiles import load_profile
from support.driving import world_of
from support.plain_wheels import PlainWheel, choose_volts


class Motor:
    """With its encoder. It is not quite as the model has it."""

    def __init__(self, gain, mm_per_count):
        self.gain, self.mm_per_count = gain, mm_per_count
        self.mm = self.speed = self.volts = 0.0

    def drive(self, duty):
        self.volts = 6 * duty

    def count(self):
        return round(self.mm / self.mm_per_count)

    def run(self, dt):
        self.speed += (self.gain * self.volts - self.speed) * (1 - exp(-dt / 0.13))
        self.mm += self.speed * dt


def test_the_kernels_follow_the_plain_law():
    model, random = Body(load_profile("pico")), Random(0)
    motors = [Motor(gain, model.mm_per_count[0]) for gain in (170, 220)]
    hardware = SimpleNamespace(motors=motors, encoders=motors)
    wheels, plain = Wheels(hardware, model), [PlainWheel(200, 0.15, 0.35) for _ in motors]
    seconds, limited, targets = 0.0, 0, (0, 0)
    for _ in range(600):
        dt_us = random.choice((9500, 9500, 9500, 12_000, 31_000))
        seconds += dt_us / 1e6
        for motor in motors:
            motor.run(dt_us / 1e6)
        powered, before = wheels.powered, list(wheels.counts)
        wheels.measure(dt_us)
        for index, wheel in enumerate(plain):
            if powered:
                moved_mm = (wheels.counts[index] - before[index]) * model.mm_per_count[index]
                wheel.observe(moved_mm, dt_us / 1e6)
                wheel.push_if_stuck(moved_mm, targets[index], model.mm_per_count[0], dt_us / 1e6)
            speed = wheels.state[FIRST_WHEEL + index * WHEEL_SIZE + SPEED] / 10
            assert speed == approx(wheel.speed, abs=4)
        forward, turn = 1100 * sin(1.5 * seconds), 5 * sin(4 * seconds)
        wheels.command(forward, turn, 500.0, -10.0)
        targets, accels = (forward - 38 * turn, forward + 38 * turn), (880, 120)
        sideways = (plain[1].speed ** 2 - plain[0].speed ** 2) / (4 * 38)
        volts = choose_volts(plain, targets, accels, sideways, wheels.grip, 6.0)
        assert [motor.volts for motor in motors] == approx(volts, abs=0.12)
        limited += max(map(abs, volts)) == 6.0
    assert limited > 10


class StickyMotor(Motor):
    """It is quick, and needs a volt to start but little to keep turning."""

    def run(self, dt):
        if self.speed or abs(self.volts) > 1.0:
            volts = self.volts - copysign(0.35, self.speed or self.volts)
            speed = self.speed + (self.gain * volts - self.speed) * (1 - exp(-dt / 0.08))
            self.speed = speed if speed * self.speed >= 0 else 0.0
            self.mm += self.speed * dt


def test_the_push_that_frees_a_wheel_is_not_carried_into_the_next_move():
    model = Body(load_profile("pico-racer"))
    model.full_volts = 6.0
    motors = [StickyMotor(400, model.mm_per_count[0]) for _ in range(2)]
    wheels, fastest = Wheels(SimpleNamespace(motors=motors, encoders=motors), model), 0.0
    for tick in range(200):
        wheels.measure(10_000)
        wheels.command(40.0 if tick // 8 % 2 else -40.0, 0.0)
        for motor in motors:
            motor.run(0.01)
        fastest = max(fastest, abs(motors[0].speed))
    assert 20 < fastest < 100


@pytest.mark.parametrize(("lag_s", "gain"), [(0.04, 1.5), (0.3, 0.7), (0.15, 1.0)])
def test_an_uncalibrated_robot_learns_its_motors_from_its_first_moves(lag_s, gain):
    world = world_of(errors={"like": "typical", "lag_s": lag_s, "gain": gain}, seed=1)
    with robot_in(world) as robot:
        drive = robot.start("test")
        for angle in (3.14, -3.14):
            drive.spin(angle)
    build = world.build
    assert drive.body.spin_lag_s == approx(lag_s, rel=0.3)
    assert drive.body.mm_s_per_volt[0] == approx(16 * build.rad_s_per_volt[0], rel=0.25)
    assert world.trail.min_clearance_mm > 35


@pytest.mark.parametrize("fault", ["motor-reversed", "encoder-reversed", "motors-swapped"])
def test_the_first_twitch_finds_miswiring_and_names_a_wheel(fault):
    world = world_of(faults=[fault])
    with robot_in(world) as robot, pytest.raises(HardwareError) as raised:
        robot.start("test").spin(1.0)
    assert raised.value.fault == "disobeys"
    assert raised.value.part in ("left wheel", "right wheel")
    assert not world.trail.contacts


@pytest.mark.parametrize("cpu_scale", [1, 2])
def test_a_short_lag_is_learnt_without_bias_however_slow_the_loop(cpu_scale):
    world = world_of(errors={"like": "typical", "lag_s": 0.045, "cpu_scale": cpu_scale})
    with robot_in(world) as robot:
        robot.solve(flood_fill)
        assert robot.drive.body.lag_s == approx(0.045, rel=0.12)
