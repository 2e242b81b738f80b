"""`mazebot doctor`: examines the robot, and says how to mend what it finds."""

import json
import re
import sys
import textwrap
from collections.abc import Callable
from typing import Annotated, Any

import typer
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from mazebot.maze.outline import Outline
from mazebot_sim.errors import InputError
from mazebot_tools.advice.remedies import profile_lines, remedy
from mazebot_tools.diagnosis.doctor.chart import FAIL, PASS, SKIP, WARN
from mazebot_tools.link import Link, PortOption, RemoteError, connect

app = typer.Typer(add_completion=False)

FORMAT_VERSION = 1
INTERRUPTED = 130  # as a shell reports Ctrl-C
STYLES = {PASS: "green", SKIP: "dim", WARN: "bold yellow", FAIL: "bold red"}

BEGIN = """
from mazebot.board import make_hardware, read_setting
from mazebot.modes.doctor.patient import Patient

profile = read_setting("profile.json")
outline = read_setting("outline.json")
patient = Patient(make_hardware(profile), profile)
"""


class OnBoard:
    """Stands for the `Patient` on the board, whose arguments and results are all literals."""

    def __init__(self, link: Link) -> None:
        self._link = link

    def __getattr__(self, method: str) -> Callable[..., Any]:
        return lambda *arguments: self._link.eval(f"patient.{method}(*{arguments!r})")


@app.command()
def doctor(
    port: PortOption = None,
    yes: Annotated[
        bool, typer.Option("--yes", help="Ask nothing, and move the wheels without asking.")
    ] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print one JSON object, and nothing else.")
    ] = False,
) -> None:
    """Find wiring and sensor faults. Stand the robot in the middle of a cell that has a wall."""
    try:
        with connect(port) as link:
            report = make_report(*examine(link, attended=not yes))
    except KeyboardInterrupt:
        print("\nStopped. The motors are off.", file=sys.stderr)
        raise typer.Exit(INTERRUPTED) from None
    if as_json:
        print(json.dumps(report))
    else:
        show(report)
    raise typer.Exit(0 if report["ok"] else 1)


def examine(link: Link, attended: bool) -> tuple[list[dict], dict | None, dict]:
    """The doctor's chart, the last stop and the profile."""
    try:
        link.exec(BEGIN)
    except RemoteError as error:
        if error.last_line.startswith("ImportError"):
            raise InputError(
                "The firmware on the board is missing or old. Run `mazebot deploy` first."
            ) from None
        raise
    from mazebot_tools.diagnosis.doctor import visit  # SciPy is slow to load, and --help is not

    profile, outline = link.eval("(profile, outline)")
    patient: Any = OnBoard(link)
    chart = visit.examine(
        patient, profile, Outline.from_dict(outline), say, ask if attended else None
    )
    return chart.rows, chart.last_stop, profile


def ask(question: str) -> bool:
    try:
        return typer.confirm(question, default=None, err=True)
    except typer.Abort as abort:
        if isinstance(abort.__context__, KeyboardInterrupt):
            raise KeyboardInterrupt from None
        print(file=sys.stderr)
        raise InputError("Nobody answered. With --yes, the doctor asks nothing.") from None


def make_report(rows: list[dict], last_stop: dict | None, profile: dict) -> dict:
    checks = [
        {
            **{key: row.get(key) for key in ("part", "status", "fault", "side", "found")},
            "remedy": remedy(row, profile),
            "profile_lines": profile_lines(row),
            "settings": [
                {"setting": key, "value": value} for key, value in row.get("settings", ())
            ],
        }
        for row in rows
    ]
    return {
        "version": FORMAT_VERSION,
        "ok": all(check["status"] != FAIL for check in checks),
        "board": profile["name"],
        "faults": list(dict.fromkeys(check["fault"] for check in checks if check["fault"])),
        "checks": checks,
        "last_stop": last_stop,
    }


def show(report: dict) -> None:
    checks = report["checks"]
    console = Console(markup=False, emoji=False, highlight=False)
    table = Table("Part", "Result", "Found", box=box.SIMPLE_HEAD)
    for check in checks:
        result = Text(check["status"].upper(), STYLES[check["status"]])
        table.add_row(check["part"], result, _plain(check["found"]))
    console.print(table)

    def paragraph(text: str, indent: str = "") -> None:
        lines = textwrap.wrap(text, min(console.width, 100) - len(indent), break_on_hyphens=False)
        print(textwrap.indent("\n".join(lines), indent))

    for check in checks:
        if check["fault"]:
            heading = f"{check['status'].upper()} {check['part']}: {check['fault']}"
            console.print(heading, style=STYLES[check["status"]])
            paragraph(check["remedy"], "  ")
            for change in check["profile_lines"]:
                print(f"  Under [{change['table']}]:  {change['line']}")
            print()
    if any(check["profile_lines"] for check in checks):
        paragraph(
            "Change the wires or the profile, not both. For a profile to edit, run"
            " `mazebot boards NAME --copy mine.toml`; then `mazebot deploy --board mine.toml`."
        )
    if stop := report["last_stop"]:
        paragraph(_plain(f"The last run ended: {stop['outcome']}. {stop['reason'] or ''}"))
    print(_verdict([check["status"] for check in checks]))


def _verdict(statuses: list[str]) -> str:
    words = {FAIL: "failed", WARN: "with a warning", SKIP: "not tested", PASS: "passed"}
    counts = [f"{statuses.count(key)} {word}" for key, word in words.items() if key in statuses]
    ending = ". Mend what failed, and run `mazebot doctor` again." if FAIL in statuses else "."
    return "Checks: " + ", ".join(counts) + ending


def say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def _plain(text: str) -> str:
    """A stop's reason may quote a user's program, and a terminal would obey control characters."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)
