"""What the world needs from a physics engine."""

from collections.abc import Sequence
from typing import Protocol


class Engine(Protocol):
    x: float  # of the middle of the axle, in mm
    y: float
    heading: float  # radians; it does not wrap
    shaft_rad: list[float]  # what each encoder sees: the wheel's angle, backlash aside
    drag_volts: list[float]  # more friction for each motor, which the caller may change
    has_inertia: bool  # it works out for itself how hard the body is to spin
    moving: bool
    touching: bool

    def place(self, x: float, y: float, heading: float) -> None:
        """Set the robot down here, at rest."""
        ...

    def step(self, seconds: float, volts: Sequence[float | None]) -> None:
        """Run for a few milliseconds with these mean voltages on the motors. None coasts."""
        ...

    def speeds(self) -> list[float]:
        """Each shaft's, in rad/s."""
        ...

    def shove(self, dx: float, dy: float, turn: float) -> None:
        """Move the body by hand, without turning the wheels."""
        ...

    def jam(self, side: int) -> None: ...

    def scale_grip(self, factor: float) -> None: ...

    def cast(self, x: float, y: float, angle: float, reach_mm: float) -> tuple[float, float]:
        """A ray's length (infinite beyond its reach) and its brightness, as in `Hit`."""
        ...

    def fan(
        self, x: float, y: float, angle: float, spread: Sequence[float], reach_mm: float
    ) -> list[tuple[float, float]]:
        """The same for rays at these angles to that one, ascending and under 45°."""
        ...
