"""Fits a model of a motor to what an encoder counted: which motor turns it, and how well."""

from itertools import permutations
from typing import NamedTuple

import numpy as np
from scipy.ndimage import uniform_filter1d
from scipy.optimize import least_squares
from scipy.signal import lfilter

from mazebot_tools.diagnosis.recording import Array, Recording

STEP_S = 0.01
SMOOTHING = 5  # steps
MOST_PAIRINGS = 4
LONGEST_S = 20.0
# How far a motor's gain, lag and offset may be from its profile's, as logarithms. In a short move
# a fast motor with a long lag looks like a slow one with a short lag, and these choose.
DEVIATIONS = np.array([0.8, 0.5, 0.5])
MODEL_ERROR, ALIKE_STEPS = 0.1, 10  # a share of the speed, and for how long it stays the same


class Motor(NamedTuple):
    """Its speed settles at mm_s_per_volt x (volts - offset_volts), with a lag."""

    mm_s_per_volt: float
    lag_s: float
    offset_volts: float
    misfit: float  # the share of the speed's variance that this leaves unexplained
    gain_sd: float  # of the logarithm of mm_s_per_volt


class Pairing(NamedTuple):
    """For each encoder: the output that turns it, and 1 or -1 for how it then counts."""

    motors: list[int]
    signs: list[int]


def travel_mm(recording: Recording, motors: list[int] | None = None) -> Array:
    """What each encoder has counted. A slotted disc is taken to turn the way its motor would."""
    figures = recording.figures
    if not figures.has_discs:
        return recording.counts * figures.mm_per_count
    volts = recording.volts[:, motors or slice(None)]
    driven = _lagged(volts.T, figures.profile["motors"]["lag_s"]).T
    steps = np.diff(recording.counts, axis=0, prepend=recording.counts[:1])
    return np.cumsum(steps * np.where(driven < 0, -1, 1), axis=0) * figures.mm_per_count


def fit_motor(recording: Recording, encoder: int, motor: int, sign: int = 1) -> Motor:
    elapsed = np.cumsum(recording.dt_s)
    grid = np.arange(0, min(elapsed[-1], LONGEST_S) + 2 * STEP_S, STEP_S)
    rolled = travel_mm(recording, [motor] * len(recording.figures.wheels))[:, encoder]
    speed = uniform_filter1d(np.diff(np.interp(grid, elapsed, sign * rolled)) / STEP_S, SMOOTHING)
    impulse = np.cumsum(np.roll(recording.volts[:, motor], 1) * recording.dt_s)
    volts = np.diff(np.interp(grid, elapsed, impulse)) / STEP_S

    def misses(logs: Array) -> Array:
        gain, lag_s, offset = np.exp(logs)
        friction = np.where(
            abs(speed) > 5, offset * np.sign(speed), np.clip(volts, -offset, offset)
        )
        return uniform_filter1d(gain * _lagged(volts - friction, lag_s), SMOOTHING) - speed

    told = recording.figures.profile["motors"]
    gain = told["mm_s_per_volt"]
    limits = [gain / 5, 0.015, 0.02], [gain * 5, 0.8, 2.0]
    usual = np.log(np.clip([gain, told["lag_s"], told["offset_volts"]], *limits))
    power = (speed**2).sum() + 1e3
    noise = MODEL_ERROR * np.sqrt(ALIKE_STEPS * power / len(speed))

    def residuals(logs: Array) -> Array:
        return np.append(misses(logs) / noise, (logs - usual) / DEVIATIONS)

    fit = least_squares(residuals, usual, bounds=np.log(limits), max_nfev=15, ftol=1e-3)
    gain, lag_s, offset = np.exp(fit.x).tolist()
    gain_sd = np.linalg.inv(fit.jac.T @ fit.jac)[0, 0] ** 0.5
    return Motor(gain, lag_s, offset, float((misses(fit.x) ** 2).sum() / power), float(gain_sd))


def likely_pairings(recording: Recording) -> list[Pairing]:
    """The profile's own, unless others fit far better. In a spin, several may fit alike."""
    wheels = range(len(recording.figures.wheels))
    own = Pairing(list(wheels), [1] * len(wheels))
    own_misfit = sum(fit_motor(recording, wheel, wheel).misfit for wheel in wheels)
    if own_misfit < 0.25:
        return [own]
    signs = (1,) if recording.figures.has_discs else (1, -1)
    table = [
        [min((fit_motor(recording, e, m, s).misfit, -s) for s in signs) for m in wheels]
        for e in wheels
    ]
    misfits = {
        motors: sum(table[e][m][0] for e, m in enumerate(motors)) for motors in permutations(wheels)
    }
    least = min(misfits.values())
    if least > own_misfit / 3:
        return [own]
    return [
        Pairing(list(motors), [-table[e][m][1] for e, m in enumerate(motors)])
        for motors in sorted(misfits, key=misfits.__getitem__)[:MOST_PAIRINGS]
        if misfits[motors] < 1.5 * least + 0.05
    ]


def _lagged(signal: Array, lag_s: float) -> Array:
    keep = np.exp(-STEP_S / lag_s)
    return np.asarray(lfilter([1 - keep], [1, -keep], signal))
