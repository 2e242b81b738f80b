"""The flags that `sim` and `compare` share."""

from typing import Annotated, Literal

import typer

from mazebot_sim.world.faults import FAULTS
from mazebot_sim.world.recipes import WORLDS

World = Annotated[
    str,
    typer.Option(
        "--world", metavar="NAME|FILE", help=f"How imperfect: {', '.join(WORLDS)}, or a TOML file."
    ),
]
Level = Annotated[
    Literal["hal", "pins", "micropython"], typer.Option(help="How much of the real stack runs.")
]
Engine = Annotated[Literal["builtin", "mujoco"], typer.Option(help="The physics.")]
Faults = Annotated[
    list[str] | None,
    typer.Option("--fault", metavar="NAME", help=f"Repeatable: {', '.join(FAULTS)}."),
]
NoCorrection = Annotated[bool, typer.Option("--no-correction", help="Odometry alone.")]
Calibrate = Annotated[bool, typer.Option("--calibrate", help="Calibrate this robot first.")]
FastRun = Annotated[bool, typer.Option("--fast-run", help="After the search, return and race.")]
Parts = Annotated[
    str | None,
    typer.Option(metavar="FILE.py", help="Stand-ins for your own parts, such as a buzzer."),
]
