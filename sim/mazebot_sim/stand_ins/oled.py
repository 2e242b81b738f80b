"""An SSD1306 display on I2C, from Solomon Systech's data sheet. It neither scrolls nor mirrors."""

from mazebot_sim.stand_ins.base import I2cPart

WIDTH, PAGES = 128, 8  # a page is a row of bytes, each of which is eight pixels high
ONE_BYTE, IS_DATA = 0x80, 0x40  # bits of a control byte
MODE, COLUMNS, PAGE_RANGE, ROWS, OFF, ON = 0x20, 0x21, 0x22, 0xA8, 0xAE, 0xAF
HORIZONTAL, VERTICAL, BY_PAGE = range(3)
ARGUMENTS = {COLUMNS: 2, PAGE_RANGE: 2, 0x26: 6, 0x27: 6, 0x29: 5, 0x2A: 5, 0xA3: 2}
ARGUMENTS |= dict.fromkeys((MODE, ROWS, 0x81, 0x8D, 0xAD, 0xD3, 0xD5, 0xD9, 0xDA, 0xDB), 1)


class Oled(I2cPart):
    def __init__(
        self, address: int = 0x3C, sda_pin: int | None = None, scl_pin: int | None = None
    ) -> None:
        super().__init__(address, sda_pin, scl_pin)
        self._on = False
        self._height = 8 * PAGES
        self._memory = bytearray(WIDTH * PAGES)
        self._command: list[int] = []
        self._mode = BY_PAGE
        self._at = [0, 0]  # the next byte's column and page
        self._windows = [(0, WIDTH - 1), (0, PAGES - 1)]

    def pixel(self, x: int, y: int) -> bool:
        """Whether it is lit, counting from the top left."""
        return self._on and bool(self._memory[y // 8 * WIDTH + x] >> y % 8 & 1)

    def __str__(self) -> str:
        rows = (
            "".join(" ▀▄█"[self.pixel(x, y) + 2 * self.pixel(x, y + 1)] for x in range(WIDTH))
            for y in range(0, self._height, 2)
        )
        return "\n".join(row.rstrip() for row in rows).rstrip()

    def write(self, data: bytes) -> None:
        while data:
            control = data[0]
            end = 2 if control & ONE_BYTE else len(data)
            for byte in data[1:end]:
                (self._draw if control & IS_DATA else self._obey)(byte)
            data = data[end:]

    def _draw(self, byte: int) -> None:
        at = self._at
        self._memory[at[1] * WIDTH + at[0]] = byte
        for axis in ((0, 1), (1, 0), (0,))[self._mode]:
            first, last = self._windows[axis]
            if at[axis] < last:
                at[axis] += 1
                return
            at[axis] = first

    def _obey(self, byte: int) -> None:
        self._command.append(byte)
        code, *values = self._command
        if len(values) < ARGUMENTS.get(code, 0):
            return
        self._command = []
        if code == MODE:
            self._mode = min(values[0] & 3, BY_PAGE)
        elif code in (COLUMNS, PAGE_RANGE):
            axis, size = (0, WIDTH) if code == COLUMNS else (1, PAGES)
            self._windows[axis] = values[0] % size, values[1] % size
            self._at[axis] = values[0] % size
        elif code == ROWS:
            self._height = values[0] % 64 + 1
        elif code in (OFF, ON):
            self._on = code == ON
        elif code < 0x10:  # the column's low four bits, and then its high three
            self._at[0] = self._at[0] & 0x70 | code
        elif code < 0x18:
            self._at[0] = self._at[0] & 0x0F | (code & 7) << 4
        elif 0xB0 <= code < 0xB8:
            self._at[1] = code & 7
