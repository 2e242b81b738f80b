"""Travel that the encoders cannot see: wheels that are not round, crumbs, and tyres that scrub."""

from math import copysign, cos, inf, sin, tau
from random import Random

from mazebot_sim.world.build import Build
from mazebot_sim.world.conditions import Conditions
from mazebot_sim.world.engine import Engine

SNAG_MM = (0.3, 2.0)  # what a wheel loses on a crumb or the edge of a piece of tape
SNAG_SLIP = 0.3  # the share of its rolling that it loses meanwhile
PATCH_MM = 450.0  # from one clinging part of the floor to the next


class Tabletop:
    def __init__(
        self, build: Build, conditions: Conditions, engine: Engine, random: Random
    ) -> None:
        self._engine, self._random = engine, random
        self._radii_mm = [mm / 2 for mm in build.wheel_mm]
        self._runouts = [
            (random.uniform(*conditions.wheel_runout_mm), random.uniform(0, tau))
            for _ in build.wheels
        ]
        self._patch_rad = random.uniform(0, tau), random.uniform(0, tau)
        self._scrub = conditions.turn_scrub
        self._snags_per_mm = conditions.snags_per_m / 1000
        self._to_snag_mm = [self._next_snag_mm() for _ in build.wheels]
        self._to_lose_mm = [0.0 for _ in build.wheels]
        self._arm_mm = (build.track_mm + build.wheelbase_mm) / 2
        self._shaft_rad = list(engine.shaft_rad)

    @staticmethod
    def matters(conditions: Conditions) -> bool:
        return bool(
            conditions.wheel_runout_mm[1] or conditions.snags_per_m or conditions.turn_scrub
        )

    def settle(self) -> None:
        """Move the body by what these have added since the last call."""
        engine = self._engine
        ahead = aside = rolled_aside = 0.0  # sums over the wheels; "aside" is right less left
        for wheel, rad in enumerate(engine.shaft_rad):
            before, self._shaft_rad[wheel] = self._shaft_rad[wheel], rad
            runout_mm, phase = self._runouts[wheel]
            mm = runout_mm * (sin(rad + phase) - sin(before + phase))
            rolled = (rad - before) * self._radii_mm[wheel]
            self._to_snag_mm[wheel] = to_snag_mm = self._to_snag_mm[wheel] - abs(rolled)
            if to_snag_mm < 0.0:
                self._to_snag_mm[wheel] = self._next_snag_mm()
                self._to_lose_mm[wheel] += self._random.uniform(*SNAG_MM)
            if self._to_lose_mm[wheel]:
                lost = min(self._to_lose_mm[wheel], SNAG_SLIP * abs(rolled))
                self._to_lose_mm[wheel] -= lost
                mm -= copysign(lost, rolled)
            ahead += mm
            aside += mm if wheel & 1 else -mm
            rolled_aside += rolled if wheel & 1 else -rolled
        if engine.touching or not (ahead or aside or rolled_aside):
            return
        east, north = self._patch_rad
        cling = sin(engine.x * tau / PATCH_MM + east) * sin(engine.y * tau / PATCH_MM + north)
        aside -= rolled_aside * self._scrub * (1 + cling) / 2
        wheels, heading = len(self._radii_mm), engine.heading
        ahead /= wheels
        engine.shove(ahead * cos(heading), ahead * sin(heading), aside / wheels / self._arm_mm)

    def _next_snag_mm(self) -> float:
        return self._random.expovariate(self._snags_per_mm) if self._snags_per_mm else inf
