"""One run on the emulated Pico, recorded from outside, so the firmware is as deployed."""

from bisect import bisect
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import NamedTuple

from mazebot_sim.levels.chip.files import flash_with
from mazebot_sim.levels.chip.pico import Pico
from mazebot_sim.levels.chip.probe import Probe
from mazebot_sim.levels.image import library_files, settings_files, startup_files
from mazebot_sim.mazes import Maze
from mazebot_sim.profiles import load_profile
from mazebot_sim.running.calibration import calibrate_before
from mazebot_sim.world import World
from mazebot_sim.world.trail import Trail

SOLVERS = {"pico": "flood import flood_fill", "pico-mouse": "explore import explore"}
RACERS = {"pico-mouse"}
STEER = "control.drive.Drive.tick"
SENSE = "control.drive.Drive.sense"
CLAIM = "heap.claim"
PLAN = "racing.trips.Trips._plan"  # the planners themselves are unloaded, and lose their names
RATED_MHZ, DEFAULT_MHZ = 200, 125  # with our boot.py, and without
LONGEST_RUN_WALL_S = 7200

PROGRAM = """
import gc
from mazebot.board import open_robot
from mazebot.solvers.{solver} as solver

with open_robot() as robot:
    robot.time_limit_s = {limit_s} or robot.time_limit_s
    result = robot.solve(solver)
    print(result)
    if {races} and result.outcome == "goal":
        print(robot.fast_run(result.map))
    gc.collect()
"""


FAST_RUN = """
import gc
from mazebot.board import open_robot
from mazebot.maze.map import Map

with open_robot() as robot:
    robot.time_limit_s = {limit_s} or robot.time_limit_s
    print(robot.fast_run(Map.from_bytes(robot.outline, {walls!r})))
    gc.collect()
"""


class Tick(NamedTuple):
    start_s: float
    seconds: float
    steering_s: float  # the part before the sensors are read
    bus_s: float
    gap_s: float  # from its start to the next one's
    samples: int
    collected: bool


class Recording(NamedTuple):
    board: str
    printed: list[str]
    ticks: list[Tick]  # those that left the motors driving
    probe: Probe
    trail: Trail

    @property
    def outcomes(self) -> list[str]:
        return [line.split()[0] for line in self.printed]

    @property
    def planning_s(self) -> float:
        """How long it stood before the fast run, after any look round."""
        plan = self.probe.calls(PLAN)[0]
        moved_s = [tick.start_s for tick in self.ticks if tick.start_s < plan.end_s]
        return plan.end_s - max([plan.start_s, *moved_s])


@contextmanager
def deployed_pico(
    board: str,
    maze: Maze,
    seed: int,
    calibrated: bool = False,
    frozen: bool = False,
    mhz: int = RATED_MHZ,
) -> Iterator[Pico]:
    profile = load_profile(board)
    world = World(maze, profile, seed=seed)
    files = library_files("armv6m") | settings_files(profile, maze.outline)
    if mhz == RATED_MHZ:
        files["/boot.py"] = startup_files()["/boot.py"]
    if calibrated:
        stored = calibrate_before(world, "hal", "builtin").stored
        files |= {f"/robot/{name}": data for name, data in stored.items()}
    with Pico(world, profile, flash_with(files, frozen)) as pico:
        yield pico


def record_run(pico: Pico, limit_s: float | None, knows_map: bool = False) -> Recording:
    """A search, and then a racer's fast run. If it `knows_map`, only the fast run."""
    world, board = pico.world, pico.world.profile["name"]
    driven_s: list[float] = []
    pico.on_sync = lambda: driven_s.append(world.now_s) if any(world.duties) else None
    probe = Probe(pico)
    program = (FAST_RUN if knows_map else PROGRAM).format(
        solver=SOLVERS[board],
        limit_s=limit_s,
        races=board in RACERS,
        walls=world.maze.map.to_bytes(),
    )
    printed = pico.mpremote("exec", program, timeout_s=LONGEST_RUN_WALL_S).splitlines()
    probe.stop()
    ticks = list(_moving_ticks(probe, driven_s, pico.wiring.samples_s))
    with pico.paused:
        return Recording(board, printed, ticks, probe, world.trail)


def _moving_ticks(probe: Probe, driven_s: list[float], samples_s: list[float]) -> Iterator[Tick]:
    def count(moments_s: list[float], from_s: float, to_s: float) -> int:
        return bisect(moments_s, to_s) - bisect(moments_s, from_s)

    senses = probe.calls(SENSE)
    senses_s = [sense.start_s for sense in senses]
    collections_s = [each.start_s + each.seconds / 2 for each in probe.collections]
    for steer, following in pairwise(probe.calls(STEER)):
        start_s, next_s = steer.start_s, following.start_s
        if not count(driven_s, next_s - 0.0015, next_s):
            continue
        parts = [steer, *senses[bisect(senses_s, start_s) : bisect(senses_s, next_s)]]
        yield Tick(
            start_s,
            seconds=sum(part.seconds for part in parts),
            steering_s=steer.seconds,
            bus_s=sum(part.bus_seconds for part in parts),
            gap_s=next_s - start_s,
            samples=count(samples_s, start_s, next_s),
            collected=count(collections_s, start_s, parts[-1].end_s) > 0,
        )
