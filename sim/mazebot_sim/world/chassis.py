"""The built-in physics engine: lagging motors, tyres with limited grip, and a solid body.

A run takes thousands of steps, and CPython is quickest when floats meet only floats: hence `0.0`.
"""

from collections.abc import Sequence
from math import copysign, cos, exp, hypot, sin, sqrt
from random import Random

from mazebot_sim.world.build import CREEP_S, GRAVITY_MM_S2, SKID_FRICTION, Build
from mazebot_sim.world.scenery import Scenery

MOST_SHIFT = 0.9  # of the weight; the body never tips over


class Wheel:
    """A gear motor and its tyre."""

    def __init__(self, build: Build, side: int, slip_mm: float, random: Random) -> None:
        self.radius_mm = build.wheel_mm[side] / 2
        self.gain = build.rad_s_per_volt[side]
        self.forward_volts = build.forward_volts[side]
        self.backward_volts = build.backward_volts[side]
        self.stiction_volts = build.stiction_volts[side]
        self.lag_s = build.lag_s
        self.half_play_mm = build.backlash_rad * self.radius_mm / 2
        self.slip_per_root_mm = slip_mm / sqrt(200 / 12)  # an even draw has a variance of 1/12
        self.random = random.random
        self.play_mm = random.uniform(-self.half_play_mm, self.half_play_mm)
        self.rad_s = 0.0
        self.ground_mm_s = 0.0  # differs from the tyre's speed only while it skids
        self.jammed = False

    def spin(self, seconds: float, volts: float | None, drag_volts: float) -> float:
        """Run the motor; returns the angle that it turned."""
        before = self.rad_s
        if self.jammed:
            self.rad_s = 0.0
            return 0.0
        if volts is None:
            volts = before / self.gain  # open leads: no current, so only friction slows it
        way = before or volts
        friction = (
            self.forward_volts + drag_volts if way > 0.0 else -self.backward_volts - drag_volts
        )
        if not before and abs(volts) <= abs(friction) + self.stiction_volts:
            return 0.0
        steady = self.gain * (volts - friction)
        after = steady + (before - steady) * exp(-seconds / self.lag_s)
        if after * way <= 0.0:  # friction stops a wheel, but cannot turn it back
            other_way = -volts - self.backward_volts if way > 0 else volts - self.forward_volts
            if other_way <= self.stiction_volts + drag_volts:
                after = 0.0
        self.rad_s = after
        return (before + after) * 0.5 * seconds

    def roll(self, mm: float) -> float:
        """What is left of a movement after the gears' play, with the tyre's random slip."""
        play, most = self.play_mm + mm, self.half_play_mm
        self.play_mm = most if play > most else -most if play < -most else play
        mm = play - self.play_mm
        # Even draws are quick, and over a few steps they add up to a bell curve.
        return mm + (self.random() - 0.5) * self.slip_per_root_mm * sqrt(abs(mm))


class Vehicle:
    """A body on wheels, which walls stop. A subclass says how the wheels move it."""

    has_inertia = False

    def __init__(self, build: Build, scenery: Scenery, slip_mm: float, random: Random) -> None:
        self._wheels = [Wheel(build, wheel, slip_mm, random) for wheel in build.wheels]
        self.grip_mm_s2 = build.grip_mm_s2
        self._height_s2 = build.centre_height_mm / GRAVITY_MM_S2  # an acceleration's lever
        self._behind_mm = build.centre_behind_mm
        self._shape = build.shape
        self._scenery = scenery
        self.cast, self.fan = scenery.cast, scenery.fan
        self.shaft_rad = [0.0 for _ in build.wheels]
        self.drag_volts = [0.0 for _ in build.wheels]
        self.place(0.0, 0.0, 0.0)

    def place(self, x: float, y: float, heading: float) -> None:
        self.x, self.y, self.heading = x, y, heading
        self.moving = self.touching = False
        self._free_mm = 0.0  # how far it can go before walls need another look
        for wheel in self._wheels:
            wheel.rad_s = 0.0
        self._rest()

    def speeds(self) -> list[float]:
        return [wheel.rad_s for wheel in self._wheels]

    def scale_grip(self, factor: float) -> None:
        self.grip_mm_s2 *= factor

    def jam(self, side: int) -> None:
        self._wheels[side].jammed = True

    def shove(self, dx: float, dy: float, turn: float) -> None:
        shape, x, y, heading = self._shape, self.x + dx, self.y + dy, self.heading + turn
        self._free_mm -= hypot(dx, dy) + abs(turn) * shape.swing_mm
        if self._free_mm <= 0.0:
            self._free_mm = shape.clearance(self._scenery, x, y, heading)
            self.touching = self._free_mm <= 0
            if self.touching:
                self._meet_wall(x, y, heading)
                return
        self.x, self.y, self.heading = x, y, heading

    def _meet_wall(self, x: float, y: float, heading: float) -> None:
        """It makes whichever part of the movement still fits. A round body can always turn."""
        shape, scenery = self._shape, self._scenery
        if shape.round or shape.clearance(scenery, self.x, self.y, heading) > 0:
            self.heading = heading
            self._stop_travelling()
        elif shape.clearance(scenery, x, y, self.heading) > 0:
            self.x, self.y = x, y
        else:
            self._rest()

    def _stop_travelling(self) -> None:
        raise NotImplementedError

    def _rest(self) -> None:
        """Stop the body, though the wheels may spin on."""
        raise NotImplementedError


class Chassis(Vehicle):
    """Two wheels, and a skid at each end."""

    def __init__(self, build: Build, scenery: Scenery, slip_mm: float, random: Random) -> None:
        super().__init__(build, scenery, slip_mm, random)
        self._track_mm = build.track_mm
        self._front_skid_mm, self._rear_skid_mm = build.front_skid_mm, build.rear_skid_mm

    def step(self, seconds: float, volts: Sequence[float | None]) -> None:
        left, right = self._wheels
        shaft_rad, drag_volts, track_mm = self.shaft_rad, self.drag_volts, self._track_mm
        shaft_rad[0] += left.spin(seconds, volts[0], drag_volts[0])
        shaft_rad[1] += right.spin(seconds, volts[1], drag_volts[1])

        # The body turns and its velocity does not, so speed becomes slide, and slide speed.
        left_mm_s, right_mm_s, slide = left.ground_mm_s, right.ground_mm_s, self._slide_mm_s
        speed = (left_mm_s + right_mm_s) * 0.5
        yaw_rate = (right_mm_s - left_mm_s) / track_mm
        cornering = speed * yaw_rate
        if slide:
            left_mm_s += slide * yaw_rate * seconds
            right_mm_s += slide * yaw_rate * seconds
        slide -= cornering * seconds

        # The change of speed that would keep each tyre rolling.
        left_change = left.rad_s * left.radius_mm - left_mm_s
        right_change = right.rad_s * right.radius_mm - right_mm_s

        # Speeding up or braking moves weight onto a skid, where it only drags, and a corner
        # moves it from the inner tyre to the outer.
        lever_mm = self._behind_mm + self._accel_mm_s2 * self._height_s2
        on_skid = lever_mm / (self._rear_skid_mm if lever_mm > 0.0 else -self._front_skid_mm)
        if on_skid > MOST_SHIFT:
            on_skid = MOST_SHIFT
        lean = cornering * self._height_s2 * 2.0 / track_mm
        if not -MOST_SHIFT < lean < MOST_SHIFT:
            lean = copysign(MOST_SHIFT, lean)
        drag = copysign(on_skid * SKID_FRICTION * GRAVITY_MM_S2 * seconds, speed)
        grip = self.grip_mm_s2 * (1.0 - on_skid) * seconds
        left_need = hypot((left_change + drag) / (1.0 - lean), slide)
        right_need = hypot((right_change + drag) / (1.0 + lean), slide)
        if left_need > grip or right_need > grip:
            left_share = grip / left_need if left_need > grip else 1.0
            right_share = grip / right_need if right_need > grip else 1.0
            left_change -= (left_change + drag) * (1 - left_share)
            right_change -= (right_change + drag) * (1 - right_share)
            slide *= 1 - (left_share + right_share) / 2
        else:
            slide = 0.0
        self._accel_mm_s2 = (left_change + right_change) * 0.5 / seconds
        self._slide_mm_s = slide

        left_mm = left.roll((left_mm_s + left_change * 0.5) * seconds)
        right_mm = right.roll((right_mm_s + right_change * 0.5) * seconds)
        left.ground_mm_s = left_mm_s + left_change
        right.ground_mm_s = right_mm_s + right_change
        self.moving = bool(left.rad_s or right.rad_s or left.ground_mm_s or right.ground_mm_s)

        turn = (right_mm - left_mm) / track_mm
        ahead, aside = (left_mm + right_mm) * 0.5, slide * seconds - cornering * CREEP_S * seconds
        heading = self.heading + turn * 0.5
        along_x, along_y = cos(heading), sin(heading)
        self.shove(ahead * along_x - aside * along_y, ahead * along_y + aside * along_x, turn)

    def _stop_travelling(self) -> None:
        left, right = self._wheels
        speed = (left.ground_mm_s + right.ground_mm_s) / 2
        left.ground_mm_s -= speed
        right.ground_mm_s -= speed
        self._slide_mm_s = 0.0

    def _rest(self) -> None:
        self._slide_mm_s = 0.0  # sideways, to the left
        self._accel_mm_s2 = 0.0
        for wheel in self._wheels:
            wheel.ground_mm_s = 0.0
