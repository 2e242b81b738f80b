"""The model of a cone of light, whose derivatives steer every fit."""

import numpy as np
import pytest

from mazebot_tools.diagnosis.cone import Beams, Cones, Lighting, Scenery, candidates
from mazebot_tools.diagnosis.smoothing import LIGHTING

USUAL = LIGHTING[:, 0]


def cones(aim=0.0, wall_mm=300.0, lighting=USUAL, lens_mm=0.0, block=False):
    """A sensor at the origin, a wall across +x, and room for a block half way to it."""
    centres = np.array([wall_mm + 50, -9000, 9000j, -9000j, wall_mm / 2 + 20])
    halves = np.array([50 + 8000j, 50 + 50j, 50 + 50j, 50 + 50j, 20 + 200j])
    scenery = Scenery(centres, halves, np.zeros(5), np.zeros(5), np.array([True] * 4 + [block]))
    beams = Beams(*(np.array([each]) for each in (0j, aim, 0.2, 0.0, lens_mm)))
    return Cones(beams, scenery, candidates(beams, scenery), Lighting(*lighting))


def test_a_near_wall_reads_its_range_and_the_floor_shortens_a_far_one():
    assert cones(wall_mm=80).mm[0] == pytest.approx(80, abs=1.5)
    assert 250 < cones(wall_mm=600).mm[0] < 500


@pytest.mark.parametrize("lens_mm", [0.0, 15.0])
def test_the_derivatives_are_those_of_the_reading(lens_mm):
    def slope(name, value, step):
        above, below = (
            cones(**{"aim": 0.5, "lens_mm": lens_mm, name: value + way * step}) for way in (1, -1)
        )
        return pytest.approx((above.mm - below.mm)[0] / 2 / np.max(step), rel=0.1, abs=0.3)

    now = cones(aim=0.5, lens_mm=lens_mm)
    assert now.by_aim[0] == slope("aim", 0.5, 0.02)
    assert 100 * now.by_place.real.sum() == pytest.approx(
        10 * (cones(0.5, 305, lens_mm=lens_mm).mm - cones(0.5, 295, lens_mm=lens_mm).mm)[0],
        rel=0.05,
    )
    for figure, step in enumerate(0.05 * np.eye(len(USUAL))):
        assert now.by_lighting[0, figure] == slope("lighting", USUAL, step), Lighting._fields[
            figure
        ]


def test_it_knows_what_it_would_read_with_a_block_put_there_or_taken_away():
    without, blocked = cones(), cones(block=True)
    assert without.without_or_with()[0][-1] == pytest.approx(blocked.mm)
    assert blocked.without_or_with()[0][-1] == pytest.approx(without.mm)
