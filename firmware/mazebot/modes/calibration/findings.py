"""From what the filters have learnt to a profile's figures, each with its standard deviation."""

from math import sqrt

from mazebot.control.learning import INERTIA, SPIN_INERTIA, WHEELS
from mazebot.hal import SIDE_NAMES, WHEEL_NAMES
from mazebot.modes.calibration.report import (
    MISMATCH,
    RANGE_OFFSETS,
    RANGE_SCALES,
    Rule,
    mismatch_percent,
)
from mazebot.modes.calibration.survey import MOST_OFFSET_MM
from mazebot.sensing.estimator import DRIFT, TURN_SCALE
from mazebot.sensing.sensor import OFFSET, SCALE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from mazebot.body import Body
    from mazebot.modes.calibration.pattern import Pattern
    from mazebot.modes.calibration.report import Report

# What no amount of repeating can show, as standard deviations.
MOTOR_ERROR = 0.04  # the equations overlap, the battery sags, and a motor is not quite linear
FRICTION_VOLTS = 0.08
LAG_ERROR_S = 0.008  # the delay from reading the encoders to setting the motors passes for lag
TURN_ERROR = 0.002  # the gears' play, and the gaps in a gyro's readings
BLOCK_MM = 2.5  # how far out of place the same few blocks stand ...
THIN_WALL_MM = 1.2  # ... or thin walls
SHADE_ERROR = 0.03

FLOOR = "Clean the tyres and the floor, keep any cable slack, and try again."
WHEEL_SIZES = "Check wheel_diameter_mm and counts_per_turn in the profile. " + FLOOR
TRACK = "Check track_mm in the profile. " + FLOOR
MOTORS = (
    "Check that the wheels turn freely, that the battery is charged, and [motors] in the profile."
)
SENSOR = "Clean the sensor's window, take off any film, and check its place in the profile."
CURVE = "Check counts_at_100_mm and the sensor's angle in the profile, and that its LED lights."
ROLLERS = "Check that every roller spins freely, and that from above they make an X. " + FLOOR
GYRO = "Check that the gyro lies flat and is firmly fixed."


def add_all(report: "Report", nominal: "Body", pattern: "Pattern") -> None:
    """`nominal` is the robot as its profile has it."""
    size = pattern.size_error()
    _add_wheels(report, nominal, pattern, size)
    _add_motors(report, nominal, pattern, size)
    pose = pattern.drive.pose
    if pattern.drive.gyro:
        usual = nominal.measured.get("gyro_scale", 1.0)
        scale = (usual / pose.turn_scale, _both(pose.errors.sigma(TURN_SCALE), TURN_ERROR))
        report.add("gyro_scale", scale, usual, Rule(4, 0.15, 0.03, GYRO))
    _add_ranges(report, nominal, pattern)


def add_floor(
    report: "Report", nominal: "Body", grip: "tuple[float, float]", seen_mm: float
) -> None:
    """These two belong to the floor and the walls as much as to the robot."""
    report.add("grip_mm_s2", grip, nominal.grip_mm_s2, Rule(0, 30_000, 2000, FLOOR))
    report.add("reach_mm", (seen_mm, 0.03 * seen_mm), 0.0, Rule(0, 10_000, 500, SENSOR))


def _add_wheels(report: "Report", nominal: "Body", pattern: "Pattern", size: tuple) -> None:
    pose: "Any" = pattern.drive.pose
    width_mm, fit = 2 * nominal.lever_mm, pattern.wheel_turns
    if nominal.mm_per_count[0] > 2:  # slotted discs, which have no turn of their own
        turn, mismatch = (1 + size[0], 0.02), (0.0, 0.004)
    elif pattern.drive.gyro:
        turn, mismatch = (1 + fit.value(0), fit.sigma(0)), (fit.value(1), fit.sigma(1))
    else:
        turn = (pose.turn_scale, pose.errors.sigma(TURN_SCALE))
        mismatch = (pose.drift * pose.wheel_scale * width_mm, pose.errors.sigma(DRIFT) * width_mm)

    wheel_mm = []
    for side, usual in enumerate(nominal.wheel_mm[:2]):
        wheel_mm.append(usual * (1 + size[0]) * (1 + (side - 0.5) * mismatch[0] / turn[0]))
        wheel = (wheel_mm[side], usual * _both(size[1], mismatch[1] / 2))
        rule = Rule(3, 0.13 * usual, 0.05 * usual, WHEEL_SIZES)
        report.add(SIDE_NAMES[side] + "_wheel_mm", wheel, usual, rule)
    percent = (mismatch_percent(wheel_mm), 100 * mismatch[1])
    report.add(MISMATCH, percent, mismatch_percent(nominal.wheel_mm), Rule(2, 7, 1.5, FLOOR))

    track_mm = width_mm * (1 + size[0]) / turn[0]
    if nominal.wheelbase_mm:
        share = (pose.share, _both(pose.share_sigma(), size[1]))
        report.add("sideways_share", share, nominal.sideways_share, Rule(3, 0.3, 0.08, ROLLERS))
        track_mm -= nominal.wheelbase_mm / pose.share
    track = (track_mm, width_mm * _both(size[1], _both(turn[1], TURN_ERROR)))
    usual = nominal.track_mm
    report.add("track_mm", track, usual, Rule(2, 0.3 * usual, 0.08 * usual, TRACK))


def _add_motors(report: "Report", nominal: "Body", pattern: "Pattern", size: tuple) -> None:
    """Speeds were measured by the wheels, and so share the error in their size."""
    body, learning = pattern.drive.body, pattern.drive.learning
    assert learning
    sigma = learning.unknowns.sigma
    for wheel, usual in enumerate(nominal.mm_s_per_volt):
        name, first = WHEEL_NAMES[wheel], WHEELS + 3 * wheel
        gain = body.mm_s_per_volt[wheel] * (1 + size[0])
        share = _both(sigma(first) * gain / usual, _both(size[1], MOTOR_ERROR))
        report.add(
            name + "_mm_s_per_volt", (gain, gain * share), usual, Rule(1, 3 * usual, gain, MOTORS)
        )
        for way, key in enumerate(("forward_volts", "backward_volts")):
            volts = (getattr(body, key)[wheel], _both(sigma(first + 1 + way), FRICTION_VOLTS))
            report.add(
                name + "_" + key, volts, getattr(nominal, key)[wheel], Rule(3, 2.5, 0.6, MOTORS)
            )
    share = _both(MOTOR_ERROR, sigma(INERTIA) * nominal.lag_s / body.lag_s)
    for key, share in (("lag_s", share), ("spin_lag_s", _both(share, sigma(SPIN_INERTIA)))):  # noqa: B020
        lag_s = getattr(body, key)
        lag = (lag_s, _both(lag_s * share, LAG_ERROR_S))
        report.add(key, lag, nominal.lag_s, Rule(4, 1.0, lag_s, MOTORS))


def _add_ranges(report: "Report", nominal: "Body", pattern: "Pattern") -> None:
    errors, outline = pattern.drive.pose.errors, pattern.drive.senses.walls.outline
    offsets = nominal.measured.get(RANGE_OFFSETS, {})
    sensor: "Any"
    for sensor in pattern.drive.senses.sensors:
        # As it is for the walls of its own cell, whatever the error in the sensor's scale.
        unknowns = (sensor.first + OFFSET, sensor.first + SCALE)
        near_mm = 0.0 if hasattr(sensor, "curve") else pattern.moves.half_mm - sensor.forward_mm
        sigma = sqrt(errors.predict(unknowns, (1.0, near_mm)))
        mm = errors.mean
        if hasattr(sensor, "curve"):
            scale, mm = sensor.curve()
            scale = (scale, scale * _both(errors.sigma(unknowns[1]), SHADE_ERROR))
            report.add(RANGE_SCALES + "." + sensor.name, scale, 1.0, Rule(3, 0.8, 0.2, CURVE))
        offset = (mm, _both(sigma, BLOCK_MM if outline.blocks else THIN_WALL_MM))
        rule = Rule(1, MOST_OFFSET_MM, 20.0, SENSOR)
        report.add(RANGE_OFFSETS + "." + sensor.name, offset, offsets.get(sensor.name, 0.0), rule)


def _both(one: float, other: float) -> float:
    """The standard deviation of the sum of two independent errors."""
    return sqrt(one * one + other * other)
