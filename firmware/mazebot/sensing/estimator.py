"""Where am I? An extended Kalman filter: wheels and gyro predict, and walls correct.

Beside the pose it learns how this robot and this maze differ from their descriptions, so each
wall that it sees also improves the steps to come. Its covariance tells the robot when to look.
"""

from math import cos, sin

from mazebot.body import heading_of, wrap
from mazebot.compiler import const
from mazebot.sensing.kalman import Kalman

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from mazebot.body import Body
    from mazebot.control.wheels import Wheels
    from mazebot.maze.outline import Outline

# The unknowns.
X = const(0)
Y = const(1)
HEADING = const(2)
DRIFT = const(3)  # rad per mm from unequal wheels or, with a gyro, rad per second from its bias
TURN_SCALE = const(4)  # the error in the track or, with a gyro, in its scale
WHEEL_SCALE = const(5)  # against the cells, which may not be quite their stated size either
SLIP = const(6)  # seconds: in a bend, tyres creep outward at this times the acceleration
INSET = const(7)  # how far a block's face stands back from the edge of its cell
FLOOR = const(8)  # how much light the floor returns
SKEW = const(9)  # how far from square the wall before the front sensor stands
SENSORS = const(10)  # four follow for each range sensor

# Standard deviations. Where there are two, the second is for a calibrated robot.
_PLACING_MM = const(10.0)  # set down by eye
_PLACING_RAD = const(0.06)
_WHEEL_MISMATCH = const((0.02, 0.003))  # a moulded tyre is within 1%, but an encoder may skip
_TURN_SCALE = const((0.04, 0.008))  # a tyre is a tenth of the track wide; an MPU6050 is +-3%
_WHEEL_SCALE = const((0.024, 0.018))
_GYRO_BIAS_RAD_S = const(0.001)  # what is left after a quarter of a second at rest
_SLIP_S = const(0.003)  # and it is taken to be as much: a slip angle of one to three degrees
_INSET = const(0.03)  # of a cell, and again it is taken to be about as much: boxes are smaller
_FLOOR = const(0.025)  # a floor as bright as the walls, 20 mm below the sensor, gives 0.06

# How fast variances grow.
_SLIP_MM2_PER_MM = const((0.008, 0.004))  # at each wheel; it is less within a measured grip
_SLIP_UNSEEN = const(0.1)  # the share that a gyro misses, between one reading and the next
_SCRUB_MM2_PER_RAD = const(1.5)
_PLAY_RAD2_PER_RAD = const(0.00003)  # the gears'
_GYRO_WANDER_PER_S = const(0.000001)


class Estimator:
    """It begins in the middle of the start cell."""

    sideways = 0.0  # mm/s to the left, which only mecanum wheels have
    creeps = True  # in a bend

    def __init__(self, body: "Body", has_gyro: bool, outline: "Outline") -> None:
        self.x, self.y = ((along + 0.5) * outline.cell_mm for along in outline.start)
        self.heading = heading_of(outline.facing)
        self.speed = self.rate = 0.0
        self.odometer_mm = 0.0  # backwards counts down
        self.drift = 0.0
        self.turn_scale = self.wheel_scale = 1.0
        self.floor = _FLOOR / 2
        self.sigmas = [_PLACING_MM, _PLACING_MM, _PLACING_RAD]  # of X, Y and HEADING
        # With odometry alone the covariance is not let grow, or no reading could decide a wall.
        self.corrects = True
        self._has_gyro = has_gyro
        self._lever_mm = lever_mm = body.lever_mm
        known = body.calibrated
        self._slip_mm2_per_mm = _SLIP_MM2_PER_MM[known]
        self._slip_rad2_per_mm = self._slip_mm2_per_mm / (2 * lever_mm * lever_mm)
        self._play_rad2_per_rad = _PLAY_RAD2_PER_RAD
        drift = _WHEEL_MISMATCH[known] / (2 * lever_mm)
        if has_gyro:
            self._play_rad2_per_rad *= _SLIP_UNSEEN
            self._slip_rad2_per_mm *= _SLIP_UNSEEN
            drift = _GYRO_BIAS_RAD_S

        self._drift_prior = 0.0 if has_gyro else drift
        sensors = len(body.profile["range"])
        sigmas = self.sigmas + [drift, _TURN_SCALE[known], _WHEEL_SCALE[known], 0, 0, _FLOOR, 0]
        limits = [128, 128, 0.5, 0.01 if has_gyro else 3 * drift, 0.1, 0.1, 0.01, 32, 0.05, 0.05]
        limits += [64, 0.25, 0.05, 1.5] * sensors
        self.errors = errors = Kalman(sigmas + [0] * (4 * sensors), limits, 0.05)
        errors.reset(SLIP, _SLIP_S, _SLIP_S)
        if outline.blocks:
            errors.reset(INSET, 0.6 * _INSET * outline.cell_mm, _INSET * outline.cell_mm)

        # The covariance is costly to move, so movement is gathered here until it matters.
        self._from = (self.x, self.y, 0.0)
        self._rolled_mm = self._turned = self._seconds = 0.0
        self.missed_rad2 = 0.0  # the variance of what a gyro has missed in late ticks

    def advance(self, wheels: "Wheels", turn: float, dt: float) -> None:
        """Move by what was measured in one tick."""
        ahead_mm = wheels.ahead_mm * self.wheel_scale
        self._turned += turn
        self._seconds += dt
        self._rolled_mm += abs(ahead_mm)
        self.odometer_mm += ahead_mm
        turn = turn * self.turn_scale + self.drift * (dt if self._has_gyro else ahead_mm)
        midway = self.heading + turn * 0.5
        self.x += ahead_mm * cos(midway)
        self.y += ahead_mm * sin(midway)
        self.heading += turn

    def is_stale(self) -> bool:
        """Has it gone far enough, or come to a stand, so that `propagate` is due?"""
        if self.speed or self.rate:
            return self._rolled_mm > 40 or abs(self._turned) > 0.5
        return self._rolled_mm > 1 or abs(self._turned) > 0.02

    def propagate(self) -> None:
        """Grow the covariance by the movement since the last call."""
        errors, turned = self.errors, self._turned
        if self._seconds and self.corrects:
            x, y, odometer_mm = self._from
            dx, dy, ahead_mm = self.x - x, self.y - y, self.odometer_mm - odometer_mm
            # Most runs are along one axis, and the other's terms would only cost time.
            outward = self.speed * turned / ahead_mm if ahead_mm > 10 and abs(turned) > 0.05 else 0
            for along, across, mm, sign in ((X, Y, dx, 1), (Y, X, dy, -1)):
                if abs(mm) > 2:
                    errors.add(along, WHEEL_SCALE, mm)
                    errors.add(across, HEADING, sign * mm)
                    if outward and self.creeps:
                        errors.add(across, SLIP, -sign * outward * mm)
            errors.add(HEADING, DRIFT, self._seconds if self._has_gyro else ahead_mm)
            errors.add(HEADING, TURN_SCALE, turned)

            turned = abs(turned)
            spread = self._slip_mm2_per_mm * self._rolled_mm + _SCRUB_MM2_PER_RAD * turned
            errors.grow(X, spread)
            errors.grow(Y, spread)
            rolled_mm = self._rolled_mm + turned * self._lever_mm
            play = self._play_rad2_per_rad * turned + self.missed_rad2
            errors.grow(HEADING, self._slip_rad2_per_mm * rolled_mm + play)
            if self._has_gyro:
                errors.grow(DRIFT, _GYRO_WANDER_PER_S * self._seconds)
            self._take_pose()
        self.heading = wrap(self.heading)
        self._from = (self.x, self.y, self.odometer_mm)
        self._rolled_mm = self._turned = self._seconds = self.missed_rad2 = 0.0

    def correct(self, innovation: float, variance: float) -> None:
        """Use a measurement of the sum that `errors` last predicted."""
        errors = self.errors
        errors.update(innovation, variance)
        self.drift += errors.take(DRIFT)
        self.turn_scale += errors.take(TURN_SCALE)
        self.wheel_scale += errors.take(WHEEL_SCALE)
        self.floor = max(0.0, self.floor + errors.take(FLOOR))
        if self._drift_prior and abs(self.drift) > self._drift_prior / 2:
            # The tail is heavy: a drift that grows faster than the prior allows may be far more.
            prior, sigma = self._drift_prior, errors.sigma(DRIFT)
            if self.drift * self.drift > 5 * (prior * prior - sigma * sigma):
                errors.grow(DRIFT, 6 * prior * prior)
                self._drift_prior = 0.0
        self._take_pose()

    def is_surprised(self) -> bool:
        """By more drift than a sound robot has. The walls may have misled it."""
        return not self._has_gyro and abs(self.drift) * self._lever_mm > 1.25 * _WHEEL_MISMATCH[0]

    def unsettle(self, mm: float, rad: float) -> None:
        """Something may have moved the robot by about this much."""
        if self.corrects:
            for unknown, sigma in enumerate((mm, mm, rad)):
                self.errors.grow(unknown, sigma * sigma)
            self._take_pose()

    def forecast(self, axis: int, x: float, y: float) -> "tuple[tuple, tuple, float]":
        """The error in one coordinate after driving to (x, y) blind.

        It is a sum of unknowns, as `Kalman.predict` takes it, and the variance of the slip.
        """
        self.propagate()
        along, lever = (x - self.x, self.y - y) if axis == X else (y - self.y, x - self.x)
        distance = min(abs(along) + abs(lever), 900)  # any further would overflow the filter
        drifting = 0.0 if self._has_gyro else distance - min(abs(lever), distance) / 2
        slip = self._slip_rad2_per_mm * lever * lever * max(0.0, distance - abs(lever) * 2 / 3)
        return (axis, HEADING, DRIFT, WHEEL_SCALE), (1.0, lever, lever * drifting, along), slip

    def _take_pose(self) -> None:
        errors, sigmas = self.errors, self.sigmas
        self.x += errors.take(X)
        self.y += errors.take(Y)
        self.heading += errors.take(HEADING)
        for unknown in range(3):
            sigmas[unknown] = errors.sigma(unknown)
