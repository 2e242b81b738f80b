"""The methods as rules: given the walk so far, which moves does the method allow next?

A rule allows every choice that its method leaves open, such as how ties are broken.
docs/methods.md defines each method.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations, pairwise
from math import sqrt
from typing import NamedTuple

from mazebot.maze.compass import NAMES, NORTH, behind, direction_to, neighbour
from mazebot.maze.flood import Flood
from mazebot.maze.map import OPEN, WALL, Map
from mazebot_sim.mazes import Maze
from mazebot_tools.classroom.attempt import Cell

RIGHT, LEFT = 1, -1  # quarter turns
SIDES = ("straight on", "to the right", "back", "to the left")
UNEVEN = 5  # standard deviations, which fair dice pass in all but 1 of 200,000 tests


class Walked:
    """A path through a maze, and where the program looked on the way."""

    def __init__(
        self, maze: Maze, path: Sequence[Cell], looks: Iterable[tuple[int, int]] = ()
    ) -> None:
        self.maze, self.path = maze, path
        self.steps = [direction_to(cell, after) for cell, after in pairwise(path)]
        self.looks: dict[int, list[int]] = defaultdict(list)  # by the moves made before them
        for moves, way in looks:
            self.looks[moves].append(way)

    def poses(self) -> Iterator[tuple[Cell, int]]:
        """Each cell of the path, and the way that the robot faced as it came in."""
        return zip(self.path, [self.maze.outline.facing, *self.steps], strict=True)

    def open_ways(self, cell: Cell) -> list[int]:
        return [way for way in range(4) if self.maze.map.wall(*cell, way) == OPEN]


class Choice(NamedTuple):
    ways: Sequence[int]  # that the next move may take
    why: str
    may_give_up: bool = False  # it is plain by now that the method will not reach the goal


class Breach(NamedTuple):
    move: int  # counted from 1
    words: str


Rule = Callable[[Walked], Iterator[Choice]]  # gives a choice for each cell of the path


class Method(NamedTuple):
    name: str  # as in a sentence
    readings: Callable[[Maze], Iterable[Rule]]  # a program must keep to one of them


def first_breach(method: Method, walked: Walked, gave_up: bool) -> Breach | None:
    """By the reading that the program kept to for longest. `gave_up` is for an end off the goal."""
    breaches = []
    for rule in method.readings(walked.maze):
        if not (breach := _breach(method.name, rule, walked, gave_up)):
            return None
        breaches.append(breach)
    return max(breaches, key=lambda breach: breach.move)


def _breach(name: str, rule: Rule, walked: Walked, gave_up: bool) -> Breach | None:
    for move, (cell, choice) in enumerate(zip(walked.path, rule(walked), strict=True), 1):
        should = "go " + " or ".join(NAMES[way] for way in choice.ways) if choice.ways else "stop"
        if move > len(walked.steps):
            if gave_up and not choice.may_give_up:
                return Breach(move, f"By {name} it should {should} next: {choice.why}.")
        elif (way := walked.steps[move - 1]) not in choice.ways:
            did = f"Move {move} breaks {name}. From {cell} it went {NAMES[way]}"
            return Breach(move, f"{did}, and it should {should}: {choice.why}.")
    return None


def _hand(hand: int, walked: Walked) -> Iterator[Choice]:
    """A program may stop as soon as it is about to repeat a move, and must once it has."""
    near, far = ("right", "left")[::hand]
    reasons = {
        hand: f"there is no wall on the {near}",
        0: f"there is a wall on the {near}, and none ahead",
        -hand: f"there are walls on the {near} and ahead, and none on the {far}",
        2: "this is a dead end",
    }
    made: set[tuple[Cell, int]] = set()
    has_repeated = False
    for cell, facing in walked.poses():
        open_ways = walked.open_ways(cell)
        turn = next((turn for turn in reasons if (facing + turn) % 4 in open_ways), None)
        if has_repeated or turn is None:
            yield Choice((), f"it has been here before, facing {NAMES[facing]}", True)
            continue
        way = (facing + turn) % 4
        has_repeated = (cell, way) in made
        made.add((cell, way))
        yield Choice([way], f"it faces {NAMES[facing]}, and {reasons[turn]}", has_repeated)


def _pledge(walked: Walked) -> Iterator[Choice]:
    """It faces north plus its count. Round an island, the count falls without end."""
    count, is_loop = 0, False
    ever: set[tuple[Cell, int]] = set()
    since_zero: dict[tuple[Cell, int], int] = {}  # the count, by cell and facing

    def note(cell: Cell) -> bool:
        pose = cell, count % 4
        repeats = (cell, count) in ever or count <= since_zero.get(pose, count - 1)
        ever.add((cell, count))
        if count:
            since_zero[pose] = count
        else:
            since_zero.clear()
        return repeats

    for cell in walked.path:
        open_ways, why = walked.open_ways(cell), f"its count is {count}"
        is_loop |= note(cell)
        if not open_ways:
            yield Choice((), "there is no way out of this cell", True)
            continue
        if count != 0 and (NORTH + count + RIGHT) % 4 in open_ways:
            count, why = count + RIGHT, f"{why}, and there is no wall on the right"
        elif (NORTH + count) % 4 in open_ways:
            why += ", so it heads north" if count == 0 else ", with a wall on the right, none ahead"
        else:
            why += ", and at a wall it turns left"
        while (NORTH + count) % 4 not in open_ways:
            count += LEFT
            is_loop |= note(cell)
        yield Choice([(NORTH + count) % 4], why, is_loop)


def _tremaux(walked: Walked) -> Iterator[Choice]:
    """The marks are those that the walk should have left, whatever the program chalked."""
    marks: Counter[frozenset[Cell]] = Counter()
    for moves, (cell, facing) in enumerate(walked.poses()):
        doorways = {way: frozenset((cell, neighbour(cell, way))) for way in walked.open_ways(cell)}
        if moves:
            marks[doorways[behind(facing)]] += 1
        unmarked, once = ([way for way in doorways if marks[doorways[way]] == n] for n in (0, 1))
        if moves and behind(facing) in once and len(doorways) - len(unmarked) > 1:
            yield Choice([behind(facing)], "a new passage has led to a place that has marks")
        elif unmarked:
            yield Choice(unmarked, "a doorway with no mark comes first")
        else:
            yield Choice(once, "no doorway is used a third time", not once)


def _depth_first(walked: Walked) -> Iterator[Choice]:
    visited: set[Cell] = set()
    stack: list[Cell] = []
    for cell in walked.path:
        stack = stack[:-1] if cell in visited else [*stack, cell]
        visited.add(cell)
        if new := [way for way in walked.open_ways(cell) if neighbour(cell, way) not in visited]:
            yield Choice(new, "a cell that it has not visited comes first")
        elif len(stack) > 1:
            yield Choice([direction_to(cell, stack[-2])], "at a dead end it retraces its steps")
        else:
            yield Choice((), "it has visited every cell that it can", True)


def _downhill(walked: Walked) -> Iterator[Choice]:
    flood = Flood(walked.maze.map, walked.maze.outline.goals)
    return (_way_down(flood, cell, "") for cell in walked.path)


def _flood(
    walked: Walked, blocks: bool, every_look: bool, given: Sequence[Cell]
) -> Iterator[Choice]:
    """`blocks` takes a wall for a whole block. Without `every_look`, only a wall that stands in
    the robot's way is remembered. `given` are the blocks that were on its map from the start.
    """
    known = Map(walked.maze.outline)
    for block in given:
        known.add_block(*block)
    flood = Flood(known, known.outline.goals)
    for moves, cell in enumerate(walked.path):
        found = [way for way in walked.looks[moves] if way not in walked.open_ways(cell)]
        while found:
            wanted = found if every_look else _way_down(flood, cell, "").ways
            if (way := next((way for way in found if way in wanted), None)) is None:
                break
            found.remove(way)
            sides = [(neighbour(cell, way), side) for side in range(4)] if blocks else [(cell, way)]
            for place, side in sides:
                if known.wall(*place, side) != WALL:
                    known.set_wall(*place, side, WALL)
                    flood.update(place, side)
        yield _way_down(flood, cell, "with the walls that it has found, ")


def _way_down(flood: Flood, cell: Cell, premise: str) -> Choice:
    number = flood.number(*cell)
    if not number:
        why = "this is the goal" if number == 0 else f"{premise}there is no route to the goal"
        return Choice((), why, True)
    ways = [
        way
        for way in range(4)
        if flood.map.wall(*cell, way) != WALL and flood.number(*neighbour(cell, way)) == number - 1
    ]
    return Choice(ways, f"{premise}this cell's number is {number}, and there it is {number - 1}")


def _floods(maze: Maze, given: Sequence[Cell] = ()) -> Iterator[Rule]:
    for blocks in (True, False) if maze.outline.blocks else (False,):
        for every_look in (True, False):
            yield partial(_flood, blocks=blocks, every_look=every_look, given=given)


def _floods_from_any_map(maze: Maze) -> Iterator[Rule]:
    """Every set of blocks is tried, so this suits only a small mat."""
    blocks = sorted(maze.layout.blocks or ())
    for size in range(len(blocks), -1, -1):
        for given in combinations(blocks, size):
            yield from _floods(maze, given)


def _any_open_way(walked: Walked) -> Iterator[Choice]:
    """`unevenness` judges the choices together. No walk by chance has a reason to give up."""
    for cell in walked.path:
        ways = walked.open_ways(cell)
        yield Choice(ways, "it is not at the goal yet", not ways)


def unevenness(walks: Iterable[Walked]) -> str | None:
    """How the choices of these walks differ from those of fair dice, if they plainly do."""
    taken: Counter[str] = Counter()
    chances: dict[str, list[float]] = defaultdict(list)
    for walked in walks:
        visited = set()
        for (cell, facing), step in zip(walked.poses(), walked.steps, strict=False):
            visited.add(cell)
            kinds = {
                way: [NAMES[way], SIDES[(way - facing) % 4]]
                + ["to a new cell"] * (neighbour(cell, way) not in visited)
                for way in walked.open_ways(cell)
            }
            for kind, ways in Counter(kind for each in kinds.values() for kind in each).items():
                if ways < len(kinds):
                    chances[kind].append(ways / len(kinds))
                    taken[kind] += kind in kinds[step]

    def deviations(kind: str) -> float:
        return abs(taken[kind] - sum(chances[kind])) / sqrt(sum(p - p * p for p in chances[kind]))

    kind = max(chances, key=deviations, default=None)
    if kind is None or deviations(kind) < UNEVEN:
        return None
    return (
        f"It does not choose evenly among the open ways. Of {len(chances[kind]):,} chances to go"
        f" {kind} it took {taken[kind]:,}, where dice would take about {sum(chances[kind]):,.0f}."
    )


_HANDS = partial(_hand, RIGHT), partial(_hand, LEFT)
METHODS = {
    "right-hand": Method("the right-hand rule", lambda maze: _HANDS[:1]),
    "left-hand": Method("the left-hand rule", lambda maze: _HANDS[1:]),
    "either-hand": Method("the hand rule", lambda maze: _HANDS),
    "pledge": Method("Pledge's method", lambda maze: [_pledge]),
    "tremaux": Method("Trémaux's method", lambda maze: [_tremaux]),
    "dfs": Method("depth-first search", lambda maze: [_depth_first]),
    "random-mouse": Method("the random mouse's rule", lambda maze: [_any_open_way]),
    "downhill": Method("the downhill rule", lambda maze: [_downhill]),
    "flood": Method("flood fill", _floods),
}
MENDING = Method("the downhill rule", _floods_from_any_map)  # from a map that lacks some blocks
