"""`mazebot virtual`: a simulated robot that mpremote can talk to."""

import json
import signal
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Annotated

import typer

from mazebot_sim.errors import InputError
from mazebot_sim.levels.virtual.finder import find_micropython
from mazebot_sim.profiles import check_fit, load_profile
from mazebot_sim.profiles.notes import tell_of_stand_ins
from mazebot_sim.profiles.processors import PROCESSORS
from mazebot_sim.world import World
from mazebot_tools.options import simulation
from mazebot_tools.options.force import Force
from mazebot_tools.options.marks import Marks, with_marks
from mazebot_tools.options.outputs import REPORT, check_output
from mazebot_tools.options.simulation import Parts

app = typer.Typer(add_completion=False)


@app.command()
@with_marks
def virtual(
    maze: Annotated[str, typer.Argument(help="A maze file, or a built-in name.")] = "mat",
    listen: Annotated[
        str, typer.Option(help="A loopback address. Port 0 takes any that is free.")
    ] = "127.0.0.1:2217",
    board: Annotated[str, typer.Option(help="A profile's name or file.")] = "pico",
    world: simulation.World = "typical",
    seed: Annotated[int, typer.Option(help="Draws the robot's errors.")] = 0,
    fault: Annotated[list[str] | None, typer.Option(help="Inject a fault. Repeatable.")] = None,
    report: Annotated[
        Path | None, typer.Option(help="Append each run's true path and contacts, as JSON lines.")
    ] = None,
    heap_kb: Annotated[
        int | None,
        typer.Option(min=16, max=9000, help="Its free heap. Default: that of the profile's chip."),
    ] = None,
    parts: Parts = None,
    force: Force = False,
    *,
    marks: Marks,
) -> None:
    """Be a robot on a loopback port, to rehearse without hardware."""
    check_output(report, REPORT, [maze, board, world], force)
    profile, walls = load_profile(board), marks.load(maze)
    find_micropython()  # first, since on Windows the import below would fail
    from mazebot_sim.levels.virtual.robot import CONTROLS, VirtualRobot

    check_fit(profile, walls.outline, board)
    tell_of_stand_ins(profile)
    simulated = World(walls, profile, world, seed, fault or (), parts=parts)

    with ExitStack() as opened:
        try:
            lines = report and opened.enter_context(report.open("a", encoding="utf-8"))
        except OSError as error:
            raise InputError(f"Cannot write to {report}: {error.strerror}.") from None

        def record(run: dict) -> None:
            if lines:
                print(json.dumps(run), file=lines, flush=True)
            x, y = run["path"][-1]
            if run["moves"] or run["contacts"]:  # the doctor makes dozens of runs within one cell
                say(f"run: moves {run['moves']}, contacts {run['contacts']}, now in ({x}, {y})")

        chip = PROCESSORS[profile["chip"]]
        robot = VirtualRobot(simulated, listen, record, say, chip.flash_kb, heap_kb or chip.heap_kb)
        if sys.stdin:
            robot.obey(sys.stdin.fileno())
        signal.signal(signal.SIGTTIN, signal.SIG_IGN)  # or `&` in a shell would suspend us
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        say(f"listening on {robot.port.url}")
        say(f"For `mpremote repl`, which needs a device, use {robot.port.device}")
        say("Type " + "; ".join(f"{name} to {what}" for name, what in CONTROLS.items()) + ".")
        with suppress(KeyboardInterrupt):
            robot.serve()


def say(line: str) -> None:
    with suppress(BrokenPipeError):  # a script may read the first line and no more
        print(line, flush=True)
