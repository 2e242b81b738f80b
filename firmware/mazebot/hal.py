"""What the firmware needs from a robot. The drivers and the simulator both provide it."""

from mazebot.compiler import const

LEFT = 0
RIGHT = 1
SIDE_NAMES = ("left", "right")
WHEEL_NAMES = SIDE_NAMES + ("rear_left", "rear_right")  # so a wheel's side is its index & 1

NO_TARGET = -1  # a range sample that the sensor itself flagged as invalid


def wheel_names(profile: dict) -> "tuple[str, ...]":
    """This robot's keys under [motors] and [encoders]. Four wheels are mecanum wheels."""
    return WHEEL_NAMES if profile["motors"].get("rear_left") else SIDE_NAMES


# The rest is for readers and type checkers. A part inherits nothing: it only has these methods.
TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Protocol

    class Motor(Protocol):
        def drive(self, duty: float) -> None:
            """Apply this fraction of the supply, -1 to 1. Positive is forwards; 0 brakes."""
            ...

        def off(self) -> None:
            """Stop driving, in a state that stays safe through a soft reset. `drive` undoes it."""
            ...

    class Encoder(Protocol):
        max_counts_per_s: int  # any faster and edges are lost

        def count(self) -> int:
            """Quadrature edges since start-up. Forwards is positive."""
            ...

    class RangeSensor(Protocol):
        field_of_view_deg: float
        min_mm: int  # nearer than this, readings are wrong and not flagged

        def poll(self) -> "int | None":
            """A new sample in mm, NO_TARGET for an invalid one, or None if there is none yet.

            It never waits, and a failed transfer counts as no sample.
            """
            ...

        def restart(self) -> None:
            """Go through start-up again. It blocks, so stand still. Raises HardwareError."""
            ...

    class Gyro(Protocol):
        def rate_dps(self) -> "float | None":
            """Degrees a second, positive to the left, bias included. None if a transfer failed."""
            ...

    class Button(Protocol):
        def pressed(self) -> bool: ...

    class Led(Protocol):
        def set(self, on: bool) -> None: ...

    class Battery(Protocol):
        def volts(self) -> float: ...

    class Floor(Protocol):
        """A sensor that looks down. Hardware that has one offers it as `floor`."""

        def reflectance(self) -> float:
            """From 0 for a black floor, or none, to 1 for a white one."""
            ...

    class Timer(Protocol):
        def cancel(self) -> None: ...

    class Clock(Protocol):
        """Ticks wrap, so compare them only with `ticks_diff`."""

        def ticks_us(self) -> int: ...

        def ticks_ms(self) -> int: ...

        def ticks_diff(self, later: int, earlier: int) -> int: ...

        def sleep_us(self, duration: int) -> None: ...

        def every(self, period_ms: int, callback: "Callable[[object], None]") -> Timer:
            """Call back periodically, between the main program's bytecodes and during its sleeps.

            The callback goes to the port unwrapped, with one argument that means nothing, so a
            `try` on its first line catches a Ctrl-C that the port would swallow. At most two
            timers run at once.
            """
            ...

    class Files(Protocol):
        """The robot's own folder in flash. Writing stalls the processor, and nothing is atomic."""

        def names(self) -> "list[str]": ...

        def read(self, name: str) -> "bytes | None":
            """The whole file, or None if there is none."""
            ...

        def write(self, name: str, chunks: "Iterable[bytes | bytearray | memoryview]") -> None: ...

        def rename(self, old: str, new: str) -> None: ...

        def remove(self, name: str) -> None: ...

    class Hardware(Protocol):
        """One robot's parts. Making it touches no bus, so it works on a robot with faults."""

        motors: "tuple[Motor, ...]"  # in the order of `wheel_names`
        encoders: "tuple[Encoder, ...]"
        button: "Button | None"
        led: "Led | None"
        battery: "Battery | None"
        clock: Clock
        files: Files

        def start_ranges(self) -> "list[RangeSensor]":
            """Start the range sensors, in the profile's order. Raises HardwareError."""
            ...

        def start_gyro(self) -> "Gyro | None":
            """Start the gyro, if the profile has one. Raises HardwareError."""
            ...

        def close(self) -> None:
            """Turn the motors off and release what the next program will want to claim."""
            ...
