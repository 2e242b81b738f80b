"""A lesson's commands on mecanum wheels: `left` and `right` slide, and the body does not turn."""

from mazebot.body import QUARTER, wrap
from mazebot.modes.lesson.commands import KEEP_OFF_MM, Commands
from mazebot.modes.lesson.room import Room
from mazebot.parts.mecanum import Slide
from mazebot.sensing.estimator import HEADING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mazebot.control.drive import Drive
    from mazebot.control.motions import Line
    from mazebot.maze.outline import Outline
    from mazebot.modes.lesson.held_motion import HeldMotion


class SlidingCommands(Commands):
    def __init__(self, outline: "Outline", drive: "Drive") -> None:
        super().__init__(outline, drive)
        square = [sensor for sensor in drive.senses.sensors if abs(wrap(4 * sensor.angle)) < 1]
        self._rooms = {sensor.side: Room(sensor) for sensor in square}
        drive.watchers += [room.update for room in self._rooms.values()]

    def face_front(self) -> None:
        """It always does."""

    def _line(self, mm: float) -> "Line":
        line = super()._line(mm)
        return Slide(self._limits, (line.x, line.y), line.heading, mm, self.intent.meant[HEADING])

    def _straight(self, mm: float, tolerance_mm: float = 0.0) -> "HeldMotion":
        held, body = super()._straight(mm, tolerance_mm), self._drive.body
        side = (2 * (mm < 0) - round(self._aside / QUARTER)) % 4
        if room := self._rooms.get(side):
            keep_off_mm = KEEP_OFF_MM + (body.half_width_mm if side & 1 else body.front_mm)
            held.room_mm = lambda: room.mm() - keep_off_mm
        elif side & 1:
            held.room_mm = None
        return held

    def _look_behind(self, bearing: float, wanted_mm: float) -> None:
        if not (self._aside or 2 in self._rooms):
            super()._look_behind(bearing, wanted_mm)

    def _off_heading(self) -> float:
        return wrap(self.intent.meant[HEADING] - self._pose.heading)
