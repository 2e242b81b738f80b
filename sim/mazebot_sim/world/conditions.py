"""How imperfect one run's world is. Each field is a key of a world file.

The defaults are a perfect world. `recipes` has the others, and draws a run's figures.
"""

# ruff: noqa: RUF009 - the defaults are calls of `field`

from dataclasses import dataclass, field
from typing import Any

Span = tuple[float, float]


def _once(perfect: float | None, least: float, most: float, logarithmic: bool = False) -> Any:
    """A figure that is drawn once a run, and the limits of what is possible."""
    return field(default=perfect, metadata={"limits": (least, most), "log": logarithmic})


def _each(perfect: Span | None, least: float, most: float) -> Any:
    """One that stays a range, because it is drawn for each part or each time."""
    return field(default=perfect, metadata={"limits": (least, most), "each": True})


@dataclass(frozen=True)
class Conditions:
    # What the owner's parts and floor are really like.
    lag_s: float | None = _once(None, 0.005, 2, logarithmic=True)  # None is the profile's
    gain: float = _once(1.0, 0.1, 10)  # both motors' speed per volt, over the profile's
    grip_mm_s2: float = _once(4500.0, 100, 50_000)  # where the tyres slip
    wheel_scale: float = _once(1.0, 0.3, 3)  # each scale is the truth over what the robot is told
    track_scale: float = _once(1.0, 0.3, 3)
    counts_scale: float = _once(1.0, 0.05, 20)  # a wrong gear ratio can be far out
    cell_scale: float = _once(1.0, 0.3, 3)
    thin_cell_scale: float = _once(1.0, 0.3, 3)  # the same, in a maze of thin walls
    block_scale: float = _once(1.0, 0.1, 1.1)  # a block's side, over a cell's
    reach_mm: float = _once(1200.0, 20, 10_000)  # beyond this, too little light returns
    range_offset_mm: Span = _each((0.0, 0.0), -200, 200)
    range_scale: Span = _each((1.0, 1.0), 0.5, 2)
    range_askew_deg: Span = _each((0.0, 0.0), -45, 45)  # the true angle, less the profile's
    range_height_mm: float = _once(30.0, 2, 300)  # above the floor
    floor_reflectance: float = _once(0.0, 0, 20)  # over the walls'
    cpu_scale: float = _once(1.0, 0.01, 20)  # of the time charged for the firmware's work
    image: float = _once(0.0, 0, 1)  # 1 for a board that runs our own image

    # The most that a thing is out, either way. Those without a unit are fractions.
    wheel_diameter: float = _once(0.0, 0, 0.5)
    track: float = _once(0.0, 0, 0.5)
    motor_gain: float = _once(0.0, 0, 0.9)
    motor_offset: float = _once(0.0, 0, 1)
    gyro_scale: float = _once(0.0, 0, 0.5)
    gyro_bias_dps: float = _once(0.0, 0, 200)
    placing_mm: float = _once(0.0, 0, 40)  # as the robot is set down
    placing_deg: float = _once(0.0, 0, 45)
    block_shift_mm: float = _once(0.0, 0, 50)
    wall_shift_mm: float = _once(0.0, 0, 20)

    motor_offset_volts: Span | None = _each(None, 0, 6)  # replaces the profile's offset
    battery_volts: Span = _each((6.0, 6.0), 1, 12)  # of a 6 V pack
    battery_sag_volts: float = _once(0.0, 0, 3)  # at full drive
    slip_mm: float = _once(0.0, 0, 50)  # one sigma for each wheel, over 200 mm
    backlash_deg: float = _once(0.0, 0, 45)
    range_noise_mm: float = _once(0.0, 0, 200)  # one sigma at a 33 ms budget ...
    range_noise_fraction: float = _once(0.0, 0, 1)  # ... plus this much of the range
    invalid_readings: float = _once(0.0, 0, 1)  # chances
    far_invalid_readings: float = _once(0.0, 0, 1)  # past 400 mm
    wild_readings: float = _once(0.0, 0, 1)  # wrong, but flagged as valid
    gyro_wander_dps: float = _once(0.0, 0, 10)  # per root second
    gyro_noise_dps: float = _once(0.0, 0, 50)
    pause_ms: Span | None = _each(None, 0, 500)  # about one a second

    # Parts that few robots have.
    reflective_gain: float = _once(0.0, 0, 0.9)  # the most that a wall sensor's is out
    wall_reflectance: float = _once(0.0, 0, 0.9)  # the most that a wall's is out
    reflective_noise_counts: float = _once(0.0, 0, 500)  # one sigma, of 4096
    room_light_counts: float = _once(0.0, 0, 4096)
    echo_noise_mm: float = _once(0.0, 0, 200)  # one sigma
    echo_beam_deg: float = _once(0.0, 0, 20)  # the most that a sonar's half angle is out
    sound_speed: float = _once(0.0, 0, 0.2)  # the most that it is out, with the temperature
    slot_width: float = _once(0.0, 0, 0.9)  # the most that a disc's slots are out
    slot_bounces: float = _once(0.0, 0, 20)  # the most extra pulses at one of their edges
    floor_light: float = _once(0.8, 0, 1)  # what a floor sensor reads of the bare floor
    mark_light: float = _once(0.1, 0, 1)  # ... and of the mark in a goal cell
    floor_grain: float = _once(0.0, 0, 1)  # the most that the floor's varies from place to place
    floor_noise: float = _once(0.0, 0, 1)  # one sigma
    driver_drop: float = _once(0.0, 0, 1)  # the most that an L298N's loss is out
    motor_start: float = _once(0.0, 0, 1)  # the same for a standing motor's extra friction
    sideways_loss: float = _once(0.0, 0, 0.8)  # what mecanum wheels lose of their travel

    # Effects with equations of their own. Each is absent until its key is given.
    sticking_volts: Span = _each((0.0, 0.0), 0, 6)  # more friction, which fades as it speeds up
    tight_spot_volts: Span = _each((0.0, 0.0), 0, 6)  # more friction, once in a wheel's turn
    spin_lag: float = _once(1.0, 0.5, 2)  # a spin's time constant, over a straight's
    battery_ohms: float = _once(0.0, 0, 20)  # of a 6 V pack, with its holder
    wheel_runout_mm: Span = _each((0.0, 0.0), 0, 3)  # how far its axle is from its centre
    snags_per_m: float = _once(0.0, 0, 100)  # for each wheel
    turn_scrub: float = _once(0.0, 0, 0.5)  # what a turn loses where the floor clings most
    wall_shade: Span = _each((1.0, 1.0), 0.01, 2)  # on a mat: its reflectance, over white's
    thin_wall_shade: Span = _each((1.0, 1.0), 0.01, 2)
    wall_gloss: Span = _each((0.0, 0.0), 0, 20)  # it returns cos(incidence) ** (1 + this)
    range_crosstalk: float = _once(0.0, 0, 100)  # stray light, over a white wall's from 1 m
    range_walk_mm: Span = _each((0.0, 0.0), -50, 50)  # added for each tenfold fall in the light
    range_drift_mm: Span = _each((0.0, 0.0), -100, 100)  # added as the sensor warms up
    range_field_scale: Span = _each((1.0, 1.0), 0.5, 2)  # its cone, over the data sheet's
    range_tilt_deg: Span = _each((0.0, 0.0), -4, 10)  # downwards
    block_skew_deg: float = _once(0.0, 0, 20)  # the most that a block is turned
    wall_skew_deg: float = _once(0.0, 0, 20)  # the same for a thin wall
    edge_skew_mm: float = _once(0.0, 0, 50)  # the most that each end of a mat's side is out
    gyro_warming_c: float = _once(0.0, 0, 60)  # its bias follows its temperature
    gyro_shake_dps: float = _once(0.0, 0, 50)  # one sigma, with the wheels at 200 mm/s

    def pitch_scale(self, blocks: bool) -> float:
        """The true size of a cell, over the one that the robot is told."""
        return self.cell_scale if blocks else self.thin_cell_scale
