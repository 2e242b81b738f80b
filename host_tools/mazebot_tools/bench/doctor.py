"""Whether `mazebot doctor` names each fault, spares sound robots, and touches no wall."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from itertools import count, product
from math import ceil
from pathlib import Path
from random import Random
from typing import NamedTuple

from mazebot.hal import SIDE_NAMES
from mazebot.modes.doctor.patient import Patient
from mazebot_sim.errors import InputError
from mazebot_sim.levels.flash import Flash
from mazebot_sim.levels.hal import SimulatedHardware
from mazebot_sim.levels.pins import Board
from mazebot_sim.levels.virtual.finder import find_micropython
from mazebot_sim.mazes import generate, load_maze
from mazebot_sim.profiles import load_profile
from mazebot_sim.running.parallel import in_parallel
from mazebot_sim.world import World
from mazebot_sim.world.breakage import break_parts
from mazebot_sim.world.faults import check_faults
from mazebot_sim.world.processor import Processor
from mazebot_tools.bench import Figure, Options, explain
from mazebot_tools.bench.explain import CHASSIS, WORLDS, mistake_in
from mazebot_tools.diagnosis.doctor import visit
from mazebot_tools.diagnosis.doctor.chart import SKIP

ONE_SIDED = (
    *("motor-reversed", "encoder-reversed", "wheel-stall", "encoder-dead"),
    *("wheel-reversed", "encoder-skips", "encoder-one-way", "disc-chatter"),
)
HARMLESS = "tof-kept-address"
FAULTS = (
    *ONE_SIDED,
    *("motors-swapped", "gyro-reversed", "battery-low", "i2c-glitch", "i2c-stuck"),
    *("tof-missing", "tof-init-hang", "tof-dropouts", "tof-frozen", "tof-offset"),
    *("tof-sees-floor", HARMLESS, "echo-missing", "echo-latched", "emitter-dead", "sunlight"),
)
NEEDS = {  # the simplest robot that can have it
    "gyro-reversed": "esp32",
    HARMLESS: "pico-mouse",
    "echo-missing": "xrp",
    "echo-latched": "xrp",
    "disc-chatter": "kit",
    "emitter-dead": "gemini",
    "sunlight": "gemini",
}
# With no gyro and no room to turn, or with so few counts, it does not look for these.
BEYOND_THE_DOCTOR = {"gemini": ("encoder-skips", "encoder-one-way"), "kit": ("encoder-skips",)}
CELL_MM = {"xrp": 400, "kit": 400}  # for those that need more than the usual
PLACES = ("mat", "contest start", "dead end", "anywhere")
WRONG_FIGURES = ("wheel", "track", "angle")
SOUND_ROBOTS = 3  # of each profile
ON_VIRTUAL_ROBOT = 3  # faults
MAZEBOT = (sys.executable, "-c", "from mazebot_tools.cli import main; main()")


class Case(NamedTuple):
    board: str
    fault: str | None
    seed: int
    place: str = "mat"
    world: str = "rough"


class Outcome(NamedTuple):
    right: bool  # it named that fault, on that side, and no other
    complete: bool
    contacts: int


def measure(options: Options) -> Iterator[Figure]:
    find_micropython()
    boards = [board for board in CHASSIS if options.wants(board)] or CHASSIS
    seeds, random = count(options.seed), Random(options.seed)

    # A visit to the virtual robot takes five times as long, so the seed picks a few.
    faults = random.sample(FAULTS, 1 if options.quick else ON_VIRTUAL_ROBOT)
    faulty = [Case(NEEDS.get(name, "pico"), name, next(seeds)) for name in faults]
    sound = [Case("pico", None, next(seeds))]
    yield from _figures("virtual robot", faulty, sound, _on_virtual_robot, share=1.0)

    def cases(kinds: Sequence[str | None], each: int) -> list[Case]:
        return [
            Case(board, fault, next(seeds), random.choice(PLACES), random.choice(WORLDS))
            for fault, board, _ in product(kinds, boards, range(each))
            if fault is None or can_have(load_profile(board), fault)
        ]

    faulty = cases(FAULTS[:1] if options.quick else FAULTS, options.count(1, 1))
    sound = cases([None], 1 if options.quick else SOUND_ROBOTS * options.count(1, 1))
    yield from _figures("pins level, every profile and place", faulty, sound, _at_pins, share=0.98)

    wrong = [
        explain.Case(board, random.choice(WORLDS), figure, next(seeds))
        for figure, board, _ in product(WRONG_FIGURES, boards, range(options.count(1, 1)))
    ]
    outcomes = list(in_parallel(_with_wrong_figure, wrong))
    named = sum(one.right for one in outcomes)
    yield Figure(f"of {len(wrong)} wrong figures, named", named, at_least=ceil(0.98 * len(wrong)))
    yield Figure("wrong figures: contacts", sum(one.contacts for one in outcomes), at_most=0)


def can_have(profile: dict, fault: str) -> bool:
    try:
        check_faults([fault], profile)
    except InputError:
        return False
    return fault not in BEYOND_THE_DOCTOR.get(profile["name"], ())


def examine(world: World, profile: dict | None = None, level: str = "pins") -> list[dict]:
    """The unattended doctor's chart. `profile` is what the firmware is told."""
    break_parts(world)
    profile = profile or world.profile
    processor = Processor(world)
    if level == "hal":
        hardware = SimulatedHardware(processor, Flash(processor))
    else:
        hardware = Board(processor, world.profile).hardware(profile)
    return visit.examine(Patient(hardware, profile), profile, world.maze.outline, str).rows


def world_for(case: Case) -> World:
    cell_mm = CELL_MM.get(case.board)
    if case.place == "contest start":
        maze = generate(16, style="contest", seed=case.seed, cell_mm=cell_mm)
    elif case.place == "anywhere":
        maze = generate(5, style="strewn", seed=case.seed, cell_mm=cell_mm)
    else:
        maze = load_maze("mat", cell_mm=cell_mm)
    faults = [case.fault] if case.fault else []
    world = World(maze, load_profile(case.board), case.world, case.seed, faults)
    random = Random(case.seed)
    if case.place == "dead end":
        world.place((2, 4), random.randrange(4))
    elif case.place == "anywhere":
        cells = [(x, y) for x in range(5) for y in range(5) if not maze.is_block(x, y)]
        walled = [cell for cell in cells if not all(maze.is_open(*cell, way) for way in range(4))]
        world.place(random.choice(walled), random.randrange(4))
    return world


def judge(case: Case, world: World, rows: list[dict], contacts: int) -> Outcome:
    side = SIDE_NAMES[world.faults.side] if case.fault in ONE_SIDED else None
    expected = set() if case.fault in (None, HARMLESS) else {(case.fault, side)}
    if case.fault == "wheel-reversed":
        expected |= {("motor-reversed", side), ("encoder-reversed", side)}
    named = {(row["fault"], row.get("side")) for row in rows if row["fault"]}
    return Outcome(named == expected, all(row["status"] != SKIP for row in rows), contacts)


def _figures(
    where: str, faulty: list[Case], sound: list[Case], run: Callable[[Case], Outcome], share: float
) -> Iterator[Figure]:
    ill, well = list(in_parallel(run, faulty)), list(in_parallel(run, sound))
    named, alarms = sum(one.right for one in ill), sum(not one.right for one in well)
    yield Figure(f"{where}: of {len(ill)} faults, named", named, at_least=ceil(share * len(ill)))
    yield Figure(f"{where}: false alarms on {len(well)} sound robots", alarms, at_most=0)
    yield Figure(f"{where}: of those, left undecided", sum(not one.complete for one in well))
    yield Figure(f"{where}: contacts", sum(one.contacts for one in ill + well), at_most=0)


def _at_pins(case: Case) -> Outcome:
    world = world_for(case)
    return judge(case, world, examine(world), world.trail.contacts)


def _with_wrong_figure(case: explain.Case) -> Outcome:
    mistake = mistake_in(case)
    world = World(explain.maze_for(case), load_profile(case.board), case.world, case.seed)
    rows = examine(world, mistake.profile, "hal")
    settings = [setting for row in rows for setting, _ in row.get("settings", ())]
    return Outcome(mistake.setting in settings, True, world.trail.contacts)


def _on_virtual_robot(case: Case) -> Outcome:
    """With the three commands that an owner would type."""
    with tempfile.TemporaryDirectory() as folder:
        runs = Path(folder, "runs.jsonl")
        words = ["virtual", "mat", "--listen", "127.0.0.1:0", "--report", str(runs)]
        words += ["--board", case.board, "--world", "rough", "--seed", str(case.seed)]
        words += ["--fault", case.fault] if case.fault else []
        cells = ["--cell-mm", str(CELL_MM[case.board])] if case.board in CELL_MM else []
        words += cells
        with subprocess.Popen(
            [*MAZEBOT, *words], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        ) as robot:
            try:
                assert robot.stdout
                port = robot.stdout.readline().removeprefix("listening on").strip()
                if not port:
                    raise InputError("The virtual robot did not start.")
                _mazebot("deploy", "--port", port, "--board", case.board, *cells)
                report = json.loads(_mazebot("doctor", "--port", port, "--yes", "--json"))
            finally:
                robot.communicate("quit\n")
        contacts = sum(json.loads(line)["contacts"] for line in runs.read_text().splitlines())
    return judge(case, world_for(case), report["checks"], contacts)


def _mazebot(*words: str) -> str:
    done = subprocess.run([*MAZEBOT, *words], capture_output=True, text=True)
    if not done.stdout:
        raise InputError(f"`mazebot {words[0]}` failed: {done.stderr.strip()}")
    return done.stdout
