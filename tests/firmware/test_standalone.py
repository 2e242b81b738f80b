"""The robot by its button alone: the menu, and contest mode."""

import re
from itertools import pairwise
from unittest.mock import Mock

import pytest

from mazebot import board, standalone
from mazebot.maze.flood import shortest_route
from mazebot.maze.map import UNKNOWN
from mazebot.modes import contest
from mazebot.solvers import explore
from mazebot.storage import runlog
from mazebot.storage.store import Store
from mazebot_sim import generate, load_maze, parse_maze
from mazebot_sim.levels.flash import Flash
from mazebot_sim.levels.rig import robot_in
from mazebot_sim.profiles import load_profile, profile_path
from mazebot_sim.running.calibration import dead_end
from mazebot_sim.world import World
from mazebot_sim.world.processor import PowerCut, Processor
from mazebot_tools.replay.log import read_log
from support.call_depth import CallDepth
from support.virtual import wait_until

MAZE = generate(6, style="contest", seed=2)


class Owner:
    """A test is a generator of what the owner does. It is resumed every 10 ms of robot time."""

    def __init__(self, monkeypatch, capsys, maze, name="pico", stored=None, **options):
        self.world = World(maze, load_profile(name), **options)
        self.stored = {} if stored is None else stored
        self.store = Store(Flash(Processor(World(maze, self.world.profile)), self.stored))
        self._monkeypatch, self._capsys, self._printed = monkeypatch, capsys, ""

    @property
    def printed(self):
        self._printed += self._capsys.readouterr().out
        return self._printed

    @property
    def fast_runs(self):
        return re.findall(r"Fast run at (\d+)%: (\w+)", self.printed)

    def switch_on(self, actions):
        """`main()` runs until the actions are over, and then gets a Ctrl-C."""

        def act(_):
            assert self.world.now_s < 400, "it never happened"
            if next(actions, "over") == "over":
                timer.cancel()
                raise KeyboardInterrupt

        with robot_in(self.world, stored=self.stored) as robot:
            self.robot = robot
            self._monkeypatch.setattr(board, "open_robot", lambda: robot)
            timer = robot.hardware.clock.every(10, act)
            with pytest.raises(KeyboardInterrupt):
                standalone.main()
            assert not any(self.world.duties)

    def until(self, done):
        while not done():
            yield

    def wait(self, seconds):
        end_s = self.world.now_s + seconds
        yield from self.until(lambda: self.world.now_s >= end_s)

    def press(self, times=1, seconds=0.1):
        for _ in range(times):
            yield from self.wait(0.3)
            self.world.press_button(seconds)
            yield from self.wait(seconds)

    def until_moving(self):
        yield from self.until(lambda: any(self.world.duties))

    def until_idle(self):
        """The LED is on for as long as the robot is busy."""
        yield from self.until(lambda: not self.world.led_on)

    def order(self, presses):
        yield from self.press(presses)
        yield from self.until_moving()
        yield from self.until_idle()

    def count_blinks(self, seconds):
        lit = []
        for _ in self.wait(seconds):
            lit.append(self.world.led_on)
            yield
        return sum(now and not before for before, now in pairwise(lit))


@pytest.fixture
def owner(monkeypatch, capsys):
    return lambda *args, **options: Owner(monkeypatch, capsys, *args, **options)


def test_it_idles_until_one_press_and_then_solves(owner):
    me = owner(load_maze("mat"))

    def actions():
        assert 4 <= (yield from me.count_blinks(10)) <= 5
        assert me.world.last_driven_s == 0
        yield from me.press()
        released_s = me.world.now_s
        yield from me.until_moving()
        assert 1.4 < me.world.now_s - released_s < 2.5
        yield from me.until_idle()

    me.switch_on(actions())
    assert "goal in 20 moves" in me.printed
    assert (me.world.trail.path[-1], me.world.trail.contacts) == ((4, 4), 0)


def test_with_no_button_a_hand_starts_it_but_not_while_it_is_carried(owner, tmp_path):
    text = profile_path("pico").read_text()
    (tmp_path / "bare.toml").write_text(re.sub(r"\[(button|led|battery)\]\n(.+\n)+", "", text))
    me = owner(load_maze("mat"), tmp_path / "bare.toml")

    def actions():
        for _ in range(4):
            yield from me.press(seconds=0.4)
            yield from me.wait(1.2)
        yield from me.wait(5)
        assert me.world.last_driven_s == 0
        yield from me.press(seconds=0.4)
        yield from me.until(lambda: "moves" in me.printed)

    me.switch_on(actions())
    assert "hold a hand" in me.printed and "goal in 20 moves" in me.printed


def test_a_press_stops_a_run_and_starts_no_other_and_the_reason_outlasts_the_power(owner):
    me = owner(load_maze("mat"))

    def actions():
        yield from me.press()
        yield from me.until(lambda: len(me.world.trail.path) > 1)
        yield from me.press(seconds=6)
        assert me.world.last_driven_s < me.world.now_s - 5.5
        assert (yield from me.count_blinks(4)) > 15
        assert me.world.last_driven_s < me.world.now_s - 9.5

    me.switch_on(actions())
    assert me.store.map()
    again = owner(load_maze("mat"), stored=me.stored)
    assert me.printed
    again.switch_on(again.wait(0.1))
    assert "The last run: The button was pressed." in again.printed


def test_too_many_presses_and_a_button_held_at_power_up_do_nothing(owner):
    me = owner(load_maze("mat"))
    me.store.save_map(me.world.maze.map)
    me.world.press_button(5)

    def actions():
        yield from me.wait(8)
        yield from me.press(4)
        yield from me.wait(8)

    me.switch_on(actions())
    assert me.world.last_driven_s == 0
    assert me.store.map()


def test_a_long_press_clears_the_map_and_nothing_else(owner):
    me = owner(load_maze("mat"))
    me.store.save_map(me.world.maze.map)
    me.store.save_calibration({"track_mm": 76})

    def actions():
        yield from me.press(seconds=9)
        yield from me.wait(5)

    me.switch_on(actions())
    assert (me.store.map(), me.world.last_driven_s) == (None, 0)
    assert me.store.calibration()


def test_three_presses_calibrate(owner):
    me = owner(dead_end(blocks=True))
    me.switch_on(me.order(3))
    assert me.store.calibration()["track_mm"] == pytest.approx(76, rel=0.03)


def test_a_board_that_was_not_deployed_says_so(capsys, monkeypatch, tmp_path):
    monkeypatch.setattr(board, "FOLDER", f"{tmp_path}/")
    standalone.main()
    assert "mazebot deploy" in capsys.readouterr().out


def test_a_contest_is_a_search_and_then_faster_and_faster_runs(owner, monkeypatch):
    monkeypatch.setattr(Processor, "charge_flash", lambda *_: None)  # or saving would be the pause
    me = owner(MAZE, "pico-mouse")
    me.switch_on(me.order(2))
    assert me.fast_runs == [(effort, "goal") for effort in ("70", "80", "90", "100")]
    trail = me.world.trail
    assert (trail.path[-1], trail.contacts) == (MAZE.outline.start, 0)
    assert len(shortest_route(me.store.map())) == len(shortest_route(MAZE.map))

    phases = read_log(me.robot.log.to_bytes()).header.phases
    times = [phase.end_ms - phase.ms for phase in phases if phase.name == runlog.FAST_RUN]
    assert times[0] > times[1] > times[2] > times[3]
    size, start = MAZE.outline.cell_mm, MAZE.outline.start
    rests = [
        (a[1] // size, a[2] // size)
        for a, b in pairwise(trail.poses)
        if a[1:] == b[1:] and b[0] - a[0] >= 2 and a[0] > trail.entered_s[1]
    ]
    assert rests[:4] == [start] * 4


def crash(me):
    """A wheel jams, and the owner frees it and lifts the robot back."""
    me.world.engine.jam(0)
    yield from me.until_idle()
    assert (yield from me.count_blinks(1)) >= 4
    fresh = World(me.world.maze, me.world.profile, seed=me.world.seed).engine
    me.world.engine = fresh
    me.world.place_at_start()


def unknown_walls(known):
    return known.walls.count(UNKNOWN)


def test_after_a_crash_it_doubts_the_last_walls_and_goes_a_step_slower(owner):
    me = owner(MAZE, "pico-mouse")

    def actions():
        yield from me.press(2)
        yield from me.until(lambda: len(me.fast_runs) == 2 and me.printed.count("Return") == 3)
        before = me.store.map()
        cells = len(me.world.trail.path)
        yield from me.until(lambda: len(me.world.trail.path) == cells + 4)
        crashed_in = me.world.trail.path[-1]
        yield from crash(me)
        after = me.store.map()
        assert 0 < unknown_walls(after) - unknown_walls(before) <= 4 * 8
        assert UNKNOWN in [after.wall(*crashed_in, side) for side in range(4)]
        yield from me.order(1)

    me.switch_on(actions())
    assert me.fast_runs[2:] == [("90", "stopped"), ("80", "goal"), ("90", "goal"), ("100", "goal")]
    assert not me.world.trail.contacts


def test_a_crash_in_the_search_keeps_what_was_seen_and_the_time_spent(owner, monkeypatch):
    search = Mock(wraps=explore.explore)
    monkeypatch.setattr(explore, "explore", search)
    me = owner(MAZE, "pico-mouse")

    def actions():
        yield from me.press(2)
        yield from me.until(lambda: len(set(me.world.trail.path)) == 12)
        yield from crash(me)
        assert 0 < unknown_walls(me.store.map()) < 60  # which is all of them
        yield from me.press(2)
        yield from me.until(lambda: me.fast_runs)

    me.switch_on(actions())
    assert re.findall(r"Search at (\d+)%: (\w+)", me.printed) == [
        ("100", "stopped"),
        ("90", "goal"),
    ]
    first, second = (call.kwargs["budget_s"] for call in search.call_args_list)
    assert first == contest.SEARCH_BUDGET_S
    assert first - 30 < second < first - 2


def test_the_map_outlasts_a_power_cut(owner):
    me = owner(MAZE, "pico-mouse")

    def actions():
        yield from me.press(2)
        yield from me.until(lambda: me.fast_runs)
        me.robot.hardware.clock._processor.cut_power()
        yield from me.wait(1)

    with pytest.raises(PowerCut):
        me.switch_on(actions())
    assert me.printed
    again = owner(MAZE, "pico-mouse", me.stored, seed=1)

    def more():
        yield from again.wait(5)
        assert again.world.last_driven_s == 0
        yield from again.press(2)
        yield from again.until(lambda: again.fast_runs)

    again.switch_on(more())
    assert "Search" not in again.printed
    assert again.fast_runs == [("70", "goal")]


def test_one_press_after_a_power_off_leaves_a_contests_map(owner, monkeypatch):
    monkeypatch.setattr(contest.Contest, "run", lambda self: print("competed"))
    maze = parse_maze(". . .\n. # .\nS . G")
    me = owner(maze)
    me.store.save_map(maze.map)

    def compete():
        yield from me.press(2)
        yield from me.until(lambda: "competed" in me.printed)

    me.switch_on(compete())
    me = owner(maze, stored=me.stored)
    me.switch_on(me.order(1))
    assert "contest's map stays" in me.printed and "goal in" in me.printed
    assert me.store.map().to_bytes() == maze.map.to_bytes()


@pytest.mark.parametrize("seeks", [None, "exit"])
def test_a_contest_leaves_a_tick_room_on_the_stack(owner, monkeypatch, seeks):
    maze = generate(None, style="hobby", seed=1, seeks=seeks) if seeks else MAZE
    me, depth = owner(maze, "pico-mouse"), CallDepth(monkeypatch)
    me.switch_on(me.order(2))
    assert "goal" in me.printed
    depth.check()


def test_the_map_of_another_maze_is_not_raced_on(owner):
    me = owner(parse_maze("S . G"))
    me.store.save_map(load_maze("mat").map)
    me.switch_on(me.order(2))
    assert "Search at 100%: goal" in me.printed
    assert me.store.map().outline == me.world.maze.outline


def test_a_contest_on_the_virtual_robot_and_mpremote_afterwards(virtual_robot):
    rig = virtual_robot(maze=parse_maze("# G\nS ."))
    world, watch = rig.world, rig.board.watch

    def press_twice():
        while not world.led_on:  # it blinks once it is listening
            yield
        for _ in range(2):
            world.press_button()
            next_s = world.now_s + 0.5
            while world.now_s < next_s:
                yield

    # On the robot's own thread, since a busy computer could keep this one waiting between presses.
    presses = press_twice()
    rig.board.watch = lambda: next(presses, None) or watch()
    wait_until(lambda: rig.world.trail.path.count((1, 1)) == 2)
    assert not rig.world.trail.contacts
    code = "from mazebot.board import *; print(open_robot().store.map().outline.goals)"
    assert rig.mpremote("exec", code).strip() == "((1, 1),)"
    assert not rig.driven
