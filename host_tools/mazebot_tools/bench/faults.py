"""How often the robot does what it must under each fault, simulated in the typical world."""

from collections.abc import Iterator

from mazebot_sim.running.parallel import in_parallel
from mazebot_sim.running.requirements import REQUIREMENTS, meets, outlives_power_cut
from mazebot_tools.bench import Figure, Options
from mazebot_tools.bench._trials import percent


def measure(options: Options) -> Iterator[Figure]:
    seeds = range(options.seed, options.seed + options.count(10, 2))
    lost = 0
    for fault, requirement in REQUIREMENTS.items():
        for board in requirement.boards:
            if options.wants(name := f"{fault} on {board}: {requirement.must}"):
                trials = list(in_parallel(_try, [(fault, board, seed) for seed in seeds]))
                lost += sum(outcome == "lost" for _, outcome in trials)
                yield Figure(name, percent(met for met, _ in trials), "%", 98)
    if options.wants(name := "power-cut on pico: keeps its map and calibration"):
        yield Figure(name, percent(in_parallel(outlives_power_cut, seeds)), "%", 98)
    yield Figure("Runs that ended lost", lost, at_most=0)


def _try(trial: tuple[str, str, int]) -> tuple[bool, str]:
    return meets(*trial)
