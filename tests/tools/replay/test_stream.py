"""From the board's stream to the PC's log, with both ends in one Python."""

from types import SimpleNamespace

import pytest

from mazebot.errors import Stopped
from mazebot.storage import runlog, stream
from mazebot.storage.drawings import Drawings
from mazebot_tools.diagnosis.recording import Figures, unpack
from mazebot_tools.replay import read_log
from mazebot_tools.replay.receiver import Receiver
from support.logs import new_log


class Cable:
    def __init__(self):
        self.receiver, self.printed, self.typed, self.writes = Receiver(), "", [], []
        self.plugged = True

    def write(self, text):
        self.writes.append(len(text))
        for letter in text.replace("\n", "\r\n") if self.plugged else "":
            self.printed += self.receiver.feed(letter, self.typed.append)


@pytest.fixture
def cable(monkeypatch):
    cable = Cable()
    keyboard = SimpleNamespace(register=lambda *_: None, poll=lambda _: cable.typed)
    port = SimpleNamespace(stdout=cable, stdin=SimpleNamespace(read=lambda _: cable.typed.pop()))
    monkeypatch.setattr(stream, "select", SimpleNamespace(poll=lambda: keyboard, POLLIN=1))
    monkeypatch.setattr(stream, "sys", port)
    stream.start()
    yield cable
    stream.stop()


def drive(log, clock, ticks, each_tick=None):
    for tick in range(ticks):
        clock.ms += 10
        log.tick(clock.ticks_us(), (clock.ms, -clock.ms), 1.5, (400, -400))
        log.ranged(tick % 3, 100)
        if log.due():
            log.sample(clock.ms / 100, 0, 0, 0, [0, 0, 0], 0, 0)
        if each_tick:
            each_tick(tick)


def test_the_pc_gets_the_whole_of_a_run_that_the_board_has_no_room_for(cable):
    log, clock = new_log(board="pico-mouse")
    log.phase(runlog.SEARCH)
    sketch = Drawings(log)

    def program(tick):
        sketch.plot("error", tick)
        if tick % 100 == 0:
            log.moved((1, 2), 0)
            log.targets([(tick // 100 % 5, 0)])
            cable.write("tick\n")

    drive(log, clock, 3000, program)
    log.end("goal")
    whole, stored = read_log(cable.receiver.log()), read_log(log.to_bytes())
    figures = Figures.of(whole.header.profile)
    (recording,) = unpack(whole.trace, figures)
    assert recording.counts[:, 0].tolist() == list(range(0, 30_000, 10))
    assert len(unpack(stored.trace, figures)) == 2
    assert len(whole.samples) >= 750 and len(whole.plots["error"]) >= 750
    assert whole.events == stored.events and whole.ending.outcome == "goal"
    assert cable.printed == "tick\r\n" * 30


def test_a_tick_writes_one_short_line_however_much_is_waiting(cable):
    log, clock = new_log(board="pico-mouse")
    sketch = Drawings(log)
    cable.writes.clear()
    drive(log, clock, 200, lambda tick: sketch.draw("trail", [(tick, 0)] * 200))
    assert len(cable.writes) <= 200 and max(cable.writes) < 64
    assert len(stream._current._outbox) < 2500


def test_a_silent_link_stops_the_robot_within_a_second_and_a_pause_of_its_own_does_not(cable):
    log, clock = new_log(board="pico-mouse")
    drive(log, clock, 50)
    clock.ms += 5000
    drive(log, clock, 50)
    cable.plugged, pulled_ms = False, clock.ms
    with pytest.raises(Stopped, match="went silent"):
        drive(log, clock, 200)
    assert clock.ms - pulled_ms < 900


def test_a_run_that_never_ended_can_be_given_a_reason(cable):
    log, clock = new_log(board="pico-mouse")
    log.phase(runlog.SEARCH)
    drive(log, clock, 100)
    assert read_log(cable.receiver.log()).ending is None
    assert read_log(cable.receiver.log("It was reset.")).ending.reason == "It was reset."


def test_a_program_may_print_the_streams_own_letters():
    text = "a\x1eb c\n\x1f!\n"
    assert Receiver().feed(text) == text
