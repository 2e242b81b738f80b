"""Whether `mazebot explain` names a wrong figure from one stored log, and spares sound runs."""

import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from copy import deepcopy
from itertools import count, product
from random import Random
from typing import NamedTuple

from mazebot.maze.outline import Outline
from mazebot.robot import Robot
from mazebot.solvers.flood import flood_fill
from mazebot_sim.errors import InputError
from mazebot_sim.levels.flash import Flash
from mazebot_sim.levels.hal import SimulatedHardware
from mazebot_sim.mazes import Maze, generate, load_maze
from mazebot_sim.profiles import load_profile
from mazebot_sim.running.parallel import in_parallel
from mazebot_sim.world import World
from mazebot_sim.world.processor import Processor
from mazebot_sim.world.recipes import WorldChoice
from mazebot_tools.bench import Figure, Options
from mazebot_tools.bench._trials import percent
from mazebot_tools.diagnosis.causes import Cause
from mazebot_tools.diagnosis.explain import Explanation, explain
from mazebot_tools.diagnosis.twin import twin_of
from mazebot_tools.replay.log import read_log

# One of each kind. The other profiles differ from these only in their processor.
CHASSIS = (
    "pico",
    "esp32",
    "pololu-3pi",
    "maker-pi",
    "pico-mouse",
    "pico-racer",
    "gemini",
    "xrp",
    "kit",
    "mecanum",
)
WORLDS = ("home", "wild")
WRONG = ("wheel", "counts", "track", "cell", "angle")
SOUND_RUNS = 200
CELL_MM = {"xrp": 400, "kit": 400}
THIN_WALLS = ("pico-mouse", "pico-racer", "gemini")


class Case(NamedTuple):
    board: str
    world: str
    wrong: str | None
    seed: int


class Mistake(NamedTuple):
    """What the robot is told, and the name and the value that would put it right."""

    profile: dict
    outline: Outline
    setting: str | None = None
    value: float = 0.0

    def is_mended_by(self, setting: str | None, value: float | None) -> bool:
        if setting != self.setting or value is None:
            return False
        if "angle" in str(setting):
            return abs((value - self.value + 180) % 360 - 180) <= 5
        return abs(value / self.value - 1) <= 0.05


class Outcome(NamedTuple):
    named: bool  # first; or, of a sound run, nothing
    close: bool  # and its value is within 5% or 5 degrees
    arrived: bool
    twin_agrees: bool
    seconds: float


def measure(options: Options) -> Iterator[Figure]:
    boards = [board for board in CHASSIS if options.wants(board)] or CHASSIS
    seeds = count(options.seed)  # one each, so that no two cases share a robot or a floor

    def outcomes_of(kinds: Sequence[str | None], each: int) -> dict[Case, Outcome]:
        cases = [
            Case(board, world, wrong, next(seeds))
            for wrong, board, world, _ in product(kinds, boards, WORLDS, range(each))
        ]
        return dict(zip(cases, in_parallel(try_case, cases), strict=True))

    wrong = outcomes_of(WRONG, options.count(1, 1))
    for group in (*WRONG, *WORLDS, "all"):
        some = [wrong[case] for case in wrong if group in (case.wrong, case.world, "all")]
        name = f"wrong figures, {group}, of {len(some)}"
        yield Figure(f"{name}: named first", percent(o.named for o in some), "%")
        close = percent(o.close for o in some)
        yield Figure(f"{name}: and within 5% or 5 degrees", close, "%", at_least=90)
    sound = outcomes_of([None], 1 if options.quick else SOUND_RUNS // len(CHASSIS) // len(WORLDS))
    alarms = [outcome for outcome in sound.values() if not outcome.named]
    yield Figure(f"sound robots given a cause, of {len(sound)}", len(alarms), at_most=0)
    yield Figure("of those, in a run that did not fail", sum(o.arrived for o in alarms), at_most=0)
    for name, outcomes in (("sound", sound), ("wrong", wrong)):
        agree = percent(outcome.twin_agrees for outcome in outcomes.values())
        yield Figure(f"twins of {name} robots that end as they did", agree, "%", at_least=90)
    on_mats = [o.seconds for case, o in (wrong | sound).items() if case.board not in THIN_WALLS]
    if on_mats:
        yield Figure("longest to explain a mat run, in CPU time", max(on_mats), "s", at_most=5)


def try_case(case: Case) -> Outcome:
    maze, mistake = maze_for(case), mistake_in(case)
    data, arrived = drive(maze, load_profile(case.board), mistake, case.world, case.seed)
    log, began_s = read_log(data), time.process_time()
    try:
        explanation = explain(log)
    except InputError:  # too short
        explanation = Explanation([], log)
    seconds = time.process_time() - began_s
    told = maze_for(case, round(mistake.outline.cell_mm))
    twin_arrived = drive(told, mistake.profile, mistake, twin_of(explanation), 0)[1]
    return Outcome(*judge(mistake, explanation.causes), arrived, arrived == twin_arrived, seconds)


def judge(mistake: Mistake, causes: list[Cause]) -> tuple[bool, bool]:
    """No recording can tell the wheel's size from its counts, so those are named together."""
    if not mistake.setting:
        return not causes, not causes
    first = causes[: 2 if causes and causes[0].name == "wheel-size" else 1]
    named = any(cause.setting == mistake.setting for cause in first)
    return named, any(mistake.is_mended_by(cause.setting, cause.value) for cause in first)


def maze_for(case: Case, cell_mm: int | None = None) -> Maze:
    cell_mm = cell_mm or CELL_MM.get(case.board)
    if case.board in THIN_WALLS:
        return generate(6, style="contest", seed=case.seed, cell_mm=cell_mm)
    if Random(case.seed).random() < 0.5:
        return generate(5, style="strewn", seed=case.seed, cell_mm=cell_mm)
    return load_maze("mat", cell_mm=cell_mm)


def mistake_in(case: Case) -> Mistake:
    """One figure is wrong by 15 to 40%, or an angle by 20 to 60 degrees."""
    random = Random(str(case))
    profile, outline = deepcopy(load_profile(case.board)), maze_for(case).outline
    way = random.choice((1, -1))
    ratio = 1 + way * random.uniform(0.15, 0.4)
    if case.wrong == "cell":
        told = maze_for(case, round(outline.cell_mm * ratio)).outline
        return Mistake(profile, told, "cell_mm", outline.cell_mm)
    if case.wrong == "angle":
        mount = random.choice(profile["range"][1:] or profile["range"])
        truth = mount["angle_deg"]
        mount["angle_deg"] += way * random.uniform(20, 40 if truth == 0 else 45)
        return Mistake(profile, outline, f"range.{mount['name']}.angle_deg", truth)
    if case.wrong is None:
        return Mistake(profile, outline)
    table, key = {
        "wheel": ("body", "wheel_diameter_mm"),
        "counts": ("encoders", "counts_per_turn"),
        "track": ("body", "track_mm"),
    }[case.wrong]
    truth = profile[table][key]
    profile[table][key] *= ratio
    return Mistake(profile, outline, f"{table}.{key}", truth)


def drive(
    maze: Maze, built: dict, told: Mistake, errors: WorldChoice, seed: int
) -> tuple[bytes, bool]:
    """The log as a board would store it, and whether the robot truly arrived and knew it."""
    world = World(maze, built, errors, seed)
    processor = Processor(world)
    hardware = SimulatedHardware(processor, Flash(processor))
    with redirect_stdout(sys.stderr), Robot(hardware, told.profile, told.outline) as robot:
        robot.time_limit_s = 240
        outcome = robot.solve(flood_fill).outcome
        assert robot.log
        arrived = outcome == "goal" and world.trail.path[-1] in maze.outline.goals
        return robot.log.to_bytes(), arrived
