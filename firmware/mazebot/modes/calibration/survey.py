"""A slow look all round: which way is out of this cell, and roughly how far out is each sensor?

Turning on the spot is safe anywhere, so nothing else moves until this is done. It compares ranges
only with each other, and so works with a sensor that reads far too long or short.
"""

from array import array

from mazebot.body import QUARTER, wrap
from mazebot.errors import HardwareError, Stopped
from mazebot.hal import NO_TARGET

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mazebot.control.drive import Drive

STEPS_A_TURN = 60
STEP_RAD = 4 * QUARTER / STEPS_A_TURN
WINDOW = 4  # steps to each side of the middle of a way out
STEPS = 84  # so that the way out passes by whole, wherever it began and however wrong the track
SWEEP_RAD_S = 2.8
MEDIAN_WALL = 1.12  # from the middle of a dead end, over the distance to a wall
OPEN_SHARE = 0.4  # of that distance, by which a way out reads longer. A corner adds less
MOST_OFFSET_MM = 100
LEAST_READING_MM = 8
NOTHING = 9999

WHERE = "Put it in the middle of the last cell of a dead end that is two cells deep or more."


def face_the_way_out(drive: "Drive", half_mm: float) -> "dict[str, float]":
    """Returns each sensor's offset, by name. `half_mm` is from the middle of a cell to a wall."""
    sweeps, turned = _sweep(drive)
    while any(sensor.has_failed() for sensor in drive.senses.sensors):
        drive.mend_sensors()  # which gives up after a few tries
        sweeps, turned = _sweep(drive)

    offsets = {}
    for sensor, sweep in zip(drive.senses.sensors, sweeps):
        wall_mm = sorted(sweep[:STEPS_A_TURN])[STEPS_A_TURN // 2]
        reach_mm = sensor.forward_mm * sensor.cosine + sensor.left_mm * sensor.sine
        offsets[sensor.name] = offset_mm = wall_mm + reach_mm - MEDIAN_WALL * half_mm
        part = sensor.name + " range sensor"
        if wall_mm < LEAST_READING_MM:
            message = (
                "The %s has an offset that calibration cannot mend: it reads so short that a near"
                " wall reads 0. Take any film off its window, and check forward_mm in the profile."
            )
            raise HardwareError(message % part, part, "offset")
        if offset_mm > MOST_OFFSET_MM:
            message = (
                "The %s sees too few walls round the robot. %s If it is there already, check the"
                " sensor's window, and its place and angle in the profile."
            )
            raise Stopped(message % (part, WHERE))

    front = drive.senses.front
    sweep = sweeps[drive.senses.sensors.index(front)]
    wall_mm = sorted(sweep[:STEPS_A_TURN])[STEPS_A_TURN // 2]
    beyond = [max(0, min(mm - wall_mm, half_mm)) for mm in sweep]
    sums = [
        sum(beyond[step - WINDOW : step + WINDOW + 1]) for step in range(WINDOW, STEPS - WINDOW)
    ]
    most = max(sums)
    if most < OPEN_SHARE * half_mm * (2 * WINDOW + 1):
        message = (
            "The front range sensor sees no way out of this cell. %s If it is there already, the"
            " sensor is covered or sees the floor: run `mazebot doctor`."
        )
        raise Stopped(message % WHERE)
    # The middle of the first stretch that is nearly as open as the best, and is whole.
    is_open = [each > 0.8 * most for each in sums]
    first = (is_open + [True]).index(True, (is_open + [False]).index(False)) % len(is_open)
    last = first + (is_open[first:] + [False]).index(False) - 1
    angle = (WINDOW + (first + last) / 2) * STEP_RAD + front.angle
    drive.spin(angle - turned, None, 2 * SWEEP_RAD_S)  # back, so that a wrong track undoes itself
    drive.stop()
    return offsets


def _sweep(drive: "Drive") -> "tuple[list[array], float]":
    """What each sensor read at each step of a turn, and how far that went in the end."""
    pose, sensors = drive.pose, drive.senses.sensors
    sweeps = [array("h", bytes(2 * STEPS)) for _ in sensors]
    recent = [[NOTHING] * 3 for _ in sensors]
    taken, filled = [0] * len(sensors), [0] * len(sensors)
    heading, turned = pose.heading, 0.0

    def watch() -> None:
        nonlocal heading, turned
        heading, turned = pose.heading, turned + wrap(pose.heading - heading)
        for index, sensor in enumerate(sensors):
            if sensor.samples != taken[index]:
                # The middle one of three, so that a wild or a lost reading changes nothing.
                taken[index], mm = sensor.samples, sensor.reading
                recent[index] = recent[index][1:] + [NOTHING if mm == NO_TARGET else mm]
                then = turned - pose.rate * (sensor.age_s() + sensor.exposure_s / 2)
                while filled[index] < STEPS and filled[index] * STEP_RAD < then:
                    sweeps[index][filled[index]] = sorted(recent[index])[1]
                    filled[index] += 1

    drive.watchers.append(watch)
    drive.pause(0.15)
    drive.spin((STEPS + 2) * STEP_RAD, None, SWEEP_RAD_S)
    drive.stop()
    drive.watchers.pop()
    return sweeps, turned
