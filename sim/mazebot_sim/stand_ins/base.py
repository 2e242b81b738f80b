"""The two kinds of stand-in. A user's own subclasses one, and overrides what it needs."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mazebot_sim.world import World


class StandIn:
    _world: "World"

    def attach(self, world: "World") -> None:
        self._world = world

    @property
    def time_s(self) -> float:
        """Since the robot was switched on."""
        return self._world.now_s

    @property
    def pose(self) -> tuple[float, float, float]:
        """Where the robot truly is: x and y in mm, and radians anticlockwise from east."""
        return self._world.trail.pose_at(self.time_s)


class PinPart(StandIn):
    def __init__(self, pin: int) -> None:
        self.pin = pin

    def driven(self, level: float | None, hz: int | None) -> None:
        """The board has changed the pin: to 0 or 1, to a duty at `hz`, or to None by letting go."""

    def level(self) -> int | None:
        """What the board reads: 0, 1, or None to leave the pin to its pull-up or pull-down."""
        return None

    def volts(self) -> float:
        """What the board's converter reads."""
        return 0.0


class I2cPart(StandIn):
    """It shares the profile's bus, unless it is given two pins of its own."""

    def __init__(
        self, address: int, sda_pin: int | None = None, scl_pin: int | None = None
    ) -> None:
        self.address = address
        self.sda_pin, self.scl_pin = sda_pin, scl_pin

    def answers(self, address: int) -> bool:
        return address == self.address

    def write(self, data: bytes) -> None:
        """One transfer from the board, any register number included."""

    def read(self, count: int) -> bytes:
        """One transfer to the board."""
        return bytes(count)
