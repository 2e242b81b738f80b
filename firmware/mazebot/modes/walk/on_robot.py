"""A walk on wheels: it opens the robot, halts it at any error, and saves the log."""

from mazebot import board
from mazebot.modes.quiet import SaveWhenQuiet
from mazebot.modes.walk.walk import Walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mazebot.mouse import Mouse

_NAME = "cells"


class RobotWalk(Walk):
    def __init__(self) -> None:
        self._robot = robot = board.open_robot()
        try:
            self._pilot = robot.pilot(_NAME)
            self._drive = drive = self._pilot.drive
            mouse: "Mouse" = self._pilot
            if robot.outline.seeks:
                from mazebot.seeking.seeker import Seeker

                mouse = Seeker(mouse)
        except BaseException as error:
            robot.end("stopped", str(error))
            robot.close()
            raise
        super().__init__(mouse, robot.log)
        self.saver = SaveWhenQuiet(robot.hardware.clock, self._save, lambda: drive.wheels.powered)

    def __enter__(self) -> "Mouse":
        self.saver.call_began()
        self.ending = self.ending or self._drive.fault
        if self.ending:
            self._halt()
        return super().__enter__()

    def __exit__(self, kind: object, error: "BaseException | None", trace: object) -> None:
        try:
            super().__exit__(kind, error, trace)
        finally:
            if error:
                self._halt()
            self.saver.call_ended()

    def _turn_body(self) -> None:
        self._pilot.face(self.mouse.facing)
        self._pilot.finish()

    def _halt(self) -> None:
        assert self.ending
        self._drive.halt(self.ending)
        self.saver.finish()

    def _save(self) -> None:
        self.ending = self.ending or self._drive.fault
        self._robot.end(*self.verdict())
