"""The run log's memory, all claimed at the start. docs/formats.md describes the formats.

It is in small pages, as a heap that has been in use has plenty of small gaps and no large one.
"""

from struct import calcsize, pack_into

from mazebot.compiler import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Sequence

    from mazebot.hal import Clock

PAGE_BYTES = const(255)
PAGE_HEAD = const("<BHI")  # the bytes in use, the page's number, and its first tick's time in ms
BATTERY_TAG = const(1)
FIRST_RANGE_TAG = const(2)

_SHORTEST_GAP_US = const(7000)  # a loop at 200 Hz has every second tick kept
_LONGEST_GAP_US = const(900_000)  # a tick's 12 bits of time wrap after a second
_NO_READING = float("nan")


def wheel_format(profile: dict) -> str:
    """A count's low bits, and a duty. One byte of a coarse encoder's count spans many ticks."""
    is_fine = profile["encoders"]["counts_per_turn"] > 20 * profile["body"]["wheel_diameter_mm"]
    return "<Hb" if is_fine else "<Bb"


class Trace:
    """What went in and out of the HAL. When full, it keeps the first moves and the last."""

    def __init__(self, clock: "Clock", profile: dict, pages: int) -> None:
        self.pages: "list[bytearray]" = []  # in use, oldest first
        self.spare = [bytearray(PAGE_BYTES) for _ in range(pages)]
        self.page = bytearray((PAGE_BYTES,))  # it seems full, so the first tick begins a page
        self.number = 0
        self.rest_us = 400_000  # of standing with the motors off, after which nothing is kept
        self.began_ms = clock.ticks_ms()
        self._clock = clock
        self._has_gyro = bool(profile.get("gyro"))
        self._wheel_format = wheel_format(profile)
        self._wheel_bytes = calcsize(self._wheel_format)
        self._count_mask = 0xFF if self._wheel_bytes == 2 else 0xFFFF
        self._last_start = PAGE_BYTES - 18 - 4 * len(profile["range"])  # a tick and its readings
        self._kept_us = clock.ticks_us()
        self._rested_us = 0

    def tick(
        self,
        now_us: int,
        counts: "Sequence[int]",
        gyro_dps: "float | None",
        duties: "Sequence[int]",
    ) -> None:
        """Each wheel's count, and its duty in thousandths. It allocates nothing."""
        clock, page = self._clock, self.page
        gap_us = clock.ticks_diff(now_us, self._kept_us)
        if 0 <= gap_us < _SHORTEST_GAP_US and self.number:
            return
        if any(duties):
            self._rested_us = 0
        elif self._rested_us > self.rest_us:
            return
        elif self.number:
            self._rested_us += gap_us
        self._kept_us = now_us
        if page[0] > self._last_start or not 0 <= gap_us < _LONGEST_GAP_US:
            now_ms = clock.ticks_diff(clock.ticks_ms(), self.began_ms)
            now_ms -= clock.ticks_diff(clock.ticks_us(), now_us) // 1000
            self.page = page = self.take_page()
            pack_into(PAGE_HEAD, page, 0, 7, self.number & 0xFFFF, max(now_ms, 0))
            self.pages.append(page)
            self.number += 1
        at = page[0] + 2
        pack_into("<H", page, at - 2, now_us >> 8 & 0xFFF)
        for wheel in range(len(counts)):
            count = counts[wheel] & self._count_mask
            pack_into(self._wheel_format, page, at, count, (duties[wheel] + 4) >> 3)
            at += self._wheel_bytes
        if self._has_gyro:
            pack_into("<e", page, at, _NO_READING if gyro_dps is None else gyro_dps)
            at += 2
        page[0] = at

    def ranged(self, index: int, mm: int) -> None:
        """A sample as the HAL gave it. It takes the time of the tick before."""
        page = self.page
        at = page[0]
        if at < PAGE_BYTES - 1 and self._rested_us <= self.rest_us:
            word = (FIRST_RANGE_TAG + index) << 12 | (int(mm) if 0 <= mm < 0xFFF else 0xFFF)
            pack_into("<H", page, at, word)
            page[0] = at + 2

    def battery(self, volts: float) -> None:
        self.ranged(BATTERY_TAG - FIRST_RANGE_TAG, int(volts * 100))

    def take_page(self) -> bytearray:
        """A spare page, or else the one between the first moves and the last."""
        return self.spare.pop() if self.spare else self.pages.pop(len(self.pages) * 3 // 4)


class Slots:
    """Samples, in no order, that thin evenly over a long run.

    The first sample of every second period outranks its neighbours, the first of every fourth
    outranks those, and so on. A new sample takes the slot of one of the lowest rank.
    """

    def __init__(self, count: int, slot_bytes: int) -> None:
        self.floor = 0  # the rank that is being given up; an empty slot's is 0
        self._data = memoryview(bytearray(count * slot_bytes))
        self._slot_bytes = slot_bytes
        self._ranks = bytearray(count)
        self._floor_byte = bytearray(1)
        self._cursor = count  # no slot from here on has the floor's rank

    def add(self, sample: bytearray, rank: int) -> None:
        while rank > self.floor:
            slot = self._ranks.rfind(self._floor_byte, 0, self._cursor)
            if slot >= 0:
                self._cursor = slot
                self._ranks[slot] = rank
                self._data[slot * self._slot_bytes : (slot + 1) * self._slot_bytes] = sample
                return
            self._floor_byte[0] = self.floor = self.floor + 1
            self._cursor = len(self._ranks)

    def used(self) -> memoryview:
        return self._data[0 if self.floor else self._cursor * self._slot_bytes :]
