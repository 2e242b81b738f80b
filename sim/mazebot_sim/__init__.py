"""A simulated robot and its world, behind the same HAL as the real drivers.

The names in `__all__` are the public API. Every submodule is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mazebot_sim.errors import InputError
    from mazebot_sim.mazes import Maze, generate, load_maze, parse_maze
    from mazebot_sim.profiles import load_profile
    from mazebot_sim.running.run import Run
    from mazebot_sim.running.simulation import simulate
    from mazebot_sim.stand_ins.base import I2cPart, PinPart
    from mazebot_sim.stand_ins.bumper import Bumper
    from mazebot_sim.stand_ins.buzzer import Buzzer
    from mazebot_sim.stand_ins.oled import Oled

__all__ = [
    "Bumper",
    "Buzzer",
    "I2cPart",
    "InputError",
    "Maze",
    "Oled",
    "PinPart",
    "Run",
    "generate",
    "load_maze",
    "load_profile",
    "parse_maze",
    "simulate",
]

_HOMES = {
    "Bumper": "stand_ins.bumper",
    "Buzzer": "stand_ins.buzzer",
    "I2cPart": "stand_ins.base",
    "Oled": "stand_ins.oled",
    "PinPart": "stand_ins.base",
    "InputError": "errors",
    "load_profile": "profiles",
    "Run": "running.run",
    "simulate": "running.simulation",
}


def __getattr__(name: str) -> Any:
    """Import on first use: pytest loads this package in every project where it is installed."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'mazes')}"), name)
