"""An owner's solver or script on the button, where `mazebot deploy` puts it.

The file is read only at a press, so nothing in it can move the robot at power-up.
"""

import sys

from mazebot.errors import show_bug

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType

    from mazebot.robot import Robot

_AFTERWARDS_US = 1_500_000  # for a lesson's timers to stop its wheels and save its log


def run_solver(robot: "Robot", program: str) -> bool:
    """`program` is "/folder/file.py:solver". True if it reached the goal."""
    path, _, name = program.partition(":")
    names: dict = {"__name__": "solver"}
    try:
        exec(_compile(path), names)
        solver = names[name]
    except Exception as error:
        _report(robot, path, error)
        return False
    result = robot.solve(solver, name=name)
    print(result)
    return result.outcome == "goal"


def run_script(robot: "Robot", path: str) -> None:
    """It opens the robot for itself, and may leave anything behind. So the board restarts."""
    from mazebot.drivers.stop import restart, stop_motors

    robot.close()
    failure = None
    try:
        exec(_compile(path), {"__name__": "__main__"})
    except SystemExit:
        pass
    except Exception as error:
        failure = error
    finally:
        stop_motors()
    robot.hardware.clock.sleep_us(_AFTERWARDS_US)
    if failure:
        _report(robot, path, failure)
    restart()


def _compile(path: str) -> "CodeType":
    folder = path.rpartition("/")[0]
    if folder not in sys.path:
        sys.path.append(folder)  # for the files that came with it
    with open(path) as file:
        return compile(file.read(), path, "exec")


def _report(robot: "Robot", path: str, error: Exception) -> None:
    """With no computer attached, the last stop is the only way to tell."""
    name, place = path.rpartition("/")[2], show_bug(error)
    reason = "%s raised %s: %s%s" % (name, type(error).__name__, error, place)
    print(reason)
    robot.store.save_last_stop("stopped", reason)
