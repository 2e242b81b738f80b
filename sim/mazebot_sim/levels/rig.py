"""The real firmware, set up on a simulated robot."""

from __future__ import annotations  # the pins level is imported only when it is used

from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from typing import TYPE_CHECKING

from mazebot.robot import Robot
from mazebot_sim.levels.flash import Flash
from mazebot_sim.levels.hal import SimulatedHardware
from mazebot_sim.world import World
from mazebot_sim.world.processor import Processor

if TYPE_CHECKING:
    from mazebot_sim.levels.pins import Board

LOG_BYTES = 2_000_000  # a PC has room for every sample


@contextmanager
def robot_in(
    world: World,
    level: str = "hal",
    stored: dict[str, bytes] | None = None,
    board: Board | None = None,
) -> Iterator[Robot]:
    """`stored` is the robot's flash, by file name. It is changed in place.

    `board` is one from `board_for`, for a caller that uses its pins too.
    """
    board = board or board_for(world, level)
    processor = board.core.processor if board else Processor(world)
    files = Flash(processor, stored)
    with (
        closing(board.hardware(files=files))
        if board
        else nullcontext(SimulatedHardware(processor, files)) as hardware,
        Robot(hardware, world.profile, world.maze.told) as robot,
    ):
        robot.log_bytes = LOG_BYTES
        vars(hardware.clock)["floats_are_free"] = processor.has_image  # a board finds out itself
        yield robot


def board_for(world: World, level: str) -> Board | None:
    """The stand-in for MicroPython's modules, which the HAL level does without."""
    if level == "hal":
        return None
    from mazebot_sim.levels.pins import Board

    return Board(Processor(world), world.profile)
