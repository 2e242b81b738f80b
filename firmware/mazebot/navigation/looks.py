"""A robot that sees no wall beside it cannot see its sideways drift, so it turns to look.

Before each move, the covariance says whether it could miss the next cell. If so, it takes the look
that the measurement model says will help most. If that is not enough, it goes only part of the way.
"""

from math import sqrt

from mazebot.body import heading_of, wrap
from mazebot.compiler import const
from mazebot.maze.compass import DX, DY
from mazebot.sensing.estimator import DRIFT
from mazebot.sensing.walls import SURE

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from mazebot.navigation.moves import Moves

_SAFE_SIGMAS = const(3.0)  # that must fit between the body and a wall
_SLANT_RAD = const(0.42)  # two slanting looks at one wall differ if the robot is askew
_LEAST_GAIN = const(0.15)  # of the variance, for a look to be worth its time
_MOST_LOOKS = const(4)  # from one spot
_FIXES_PER_LOOK = const(2)
_LONGEST_LOOK_S = const(0.22)
_BIAS_RAD_S = const(0.0015)  # a standard deviation that a few samples at rest can give
_TIGHT = const(0.1)  # of a cell
_HOP = const(0.34)  # of a cell


def could_miss(moves: "Moves", place: "tuple[float, float]", direction: int) -> bool:
    """Is it too unsure of its way across the corridor to drive to that place?"""
    pose = moves.drive.pose
    unknowns, slopes, slip = pose.forecast(direction & 1, place[0], place[1])
    return _SAFE_SIGMAS * sqrt(pose.errors.predict(unknowns, slopes) + slip) > moves.room_mm


def make_sure(moves: "Moves", place: "tuple[float, float]", direction: int) -> None:
    """Look, and go on part of the way, until it is safe to drive to that place or nothing helps."""
    hop_mm = _HOP * moves.cell_mm
    while True:
        # With so little room, a look at the end of the move would come too late.
        looked = look_about(moves, place, direction) or moves.room_mm < _TIGHT * moves.cell_mm
        left_mm = (place[0] - moves.end[0]) * DX[direction] + (place[1] - moves.end[1]) * DY[
            direction
        ]
        if not (looked and left_mm > 1.5 * hop_mm and could_miss(moves, place, direction)):
            return
        moves.go(direction, hop_mm)


def look_about(moves: "Moves", place: "tuple[float, float]", direction: int) -> bool:
    """True if it saw a wall to go by."""
    drive = moves.drive
    errors, fixes, tried = drive.pose.errors, drive.senses.fixes, []
    if could_miss(moves, place, direction):
        moves.arrive()
    while len(tried) < _MOST_LOOKS and could_miss(moves, place, direction):
        look = _best_look(moves, place, direction, tried)
        if not look:
            break
        tried.append(look)
        moves.face(*look)
        enough = drive.senses.fixes + _FIXES_PER_LOOK
        drive.wait_until(lambda: drive.senses.fixes >= enough, _LONGEST_LOOK_S)  # noqa: B023
        if drive.gyro and could_miss(moves, place, direction):  # standing shows the gyro's bias
            drive.wait_until(lambda: errors.sigma(DRIFT) < _BIAS_RAD_S, _LONGEST_LOOK_S)
    return bool(tried) and drive.senses.fixes > fixes


def _best_look(
    moves: "Moves", place: "tuple[float, float]", direction: int, tried: list
) -> "tuple[int, float] | None":
    """The direction and the slant that take most from the variance, for the turning they need."""
    drive, senses = moves.drive, moves.drive.senses
    pose, ray, sensor = senses.pose, senses.ray, senses.front
    unknowns, slopes, slip = pose.forecast(direction & 1, place[0], place[1])
    # The greater the danger, the smaller the gain that is worth a look.
    safe = (moves.room_mm / _SAFE_SIGMAS) ** 2
    best, most = None, _LEAST_GAIN * safe * safe / (pose.errors.predict(unknowns, slopes) + slip)
    for side in range(4):
        # The walls ahead and behind show only the heading, and only aslant.
        for slant in (_SLANT_RAD, -_SLANT_RAD, 0.0)[: 2 + (side - direction & 1)]:
            drive.breathe()
            heading = heading_of(side) + slant
            if (side, slant) in tried or not sensor.aim(ray, heading, 0.0):
                continue
            gain, chance = 0.0, 1.0  # that the beam gets this far
            for nearer in range(sensor.places):
                if (
                    chance < 0.2
                    or not ray.advance()
                    or ray.spare_mm < 0.7 * ray.sigma_mm(pose.sigmas)
                ):
                    break
                odds = senses.walls.odds[ray.wall]
                is_wall = 0.0 if odds <= -SURE else 1.0 if odds >= SURE or ray.is_outer else 0.4
                _, prior, noise = senses.predict(sensor)
                shared = sum(s * pose.errors.covariance(u) for u, s in zip(unknowns, slopes))
                if is_wall == 1 or not nearer:  # one look cannot prove a further one
                    gain += chance * is_wall * shared * shared / (prior + noise / _FIXES_PER_LOOK)
                chance *= 1 - is_wall
            turning = abs(wrap(heading - pose.heading)) + abs(wrap(heading - heading_of(direction)))
            gain *= 9 / (6 + turning)
            if gain > most:
                best, most = (side, slant), gain
    return best
