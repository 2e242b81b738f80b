"""`mazebot boards`: lists the profiles, or checks one and prints its wiring."""

import os
import re
from collections import Counter
from pathlib import Path
from typing import Annotated

import tomlkit
import typer
from rich import box
from rich.console import Console
from rich.table import Table

from mazebot_sim.errors import InputError
from mazebot_sim.profiles import built_in_names, load_profile, profile_path
from mazebot_sim.profiles.notes import stand_ins, wiring_notes
from mazebot_sim.profiles.processors import PROCESSORS
from mazebot_sim.profiles.wiring import COLUMNS, wiring_markdown, wiring_rows
from mazebot_tools.interview.questions import interview
from mazebot_tools.options.outputs import PROFILE, check_name

app = typer.Typer(add_completion=False)

PAGE_HEAD = """\
# Wiring

Pins are GPIO numbers, not places on the header. `mazebot boards FILE` prints the same table for
a profile of your own.
"""


@app.command()
def boards(
    board: Annotated[
        str | None, typer.Argument(metavar="[NAME or FILE]", help="The profile to check, or `new`.")
    ] = None,
    file: Annotated[Path | None, typer.Argument(help="With `new`: where to write it.")] = None,
    copy: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a copy of the profile, to edit.")
    ] = None,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print it as Markdown.")] = False,
) -> None:
    """List the robot profiles, or check one and print its wiring table.

    `mazebot boards new [FILE]` asks about your robot, and writes its profile.
    """
    console = Console(markup=False, emoji=False, highlight=False)
    if board == "new":
        board, file, copy = str(_write_new(file or copy)), None, None
    if file:
        raise InputError("Give one profile at a time.")
    if copy:
        if board is None:
            raise InputError(f"Say which profile to copy: mazebot boards pico --copy {copy}")
        _write_copy(board, copy)
        print(f"Wrote {copy}. Edit it, check it with `mazebot boards`, and use it with --board.")
    elif markdown:
        print(_page() if board is None else _section(load_profile(board)), end="")
    elif board is None:
        rows = [(name, load_profile(name)["about"]) for name in built_in_names()]
        console.print(_table(("Profile", "Robot"), rows))
        console.print("`mazebot boards NAME` prints its wiring, and --copy FILE a copy to edit.")
        console.print("`mazebot boards new` asks about your own robot, and writes its profile.")
    else:
        profile = load_profile(board)
        console.print(": ".join(filter(None, (profile["name"], profile["about"]))))
        console.print(f"Parts: {_parts(profile)}.")
        console.print(_table(COLUMNS, wiring_rows(profile)))
        for note in wiring_notes(profile) + stand_ins(profile):
            console.print(note)
        console.print("No fault found in this profile.")


def _write_copy(board: str, target: Path) -> None:
    load_profile(board)
    document = tomlkit.parse(profile_path(board).read_text("utf-8-sig"))
    document["name"] = target.stem[:60]
    _write(document, target)


def _write_new(target: Path | None) -> Path:
    try:
        typer.echo("Press Enter to take the answer in brackets. You can edit the file afterwards.")
        target = target or Path(typer.prompt("Which file shall it go in?", "robot.toml").strip())
        check_name(target, PROFILE)
        if os.path.lexists(target):
            raise InputError(f"{target} exists already. Choose another name.")
        document = interview(target.stem[:60])
    except typer.Abort:
        raise InputError("The questions were not all answered, so nothing was written.") from None
    _write(document, target)  # before it is checked, so that one bad answer does not lose the rest
    typer.echo(f"Wrote {target}. Try it with `mazebot sim mat --board FILE`.")
    return target


def _write(document: tomlkit.TOMLDocument, target: Path) -> None:
    try:
        with target.open("x", encoding="utf-8") as file:
            tomlkit.dump(document, file)
    except FileExistsError:
        raise InputError(f"{target} exists already. Choose another name.") from None
    except OSError as error:
        raise InputError(f"{target} cannot be written: {error.strerror}.") from None


def _table(columns: tuple[str, ...], rows: list) -> Table:
    table = Table(box=box.SIMPLE_HEAD)
    for column in columns:
        table.add_column(column, overflow="fold")
    for row in rows:
        table.add_row(*row)
    return table


def _page() -> str:
    """A profile that differs from an earlier one only in its board and LED shares its section."""
    sections: dict[str, str] = {}
    for profile in map(load_profile, built_in_names()):
        wiring = wiring_markdown(profile | {"led": None})
        if wiring in sections:
            led = f", with the LED on pin `{profile['led']['pin']}`" if profile["led"] else ""
            sections[wiring] += f"- `{profile['name']}` is wired the same way{led}.\n"
        else:
            sections[wiring] = _section(profile)
    return "\n".join([PAGE_HEAD, *sections.values()])


def _section(profile: dict) -> str:
    name, about = (re.sub(r"[\\`*_<>\[\]&]", r"\\\g<0>", profile[key]) for key in ("name", "about"))
    notes = "".join(f"- {note}\n" for note in wiring_notes(profile))
    intro = f"{about}\n\n" if about else ""
    return f"## {name}\n\n{intro}Parts: {_parts(profile)}.\n\n{wiring_markdown(profile)}\n{notes}"


def _parts(profile: dict) -> str:
    sensors = [*profile["range"], *filter(None, [profile["gyro"]])]
    chips = Counter(part["chip"].upper() for part in sensors)
    body = profile["body"]
    count, kind = ("four", "mecanum wheel") if body["wheelbase_mm"] else ("two", "wheel")
    return ", ".join(
        [
            PROCESSORS[profile["chip"]].title,
            profile["motors"]["driver"].upper(),
            f"{count} gear motors with encoders ({profile['encoders']['counts_per_turn']:g} counts"
            f" a turn of a {body['wheel_diameter_mm']:g} mm {kind})",
            *(chip if count == 1 else f"{count} x {chip}" for chip, count in chips.items()),
        ]
    )
