"""The button of a robot that has none: a hand held before its front sensor."""

from mazebot.body import front_index
from mazebot.hal import NO_TARGET

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mazebot.hal import Hardware

HAND_MM = 100  # a wall is further than this whenever the way ahead is open
SAMPLES = 3  # in a row, so that a wild reading is no signal
CLEAR_MS = 2000


class HandSignal:
    """It counts as held down until the way ahead has been clear for a while.

    A robot that is being carried back to the start sees hands and walls, which are no signals.
    """

    def __init__(self, hardware: "Hardware", mounts: "list[dict]") -> None:
        self._sensor = hardware.start_ranges()[front_index(mounts)]
        self._clock = hardware.clock
        self._near = False
        self._disagreeing = 0
        self._ready = False
        self._clear_since_ms = self._clock.ticks_ms()

    def pressed(self) -> bool:
        mm = self._sensor.poll()
        # A hand is sometimes flagged invalid, and open space may be so every time.
        if mm is not None:
            near = mm != NO_TARGET and mm < HAND_MM
            self._disagreeing = 0 if near == self._near else self._disagreeing + 1
            if self._disagreeing == SAMPLES:
                self._near, self._disagreeing = near, 0
        if not self._ready:
            now_ms = self._clock.ticks_ms()
            if self._near:
                self._clear_since_ms = now_ms
            self._ready = self._clock.ticks_diff(now_ms, self._clear_since_ms) > CLEAR_MS
        return self._near or not self._ready
