"""The checks that need no movement."""

import numpy as np

from mazebot_tools.diagnosis.doctor.chart import FAIL, PASS, WARN, range_part
from mazebot_tools.diagnosis.doctor.examination import Examination
from mazebot_tools.diagnosis.doctor.sensors import dropouts, views
from mazebot_tools.diagnosis.recording import Figures, Recording

NO_BATTERY_VOLTS = 1.0
FRESH_BATTERY = 1.45  # times the nominal voltage is more than any battery gives
MOST_GLITCHES = 3
MOST_BURSTS = 0.05  # of a disc's edges
STEADY_DPS = 1.0
BUTTON_WAIT_MS = 15_000
BLINK_MS = 3000


def check_files(exam: Examination) -> None:
    troubles, calibration, exam.chart.last_stop = exam.patient.stored()
    exam.figures = Figures.of(exam.profile, calibration)
    if troubles:
        exam.chart.note("stored files", WARN, " ".join(troubles), "file-damaged")
    else:
        state = "calibrated" if exam.figures.calibration else "not calibrated yet"
        exam.chart.note("stored files", PASS, f"All whole; {state}.")


def check_battery(exam: Examination) -> bool:
    """Is it fit to drive the motors?"""
    volts, motors = exam.patient.volts(), exam.profile["motors"]
    if volts is None:
        return True
    limit = exam.profile["battery"]["low_volts"]
    if volts < limit:
        fault = "battery-missing" if volts < NO_BATTERY_VOLTS else "battery-low"
        exam.chart.note("battery", FAIL, f"{volts:.1f} V, below the limit of {limit:.1f} V.", fault)
        return False
    if not motors["regulated"]:
        if volts > FRESH_BATTERY * motors["supply_volts"]:
            found = f"{volts:.1f} V, where the profile expects {motors['supply_volts']:.1f} V."
            exam.chart.note("battery", FAIL, found, "battery-high")
            return False
        exam.supply_volts = volts
    exam.chart.note("battery", PASS, f"{volts:.1f} V.")
    return True


def check_sensors(exam: Examination) -> None:
    mounts = exam.figures.mounts
    if failure := exam.patient.start_ranges():
        exam.blame(failure[0] or range_part(mounts[0]), "tof", failure)
    else:
        exam.sensors = set(range(len(mounts)))
    if failure := exam.patient.start_gyro():
        exam.blame("gyro", "gyro", failure)
    exam.trusts_gyro = bool(exam.profile["gyro"]) and not failure
    exam.excused = exam.bus_failures()

    look = exam.look(2500)
    for sensor, view in enumerate(views(look)):
        if sensor in exam.sensors:
            seen = f"{view.mm:.0f} mm" if view.sees else "nothing in range"
            exam.chart.note(range_part(mounts[sensor]), PASS, f"Starts, and sees {seen}.")
    if exam.trusts_gyro:
        if _gyro_trouble(look) and (trouble := _gyro_trouble(exam.look(2000))):  # a hand lets go
            exam.chart.note("gyro", FAIL, *trouble)
            exam.trusts_gyro = False
        else:
            exam.chart.note("gyro", PASS, "Answers, and is steady at rest.")


def _gyro_trouble(look: Recording) -> tuple[str, str] | None:
    assert look.gyro_dps is not None
    if np.isnan(look.gyro_dps).mean() > 0.5:
        return "It started, and then stopped answering.", "gyro-loose"
    if (spread := np.nanstd(look.gyro_dps)) > STEADY_DPS:
        return f"At rest it wanders by {spread:.1f} degrees a second.", "gyro-unsteady"
    return None


def check_panel(exam: Examination) -> None:
    """The button and the LED."""
    profile, chart, comes_to = exam.profile, exam.chart, exam.patient.button_comes_to
    if profile["button"] and not comes_to(False, 2000):
        chart.note("button", FAIL, "It reads as pressed all the time.", "button-stuck")
    elif profile["button"] and not exam.ask:
        chart.note("button", PASS, "Not stuck. Nobody was there to press it.")
    elif profile["button"]:
        exam.say(
            ("Watch the LED, and press" if profile["led"] else "Press") + " the robot's button."
        )
        if comes_to(True, BUTTON_WAIT_MS) and comes_to(False, BUTTON_WAIT_MS):
            chart.note("button", PASS, "Pressed and released.")
        else:
            chart.note("button", FAIL, "No press and release came.", "button-dead")
    elif profile["led"] and exam.ask:
        exam.say("Watch the LED.")
        comes_to(True, BLINK_MS)
    if profile["led"] and exam.ask:
        if exam.ask("Did the LED blink?"):
            chart.note("LED", PASS, "Seen to blink.")
        else:
            chart.note("LED", FAIL, "Not seen to blink.", "led-dark")


def check_dropouts(exam: Examination) -> None:
    for mount, (_, mm) in zip(exam.figures.mounts, exam.recording().ranges, strict=True):
        if mount["address"] and (lost := dropouts(mm)):
            found = f"{lost[0]} of {lost[1]} readings of a near wall were invalid."
            exam.chart.note(range_part(mount), FAIL, found, "tof-dropouts")


def check_discs(exam: Examination) -> None:
    """The doctor's moves are too slow for two true edges of a slotted disc to come in one tick."""
    recording = exam.recording()
    steps = np.diff(recording.counts, axis=0)
    for side, counted in zip(exam.figures.wheels, steps.T, strict=True):
        bursts, edges = int((counted > 1).sum()), int((counted > 0).sum())
        if bursts > max(MOST_BURSTS * edges, 2):
            found = f"{bursts} of its {edges} edges were counted more than once."
            exam.chart.note(f"{side} encoder", FAIL, found, "disc-chatter", side=side)


def check_bus(exam: Examination) -> None:
    """Call it last, when the motors have had their chance to disturb it."""
    if not (state := exam.patient.bus_state()):
        return
    failures, jams, idle = state
    glitches = failures - exam.excused
    if jams:
        found = "A part held the data line low until it was clocked free."
        exam.chart.note("bus", FAIL, found if idle else "SDA is held low.", "i2c-stuck")
    elif not idle:
        exam.chart.note("bus", FAIL, "SCL is held low.", "i2c-stuck")
    elif glitches > MOST_GLITCHES:
        exam.chart.note("bus", FAIL, f"{glitches} transfers failed.", "i2c-glitch")
    else:
        exam.chart.note("bus", PASS, f"Both lines idle high; {glitches} transfers repeated.")
