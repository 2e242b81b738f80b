"""Where a control tick's time goes on the emulated Pico, for whoever tunes the firmware.

Run it with `python -m mazebot_tools.bench._chip_profile BOARD [--seconds N] [--race]`.
"""

import typer

from mazebot_tools.bench import Options
from mazebot_tools.bench._chip_run import SOLVERS, deployed_pico, record_run
from mazebot_tools.bench.chip import QUICK_RUN_S, run_figures

FUNCTIONS_SHOWN = 40
GAPS_SHOWN = 5


def main(
    board: str, seconds: float = QUICK_RUN_S, seed: int = 0, race: bool = False, image: bool = False
) -> None:
    if board not in SOLVERS:
        raise typer.BadParameter(f"Choose from: {', '.join(SOLVERS)}.", param_hint="BOARD")
    with deployed_pico(board, Options(seed=seed).contest_mazes()[0], seed, race, image) as pico:
        run = record_run(pico, seconds, race)
        print(*run.printed, sep="\n")
        for figure in run_figures(run, image):
            print(f"{figure.name}: {figure.value:.2f} {figure.unit}")

        if race:
            print(f"planning: {run.planning_s:.2f} s")

        ticks = len(run.ticks)
        print("\nown us a tick  calls a tick  own us a call  us a call  function")
        for total in run.probe.totals(run.ticks[0].start_s, run.ticks[-1].start_s)[
            :FUNCTIONS_SHOWN
        ]:
            own_us = 1e6 * total.own_seconds
            print(
                f"{own_us / ticks:13.0f} {total.calls / ticks:13.2f} {own_us / total.calls:14.0f}"
                f" {1e6 * total.seconds / total.calls:10.0f}  {total.name}"
            )

        print("\nThe longest gaps, and the milliseconds of the functions that began in them:")
        for tick in sorted(run.ticks, key=lambda tick: -tick.gap_s)[:GAPS_SHOWN]:
            totals = run.probe.totals(tick.start_s, tick.start_s + tick.gap_s)[:4]
            culprits = ", ".join(f"{each.name} {1000 * each.own_seconds:.1f}" for each in totals)
            print(f"{1000 * tick.gap_s:5.1f} ms at {tick.start_s:.1f} s: {culprits}")


if __name__ == "__main__":
    typer.run(main)
