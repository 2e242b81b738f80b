"""Run logs with known contents, and a folder of files whose power can fail."""

import errno
from math import atan2
from types import SimpleNamespace

from mazebot.maze.compass import DX, DY, neighbour
from mazebot.maze.map import OPEN, WALL
from mazebot.solve import solve
from mazebot.storage.runlog import BOARD_BYTES, SEARCH, RunLog
from mazebot_sim.grid import GridMouse
from mazebot_sim.mazes import load_maze
from mazebot_sim.profiles import load_profile
from mazebot_sim.running.solvers import load_solver


class PowerCut(BaseException):
    pass


class Files:
    """As harsh as FAT: opening empties a file, and every byte and change is a step of its own."""

    def __init__(self, contents=(), cut_after=None, room=None):
        self.contents = dict(contents)
        self.cut_after = cut_after
        self.room = room

    def names(self):
        return sorted(self.contents)

    def read(self, name):
        return self.contents.get(name)

    def write(self, name, chunks):
        self._step()
        self.contents[name] = b""
        for byte in b"".join(chunks):
            self._step()
            if self.room is not None and sum(map(len, self.contents.values())) >= self.room:
                raise OSError(errno.ENOSPC, "No space left on device")
            self.contents[name] += bytes([byte])

    def rename(self, old, new):
        self._step()
        self.contents[new] = self.contents[old]
        self.remove(old)

    def remove(self, name):
        self._step()
        del self.contents[name]

    def _step(self):
        if self.cut_after is not None:
            if self.cut_after == 0:
                raise PowerCut
            self.cut_after -= 1


class Clock:
    """Its ticks wrap a second after it starts."""

    def __init__(self):
        self.ms = 0

    def ticks_ms(self):
        return (self.ms - 1000) % 2**30

    def ticks_us(self):
        return (self.ms - 1000) * 1000 % 2**30

    def ticks_diff(self, later, earlier):
        return (later - earlier + 2**29) % 2**30 - 2**29


def new_log(maze="mat", board="pico", solver="flood", size=BOARD_BYTES):
    clock = Clock()
    maze = load_maze(maze) if isinstance(maze, str) else maze
    return RunLog(clock, maze.outline, load_profile(board), solver, size), clock


class Puppet(GridMouse):
    """Slides from cell to cell in 0.4 s each, and believes itself 3 mm east and 4 north of that."""

    def __init__(self, maze, log, clock, sensors):
        super().__init__(maze, log)
        self.log, self.clock, self.sensors = log, clock, sensors
        self.poses = []
        self._decided = set()
        self._slide(self.facing, 0)

    def _sense(self, direction):
        is_open = super()._sense(direction)
        wall = frozenset([self.cell, neighbour(self.cell, direction)])
        if wall not in self._decided:
            self._decided.add(wall)
            self.log.sensed(self.cell, direction, OPEN if is_open else WALL)
        return is_open

    def move(self, direction):
        super().move(direction)
        for tick in range(1, 11):
            self.clock.ms += 40
            self._slide(direction, tick / 10 - 1)

    def _slide(self, direction, cells):
        x = (self.cell[0] + 0.5 + DX[direction] * cells) * self.outline.cell_mm
        y = (self.cell[1] + 0.5 + DY[direction] * cells) * self.outline.cell_mm
        heading = atan2(DY[direction], DX[direction])
        self.poses.append((self.clock.ms / 1000, x, y, heading))
        if self.log.due():
            self.log.sample(x + 3, y + 4, heading, 500, [120] * self.sensors, 0.5, -0.25)


def puppet_run(maze="mat", solver="flood", board="pico", size=5 * BOARD_BYTES, before=None):
    """A stand-in for a simulated run, whose world began 5 s before its log."""
    maze = load_maze(maze) if isinstance(maze, str) else maze
    log, clock = new_log(maze, board, solver, size)
    log.phase(SEARCH)
    if before:
        before(log)
    mouse = Puppet(maze, log, clock, len(load_profile(board)["range"]))
    result = solve(load_solver(solver, maze), mouse)
    log.end(result.outcome, result.reason)
    poses = [(time_s + 5, *pose) for time_s, *pose in mouse.poses]
    return SimpleNamespace(
        maze=maze,
        log=log.to_bytes(),
        log_began_s=5,
        trail=SimpleNamespace(poses=poses, contact_points=[], tyres=None),
        seed=0,
        fast_time_s=None,
        gate_time_s=None,
        outcome=result.outcome,
        reason=result.reason,
        result=result,
    )
