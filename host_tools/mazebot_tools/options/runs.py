"""What `solve` and `sim` share: their options, their list of runs, and how results are shown."""

import json
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from mazebot_sim.errors import InputError
from mazebot_sim.mazes import BUILT_IN as BUILT_IN_MAZES
from mazebot_sim.mazes import Maze
from mazebot_sim.running.solvers import BUILT_IN, check_solver
from mazebot_tools.options.marks import Marks
from mazebot_tools.options.progress import counting_runs

if TYPE_CHECKING:
    from rich.table import Table  # slow to import, and one run needs no table

MOST_RUNS = 1_000_000
_NOT_MAZES = ("readme", "licence", "license", "thumbs.db", "desktop.ini")
SOLVER_HELP = f"{', '.join(BUILT_IN)}, or FILE.py:NAME for your own."

MazeNames = Annotated[
    list[str],
    typer.Argument(metavar="MAZE...", help=f"Maze files, or any of {', '.join(BUILT_IN_MAZES)}."),
]
Solvers = Annotated[
    list[str] | None,
    typer.Option(
        "--solver", metavar="NAME", help=f"{SOLVER_HELP} Repeat it to compare. Default: flood."
    ),
]
Order = Annotated[
    str, typer.Option("--order", metavar="NESW", help="How flood, dfs and bfs break ties.")
]
Seed = Annotated[int, typer.Option("--seed", help="The same seed gives the same run.")]
Runs = Annotated[int, typer.Option("--runs", help="This many runs, with seeds counting up.")]
Board = Annotated[str, typer.Option("--board", metavar="NAME|FILE", help="The robot's profile.")]
Mms = Annotated[
    str | None,
    typer.Option("--mms", metavar="COMMAND", help="Run a program for mms in place of a solver."),
]
AsJson = Annotated[bool, typer.Option("--json", help="One JSON object a run, one a line.")]

Row = dict[str, Any]  # one run's JSON fields


class Job(NamedTuple):
    maze: Maze
    solver: str
    seed: int


def list_jobs(
    names: Sequence[str],
    solvers: Sequence[str] | None,
    *,
    order: str,
    marks: Marks,
    seed: int,
    runs: int,
    mms: str | None = None,
) -> list[Job]:
    """Every run, by maze, then solver, then seed. Bad input is refused before any has begun."""
    if solvers and mms is not None:
        raise InputError("An mms program is the solver, so leave out --solver.")
    solvers = solvers or ["flood"]
    check_count(runs, len(names) * len(solvers))
    mazes = [marks.load(name) for name in names]
    for maze in mazes if mms else ():
        from mazebot_sim.mms.server import differences_from_mms

        for remark in differences_from_mms(maze):
            print(f"{maze.name}: {remark}.", file=sys.stderr)
    for solver in solvers:
        check_solver(solver, order, marks.seeks)
    return [Job(m, s, seed + run) for m in mazes for s in solvers for run in range(runs)]


def check_count(runs: int, cases: int) -> None:
    if runs < 1:
        raise InputError(f"--runs is 1 or more, not {runs}.")
    if cases * runs > MOST_RUNS:
        raise InputError(f"That is more than {MOST_RUNS:,} runs. Give a smaller --runs.")


def mazes_in(folder: Path) -> list[Path]:
    """Its files in order of name, but for hidden ones and the notes that collections carry."""
    files = [path for path in folder.glob("[!.]*") if path.is_file()]
    files = [path for path in files if not path.name.lower().startswith(_NOT_MAZES)]
    if not files:
        raise InputError(f"{folder} is not a folder with maze files in it.")
    return sorted(files, key=lambda path: path.name)


def show(rows: Iterable[Row], count: int, as_json: bool) -> int:
    """Print `count` runs as JSON lines, as a summary of one, or as a table. Returns the status."""
    finished: list[Row] = []
    for row in counting_runs(rows, count):
        if as_json:
            print(json.dumps(row), flush=True)
        finished.append(_measures(row))
    if not as_json and count == 1:
        print(_summary(finished[0]))
    elif not as_json:
        _print_comparison(finished)
    return 0 if all(went_well(row) for row in finished) else 1


def _measures(row: Row) -> Row:
    """The row without its lists of cells, which are too big to keep for every run."""
    route = row.get("route")
    return {key: value for key, value in row.items() if not key.endswith("path")} | {
        "route": len(route) - 1 if route else None
    }


def went_well(row: Row) -> bool:
    return row["outcome"] == "goal" and not row.get("contacts")


# The field, its column's heading, its line in a summary, and its decimal places.
_MEASURES = (
    ("moves", "Moves", None, 0),
    ("walls_found", "Walls", "Walls or blocks found: {}", 0),
    ("route", "Route", "Moves in the best route known: {}", 0),
    ("cost_s", "Plan s", "Predicted time of that route: {} s", 2),
    ("states", "States", "States looked at: {}", 0),
    ("time_s", "Time s", "Robot time: {} s", 1),
    ("fast_time_s", "Fast s", "Fast run: {} s", 2),
    ("gate_time_s", "Gate s", "From gate to gate: {} s", 3),
    ("uk_score_s", None, "Score by the UK's rules: {} s", 3),
    ("apec_score_s", None, "Score by APEC's rules: {} s", 3),
    ("contacts", "Contacts", "Contacts: {}", 0),
    ("min_clearance_mm", "Clear mm", "Closest to a wall: {} mm", 1),
)


def _summary(row: Row) -> str:
    moves = f"{row['moves']} move{'' if row['moves'] == 1 else 's'}"
    ending = f"goal in {moves}" if row["outcome"] == "goal" else f"{_outcome(row)} after {moves}"
    lines = [f"{row['maze']}, {row['solver']}: {ending}"]
    if row.get("reason"):
        lines.append(row["reason"])
    for why in row.get("lost_races", ()):
        lines.append(f"A fast run was lost, and the robot tried again. {why}")
    for field, _, line, places in _MEASURES:
        if line and row.get(field) is not None:
            lines.append(line.format(f"{row[field]:.{places}f}"))
    return "\n  ".join(map(printable, lines))


def _print_comparison(rows: list[Row]) -> None:
    from rich.text import Text

    by_case = _group(rows, "maze", "solver")
    by_solver = _group(rows, "solver")
    measures = [m for m in _MEASURES if m[1] and any(row.get(m[0]) is not None for row in rows)]
    table = plain_table(["Maze", "Solver", "Outcome"], [str(each[1]) for each in measures])

    def add(maze: str, group: list[Row]) -> None:
        words = (maze, group[0]["solver"], _outcomes(group))
        figures = (_figure(group, field, places) for field, _, _, places in measures)
        style = None if all(map(went_well, group)) else "yellow"
        table.add_row(*(Text(printable(word)) for word in words), *figures, style=style)

    for group in by_case:
        add(group[0]["maze"], group)
    if len(by_case) > len(by_solver):
        table.add_section()
        for group in by_solver:
            add("all", group)
    print_whole(table)
    if len(rows) > len(by_solver):
        extremes = "; contacts are summed, and clearance is the least" * ("contacts" in rows[0])
        print(f"Figures for several runs are means{extremes}.")
    for line in _reasons(by_case):
        print(printable(line))


def plain_table(words: Sequence[str], figures: Sequence[str]) -> "Table":
    """With these headings: words are set to the left, and figures to the right."""
    from rich import box
    from rich.table import Table

    table = Table(*words, box=box.SIMPLE_HEAD, pad_edge=False)
    for heading in figures:
        table.add_column(heading, justify="right")
    return table


def print_whole(table: "Table") -> None:
    """As wide as it needs: a table squeezed to fit would cut names and figures short."""
    from rich.console import Console

    console = Console(highlight=False)
    console.width = console.measure(table, options=console.options.update_width(10_000)).maximum
    console.print(table)


def _group(rows: list[Row], *fields: str) -> list[list[Row]]:
    groups: dict[tuple[Any, ...], list[Row]] = {}
    for row in rows:
        groups.setdefault(tuple(row[field] for field in fields), []).append(row)
    return list(groups.values())


def _outcome(row: Row) -> str:
    return row["outcome"].replace("_", " ")


def _outcomes(group: list[Row]) -> str:
    if len(group) == 1:
        return _outcome(group[0])
    return ", ".join(f"{n} {outcome}" for outcome, n in Counter(map(_outcome, group)).most_common())


def _figure(group: list[Row], field: str, places: int) -> str:
    values = [row[field] for row in group if row.get(field) is not None]
    if not values:
        return ""
    if field == "contacts":
        return str(sum(values))
    if field == "min_clearance_mm":
        return f"{min(values):.{places}f}"
    return f"{sum(values) / len(values):.{places if len(values) == 1 else max(places, 1)}f}"


def _reasons(cases: list[list[Row]]) -> Iterator[str]:
    """The first run of each case that went badly, with the seed that repeats it."""
    for group in cases:
        row = next((row for row in group if not went_well(row)), None)
        if row:
            seed = f", seed {row['seed']}" if len(group) > 1 else ""
            reason = row.get("reason") or "It touched a wall."
            yield f"{row['maze']}, {row['solver']}{seed}: {reason}"


def printable(text: str) -> str:
    """Names and messages come from users, and must not steer the terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
