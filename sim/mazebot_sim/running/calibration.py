"""A simulated robot calibrates itself, in the dead end that its owner would choose."""

import sys
from contextlib import redirect_stdout
from dataclasses import dataclass

from mazebot.hal import wheel_names
from mazebot.maze.compass import WEST
from mazebot.modes.calibration.report import MISMATCH, RANGE_OFFSETS, Report, mismatch_percent
from mazebot_sim.levels.rig import robot_in
from mazebot_sim.mazes import Maze, load_maze, parse_maze
from mazebot_sim.running.run import Run
from mazebot_sim.world import World
from mazebot_sim.world.faults import ACCIDENTS, FAULTS

MAT_DEAD_END = (2, 4)
THIN_DEAD_END = """
o---o---o---o
| S       G |
o---o---o---o
"""


@dataclass
class Calibration:
    report: Report
    stored: dict[str, bytes]  # the robot's flash afterwards
    world: World

    def add_to(self, run: Run) -> Run:
        """A wall touched while calibrating counts against the run."""
        trail = self.world.trail
        run.calibration = self.report.to_dict() | {"contacts": trail.contacts}
        run.contacts += trail.contacts
        run.min_clearance_mm = min(run.min_clearance_mm, round(trail.min_clearance_mm, 1))
        return run


def dead_end(blocks: bool, cell_mm: float | None = None, wall_mm: float | None = None) -> Maze:
    """A maze that starts in a dead end of that kind, facing out."""
    if blocks:
        return load_maze("mat", start=MAT_DEAD_END, facing=WEST, cell_mm=cell_mm)
    return parse_maze(THIN_DEAD_END, cell_mm=cell_mm, wall_mm=wall_mm)


def calibrate_in(world: World, level: str = "hal") -> Calibration:
    """Calibrate the robot where it stands."""
    stored: dict[str, bytes] = {}
    with redirect_stdout(sys.stderr), robot_in(world, level, stored) as robot:
        return Calibration(robot.calibrate(lambda progress: None), stored, world)


def calibrate_before(world: World, level: str, engine: str) -> Calibration:
    """Calibrate the robot of that world, which the same seed builds again in a dead end."""
    faults = [name for name in FAULTS if name in world.faults and name not in ACCIDENTS]
    outline = world.maze.outline
    maze = dead_end(outline.blocks, outline.cell_mm, outline.wall_mm)
    setup = world.recipe.setup.model_copy(update={"start": None, "facing": None, "faults": ()})
    there = World(
        maze, world.profile, world.recipe._replace(setup=setup), world.seed, faults, engine
    )
    return calibrate_in(there, "hal" if level == "hal" else "pins")


def errors_in(figures: list[dict], world: World) -> dict[str, tuple[float, float]]:
    """By name: how far each figure is from the robot as built, and the sigma that it was given."""
    build, wheel_mm = world.build, world.build.wheel_mm
    truth = {"track_mm": build.track_mm, "lag_s": build.lag_s, "gyro_scale": build.gyro_scale}
    truth[MISMATCH] = mismatch_percent([sum(wheel_mm[0::2]), sum(wheel_mm[1::2])])
    truth["sideways_share"] = sum(build.sideways_shares) / 2
    for side, name in enumerate(wheel_names(world.profile)):
        truth[f"{name}_wheel_mm"] = wheel_mm[side]
        truth[f"{name}_mm_s_per_volt"] = build.rad_s_per_volt[side] * wheel_mm[side] / 2
        truth[f"{name}_forward_volts"] = build.forward_volts[side]
        truth[f"{name}_backward_volts"] = build.backward_volts[side]
    for mount, mm in zip(world.profile["range"], build.range_offsets_mm, strict=True):
        truth[f"{RANGE_OFFSETS}.{mount['name']}"] = mm
    # The grip and the reach are only what the robot has been shown to have at the least.
    known = [each for each in figures if each["name"] in truth]
    return {each["name"]: (each["value"] - truth[each["name"]], each["sigma"]) for each in known}
