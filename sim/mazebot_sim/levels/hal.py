"""The HAL, provided directly by the world: no drivers and no registers, so it is quick."""

from __future__ import annotations  # the HAL's classes exist only for type checkers

from collections.abc import Callable
from functools import partial

from mazebot import hal
from mazebot_sim.levels import hal_pin_parts
from mazebot_sim.profiles.parts import REFLECTIVE, SONAR, has_slotted_discs
from mazebot_sim.profiles.processors import PROCESSORS
from mazebot_sim.world.processor import CALL_S, I2C_BYTE_S, TICKS_PERIOD, Processor
from mazebot_sim.world.ranging import optics_of

# Bytes on the bus, addresses included, as the real drivers need them.
POLL_BYTES = 5
SAMPLE_BYTES = 24
GYRO_BYTES = 5
RANGE_START_S = 0.08
GYRO_START_S = 0.05


class Part:
    def __init__(self, processor: Processor, index: int = 0) -> None:
        self._processor = processor
        self._world = processor.world
        self._index = index


class Motor(Part):
    def drive(self, duty: float) -> None:
        if self._processor.powered:
            self._world.drive(self._index, duty)

    def off(self) -> None:
        self._world.drive(self._index, None)  # the harder case: some drivers brake, some coast


class Encoder(Part):
    def __init__(self, processor: Processor, index: int) -> None:
        super().__init__(processor, index)
        in_hardware = PROCESSORS[self._world.profile["chip"]].counts_in_hardware
        self.max_counts_per_s = 1_000_000 if in_hardware else 800  # as the real drivers say

    def count(self) -> int:
        count = self._world.counts(self._index)
        if self._index == hal.RIGHT:
            self._processor.charge_tick()
        return count


class RangeSensor(Part):
    def __init__(self, processor: Processor, index: int) -> None:
        super().__init__(processor, index)
        mount = self._world.profile["range"][index]
        optics = optics_of(mount)
        self.field_of_view_deg, self.min_mm = optics.field_of_view_deg, optics.min_mm
        self._budget_s = mount["budget_ms"] / 1000
        self.restart()

    def poll(self) -> int | None:
        self._processor.spend(POLL_BYTES * I2C_BYTE_S)
        now_s, end_s = self._world.now_s, self._ready_s
        if now_s < end_s:
            return None
        # It ranges back to back, but keeps an unread sample rather than replace it.
        self._ready_s += self._budget_s * (1 + (now_s - end_s) // self._budget_s)
        mm, valid = self._world.read_range(self._index, end_s - self._budget_s, end_s)
        self._processor.spend(SAMPLE_BYTES * I2C_BYTE_S)
        self._processor.charge_sample()
        return mm if valid else hal.NO_TARGET

    def restart(self) -> None:
        self._processor.spend(RANGE_START_S)
        self._world.range_restarted(self._index)
        self._ready_s = self._world.now_s + self._budget_s


class Gyro(Part):
    def rate_dps(self) -> float:
        self._processor.spend(GYRO_BYTES * I2C_BYTE_S)
        return self._world.yaw_rate_dps()


class Button(Part):
    def pressed(self) -> bool:
        self._processor.spend(CALL_S)
        return self._world.button_pressed


class Led(Part):
    def set(self, on: bool) -> None:
        self._world.led_on = on


class Battery(Part):
    def volts(self) -> float:
        return round(self._world.battery_volts(), 2)


class Floor(Part):
    def reflectance(self) -> float:
        self._processor.spend(5 * CALL_S)
        assert self._world.pin_parts.floor
        return self._world.pin_parts.floor.reflectance()


class Clock(Part):
    def ticks_us(self) -> int:
        return self._processor.ticks_us()

    def ticks_ms(self) -> int:
        return self._processor.ticks_ms()

    def ticks_diff(self, later: int, earlier: int) -> int:
        return (later - earlier + TICKS_PERIOD // 2) % TICKS_PERIOD - TICKS_PERIOD // 2

    def sleep_us(self, duration: int) -> None:
        self._processor.sleep(max(0, duration) / 1e6)

    def every(self, period_ms: int, callback: Callable[[object], None]) -> hal.Timer:
        return self._processor.every(period_ms / 1000, lambda: callback(None))


class SimulatedHardware:
    def __init__(self, processor: Processor, files: hal.Files) -> None:
        self._processor = processor
        profile = processor.world.profile
        wheels = range(len(hal.wheel_names(profile)))
        self.motors: tuple[hal.Motor, ...] = tuple(Motor(processor, wheel) for wheel in wheels)
        encoder = hal_pin_parts.SlottedDisc if has_slotted_discs(profile) else Encoder
        self.encoders: tuple[hal.Encoder, ...] = tuple(
            encoder(processor, wheel) for wheel in wheels
        )
        self.button: hal.Button | None = Button(processor) if profile["button"] else None
        self.led: hal.Led | None = Led(processor) if profile["led"] else None
        self.battery: hal.Battery | None = Battery(processor) if profile["battery"] else None
        self.floor: hal.Floor | None = Floor(processor) if profile.get("floor") else None
        self.clock: hal.Clock = Clock(processor)
        self.files = files

    def start_ranges(self) -> list[hal.RangeSensor]:
        sonar = partial(hal_pin_parts.Sonar, others=[])
        kinds = {REFLECTIVE: hal_pin_parts.WallSensor, SONAR: sonar}
        return [
            kinds.get(sensor["chip"], RangeSensor)(self._processor, index)
            for index, sensor in enumerate(self._processor.world.profile["range"])
        ]

    def start_gyro(self) -> hal.Gyro | None:
        if not self._processor.world.profile.get("gyro"):
            return None
        self._processor.spend(GYRO_START_S)
        return Gyro(self._processor)

    def close(self) -> None:
        for motor in self.motors:
            motor.off()
