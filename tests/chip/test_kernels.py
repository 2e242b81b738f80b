"""Viper's whole numbers wrap at 32 bits, and CPython's never do. The kernels must not care."""

import ast
import json

from pytest import approx

from mazebot_sim.profiles import load_profile

# Floats that are exact in single precision, so that both start from the same whole numbers.
DICE = """
state = 1
def roll(least, most):
    global state
    state = (state * 75 + 74) % 65537
    return least + state % (most - least + 1)
results = []
"""

WHEELS = """
import json
from mazebot.body import Body
from mazebot.control.wheels import Wheels

class Motor:
    counted = 0
    def drive(self, duty): pass
    def off(self): pass
    def count(self): return self.counted

for profile in PROFILES:
    model = Body(json.loads(profile))
    motors = [Motor() for _ in model.mm_per_count]
    model.mm_per_count = [0.125] * len(motors)
    Motor.motors = Motor.encoders = motors
    wheels = Wheels(Motor, model)
    for lag_s, most_mm_s in ((0.03125, 3000), (0.25, 3000), (1.5, 1000)):
        wheels.release()
        for index in range(len(motors)):
            wheels.tune(index, 256.0, lag_s, lag_s / 2)
        for _ in range(40):
            dt_us = (1000, 9500, 9500, 45_000, 900_000)[roll(0, 4)]
            for motor in motors:
                motor.counted += roll(-most_mm_s, most_mm_s) * min(dt_us, 400_000) // 125_000
            wheels.measure(dt_us)
            wheels.command(roll(-3000, 3000), roll(-16, 16), roll(-9000, 9000), roll(-64, 64))
            results += [wheels.ahead_mm, wheels.speed, wheels.rate, wheels.faulty]
            for index in range(len(motors)):
                results += wheels.smoothed(index)
"""

KALMAN = """
from mazebot.sensing.kalman import Kalman

errors = Kalman((8.0, 0.0625, 16.0, 0.03125), (128.0, 0.5, 32.0, 0.0625), 0.0625)
for step in range(150):
    errors.add(0, 1, roll(-120, 120))
    errors.add(1, 3, roll(-2, 2) / 4)
    errors.grow(0, 4.0)
    errors.grow(1, 1 / 256)
    if step % 50 > 30:  # meanwhile, the variances have grown to their limits
        slopes = (roll(0, 1) * 2 - 1, roll(-150, 150), 1.0, roll(0, 400))
        errors.update(roll(-12, 12), errors.predict((0, 1, 2, 3), slopes) + 16)
    for unknown in range(4):
        results += [errors.sigma(unknown), errors.take(unknown)]
"""


def on_both(pico, program):
    exec(program, on_cpython := {})
    return ast.literal_eval(pico.mpremote("exec", program + "print(results)")), on_cpython[
        "results"
    ]


def test_the_kernels_give_cpythons_results_at_the_ends_of_their_ranges(switch_on, request):
    pico = switch_on()
    profiles = [json.dumps(load_profile(board)) for board in ("pico", "mecanum")]
    found, expected = on_both(pico, f"PROFILES = {profiles!r}" + DICE + WHEELS)
    assert min(expected) < -1000 < 1000 < max(expected)
    # The image's shorter floats round some inputs the other way. An overflow is far larger.
    share = 0.01 if request.config.getoption("image") else 0.001
    assert found == approx(expected, rel=share, abs=20 * share)
    found, expected = on_both(pico, DICE + KALMAN)
    assert max(expected) > 120
    assert found == approx(expected, rel=0.01, abs=0.02)
