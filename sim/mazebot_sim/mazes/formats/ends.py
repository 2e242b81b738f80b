"""Where a maze starts and ends: by the flags, else its marks, else the gaps in its border."""

import re
from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from mazebot.maze.compass import EAST, NORTH, SOUTH, WEST, neighbour
from mazebot_sim.mazes.formats.text import FormatError, Line, listed
from mazebot_sim.mazes.layout import Cell, Gap, Layout, Seeks, Side, Wall, wall_at


class Draft(NamedTuple):
    """What a reader found: the walls, and what the file says of the start and the goal."""

    layout: Layout
    start: Cell | None = None
    goals: Set[Cell] = frozenset()
    gaps: Sequence[Gap] = ()
    is_contest: bool = False  # its format has the rule that a mouse runs from corner to centre
    is_ours: bool = False  # in # and . alone, where a missing mark has always meant the same
    has_colour: bool = False
    stray_gap: FormatError | None = None  # one that is no way in or out may be a slip
    settings: Mapping[str, Any] = {}  # from lines such as cell_mm = 250
    numbered_ends: Mapping[str, int] = {}  # the line on which the start or the goal is in numbers

    def remarking(self, *remarks: str) -> "Draft":
        return self._replace(layout=self.layout.remarking(*remarks))


def settle_ends(draft: Draft, start: Cell | None, goals: Set[Cell], seeks: Seeks | None) -> Layout:
    """`start` and `goals` are the user's. Whatever has to be assumed is remarked on."""
    start, goals = start or draft.start, goals or draft.goals
    gaps = sorted(draft.gaps, key=lambda gap: _reading_order(_cells_of(gap)[0]))
    if draft.stray_gap and not seeks:
        raise draft.stray_gap
    if seeks or draft.layout.blocks is None:  # a mat has a rim, whatever stands on it
        draft = draft._replace(layout=replace(draft.layout, gaps=gaps, seeks=seeks))
    if seeks == "mark" and not goals:
        raise FormatError("--goal mark needs a cell for the mark: write G in it, or add --goal X,Y")
    if seeks and not start and gaps:
        cells = [_cells_of(gap) for gap in gaps]
        start = next((each for each in cells if goals.isdisjoint(each)), cells[0])[0]
    if seeks == "exit":
        start = start or (0, 0)
        # With no way out there is no goal to show, and the robot is left to find that out.
        goals = {side[:2] for side in exits(gaps, start)} or {start}
    return _assuming_the_rest(draft, start, goals, [_cells_of(gap) for gap in gaps])


def exits(gaps: Sequence[Gap], start: Cell) -> frozenset[Side]:
    """All but the entrance, which is any gap that the start is in."""
    return frozenset(side for gap in gaps if start not in _cells_of(gap) for side in gap)


def _assuming_the_rest(
    draft: Draft, start: Cell | None, goals: Set[Cell], gaps: list[list[Cell]]
) -> Layout:
    layout, blocks = draft.layout, draft.layout.blocks or frozenset()
    spare = [gap for gap in gaps if start not in gap and goals.isdisjoint(gap)]
    way_in = way_out = None
    if len(gaps) == len(spare) == 2 and not draft.start and not draft.goals:
        way_in, way_out = gaps
    elif len(spare) == 1 and (start or goals):
        is_marked = draft.is_ours and (draft.start or draft.goals)
        way_in = None if is_marked and layout.start not in blocks else spare[0]
        way_out = None if is_marked and blocks.isdisjoint(layout.goals) else spare[0]

    assumed = {}
    if not start:
        start = way_in[0] if way_in else layout.start
        assumed["start"] = f"{'the gap at ' if way_in else ''}{start}"
    if not goals:
        goals = set(way_out or layout.goals)
        assumed["goal"] = f"the gap at {way_out[0]}" if way_out else "the centre"
    layout = replace(layout, start=start, goals=goals)
    if not assumed or (draft.is_contest and not gaps):
        return layout

    flags = listed(f"--{end} X,Y" for end in assumed)
    ends = {"start": [start], "goal": sorted(goals)}
    for end in assumed:
        if blocked := next((cell for cell in ends[end] if cell in blocks), None):
            line = layout.line_of_row.get(blocked[1])
            raise FormatError(
                f"the {end} {blocked} is inside a block. No {' or '.join(assumed)} is marked: "
                f"give {flags}{_example(layout, list(assumed))}",
                f"line {line}" if line else "",
            )
    if draft.has_colour and not all({"start": way_in, "goal": way_out}[end] for end in assumed):
        raise FormatError(
            "colours mark nothing, as each program has its own. "
            f"Give {flags}{_example(layout, list(assumed))}"
        )
    guesses = listed(f"the {end} is {place}" for end, place in assumed.items())
    return layout.remarking(
        f"no {' or '.join(assumed)} is marked, so {guesses}. If not, give {flags}"
    )


def ends_in_numbers(notes: list[Line], layout: Layout) -> dict[str, int]:
    """The lines of a header or a footer that could give the start and the goal as bare numbers."""
    size, pairs = sorted((layout.width, layout.height)), []
    for line in notes:
        if re.fullmatch(r"[\s,;:()\[\]\d]+", line.text) and len(line.text) < 60:
            numbers = [int(number) for number in re.findall(r"\d+", line.text)]
            if len(numbers) in (2, 4, 6) and max(numbers) <= size[1] and not _counts_up(numbers):
                pairs += [
                    (line.number, sorted(numbers[n : n + 2])) for n in range(0, len(numbers), 2)
                ]
    if pairs and pairs[0][1] == size:
        del pairs[0]
    return {"start": pairs[0][0], "goal": pairs[-1][0]} if pairs else {}


def _counts_up(numbers: list[int]) -> bool:
    """As the headings of columns do."""
    return len(numbers) > 2 and all(b == a + 1 for a, b in pairwise(numbers))


def border_gaps(layout: Layout) -> list[Gap]:
    """The openings in a border of blocks. A border that is mostly floor is no wall, so has none."""
    east, north = layout.width - 1, layout.height - 1
    blocks = layout.blocks or frozenset()
    ring = [(x, 0) for x in range(east)] + [(east, y) for y in range(north)]
    ring += [(x, north) for x in range(east, 0, -1)] + [(0, y) for y in range(north, 0, -1)]
    if min(east, north) < 2 or 4 * sum(cell not in blocks for cell in ring) > len(ring):
        return []
    first = next(place for place, cell in enumerate(ring) if cell in blocks)
    runs = groupby(ring[first:] + ring[:first], blocks.__contains__)
    return [
        [
            (*cell, way)
            for cell in cells
            for way in range(4)
            if not layout.contains(neighbour(cell, way))
        ]
        for is_wall, cells in runs
        if not is_wall
    ]


def wall_gaps(frame: Layout, closed: Set[Wall]) -> list[Gap]:
    """The same for thin walls, of which `closed` has the outer ones too."""
    columns, rows = range(frame.width), range(frame.height)
    sides = (
        [((x, rows[-1]), NORTH) for x in columns],
        [((columns[-1], y), EAST) for y in rows],
        [((x, 0), SOUTH) for x in columns],
        [((0, y), WEST) for y in rows],
    )
    runs = (run for side in sides for run in groupby(side, lambda at: wall_at(*at) in closed))
    return [[(*cell, way) for cell, way in places] for is_wall, places in runs if not is_wall]


def _reading_order(cell: Cell) -> tuple[int, int]:
    return -cell[1], cell[0]


def _cells_of(gap: Gap) -> list[Cell]:
    return sorted({side[:2] for side in gap}, key=_reading_order)


def _example(layout: Layout, ends: list[str]) -> str:
    """The first floor cell and the last, which lets the user see the maze and choose better."""
    floor = [cell for cell in layout.cells() if cell not in (layout.blocks or ())]
    if not floor:
        return ""
    cells = {"start": min(floor, key=_reading_order), "goal": max(floor, key=_reading_order)}
    flags = " ".join(f"--{end} {cells[end][0]},{cells[end][1]}" for end in ends)
    return f", counting from the bottom left, as in {flags}"
