"""Which format some text is in, and where one maze ends and the next begins."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

from mazebot_sim.mazes.formats import blocks, drawing, num
from mazebot_sim.mazes.formats.grid import line_spacing
from mazebot_sim.mazes.formats.symbols import KNOWN, USUAL, has_words
from mazebot_sim.mazes.formats.text import Line

Kind = Literal["drawing", "num", "blocks"]


@dataclass
class Section:
    kind: Kind
    rows: list[Line]  # those that are surely the maze's
    lines: list[Line]  # with the lines round them, which its reader sorts out


def find_sections(lines: list[Line], walls: str) -> list[Section]:
    """One for each maze. With no more than one maze, it has all the lines."""
    kinds: dict[int, Kind] = {}
    for line in lines:
        if kind := _kind_of_line(line.text, walls):
            kinds[line.number] = kind
    spacing = line_spacing([line for line in lines if line.number in kinds])
    paragraphs: list[list[Line]] = []
    for line in lines:
        if not paragraphs or line.number - paragraphs[-1][-1].number > spacing:
            paragraphs.append([])
        paragraphs[-1].append(line)

    runs = [run for paragraph in paragraphs for run in _runs(paragraph, kinds, walls)]
    mazes = [run for run in _joined(runs) if _is_whole(run)]
    if len(mazes) > 1:
        return [_with_own_kind(maze, walls) for maze in mazes]
    rows = mazes[0].rows if mazes else [line for line in lines if line.number in kinds]
    if not rows:
        rows = [line for line in lines if blocks.resembles(line.text, walls)]
        rows = rows or [line for line in lines if blocks.is_border(line.text)]
        return [Section("blocks", rows, lines)] if rows else []
    return [_with_own_kind(Section(_vote(rows, kinds), rows, lines), walls)]


def _kind_of_line(text: str, walls: str) -> Kind | None:
    if set(walls).isdisjoint("|" + text[0]) and drawing.resembles(text):
        return "drawing"
    if not walls and num.is_surely_num(text):
        return "num"
    return "blocks" if blocks.is_row(text, walls) else None


def _vote(lines: list[Line], kinds: dict[int, Kind]) -> Kind:
    """Notes may look like anything, so the format that explains the most characters wins."""
    votes: Counter[Kind] = Counter()
    for line in lines:
        votes[kinds[line.number]] += len(line.text)
    if votes["num"] and all(num.resembles(line.text) for line in lines):
        return "num"  # its first few lines could pass for rows of 0 and 1
    return votes.most_common(1)[0][0]


def _runs(paragraph: list[Line], kinds: dict[int, Kind], walls: str) -> list[Section]:
    """A line of words, or a rule, parts two mazes as a blank line does."""
    groups: list[list[Line]] = [[]]
    for line in paragraph:
        if line.number in kinds:
            groups[-1].append(line)
        elif groups[-1] and (has_words(line.text, walls) or set(line.text) <= set("-=_~`")):
            groups.append([])
    groups = [group for group in groups if group]
    runs = []
    for place, rows in enumerate(groups):
        after = groups[place - 1][-1].number if place else 0
        before = groups[place + 1][0].number if place + 1 < len(groups) else float("inf")
        near = [e for e in paragraph if after < e.number < before] if len(groups) < 999 else rows
        runs.append(Section(_vote(rows, kinds), rows, near))
    return runs


def _joined(runs: list[Section]) -> list[Section]:
    """Put together the runs that are parts of one maze."""
    ends = [_ends(run) for run in runs if run.kind == "blocks"]
    is_one_trip = ends.count((True, False)) == 1 and (False, True) in ends
    is_one_trip = is_one_trip and (True, True) not in ends
    joined: list[Section] = []
    for run in runs:
        if joined and _continues(joined[-1], run, is_one_trip):
            last = joined[-1]
            last.kind = "num" if run.kind == "num" else last.kind
            last.rows += run.rows
            last.lines = last.lines + [e for e in run.lines if e.number > last.lines[-1].number]
        else:
            joined.append(run)
    return joined


def _continues(above: Section, below: Section, is_one_trip: bool) -> bool:
    last, first = above.rows[-1].text, below.rows[0].text
    if "drawing" in (above.kind, below.kind):
        is_seam = drawing.is_post_line(last) and drawing.is_post_line(first)
        return above.kind == below.kind and not is_seam
    if "num" in (above.kind, below.kind):
        is_again = num.cell_of(first) == num.cell_of(above.rows[0].text)
        return num.resembles(last) and num.resembles(first) and not is_again
    is_part = is_one_trip or not _is_whole(above) or not _is_whole(below)
    return is_part and _widest(above.rows[-50:]) == _widest(below.rows)


def _is_whole(run: Section) -> bool:
    if run.kind == "drawing":
        return sum(drawing.is_post_line(line.text) for line in run.rows) > 1
    is_clean = set(run.rows[0].text) <= set(KNOWN)
    return len(run.rows) > 1 or (run.kind == "blocks" and is_clean and all(_ends(run)))


def _ends(run: Section) -> tuple[bool, bool]:
    """Whether it has a start, and whether it has a goal."""
    used = set().union(*(line.text for line in run.rows))
    return not used.isdisjoint(USUAL.starts), not used.isdisjoint(USUAL.goals)


def _widest(rows: list[Line]) -> int:
    return max(len(line.text) for line in rows)


def _with_own_kind(section: Section, walls: str) -> Section:
    if section.kind == "blocks" and not walls and num.is_tiny_num(section.rows):
        section.kind = "num"
    return section
