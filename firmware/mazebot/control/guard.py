"""Watches for reasons to stop: the button, the clock, the battery, and a faulty wheel."""

from mazebot.compiler import const
from mazebot.errors import HardwareError, Stopped
from mazebot.hal import WHEEL_NAMES

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from mazebot.control.wheels import Wheels
    from mazebot.hal import Hardware
    from mazebot.storage.runlog import RunLog

_BATTERY_EVERY_US = const(45_000)
_FLAT_READINGS = const(3)


class Guard:
    def __init__(self, hardware: "Hardware", profile: dict, wheels: "Wheels") -> None:
        self.seconds_left = 1e9
        self.armed = True  # between runs, the button and the clock stop nothing
        self.hardware = hardware
        self.checks: "list[Callable[[], object]]" = []  # an owner's own, which raise to stop it
        self._profile = profile
        self._wheels = wheels
        self._released = False  # the press that started a run must not also stop it
        self._unchecked_us = self._flat = 0
        for _ in range(_FLAT_READINGS):
            self._check_battery(None)

    def arm(self, seconds: float) -> None:
        self.armed, self.seconds_left, self._released = True, seconds, False

    def check(self, dt_us: int, log: "RunLog | None") -> None:
        if self._wheels.faulty >= 0:
            part = WHEEL_NAMES[self._wheels.faulty] + " wheel"
            raise HardwareError(
                "The %s does not follow its motor. It has stalled, its encoder is dead, a motor or"
                " encoder is reversed, or the motors are swapped: `mazebot doctor` tells." % part,
                part,
                "disobeys",
            )
        if self.armed and (button := self.hardware.button):
            if not button.pressed():
                self._released = True
            elif self._released:
                raise Stopped("The button was pressed.")
        for check in self.checks:
            check()
        self._unchecked_us += dt_us
        if self._unchecked_us > _BATTERY_EVERY_US:
            if self.armed:
                self.seconds_left -= self._unchecked_us * 1e-6
                if self.seconds_left < 0:
                    raise Stopped("The run reached its time limit.")
            self._unchecked_us = 0
            self._check_battery(log)

    def _check_battery(self, log: "RunLog | None") -> None:
        if not self.hardware.battery:
            return
        volts, motors = self.hardware.battery.volts(), self._profile["motors"]
        low_volts = self._profile["battery"]["low_volts"]
        if log:
            log.battery(volts)
        self._flat = self._flat + 1 if volts < low_volts else 0
        if self._flat >= _FLAT_READINGS:
            message = (
                "The battery is at %.1f V, below the profile's limit of %.1f V. Charge it, or"
                " switch it on."
            )
            raise HardwareError(message % (volts, low_volts), "battery", "low")
        if not (motors["regulated"] or self._flat):
            self._wheels.supply_mv = max(500, int(1000 * (volts - (motors.get("drop_volts") or 0))))
