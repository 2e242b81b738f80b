"""`mazebot maze`: pictures, analysis, formats and new mazes."""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.table import Table

from mazebot.maze.compass import NAMES
from mazebot.maze.flood import shortest_route
from mazebot_sim import mazes
from mazebot_sim.errors import InputError
from mazebot_sim.mazes.analysis import analyse
from mazebot_sim.mazes.files import Format, encode
from mazebot_sim.mazes.generator import DEFAULT_DENSITY, Style
from mazebot_sim.mazes.hamilton import DEFAULT_BUDGET
from mazebot_sim.mazes.layout import Seeks
from mazebot_tools.options.force import Force
from mazebot_tools.options.marks import CellMm, Marks, WallMm, with_marks
from mazebot_tools.options.outputs import MAZE, PICTURE, check_output
from mazebot_tools.options.progress import Progress
from mazebot_tools.pictures import save_picture
from mazebot_tools.pictures.terminal import maze_text

app = typer.Typer(
    add_completion=False, no_args_is_help=True, help="Draw, analyse, convert and generate mazes."
)

_MAZE_HELP = f"A maze file, or one of {', '.join(mazes.BUILT_IN)}."
_MOST_LISTED = 12

MazeName = Annotated[str, typer.Argument(metavar="MAZE", help=_MAZE_HELP)]
Output = Annotated[Path | None, typer.Option("--output", "-o", help="By default, standard output.")]
FormatOption = Annotated[
    Format | None,
    typer.Option(
        "--format",
        "--to",
        help="By default the suffix chooses (.blocks, .maze or .map, .num, .maz); "
        "failing that, blocks stay blocks and thin walls become a drawing.",
    ),
]


@app.command()
@with_marks
def show(
    name: MazeName,
    numbers: Annotated[bool, typer.Option("--flood", help="Number the steps to the goal.")] = False,
    route: Annotated[bool, typer.Option("--route", help="Draw the shortest route.")] = False,
    pieces: Annotated[bool, typer.Option("--pieces", help="Colour each island.")] = False,
    picture: Annotated[
        Path | None, typer.Option("--picture", "--output", "-o", help="Write an .svg or a .png.")
    ] = None,
    force: Force = False,
    *,
    marks: Marks,
) -> None:
    """Draw a maze in the terminal, or as a picture."""
    check_output(picture, PICTURE, [name], force)
    maze = marks.load(name, shows_picture=False)
    cells = shortest_route(maze.map)
    verdict = (
        f"shortest route {_count(len(cells) - 1, 'move')}" if cells else "no route to the goal"
    )
    caption = f"{_size(maze)}; {verdict}"
    shown = cells if route else None
    if picture:
        with Progress("Drawing"):
            save_picture(
                picture, maze, numbers=numbers, pieces=pieces, route=shown, caption=caption
            )
        print(f"Wrote {picture}")
        return
    console = _console()
    plain = console.color_system is None or console.no_color or console.options.ascii_only
    with Progress("Drawing"):
        text = maze_text(maze, numbers=numbers, pieces=pieces, route=shown, plain=plain)
    if plain:
        print(text.plain)
    else:
        console.print(text, soft_wrap=True)
    console.print(f"{maze.name}: {caption}", soft_wrap=True)
    if console.is_terminal and len(text.plain.partition("\n")[0]) > console.width:
        console.print("It is wider than this terminal: try --picture maze.svg")


@app.command()
@with_marks
def info(
    names: Annotated[list[str], typer.Argument(metavar="MAZE...", help=_MAZE_HELP)],
    as_json: Annotated[bool, typer.Option("--json", help="A line of JSON for each maze.")] = False,
    budget: Annotated[
        int, typer.Option(min=0, help="Cells that the search for a Hamilton path may look at.")
    ] = DEFAULT_BUDGET,
    *,
    marks: Marks,
) -> None:
    """Say what can be proved about a maze: its route, its islands, each hand, a Hamilton path."""
    console = _console()
    for count, maze in enumerate([marks.load(name) for name in names]):
        with Progress("Analysing"):
            facts = analyse(maze, budget)
        if as_json:
            print(json.dumps(facts))
            continue
        table = Table.grid(padding=(0, 2))
        table.add_column(style="cyan", no_wrap=True)
        for row in _describe(maze, facts):
            table.add_row(*row)
        console.print("\n" * (count > 0) + maze.name, style="bold", soft_wrap=True)
        console.print(table)


@app.command()
@with_marks
def convert(
    name: MazeName,
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="As -o FILE.")] = None,
    output: Output = None,
    format: FormatOption = None,
    force: Force = False,
    *,
    marks: Marks,
) -> None:
    """Write a maze in another format, and say what that drops."""
    if file and output:
        raise InputError(f"convert writes one file: give {file} or -o {output}, not both")
    output = _checked(file or output, [name], force)
    _write(marks.load(name), output, format)


@app.command()
def generate(
    size: Annotated[
        str | None, typer.Option(help="Cells: 16, or width and height as 12x8. Default: 16.")
    ] = None,
    style: Annotated[
        Style,
        typer.Option(
            help="perfect: one route between any two cells. loops: several. "
            "contest: the goal on a central island. strewn: blocks dropped at random. "
            "hobby: a way in, and a way out or a mark, in random sizes."
        ),
    ] = "perfect",
    blocks: Annotated[bool, typer.Option("--blocks", help="Blocks, not thin walls.")] = False,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same maze.")] = 0,
    density: Annotated[
        float | None,
        typer.Option(help=f"The share of cells to strew blocks on. Default: {DEFAULT_DENSITY}."),
    ] = None,
    output: Output = None,
    format: FormatOption = None,
    force: Force = False,
    cell_mm: CellMm = None,
    wall_mm: WallMm = None,
    goal: Annotated[Seeks | None, typer.Option(help="For the style hobby. Default: exit.")] = None,
) -> None:
    """Make a new maze. It is always solvable."""
    output = _checked(output, [], force)
    width, height = (None, None) if size is None else _sides(size)
    if density is None:
        density = DEFAULT_DENSITY
    elif style != "strewn":
        raise InputError("--density goes only with --style strewn")
    with Progress("Generating"):
        maze = mazes.generate(
            width,
            height,
            style=style,
            blocks=blocks,
            seed=seed,
            density=density,
            cell_mm=cell_mm,
            wall_mm=wall_mm,
            seeks=goal,
        )
    _write(maze, output, format)


def _sides(size: str) -> tuple[int, int]:
    sides = re.fullmatch(r"\s*(\d{1,9})\s*(?:[x\u00d7,]\s*(\d{1,9})\s*)?", size.lower())
    if not sides:
        raise InputError(f"--size is a number of cells such as 16, or two as in 12x8, not {size!r}")
    return int(sides[1]), int(sides[2] or sides[1])


def _console() -> Console:
    return Console(markup=False, emoji=False, highlight=False)  # file names stay text


def _checked(output: Path | None, inputs: list[str], force: bool) -> Path | None:
    """None is standard output."""
    if output is None or str(output) == "-":
        return None
    if output.suffix.lower() in PICTURE.suffixes:
        raise InputError(f"{output}: for a picture, use mazebot maze show MAZE --picture {output}")
    check_output(output, MAZE, inputs, force)
    return output


def _write(maze: mazes.Maze, output: Path | None, format: Format | None) -> None:
    if output is None:
        if format == "binary" and sys.stdout.isatty():
            raise InputError("a binary .maz cannot be shown in a terminal: name a file for it")
        with Progress("Writing"):
            data, changes = encode(maze, format)
        sys.stdout.buffer.write(data)
        sys.stdout.flush()
    else:
        with Progress("Writing"):
            changes = mazes.save_maze(maze, output, format)
        print(f"Wrote {output}")
    for change in changes:
        print(f"This format {change}.", file=sys.stderr)


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _listed(items: list[Any]) -> str:
    return ", ".join(map(str, items[:_MOST_LISTED])) + ", ..." * (len(items) > _MOST_LISTED)


def _size(maze: mazes.Maze) -> str:
    outline = maze.outline
    kind = "blocks" if outline.blocks else "thin walls"
    return f"{outline.width} x {outline.height} cells of {outline.cell_mm:g} mm, {kind}"


def _describe(maze: mazes.Maze, facts: dict[str, Any]) -> Iterator[tuple[str, str]]:
    yield "Size", _size(maze)
    if not maze.outline.blocks:
        gaps = f"; {_count(len(maze.layout.gaps), 'gap')} in the border" * bool(maze.gaps)
        yield "Walls", f"{maze.outline.wall_mm:g} mm thick{gaps}"
    yield "Start", f"{facts['start']}, facing {NAMES[maze.outline.facing]}"
    yield "Goal", _listed(list(facts["goals"]))
    if facts["solvable"]:
        yield "Solvable", f"Yes. The shortest route is {_count(facts['shortest'], 'move')}."
    else:
        yield "Solvable", "No. If the goal is meant to be elsewhere, give it with --goal X,Y."
    yield "Floor", f"{_count(facts['floor_cells'], 'cell')}, {facts['reachable_cells']} reachable"
    yield "Dead ends", str(facts["dead_ends"])
    yield "Loops", str(facts["loops"])

    islands = "no islands"
    if sizes := facts["islands"]:
        parts = ("block" if maze.outline.blocks else "wall") + "s" * (sizes != [1])
        islands = f"{_count(len(sizes), 'island')}, of {_listed(sizes)} {parts}"
    posts = f"; {_count(facts['bare_posts'], 'bare post')}" if facts["bare_posts"] else ""
    yield "Wall pieces", f"{facts['pieces']}: the outer wall, and {islands}{posts}"
    for hand in ("left", "right"):
        verdict = facts[f"{hand}_hand"]
        answer = "Reaches the goal." if verdict["reaches_goal"] else "Never reaches the goal."
        yield f"{hand.title()} hand", f"{answer} {verdict['why']}"
    answer = {"found": "Yes.", "none": "None.", "unknown": "Not known."}[
        facts["hamilton"]["answer"]
    ]
    yield "Hamilton path", f"{answer} {facts['hamilton']['why']}"
