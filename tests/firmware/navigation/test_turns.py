"""The geometry of the racing line, held against the posts of a contest maze."""

from cmath import rect
from math import hypot, pi

import pytest
from pytest import approx

from mazebot.body import Body
from mazebot.control.limits import Limits
from mazebot.maze.outline import Outline
from mazebot.racing.bend import Bend
from mazebot.racing.diagonal_turns import RACING_SIGMAS, DiagonalTurns
from mazebot_sim.profiles import load_profile

MAZE = Outline(16, 16, (0, 0), 0, [(7, 7)], blocks=False)


def limits_of(board, grip_mm_s2=4000):
    profile = load_profile(board)
    return Limits(Body(profile, {"grip_mm_s2": grip_mm_s2}))


def trace(start, heading, before_mm, bend, after_mm):
    """Points along a turn to the right, as complex numbers, and the heading at its end."""
    headings = [heading] + [
        heading - bend.turned((n + 0.5) * bend.length_mm / 200) for n in range(200)
    ]
    lengths = [before_mm] + [bend.length_mm / 200] * 200
    points = [start]
    for mm, toward in zip([*lengths, after_mm], [*headings, heading - bend.angle], strict=True):
        points.append(points[-1] + rect(mm, toward))
    return points, heading - bend.angle


def to_a_post(point):
    x, y = (abs((along + 90) % 180 - 90) for along in (point.real, point.imag))
    return hypot(max(x - 6, 0), max(y - 6, 0))


@pytest.mark.parametrize("board", ["pico-mouse", "pico-racer"])
@pytest.mark.parametrize(
    ("kind", "end", "degrees"),
    [
        (0, 270 + 270j, 0),
        (1, 180 + 270j, 45),
        (2, 270 + 90j, -90),
        (3, 270 + 180j, -45),
        (4, 270 + 270j, 0),
        (6, 270 + 90j, -90),
        (7, 270 + 180j, -45),
    ],
)
def test_each_turn_ends_in_its_place_and_keeps_as_clear_as_a_diagonal(board, kind, end, degrees):
    start, heading = (90 + 180j, pi / 4) if kind >= 4 else (90 + 90j, pi / 2)
    shape = DiagonalTurns(limits_of(board), MAZE, RACING_SIGMAS).shape(kind)
    points, heading = trace(start, heading, *shape)
    assert (abs(points[-1] - end), heading * 180 / pi) == approx((0, degrees), abs=0.2)
    assert min(map(to_a_post, points)) > 110.3 / 2 - 2.5


@pytest.mark.parametrize("angle", [pi / 4, pi / 2, pi])
def test_a_bend_takes_the_grip_that_it_is_given_and_no_more(angle):
    slippery, sticky = (Bend(limits_of("pico-racer", grip), 90, angle) for grip in (1500, 6000))
    assert sticky.speed == approx(2 * slippery.speed, rel=0.01)
    step = slippery.length_mm / 100
    turned = [slippery.turned(n * step) for n in range(101)]
    loads = [
        slippery.speed**2 * hypot((c - a) / (2 * step), 31 * (a - 2 * b + c) / step**2)
        for a, b, c in zip(turned, turned[1:], turned[2:], strict=False)
    ]
    assert max(loads) == approx(limits_of("pico-racer", 1500).turning_accel, rel=0.02)


@pytest.mark.parametrize(
    ("board", "sigma_mm", "fits"),
    [
        ("pico-mouse", 2.5, True),
        ("pico-mouse", 3.5, False),
        ("pico-racer", 3.5, True),  # it is 10 mm narrower
        ("pololu-3pi", 2.0, False),
    ],
)
def test_a_diagonal_needs_room_for_the_body_and_its_uncertainty(board, sigma_mm, fits):
    assert DiagonalTurns(limits_of(board), MAZE, RACING_SIGMAS).fit(sigma_mm) == fits
