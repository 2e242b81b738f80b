"""Where is the grid? A lost robot spins, and lays the cell lines over the points that it saw."""

from math import atan, cos, pi, sin

from mazebot.compiler import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Sequence

    from mazebot.maze.outline import Outline

    Point = tuple[float, float]  # from the middle of the axle
    Vote = tuple[float, float, int]  # an offset, the place along the wall, and the point's number

_ANGLES = const(45)  # tried in half a circle
_LEAST_COSINE = const(0.7)  # a beam more slanted than this says little about a wall
_ON_A_WALL_MM = const(9.0)
_BINS = const(30)
_LEAST_POINTS = const(8)  # in the best wall
_LEAST_POINTS_ACROSS = const(6)


def fit_grid(
    points: "Sequence[Point]", outline: "Outline"
) -> "tuple[float, float, float | None] | None":
    """The bearing of a grid line, and how far the robot is from the middle of its cell, along that
    bearing and to the left of it. The last is None in a corridor, and all is None with no wall.
    """
    angles = [pi * step / _ANGLES for step in range(_ANGLES)]
    angle = max(angles, key=lambda angle: _peak(_votes(points, angle, outline), outline)[0])
    count, offset = _peak(_votes(points, angle, outline), outline)
    if count < _LEAST_POINTS:
        return None
    for _ in range(2):
        near = _near(_votes(points, angle, outline), offset, outline)
        angle += atan(_slope(near))
        offset += sum(vote[0] for vote in near) / max(len(near), 1)

    # What those walls do not explain may be of walls across them.
    explained = {vote[2] for vote in _near(_votes(points, angle, outline, 0.1), offset, outline, 2)}
    others = [point for number, point in enumerate(points) if number not in explained]
    count, across = _peak(_votes(others, angle + pi / 2, outline), outline)
    return angle, offset, across if count >= _LEAST_POINTS_ACROSS else None


def _votes(
    points: "Sequence[Point]", angle: float, outline: "Outline", least: float = _LEAST_COSINE
) -> "list[Vote]":
    """Where the robot would be, if each point were on a wall that is square to this bearing."""
    cosine, sine, face_mm = cos(angle), sin(angle), (outline.cell_mm - outline.wall_mm) / 2
    votes = []
    for number, (x, y) in enumerate(points):
        depth = x * cosine + y * sine
        if depth * depth > least * least * (x * x + y * y):
            offset = (face_mm if depth > 0 else -face_mm) - depth
            votes.append((offset, y * cosine - x * sine, number))
    return votes


def _peak(votes: "list[Vote]", outline: "Outline") -> "tuple[float, float]":
    """The most votes for one offset, and that offset. Those on its very spot count for more."""
    counts, bin_mm = [0] * _BINS, outline.cell_mm / _BINS
    for vote in votes:
        counts[round(vote[0] / bin_mm) % _BINS] += 1
    count, place = max(
        (counts[place] + 0.8 * (counts[place - 1] + counts[place + 1]), place)
        for place in range(-_BINS // 2, _BINS // 2)
    )
    return count, place * bin_mm


def _near(votes: "list[Vote]", offset: float, outline: "Outline", slack: int = 1) -> "list[Vote]":
    """The votes that agree with an offset, each with only what it adds to that."""
    half = outline.cell_mm / 2
    misses = [((mm - offset + half) % (2 * half) - half, along, n) for mm, along, n in votes]
    return [miss for miss in misses if abs(miss[0]) < slack * _ON_A_WALL_MM]


def _slope(votes: "list[Vote]") -> float:
    """Of the least-squares line through them."""
    middle = sum(vote[1] for vote in votes) / max(len(votes), 1)
    spread = sum((vote[1] - middle) ** 2 for vote in votes)
    return sum((vote[1] - middle) * vote[0] for vote in votes) / (spread + 1)
