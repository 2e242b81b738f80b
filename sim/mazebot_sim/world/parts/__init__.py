"""Models of the sensors that speak by a bare pin: reflective ones, sonars and slotted discs."""

from typing import TYPE_CHECKING

from mazebot.hal import wheel_names
from mazebot_sim.profiles.parts import REFLECTIVE, SONAR, has_slotted_discs
from mazebot_sim.world.parts.floor_sensor import FloorSensor
from mazebot_sim.world.parts.reflective import WallSensor
from mazebot_sim.world.parts.slotted_disc import STEPS_PER_EDGE, Disc
from mazebot_sim.world.parts.sonar import Air, Sonar

if TYPE_CHECKING:
    from mazebot_sim.world.world import World


class PinParts:
    """Range sensors are filed by their place in the profile, and discs by wheel."""

    def __init__(self, world: "World") -> None:
        profile, air = world.profile, Air(world)
        chips = list(enumerate(sensor["chip"] for sensor in profile["range"]))
        self.wall_sensors = {i: WallSensor(world, i) for i, chip in chips if chip == REFLECTIVE}
        self.sonars = {i: Sonar(world, i, air) for i, chip in chips if chip == SONAR}
        self.floor = FloorSensor(world) if profile.get("floor") else None
        wheels = len(wheel_names(profile)) if has_slotted_discs(profile) else 0
        self.discs = [Disc(world, wheel) for wheel in range(wheels)]
        if self.discs:  # the world then counts a disc's angle, with any fault, and not its edges
            world.build.counts_per_turn *= STEPS_PER_EDGE

        random = world.random_for("pin parts")
        if "emitter-dead" in world.faults:
            random.choice(list(self.wall_sensors.values())).strength = 0.0
        if "echo-missing" in world.faults:
            random.choice(list(self.sonars.values())).unplugged = True
