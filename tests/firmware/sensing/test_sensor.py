"""Telling a frozen or silent range sensor from a sound one."""

from random import Random
from unittest.mock import Mock

import pytest

from mazebot.errors import HardwareError
from mazebot.sensing.sensor import Sensor
from mazebot_sim.profiles import load_profile


def look(samples):
    """The sensor afterwards, and whether it ever seemed to have failed."""
    sensor = Sensor(Mock(poll=Mock(side_effect=samples)), load_profile("pico")["range"][0], 0)
    failed = False
    for _ in samples:
        sensor.wait(33_000)
        sensor.poll(False)
        failed |= sensor.has_failed()
    return sensor, failed


def test_a_frozen_reading_is_no_news_and_calls_for_a_restart():
    sensor, failed = look([70, 72] + [71] * 20)
    assert failed and not sensor.is_news()


@pytest.mark.parametrize(
    "samples",
    [
        pytest.param([3, 1, 2, 4, 1] + [0] * 30, id="reads short"),
        pytest.param([70, 71, 72] + [73] * 30, id="has no noise"),
        pytest.param([round(Random(n).gauss(70, 1.5)) for n in range(3000)], id="is noisy"),
    ],
)
def test_a_sound_sensor_is_left_alone(samples):
    assert not look(samples)[1]


def test_a_sensor_that_keeps_falling_silent_is_named():
    sensor, failed = look([None] * 15)
    assert failed
    with pytest.raises(HardwareError, match="front range sensor"):
        for _ in range(6):
            sensor.restart()
