"""The robot as it was really built: the profile's figures, each a little off."""

from collections.abc import Mapping
from math import radians
from random import Random

from mazebot.hal import wheel_names
from mazebot_sim.profiles.parts import LITHIUM_VOLTS, on_one_lithium_cell
from mazebot_sim.world.conditions import Conditions
from mazebot_sim.world.setup import Mount
from mazebot_sim.world.shape import Shape

GRAVITY_MM_S2 = 9810.0
CREEP_S = 0.004  # they creep sideways at this times the acceleration: about 1 degree in a corner
SKID_FRICTION = 0.15  # PTFE or nylon on paint

# A profile does not say where the weight is. These are estimates for the usual build: two N20
# motors, four AAA cells lying beside them, and a round plate with a skid at each end.
CENTRE_HEIGHT = 1.25  # of the mass, in wheel radii
CENTRE_BEHIND = 0.05  # in body radii: enough to rest on the rear skid, and no more
SKID_REACH = 0.85  # of the way from the axle to each end
MIDDLE_PULL = 0.5  # the mass lies this far from the axle towards the middle of a lopsided body

PACK_VOLTS = (4.5, 6.4)  # a 6 V pack, nearly flat at full drive, and full. A lithium cell's match
LITHIUM_OHMS_SCALE = 0.2  # one cell with its protection circuit has about 0.2 ohms
AXLES_DIFFER = 0.2  # in what their rollers lose, so that going sideways also turns the robot


class Build:
    """Drawn once from the seed, and never shown to the firmware. Lists go by wheel or sensor."""

    def __init__(self, profile: dict, conditions: Conditions, random: Random) -> None:
        def off(spread: float) -> float:
            return random.uniform(-spread, spread)

        def offset_volts(nominal: float) -> float:
            if conditions.motor_offset_volts:
                return random.uniform(*conditions.motor_offset_volts)
            return nominal * (1 + off(conditions.motor_offset))

        motors, body = profile["motors"], profile["body"]
        names = wheel_names(profile)
        self.wheels = range(len(names))
        measured = profile["calibration"] or {}  # what the profile's owner says of this robot

        def for_each_wheel(figure: str, nominal: float) -> list[float]:
            """A rear wheel that was not measured is like the one in front of it."""
            sides = [measured.get(f"{name}_{figure}", nominal) for name in names[:2]]
            return [measured.get(f"{names[i]}_{figure}", sides[i & 1]) for i in self.wheels]

        wheels_mm = for_each_wheel("wheel_mm", body["wheel_diameter_mm"])
        self.shape = shape = Shape(body)
        self.counts_per_turn: float = (
            profile["encoders"]["counts_per_turn"] * conditions.counts_scale
        )
        self.wheel_mm = [
            mm * conditions.wheel_scale * (1 + off(conditions.wheel_diameter)) for mm in wheels_mm
        ]
        # Tyres that bear the whole weight slip above this.
        self.grip_mm_s2: float = conditions.grip_mm_s2 * body["tyre_grip"]
        self.track_mm = measured.get("track_mm", body["track_mm"]) * (1 + off(conditions.track))
        self.track_mm *= conditions.track_scale
        self.wheelbase_mm: float = body["wheelbase_mm"] or 0.0
        self.axle_height_mm = sum(self.wheel_mm) / len(self.wheels) / 2
        self.centre_height_mm = CENTRE_HEIGHT * self.axle_height_mm
        self.centre_behind_mm = MIDDLE_PULL * (shape.rear_mm - shape.front_mm) / 2
        if not self.wheelbase_mm and abs(self.centre_behind_mm) < CENTRE_BEHIND * shape.rear_mm:
            self.centre_behind_mm = CENTRE_BEHIND * shape.rear_mm
        self.front_skid_mm = SKID_REACH * shape.front_mm
        self.rear_skid_mm = SKID_REACH * shape.rear_mm
        self.backlash_rad = radians(conditions.backlash_deg)

        self.rad_s_per_volt = [
            gain * conditions.gain / (wheel_mm / 2) * (1 + off(conditions.motor_gain))
            for gain, wheel_mm in zip(
                for_each_wheel("mm_s_per_volt", motors["mm_s_per_volt"]), wheels_mm, strict=True
            )
        ]
        self.forward_volts, self.backward_volts = (
            [offset_volts(volts) for volts in for_each_wheel(figure, motors["offset_volts"])]
            for figure in ("forward_volts", "backward_volts")
        )
        self.lag_s: float = conditions.lag_s or measured.get("lag_s", motors["lag_s"])

        self.regulated_volts: float | None = motors["supply_volts"] if motors["regulated"] else None
        pack = 1.0 if motors["regulated"] else motors["supply_volts"] / 6.0
        self.battery_volts = random.uniform(*conditions.battery_volts) * pack
        self.battery_sag_volts = conditions.battery_sag_volts
        self.pack_scale = pack  # its resistance, over a 6 V pack's
        if on_one_lithium_cell(motors):
            (flat, full), (pack_flat, pack_full) = LITHIUM_VOLTS, PACK_VOLTS
            scale = (full - flat) / (pack_full - pack_flat)
            self.battery_volts = min(full, flat + (self.battery_volts / pack - pack_flat) * scale)
            self.battery_sag_volts *= scale
            self.pack_scale = LITHIUM_OHMS_SCALE

        offsets_mm = measured.get("range_offsets_mm", {})
        self.range_offsets_mm = [
            offsets_mm.get(mount["name"], 0.0) + random.uniform(*conditions.range_offset_mm)
            for mount in profile["range"]
        ]
        self.gyro_scale = measured.get("gyro_scale", 1.0) * (1 + off(conditions.gyro_scale))
        self.gyro_bias_dps = off(conditions.gyro_bias_dps)
        self.range_scales = [random.uniform(*conditions.range_scale) for _ in profile["range"]]
        self.range_mounts = [
            mount | {"angle_deg": mount["angle_deg"] + random.uniform(*conditions.range_askew_deg)}
            for mount in profile["range"]
        ]

        self.drop_volts: float = motors["drop_volts"] * (1 + off(conditions.driver_drop))
        stiction = (motors["start_volts"] or motors["offset_volts"]) - motors["offset_volts"]
        # What a standing motor needs on top of its offset.
        self.stiction_volts = [stiction * (1 + off(conditions.motor_start)) for _ in self.wheels]
        # How much of their sideways rolling the front wheels, and the rear, turn into travel.
        uneven = off(AXLES_DIFFER)
        self.sideways_shares = [
            1 - conditions.sideways_loss * (1 + way * uneven) for way in (1, -1)
        ]

    def remount(self, mounts: Mapping[str, Mount]) -> None:
        """Put these range sensors where they really are."""
        for index, mount in enumerate(self.range_mounts):
            if mount["name"] in mounts:
                true = mounts[mount["name"]].model_dump(exclude_none=True)
                self.range_offsets_mm[index] = true.pop("offset_mm", self.range_offsets_mm[index])
                mount.update(true)
