"""What lies between a duty and a wheel's torque on a real robot: the battery, friction that
changes with speed and angle, and one body that all the wheels share.

Torques are in volts: a motor's current is its voltage less its back EMF, over its resistance.
"""

from collections.abc import Sequence
from math import cos, exp, tau
from random import Random

from mazebot_sim.world.build import Build
from mazebot_sim.world.conditions import Conditions
from mazebot_sim.world.engine import Engine

MOTOR_OHMS = 9.0  # Pololu's 30:1 MP N20 stalls at 0.67 A on 6 V
BOARD_AMPS = 0.07  # the processor and its sensors
REGULATOR_EFFICIENCY = 0.85
STRIBECK_VOLTS = 0.1  # the back EMF at which most of the sticking has gone: 20 mm/s on a `pico`
TIGHT_SPOT_SHARPNESS = 5.0  # half as tight 30 degrees to either side


class Drivetrain:
    def __init__(
        self, build: Build, conditions: Conditions, engine: Engine, random: Random
    ) -> None:
        self._build, self._engine = build, engine
        self._ohms = conditions.battery_ohms * build.pack_scale
        # A rigid body in MuJoCo has its own moment of inertia.
        spin_lag = 1.0 if engine.has_inertia else conditions.spin_lag
        self._spin_gain = (1 / spin_lag - 1) / len(build.wheels)
        self._motors = [
            (
                wheel,
                1.0 if wheel & 1 else -1.0,  # which way it turns in a spin to the left
                build.rad_s_per_volt[wheel],
                max(0.0, random.uniform(*conditions.sticking_volts) - build.stiction_volts[wheel]),
                random.uniform(*conditions.tight_spot_volts),
                random.uniform(0, tau),
            )
            for wheel in build.wheels
        ]

    @staticmethod
    def matters(conditions: Conditions) -> bool:
        friction = conditions.sticking_volts[1] or conditions.tight_spot_volts[1]
        return bool(friction or conditions.battery_ohms or conditions.spin_lag != 1)

    def battery_volts(
        self, open_volts: float, duties: Sequence[float | None], speeds: list[float]
    ) -> float:
        """At its terminals, with the current that the motors draw at this moment."""
        build, ohms = self._build, self._ohms
        squares = back_volts = 0.0  # the motors draw (volts * squares - back_volts) / MOTOR_OHMS
        for wheel, duty in enumerate(duties):
            if duty:
                squares += duty * duty
                back_volts += duty * (
                    duty * build.drop_volts + speeds[wheel] / build.rad_s_per_volt[wheel]
                )
        if volts := build.regulated_volts:  # the regulator passes power, and none of it back
            watts = max(0.0, volts * (volts * squares - back_volts) / MOTOR_OHMS)
            amps = BOARD_AMPS + watts / REGULATOR_EFFICIENCY / open_volts
            return max(open_volts / 2, open_volts - amps * ohms)
        unloaded = open_volts - ohms * (BOARD_AMPS - back_volts / MOTOR_OHMS)
        return unloaded / (1 + ohms * squares / MOTOR_OHMS)

    def volts(self, open_volts: float, duties: Sequence[float | None]) -> list[float | None]:
        """What drives each motor for the next step. It also sets the engine's `drag_volts`."""
        build, engine = self._build, self._engine
        speeds, angles, drags = engine.speeds(), engine.shaft_rad, engine.drag_volts
        supply = build.regulated_volts or self.battery_volts(open_volts, duties, speeds)
        supply -= build.drop_volts
        volts: list[float | None] = []
        spin = 0.0  # the torque that is left over to turn the body
        for wheel, way, gain, sticking, tight, tight_rad in self._motors:
            duty, back = duties[wheel], speeds[wheel] / gain
            applied = back if duty is None else duty * supply
            volts.append(applied)
            drags[wheel] = drag = sticking * exp(-abs(back) / STRIBECK_VOLTS) + tight * exp(
                TIGHT_SPOT_SHARPNESS * (cos(angles[wheel] - tight_rad) - 1.0)
            )
            if back > 0.0:
                spin += way * gain * (applied - back - build.forward_volts[wheel] - drag)
            elif back < 0.0:
                spin += way * gain * (applied - back + build.backward_volts[wheel] + drag)
        if spin := spin * self._spin_gain:
            # The engine gives each wheel the inertia that it has on a straight. This is the rest.
            for wheel, way, gain, _, _, _ in self._motors:
                if speeds[wheel]:
                    volts[wheel] = (volts[wheel] or 0.0) + way * spin / gain
        return volts
