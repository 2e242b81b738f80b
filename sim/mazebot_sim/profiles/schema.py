"""Every key of a profile, with its default and the values that make sense for it."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, JsonValue

from mazebot_sim.profiles.parts import BRIDGES, BUDGETS_MS, GYRO_ADDRESSES
from mazebot_sim.profiles.processors import PROCESSORS

FORMAT_VERSION = 1


def _not_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("needs a number. Write one in place of true or false.")
    return value


def _pin_number(value: object) -> object:
    """Pins may be written as they are printed on a board: "GP15" or "GPIO15"."""
    if isinstance(value, str) and (
        match := re.fullmatch(r"(?i)(GPIO|GP|IO) ?(\d+)", value.strip())
    ):
        return match[2]
    return _not_boolean(value)


def _led_pin(value: object) -> object:
    if isinstance(value, str) and value.strip().upper() == "LED":
        return "LED"
    number = _pin_number(value)
    if not str(number).isdecimal():
        raise ValueError('needs a GPIO number, or "LED" for the LED on a Pico.')
    return int(str(number))


def one_of(names: Iterable[str]) -> AfterValidator:
    def squeeze(name: str) -> str:
        return re.sub(r"[\s_-]", "", name.lower()).replace("o", "0")  # as in "VL53LOX"

    known = {squeeze(name): name for name in names}

    def check(value: str) -> str:
        if squeeze(value) not in known:
            near = get_close_matches(squeeze(value), known, 1)
            guess = f' Did you mean "{known[near[0]]}"?' if near else ""
            raise ValueError(f"{value!r} is not known.{guess} Choose from: {', '.join(names)}.")
        return known[squeeze(value)]

    return AfterValidator(check)


def _class_path(value: str) -> str:
    if not re.fullmatch(r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)+", value, re.ASCII):
        raise ValueError(f'{value!r} does not name a class. Write it as "my_module.MyClass".')
    return value


def _one_line(value: str) -> str:
    if re.search(r"[\x00-\x1f\x7f-\x9f]", value):  # a terminal would obey these
        raise ValueError("needs one line of plain text.")
    return value


def _plain_name(value: str) -> str:
    if not re.fullmatch(r"[\w-]{1,16}", value, re.ASCII):
        raise ValueError(f'{value!r} will not do. Use up to 16 letters or digits, as in "front".')
    return value


Number = Annotated[float, BeforeValidator(_not_boolean)]
Whole = Annotated[int, BeforeValidator(_not_boolean)]
Pin = Annotated[int, BeforeValidator(_pin_number)]
Address = Annotated[Whole, Field(ge=0x08, le=0x77)]
Line = Annotated[str, AfterValidator(_one_line)]
ClassPath = Annotated[str, AfterValidator(_class_path)]
WheelMm = Annotated[Number, Field(ge=10, le=150)]
TrackMm = Annotated[Number, Field(ge=20, le=400)]
Gain = Annotated[Number, Field(ge=10, le=3000)]
OffsetVolts = Annotated[Number, Field(ge=0, le=4)]
SizeMm = Annotated[Number, Field(ge=10, le=1000)]
LagS = Annotated[Number, Field(ge=0.01, le=2)]
Speed = Annotated[Number, Field(ge=20, le=5000)]
Acceleration = Annotated[Number, Field(ge=100, le=20000)]


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, str_strip_whitespace=True)


class Body(Table):
    diameter_mm: Annotated[Number, Field(ge=30, le=2500)] | None = None
    width_mm: SizeMm | None = None
    front_mm: SizeMm | None = None
    rear_mm: SizeMm | None = None
    wheel_diameter_mm: WheelMm
    track_mm: TrackMm
    wheelbase_mm: TrackMm | None = None
    tyre_grip: Annotated[Number, Field(ge=0.3, le=3)] | None = None


class Side(Table):
    pins: list[Pin]
    reversed: bool = False


class Motors(Table):
    driver: Annotated[str, one_of(BRIDGES)]
    driver_class: ClassPath | None = None
    enable_pin: Pin | None = None
    supply_volts: Number = Field(default=6.0, ge=2, le=30)
    regulated: bool = False
    mm_s_per_volt: Gain = 200.0
    offset_volts: OffsetVolts = 0.35
    start_volts: OffsetVolts | None = None
    drop_volts: OffsetVolts | None = None
    lag_s: LagS = 0.15
    left: Side
    right: Side
    rear_left: Side | None = None
    rear_right: Side | None = None


class Encoders(Table):
    counts_per_turn: Number = Field(gt=0, le=50000)
    left: Side
    right: Side
    rear_left: Side | None = None
    rear_right: Side | None = None


class I2c(Table):
    sda_pin: Pin
    scl_pin: Pin


class BusPart(Table):
    address: Address | None = None
    driver_class: ClassPath | None = None
    options: dict[str, JsonValue] = {}


class Range(BusPart):
    name: Annotated[str, AfterValidator(_plain_name)]
    chip: Annotated[str, one_of(BUDGETS_MS)]
    forward_mm: Number
    left_mm: Number = 0.0
    angle_deg: Number = Field(default=0.0, ge=-180, le=180)
    budget_ms: Whole | None = None
    xshut_pin: Pin | None = None
    pin: Pin | None = None
    emitter_pin: Pin | None = None
    counts_at_100_mm: Annotated[Number, Field(ge=50, le=4000)] | None = None
    trigger_pin: Pin | None = None
    echo_pin: Pin | None = None


class Gyro(BusPart):
    chip: Annotated[str, one_of(GYRO_ADDRESSES)]
    reversed: bool = False


class Button(Table):
    pin: Pin
    active_low: bool = True


class Led(Table):
    pin: Annotated[int | Literal["LED"], BeforeValidator(_led_pin)]
    active_low: bool = False


class Battery(Table):
    pin: Pin
    divider: Number = Field(ge=1, le=50)
    low_volts: Number = Field(ge=1, le=30)


class Floor(Table):
    pin: Pin
    forward_mm: Number = Field(default=0.0, ge=-300, le=300)
    left_mm: Number = Field(default=0.0, ge=-300, le=300)
    active_low: bool = True


class Limits(Table):
    cruise_mm_s: Speed | None = None
    top_mm_s: Speed | None = None
    accel_mm_s2: Acceleration = 1500.0
    corner_mm_s2: Acceleration = 1500.0
    keep_heading: bool | None = None


class Gains(Table):
    heading_per_s: Annotated[Number, Field(ge=1, le=60)] | None = None
    aim_mm: Annotated[Number, Field(ge=10, le=1000)] | None = None
    aim_s: Annotated[Number, Field(ge=0, le=2)] | None = None
    wheel_speed_per_s: Annotated[Whole, Field(ge=1, le=100)] | None = None


class Calibration(Table):
    track_mm: TrackMm | None = None
    left_wheel_mm: WheelMm | None = None
    right_wheel_mm: WheelMm | None = None
    left_mm_s_per_volt: Gain | None = None
    right_mm_s_per_volt: Gain | None = None
    left_forward_volts: OffsetVolts | None = None
    right_forward_volts: OffsetVolts | None = None
    left_backward_volts: OffsetVolts | None = None
    right_backward_volts: OffsetVolts | None = None
    rear_left_mm_s_per_volt: Gain | None = None
    rear_right_mm_s_per_volt: Gain | None = None
    rear_left_forward_volts: OffsetVolts | None = None
    rear_right_forward_volts: OffsetVolts | None = None
    rear_left_backward_volts: OffsetVolts | None = None
    rear_right_backward_volts: OffsetVolts | None = None
    sideways_share: Annotated[Number, Field(ge=0.3, le=1.2)] | None = None
    lag_s: LagS | None = None
    spin_lag_s: LagS | None = None
    grip_mm_s2: Annotated[Number, Field(ge=300, le=40_000)] | None = None
    reach_mm: Annotated[Number, Field(ge=0, le=10_000)] | None = None
    gyro_scale: Annotated[Number, Field(ge=0.5, le=1.5)] | None = None
    range_scales: dict[str, Annotated[Number, Field(ge=0.2, le=3)]] | None = None
    range_offsets_mm: dict[str, Annotated[Number, Field(ge=-150, le=150)]] | None = None


class Profile(Table):
    format: Whole
    name: Line = Field(min_length=1, max_length=60)
    about: Line = Field(default="", max_length=300)
    chip: Annotated[str, one_of(PROCESSORS)]
    body: Body
    motors: Motors
    encoders: Encoders
    i2c: I2c | None = None
    range: list[Range] = Field(min_length=1, max_length=8)
    gyro: Gyro | None = None
    button: Button | None = None
    led: Led | None = None
    battery: Battery | None = None
    floor: Floor | None = None
    limits: Limits = Limits()
    gains: Gains | None = None
    script: dict[str, bool | int | float | Line] | None = None
    calibration: Calibration | None = None

    def to_plain(self) -> dict[str, Any]:
        plain = self.model_dump()
        for name, table in (("gains", self.gains), ("calibration", self.calibration)):
            if table:  # what is not given is left out, so that the firmware's own value holds
                plain[name] = table.model_dump(exclude_none=True)
        return plain
