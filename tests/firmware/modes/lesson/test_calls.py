"""Each call of the lesson API, against where the robot truly is."""

import math
from contextlib import ExitStack

import pytest

from mazebot import board, lesson
from mazebot.errors import Stopped
from mazebot.modes.lesson.session import Session
from mazebot.storage.store import log_names
from mazebot_sim import load_maze, parse_maze
from mazebot_sim.levels.rig import robot_in
from mazebot_sim.profiles import load_profile
from mazebot_sim.world import World
from mazebot_tools.replay.log import read_log
from support.driving import as_built

ROOM = parse_maze(". . . . G\n. . . . .\n. . S . .\n. . . . .\n. . . . .")


class Rig:
    def __init__(self, world, robot, stored):
        self.world, self.robot, self.stored = world, robot, stored

    def truth(self):
        """As `position()` and `heading()` should give it."""
        _, x, y, heading = self.world.trail.poses[-1]
        size, start = self.robot.outline.cell_mm, self.robot.outline.start
        x, y = (x - (start[0] + 0.5) * size) / 10, (y - (start[1] + 0.5) * size) / 10
        return x, y, (90 - math.degrees(heading)) % 360

    def leave(self, seconds):
        """The program has ended or hung, and only the timers run."""
        self.robot.hardware.clock.sleep_us(int(seconds * 1e6))
        assert self.world.trail

    def saved_log(self):
        return read_log(self.stored[log_names(self.stored)[-1]])


@pytest.fixture
def connect(monkeypatch):
    with ExitStack() as robots:

        def connect(maze=ROOM, errors="ideal", name="pico", seed=0, faults=(), new=False):
            maze = load_maze(maze) if isinstance(maze, str) else maze
            world, stored = World(maze, load_profile(name), errors, seed, faults), {}
            robot = robots.enter_context(robot_in(world, stored=stored))
            if not new:
                robot.store.save_calibration(as_built(world))
            monkeypatch.setattr(board, "open_robot", lambda: robot)
            monkeypatch.setattr(Session, "current", None)
            lesson.connect()
            return Rig(world, robot, stored)

        yield connect


def apart(a, b):
    return abs((a - b + 180) % 360 - 180)


def test_it_starts_at_the_origin_and_east_is_90(connect):
    connect("garden")
    assert (lesson.position(), lesson.heading()) == ((0, 0), 90)
    assert 0 <= lesson.clock() < 0.1


@pytest.mark.parametrize("speed", [10, 100])
@pytest.mark.parametrize("cm", [0.2, -1, 7, 33])
@pytest.mark.parametrize(
    ("call", "dx", "dy"), [("forward", 0, 1), ("backward", 0, -1), ("left", -1, 0), ("right", 1, 0)]
)
def test_a_move_ends_that_far_away_facing_as_before(connect, call, dx, dy, cm, speed):
    rig = connect()
    getattr(lesson, call)(speed, distance=cm)
    assert not any(rig.world.duties)
    lesson.wait(0.1)
    x, y, heading = rig.truth()
    assert math.dist((x, y), (dx * cm, dy * cm)) < 0.25 + 0.015 * abs(cm)
    assert apart(heading, 0) < 1.5


@pytest.mark.parametrize("speed", [10, 100])
@pytest.mark.parametrize("angle", [1, -3, 87, 180, -200, 450])
def test_a_turn_is_by_that_angle(connect, angle, speed):
    rig = connect()
    lesson.turn_right(speed, angle)
    lesson.wait(0.1)
    assert math.degrees(math.pi / 2 - rig.world.engine.heading) == pytest.approx(angle, abs=0.7)
    assert apart(lesson.heading(), angle) < 0.6
    lesson.turn_left(speed, angle=angle)
    assert apart(lesson.heading(), 0) < 0.6


@pytest.mark.parametrize("lag_s", [0.04, 0.3])
def test_a_new_robot_learns_its_motors_and_still_ends_where_it_was_sent(connect, lag_s):
    rig = connect(errors={"like": "ideal", "lag_s": lag_s}, new=True)
    lesson.forward(100, distance=20)
    lesson.turn_right(100, 90)
    x, y, heading = rig.truth()
    assert math.dist((x, y), (0, 20)) < 0.7 and apart(heading, 90) < 2


def test_steps_too_small_to_make_still_add_up(connect):
    connect()
    for _ in range(100):
        lesson.turn_right(50, 0.1)
    assert apart(lesson.heading(), 10) < 0.6


def test_a_slant_that_was_asked_for_is_not_taken_for_a_lane(connect):
    rig = connect()
    lesson.turn_right(50, 3)
    lesson.forward(50, 40)
    assert rig.truth()[0] == pytest.approx(40 * math.sin(math.radians(3)), abs=0.5)


@pytest.mark.parametrize(("speed", "share"), [(20, 0.2), (-20, -0.2), (40, 0.4)])
def test_speed_is_a_share_of_the_cruising_speed(connect, speed, share):
    rig = connect(name="pico-mouse")
    places = []
    for _ in range(6):
        lesson.forward(speed)
        lesson.wait(0.1)
        places.append((lesson.clock(), rig.truth()[1]))
    (then, first), (now, last) = places[2], places[-1]
    cruise = rig.robot.profile["limits"]["cruise_mm_s"]
    assert 10 * (last - first) / (now - then) == pytest.approx(share * cruise, rel=0.08)


@pytest.mark.parametrize("errors", ["typical", "rough"])
@pytest.mark.parametrize("then", ["waits", "is gone", "polls"])
@pytest.mark.parametrize("call", ["forward", "backward", "turn_left"])
@pytest.mark.parametrize(("speed", "commands"), [(20, 1), (100, 1), (100, 4)])
def test_motors_are_off_within_500_ms_of_the_last_command(
    connect, speed, commands, call, then, errors
):
    rig = connect(errors=errors, seed=commands)
    if call == "backward":
        lesson.forward(50, 30)  # or it would stop to look behind it
    for _ in range(commands):
        lesson.wait(0.05)
        began_s = rig.world.now_s
        getattr(lesson, call)(speed)
        assert rig.world.now_s - began_s < 0.04
    if then == "waits":
        lesson.wait(1)
    while then == "polls" and rig.world.now_s < began_s + 1:
        lesson.position()
    rig.leave(1)
    assert 0.19 < rig.world.last_driven_s - began_s < 0.5


@pytest.mark.parametrize("call", [lesson.forward, lesson.left, lesson.turn_right])
def test_stop_ends_where_it_was_called(connect, call):
    rig = connect()
    for _ in range(5):
        call(100)
        lesson.wait(0.05)
    called = lesson.position(), lesson.heading() if call is lesson.turn_right else 0
    lesson.stop()
    assert not any(rig.world.duties)
    assert called != ((0, 0), 0)
    assert math.dist(lesson.position(), called[0]) < 0.6
    assert apart(lesson.heading(), called[1]) < 4.5  # a tick at full speed is 3.6 degrees


@pytest.mark.parametrize("name", ["pico", "pololu-3pi", "pico-mouse"])
def test_distance_is_from_the_centre_and_steady(connect, name):
    connect(parse_maze("G\n.\nS"), "typical", name, faults=["tof-dropouts"])
    lesson.forward(50, 20)
    assert all(27 < lesson.distance() < 33 for _ in range(100))
    lesson.turn_right(50, 90)
    assert all(8 < lesson.distance() < 12 for _ in range(100))


def test_distance_is_a_number_with_nothing_in_range(connect):
    connect(
        parse_maze("\n".join(["G" + " ." * 30, *[". " * 31] * 20, ". " * 15 + "S" + " ." * 15]))
    )
    assert 100 < lesson.distance() <= 200


@pytest.mark.parametrize("name", ["pico", "pololu-3pi"])
def test_driving_on_and_on_stops_short_of_a_wall(connect, name):
    rig = connect("garden", "typical", name)
    while lesson.clock() < 12:
        lesson.forward(100)
        lesson.wait(0.05)
    assert rig.world.trail.path[-1] == (5, 7)
    assert not rig.world.trail.contacts
    assert lesson.distance() < 7


def test_a_move_through_a_wall_stops_the_robot_for_good_and_is_saved(connect):
    rig = connect("mat", "typical")
    with pytest.raises(Stopped, match="in the way"):
        lesson.left(100, 20)
    with pytest.raises(Stopped, match="in the way"):
        lesson.forward(50, 20)
    assert not rig.world.trail.contacts
    assert "in the way" in rig.robot.store.last_stop()["reason"]
    assert "in the way" in rig.saved_log().ending.reason


def test_the_button_stops_it(connect):
    rig = connect()
    lesson.forward(50)
    lesson.wait(0.1)
    rig.world.press_button()
    with pytest.raises(Stopped, match="button"):
        lesson.wait(1)
    assert not any(rig.world.duties)


def test_the_log_is_saved_when_the_program_has_gone_quiet(connect):
    rig = connect(parse_maze("G\nS"))
    lesson.draw("way", [(10, 10), (10, 30.5)], "red", "line", 2)
    lesson.plot("steps", 1)
    lesson.plot("steps", float("inf"))
    lesson.forward(50, 20)
    assert not log_names(rig.stored)
    rig.leave(5)
    log = rig.saved_log()
    assert log.ending.outcome == "goal"
    assert [value for _, value in log.plots["steps"]] == [1]
    assert [e.layer.points_mm for e in log.events if e.layer] == [[(100, 100), (100, 305)]]


def test_a_program_that_thinks_a_lot_does_not_wear_the_flash(connect):
    rig = connect()
    for _ in range(20):
        lesson.turn_right(100, 10)
        rig.leave(1.5)
    assert log_names(rig.stored) == ["run-0002.log"]


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda: lesson.forward("fast", 20), TypeError, "speed must be a number"),
        (lambda: lesson.forward(50, "20"), TypeError, "distance must be a number"),
        (lambda: lesson.forward(0, 20), ValueError, "never get there"),
        (lambda: lesson.turn_left(50, math.nan), ValueError, "angle must be between"),
        (lambda: lesson.wait(math.inf), ValueError, "wait must be between"),
        (lambda: lesson.draw("a", [(1, 2)], "red", "dots"), ValueError, "squares"),
        (lambda: lesson.draw("a", [(1, None)]), TypeError, "y must be a number"),
        (lambda: lesson.plot("a", None), TypeError, "must be a number"),
    ],
)
def test_a_bad_argument_is_named_and_harms_nothing(connect, call, kind, words):
    connect()
    with pytest.raises(kind, match=words):
        call()
    lesson.forward(150, 5)
    assert lesson.position() == pytest.approx((0, 5), abs=0.2)
