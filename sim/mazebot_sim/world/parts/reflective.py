"""An LED and a phototransistor side by side. Light is in counts of a 12-bit converter."""

from math import cos, floor, radians, sin, tau
from random import Random
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mazebot_sim.world.world import World

LENS_MM = 15.0  # the light falls as the square of the range plus this
BEAM = (radians(-4), 0.0, radians(4))  # a narrow LED is half as bright 4 degrees out
BEAM_SHARES = (0.25, 0.5, 0.25)
FURTHEST_MM = 700.0  # beyond it, the light is less than the noise
LEFT_BY_CALIBRATION = 0.15  # of the error of gain, if the profile has the measured curve
RISE_S = 20e-6  # the phototransistor's time constant
TOP_COUNTS = 3950.0  # where it saturates, a little below the supply
MAINS_FLICKER_HZ = 100
MOST_FLICKER = 0.4  # of the room's light
SUNLIGHT_COUNTS = 6000.0


class WallSensor:
    def __init__(self, world: "World", index: int) -> None:
        self._world = world
        self._mount = world.build.range_mounts[index]
        self._random = random = world.random_for(f"wall sensor {index}")
        conditions = world.conditions
        # An error of offset bends the curve, and one of gain moves all of it.
        self._lens_mm = LENS_MM + world.build.range_offsets_mm[index]
        off, path_mm = random.uniform(-1, 1), max(10.0, 100 + self._lens_mm)
        scales = (world.profile["calibration"] or {}).get("range_scales", {})
        if scale := scales.get(self._mount["name"]):
            off, path_mm = off * LEFT_BY_CALIBRATION, (100 + LENS_MM) / scale
        path_mm /= world.build.range_scales[index]
        gain = 1 + off * conditions.reflective_gain
        self.strength = self._mount["counts_at_100_mm"] * gain * path_mm**2
        self._room = conditions.room_light_counts * random.uniform(0.5, 1.0)
        self._flicker = random.uniform(0, MOST_FLICKER)
        self._phase = random.uniform(0, tau)
        self._reflectances: dict[tuple[int, int, bool], float] = {}

    def reflected(self) -> float:
        """What its LED adds, once the phototransistor has settled."""
        world, mount, random = self._world, self._mount, self._random
        if random.random() < world.conditions.wild_readings:  # a spike from a motor, or a flash
            return self.strength / (random.uniform(20, 400) + LENS_MM) ** 2
        x, y, heading = world.locate(mount)
        light, axis = 0.0, heading + radians(mount["angle_deg"])
        hits = world.fan(x, y, axis, BEAM, FURTHEST_MM)
        for off_axis, share, (mm, incidence) in zip(BEAM, BEAM_SHARES, hits, strict=True):
            if incidence:
                dx, dy = cos(axis + off_axis), sin(axis + off_axis)
                upright = abs(incidence - abs(dx)) < abs(incidence - abs(dy))
                white = self._reflectance(x + mm * dx, y + mm * dy, upright)
                light += share * white * incidence / max(1.0, mm + self._lens_mm) ** 2
        return self.strength * light

    def counts(self, time_s: float, reflected: float, conversions: int = 1) -> float:
        """The mean of some readings, with the room's light."""
        room = self._room * (1 + self._flicker * sin(tau * MAINS_FLICKER_HZ * time_s + self._phase))
        if self._world.faults.struck("sunlight"):
            room += SUNLIGHT_COUNTS
        noise = self._world.conditions.reflective_noise_counts / conversions**0.5
        return max(0.0, self._random.gauss(min(TOP_COUNTS, room + reflected), noise))

    def _reflectance(self, x: float, y: float, upright: bool) -> float:
        """Each wall has its own, which every sensor sees alike."""
        world = self._world
        across, along = (x, y) if upright else (y, x)
        wall = round(across / world.cell_mm), floor(along / world.cell_mm), upright
        if wall not in self._reflectances:
            off = Random(f"{world.seed} wall {wall}").uniform(-1, 1)
            self._reflectances[wall] = 1 + off * world.conditions.wall_reflectance
        return self._reflectances[wall]
