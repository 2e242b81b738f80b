"""Calibrated mice in contest mazes: their speed, their contacts, and faults in a fast run."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from mazebot.maze.diagonals import quickest_route
from mazebot.maze.flood import no_pause, shortest_route
from mazebot.maze.map import UNKNOWN
from mazebot.racing.diagonal_turns import DiagonalTurns
from mazebot.racing.race_times import LATENESS, RaceTimes
from mazebot.racing.timetable import Timetable
from mazebot_sim.mazes import Maze
from mazebot_sim.profiles import load_profile
from mazebot_sim.running.calibration import calibrate_before
from mazebot_sim.running.gates import ATTEMPT_S
from mazebot_sim.running.parallel import in_parallel
from mazebot_sim.running.racing import race_in
from mazebot_sim.running.run import Run
from mazebot_sim.running.simulation import run_in
from mazebot_sim.world import World
from mazebot_tools.bench import Figure, Options

FAST_MM_S = {"pico-mouse": 850, "pico-racer": 1300}
SEARCH_MM_S = 620
MOST_PREDICTION_ERROR = 5
MUJOCO, CRASH, FAULTS = "MuJoCo", "crash", "fault in a fast run"
# Our own image, at what the emulated Pico takes at 200 MHz.
IMAGE = {"image": 1, "cpu_scale": 125 / 200}
UNTOUCHED = {
    "typical": 98,
    "home": 95,
    "image in typical": 98,
    "image in home": 95,
    "rough": 95,
    "wild": 90,
    MUJOCO: 90,
}

# At these speeds a fault can mean a contact. It must then still finish, or stop and say why.
MUST_FINISH = ("pushed", "long-pause", "tof-dropouts", "tof-frozen")
MUST_NAME = {"wheel-stall": "wheel", "encoder-dead": "encoder", "lifted": "place"}


class Job(NamedTuple):
    board: str
    case: str
    maze: Maze
    seed: int


def measure(options: Options) -> Iterator[Figure]:
    mazes, count = options.contest_mazes(), options.count(6, 2)
    mazes = [mazes[number * len(mazes) // count] for number in range(count)]
    for board in FAST_MM_S:
        for case in (*UNTOUCHED, CRASH, FAULTS):
            if not options.wants(f"{board}, {case}"):
                continue
            jobs = [Job(board, case, maze, options.seed + n) for n, maze in enumerate(mazes)]
            values = defaultdict(list)
            for measured in in_parallel(_try, jobs):
                for name, value in measured.items():
                    values[name].append(value)
            for name, each in values.items():
                yield from _figures(board, case, name, each)


def _figures(board: str, case: str, name: str, values: list[float]) -> Iterator[Figure]:
    title, judged = f"{board}, {case}: {name} ({len(values)} runs)", case.endswith("typical")
    if name.endswith("speed"):
        least = SEARCH_MM_S if name.startswith("search") else FAST_MM_S[board]
        yield Figure(title, fmean(values), "mm/s", at_least=least if judged else None)
    elif name.endswith("score"):
        yield Figure(title, fmean(values), "s")
    elif name.startswith("error"):
        most = MOST_PREDICTION_ERROR if judged else None
        yield Figure(title + ", mean", fmean(values), "%", at_most=most)
        yield Figure(title + ", worst", max(values), "%", at_most=most)
    elif "share" in name:
        yield Figure(title, 100 * fmean(values), "%")
    elif name.startswith("never"):
        yield Figure(title, 100 * fmean(values), "%", at_least=100)
    else:
        least = None if name.endswith(", untouched") else UNTOUCHED.get(case, 95)
        yield Figure(title, 100 * fmean(values), "%", at_least=least)


def _try(job: Job) -> dict[str, float]:
    profile, engine = load_profile(job.board), "mujoco" if job.case == MUJOCO else "builtin"
    errors = job.case if job.case in ("home", "rough", "wild") else "typical"
    if job.case.startswith("image"):
        errors = IMAGE | {"like": job.case.split()[-1]}

    def world(*faults: str) -> World:
        return World(job.maze, profile, errors, job.seed, faults, engine)

    calibration = calibrate_before(world(), "hal", engine)
    if job.case == FAULTS:
        runs = {
            name: race_in(world(name), calibration.stored) for name in (*MUST_FINISH, *MUST_NAME)
        }
        return _under_faults(runs)

    place = world(CRASH) if job.case == CRASH else world()
    run = calibration.add_to(run_in(place, "explore", fast_run=True, stored=calibration.stored))
    measured: dict[str, float] = {"never a false goal": run.outcome != "lost"}
    if job.case != CRASH:
        measured["search, return and fast run untouched"] = run.ok and calibration.report.ok
        return measured | _speeds(run, profile, place.build.grip_mm_s2)
    if place.faults.struck(CRASH):
        finished = run.outcome == "goal" and place.now_s <= ATTEMPT_S
        measured["finishes a fast run in ten minutes"] = finished
    return measured


def _speeds(run: Run, profile: dict, grip_mm_s2: float) -> dict[str, float]:
    if not (run.gate_time_s and run.fast_time_s and run.cost_s and run.map):
        return {}
    cell_mm, moves = run.maze.outline.cell_mm, len(shortest_route(run.maze.map) or ()) - 1
    walls = zip(run.map.walls, run.maze.map.walls, strict=True)
    return {
        "no wrong wall": all(seen in (UNKNOWN, true) for seen, true in walls),
        "fast run, mean speed": (moves - 1) * cell_mm / run.gate_time_s,
        "fast run, share of what the grip alone allows": _ideal_s(run.maze, profile, grip_mm_s2)
        / run.fast_time_s,
        "search, mean speed": run.moves * cell_mm / run.time_s,
        "error of the predicted time": 100 * abs(run.cost_s / run.fast_time_s - 1),
        "mean UK score": run.uk_score_s or ATTEMPT_S,
        "mean APEC score": run.apec_score_s or ATTEMPT_S,
    }


def _ideal_s(maze: Maze, profile: dict, grip_mm_s2: float) -> float:
    """The quickest run by the same turns, with all of the true grip and no other limit."""
    pace = Timetable(profile, maze.outline.cell_mm)
    pace.accel = pace.turning_accel = grip_mm_s2
    pace.top = pace.top_aslant = pace.wheel_mm_s = pace.flat_out = 1e6
    times = RaceTimes(DiagonalTurns(pace, maze.outline, 0), pace)
    route = quickest_route(maze.map, times, no_pause)[0] or []
    return times.route_s(route, maze.outline.facing, no_pause) / LATENESS


def _under_faults(runs: dict[str, Run]) -> dict[str, float]:
    measured: dict[str, float] = {
        "never a false goal": all(run.outcome != "lost" for run in runs.values())
    }
    for name, run in runs.items():
        finished = run.outcome == "goal"
        if name in MUST_FINISH:
            measured[f"{name}, finishes"] = finished
            measured[f"{name}, untouched"] = run.ok
        else:
            says_why = MUST_NAME[name] in (run.reason or "")
            measured[f"{name}, finishes or stops and says why"] = finished or says_why
    return measured
