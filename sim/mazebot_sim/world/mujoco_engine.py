"""A second physics engine, which shares no equations with our own: MuJoCo's rigid bodies."""

# MuJoCo is an extra, and has no type stubs.
# pyright: reportMissingImports=false, reportAttributeAccessIssue=false

from collections.abc import Sequence
from math import ceil, cos, inf, sin, sqrt
from random import Random

import mujoco
import numpy as np

from mazebot_sim.world.build import Build
from mazebot_sim.world.mecanum import Rollers
from mazebot_sim.world.mujoco_model import LONGEST_STEP_S, WALL_GROUP, describe, motor_of
from mazebot_sim.world.scenery import Scenery

X, Y, YAW = 0, 1, 3  # places among the joints
SETTLING_STEPS = 100
STILL_M_S, STILL_RAD_S = 1e-4, 3e-3
STILL_FOR_S = 0.02
JAMMED_TORQUE = 10.0


class RigidRobot:
    has_inertia = True

    def __init__(self, build: Build, scenery: Scenery, slip_mm: float, random: Random) -> None:
        self._model = model = mujoco.MjModel.from_xml_string(describe(build, scenery.boxes))
        self._data = data = mujoco.MjData(model)
        self._build = build
        self._motors = [motor_of(build, wheel) for wheel in build.wheels]
        self._shafts = [int(model.joint(f"shaft{wheel}").dofadr[0]) for wheel in build.wheels]
        turning = [
            YAW,
            YAW + 1,
            YAW + 2,
            *(shaft + play for shaft in self._shafts for play in (0, 1)),
        ]
        self._still_below = dict.fromkeys(range(YAW), STILL_M_S) | dict.fromkeys(
            turning, STILL_RAD_S
        )
        self._rollers = Rollers(build) if build.wheelbase_mm else None
        self._slip_per_root_mm = slip_mm / sqrt(200)
        self._random = random
        self._rim = model.geom("rim").id
        # Each look at one of MuJoCo's arrays makes a new view of it, so these are kept.
        self._options, self._friction = model.opt, model.dof_frictionloss
        self._places, self._speeds, self._volts = data.qpos, data.qvel, data.ctrl
        self._origin = np.array([0.0, 0.0, build.axle_height_mm / 1000])
        self._direction, self._normal = np.zeros(3), np.zeros(3)
        self._walls_only = (np.arange(mujoco.mjNGROUP) == WALL_GROUP).astype(np.uint8)
        self._jammed = [False for _ in build.wheels]
        self.shaft_rad = [0.0 for _ in build.wheels]
        self.drag_volts = [0.0 for _ in build.wheels]
        self._boxes, self._hit = scenery.boxes, np.zeros(1, np.int32)

        self._places[X] = -10.0  # let it sink onto its tyres, well away from the maze
        self._options.timestep = LONGEST_STEP_S
        mujoco.mj_step(model, data, SETTLING_STEPS)
        self._level = self._places.copy()
        self._level[self._shafts] = 0.0
        self.place(0.0, 0.0, 0.0)

    def place(self, x: float, y: float, heading: float) -> None:
        self._places[:6] = self._level[:6]
        self._places[[X, Y, YAW]] = x / 1000, y / 1000, heading
        self._speeds[:] = 0.0
        self.x, self.y, self.heading = x, y, heading
        self.moving = self.touching = False
        self._still_s = 0.0

    def speeds(self) -> list[float]:
        return [self._speeds.item(shaft) for shaft in self._shafts]

    def scale_grip(self, factor: float) -> None:
        self._model.pair_friction[:] *= factor  # the floor's, under the skids too

    def jam(self, side: int) -> None:
        self._jammed[side] = True

    def step(self, seconds: float, volts: Sequence[float | None]) -> None:
        for side in self._build.wheels:
            self._connect(side, volts[side])
        steps = ceil(seconds / LONGEST_STEP_S)
        self._options.timestep = seconds / steps
        mujoco.mj_step(self._model, self._data, steps)

        places, speeds = self._places.tolist(), self._speeds.tolist()
        before_x, before_y, before_heading = self.x, self.y, self.heading
        self.x, self.y, self.heading = places[X] * 1000, places[Y] * 1000, places[YAW]
        self.touching = self._rim in self._data.contact.geom.ravel().tolist()
        still = all(abs(speeds[joint]) < most for joint, most in self._still_below.items())
        self._still_s = self._still_s + seconds if still else 0.0
        self.moving = self._still_s < STILL_FOR_S

        # MuJoCo's floor is hard and flawless. This adds what dust, bumps and a soft floor do.
        along_x, along_y = cos(self.heading), sin(self.heading)
        slips = [self._roll(wheel, places[shaft]) for wheel, shaft in enumerate(self._shafts)]
        if self._rollers:
            dx, dy = self.x - before_x, self.y - before_y
            left_mm, turned = dy * along_x - dx * along_y, self.heading - before_heading
            ahead, aside, turn = self._rollers.losses(slips, left_mm, turned)
        else:
            ahead, aside, turn = sum(slips) / 2, 0.0, (slips[1] - slips[0]) / self._build.track_mm
        self.shove(ahead * along_x - aside * along_y, ahead * along_y + aside * along_x, turn)

    def shove(self, dx: float, dy: float, turn: float) -> None:
        self.x += dx
        self.y += dy
        self.heading += turn
        places = self._places
        places[X], places[Y], places[YAW] = self.x / 1000, self.y / 1000, self.heading

    def cast(self, x: float, y: float, angle: float, reach_mm: float) -> tuple[float, float]:
        origin, direction, normal = self._origin, self._direction, self._normal
        origin[0], origin[1] = x / 1000, y / 1000
        direction[0], direction[1] = dx, dy = cos(angle), sin(angle)
        mm = 1000 * mujoco.mj_ray(
            self._model,
            self._data,
            origin,
            direction,
            self._walls_only,
            True,
            -1,
            self._hit,
            normal,
        )
        if not 0 <= mm <= reach_mm:
            return inf, 0.0
        box = self._boxes[self._hit.item() - 1]  # the floor comes first
        return mm, box.brightness(abs(normal.item(0) * dx + normal.item(1) * dy))

    def fan(
        self, x: float, y: float, angle: float, spread: Sequence[float], reach_mm: float
    ) -> list[tuple[float, float]]:
        return [self.cast(x, y, angle + each, reach_mm) for each in spread]

    def _connect(self, side: int, volts: float | None) -> None:
        shaft, motor = self._shafts[side], self._motors[side]
        rad_s: float = self._speeds.item(shaft)
        if volts is None:
            volts = rad_s * motor.back_emf / motor.torque_per_volt  # open leads: no current
        self._volts[side] = volts
        standing = abs(rad_s) <= 0.05
        forwards = (volts if standing else rad_s) > 0
        friction = motor.forward_friction if forwards else motor.backward_friction
        friction += motor.stiction if standing else 0.0
        friction += self.drag_volts[side] * motor.torque_per_volt
        self._friction[shaft] = JAMMED_TORQUE if self._jammed[side] else friction

    def _roll(self, side: int, shaft_rad: float) -> float:
        """A wheel's random slip since the last step, in mm."""
        rolled_mm = abs(shaft_rad - self.shaft_rad[side]) * self._build.wheel_mm[side] / 2
        self.shaft_rad[side] = shaft_rad
        return self._random.gauss(0.0, self._slip_per_root_mm * sqrt(rolled_mm))
