"""The robot and the maze as MuJoCo bodies, in metres, kilograms and seconds.

The figures below are estimates for the usual small robot that `build` describes.
"""

from collections.abc import Iterator
from math import pi, sqrt
from typing import NamedTuple

from mazebot_sim.world.build import CREEP_S, GRAVITY_MM_S2, SKID_FRICTION, Build
from mazebot_sim.world.mujoco_rollers import roller_names, rollers
from mazebot_sim.world.scenery import Box

GRAVITY = GRAVITY_MM_S2 / 1000
KG_PER_M2 = 69.0 / pi  # 140 g at 90 mm across, of which the cells are 46 and the motors 22
WHEEL_SHARE = 0.025  # of the mass, each
SKID_RADIUS = 0.003
SKID_GAP = 0.001  # to clear a seam in the floor; so the robot nods when it brakes
TYRE_WIDTH = 0.007  # a tyre resists being twisted on the floor, and scrubs
WALL_FRICTION = 0.3
ROTOR_SHARE = 0.72  # of the inertia that a motor feels; it makes a 30:1 N20 stall at 0.33 kg cm

LONGEST_STEP_S = 0.002
WALL_GROUP = 1


class Motor(NamedTuple):
    """A DC gear motor, seen from its output shaft."""

    torque_per_volt: float
    back_emf: float  # the torque lost for each rad/s
    rotor_inertia: float
    forward_friction: float
    backward_friction: float
    stiction: float  # more friction, while it stands


def mass_of(build: Build) -> float:
    shape = build.shape
    mm2 = 2 * shape.half_width_mm * (shape.front_mm + shape.rear_mm)
    return KG_PER_M2 * (mm2 * pi / 4 if shape.round else mm2) / 1e6


def motor_of(build: Build, wheel: int) -> Motor:
    """The motor with which the whole robot has the build's gain, offsets and lag."""
    mass, radius = mass_of(build) / len(build.wheels), build.wheel_mm[wheel] / 2000
    inertia = mass * radius**2 / (1 - ROTOR_SHARE)
    back_emf = inertia / build.lag_s
    per_volt = back_emf * build.rad_s_per_volt[wheel]
    behind_mm = 0.0 if build.wheelbase_mm else build.centre_behind_mm
    on_skid = max(behind_mm / build.rear_skid_mm, -behind_mm / build.front_skid_mm)
    skid_drag = SKID_FRICTION * mass * GRAVITY * on_skid * radius
    forward, backward = (
        max(1e-9, volts[wheel] * per_volt - skid_drag)
        for volts in (build.forward_volts, build.backward_volts)
    )
    stiction = build.stiction_volts[wheel] * per_volt
    return Motor(per_volt, back_emf, inertia * ROTOR_SHARE, forward, backward, stiction)


def describe(build: Build, boxes: list[Box]) -> str:
    """The model, as MJCF. Its first joints are x, y, z, yaw, pitch and roll."""
    axle = build.axle_height_mm / 1000
    stiff = f"{2 * LONGEST_STEP_S} 1"
    mesh, rim = _rim(build)
    motors = (
        f'<motor joint="shaft{wheel}" gear="{motor_of(build, wheel).torque_per_volt}"/>'
        for wheel in build.wheels
    )
    return f"""
<mujoco>
  <compiler angle="radian"/>
  <option gravity="0 0 {-GRAVITY}" cone="elliptic" impratio="10">
    <flag sleep="enable"/>  <!-- or each step would work out afresh where every wall is -->
  </option>
  <default>
    <geom contype="0" conaffinity="0" friction="{WALL_FRICTION}" solref="{stiff}"/>
    <pair solref="{stiff}"/>
    <joint solreflimit="{stiff}" solimplimit="0.99 0.99 0.001"
           solreffriction="{stiff}" solimpfriction="0.99 0.99 0.001"/>
  </default>
  <asset>{mesh}</asset>
  <worldbody>
    <geom name="floor" type="plane" size="0 0 1"/>
    {"".join(_wall(box, axle) for box in boxes)}
    <body pos="0 0 {axle}" sleep="never">
      <joint type="slide" axis="1 0 0"/>
      <joint type="slide" axis="0 1 0"/>
      <joint type="slide" axis="0 0 1"/>
      <joint axis="0 0 1"/>
      <joint axis="0 1 0"/>
      <joint axis="1 0 0"/>
      {_inertial(build)}
      {rim}
      {"" if build.wheelbase_mm else _skids(build)}
      {"".join(_wheel(build, wheel) for wheel in build.wheels)}
    </body>
  </worldbody>
  <contact>{"".join(_floor_contacts(build))}</contact>
  <actuator>{"".join(motors)}</actuator>
</mujoco>"""


def _inertial(build: Build) -> str:
    """An even plate, as thick as the wheels are tall."""
    shape, axle = build.shape, build.axle_height_mm / 1000
    mass = mass_of(build) * (1 - len(build.wheels) * WHEEL_SHARE)
    spread = mass / (4 if shape.round else 3)
    across = spread * (shape.half_width_mm / 1000) ** 2
    along = spread * ((shape.front_mm + shape.rear_mm) / 2000) ** 2
    upright = mass * axle**2 / 3
    return (
        f'<inertial pos="{-build.centre_behind_mm / 1000} 0 {build.centre_height_mm / 1000 - axle}"'
        f' mass="{mass}" diaginertia="{across + upright} {along + upright} {across + along}"/>'
    )


def _rim(build: Build) -> tuple[str, str]:
    """The mesh, if it needs one, and the solid that meets the walls."""
    shape, half_height = build.shape, build.axle_height_mm / 2000
    if shape.round:
        return "", f'<geom name="rim" size="{shape.radius_mm / 1000}" contype="1"/>'
    corners = " ".join(
        f"{x / 1000} {y / 1000} {z}" for x, y in shape.outline for z in (-half_height, half_height)
    )
    return (
        f'<mesh name="rim" vertex="{corners}"/>',
        '<geom name="rim" type="mesh" mesh="rim" contype="1"/>',
    )


def _skids(build: Build) -> str:
    """It rests on the one at its heavier end."""
    low = SKID_RADIUS - build.axle_height_mm / 1000
    front, rear = (low + SKID_GAP, low) if build.centre_behind_mm > 0 else (low, low + SKID_GAP)
    return (
        f'<geom name="front" size="{SKID_RADIUS}" pos="{build.front_skid_mm / 1000} 0 {front}"/>'
        f'<geom name="rear" size="{SKID_RADIUS}" pos="{-build.rear_skid_mm / 1000} 0 {rear}"/>'
    )


def _floor_contacts(build: Build) -> Iterator[str]:
    """`solreffriction` is the rate at which friction tries to stop a contact from sliding.

    For a tyre that sets the creep. For a skid it is low, because MuJoCo also pushes a sliding
    contact apart in proportion to it, and at the default the skid would hop.
    """

    def pair(geom: str, friction: float, rate: float, twist: float = 0.0) -> str:
        return (
            f'<pair geom1="floor" geom2="{geom}" condim="{4 if twist else 3}"'
            f' friction="{friction} {friction} {twist}" solreffriction="0 {-rate}"/>'
        )

    friction = build.grip_mm_s2 / GRAVITY_MM_S2  # weight on a skid is grip lost
    if build.wheelbase_mm:
        for wheel in build.wheels:
            for name in roller_names(wheel):  # they push at 45 degrees, and so lose this root of 2
                yield pair(name, friction * sqrt(2), 1 / CREEP_S)
        return
    for wheel in build.wheels:
        yield pair(f"tyre{wheel}", friction, 1 / CREEP_S, friction * TYRE_WIDTH / 4)
    for skid in ("front", "rear"):
        yield pair(skid, SKID_FRICTION, 10)


def _wheel(build: Build, wheel: int) -> str:
    """The encoder is on the shaft, and the wheel turns freely on that within the gears' play."""
    motor, radius = motor_of(build, wheel), build.wheel_mm[wheel] / 2000
    mass = WHEEL_SHARE * mass_of(build)
    inertia = mass * radius**2 / 2
    play = max(build.backlash_rad / 2, 1e-6)
    x, y = (0.5 - wheel // 2) * build.wheelbase_mm / 1000, (0.5 - wheel % 2) * build.track_mm / 1000
    z, tread = 0.0, f'<geom name="tyre{wheel}" size="{radius}"/>'
    if build.wheelbase_mm:
        z = radius - build.axle_height_mm / 1000  # a real frame bends until all four touch
        mass /= 2
        tread = rollers(wheel, radius, mass, mass_of(build) * GRAVITY / 4)
    return f"""
      <body pos="{x} {y} {z}">
        <joint name="shaft{wheel}" axis="0 1 0" armature="{motor.rotor_inertia - inertia}"
               damping="{motor.back_emf}" frictionloss="{motor.forward_friction}"/>
        <joint axis="0 1 0" range="{-play} {play}"/>
        <inertial pos="0 0 0" mass="{mass}" diaginertia="{inertia} {inertia} {inertia}"/>
        {tread}
      </body>"""


def _wall(box: Box, axle: float) -> str:
    west, south, east, north = (mm / 1000 for mm in box[:4])
    return (
        f'<geom type="box" conaffinity="1" group="{WALL_GROUP}" euler="0 0 {box.turn}"'
        f' pos="{(west + east) / 2} {(south + north) / 2} {1.5 * axle}"'
        f' size="{(east - west) / 2} {(north - south) / 2} {1.5 * axle}"/>'
    )
