"""A run on the perfect grid, acted out in time, so that the replay can play it like any other."""

from dataclasses import replace
from math import pi

from mazebot.maze.compass import DX, DY
from mazebot.modes.walk.walk import Walk, WallInTheWay
from mazebot.storage import runlog
from mazebot_sim.grid import GridMouse
from mazebot_sim.mazes import Maze
from mazebot_tools.replay.log import Event, Layer, read_log
from mazebot_tools.replay.scene import Scene, scene_in_maze
from mazebot_tools.replay.track import Pose

MOVE_S, TURN_S, LOOK_S, DRAWING_S = 0.45, 0.3, 0.2, 0.3
BUMP = 0.2  # of a cell: from the middle to where the body meets the wall
MOST_LOOKS_SHOWN = 4000
LOG_BYTES = 1_500_000


class _Clock:
    """As much of one as a log needs. Its time passes only when the robot acts."""

    now_s = 0.0

    def ticks_ms(self) -> int:
        return round(self.now_s * 1000)

    def ticks_us(self) -> int:
        return 1000 * self.ticks_ms()

    def ticks_diff(self, later: int, earlier: int) -> int:
        return later - earlier


class ActedWalk(Walk):
    def __init__(self, maze: Maze) -> None:
        self._maze, self._cell_mm = maze, maze.outline.cell_mm
        self.clock = _Clock()
        body = {"diameter_mm": 0.56, "wheel_diameter_mm": 0.2, "track_mm": 0.44}
        body = {key: share * self._cell_mm for key, share in body.items()}
        profile = {"name": "perfect grid", "body": body, "range": []}
        profile["encoders"] = {"counts_per_turn": 0}
        log = runlog.RunLog(self.clock, maze.told, profile, "cells", LOG_BYTES)  # type: ignore[arg-type]
        log.phase(runlog.SEARCH)
        super().__init__(GridMouse(maze, log), log)
        self._log = log
        self._heading = (1 - self.mouse.facing) * pi / 2
        self._poses: list[Pose] = []
        self._contacts: list[tuple[float, float, float]] = []
        self._looks: list[Event] = []
        self._pose_after(0.0)

    def forward(self, cells: int) -> None:
        try:
            for _ in range(cells):
                super().forward(1)
                self.act_move()
        except WallInTheWay:
            self._pose_after(MOVE_S / 2, BUMP)
            self._contacts.append(self._poses[-1][:3])
            raise

    def turn(self, quarters: int) -> None:
        super().turn(quarters)
        self.act_turn(self.mouse.facing)

    def is_wall(self, side: int) -> bool:
        is_wall = super().is_wall(side)
        self.act_look(side, is_wall)
        return is_wall

    def act_move(self) -> None:
        self._pose_after(MOVE_S)

    def act_turn(self, way: int) -> None:
        quarters = (way - round(1 - self._heading / (pi / 2))) % 4
        for _ in range((0, 1, 2, 1)[quarters]):
            self._heading += pi / 2 if quarters == 3 else -pi / 2
            self._pose_after(TURN_S)

    def act_look(self, side: int, is_wall: bool) -> None:
        began_s = self.clock.now_s
        self._pose_after(LOOK_S)
        if len(self._looks) < MOST_LOOKS_SHOWN:
            beam = [self._point(side, 0.2), self._point(side, 0.47 if is_wall else 0.8)]
            colour, width_mm = "crimson" if is_wall else "mediumseagreen", self._cell_mm / 8
            self._looks.append(drawing(began_s, "look", beam, colour, width_mm))
            self._looks.append(drawing(began_s + 0.85 * LOOK_S, "look", [], colour, width_mm))

    def show_numbers(self, numbers: dict) -> None:
        super().show_numbers(numbers)
        self._pose_after(DRAWING_S)

    def scene(self, outcome: str = "stopped", reason: str | None = None) -> Scene:
        self._log.end(outcome, reason)
        log = read_log(self._log.to_bytes())
        log.events.extend(self._looks)
        log.events.sort(key=lambda event: event.time_s)
        # A mouse that seeks its goal counts cells in a frame of its own.
        east, north = (cells * self._cell_mm for cells in self._maze.own_cell((0, 0)))
        poses = [Pose(at_s, x + east, y + north, heading) for at_s, x, y, heading in self._poses]
        contacts = [(at_s, x + east, y + north) for at_s, x, y in self._contacts]
        scene = scene_in_maze(log, self._maze, poses, contacts)
        return replace(scene, believed=scene.track)

    def _pose_after(self, seconds: float, beyond: float = 0.0) -> None:
        self.clock.now_s = round(self.clock.now_s + seconds, 2)
        self._poses.append(Pose(self.clock.now_s, *self._point(0, beyond), self._heading))

    def _point(self, side: int, cells: float) -> tuple[float, float]:
        (x, y), way = self.mouse.cell, (self.mouse.facing + side) % 4
        return (x + 0.5 + cells * DX[way]) * self._cell_mm, (
            y + 0.5 + cells * DY[way]
        ) * self._cell_mm


class ActedSolver(ActedWalk):
    """A solver uses the mouse and not the walk, so the acting follows the mouse's own calls."""

    def __init__(self, maze: Maze) -> None:
        super().__init__(maze)
        mouse, move, is_open = self.mouse, self.mouse.move, self.mouse.is_open

        def acted_move(direction: int) -> None:
            if direction in range(4):
                self.act_turn(direction)
            move(direction)
            self.act_move()

        def acted_look(direction: int) -> bool:
            answer = is_open(direction)
            self.act_look(direction - mouse.facing, not answer)
            return answer

        vars(mouse).update(move=acted_move, is_open=acted_look)


def drawing(
    time_s: float, name: str, points_mm: list[tuple[float, float]], colour: str, width_mm: float
) -> Event:
    """A line on the replay, in place of the last of that name."""
    points = [(round(x), round(y)) for x, y in points_mm]
    layer = Layer(name=name, colour=colour, style="line", size_mm=width_mm, points_mm=points)
    return Event(time_s, runlog.DRAW, layer=layer)
