"""What each kind of range sensor reads of a flat wall, from its data sheet."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from mazebot_tools.diagnosis.recording import Array

INCIDENCES = np.radians(np.arange(92.0))
# Field of view in degrees, and the least range in mm (ST's data sheets).
TIME_OF_FLIGHT = {"vl53l0x": (25, 30), "vl53l1x": (27, 40), "vl53l4cd": (18, 10)}


@dataclass(frozen=True)
class Optics:
    """The tables go by INCIDENCES. A wall at a perpendicular distance p reads as
    (p x stretch + lens_mm) x dimming - lens_mm.
    """

    stretch: Array
    dimming: Array
    answers: Array  # the chance that such a wall returns anything
    lens_mm: float = 0.0
    least_mm: float = 0.0
    most_mm: float = 1200.0  # a longer reading says only that nothing is near
    noise: tuple[float, float] = (3.0, 0.025)  # in mm, and as a share of the range
    scale_sd: float = 0.02
    colour_sd: float = 0.0  # how much one wall's reading differs from another's, as a share
    clutter: float = 0.03  # the share of readings that no flat wall explains
    field_deg: float = 0.0  # of its cone of light
    depth: int = 3  # grid lines on each axis that a reading may come from
    sees_floor: bool = False
    integrates: bool = False  # a reading is of its whole timing budget, not of a moment


@cache
def optics_of(chip: str) -> Optics:
    ones, cosine = np.ones_like(INCIDENCES), np.maximum(np.cos(INCIDENCES), 0.05)
    if chip == "hc-sr04":  # a wall is a mirror to sound: only its nearest point answers
        answers = np.interp(INCIDENCES, np.radians([20, 30]), [1.0, 0.0])
        # Corners and edges answer too, and are not modelled.
        return Optics(
            ones,
            ones,
            answers,
            0,
            20,
            3000,
            noise=(3.0, 0.002),
            scale_sd=0.02,
            clutter=0.5,
            depth=7,
        )
    if chip == "reflective":  # the light goes as the cosine, over the square of the range
        return Optics(
            1 / cosine,
            cosine**-0.5,
            ones,
            15,
            0,
            300,
            (1.5, 0.02),
            scale_sd=0.15,
            colour_sd=0.04,
            field_deg=8,
        )
    field_deg, least_mm = TIME_OF_FLIGHT.get(chip, TIME_OF_FLIGHT["vl53l0x"])
    rays = INCIDENCES[:, None] + np.radians(field_deg) * np.linspace(-0.5, 0.5, 15)
    cosines = np.maximum(np.cos(rays), 0.0)  # each ray's light goes as the cube of this
    stretch = (cosines**2).sum(axis=1) / (cosines**3).sum(axis=1)
    # Further off, the cone takes in the floor and the walls on both sides.
    return Optics(
        stretch, ones, ones, 0, least_mm, 380, field_deg=field_deg, sees_floor=True, integrates=True
    )
