"""The grip: spin on the spot, and stop harder and harder until the body slides past the wheels.

A body that slides from a speed v for a distance d has been slowed at v² / 2d, which is all that
its tyres can do. The gyro says how far it went or, with no gyro, the walls do.
"""

from math import sqrt

from mazebot.body import QUARTER, wrap
from mazebot.control.motions import Spin

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from mazebot.control.drive import Drive
    from mazebot.control.wheels import Wheels

    Note = Callable[[], tuple[float, float]]

FIRST_SHARE = 0.9  # of the grip that is presumed
HARDER = 1.25  # each time: a slide then turns it too little to confuse one wall with the next
TRIALS = 6
STOPPING_MM = 25.0  # at the wheels
SLID_MM = 5.0  # the gears' play and a noisy sensor can show nearly this much with no slide
PLAY_MM = 1.2  # what the walls show of a slide, on average, when there was none
DELAY_S = 0.002  # from reading the encoders to setting the motors
LOOKING_RAD_S = 4.5
SLIDE_RAD = 0.15
ENDLESS_RAD = 1000.0
ERROR = 0.05  # of the result


def measure_grip(drive: "Drive", place: tuple) -> "tuple[float, float]":
    """With its standard deviation. If the motors cannot make the tyres slide, it is the least."""
    drive.senses.walls.in_maze, drive.senses.walls.doorways = False, []
    drive.learning = None
    braking = FIRST_SHARE * drive.body.grip_mm_s2
    grip = 0.0
    for trial in range(TRIALS):
        way = 1 if trial % 2 else -1
        shown, slid_mm = _stop_hard(drive, place, way, braking)
        if slid_mm > SLID_MM or trial == TRIALS - 1:  # so make sure, the other way round
            again, slid_again_mm = _stop_hard(drive, place, -way, braking)
            # The walls can miss part of a slide, and too high a grip is the dangerous error.
            shown, slid_mm = min(shown, again), (slid_mm + slid_again_mm) / 2
        grip = min(shown, braking)
        if slid_mm > SLID_MM:
            break
        braking *= HARDER
    return grip, ERROR * grip


def _stop_hard(drive: "Drive", place: tuple, way: int, braking: float) -> "tuple[float, float]":
    """How hard the body was slowed, and how much further it went than the wheels."""
    pose, lever_mm, counts = drive.pose, drive.body.lever_mm, drive.wheels.counts

    def wheels_mm() -> float:
        rolled = [count * mm for count, mm in zip(counts, drive.body.mm_per_count)]
        return way * (sum(rolled[1::2]) - sum(rolled[::2])) / len(rolled)

    drive.mend_sensors()
    drive.review()
    spin = Spin(drive.limits, pose, way * ENDLESS_RAD, place)
    spin.limit = min(spin.limit, sqrt(2 * braking * STOPPING_MM))
    drive.start(spin)
    drive.wait_until(lambda: abs(pose.rate) * lever_mm > 0.97 * spin.limit, 1.0)
    drive.pause(0.1)
    stop = _HardStop(braking, lever_mm, lambda: (pose.heading, wheels_mm()))
    scale = pose.turn_scale
    drive.run(stop)
    if not drive.gyro:  # at once, or a wall that it has slid to face would seem misplaced
        pose.unsettle(2.0, SLIDE_RAD)
    drive.pause(0.15)
    heading, began_mm = stop.began
    stopped_mm = wheels_mm()
    if drive.gyro:
        slid_mm = way * wrap(pose.heading - heading) * lever_mm - (stopped_mm - began_mm)
    else:  # what the walls add to a turn is what the wheels missed before it
        drive.spin(way * 4 * QUARTER, place, LOOKING_RAD_S)
        drive.stop()
        counted = way * (wheels_mm() - began_mm) * scale / lever_mm
        slid_mm = way * wrap(pose.heading - heading - counted) * lever_mm - PLAY_MM
    body_mm = stopped_mm - began_mm + max(0.0, slid_mm) - stop.speed * DELAY_S
    return stop.speed * stop.speed / (2 * max(body_mm, 1.0)), slid_mm


class _HardStop:
    """Brings a spin to a stand at a steady rate, whatever the tyres are thought to bear."""

    def __init__(self, braking: float, lever_mm: float, note: "Note") -> None:
        self.limit = 0.0
        self.speed = 0.0  # of the wheels, as it began
        self.began = (0.0, 0.0)  # what `note` returned then
        self._note = note
        self._braking = braking
        self._lever_mm = lever_mm
        self._rate = 0.0

    def steer(self, pose: object, wheels: "Wheels", dt: float) -> bool:
        twist = (-1 if (self._rate or wheels.rate) > 0 else 1) * self._braking / self._lever_mm
        if self.speed:
            self._rate += twist * dt
        else:
            self._rate, self.began = wheels.rate, self._note()
            self.speed = abs(wheels.rate) * self._lever_mm
            wheels.grip = int(1.15 * self._braking)
        if self._rate * twist >= 0:
            return False
        wheels.command(0.0, self._rate, 0.0, twist)
        return True
