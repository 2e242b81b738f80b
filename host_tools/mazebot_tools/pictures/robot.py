"""A simulated run drawn over a plan: the true trail, contacts, and the robot with its beams."""

from collections.abc import Sequence
from math import cos, dist, radians, sin
from typing import Any, Protocol

from mazebot_sim.world.conditions import Conditions
from mazebot_sim.world.layout import lay_out
from mazebot_sim.world.ranging import optics_of
from mazebot_sim.world.scenery import Scenery
from mazebot_sim.world.shape import Shape
from mazebot_sim.world.trail import Pose
from mazebot_tools.pictures import palette
from mazebot_tools.pictures.canvas import Point
from mazebot_tools.pictures.plan import Plan

_BEAM_RAYS = 25
_BEAM_LAYERS_MM = range(75, 255, 15)  # faint layers, each a little longer, make the beam fade
_GHOST_SPACING_CELLS = 1.8


class Trail(Protocol):
    @property
    def poses(self) -> Sequence[Pose]: ...
    @property
    def contact_points(self) -> Sequence[tuple[float, float, float]]: ...  # time_s, x_mm, y_mm


class RunPainter:
    def __init__(self, plan: Plan) -> None:
        self._plan, self._canvas = plan, plan.canvas
        self._cell_mm = plan.maze.outline.cell_mm
        self._px_per_mm = plan.cell_px / self._cell_mm
        self._line_px = min(4, max(1, plan.cell_px / 16))

    def trail(self, poses: Sequence[Pose], colour: str) -> None:
        points: list[Point] = []
        for pose in poses:
            point = self._at(pose)
            if not points or dist(point, points[-1]) >= 2 or pose is poses[-1]:
                points.append(point)
        self._canvas.line(points, self._line_px, colour)

    def contacts(self, points: Sequence[tuple[float, float, float]]) -> None:
        radius = max(5, 2.2 * self._line_px)
        for _, x_mm, y_mm in points:
            x, y = self._plan.at(x_mm / self._cell_mm, y_mm / self._cell_mm)
            self._canvas.disc((x, y), radius, palette.TROUBLE)
            for slope in (0.4 * radius, -0.4 * radius):
                ends = [(x - abs(slope), y - slope), (x + abs(slope), y + slope)]
                self._canvas.line(ends, radius / 4, palette.PAPER)

    def robots(self, poses: Sequence[Pose], profile: dict[str, Any]) -> None:
        """The robot where it ended and, if there is room, faintly at places along the way."""
        maze = self._plan.maze
        scenery = Scenery(list(lay_out(maze, Conditions())), self._cell_mm)
        ghosts = self._ghosts(poses) if self._plan.cell_px >= 60 else []
        for pose in [*ghosts, poses[-1]]:
            for mount in profile["range"]:
                self._beam(pose, mount, scenery)
        for pose in ghosts:
            self._body(pose, profile, palette.GHOST, palette.FAINT_INK)
        self._body(poses[-1], profile, palette.TRAIL, palette.INK)

    def _ghosts(self, poses: Sequence[Pose]) -> list[Pose]:
        """Poses well apart: the first, then the stillest, which are its looks at the walls."""

        def motion(index: int) -> float:
            before, after = poses[index - 1], poses[index + 1]
            noses = _ahead(before, self._cell_mm, 0), _ahead(after, self._cell_mm, 0)
            return dist(*noses) / (after[0] - before[0])

        chosen = [poses[-1]]
        for index in [0, *sorted(range(1, len(poses) - 1), key=motion)]:
            nearest = min(dist(poses[index][1:3], other[1:3]) for other in chosen)
            if nearest > _GHOST_SPACING_CELLS * self._cell_mm:
                chosen.append(poses[index])
        return chosen[1:]

    def _beam(self, pose: Pose, mount: dict[str, Any], scenery: Scenery) -> None:
        x, y = _ahead(pose, mount["forward_mm"], mount["left_mm"])
        field = optics_of(mount).field_of_view_deg
        rays = []
        for ray in range(_BEAM_RAYS):
            angle = pose[3] + radians(mount["angle_deg"] + field * (ray / (_BEAM_RAYS - 1) - 0.5))
            rays.append(((0, x, y, angle), scenery.cast(x, y, angle, _BEAM_LAYERS_MM[-1])[0]))
        for reach_mm in _BEAM_LAYERS_MM:
            ends = [self._at(ray, min(length, reach_mm)) for ray, length in rays]
            self._canvas.polygon([self._at(rays[0][0]), *ends], palette.BEAM, 0.05)

    def _body(self, pose: Pose, profile: dict[str, Any], colour: str, tyres: str) -> None:
        body, canvas = profile["body"], self._canvas
        shape = Shape(body)
        if shape.round:
            canvas.disc(self._at(pose), shape.radius_mm * self._px_per_mm, colour)
        else:
            canvas.polygon([self._at(pose, *corner) for corner in shape.outline], colour)
        half_wheel, half_tyre = body["wheel_diameter_mm"] / 2, max(4, body["wheel_diameter_mm"] / 8)
        half_base = (body.get("wheelbase_mm") or 0) / 2
        for axle in sorted({half_base, -half_base}):
            for side in (body["track_mm"] / 2, -body["track_mm"] / 2):
                signs = ((1, 1), (1, -1), (-1, -1), (-1, 1))
                corners = [(axle + a * half_wheel, side + b * half_tyre) for a, b in signs]
                canvas.polygon([self._at(pose, *corner) for corner in corners], tyres)
        middle, size = (shape.front_mm - shape.rear_mm) / 2, shape.half_width_mm
        arrow = ((0.5, 0), (-0.35, 0.38), (-0.12, 0), (-0.35, -0.38))
        canvas.polygon(
            [self._at(pose, middle + a * size, b * size) for a, b in arrow], palette.PAPER
        )
        for mount in profile["range"]:
            centre = self._at(pose, mount["forward_mm"], mount["left_mm"])
            canvas.disc(centre, 5 * self._px_per_mm, palette.BEAM)

    def _at(self, pose: Pose, forward_mm: float = 0, left_mm: float = 0) -> Point:
        x_mm, y_mm = _ahead(pose, forward_mm, left_mm)
        return self._plan.at(x_mm / self._cell_mm, y_mm / self._cell_mm)


def _ahead(pose: Pose, forward_mm: float, left_mm: float) -> Point:
    _, x, y, heading = pose
    return (
        x + forward_mm * cos(heading) - left_mm * sin(heading),
        y + forward_mm * sin(heading) + left_mm * cos(heading),
    )
