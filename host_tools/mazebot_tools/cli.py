"""The `mazebot` command: finds the subcommand, and turns bad input into one message."""

import io
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from mazebot_sim.errors import InputError
from mazebot_tools.options.repeats import refuse_repeats

# Each is a module of `commands` with a Typer `app`, imported only when it is wanted.
COMMANDS = (
    "sim",
    "solve",
    "compare",
    "maze",
    "boards",
    "image",
    "flash",
    "deploy",
    "run",
    "stop",
    "doctor",
    "calibrate",
    "logs",
    "replay",
    "explain",
    "virtual",
    "mms",
    "web",
    "mark",
    "bench",
)


class LazyCommands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        """From the first line of each module, since to import them all takes a second."""
        folder = Path(__file__).with_name("commands")
        lines = [(folder / f"{name}.py").read_text("utf-8").partition("\n")[0] for name in COMMANDS]
        summaries = [line.partition("`: ")[2].rstrip('"') for line in lines]
        with formatter.section("Commands"):
            formatter.write_dl(list(zip(COMMANDS, summaries, strict=True)))

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS:
            raise InputError(
                f"There is no command {cmd_name!r}. Choose from: {', '.join(COMMANDS)}."
            )
        command = typer.main.get_command(import_module(f"mazebot_tools.commands.{cmd_name}").app)
        command.name = cmd_name
        refuse_repeats(command)
        return command


app = typer.Typer(
    cls=LazyCommands,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib import metadata

        print("mazebot", metadata.version("mazebot"))
        raise typer.Exit


@app.callback()
def mazebot(
    context: typer.Context,
    _version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    """Simulate, deploy and look after a maze robot."""
    # Typer ends quietly on a closed pipe, as after `| head`. Python's own last flush does not.
    context.call_on_close(sys.stdout.flush)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # users' names, on a console that lacks a letter
    try:
        app()
    except InputError as error:
        print(f"mazebot: {error}", file=sys.stderr)
        sys.exit(2)
