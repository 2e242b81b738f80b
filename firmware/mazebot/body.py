"""What the robot believes about its own body: the profile, refined by calibration.

Headings are radians, anticlockwise from east.
"""

from math import pi

from mazebot.compiler import const
from mazebot.hal import wheel_names

QUARTER = pi / 2

# Until the grip is measured it is a quarter of the weight, below which a floor is rated slippery.
_PRESUMED_GRIP_MM_S2 = const(2450.0)
_PRESUMED_SIDEWAYS_SHARE = const(0.88)  # of what mecanum wheels roll


def wrap(angle: float) -> float:
    """The same angle, between -pi and pi."""
    return (angle + pi) % (2 * pi) - pi


def heading_of(direction: int) -> float:
    return (1 - direction) * QUARTER


def front_index(mounts: "list[dict]") -> int:
    """The front sensor is the one that looks most nearly straight ahead."""
    angles = [abs(mount["angle_deg"]) for mount in mounts]
    return angles.index(min(angles))


def side_of(mount: dict) -> int:
    """The wall that a sensor watches, in quarter turns clockwise from the robot's heading."""
    angle = mount["angle_deg"]
    return 0 if abs(angle) <= 20 else 2 if abs(angle) > 135 else 3 if angle > 0 else 1


class Body:
    """Lists go by wheel. `calibration` replaces the profile's own table of that name."""

    def __init__(self, profile: dict, calibration: "dict | None" = None) -> None:
        shape, motors, names = profile["body"], profile["motors"], wheel_names(profile)
        self.profile = profile
        self.measured = measured = calibration or profile.get("calibration") or {}
        self.calibrated = bool(measured)
        self.gains: dict = profile.get("gains") or {}  # only those that the owner has changed
        self.sees_sideways = any(side_of(mount) for mount in profile["range"])

        def by_wheel(key: str, nominal: float) -> "list[float]":
            """A rear wheel that was not measured is like the one in front of it."""
            return [
                measured.get(name + key, measured.get(names[wheel & 1] + key, nominal))
                for wheel, name in enumerate(names)
            ]

        self.radius_mm: float = shape["diameter_mm"] / 2  # what it sweeps in a turn on the spot
        self.front_mm: float = shape.get("front_mm") or self.radius_mm
        self.half_width_mm: float = (shape.get("width_mm") or shape["diameter_mm"]) / 2

        # In a turn, each wheel rolls `lever_mm` for each radian. Mecanum wheels partly slide.
        self.track_mm: float = measured.get("track_mm", shape["track_mm"])
        self.wheelbase_mm: float = shape.get("wheelbase_mm") or 0.0
        self.sideways_share: float = measured.get("sideways_share", _PRESUMED_SIDEWAYS_SHARE)
        self.lever_mm = (self.track_mm + self.wheelbase_mm / self.sideways_share) / 2
        self.wheel_mm = by_wheel("_wheel_mm", shape["wheel_diameter_mm"])
        counts = profile["encoders"]["counts_per_turn"]
        self.mm_per_count = [pi * diameter / counts for diameter in self.wheel_mm]

        # A wheel settles at mm_s_per_volt x (volts - friction), with a time constant of lag_s.
        # That is another in a spin, which moves the body's moment of inertia and not its mass.
        self.mm_s_per_volt = by_wheel("_mm_s_per_volt", motors["mm_s_per_volt"])
        self.forward_volts = by_wheel("_forward_volts", motors["offset_volts"])
        self.backward_volts = by_wheel("_backward_volts", motors["offset_volts"])
        self.lag_s: float = measured.get("lag_s", motors["lag_s"])
        self.spin_lag_s: float = measured.get("spin_lag_s", self.lag_s)
        self.full_volts: float = motors["supply_volts"] - (motors.get("drop_volts") or 0.0)

        presumed = _PRESUMED_GRIP_MM_S2 * (shape.get("tyre_grip") or 1.0)
        self.grip_mm_s2: float = measured.get("grip_mm_s2", presumed)  # where the tyres slip
        self.slowings = 0  # times that a skid has lowered it
