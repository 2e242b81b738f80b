"""The lessons, on the lesson API alone: runs that give the textbook count with no contact."""

import io
import re
import tempfile
from collections.abc import Iterator
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import NamedTuple

from mazebot_sim.paths import FIRMWARE
from mazebot_sim.running.parallel import in_parallel
from mazebot_sim.running.run import Run
from mazebot_sim.running.simulation import simulate
from mazebot_tools.bench import Figure, Options

LESSONS = FIRMWARE / "demos" / "lessons"
RUNS = 10
QUICK_RUNS = 2


class Case(NamedTuple):
    name: str
    file: str
    maze: str
    moves: int  # by the true path
    prints: str
    setting: str = ""  # a line at the top of the lesson, changed as its page suggests
    outcome: str = "goal"

    def source(self) -> str:
        source = (LESSONS / self.file).read_text("utf-8")
        if not self.setting:
            return source
        return re.sub(rf"(?m)^{self.setting.split()[0]} = .*", self.setting, source)

    def is_met_by(self, run: Run, printed: str) -> bool:
        found = run.outcome, run.moves, run.contacts, printed.strip()
        return found == (self.outcome, self.moves, 0, self.prints)


CASES = (
    Case("fixed moves", "1_fixed_moves.py", "garden", 20, "ended 10 cells across and -6 up"),
    Case("right hand", "2_hand_rule.py", "mat", 8, "goal in 8 moves"),
    Case("left hand", "2_hand_rule.py", "mat", 20, "goal in 20 moves", "HAND = -90"),
    Case("loop", "3_loop.py", "ring", 17, "loop after 17 moves, with a lap of 16", "", "stopped"),
    Case("known map", "4_known_map.py", "mat", 8, "goal in 8 moves"),
    Case("numbers", "4b_numbers.py", "mat", 8, "goal in 8 moves"),
    Case("new block", "4c_new_block.py", "mat", 20, "a block at (3, 4)\ngoal in 20 moves"),
    Case("flood NESW", "5_flood_fill.py", "mat", 20, "goal in 20 moves, with 6 blocks"),
    Case(
        "flood ENSW",
        "5_flood_fill.py",
        "mat",
        8,
        "goal in 8 moves, with 0 blocks",
        "ORDER = 'ENSW'",
    ),
)


def measure(options: Options) -> Iterator[Figure]:
    seeds = range(options.seed, options.seed + (QUICK_RUNS if options.quick else RUNS))
    for case in CASES:
        good = sum(in_parallel(goes_well, [(case, seed) for seed in seeds]))
        name = f"{case.name}, {case.maze}: {case.moves} moves untouched, of {len(seeds)} runs"
        yield Figure(name, 100 * good / len(seeds), "%", at_least=98)
    good = sum(in_parallel(partial(goes_well, level="micropython"), [(c, seeds[0]) for c in CASES]))
    yield Figure("cases that do the same on MicroPython", good, at_least=len(CASES))


def goes_well(job: tuple[Case, int], level: str = "hal") -> bool:
    case, seed = job
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(io.StringIO()) as printed:
        script = Path(folder, case.file)
        script.write_text(case.source(), "utf-8")
        run = simulate(case.maze, script=script, seed=seed, level=level)
    return case.is_met_by(run, printed.getvalue())
