"""What a range sensor would read of a wall on each of the nearest grid lines."""

from math import radians
from typing import Any, NamedTuple

import numpy as np

from mazebot.maze.outline import Outline
from mazebot_tools.diagnosis.optics import INCIDENCES, optics_of
from mazebot_tools.diagnosis.recording import Array
from mazebot_tools.diagnosis.tracks import (
    ANGLE,
    CELL,
    DELAY,
    FLOOR,
    HEADING,
    INSET,
    OFFSET,
    SCALE,
    SHIFT,
    Tracks,
    X,
    Y,
    of_sensor,
)
from mazebot_tools.diagnosis.walls import BORDER, Ints, wall_numbers

FLOOR_MM = 300.0


class Sight(NamedTuple):
    """Arrays have a row for each track, and a column for each candidate wall."""

    walls: Ints
    faces: Ints  # a block has four
    path_mm: Array
    answers: Array  # the chance that it returns anything, if it is there
    clean: Array  # the chance that no other wall is mixed into the reading
    mm: Array
    jacobian: Array
    noise: Array  # a variance
    new_wall_noise: Array  # more, if the sensor was not looking at this face before


def sight_of(tracks: Tracks, outline: Outline, mount: dict, sensor: int, samples: int) -> Sight:
    state, starts = tracks.state, tracks.starts
    optics = optics_of(mount["chip"])
    axes, depths = np.divmod(np.arange(2 * optics.depth), optics.depth)
    offset, scale, angle, shift = (of_sensor(i, sensor) for i in (OFFSET, SCALE, ANGLE, SHIFT))
    pose = state[:, :3] - tracks.velocity * state[:, DELAY, None]
    aim = radians(mount["angle_deg"]) + state[:, angle]
    arm = complex(mount["forward_mm"], mount["left_mm"])
    arm = (arm + 1j * tracks.asides_mm[:, sensor] * np.exp(1j * aim)) * np.exp(1j * pose[:, 2])
    place = pose[:, :2] + _pairs(arm)
    ray = _pairs(np.exp(1j * (pose[:, 2] + aim)))
    pitch = outline.cell_mm * np.exp(state[:, CELL, None])

    # From here on there is a column for each candidate.
    way, aside = np.where(ray[:, axes] < 0, -1, 1), np.sign(ray[:, 1 - axes])
    incidence = np.arccos(np.minimum(abs(ray[:, axes]), 1.0))
    # The cell is the body's: a sensor that is thought to be past a wall is still before it.
    cell = np.rint(pose[:, axes] / pitch).astype(int) + way * depths
    line_mm = (way * cell + 0.5) * pitch
    gap_mm = line_mm - way * place[:, axes] - outline.wall_mm / 2
    stretch = np.interp(incidence, INCIDENCES, optics.stretch)
    along = place[:, 1 - axes] + aside * gap_mm * np.sqrt((stretch / optics.stretch[0]) ** 2 - 1)
    across = np.rint(along / pitch).astype(int)
    walls = wall_numbers(outline, axes, way, cell + starts[:, axes], across + starts[:, 1 - axes])
    inset = walls != BORDER
    passed = gap_mm < -25
    gap_mm = np.maximum(gap_mm + inset * state[:, INSET, None], 1.0)

    def reads(gap_mm: Array, incidence: Array) -> tuple[Array, Array]:
        path = gap_mm * np.interp(incidence, INCIDENCES, optics.stretch)
        far = optics.sees_floor * (path / FLOOR_MM) ** 4
        pull = 1 + state[:, FLOOR, None] * far
        path, far = path * pull**-0.25, far / pull
        gain = np.interp(incidence, INCIDENCES, optics.dimming) * np.exp(state[:, scale, None])
        return (path + optics.lens_mm) * gain - optics.lens_mm, far

    mm, far = reads(gap_mm, incidence)
    by_gap = reads(gap_mm + 1, incidence)[0] - mm
    by_turn = (reads(gap_mm, incidence + 0.01)[0] - mm) * 100 * aside * way * (1 - 2 * axes)
    faces = (walls * 2 + axes) * 2 + (way > 0)
    same = faces == tracks.last_faces[:, sensor, None]
    # Blocks are boxes of any colour, set down by hand. A maze's walls are all alike.
    shift_mm, colours = (7.0, 6) if outline.blocks else (2.5, 1)
    by_shift = np.hypot(by_gap * shift_mm, colours * optics.colour_sd * mm)

    jacobian = np.zeros((*mm.shape, state.shape[1]))
    jacobian[:, :, X], jacobian[:, :, Y] = -way * by_gap * (1 - axes), -way * by_gap * axes
    jacobian[:, :, HEADING] = by_turn - way * by_gap * _pairs(1j * arm)[:, axes]
    jacobian[:, :, DELAY] = -(jacobian[:, :, :3] * tracks.velocity[:, None, :]).sum(axis=2)
    jacobian[:, :, CELL], jacobian[:, :, INSET] = by_gap * line_mm, by_gap * inset
    jacobian[:, :, FLOOR] = -mm * np.minimum(far, 2.0) / 4
    jacobian[:, :, offset], jacobian[:, :, scale] = 1, mm + optics.lens_mm
    jacobian[:, :, angle], jacobian[:, :, shift] = by_turn, by_shift * same

    noise = (optics.noise[0] + optics.noise[1] * mm) ** 2 / samples
    doubt = (
        0.006 + 0.06 * np.sin(incidence) ** 2 * (stretch > 1) + 0.05 * (mm / optics.most_mm) ** 2
    )
    blur = jacobian[:, :, DELAY] * (0.003 + optics.integrates * mount["budget_ms"] / 8000)
    noise += 0.5 + (doubt * mm) ** 2 + blur**2 + (mm < optics.least_mm) * optics.least_mm**2
    mm = np.maximum(mm, optics.least_mm) + state[:, offset, None]
    mm += by_shift * same * state[:, shift, None]
    ceiling = tracks.ceilings_mm[:, sensor, None]
    capped = mm > ceiling
    jacobian[capped], by_shift[capped], noise[capped] = 0, 0, 5 + 50 / samples

    # The further the spot of light is from the ends of its wall, the cleaner the reading.
    margin = (0.5 - abs(along / pitch - across)) * pitch / (10 + 0.22 * gap_mm * stretch**2)
    clean = np.interp(margin, [0, 1], [0.5, 0.92]) * np.interp(
        mm / optics.most_mm, [0.45, 1], [1, 0.4]
    )
    return Sight(
        walls,
        faces,
        gap_mm * stretch,
        np.interp(incidence, INCIDENCES, optics.answers) * ~passed,
        np.where(capped, 0.95, clean),
        np.maximum(np.minimum(mm, ceiling), 0.0),
        jacobian,
        noise,
        by_shift**2 * ~same,
    )


def _pairs(points: Any) -> Array:
    return np.stack([points.real, points.imag], axis=1)
