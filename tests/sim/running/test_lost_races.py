from mazebot_sim.running.run import Account
from mazebot_tools.options import runs
from support.logs import new_log


def test_a_race_that_was_lost_and_tried_again_is_reported(capsys):
    log, _ = new_log()
    for outcome, reason in (("goal", None), ("stopped", "It skidded."), ("stopped", "Flat.")):
        log.phase("fast run")
        log.end(outcome, reason)
    lost = Account("stopped", log=log.to_bytes()).lost_races()
    assert lost == ["It skidded."]  # the last one's reason is the run's own

    row = {"maze": "mat", "solver": "flood", "outcome": "goal", "moves": 8, "lost_races": lost}
    runs.show([row], 1, as_json=False)
    assert "A fast run was lost, and the robot tried again. It skidded." in capsys.readouterr().out
