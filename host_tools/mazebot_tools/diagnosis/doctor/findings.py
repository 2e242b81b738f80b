"""From the likeliest hypotheses to the faults, and the profile that suits this robot."""

from dataclasses import replace
from math import inf

from mazebot_tools.diagnosis.causes import causes_of
from mazebot_tools.diagnosis.course import course_of, thinned
from mazebot_tools.diagnosis.doctor.chart import FAIL, PASS, SKIP, WARN, range_part
from mazebot_tools.diagnosis.doctor.examination import Examination
from mazebot_tools.diagnosis.doctor.moves import Mover, mirror_image
from mazebot_tools.diagnosis.hypotheses import FAULT, lost_counts, wrong_figures
from mazebot_tools.diagnosis.motors import travel_mm
from mazebot_tools.diagnosis.optics import optics_of
from mazebot_tools.diagnosis.tracking import Tracker
from mazebot_tools.diagnosis.tracks import Hypothesis
from mazebot_tools.diagnosis.verdicts import Verdict
from mazebot_tools.diagnosis.weighing import weigh

KNOWN = 2.5  # the log of the odds, against the next wiring, at which a wiring is named
SETTLED = 12.0  # the same for a figure, at which it drives no more
MOST_READINGS = 400
# The doctor's names for the causes that `explain` has.
FAULTS = {
    "wheel-size": (FAIL, "wrong-scale"),
    "track": (FAIL, "wrong-scale"),
    "cell-size": (WARN, "wrong-cell"),
    "sensor-angle": (FAIL, "tof-misplaced"),
    "sensor-angles": (FAIL, "tof-misplaced"),
    "sensor-place": (FAIL, "tof-misplaced"),
    "sensors-swapped": (FAIL, "tof-misplaced"),
    "sensor-offset": (WARN, "tof-offset"),
}
DRIVEN = (
    "wheel-size",
    "track",
    "encoder-skips",
    "encoder-one-way",
    "sensor-angle",
    "sensor-angles",
)
CONVINCING = {"sensor-offset": 1.5, "cell-size": 30.0, "sensor-place": 20.0}


def is_wiring_known(mover: Mover) -> bool:
    """Its mirror image aside."""
    best, *others = (each.hypothesis for each in mover.suspects(KNOWN))
    alike = (best.encoders, best.ways), mirror_image(best)
    return all((other.encoders, other.ways) in alike for other in others)


def weigh_figures(exam: Examination, mover: Mover) -> list[Verdict]:
    """As `explain` would, for the likeliest wiring."""
    suspects = [each.hypothesis for each in mover.suspects(inf)]
    best, own = suspects[0], next((each for each in suspects if each.log_prior == 0), None)
    # Several wrong wires that happen to agree may be one wrong figure, which misled the filter.
    if own and best.log_prior < 2.1 * FAULT and own not in mover.ruled_out:
        found = _weigh(exam, mover, own, [replace(best, name="wiring", figures={})])
        if found[0].hypothesis.name != "wiring":
            mover.rule_out([each for each in suspects if each is not own])
            return [each for each in found if each.hypothesis.name != "wiring"]
    return _weigh(exam, mover, best, [])


def _weigh(
    exam: Examination, mover: Mover, wiring: Hypothesis, rivals: list[Hypothesis]
) -> list[Verdict]:
    base = Hypothesis(encoders=wiring.encoders, ways=wiring.ways, gyro_way=wiring.gyro_way)
    recording = exam.recording()
    hypotheses = [base, *wrong_figures(base, recording), *lost_counts(base, exam.figures), *rivals]
    hypotheses = [each for each in hypotheses if _could_show(exam, each)]
    tracker = Tracker(exam.figures, mover.outline, hypotheses, knock=-9.0)
    course = course_of(recording, travel_mm(recording, mover.motors), 2500, spot_mm=8)
    tracker.follow(thinned(course, MOST_READINGS))
    return weigh(tracker, course, suspicious=False)


def _could_show(exam: Examination, hypothesis: Hypothesis) -> bool:
    """Of a sensor that has seen no wall of this cell, any figure could be believed."""
    if hypothesis.part is None or not hypothesis.name.startswith("sensor"):
        return True
    most_mm = inf if "angle" in hypothesis.name else 0.8 * exam.outline.cell_mm
    return exam.nearest_mm.get(hypothesis.part, inf) < most_mm


def is_open_question(found: list[Verdict]) -> bool:
    """Would more driving settle it? It does not tell an offset from a wider cell."""
    first, *others = found
    if first.hypothesis.name == "encoder-one-way" and _is_convincing(first):
        return False  # and each further move would leave it further from where it believes
    rivals = [each for each in others if first.log_odds - each.log_odds < SETTLED]
    if first.hypothesis.name == "sound":
        rivals = [each for each in rivals if each.log_odds > -7]
    return bool(rivals) and any(each.hypothesis.name in DRIVEN for each in (first, *rivals))


def may_count_one_way(found: list[Verdict]) -> bool:
    least = found[0].log_odds - KNOWN
    return any(
        each.hypothesis.name == "encoder-one-way" and each.log_odds > least for each in found
    )


def _is_convincing(verdict: Verdict) -> bool:
    least = CONVINCING.get(verdict.hypothesis.name, 3.0)
    return verdict.hypothesis.name != "sound" and verdict.log_odds > least


def judge(exam: Examination, mover: Mover, found: list[Verdict], all_round: bool) -> None:
    best, known = mover.suspects()[0].hypothesis, is_wiring_known(mover)
    if len(exam.figures.wheels) > 2 and exam.trusts_gyro and exam.nearest_mm and not known:
        text = "No wiring of four mecanum wheels explains how it moved."
        exam.chart.note("direction", FAIL, text, "rollers-wrong")
    elif known:
        _judge_wiring(exam, mover, best)
    else:
        _judge_agreement(exam, mover)
    if not found or any(row["fault"] == "disc-chatter" for row in exam.chart.rows):
        pass  # nothing could be measured
    elif _is_convincing(found[0]) and (known or found[0].hypothesis.name == "tof-sees-floor"):
        _judge_figures(exam, found)
    elif known:
        exam.chart.note("figures", PASS, "Nothing that it saw is against the profile's figures.")
    for sensor in sorted(exam.sensors - exam.nearest_mm.keys()):
        mount = exam.figures.mounts[sensor]
        if optics_of(mount["chip"]).lens_mm and (mount["angle_deg"] or mover.furthest_turn() > 0.5):
            text = "None of its light came back, however the robot turned."
            exam.chart.note(range_part(mount), WARN, text, "emitter-dead")
        elif all_round:
            text = "It saw nothing in any of the four directions."
            exam.chart.note(range_part(mount), WARN, text, "tof-blind")


def _judge_figures(exam: Examination, found: list[Verdict]) -> None:
    causes = causes_of(found, exam.figures, exam.outline)
    hypothesis, names = found[0].hypothesis, exam.figures.wheels
    status, fault = FAULTS.get(hypothesis.name, (FAIL, hypothesis.name))
    text = " ".join(cause.finding for cause in causes[:3])
    more: dict = {"settings": [(each.setting, each.value) for each in causes[:3] if each.setting]}
    if fault in ("wrong-scale", "tof-misplaced"):
        more["advice"] = [cause.advice for cause in causes[:3]]
    if hypothesis.part is None or hypothesis.name == "sensor-angles":
        exam.chart.note("figures", status, text, fault, **more)
    elif hypothesis.name.startswith("encoder"):
        side = names[hypothesis.part]
        exam.chart.note(f"{side} encoder", status, text, fault, side=side)
    else:
        part = range_part(exam.figures.mounts[hypothesis.part])
        exam.chart.note(part, status, text, fault, **more)


def _judge_wiring(exam: Examination, mover: Mover, best: Hypothesis) -> None:
    assert best.encoders and best.ways
    chart, names = exam.chart, exam.figures.wheels
    outputs = [mover.motors[encoder] for encoder in best.encoders]
    motor_ways = [way * mover.signs[e] for way, e in zip(best.ways, best.encoders, strict=True)]
    encoder_ways = [1] * len(names) if exam.figures.has_discs else list(best.ways)
    rivals = [(each.hypothesis.encoders, each.hypothesis.ways) for each in mover.suspects(2.0)]
    unsure = mirror_image(best) in rivals
    _judge_places(exam, "motor", outputs, motor_ways, unsure)
    _judge_places(exam, "encoder", list(best.encoders), encoder_ways, unsure)
    if motor_ways == encoder_ways and motor_ways.count(-1) == 1:
        side = names[motor_ways.index(-1)]
        found = "It turns backwards while it counts forwards, so the robot spins."
        chart.note(f"{side} wheel", FAIL, found, "wheel-reversed", side=side)
    if best.gyro_way < 0:
        mend = {"gyro": {"reversed": not exam.profile["gyro"]["reversed"]}}
        found = "It reports a turn to the left as a turn to the right."
        chart.note("gyro", FAIL, found, "gyro-reversed", mend=mend)
    mended = any(row.get("mend") for row in chart.rows)
    chart.note(
        "direction", PASS, "Found; the failures allow for it." if mended else "As it should be."
    )


def _judge_places(
    exam: Examination, kind: str, places: list[int], ways: list[int], unsure: bool
) -> None:
    """By wheel, `places` has the profile's entry that is wired there, and `ways` its direction."""
    names, table, verb = exam.figures.wheels, kind + "s", "Turns" if kind == "motor" else "Counts"
    entries = {}
    for side, place, way in zip(names, places, ways, strict=True):
        entry = exam.profile[table][names[place]]
        entries[side] = {"pins": entry["pins"], "reversed": entry["reversed"] != (way < 0)}
        if way < 0:
            found = f"{verb} backwards when it should go forwards."
            mend = {table: {side: entries[side]}}
            exam.chart.note(f"{side} {kind}", FAIL, found, f"{kind}-reversed", side=side, mend=mend)
        else:
            exam.chart.note(f"{side} {kind}", PASS, f"{verb} forwards.")
    if astray := [name for wheel, name in enumerate(names) if places[wheel] != wheel]:
        found = f"These {table} are on each other's pins: {', '.join(astray)}."
        exam.chart.note(
            table, FAIL, found, f"{table}-swapped", mend={table: entries}, unsure=unsure
        )


def _judge_agreement(exam: Examination, mover: Mover) -> None:
    """All that the encoders can tell by themselves."""
    chart, names = exam.chart, exam.figures.wheels
    chart.note("direction", SKIP, "No sensor could tell which way is forwards.")
    for encoder, (motor, sign) in enumerate(zip(mover.motors, mover.signs, strict=True)):
        chart.note(f"{names[encoder]} encoder", PASS, "Counts.")
        if sign < 0:
            found = "The motor and its encoder disagree about which way is forwards."
            chart.note(f"{names[motor]} motor", FAIL, found, "wheel-disagrees", side=names[motor])
        else:
            chart.note(f"{names[motor]} motor", PASS, "Turns.")
    if mover.motors != sorted(mover.motors):
        found = "A motor turns another wheel's encoder, so the motors or the encoders are swapped."
        chart.note("motors", FAIL, found, "motors-swapped", unsure=True)
    elif min(mover.signs) > 0 and all(
        len(set(each.hypothesis.ways or ())) > 1 for each in mover.suspects(KNOWN)
    ):
        chart.note("direction", FAIL, "Told to roll straight, it spins.", "wheel-backwards")
