"""The built-in engine's model of four mecanum wheels, whose rollers make an X seen from above."""

from collections.abc import Sequence
from math import cos, sin
from random import Random

from mazebot_sim.world.build import CREEP_S, Build
from mazebot_sim.world.chassis import MOST_SHIFT, Vehicle
from mazebot_sim.world.scenery import Scenery

# No movement of the body turns the front wheels one way and the rear ones the other.
FIGHT = (1, 1, -1, -1)
BODY_OVER_ROTOR = 0.39  # the inertia of a wheel's share of the body, over that of its motor


class Rollers:
    """How the wheels' rolling and the body's movement are related, on this floor."""

    def __init__(self, build: Build) -> None:
        self._half_track_mm, self._half_base_mm = build.track_mm / 2, build.wheelbase_mm / 2
        self._front_share, self._rear_share = build.sideways_shares

    def at_wheels(self, forward: float, left: float, turn: float) -> tuple[float, ...]:
        """How fast each wheel must roll for the body to move so."""
        swing = turn * self._half_track_mm
        front = (left + turn * self._half_base_mm) / self._front_share
        rear = (left - turn * self._half_base_mm) / self._rear_share
        return (
            forward - swing - front,
            forward + swing + front,
            forward - swing + rear,
            forward + swing - rear,
        )

    def of_body(self, wheels: Sequence[float]) -> tuple[float, float, float]:
        """The inverse. What is left over is wheels fighting, which moves nothing."""
        front = (wheels[1] - wheels[0]) / 2 * self._front_share
        rear = (wheels[3] - wheels[2]) / 2 * self._rear_share
        front_arm = self._half_track_mm * self._front_share + self._half_base_mm
        rear_arm = self._half_track_mm * self._rear_share + self._half_base_mm
        turn = (front + rear) / (front_arm + rear_arm)
        return sum(wheels) / 4, front - turn * front_arm, turn

    def losses(
        self, slips_mm: Sequence[float], left_mm: float, turn: float
    ) -> tuple[float, float, float]:
        """What this floor adds to a movement that was made on a perfect one."""
        swing = turn * (self._half_track_mm + self._half_base_mm)
        rolled = -swing - left_mm, swing + left_mm, left_mm - swing, swing - left_mm
        ahead, aside, turned = self.of_body([a + b for a, b in zip(rolled, slips_mm, strict=True)])
        return ahead, aside - left_mm, turned - turn


class MecanumChassis(Vehicle):
    """Each wheel pushes only along the axle of the roller that it stands on."""

    def __init__(self, build: Build, scenery: Scenery, slip_mm: float, random: Random) -> None:
        super().__init__(build, scenery, slip_mm, random)
        self._half_track_mm, self._half_base_mm = build.track_mm / 2, build.wheelbase_mm / 2
        self._rollers = Rollers(build)

    def step(self, seconds: float, volts: Sequence[float | None]) -> None:
        wheels = self._wheels
        for index, wheel in enumerate(wheels):
            self.shaft_rad[index] += wheel.spin(seconds, volts[index], self.drag_volts[index])
        self._make_wheels_agree(seconds)

        # The body turns and its velocity does not.
        before = forward, left, turn = self._velocity
        kept = forward + left * turn * seconds, left - forward * turn * seconds, turn
        pushes = []
        for wheel, ground, load in zip(
            wheels, self._rollers.at_wheels(*kept), self._loads(), strict=True
        ):
            most = self.grip_mm_s2 * load * seconds
            pushes.append(max(-most, min(most, wheel.rad_s * wheel.radius_mm - ground)))
        change = self._rollers.of_body(pushes)
        self._velocity = kept[0] + change[0], kept[1] + change[1], kept[2] + change[2]
        self._accel = change[0] / seconds, change[1] / seconds
        if max(map(abs, self._velocity)) < 1e-6:
            self._velocity = 0.0, 0.0, 0.0
        self.moving = any(self._velocity) or any(wheel.rad_s for wheel in wheels)

        mean = ((a + b) / 2 * seconds for a, b in zip(before, self._velocity, strict=True))
        rolled = [
            wheel.roll(mm) for wheel, mm in zip(wheels, self._rollers.at_wheels(*mean), strict=True)
        ]
        ahead, aside, turned = self._rollers.of_body(rolled)
        ahead += left * turn * CREEP_S * seconds
        aside -= forward * turn * CREEP_S * seconds
        along_x, along_y = cos(self.heading + turned / 2), sin(self.heading + turned / 2)
        self.shove(ahead * along_x - aside * along_y, ahead * along_y + aside * along_x, turned)

    def _make_wheels_agree(self, seconds: float) -> None:
        """Through the floor, a strong motor drags the weak ones along, as far as the grip goes."""
        pairs = list(zip(self._wheels, FIGHT, strict=True))
        fight = sum(way * wheel.rad_s * wheel.radius_mm for wheel, way in pairs) / 4
        most = self.grip_mm_s2 * BODY_OVER_ROTOR * seconds
        for wheel, way in pairs:
            if wheel.rad_s:  # a gearbox at rest is too stiff to be driven from its wheel
                wheel.rad_s -= way * max(-most, min(most, fight)) / wheel.radius_mm

    def _loads(self) -> list[float]:
        """Each wheel's, over a quarter of the weight."""
        forward, left = self._accel
        to_rear = (self._behind_mm + forward * self._height_s2) / self._half_base_mm
        to_right = left * self._height_s2 / self._half_track_mm
        to_rear, to_right = (
            max(-MOST_SHIFT, min(MOST_SHIFT, part)) for part in (to_rear, to_right)
        )
        return [(1 + end * to_rear) * (1 + side * to_right) for end in (-1, 1) for side in (-1, 1)]

    def _stop_travelling(self) -> None:
        self._velocity = 0.0, 0.0, self._velocity[2]

    def _rest(self) -> None:
        self._velocity = 0.0, 0.0, 0.0  # forward and to the left in mm/s, and turning in rad/s
        self._accel = 0.0, 0.0
