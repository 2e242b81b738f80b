"""The boards that a profile can name as its `chip`, and what each of their pins is good for."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

Job = Literal[
    "motor", "encoder", "i2c", "xshut", "button", "led", "battery", "analogue", "output", "echo"
]
ROOMY_FLASH_KB = 1408  # a Pico's filesystem, which holds all of the firmware even as source


class Caveat(NamedTuple):
    """Why a pin is special, as the end of a sentence, and the jobs that it can do all the same."""

    reason: str
    jobs: tuple[Job, ...] = ()


@dataclass(frozen=True)
class Processor:
    title: str
    port: Literal["rp2", "esp32"]
    mcu: str
    arch: str  # as mpy-cross names it
    board_id: str  # as MicroPython's downloads name it
    heap_kb: int  # free under a stock MicroPython, as its users report; an ESP32's grows to this
    pins: frozenset[int]
    adc_pins: frozenset[int]
    caveats: Mapping[int, Caveat]
    input_only: frozenset[int] = frozenset()
    high_at_reset: frozenset[int] = frozenset()
    has_led_name: bool = False  # whether Pin("LED") exists
    flash_kb: int = ROOMY_FLASH_KB  # for files, at least
    counts_in_hardware: bool = True  # encoders, by PIO or a pulse counter

    def pin_name(self, pin: int | str) -> str:
        if isinstance(pin, str):
            return pin
        return f"GP{pin}" if self.port == "rp2" else f"GPIO{pin}"

    def objection(self, pin: int, job: Job) -> str | None:
        """Why this pin cannot do that job, as the end of a sentence."""
        caveat = self.caveats.get(pin)
        if pin not in self.pins:
            return f"does not exist on the {self.title}"
        if caveat and job not in caveat.jobs:
            return caveat.reason
        if job in ("battery", "analogue") and pin not in self.adc_pins:
            return "cannot measure a voltage"
        if job in ("encoder", "echo") and self.port == "rp2" and pin >= 32:
            return "is beyond the 32 pins that PIO reads"
        return None


def rp2_pwm_output(pin: int) -> int:
    """Pins with the same number here carry the same pulses (the Pico SDK's hardware/pwm.h)."""
    return pin % 16 if pin < 32 else 16 + pin % 8


def _each(pins: Iterable[int], reason: str, *jobs: Job) -> dict[int, Caveat]:
    return dict.fromkeys(pins, Caveat(reason, jobs))


_PICO = Processor(
    title="Pico",
    port="rp2",
    mcu="RP2040",
    arch="armv6m",
    board_id="RPI_PICO",
    heap_kb=228,
    pins=frozenset(range(30)),
    adc_pins=frozenset(range(26, 30)),
    caveats=_each([23, 24], "belongs to the board's power supply")
    | _each([25], "drives the board's own LED, and is not on the header", "led")
    | _each([29], "measures VSYS, and is not on the header", "battery"),
    has_led_name=True,
)
_RADIO = _each([23, 24, 29], "belongs to the radio") | _each(
    [25], 'belongs to the radio (the board\'s own LED is pin = "LED")'
)
_PICO_2 = replace(
    _PICO, title="Pico 2", mcu="RP2350", arch="armv7emsp", board_id="RPI_PICO2", heap_kb=485
)

_3PI = replace(
    _PICO,
    title="3pi+ 2040",
    board_id="POLOLU_3PI_2040_ROBOT",
    caveats=_each([0], "is wired to button C", "button")
    | _each([1, 2, 3], "is wired to the display")
    | _each([4, 5], "is wired to the I2C bus", "i2c")
    | _each([6], "is wired to the colour LEDs")
    | _each([7], "is wired to the buzzer")
    | _each([8, 9, 12, 13], "is wired to an encoder", "encoder")
    | _each([10, 11, 14, 15], "is wired to a motor driver", "motor")
    | _each([16, 17, 23], "is wired to the bump sensors")
    | _each(range(18, 23), "is wired to the line sensors")
    | _each([25], "is wired to the yellow LED and button A", "led", "button")
    | _each([26], "is wired to the battery", "battery"),
    has_led_name=False,
)

# These two run the Pico's own MicroPython.
_MAKER_PI = replace(
    _PICO,
    title="Maker Pi RP2040",
    caveats=_each(range(8, 12), "is wired to the motor driver", "motor")
    | _each([18], "is wired to the NeoPixels")
    | _each([19, 23, 24, 25], "is on no connector")
    | _each([20, 21], "is wired to a button", "button")
    | _each([22], "is wired to the buzzer")
    | _each([29], "is wired to the battery", "battery"),
    has_led_name=False,
)
_MOTOR_2040 = replace(
    _PICO,
    title="Motor 2040",
    caveats=_each([0, 1, 2, 3, 12, 13, 14, 15], "is wired to an encoder's socket", "encoder")
    | _each(range(4, 12), "is wired to a motor driver", "motor")
    | _each([18], "is wired to the colour LED")
    | _each([20, 21], "is wired to the Qw/ST socket", "i2c")
    | _each([22, 24, 25, 29], "is wired to the multiplexer that reads currents and the supply")
    | _each([23], "is wired to the button", "button"),
    has_led_name=False,
)

_RP2350B = replace(
    _PICO_2,
    title="RP2350B",
    board_id="WEACTSTUDIO_RP2350B_CORE",
    pins=frozenset(range(48)),
    adc_pins=frozenset(range(40, 48)),
    caveats={},
    has_led_name=False,
)
_XRP = replace(
    _RP2350B,
    title="XRP Controller",
    board_id="SPARKFUN_XRP_CONTROLLER",
    heap_kb=8400,
    caveats=_each([10, 11, 20, 21, 32, 33, 34, 35], "is wired to a motor driver", "motor")
    | _each(range(26, 30), "belongs to the radio")
    | _each([36], "is wired to the button", "button")
    | _each([37], "is wired to the NeoPixel")
    | _each([38, 39], "is wired to the I2C bus of the gyro", "i2c")
    | _each(range(40, 44), "measures a motor's current")
    | _each([46], "is wired to the battery", "battery")
    | _each([47], "is wired to the memory"),
    has_led_name=True,
)

_BOOT_PIN = _each(
    [0], "is a strapping pin: low at reset, it stops the program from starting", "button"
)

_ESP32 = Processor(
    title="ESP32",
    port="esp32",
    mcu="ESP32",
    arch="xtensawin",
    board_id="ESP32_GENERIC",
    heap_kb=161,
    pins=frozenset([*range(20), 21, 22, 23, 25, 26, 27, *range(32, 40)]),
    adc_pins=frozenset([0, 2, 4, 12, 13, 14, 15, 25, 26, 27, *range(32, 40)]),
    caveats=_BOOT_PIN
    | _each([1, 3], "carries the console that mpremote talks to")
    | _each(range(6, 12), "is wired to the flash memory")
    | _each(
        [2, 12],
        "is a strapping pin: high at reset, it stops the board from being flashed or starting",
        *("motor", "button", "led"),
    )
    | _each(
        [5, 15],
        "is a strapping pin that is pulled high at every reset, which could start a motor",
        *("encoder", "i2c", "xshut", "button", "led", "battery"),
    )
    | _each(range(34, 40), "is an input only, with no pull-up", "encoder", "battery", "analogue"),
    input_only=frozenset(range(34, 40)),
    high_at_reset=frozenset([0, 5, 15]),
)

_ESP32_S3 = Processor(
    title="ESP32-S3",
    port="esp32",
    mcu="ESP32S3",
    arch="xtensawin",
    board_id="ESP32_GENERIC_S3",
    heap_kb=244,
    pins=frozenset([*range(22), *range(26, 49)]),
    adc_pins=frozenset(range(1, 21)),
    caveats=_BOOT_PIN
    | _each([3, 45, 46], "is a strapping pin, whose level at reset changes the start-up", "led")
    | _each([19, 20, 43, 44], "carries the console that mpremote talks to")
    | _each(range(26, 33), "is wired to the flash memory")
    | _each(range(33, 38), "is wired to the memory on modules with octal flash or PSRAM"),
    high_at_reset=frozenset([0]),
)

_ESP32_C3 = Processor(
    title="ESP32-C3",
    port="esp32",
    mcu="ESP32C3",
    arch="rv32imc",
    board_id="ESP32_GENERIC_C3",
    heap_kb=161,
    pins=frozenset(range(22)),
    adc_pins=frozenset(range(5)),
    caveats=_each([2, 8], "is a strapping pin that should be high at reset", "i2c", "led")
    | _each([9], _BOOT_PIN[0].reason, "button")
    | _each(range(11, 18), "is wired to the flash memory")
    | _each(range(18, 22), "carries the console that mpremote talks to"),
    high_at_reset=frozenset([9]),
    counts_in_hardware=False,
)

PROCESSORS = {
    "pico": _PICO,
    "pico-w": replace(
        _PICO, title="Pico W", board_id="RPI_PICO_W", heap_kb=187, flash_kb=848, caveats=_RADIO
    ),
    "pico-2": _PICO_2,
    "pico-2-w": replace(
        _PICO_2, title="Pico 2 W", board_id="RPI_PICO2_W", heap_kb=444, caveats=_RADIO
    ),
    "3pi-2040": _3PI,
    "maker-pi-rp2040": _MAKER_PI,
    "motor-2040": _MOTOR_2040,
    "rp2350b": _RP2350B,
    "xrp": _XRP,
    "esp32": _ESP32,
    "esp32-s3": _ESP32_S3,
    "esp32-c3": _ESP32_C3,
}
