"""A kind of robot is a choice of parts, which is made here, once.

Each part is imported only if this robot has it, since on a board all imported code takes up heap.
"""

from mazebot.compiler import const
from mazebot.control.drive import Drive
from mazebot.control.limits import Limits, top_speed_mm_s
from mazebot.control.wheels import Wheels
from mazebot.navigation.moves import Moves
from mazebot.navigation.pilot import Pilot
from mazebot.sensing.estimator import Estimator
from mazebot.sensing.light import Light
from mazebot.sensing.senses import Senses

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from mazebot.body import Body
    from mazebot.hal import Hardware
    from mazebot.maze.map import Map
    from mazebot.maze.outline import Outline
    from mazebot.mouse import Watcher

_MAT_CELLS = const(64)  # a search of any more is long enough to be worth saving on the way


def assemble(
    hardware: "Hardware", body: "Body", outline: "Outline", corrects: bool = True
) -> Drive:
    """Start the sensors and the control loop. The robot stands in that outline's start cell."""
    profile, parts, gyro_part = body.profile, hardware.start_ranges(), hardware.start_gyro()
    estimator, wheel_loop = Estimator, Wheels
    if body.wheelbase_mm:
        from mazebot.parts.mecanum import MecanumWheels as wheel_loop
        from mazebot.parts.mecanum import SlidingEstimator as estimator
    pose = estimator(body, gyro_part is not None, outline)
    pose.corrects = corrects

    sensors = []
    for index, mount in enumerate(profile["range"]):
        model = Light
        if mount["chip"] == "hc-sr04":
            from mazebot.parts.sonar import Sonar as model
        elif mount["chip"] == "reflective":
            from mazebot.parts.reflective import Reflective as model
        sensors.append(model(parts[index], mount, index, body, pose))
    senses, gyro = Senses(sensors, pose, body, outline), None
    if body.sees_sideways and corrects:
        from mazebot.parts.wall_ends import WallEnds

        senses.ends = WallEnds(senses, outline)
    if gyro_part:
        from mazebot.sensing.gyro import Gyro

        gyro = Gyro(gyro_part, body.measured.get("gyro_scale", 1.0), pose, hardware.clock)
        if body.wheelbase_mm:
            gyro.sees_s *= 2  # rollers slip, so the wheels are poorer witnesses

    if gyro and len(profile["encoders"]["left"]["pins"]) == 1:
        from mazebot.parts.discs import DiscWheels

        wheels = gyro = DiscWheels(hardware, body, gyro)  # it reads the gyro itself
    else:
        wheels = wheel_loop(hardware, body)
    learning = None
    if "lag_s" not in body.measured:
        from mazebot.control.learning import MotorLearning

        learning = MotorLearning(body, wheels)
    drive = Drive(hardware, wheels, senses, gyro, Limits(body, 1.0, top_speed_mm_s(hardware, body)))
    drive.learning = learning
    return drive


def make_pilot(
    drive: Drive, trip: "Outline", watcher: "Watcher", save_map: "Callable[[Map], None] | None"
) -> Pilot:
    """A search is given `save_map`, and if it is long it calls that now and then."""
    body, kind = drive.body, Moves
    if body.profile["limits"].get("keep_heading"):
        from mazebot.parts.mecanum import Slides as kind
    elif body.wheelbase_mm:
        from mazebot.parts.mecanum import Turns as kind
    elif body.sees_sideways:
        from mazebot.racing.corners import Corners as kind
    moves = kind(drive, trip.start, trip.facing)
    if save_map and kind is Moves and trip.width * trip.height <= _MAT_CELLS:
        return Pilot(trip, watcher, moves)
    from mazebot.racing.racer import Racer

    return Racer(trip, watcher, moves, save_map)
