"""Where the robot truly went: the record by which a run is judged."""

from collections import deque
from collections.abc import Callable
from math import hypot, inf

from mazebot_sim.world.tyres import Tyres

Pose = tuple[float, float, float, float]  # time_s, x_mm, y_mm, heading_rad

POSE_PERIOD_S = 0.02
RELEASE_MM = 8.0  # a touch ends when the body is this far from the wall again


class Trail:
    """`poses` and `contact_points` are for drawing on the maze as the robot was told it: they are
    shrunk by `pitch_scale`, the true size of a cell over that one.
    """

    def __init__(
        self,
        cell_mm: float,
        clearance: Callable[[float, float, float], float],
        pitch_scale: float = 1.0,
        swing_mm: float = 0.0,
    ) -> None:
        self.path: list[tuple[int, int]] = []  # every cell that the robot's centre entered
        self.entered_s: list[float] = []  # when, for each of them
        self.poses: list[Pose] = []
        self.contact_points: list[tuple[float, float, float]] = []  # time_s, x_mm, y_mm
        self.min_clearance_mm = inf
        self.tyres: Tyres | None = None
        self._cell_mm = cell_mm
        self._pitch_scale = pitch_scale
        self._clearance = clearance
        self._swing_mm = swing_mm  # what a turn of one radian can take off the clearance
        self._recent: deque[Pose] = deque(maxlen=600)
        self._free_mm = 0.0  # how far it can go without setting a new closest approach
        self._in_contact = False
        self._posed_s = -inf
        self._west = self._south = inf  # of the cell that it is in

    @property
    def contacts(self) -> int:
        return len(self.contact_points)

    def add(self, time_s: float, x: float, y: float, heading: float, touching: bool) -> None:
        recent = self._recent
        if recent:
            _, last_x, last_y, last_heading = recent[-1]
            self._free_mm -= hypot(x - last_x, y - last_y)
            if self._swing_mm:
                self._free_mm -= abs(heading - last_heading) * self._swing_mm
        recent.append((time_s, x, y, heading))
        if time_s - self._posed_s >= POSE_PERIOD_S:
            self._posed_s, poses = time_s, self.poses
            pose = time_s, x / self._pitch_scale, y / self._pitch_scale, heading
            if (
                len(poses) > 1
                and poses[-1][1] == pose[1]
                and poses[-1][1:] == poses[-2][1:] == pose[1:]
            ):
                poses.pop()  # standing still needs only its first and last moments
            poses.append(pose)

        size = self._cell_mm
        if not (0.0 <= x - self._west < size and 0.0 <= y - self._south < size):
            cell = int(x // size), int(y // size)
            self._west, self._south = cell[0] * size, cell[1] * size
            if self.path[-1:] != [cell]:
                self.path.append(cell)
                self.entered_s.append(time_s)

        if touching or self._free_mm <= 0.0:
            clearance = 0.0 if touching else max(0.0, self._clearance(x, y, heading))
            if clearance == 0 and not self._in_contact:
                self.contact_points.append((time_s, x / self._pitch_scale, y / self._pitch_scale))
            self._in_contact = clearance == 0 or (self._in_contact and clearance < RELEASE_MM)
            self.min_clearance_mm = min(self.min_clearance_mm, clearance)
            self._free_mm = 0.0 if self._in_contact else clearance - self.min_clearance_mm

    def scenery_changed(self) -> None:
        self._free_mm = 0.0

    def pose_at(self, time_s: float) -> tuple[float, float, float]:
        """The pose a moment ago, for the sensors, which all report on the recent past."""
        later = self._recent[-1]
        for earlier in reversed(self._recent):
            if earlier[0] <= time_s:
                if earlier is later:
                    break
                part = (time_s - earlier[0]) / (later[0] - earlier[0])
                return (
                    earlier[1] + part * (later[1] - earlier[1]),
                    earlier[2] + part * (later[2] - earlier[2]),
                    earlier[3] + part * (later[3] - earlier[3]),
                )
            later = earlier
        return later[1:]
