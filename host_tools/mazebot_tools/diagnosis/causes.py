"""Puts a verdict into plain words, with the setting or the wire to change."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from math import cos, degrees, exp, radians, sin
from typing import Any

from mazebot.maze.outline import Outline
from mazebot_tools.diagnosis.motors import Pairing
from mazebot_tools.diagnosis.recording import Figures
from mazebot_tools.diagnosis.tracks import (
    ANGLE,
    CELL,
    OFFSET,
    PER_SENSOR,
    TRACK,
    WHEEL,
    Hypothesis,
    of_sensor,
)
from mazebot_tools.diagnosis.verdicts import Verdict

ALIKE = 4.0  # causes whose log-odds are this close are named together
CAUTION = 0.5  # the model is not the world, so its odds are taken at their square root
MEASURE_BOTH = "A turn cannot tell the track from the wheels' size, so measure both."
COMPASS = ("north", "east", "south", "west")


@dataclass(frozen=True)
class Cause:
    name: str
    finding: str  # what the recording shows
    advice: str  # what to change, or the test that tells it from another cause
    chance: float = 1.0
    time_s: float | None = None  # when it showed
    setting: str | None = None  # as `--set` spells it
    value: Any = None
    world: dict = field(default_factory=dict)  # the keys of a world in which it is so

    @property
    def text(self) -> str:
        return f"{self.finding} {self.advice}"


def causes_of(verdicts: list[Verdict], figures: Figures, outline: Outline) -> list[Cause]:
    """The likeliest, and those that look like it."""
    wrong = [each for each in verdicts if each.hypothesis.name in _WORDINGS]
    total = sum(exp(CAUTION * (each.log_odds - verdicts[0].log_odds)) for each in verdicts)
    causes = []
    for verdict in wrong:
        if verdict is wrong[0] or verdict.log_odds > max(wrong[0].log_odds - ALIKE, 0):
            chance = exp(CAUTION * (verdict.log_odds - verdicts[0].log_odds)) / total
            causes += _WORDINGS[verdict.hypothesis.name](verdict, figures, outline, chance)
    if {"body.track_mm", "encoders.counts_per_turn"} <= {cause.setting for cause in causes}:
        causes[0] = replace(causes[0], advice=f"{causes[0].advice} {MEASURE_BOTH}")
    return causes


def _wheel_size(verdict: Verdict, figures: Figures, _: Outline, chance: float) -> list[Cause]:
    """No recording can tell a wheel's size from the counts in its turn."""
    told_mm, ratio = float(figures.wheel_mm.mean()), exp(verdict.state[WHEEL])
    told_counts = figures.profile["encoders"]["counts_per_turn"]
    mm, counts = round(told_mm * ratio, 1), round(told_counts / ratio, 1)
    size = Cause(
        "wheel-size",
        f"The wheels roll as if they were {mm:g} mm across, not {told_mm:.3g} mm.",
        f"Measure one. If so, put `wheel_diameter_mm = {mm:g}` under [body].{_stale(figures)}",
        0.6 * chance,
        setting="body.wheel_diameter_mm",
        value=mm,
        world={"wheel_scale": ratio},
    )
    count = Cause(
        "counts-per-turn",
        f"Or a turn of a wheel gives {counts:g} counts, not {told_counts:g}.",
        f"If the wheels do measure {told_mm:.3g} mm, put `counts_per_turn = {counts:g}` under"
        " [encoders]. All four edges count.",
        0.4 * chance,
        setting="encoders.counts_per_turn",
        value=counts,
        world={"counts_scale": 1 / ratio},
    )
    if 0.45 < ratio < 2.2:
        return [size, count]
    finding = "A" + count.finding.removeprefix("Or a")  # nobody mistakes a wheel by so much
    return [replace(count, finding=finding, chance=chance)]


def _track(verdict: Verdict, figures: Figures, _: Outline, chance: float) -> list[Cause]:
    mm = round(max(figures.true_track_mm(verdict.state[TRACK]), 0.3 * figures.track_mm), 1)
    finding = (
        f"The robot turns as if its wheels were {mm:g} mm apart, not {figures.track_mm:.3g} mm."
    )
    advice = (
        f"Measure between the middles of the tyres. If so, put `track_mm = {mm:g}` under"
        f" [body].{_stale(figures)}"
    )
    world = {"track_scale": mm / figures.track_mm}
    return [Cause("track", finding, advice, chance, None, "body.track_mm", mm, world)]


def _cell_size(verdict: Verdict, _: Figures, outline: Outline, chance: float) -> list[Cause]:
    ratio = exp(verdict.state[CELL])
    mm = round(outline.cell_mm * ratio)
    finding = f"The cells seem to be {mm} mm from middle to middle, not {outline.cell_mm:g} mm."
    advice = f"Measure a few. If so, deploy again with `--cell-mm {mm}`."
    world = {"cell_scale": ratio}
    return [Cause("cell-size", finding, advice, chance, None, "cell_mm", mm, world)]


def _sensor(verdict: Verdict, figures: Figures, _: Outline, chance: float) -> list[Cause]:
    hypothesis, sensor = verdict.hypothesis, verdict.hypothesis.part or 0
    mount = figures.mounts[sensor]
    name, aim = mount["name"], radians(mount["angle_deg"])

    def cause(finding: str, advice: str, key: str, value: float, share: float = 1.0) -> Cause:
        advice += f" If so, put `{key} = {value:g}` in the {name} sensor's [[range]] table."
        setting, world = f"range.{name}.{key}", {"range": {name: {key: value}}}
        return Cause(hypothesis.name, finding, advice, share * chance, None, setting, value, world)

    def moved(finding: str, x_mm: float, y_mm: float, share: float) -> Cause:
        key, mm = ("forward_mm", x_mm) if abs(x_mm) >= abs(y_mm) else ("left_mm", y_mm)
        advice = "Measure its place from the middle of the axle."
        found = cause(finding, advice, key, round(mount[key] + mm), share)
        return replace(found, name="sensor-place")

    if hypothesis.name == "sensor-angle":
        turned = degrees(verdict.state[of_sensor(ANGLE, sensor)])
        deg = round(180 - (180 - mount["angle_deg"] - turned) % 360)
        finding = f"The {name} sensor looks along {deg} degrees, not {mount['angle_deg']:.3g}."
        return [
            cause(
                finding,
                "Check it: angles count from straight ahead, to the left.",
                "angle_deg",
                deg,
            )
        ]
    if hypothesis.name == "sensor-place":
        mm = hypothesis.aside_mm[sensor]
        side = "left" if mm > 0 else "right"
        finding = f"The {name} sensor is about {abs(mm):g} mm to its {side} of the profile's place."
        return [moved(finding, -mm * sin(aim), mm * cos(aim), 1.0)]
    mm = float(verdict.state[of_sensor(OFFSET, sensor)])
    error = mm - figures.offset_mm(sensor)
    offset = Cause(
        "sensor-offset",
        f"The {name} sensor reads {abs(error):.0f} mm too {'long' if error > 0 else 'short'}.",
        "Peel any film off its window, and run `mazebot calibrate`.",
        0.6 * chance,
        None,
        f"calibration.range_offsets_mm.{name}",
        round(mm),
        {"range": {name: {"offset_mm": round(mm)}}},
    )
    finding = (
        f"Or it sits that much further {'back' if error > 0 else 'out'} than the profile says."
    )
    return [offset, moved(finding, -error * cos(aim), -error * sin(aim), 0.4)]


def _pair(verdict: Verdict, figures: Figures, outline: Outline, chance: float) -> list[Cause]:
    causes = []
    for index in verdict.hypothesis.figures:
        one = replace(verdict.hypothesis, name="sensor-angle", part=(index - ANGLE) // PER_SENSOR)
        causes += _sensor(verdict._replace(hypothesis=one), figures, outline, chance)
    return causes


def _swapped(verdict: Verdict, figures: Figures, _: Outline, chance: float) -> list[Cause]:
    one, other = (figures.mounts[sensor] for sensor in verdict.hypothesis.aside_mm)
    keys = ("angle_deg", "forward_mm", "left_mm")
    places = {a["name"]: {key: b[key] for key in keys} for a, b in ((one, other), (other, one))}
    finding = f"The {one['name']} and {other['name']} sensors are in each other's places."
    advice = "Swap their XSHUT or signal wires, or their pins in the profile."
    return [Cause("sensors-swapped", finding, advice, chance, world={"range": places})]


def _floor(verdict: Verdict, figures: Figures, _: Outline, chance: float) -> list[Cause]:
    ((sensor, mm),) = verdict.hypothesis.ceilings_mm.items()
    finding = f"The {figures.mounts[sensor]['name']} sensor never reads more than {mm:.0f} mm."
    advice = "It sees the floor, or a part of the robot. Tilt it up a few degrees."
    return [Cause("tof-sees-floor", finding, advice, chance, world={"faults": ["tof-sees-floor"]})]


def _encoder(verdict: Verdict, figures: Figures, _: Outline, chance: float) -> list[Cause]:
    name, wheel = verdict.hypothesis.name, verdict.hypothesis.part or 0
    side = figures.wheels[wheel].replace("_", " ")
    finding = f"The {side} wheel rolls further than its encoder counts"
    finding += ", in one direction." if name == "encoder-one-way" else "."
    advice = "Check that encoder's magnet and wires, and that the tyres are of one size."
    return [Cause(name, finding, advice, chance, world=fault_on(name, wheel))]


def _start(verdict: Verdict, _: Figures, outline: Outline, chance: float) -> list[Cause]:
    assert verdict.hypothesis.start
    x, y, facing = verdict.hypothesis.start
    finding = (
        f"The walls do not fit a start in {outline.start} facing {COMPASS[outline.facing]}. They"
        f" do fit one in {(x, y)} facing {COMPASS[facing]}."
    )
    advice = "Set the robot down as the maze says, or deploy the maze that it is in."
    world = {"start": [x, y], "facing": "NESW"[facing]}
    return [Cause("wrong-start", finding, advice, chance, 0.0, world=world)]


def wiring_causes(rivals: list[tuple[Hypothesis, Pairing, float]], figures: Figures) -> list[Cause]:
    """`rivals` are the likeliest wirings, each with the log of its odds against the first."""
    total, causes = sum(exp(CAUTION * log_odds) for *_, log_odds in rivals), {}
    test = " `mazebot doctor` makes sure." if len(rivals) > 1 else ""
    for hypothesis, pairing, log_odds in rivals:
        for cause in _wrong_wires(hypothesis, pairing, figures):
            chance = exp(CAUTION * log_odds) / total
            causes.setdefault(
                cause.finding, replace(cause, advice=cause.advice + test, chance=chance)
            )
    return list(causes.values())


def _wrong_wires(hypothesis: Hypothesis, pairing: Pairing, figures: Figures) -> Iterator[Cause]:
    assert hypothesis.encoders and hypothesis.ways
    profile, names = figures.profile, figures.wheels
    places = {
        "motor": [pairing.motors[encoder] for encoder in hypothesis.encoders],
        "encoder": list(hypothesis.encoders),
    }
    for kind, order in places.items():
        if order != sorted(order):
            advice = f"Swap their wires, or their `pins` under [{kind}s]."
            world = {"faults": ["motors-swapped"]}  # from the firmware's side, they are alike
            yield Cause(
                f"{kind}s-swapped", f"The {kind}s are on each other's pins.", advice, world=world
            )
    for wheel, (encoder, way) in enumerate(zip(hypothesis.encoders, hypothesis.ways, strict=True)):
        backwards = {"motor": way * pairing.signs[encoder] < 0}
        backwards["encoder"] = way < 0 and not figures.has_discs
        for kind in filter(backwards.get, backwards):
            entry = names[places[kind][wheel]]
            value = not profile[f"{kind}s"][entry]["reversed"]
            fault = "wheel-reversed" if all(backwards.values()) else f"{kind}-reversed"
            yield Cause(
                f"{kind}-reversed",
                f"The {names[wheel].replace('_', ' ')} {kind} runs backwards.",
                f"Swap its two wires, or put `reversed = {str(value).lower()}` in `{entry}` under"
                f" [{kind}s].",
                setting=f"{kind}s.{entry}.reversed",
                value=value,
                world=fault_on(fault, wheel),
            )
    if hypothesis.gyro_way < 0:
        value = not profile["gyro"]["reversed"]
        finding = "The gyro takes a turn to the left for a turn to the right."
        advice = f"Turn it over, or put `reversed = {str(value).lower()}` under [gyro]."
        world = {"faults": ["gyro-reversed"]}
        yield Cause("gyro-reversed", finding, advice, 1.0, None, "gyro.reversed", value, world)


def fault_on(name: str, wheel: int) -> dict:
    return {"faults": [name], "fault_side": ("left", "right")[wheel & 1]}


def _stale(figures: Figures) -> str:
    return " Then calibrate again, as a calibration overrides it." if figures.calibration else ""


_WORDINGS = {
    "wheel-size": _wheel_size,
    "track": _track,
    "cell-size": _cell_size,
    "sensor-angle": _sensor,
    "sensor-angles": _pair,
    "sensor-place": _sensor,
    "sensor-offset": _sensor,
    "sensors-swapped": _swapped,
    "tof-sees-floor": _floor,
    "encoder-skips": _encoder,
    "encoder-one-way": _encoder,
    "wrong-start": _start,
}
