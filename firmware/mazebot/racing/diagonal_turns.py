"""The turns of a run with diagonals: where each lies, whether the body fits, and its time.

Kinds are numbered as in `maze.route.turns`. Each runs from the middle of the cell before it to the
middle of the cell after; on a diagonal, from or to a doorway instead.
"""

from math import pi

from mazebot.compiler import const
from mazebot.racing.bend import Bend

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from mazebot.control.drive import Drive
    from mazebot.control.limits import Limits
    from mazebot.maze.outline import Outline

    Shape = tuple[float, Bend | None, float]

ALONG_A_DIAGONAL = const(5)  # the kind that is no turn
# Standard deviations of its place that must fit, in a fast run and otherwise. They are many, since
# it also strays from the line by about as much as it is unsure.
RACING_SIGMAS = 5.6
CAREFUL_SIGMAS = 6.4
_ROOT_HALF = const(0.70711)
# By kind: eighths of a circle, and then in cells the reach, the straight before and the one after.
# No reach takes the body nearer to a post than a diagonal does.
_TURNS = const(
    (
        (2, 0.92, 0.08, 0.08),
        (1, 0.48, 0.02, 0.2271),
        (4, 0.5, 0.25, 0.25),
        (3, 1.18, 0.32, 0.2342),
        (1, 0.48, 0.2271, 0.02),
        (0, 0.0, 0.7071, 0.0),
        (3, 1.18, 0.2342, 0.32),
        (2, 0.48, 0.2271, 0.2271),
    )
)
_SQUARE_ROOM = const(0.03)  # of a cell: how much more the turns without a diagonal leave
_MOST_PULL = const(0.2)
_PULL_PER_ROOM = const(1.6)  # by the geometry, 1.2 would just do
_LEAST_SIGMA_MM = const(2.0)


class DiagonalTurns:
    """`sigmas` of the robot's uncertainty must fit between its body and a post."""

    def __init__(self, limits: "Limits", outline: "Outline", sigmas: float) -> None:
        self._limits = limits
        self._sigmas = sigmas
        self._cell_mm = cell_mm = outline.cell_mm
        # A diagonal passes the corners of the posts, to the left and to the right by turns.
        post_mm = (cell_mm / 2 - outline.wall_mm) * _ROOT_HALF
        self._room_mm = post_mm - limits.body.half_width_mm
        self._shapes: "list[Shape]" = []
        for eighths, reach, before, after in _TURNS:
            bend = Bend(limits, reach * cell_mm, eighths * pi / 4) if eighths else None
            self._shapes.append((before * cell_mm, bend, after * cell_mm))

    def shape(self, kind: int) -> "Shape":
        """A straight, a bend and a straight. The bend's speed is by the limits as they are now."""
        bend = self._shapes[kind][1]
        if bend:
            bend.review(self._limits)
        return self._shapes[kind]

    def fit(self, sigma_mm: float, slanted: bool = True) -> bool:
        """Does the body clear the posts, when it is this unsure where it is?"""
        room_mm = self._room_mm if slanted else self._room_mm + _SQUARE_ROOM * self._cell_mm
        return self._sigmas * sigma_mm < room_mm

    def pull(self, sigma_mm: float) -> float:
        """How nearly it may weave like a diagonal, which is a pull of a quarter of a cell."""
        lacking = (self._sigmas * sigma_mm - self._room_mm) / self._cell_mm
        return min(_MOST_PULL, 0.25 - _PULL_PER_ROOM * lacking)


def turns_for(drive: "Drive", sigmas: float) -> "DiagonalTurns | None":
    """None if this robot can never drive them here. It must see the walls beside it as it goes."""
    outline, body = drive.senses.walls.outline, drive.body
    if outline.blocks or body.wheelbase_mm:
        return None
    if not (body.sees_sideways and drive.gyro and drive.pose.corrects):
        return None
    turns = DiagonalTurns(drive.limits, outline, sigmas)
    return turns if turns.fit(_LEAST_SIGMA_MM, slanted=False) else None
