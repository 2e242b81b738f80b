"""The doctor, on the real drivers and a rough robot."""

import cmath
import copy
import tomllib
from itertools import product

import pytest

from mazebot.maze.compass import WEST
from mazebot.modes.doctor.patient import Patient
from mazebot.robot import Robot
from mazebot.solvers.flood import flood_fill
from mazebot.storage.store import Store
from mazebot_sim.levels.flash import Flash
from mazebot_sim.levels.pins import Board
from mazebot_sim.mazes import generate, load_maze, parse_maze
from mazebot_sim.profiles import check_profile, load_profile
from mazebot_sim.world import World
from mazebot_sim.world.faults import BELOW_THE_HAL
from mazebot_sim.world.processor import Processor
from mazebot_tools.advice.remedies import profile_lines
from mazebot_tools.bench.doctor import FAULTS, NEEDS, Case, examine, judge, world_for
from mazebot_tools.diagnosis.doctor import visit
from mazebot_tools.diagnosis.doctor.examination import Examination
from mazebot_tools.diagnosis.doctor.moves import FORWARD, Mover
from mazebot_tools.diagnosis.doctor.twitches import twitch_all

WALL_AHEAD = parse_maze("# #\nS G\nfacing = N")
SIDES = ("left", "right")


def faults_in(rows):
    return {(row["fault"], row.get("side")) for row in rows if row["fault"]}


def row_of(rows, part):
    return next(row for row in rows if row["part"] == part)


def mended(profile, rows):
    """The profile after its owner has typed in the lines that were printed."""
    profile = copy.deepcopy(profile)
    for row in rows:
        for change in profile_lines(row):
            profile[change["table"]] |= tomllib.loads(change["line"])
    return check_profile(profile, "mended")


def changed(profile, table, **values):
    return profile | {table: profile[table] | values}


def swapped(profile, table):
    return changed(profile, table, left=profile[table]["right"], right=profile[table]["left"])


class Surgery:
    """A visit with an owner, who answers by watching the true robot."""

    def __init__(self, board="pico", faults=(), maze="mat", seed=0, told=None, attended=False):
        maze = load_maze(maze) if isinstance(maze, str) else maze
        self.world = world = World(maze, load_profile(board), "rough", seed, faults)
        self.processor = Processor(world)
        self.files = Flash(self.processor)
        self.board = Board(self.processor, world.profile)
        profile = told(world.profile) if told else world.profile
        self.hardware = self.board.hardware(profile, self.files)
        self.profile, self.attended = profile, attended
        self.said = []
        self.presses = self.consents = True

    def hear(self, line):
        assert not any(self.world.duties), "it printed while the wheels were turning"
        self.said.append(line)
        engine = self.world.engine
        self.watched = (complex(engine.x, engine.y), engine.heading)
        if "press" in line and self.presses:
            self.world.press_button()

    def answer(self, question):
        assert not any(self.world.duties)
        engine = self.world.engine
        turn = engine.heading - self.watched[1]
        rolled = (complex(engine.x, engine.y) - self.watched[0]) * cmath.exp(-1j * engine.heading)
        answers = {"straight": abs(turn) < 0.15, "forwards": rolled.real > 0, "own left": turn > 0}
        answers |= {"LED": True, "about to": self.consents}
        return next(answer for words, answer in answers.items() if words in question)

    def run(self):
        patient, ask = Patient(self.hardware, self.profile), self.attended and self.answer
        self.chart = visit.examine(
            patient, self.profile, self.world.maze.outline, self.hear, ask or None
        )
        assert self.world.trail.contacts == 0
        return self.chart.rows

    def after_rolling(self, mm, action):
        def watch():
            if abs(self.world.engine.shaft_rad[0]) * 16 > mm and any(self.world.duties):
                timer.cancel()
                action()

        timer = self.processor.every(0.01, watch)


def assert_right(case):
    world = world_for(case)
    rows = examine(world, level="pins" if case.fault in (None, *BELOW_THE_HAL) else "hal")
    outcome = judge(case, world, rows, world.trail.contacts)
    assert outcome.right, rows
    assert outcome.contacts == 0
    assert not any(world.duties)
    return outcome


@pytest.fixture
def briefly(monkeypatch):
    """Most of a visit is the square, which only the figures need."""
    monkeypatch.setattr(visit, "_drive_square", lambda *_: False)
    monkeypatch.setattr(visit, "_sway", lambda *_: None)
    monkeypatch.setattr(visit, "MOST_ROUNDS", 1)


# `mazebot bench doctor` tries every fault on every robot. Those that are wiring come below.
@pytest.mark.parametrize(
    "fault",
    [fault for fault in FAULTS if not fault.endswith(("reversed", "swapped", "skips", "address"))],
)
def test_names_each_fault_and_its_side(fault, request):
    if fault not in ("tof-offset", "tof-sees-floor", "emitter-dead", "disc-chatter"):
        request.getfixturevalue("briefly")
    board = NEEDS.get(fault, "esp32" if fault == "encoder-one-way" else "pico")
    assert_right(
        Case(
            board,
            fault,
            1,
            "dead end" if fault in ("tof-offset", "tof-dropouts") else "mat",
            "typical",
        )
    )


@pytest.mark.parametrize(
    ("board", "fault"), [("gemini", "motor-reversed"), ("kit", "gyro-reversed"), ("xrp", None)]
)
def test_a_robot_with_no_room_to_turn_round_is_examined_by_small_moves(board, fault):
    assert_right(Case(board, fault, 1, "contest start"))


@pytest.mark.parametrize("board", ["pico", "pico-mouse"])
def test_passes_a_sound_robot(board):
    assert assert_right(Case(board, None, 1, "contest start", "home")).complete


def test_a_move_that_any_likely_wiring_makes_dangerous_is_refused():
    surgery = Surgery(maze=generate(5, style="contest"))
    patient = Patient(surgery.hardware, surgery.profile)
    exam = Examination(patient, surgery.profile, surgery.world.maze.outline, str, None)
    exam.look(100)  # with no sensor started, it can never learn which move is a spin
    mover = Mover(exam, twitch_all(exam))
    assert not mover.move(mover.step_for(FORWARD, 40))
    assert mover.move(mover.step_for(FORWARD, 5))


@pytest.mark.parametrize(
    ("board", "faults"),
    [
        ("pico", ["wheel-reversed"]),  # they agree, and both are wrong
        ("pico", ["motors-swapped", "encoder-reversed"]),
        ("esp32", ["gyro-reversed"]),
    ],
)
def test_the_lines_that_it_prints_mend_the_robot(board, faults, briefly):
    def miswired():
        return World(load_maze("mat"), load_profile(board), "typical", 3, faults)

    world = miswired()
    world.place((0, 0), WEST)  # facing a wall, it need not turn to find one
    rows = examine(world)
    both = {"motor-reversed", "encoder-reversed"} if "wheel-reversed" in faults else set()
    assert {fault for fault, _ in faults_in(rows)} == set(faults) | both
    profile, world = mended(load_profile(board), rows), miswired()
    hardware = Board(Processor(world), world.profile).hardware(profile)
    with Robot(hardware, profile, world.maze.outline) as robot:
        assert robot.solve(flood_fill).outcome == "goal"
    assert (world.trail.path[-1], world.trail.contacts) == ((4, 4), 0)


def test_a_profile_that_reverses_everything_is_put_back(briefly):
    def backwards(profile):
        for table in ("motors", "encoders"):
            sides = {side: profile[table][side] | {"reversed": True} for side in SIDES}
            profile = changed(profile, table, **sides)
        return profile

    pico = load_profile("pico")
    rows = Surgery(maze=WALL_AHEAD, told=backwards).run()
    assert faults_in(rows) == set(product(("motor-reversed", "encoder-reversed"), SIDES))
    assert mended(backwards(pico), rows) == pico


@pytest.mark.parametrize(("board", "attended"), [("esp32", False), ("pico", True)])
def test_a_gyro_or_the_owner_tells_swapped_encoders_from_swapped_motors(board, attended, briefly):
    rows = Surgery(
        board, maze=WALL_AHEAD, told=lambda profile: swapped(profile, "encoders"), attended=attended
    ).run()
    assert faults_in(rows) == {("encoders-swapped", None)}
    assert mended(swapped(load_profile(board), "encoders"), rows) == load_profile(board)


def test_finds_side_sensors_on_each_others_xshut_pins():
    def told(profile):
        front, left, right = profile["range"]
        pins = [left | {"xshut_pin": right["xshut_pin"]}, right | {"xshut_pin": left["xshut_pin"]}]
        return profile | {"range": [front, *pins]}

    assert faults_in(Surgery("pico-mouse", told=told).run()) == {("tof-misplaced", None)}


def test_measures_wheels_that_are_larger_than_the_profile_says():
    rows = Surgery("esp32", told=lambda p: changed(p, "body", wheel_diameter_mm=25.0)).run()
    assert faults_in(rows) == {("wrong-scale", None)}
    settings = dict(row_of(rows, "figures")["settings"])
    assert settings["body.wheel_diameter_mm"] == pytest.approx(32, rel=0.07)


def test_a_wrong_track_is_not_taken_for_wrong_wheels_without_a_gyro():
    rows = Surgery(told=lambda profile: changed(profile, "body", track_mm=52.0)).run()
    assert row_of(rows, "figures")["settings"][0] == ("body.track_mm", pytest.approx(76, rel=0.07))


@pytest.mark.parametrize("seed", [1, 2])
def test_sound_slotted_discs_are_not_said_to_chatter(seed):
    assert_right(Case("kit", None, seed, "dead end", "home"))


def test_quick_motors_on_a_slow_loop_do_not_judder_their_tyres_into_a_false_alarm():
    quick = {"like": "rough", "lag_s": 0.05, "cpu_scale": 2, "grip_mm_s2": 4000}
    assert not faults_in(examine(World(load_maze("mat"), load_profile("pico-racer"), quick)))


@pytest.mark.parametrize("place", ["contest start", "dead end"])
def test_an_encoder_that_counts_less_one_way_is_not_driven_into_a_wall(place):
    assert_right(Case("pico", "encoder-one-way", 1, place, "home"))


def test_finds_a_driver_that_is_asleep():
    rows = Surgery("esp32", told=lambda profile: changed(profile, "motors", enable_pin=None)).run()
    assert faults_in(rows) == {("motors-unpowered", None)}


def test_without_a_range_sensor_it_asks_the_owner():
    surgery = Surgery(faults=["tof-missing", "motor-reversed", "encoder-reversed"], attended=True)
    side = SIDES[surgery.world.faults.side]
    expected = {("tof-missing", None), ("motor-reversed", side), ("encoder-reversed", side)}
    assert faults_in(surgery.run()) == expected | {("wheel-reversed", side)}


def test_with_no_sensor_and_nobody_to_ask_it_does_not_guess():
    surgery = Surgery(faults=["tof-missing", "motor-reversed"])
    rows = surgery.run()
    assert ("wheel-disagrees", SIDES[surgery.world.faults.side]) in faults_in(rows)
    assert row_of(rows, "direction")["status"] == "skip"
    assert not any(profile_lines(row) for row in rows)


def test_it_does_not_kick_a_wheel_that_no_sensor_can_watch():
    world = World(
        load_maze("mat"), load_profile("pico"), "rough", 0, ["tof-missing", "encoder-dead"]
    )
    assert ("wheel-silent", SIDES[world.faults.side]) in faults_in(examine(world))
    assert world.trail.contacts == 0


def test_a_closed_cell_is_not_taken_for_the_floor():
    assert not faults_in(Surgery("esp32", maze=parse_maze("S # G")).run())


def test_notices_a_frozen_sensor_even_where_there_is_no_noise(briefly):
    world = World(load_maze("mat"), load_profile("pico"), "ideal", 0, ["tof-frozen"])
    assert faults_in(examine(world)) == {("tof-frozen", None)}


def test_an_offset_that_calibration_knows_is_no_fault(briefly):
    surgery = Surgery("esp32", ["tof-offset"])
    Store(surgery.files).save_calibration({"range_offsets_mm": {"front": 60}})
    assert not faults_in(surgery.run())


def test_nothing_moves_unless_the_owner_agrees():
    surgery = Surgery(attended=True)
    surgery.consents = surgery.presses = False
    rows = surgery.run()
    assert surgery.world.last_driven_s == 0
    assert row_of(rows, "left motor")["status"] == "skip"
    assert faults_in(rows) == {("button-dead", None)}


def test_a_stuck_button_is_named_and_does_not_stop_the_rest(briefly):
    surgery = Surgery("esp32", maze=WALL_AHEAD)
    surgery.world.press_button(1e6)
    rows = surgery.run()
    assert faults_in(rows) == {("button-stuck", None)}
    assert row_of(rows, "direction")["status"] == "pass"


def test_the_button_stops_it():
    surgery = Surgery()
    surgery.after_rolling(20, surgery.world.press_button)
    assert faults_in(surgery.run()) == {("interrupted", None)}
    assert not any(surgery.world.duties)


def test_an_encoder_that_dies_on_the_way_does_not_make_it_run_away():
    surgery = Surgery("esp32", ["encoder-dead"])
    surgery.world.faults._due_mm["encoder-dead"] = 1e9
    surgery.after_rolling(25, lambda: surgery.world.faults.strike_now("encoder-dead"))
    assert faults_in(surgery.run()) == {("wheel-erratic", SIDES[surgery.world.faults.side])}


@pytest.mark.parametrize("sleeps", [1, 30, 200])
def test_the_motors_are_off_after_ctrl_c(sleeps):
    surgery = Surgery()
    clock, driven = surgery.hardware.clock, []
    sleep_us = clock.sleep_us

    def interrupted(duration):
        if any(surgery.world.duties):
            driven.append(duration)
            if len(driven) == sleeps:
                raise KeyboardInterrupt
        sleep_us(duration)

    clock.sleep_us = interrupted
    with pytest.raises(KeyboardInterrupt):
        surgery.run()
    assert surgery.world.duties == [None, None]


def test_shows_the_last_stop_and_damaged_files():
    surgery = Surgery(faults=["tof-missing"])
    Store(surgery.files).save_last_stop("stopped", "The button was pressed.")
    for name in ("calibration.dat", "run-0002.log", "map.dat.bad"):
        surgery.files.write(name, [b"MZB, but no more"])
    row = row_of(surgery.run(), "stored files")
    assert row["status"] == "warn"
    assert all(name in row["found"] for name in ("calibration.dat", "run-0002.log", "map.dat.bad"))
    assert surgery.chart.last_stop["reason"] == "The button was pressed."
