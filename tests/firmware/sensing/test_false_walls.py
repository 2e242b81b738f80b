"""Readings that could pass for a wall, or for a gap, and must not."""

from itertools import cycle

import pytest

from mazebot.errors import Lost
from mazebot.hal import NO_TARGET
from mazebot.maze.compass import EAST
from mazebot.maze.map import UNKNOWN, WALL
from mazebot.sensing.walls import SURE
from mazebot_sim.mazes import parse_maze
from support.driving import driving


def play(world, readings):
    readings = cycle(readings)

    def read_range(*_):
        mm = next(readings)
        return mm, mm != NO_TARGET

    world.read_range = read_range


def state_after(readings):
    """Of a place 115 mm ahead of the sensor."""
    with driving(parse_maze("S . G", cell_mm=300), errors="ideal") as (world, _, drive):
        walls = drive.senses.walls
        drive.pose.corrects = False  # or it would move its place to suit the readings
        play(world, readings)
        drive.pause(0.2)
        walls.odds[walls.index((0, 0), EAST)] = 0
        drive.pause(0.6)
        return walls.state((0, 0), EAST)


def test_a_steady_near_reading_is_a_wall():
    assert state_after([89, 91, 90]) == WALL


def test_near_readings_that_jump_about_are_not():
    assert state_after([90, 125, 70, 130, 85, 120]) == UNKNOWN


def test_readings_that_jump_since_the_wall_is_too_near_still_count():
    with driving("S . G", errors="ideal") as (world, _, drive):
        drive.senses.walls.rely_on((0, 0), EAST)
        play(world, [5, 55, 12, 48])
        with pytest.raises(Lost, match="in the way"):
            drive.pause(1.0)


def test_a_steady_reading_of_open_floor_teaches_how_near_the_floor_reads():
    with driving(". . . .\nS . . G\n. . . .", errors="ideal") as (world, _, drive):
        front = drive.senses.front
        assert front.near_mm > 130
        play(world, [155, 157, 156])
        drive.pause(0.5)
        assert front.near_mm < 130


def test_a_post_in_passing_does_not():
    with driving("S . G", errors="ideal") as (_, _, drive):
        front = drive.senses.front
        before_mm = front.near_mm
        for _ in range(3):
            front.reading = 70
            front.saw_floor()
            drive.pause(1.0)
        assert front.near_mm == before_mm


def test_a_wall_that_turns_up_after_the_solver_has_asked_stops_the_move():
    with driving("S . G", errors="ideal") as (_, robot, drive):
        pilot, walls = robot.pilot("test"), drive.senses.walls
        assert pilot.is_open(EAST)
        walls.odds[walls.index((0, 0), EAST)] = SURE
        with pytest.raises(Lost, match="in the way east"):
            walls.rely_on((0, 0), EAST)
