"""Everything outside the microcontroller, wired as a profile says. It charges no time.

The profile here is the truth about the robot, and need not be the one that the firmware gets.
A part that it calls `reversed` is wired the other way round, so that the same profile suits it.
"""

from collections.abc import Callable
from functools import partial

from mazebot.hal import WHEEL_NAMES, wheel_names
from mazebot_sim.levels.pins.bridges import BRIDGES
from mazebot_sim.levels.pins.bus import Bus
from mazebot_sim.levels.pins.chips.chip import Chip
from mazebot_sim.levels.pins.chips.gyros import LSM6DSO, MPU6050
from mazebot_sim.levels.pins.chips.ranger import Ranger
from mazebot_sim.levels.pins.chips.vl53l0x import VL53L0X
from mazebot_sim.levels.pins.chips.vl53l1x import VL53L1X, VL53L4CD
from mazebot_sim.levels.pins.pin_parts import PinPartWiring
from mazebot_sim.profiles.parts import GYRO_ADDRESSES, has_slotted_discs
from mazebot_sim.stand_ins.base import I2cPart, PinPart
from mazebot_sim.world import World

RANGERS = {"vl53l0x": VL53L0X, "vl53l1x": VL53L1X, "vl53l4cd": VL53L4CD}
GYROS = {"mpu6050": MPU6050, "lsm6dso": LSM6DSO}
QUADRATURE = ((0, 0), (1, 0), (1, 1), (0, 1))  # A and B, as the count rises
PIN_VOLTS = 3.3

PinId = int | str


class Encoder:
    def __init__(self, world: World, side: int, wiring: dict) -> None:
        self.side = side
        self.pins: tuple[int, int] = tuple(wiring["pins"])
        self._world = world
        self._sign = -1 if wiring["reversed"] else 1

    def count(self) -> int:
        """The edges that its pins have shown: positive when A leads B."""
        return self._sign * self._world.counts(self.side)

    def levels(self, count: int) -> tuple[int, int]:
        return QUADRATURE[count & 3]


class Circuit:
    def __init__(
        self, world: World, wiring: dict, on_sample: Callable[[], None] = lambda: None
    ) -> None:
        """`on_sample` is called whenever a range sample has been taken."""
        self.world = world
        self.wiring = wiring
        self.button_pin, self.led_pin = (
            wiring[part] and wiring[part]["pin"] for part in ("button", "led")
        )
        self.encoders = [
            Encoder(world, side, wiring["encoders"][name])
            for side, name in enumerate(wheel_names(wiring))
            if not has_slotted_discs(wiring)
        ]
        self.rangers: list[Ranger] = [
            RANGERS[sensor["chip"]](world, number, on_sample)
            for number, sensor in enumerate(wiring["range"])
            if sensor["chip"] in RANGERS
        ]
        self._on_bus = [sensor for sensor in wiring["range"] if sensor["chip"] in RANGERS]
        self.pin_parts = PinPartWiring(world, wiring, on_sample)
        self.gyro = None
        if gyro := wiring["gyro"]:
            address = gyro["address"] or GYRO_ADDRESSES[gyro["chip"]][0]
            self.gyro = GYROS[gyro["chip"]](world, address, gyro["reversed"])
        chips: list[Chip] = [] if "tof-missing" in world.faults else [*self.rangers]
        self.bus = Bus(world, chips + ([self.gyro] if self.gyro else []))
        self.stand_ins: dict[PinId, PinPart] = {
            part.pin: part for part in world.stand_ins if isinstance(part, PinPart)
        }
        self.buses = self._wire_buses()  # by their SDA and SCL pins
        self._hz: dict[PinId, int | None] = {}
        self._levels: dict[PinId, float | None] = {}
        self._listeners = self._connect()
        self._break_sensors()

    def set_pin(self, pin: PinId, level: float | None, hz: int | None = None) -> None:
        """The fraction of the time for which a pin is high, or None if nothing drives it."""
        if pin in self.stand_ins and (level, hz) != (self._levels.get(pin), self._hz.get(pin)):
            self._hz[pin] = hz
            self.stand_ins[pin].driven(level, hz)
        if self._levels.get(pin) != level:
            self._levels[pin] = level
            for listener in self._listeners.get(pin, ()):
                listener(level)

    def level(self, pin: PinId) -> int | None:
        """The level that the circuit puts on a pin, or None if it leaves it floating."""
        if pin in self.stand_ins:
            return self.stand_ins[pin].level()
        i2c, button = self.wiring["i2c"], self.wiring["button"]
        if i2c and pin == i2c["sda_pin"]:
            return 0 if self.bus.stuck else 1
        if i2c and pin == i2c["scl_pin"]:
            return 1
        if button and pin == button["pin"]:
            return int(not button["active_low"]) if self.world.button_pressed else None
        for encoder in self.encoders:
            if pin in encoder.pins:
                return encoder.levels(encoder.count())[encoder.pins.index(pin)]
        if waveform := self.pin_parts.waveforms.get(pin):
            return waveform.play(self.world.now_s)
        return None

    def volts(self, pin: PinId) -> float:
        if pin in self.stand_ins:
            return self.stand_ins[pin].volts()
        battery = self.wiring["battery"]
        if battery and pin == battery["pin"]:
            return self.world.battery_volts() / battery["divider"]
        floor, sensor = self.wiring.get("floor"), self.world.pin_parts.floor
        if floor and sensor and pin == floor["pin"]:
            light = sensor.reflectance()
            return PIN_VOLTS * (1 - light if floor["active_low"] else light)
        if phototransistor := self.pin_parts.analogue.get(pin):
            return phototransistor.volts()
        return 0.0

    def _wire_buses(self) -> dict[tuple[PinId | None, PinId | None], Bus]:
        i2c = self.wiring["i2c"]
        buses: dict[tuple[PinId | None, PinId | None], Bus] = {}
        if i2c:
            buses[i2c["sda_pin"], i2c["scl_pin"]] = buses[None, None] = self.bus
        for part in self.world.stand_ins:
            if isinstance(part, I2cPart):
                pins = part.sda_pin, part.scl_pin
                buses.setdefault(pins, Bus(self.world, [])).chips.append(part)
        return buses

    def _connect(self) -> dict[PinId, list[Callable[[float | None], None]]]:
        wiring = self.wiring
        listeners: dict[PinId, list[Callable[[float | None], None]]] = {}
        for side, name in enumerate(wheel_names(wiring)):
            for pin in (*wiring["motors"][name]["pins"], wiring["motors"]["enable_pin"]):
                listeners.setdefault(pin, []).append(partial(self._drive, side))
        for sensor, ranger in zip(self._on_bus, self.rangers, strict=True):
            # Left alone, XSHUT and SCL are pulled up on the sensors' own boards.
            listeners[sensor["xshut_pin"]] = [lambda level, r=ranger: r.set_xshut(level != 0)]
        for pin, listener in self.pin_parts.listeners():
            listeners.setdefault(pin, []).append(listener)
        if wiring["i2c"]:
            listeners[wiring["i2c"]["scl_pin"]] = [lambda level: self.bus.set_clock(level != 0)]
        if wiring["led"]:
            listeners[wiring["led"]["pin"]] = [self._light]
        return listeners

    def _drive(self, side: int, _level: float | None) -> None:
        motors, levels = self.wiring["motors"], self._levels
        motor, duty = motors[WHEEL_NAMES[side]], None
        # The bridge pulls its inputs down, and an enable that has no pin is tied high.
        if motors["enable_pin"] is None or levels.get(motors["enable_pin"]):
            duty = BRIDGES[motors["driver"]](*[levels.get(pin) or 0.0 for pin in motor["pins"]])
        self.world.drive(side, -duty if duty and motor["reversed"] else duty)

    def _light(self, level: float | None) -> None:
        self.world.led_on = level is not None and bool(level) != self.wiring["led"]["active_low"]

    def _break_sensors(self) -> None:
        faults, sensors = self.world.faults, self._on_bus
        random = self.world.random_for("sensor faults")
        if "tof-init-hang" in faults:
            ranger = random.choice(self.rangers)
            ranger.hangs_at = random.choice(ranger.STEPS)
        if "tof-kept-address" in faults:
            for sensor, ranger in zip(sensors, self.rangers, strict=True):
                ranger.keep_running_at(sensor["address"])
