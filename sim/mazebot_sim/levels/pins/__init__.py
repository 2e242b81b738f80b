"""The pins level: the real drivers, on a stand-in `machine` with register-level chips."""

from mazebot_sim.levels.pins.board import Board

__all__ = ["Board"]
