"""Step the motors' voltage, plot each wheel's speed, and print where it settles and its lag.

The wheels turn opposite ways, so the robot spins on the spot.
"""

from math import pi

from mazebot.board import open_robot
from mazebot.own_loop import OwnLoop


def measure(loop: OwnLoop, seconds: float) -> "tuple[list[int], float]":
    """Plot for that long. Returns how far each wheel rolled, in counts, and the exact time."""
    before, spent_s = loop.counts(), 0.0
    for dt in loop.ticks(seconds):
        spent_s += dt
        left, right = loop.speeds()
        loop.plot("left mm/s", -left)
        loop.plot("right mm/s", right)
    return [abs(now - then) for now, then in zip(loop.counts(), before)], spent_s


with open_robot() as robot, OwnLoop(robot, name="step response") as loop:
    motors = robot.profile["motors"]
    step = loop.settings(volts=motors["supply_volts"] / 4 + motors["offset_volts"], seconds=1.0)
    loop.set_volts(-step["volts"], step["volts"])
    rising, rising_s = measure(loop, step["seconds"])
    steady, steady_s = measure(loop, step["seconds"] / 2)
    loop.stop()

    rim_mm = pi * robot.profile["body"]["wheel_diameter_mm"]
    for wheel, name in enumerate(("left", "right")):
        rate = steady[wheel] / steady_s
        if not rate:
            print("%s: it did not turn at %.1f V" % (name, step["volts"]))
            continue
        mm_s = rate * rim_mm / robot.profile["encoders"]["counts_per_turn"]
        # A first-order lag ends that long behind a wheel which was at full speed from the start.
        lag_s = rising_s - rising[wheel] / rate
        print("%s: %.0f mm/s at %.1f V, with a lag of %.2f s" % (name, mm_s, step["volts"], lag_s))
