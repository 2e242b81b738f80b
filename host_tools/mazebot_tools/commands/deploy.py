"""`mazebot deploy`: the firmware, the profile and the maze's outline onto the board."""

from typing import Annotated

import typer
from rich.console import Console
from rich.progress import DownloadColumn, Progress

from mazebot.storage.store import Store
from mazebot_sim.errors import InputError
from mazebot_sim.levels.image import (
    beside_image,
    firmware_digest,
    library_files,
    settings_files,
    startup_files,
)
from mazebot_sim.profiles import check_fit, load_profile
from mazebot_sim.profiles.processors import PROCESSORS, ROOMY_FLASH_KB
from mazebot_tools.install import button, kept
from mazebot_tools.install.identity import frozen_firmware, identify
from mazebot_tools.install.sync import Plan
from mazebot_tools.install.unused import unused_files
from mazebot_tools.link import BoardFiles, Link, PortOption, connect
from mazebot_tools.options.marks import Marks, with_marks

app = typer.Typer(add_completion=False)

IF_KEPT = {
    "/boot.py": "Begin it with `from mazebot.drivers.stop import stop_motors; stop_motors()`, "
    "or a soft reset can leave a motor at full power.",
    "/main.py": "To start runs with the button, call `mazebot.standalone.main()` from it.",
}


@app.command()
@with_marks
def deploy(
    board: Annotated[
        str | None,
        typer.Option(
            help="A profile's name or file. Default: the one that the robot has, or else pico.",
            show_default=False,
        ),
    ] = None,
    maze: Annotated[
        str | None,
        typer.Option(
            help="The maze whose size, start and goal the robot is told. Default: it keeps the "
            "outline that it has, or else gets the mat's.",
            show_default=False,
        ),
    ] = None,
    port: PortOption = None,
    known_map: Annotated[
        bool, typer.Option("--known-map", help="Store the maze's walls too, for a fast run.")
    ] = False,
    solver: Annotated[
        str | None,
        typer.Option(metavar="FILE.py:NAME", help="What one press runs. Or a built-in solver."),
    ] = None,
    script: Annotated[
        str | None, typer.Option(metavar="FILE.py", help="A program for one press to run instead.")
    ] = None,
    firmware: Annotated[
        bool, typer.Option(help="--no-firmware leaves /lib alone, after `mpremote mip install`.")
    ] = True,
    replace: Annotated[
        bool | None,
        typer.Option(
            "--replace/--keep",
            help="What to do with a boot.py or main.py that is not mazebot's. Default: ask.",
            show_default=False,
        ),
    ] = None,
    *,
    marks: Marks,
) -> None:
    """Put the firmware on the robot. Its calibration, its map and your own files stay."""
    profile = load_profile(board or kept.FIRST_PROFILE)
    walls = marks.load(maze) if maze else None
    outline = walls.told if walls else marks.told(None)
    if outline:  # whatever can be refused without a board is
        settings_files(profile, outline)
        if board:
            check_fit(profile, outline, board)
        if outline.seeks and known_map:
            raise InputError(f"--goal {outline.seeks} tells the robot no walls. Omit --known-map.")
    chosen = button.on_button(solver, script)
    with connect(port) as link:
        identity = identify(link)
        identity.check_interpreter()
        files = BoardFiles(link)
        if not board:
            profile = kept.deployed_profile(files) or profile
        identity.check(profile)
        if not outline:
            outline = kept.deployed_outline(files)
            if not outline or known_map or marks != Marks():
                walls = kept.unnamed_maze(files, outline, marks)
                outline = walls.told
        check_fit(profile, outline, board)

        wanted = settings_files(profile, outline)
        if firmware:
            wanted |= firmware_files(link, identity.architecture)
            if PROCESSORS[profile["chip"]].flash_kb < ROOMY_FLASH_KB:
                unused = unused_files(profile)
                wanted = {path: data for path, data in wanted.items() if path not in unused}
        startup = startup_files()
        if chosen:
            wanted |= chosen.files
            startup["/main.py"] = startup["/main.py"].replace(b"main()", chosen.call.encode())
        wanted |= startup  # last, so that a new board never starts half of the firmware

        plan = Plan(files, wanted)
        left_alone = settle_startup_files(plan, replace, chosen.call if chosen else "main()")
        plan.check_room()
        store = Store(files)
        if outline.seeks and (maze or marks.seeks):
            kept.set_aside_map(store, "may be of another maze")
        elif walls and plan.maze != (named := kept.digest_of_walls(walls)):
            # With the same maze named again, the map may be of real walls that differ from it.
            kept.set_aside_map_of_another(walls, store)
            plan.maze = named
        for old, new in copy(plan).items():
            print(f"Renamed {old} to {new}.")
        store.calibration()  # which sets aside one that this profile has outdated, and says so
        if walls and known_map:
            troubles: list[str] = []
            if not Store(files, troubles.append).save_map(walls.map):
                raise InputError(" ".join(troubles))

    print(
        f"Deployed {profile['name']} to {link.device} (MicroPython {identity.release}): "
        f"{len(plan.to_copy)} of {len(wanted)} files copied and verified"
        + (f", {len(plan.to_remove)} old ones removed." if plan.to_remove else ".")
    )
    if outline.seeks:
        print(f"The robot looks for the {outline.seeks}, in cells of {outline.cell_mm:g} mm.")
    elif walls:
        print(f"The robot knows the {'walls' if known_map else 'outline'} of {walls.name}.")
    else:
        print("The robot keeps the outline that it had. --maze replaces it.")
    if "/main.py" in left_alone:
        print("Try `mazebot run flood_fill`. The button does only what your main.py makes it do.")
    elif chosen:
        print(f"Switch it off and on. One press of its button then runs {solver or script}.")
    else:
        if any(path.startswith(button.FOLDER) for path in plan.to_remove):
            print("One press runs flood fill again, since no --solver or --script was given.")
        print("Try `mazebot run flood_fill`, or switch it off and on and press its button.")


def firmware_files(link: Link, architecture: str | None) -> dict[str, bytes]:
    files, frozen = library_files(architecture), frozen_firmware(link)
    if frozen == firmware_digest():
        print("The board's image has this firmware in it.")
        return beside_image(files)
    if frozen:
        print(
            "The board's image has another firmware in it, so this one goes into /lib and is used "
            "in its place. That takes more of the heap, until you flash a new `mazebot image`."
        )
    return files


def settle_startup_files(plan: Plan, replace: bool | None, call: str) -> list[str]:
    """Decide on the owner's own boot.py and main.py, and return those that stay."""
    staying = [
        path for path in plan.theirs if not (may_replace(path) if replace is None else replace)
    ]
    for path in staying:
        plan.keep(path)
        print(f"Kept your {path[1:]}. {IF_KEPT[path].replace('main()', call)}")
    return staying


def may_replace(path: str) -> bool:
    try:
        return typer.confirm(f"The board has its own {path[1:]}. Rename it, and put in mazebot's?")
    except typer.Abort as abort:
        if isinstance(abort.__context__, KeyboardInterrupt):
            raise
        print()  # nobody is there to ask
        return False


def copy(plan: Plan) -> dict[str, str]:
    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), DownloadColumn()
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("Copying", total=plan.bytes_to_copy)
        return plan.carry_out(lambda size: bar.advance(task, size))
