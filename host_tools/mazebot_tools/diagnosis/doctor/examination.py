"""The robot under examination: its pulses and looks, kept as one recording."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from mazebot.maze.outline import Outline
from mazebot_tools.diagnosis.doctor.chart import FAIL, Chart, range_part
from mazebot_tools.diagnosis.doctor.sensors import views
from mazebot_tools.diagnosis.recording import Figures, Ranges, Recording, unpack

if TYPE_CHECKING:
    from mazebot.modes.doctor.patient import Failure, Patient

WHOLE_NAMES = ("echo-missing", "echo-latched", "sunlight")  # of faults that one kind of part has
MOST_RESTARTS = 3
REPEATS = 10  # real light is noisy, so no sound sensor gives one reading this often in a row


class Halted(Exception):
    """The examination cannot go on. The chart says why."""


class Examination:
    def __init__(
        self,
        patient: "Patient",
        profile: dict,
        outline: Outline,
        say: Callable[[str], object],
        ask: Callable[[str], bool] | None,
    ) -> None:
        """`ask` is None if nobody is there to answer."""
        self.patient, self.profile, self.outline = patient, profile, outline
        self.say, self.ask = say, ask
        self.chart = Chart(profile)
        self.figures = Figures.of(profile)
        self.supply_volts: float = profile["motors"]["supply_volts"]
        self.sensors: set[int] = set()  # those that work
        self.nearest_mm: dict[int, float] = {}  # that each sensor has seen a wall at
        self.trusts_gyro = False
        self.excused = 0  # failed transfers: giving a sensor its address makes some on purpose
        self.counts = np.zeros(len(self.figures.wheels))  # since the first tick
        self._trace = b""
        self._last_page = b""
        self._flickers: set[int] = set()
        self._restarts = 0
        self._void: list[tuple[int, float, float]] = []  # a sensor, and when it was frozen

    def look(self, ms: int) -> Recording:
        return self.play([None] * len(self.counts), 0, ms)[0]

    def play(
        self, pulses: Sequence[tuple | None], most_ms: float, look_ms: int
    ) -> tuple[Recording, int | None]:
        """What it recorded, and the motor that gave up, if one did."""
        plain = [each and tuple(np.array(x).item() for x in each) for each in pulses]
        pages, gave_up, pressed = self.patient.play(plain, round(most_ms), look_ms)
        self._trace += b"".join(pages)
        # With the page before, so that no count is lost between two pulses.
        piece = unpack(b"".join([self._last_page, *pages]), self.figures)[-1]
        if self._last_page:
            piece = piece.between(unpack(self._last_page, self.figures)[0].time_s[-1])
        self._last_page = pages[-1]
        self.counts = self.counts + piece.counts[-1]
        if pressed:
            self.chart.note("examination", FAIL, "The button was pressed.", "interrupted")
            raise Halted
        for sensor in sorted(self.sensors):
            self._check_sensor(sensor, piece, look_ms)
        piece = self._cleaned(piece)
        for sensor, view in enumerate(views(piece)):
            if view.sees:
                self.nearest_mm[sensor] = min(view.mm, self.nearest_mm.get(sensor, view.mm))
        return piece, gave_up

    def recording(self) -> Recording:
        return self._cleaned(unpack(self._trace, self.figures)[0])

    def blame(self, part: str, kind: str, failure: "Failure") -> None:
        """For a part that would not start."""
        assert failure
        fault, message = failure[1] or "loose", failure[2]
        if fault == "bus-stuck":
            found = "A line is held low, and clocking does not free it."
            self.chart.note("bus", FAIL, found, "i2c-stuck")
            return
        found = message.split(". ")[0].rstrip(".") + "."  # the remedies say the rest
        if fault == "missing" and self.profile["i2c"]:
            addresses = ", ".join(f"0x{address:02X}" for address in self.patient.bus_scan())
            found += f" On the bus: {addresses or 'nothing'}."
        self.chart.note(part, FAIL, found, fault if fault in WHOLE_NAMES else f"{kind}-{fault}")

    def bus_failures(self) -> int:
        return (self.patient.bus_state() or (0,))[0]

    def _cleaned(self, recording: Recording) -> Recording:
        ranges = []
        for sensor, (times, mm) in enumerate(recording.ranges):
            kept = np.full(len(mm), sensor in self.sensors)
            for frozen, begin_s, end_s in self._void:
                kept &= (frozen != sensor) | (times < begin_s) | (times > end_s)
            ranges.append(Ranges(times[kept], mm[kept]))
        gyro_dps = recording.gyro_dps if self.trusts_gyro else None
        return replace(recording, ranges=ranges, gyro_dps=gyro_dps)

    def _check_sensor(self, sensor: int, piece: Recording, look_ms: int) -> None:
        mount, mm = self.figures.mounts[sensor], piece.ranges[sensor].mm
        moved = abs(piece.counts[-1] * self.figures.mm_per_count).min() > 5
        if look_ms >= 6 * mount["budget_ms"] and len(mm) < 3:
            if self._restart(sensor):  # its driver may know why
                self._give_up(sensor, "It started, and then stopped sending ranges.", "tof-loose")
        elif mount["address"] and len(mm) >= REPEATS:  # only a chip on the bus can freeze
            if np.ptp(mm[-REPEATS:]):
                self._flickers |= {sensor} if look_ms > 15 * mount["budget_ms"] else set()
            # A very steady sensor is suspect only if the robot has moved.
            elif mm[-1] > 0 and (sensor in self._flickers or (moved and not np.ptp(mm))):
                self._thaw(sensor, mm[-1], piece.time_s[0])

    def _thaw(self, sensor: int, mm: float, since_s: float) -> None:
        """Restart it. If it then reads otherwise, it was frozen."""
        flickers = sensor in self._flickers
        if self._restarts >= MOST_RESTARTS * len(self.figures.mounts) or not self._restart(sensor):
            return
        self._restarts += 1
        self._flickers.discard(sensor)
        fresh = self.look(20 * self.figures.mounts[sensor]["budget_ms"])
        if (fresh.ranges[sensor].mm != mm).any():
            found = f"It repeated {mm:.0f} mm until it was restarted."
            self.chart.note(range_part(self.figures.mounts[sensor]), FAIL, found, "tof-frozen")
            self._void.append((sensor, since_s - 1, fresh.time_s[0] + 0.005))
        elif flickers:
            self._give_up(sensor, f"It repeats {mm:.0f} mm, even after a restart.", "tof-frozen")

    def _restart(self, sensor: int) -> bool:
        before = self.bus_failures()
        if failure := self.patient.restart_range(sensor):
            self.blame(range_part(self.figures.mounts[sensor]), "tof", failure)
            self.sensors.discard(sensor)
        self.excused += self.bus_failures() - before
        return not failure

    def _give_up(self, sensor: int, found: str, fault: str) -> None:
        self.chart.note(range_part(self.figures.mounts[sensor]), FAIL, found, fault)
        self.sensors.discard(sensor)
