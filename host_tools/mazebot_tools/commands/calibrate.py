"""`mazebot calibrate`: the robot measures itself in a dead end."""

import json
from pathlib import Path
from typing import Annotated

import typer
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from mazebot.maze.outline import Outline
from mazebot.modes.calibration.report import MISMATCH, RANGE_OFFSETS, RANGE_SCALES, Report
from mazebot.storage.store import Store
from mazebot_sim.errors import InputError
from mazebot_tools.advice.calibrated_profile import CalibratedProfile
from mazebot_tools.link import BoardFiles, Link, PortOption, RemoteError, connect

app = typer.Typer(add_completion=False)

INTERRUPTED = 130  # as a shell reports Ctrl-C
NUMBERS = ("value", "sigma", "nominal")
RESULT = "result: "
PROGRAM = f"""
import json, sys
from mazebot.board import open_robot
with open_robot() as robot:
    result = robot.calibrate().to_dict()
print({RESULT!r}, end="")
json.dump(result, sys.stdout)
"""

# By the end of a figure's name: what to call it, and its unit.
WORDS = {
    "wheel_mm": ("wheel diameter", "mm"),
    MISMATCH: ("right wheel larger by", "%"),
    "track_mm": ("track", "mm"),
    "mm_s_per_volt": ("motor gain", "mm/s per V"),
    "forward_volts": ("motor offset, forwards", "V"),
    "backward_volts": ("motor offset, backwards", "V"),
    "spin_lag_s": ("motor lag, in a spin", "s"),
    "lag_s": ("motor lag", "s"),
    "gyro_scale": ("gyro scale", ""),
    RANGE_OFFSETS: ("range sensor reads long by", "mm"),
    "grip_mm_s2": ("grip", "mm/s²"),
    "reach_mm": ("front sensor has seen as far as", "mm"),
    RANGE_SCALES: ("wall sensor's scale", ""),
}


@app.command()
def calibrate(
    port: PortOption = None,
    yes: Annotated[bool, typer.Option("--yes", help="Start without asking.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="The result as one JSON object.")] = False,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the result into this profile.")
    ] = None,
    board: Annotated[
        str | None,
        typer.Option(
            metavar="NAME|FILE",
            help="The profile to copy, if --save names a new file. Default: the robot's.",
            show_default=False,
        ),
    ] = None,
    stored: Annotated[
        bool, typer.Option("--stored", help="Do not move: take the result that the robot has.")
    ] = False,
    clear: Annotated[
        bool, typer.Option("--clear", help="Make the robot forget its result.")
    ] = False,
) -> None:
    """Measure the robot's wheels, motors and sensors in a dead end, and store the result on it.

    Exits with 1 if the robot gives up.
    """
    if clear and (save or stored or as_json):
        raise InputError("--clear goes with --port alone.")
    if board and not save:
        raise InputError("--board says which profile --save copies. Give --save FILE too.")
    with connect(port) as link:
        files = BoardFiles(link)
        store = Store(files, _say)
        if clear:
            if not store.clear_calibration():
                raise typer.Exit(1)
            print("The robot has forgotten its calibration, and goes by its profile.")
            return
        deployed, outline = _setting(files, "profile.json"), _setting(files, "outline.json")
        profile = save and CalibratedProfile(save, board, deployed)  # refused before it moves
        report = _recall(store) if stored else _measure(link, Outline.from_dict(outline), yes)

    for figure in report.figures:  # the board's floats are single, so 0.15 may come as 0.1499999
        figure |= {field: float(f"{figure[field]:.5g}") for field in NUMBERS}
    if as_json:
        print(json.dumps(report.to_dict()))
    elif report.ok:
        _print_table(report)
    else:
        print(report)
    if not report.ok:
        raise typer.Exit(1)
    if profile:
        profile.write(report)
        _say(f"Wrote {save}. To simulate this robot: mazebot sim mat --board {save}")


def _setting(files: BoardFiles, name: str) -> dict:
    try:
        return json.loads(files.read(name) or b"")
    except ValueError:
        raise InputError(
            f"The board's {name} is missing or damaged. Run `mazebot deploy`."
        ) from None


def _recall(store: Store) -> Report:
    report = Report.from_stored(store.calibration() or {})
    if not report.figures:
        report.reason = "The robot holds no calibration. Run `mazebot calibrate` without --stored."
    return report


def _measure(link: Link, outline: Outline, yes: bool) -> Report:
    _ask(outline, yes)
    pending = ""

    def echo(text: str) -> None:
        nonlocal pending
        *lines, pending = (pending + text).split("\n")
        for line in lines:  # the result comes last, and its line never ends
            _say(line)

    report = Report()
    try:
        result = json.loads(link.exec(PROGRAM, echo).rpartition(RESULT)[2])
    except RemoteError as error:
        if "no module named 'mazebot" in error.last_line:
            raise InputError("The board lacks the firmware. Run `mazebot deploy`.") from None
        report.reason = f"{error}."
    except KeyboardInterrupt:
        link.stop()
        _say("Stopped. The motors are off.")
        raise typer.Exit(INTERRUPTED) from None
    else:
        report.reason, report.seconds = result["reason"], result["seconds"]
        report.figures = result["figures"]
    return report


def _ask(outline: Outline, yes: bool) -> None:
    _say(
        "Put the robot in the middle of the last cell of a dead end, facing out. The dead end must"
        f" be two cells deep or more, and {outline.cell_mm - outline.wall_mm:g} mm between its"
        " walls (on the maze `mat`: cell 2,4, facing west).\n"
        "It will spin on the spot, and drive one cell out and back many times, for about 90"
        " seconds. Hold the cable slack above it. Its button or Ctrl-C stops it."
    )
    if yes:
        return
    try:
        ready = typer.confirm("Is it in place?", err=True)
    except typer.Abort as abort:
        if isinstance(abort.__context__, KeyboardInterrupt):
            raise
        raise InputError("There is nobody to ask. Give --yes to start without asking.") from None
    if not ready:
        _say("Nothing was moved.")
        raise typer.Exit(1)


def _print_table(report: Report) -> None:
    table = Table("", box=box.SIMPLE_HEAD, pad_edge=False)
    for heading in ("Measured", "Give or take", "Presumed"):
        table.add_column(heading, justify="right")
    table.add_column("")
    for figure in report.figures:
        key, _, sensor = figure["name"].partition(".")
        ending = next(ending for ending in WORDS if key.endswith(ending))
        words, unit = WORDS[ending]
        owner = sensor or key.removesuffix(ending).rstrip("_")
        numbers = (f"{figure[field]:g}" for field in NUMBERS)
        table.add_row(Text(f"{owner} {words}".strip()), *numbers, unit)
    Console(highlight=False).print(table)
    print("Give or take is one standard deviation: the truth is within two, 19 times in 20.")
    print(f"It took {report.seconds:.0f} s. The result is stored on the robot.")


def _say(line: str) -> None:
    typer.echo(line, err=True)
