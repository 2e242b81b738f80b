"""`mazebot run`: `mpremote run`, except that Ctrl-C stops the robot."""

import re
import shlex
import sys
import webbrowser
from contextlib import ExitStack
from pathlib import Path
from textwrap import indent
from typing import Annotated

import typer
from platformdirs import user_cache_path

from mazebot.storage.store import WAS_RESET
from mazebot_sim.errors import InputError
from mazebot_sim.levels.image import neighbours_of, read_program
from mazebot_sim.mazes.files import write_whole
from mazebot_sim.programs.named import find_program
from mazebot_sim.programs.surroundings import REFUSE_INPUT
from mazebot_tools.commands.explain import explained_scene
from mazebot_tools.link import BoardFiles, Link, LinkBroke, PortOption, RemoteError, connect
from mazebot_tools.link.files import digest_of
from mazebot_tools.options.force import Force
from mazebot_tools.options.outputs import Kind, check_output
from mazebot_tools.replay import receiver
from mazebot_tools.replay.live import serving
from mazebot_tools.replay.log import Log, printable, read_log
from mazebot_tools.replay.scene import Scene, scene_of_log

app = typer.Typer(add_completion=False)

INTERRUPTED = 130  # as a shell reports Ctrl-C
CLEAR_LINE = b"\x03"  # of any answer to a ping that came too late to be read
LOG = Kind("a run log", (".log",), re.compile(rb"MZBLOG").match)

# A lesson's timers stop its wheels and save its log after it ends, and a reset would end them.
LET_A_LESSON_FINISH = """
import sys, time
if "mazebot.lesson" in sys.modules or "mazebot.modes.walk" in sys.modules:
    time.sleep(1.5)
"""
# The raw REPL would drop the status of a sys.exit(), so the script runs inside this.
RUN = f"""
try:
    try:
        exec(globals().pop("_script"))
        _status = None
    except SystemExit as _exit:
        _status = _exit.args[0] if _exit.args else None
    finally:  # the script may have these names
        from builtins import getattr, int, isinstance, print, repr, str
{indent(LET_A_LESSON_FINISH, "    ")}
finally:
    {receiver.STOP}
"""
STATUS = "_status if _status is None or isinstance(_status, int) else str(_status)"
# The firmware catches an error in a solver, so as to stop the robot and store the run.
BUGS_SHOWN = "getattr(sys.modules.get('mazebot.errors'), 'bugs_shown', 0)"

# What our boot.py says, or without it an ESP32's ROM or the REPL.
STARTING = re.compile(r'mazebot: the board has started.*\n|rst:0x\w+ \(|Type "help\(\)" for')


class Restarted(Exception):
    pass


class Echo:
    """Prints what the board says. A board that has reset would never say that the script ended."""

    def __init__(self, link: Link) -> None:
        self.receiver = receiver.Receiver()
        self.cut_short: str | None = None  # why the run never ended
        self.interrupted = False
        self._link = link
        self._latest = ""

    def log(self) -> Log | None:
        data = self.receiver.log(self.cut_short)
        return read_log(data) if data else None

    def __call__(self, text: str) -> None:
        if not (text := self.receiver.feed(text, self._link.type)):
            return
        print(text, end="", flush=True)
        self._latest = self._latest[-80:] + text
        if STARTING.search(self._latest):
            raise Restarted


@app.command()
def run(
    script: Annotated[str, typer.Argument(help="A Python file, or a demo or lesson by name.")],
    port: PortOption = None,
    live: Annotated[
        bool, typer.Option("--live", help="Follow the robot in a browser as it drives.")
    ] = False,
    log: Annotated[
        Path | None, typer.Option(metavar="FILE.log", help="Keep the whole run's log here.")
    ] = None,
    force: Force = False,
) -> None:
    """Run a script on the robot. Its motors are off when this ends, by Ctrl-C too."""
    path = find_program(script)
    source = read_program(path)
    check_output(log, LOG, [path], force)
    with ExitStack() as afterwards, connect(port) as link:
        missing = compare_imports(link, path)
        echo, last_scene = Echo(link), []

        def scene() -> Scene | None:
            so_far = echo.log()
            return last_scene[0] if last_scene else so_far and scene_of_log(so_far, path.name)

        if live:
            address = afterwards.enter_context(serving(scene))
            print(f"Follow the robot at {address}", file=sys.stderr)
            if sys.stdout.isatty():
                webbrowser.open(address)
        afterwards.callback(lambda: last_scene.extend(conclude(echo, log, path.name)))
        try:
            link.exec(f"_script = compile({source.encode()!r}, {str(path)!r}, 'exec')")
            link.exec(REFUSE_INPUT)
            link.exec(receiver.START)
            link.exec(RUN, echo=echo)
            link.type(CLEAR_LINE)
            status = link.eval(STATUS)
            status = status or min(1, link.eval(BUGS_SHOWN))
        except RemoteError as error:
            link.stop()
            print(without_ours(error.traceback), end="", file=sys.stderr)
            if "no module named 'mazebot" in error.last_line:
                print("Put the firmware on the board with `mazebot deploy`.", file=sys.stderr)
            elif "no module named" in error.last_line and missing:
                print(
                    "Only the script is sent to the robot. Copy what it imports from beside it:",
                    *sorted({copy_command(link, path, name) for name in missing}),
                    sep="\n  ",
                    file=sys.stderr,
                )
            raise typer.Exit(1) from None
        except Restarted:
            echo.cut_short = WAS_RESET
            print(f"\n{WAS_RESET}", file=sys.stderr)
            raise typer.Exit(1) from None
        except LinkBroke as error:
            echo.cut_short = "The link to the board broke."
            print(f"{error}\nIf the cable is in, it may be this: {WAS_RESET}", file=sys.stderr)
            raise typer.Exit(1) from None
        except KeyboardInterrupt:
            last_words = echo.receiver.feed(link.stop())
            echo.cut_short, echo.interrupted = "Stopped by Ctrl-C.", True
            print(without_ours(where_it_was(last_words)), end="", file=sys.stderr)
            motors = " The motors are off." if link.knows_motor_pins else ""
            print(f"Stopped.{motors}", file=sys.stderr)
            raise typer.Exit(INTERRUPTED) from None
    if isinstance(status, str):
        print(status, file=sys.stderr)
    if status:
        raise typer.Exit(status if isinstance(status, int) and 0 < status < 256 else 1)


def conclude(echo: Echo, kept_as: Path | None, title: str) -> list[Scene]:
    """Once the motors are off: keep the log and, if the run failed, give the first cause."""
    try:
        if not (run := echo.log()):
            return []
    except InputError:
        print("The log was damaged on its way here. `mazebot logs` has one.", file=sys.stderr)
        return []
    data = echo.receiver.log(echo.cut_short) or b""
    if kept_as:
        write_whole(kept_as, data)
    if echo.interrupted:
        return []
    scene = explained_scene(run, title)
    if scene.causes and scene.causes[0][1] != "reset":  # which has been said
        text = " ".join(text for _, _, text in scene.causes)
        print(printable(f"The likely cause: {text}"), file=sys.stderr)
        path = kept_as or user_cache_path("mazebot", ensure_exists=True) / "failed-run.log"
        write_whole(path, data)
        print(f"For more: {shlex.join(['mazebot', 'explain', str(path)])}", file=sys.stderr)
    return [scene]


def compare_imports(link: Link, script: Path) -> list[str]:
    """Warn of stale copies of the files beside the script, and return those the board lacks."""
    wanted = neighbours_of(script)
    if not wanted:
        return []
    found = BoardFiles(link).survey([*wanted, *(f"/lib{name}" for name in wanted)])
    link.stop()  # so that the script has the whole heap
    for name, source in wanted.items():
        as_saved = (script.resolve().parent / name[1:]).read_bytes()
        if name in found and found[name][1] not in (digest_of(source), digest_of(as_saved)):
            print(
                f"Warning: the robot's {name[1:]} differs from the one beside {script.name}. "
                f"To update it: {copy_command(link, script, name)}",
                file=sys.stderr,
            )
    return [name for name in wanted if name not in found and f"/lib{name}" not in found]


def copy_command(link: Link, script: Path, name: str) -> str:
    """For a module in a package, it copies the package."""
    top = script.parent / name.split("/")[1]
    return shlex.join(["mpremote", "connect", link.device, "cp", "-r", str(top), ":"])


def without_ours(traceback: str) -> str:
    return re.sub(r'(?m)^  File "<stdin>".*\n', "", traceback)


def where_it_was(last_words: str) -> str:
    """Ctrl-C is no error, so of its traceback keep only the places in the user's own code."""
    if "KeyboardInterrupt" not in last_words:
        return last_words
    text = re.sub(r'(?m)^(  File "(/lib/|/)?mazebot/|KeyboardInterrupt:).*\n?', "", last_words)
    return text.replace("Traceback (most recent call last):", "Interrupted at:")
