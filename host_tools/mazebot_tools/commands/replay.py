"""`mazebot replay`: a run log as a page that plays it."""

from pathlib import Path
from typing import Annotated

import typer

from mazebot_tools.commands.explain import TrueMaze, explained_scene, true_maze
from mazebot_tools.options.force import Force
from mazebot_tools.options.outputs import PAGE, check_output
from mazebot_tools.replay.log import load_log, printable
from mazebot_tools.replay.page import write_page
from mazebot_tools.replay.scene import scene_of_log

app = typer.Typer(add_completion=False)


@app.command()
def replay(
    log: Annotated[Path, typer.Argument(metavar="LOG", help="A file that `mazebot logs` fetched.")],
    second: Annotated[
        Path | None,
        typer.Argument(metavar="[SECOND]", help="Another run in that maze, to play beside it."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="The page to write. Default: LOG, ending in .html."),
    ] = None,
    maze: TrueMaze = None,
    force: Force = False,
) -> None:
    """Turn a run log into a web page that plays it."""
    run = load_log(log)
    scene = explained_scene(run, log.stem, true_maze(maze, run))
    page = output or log.with_suffix(".html")
    rival = scene_of_log(load_log(second), second.stem) if second else None
    check_output(page, PAGE, [log, second, maze], force)
    write_page(scene, page, rival)
    for omission in scene.log.omissions():
        typer.echo(printable(omission), err=True)
    typer.echo(f"Wrote {page}. Open it in a browser.")
