"""`mazebot image`: MicroPython with the firmware frozen in."""

from pathlib import Path
from typing import Annotated

import typer

from mazebot_sim.levels.chip import uf2
from mazebot_sim.levels.chip.building import build
from mazebot_sim.mazes.files import write_whole
from mazebot_sim.profiles import load_profile
from mazebot_sim.profiles.processors import PROCESSORS
from mazebot_tools.options.force import Force
from mazebot_tools.options.outputs import Kind, check_output

app = typer.Typer(add_completion=False)

IMAGE = Kind("a UF2 image", (".uf2",), lambda data: data.startswith(uf2.MAGIC))


@app.command()
def image(
    board: Annotated[str, typer.Option(help="A profile's name or file.")] = "pico",
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE.uf2", help="Default: mazebot-CHIP.uf2."),
    ] = None,
    micropython: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER", help="A checkout of MicroPython. Default: Debian's sources."
        ),
    ] = None,
    force: Force = False,
) -> None:
    """Build MicroPython with the firmware in it, which is faster and leaves the heap free."""
    chip = load_profile(board)["chip"]
    output = output or Path(f"mazebot-{chip}.uf2")
    check_output(output, IMAGE, [board], force)
    write_whole(output, build(PROCESSORS[chip], micropython).read_bytes())
    print(f"Wrote {output}, for the {PROCESSORS[chip].title}. Next: mazebot flash {output}")
