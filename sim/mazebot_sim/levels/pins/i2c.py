"""`machine.I2C`: transfers take time, block, and fail with each port's own errors."""

from math import inf

from mazebot_sim.levels.pins.core import Peripheral
from mazebot_sim.levels.pins.gpio import Pin

# MicroPython's numbers, which are not those of every host.
EIO, ENODEV, RP2_ETIMEDOUT, ESP32_ETIMEDOUT = 5, 19, 110, 116
ESP32_STUCK_S_PER_BYTE = 0.1  # on a bus that is already stuck, it waits this long regardless

# The ESP32's newer driver probes the address before each transfer, and waits in whole ticks.
FIRST_WITH_NEWER_DRIVER = (1, 29)
PROBE_S = 11 / 100_000
TICK_US = 10_000


class I2C(Peripheral):
    def __init__(
        self, id: int, *, scl: Pin, sda: Pin, freq: int = 400_000, timeout: int = 50_000
    ) -> None:
        core = self.core
        if id not in (0, 1):
            raise ValueError(f"I2C({id}) doesn't exist")
        for name, pin, parity in (("SCL", scl, 1), ("SDA", sda, 0)):
            unfit = (
                int(pin.id) & 3 != 2 * id + parity if core.rp2 else pin.id in core.model.input_only
            )
            if unfit:
                raise ValueError(f"bad {name} pin")
        self._connect(sda, scl, freq, timeout)
        self._newer_driver = not core.rp2 and core.version >= FIRST_WITH_NEWER_DRIVER
        if self._newer_driver:
            self._timeout_s = (timeout - timeout % TICK_US) / 1e6

    def _connect(self, sda: Pin, scl: Pin, freq: int, timeout: int) -> None:
        core = self.core
        self._pads = core.pads[sda.id], core.pads[scl.id]
        for pin in (sda, scl):
            core.pads[pin.id].function, core.pads[pin.id].pull = "i2c", 1
            core.update(pin.id)
        bus = core.circuit.buses.get((sda.id, scl.id))
        self._bus = bus or core.circuit.bus
        self._wired = bus is not None and (freq <= 400_000 or bus is not core.circuit.bus)
        self._byte_s = 9 / freq
        self._newer_driver = False
        self._timeout_s = timeout / 1e6
        self._restarting = False  # the last transfer ended with no stop, so the next is part of it

    def scan(self) -> list[int]:
        found = []
        for address in range(0x08, 0x78):
            try:
                self.writeto(address, b"")
                found.append(address)
            except OSError:
                pass
        return found

    def writeto(self, address: int, data: bytes, stop: bool = True) -> int:
        if not (self._begin(len(data)) and self._bus.write(address, bytes(data))):
            raise self._failure(empty=not data)
        self._restarting = not stop
        return len(data)

    def writevto(self, address: int, vector: list[bytes], stop: bool = True) -> int:
        return self.writeto(address, b"".join(vector), stop)

    def readfrom(self, address: int, count: int, stop: bool = True) -> bytes:
        data = self._bus.read(address, count) if self._begin(count) else None
        if data is None:
            raise self._failure()
        return data

    def readfrom_into(self, address: int, buffer: bytearray, stop: bool = True) -> None:
        buffer[:] = self.readfrom(address, len(buffer))

    def writeto_mem(self, address: int, register: int, data: bytes, *, addrsize: int = 8) -> None:
        self.writeto(address, _index(register, addrsize) + data)

    def readfrom_mem(self, address: int, register: int, count: int, *, addrsize: int = 8) -> bytes:
        self.writeto(address, _index(register, addrsize), False)
        return self.readfrom(address, count)

    def readfrom_mem_into(
        self, address: int, register: int, buffer: bytearray, *, addrsize: int = 8
    ) -> None:
        buffer[:] = self.readfrom_mem(address, register, len(buffer), addrsize=addrsize)

    def _begin(self, count: int) -> bool:
        """Spend a transfer's time. False if it does not reach the chips."""
        core, seconds = self.core, (1 + count) * self._byte_s
        if core.rp2 and seconds > self._timeout_s:  # there, it limits the whole transfer
            raise self._time_out(self._timeout_s)
        restarting, self._restarting = self._restarting, False
        if self._newer_driver:
            if not restarting:
                self._probe()
        elif not core.rp2 and self._wired and self._bus.stuck:
            raise self._time_out((1 + count) * ESP32_STUCK_S_PER_BYTE)
        core.block(seconds)
        return self._wired and self._pads[0].function == self._pads[1].function == "i2c"

    def _probe(self) -> None:
        core = self.core
        # The first tick of a wait is whatever is left of the present one.
        patience_s = self._timeout_s - core.world.now_s % (TICK_US / 1e6)
        if patience_s < PROBE_S or (self._wired and self._bus.stuck):
            core.block(max(0.0, patience_s))
            raise OSError(ENODEV, "ENODEV")
        core.block(PROBE_S)

    def _failure(self, empty: bool = False) -> OSError:
        if self._wired and self._bus.stuck:
            return self._time_out(self._timeout_s)
        return OSError(EIO, "EIO") if self.core.rp2 and not empty else OSError(ENODEV, "ENODEV")

    def _time_out(self, seconds: float) -> OSError:
        self.core.block(seconds)
        return OSError(RP2_ETIMEDOUT if self.core.rp2 else ESP32_ETIMEDOUT, "ETIMEDOUT")


class SoftI2C(I2C):
    """On any two pins."""

    def __init__(self, scl: Pin, sda: Pin, *, freq: int = 400_000, timeout: int = 50_000) -> None:
        self._connect(sda, scl, freq, timeout)
        self._timeout_s = inf  # here it limits only a stretched clock, and no chip stretches it

    def _time_out(self, seconds: float) -> OSError:
        return OSError(ENODEV, "ENODEV")

    def _failure(self, empty: bool = False) -> OSError:
        return OSError(ENODEV, "ENODEV")


def _index(register: int, bits: int) -> bytes:
    return (register & (1 << bits) - 1).to_bytes(bits // 8, "big")  # too long a one is cut short
