"""The robot with no computer: one button and one LED. docs/contest.md is the guide.

Press once to solve, twice for a contest, three times to calibrate. Hold to clear the map.
Without a button, a hand before the front sensor is a press.
"""

from mazebot import board
from mazebot.errors import Stopped, show_bug
from mazebot.robot import Robot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mazebot.hal import Button
    from mazebot.modes.contest import Contest

HOLD = 0
SOLVE = 1
CONTEST = 2
CALIBRATE = 3

POLL_MS = 20  # longer than a button bounces
GAP_MS = 1000  # without a press, which ends the count
HOLD_MS = 2000
BLINK_MS = 250
READY_BLINKS = (100, 2000)  # the LED is on for the first, in every period of the second
TROUBLE_BLINKS = (100, 200)


def main(program: "str | None" = None) -> None:
    """Serve the button for ever. Ctrl-C, which mpremote sends, ends it at any moment.

    One press runs `program`, "/file.py:solver" or "/script.py", in place of flood fill.
    """
    try:
        with board.open_robot() as robot:
            menu = Menu(robot, program)
            menu.greet()
            try:
                while True:
                    presses = menu.listen()
                    try:
                        # The job is called from here, as a run needs nearly all of an RP2's stack.
                        job, *arguments = menu.choose(presses)
                        menu.all_well = job(*arguments)
                    except Exception as error:
                        menu.report(error)
                    finally:
                        Robot.keeps_map = False
                        robot.lifted()
            finally:
                menu.light(False)
    except Stopped as error:
        print(error)


class Menu:
    def __init__(self, robot: Robot, program: "str | None" = None) -> None:
        self._robot = robot
        self._program = program
        self._button: "Button"
        self._led = robot.hardware.led
        self._clock = robot.hardware.clock
        self._contest: "Contest | None" = None
        self.all_well = True

    def greet(self) -> None:
        last = self._robot.store.last_stop()
        if last:
            print("The last run:", last["reason"] or last["outcome"])
        print("Press once to solve, twice for a contest, three times to calibrate.")
        if not self._robot.hardware.button:
            print("It has no button: to press, hold a hand just before its front sensor.")

    def listen(self) -> int:
        while (presses := self._count_presses()) > CALIBRATE:
            pass  # so more presses take a choice back
        return presses

    def _count_presses(self) -> int:
        self.light(False)
        self._button = self._robot.hardware.button or self._hand_signal()
        while not self._wait_for(False, GAP_MS):
            pass  # a press that stopped the last run, or was there at power-up, is no command
        on_ms, period_ms = READY_BLINKS if self.all_well else TROUBLE_BLINKS
        while not (self._wait_for(True, on_ms, True) or self._wait_for(True, period_ms - on_ms)):
            pass
        presses = 1
        while self._wait_for(False, HOLD_MS):
            if not self._wait_for(True, GAP_MS):
                return presses
            presses += 1
        return HOLD

    def choose(self, presses: int) -> tuple:
        """A function, which returns True if it went well, and its arguments."""
        robot, program = self._robot, self._program
        self._blink(5 if presses == HOLD else presses)  # which is also time to take a hand away
        self.light(True)
        if presses == HOLD:
            return (self._clear_map,)
        if presses == CALIBRATE:
            return (self._calibrate,)
        if robot.outline.seeks and not program:
            from mazebot.seeking.second_run import on_button

            return on_button, robot, presses == CONTEST
        # In the heat of a contest, one press too few must not throw the map away.
        if presses == CONTEST or self._contest:
            return (self._enter_contest().run,)
        # The power may have been cut in a contest, and this be one press too few.
        Robot.keeps_map = robot.store.has_contest_map(robot.outline)
        if Robot.keeps_map:
            print("The contest's map stays. Press twice to race on it, or hold to clear it.")
        if program:
            from mazebot.modes.own_program import run_script, run_solver

            return run_solver if ":" in program else run_script, robot, program
        return (self._solve,)

    def report(self, error: Exception) -> None:
        self.all_well = False
        self._robot.lifted()
        place = show_bug(error)
        reason = "The firmware raised %s: %s%s" % (type(error).__name__, error, place)
        print(reason)
        self._robot.store.save_last_stop("stopped", reason)

    def _solve(self) -> bool:
        from mazebot.solvers.flood import flood_fill

        result = self._robot.solve(flood_fill, name="flood")
        print(result)
        return result.outcome == "goal"

    def _enter_contest(self) -> "Contest":
        from mazebot.modes.contest import Contest

        self._contest = self._contest or Contest(self._robot)
        robot = self._robot
        robot.in_contest = True
        known = robot.store.map()
        if known and not robot.store.has_contest_map(known.outline):
            robot.save_map(known)  # it may race on that one with no search
        return self._contest

    def _calibrate(self) -> bool:
        report = self._robot.calibrate()
        print(report)
        return report.ok

    def _clear_map(self) -> bool:
        self._contest, self._robot.in_contest = None, False
        cleared = self._robot.store.clear_map()
        if cleared:
            print("The map is cleared.")
        return cleared

    def _hand_signal(self) -> "Button":
        from mazebot.modes.hand_signal import HandSignal

        return HandSignal(self._robot.hardware, self._robot.profile["range"])

    def light(self, on: bool) -> None:
        if self._led:
            self._led.set(on)

    def _blink(self, times: int) -> None:
        for on in (True, False) * times:
            self.light(on)
            self._clock.sleep_us(BLINK_MS * 1000)

    def _wait_for(self, pressed: bool, most_ms: int, lit: bool = False) -> bool:
        """Until the button is, or is not, pressed. False if that took too long."""
        self.light(lit)
        for _ in range(most_ms // POLL_MS):
            self._clock.sleep_us(POLL_MS * 1000)
            if self._button.pressed() == pressed:
                return True
        return False
