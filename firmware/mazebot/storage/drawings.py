"""What a program draws and plots, packed into the run log."""

import json
import struct
from binascii import crc32

from mazebot.compiler import const
from mazebot.storage.runlog import DRAW, FIRST_PLOT_TAG, PLOT_FORMAT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from mazebot.storage.runlog import RunLog

MAX_PLOTS = 14
MAX_LAYERS = 16
_MAX_NAME = const(40)


class Drawings:
    def __init__(self, log: "RunLog") -> None:
        self._log = log
        self._layers: "set[str]" = set()
        self._tags: "dict[str, int]" = {}  # of the charts, by the name that the program gave
        self._point = bytearray(log.slot_bytes)
        self._max_points = min(log.size // 48, 4096)

    def draw(
        self,
        name: str,
        points: "Iterable[Sequence[float]]",
        colour: str = "blue",
        style: str = "line",
        size: "float | None" = None,
        texts: "Sequence[object] | None" = None,
    ) -> None:
        """A layer that replaces the last of its name. Points and size are in cm.

        The style "text" writes one of `texts` at each point.
        """
        name, log = _shortened(str(name)), self._log
        if name not in self._layers and len(self._layers) == MAX_LAYERS:
            log.leave_out("layers", log.now_ms())
            return
        look = [name, str(colour)[:_MAX_NAME], str(style)[:_MAX_NAME], round((size or 0) * 10)]
        if texts is not None:
            look.append([str(text)[:_MAX_NAME] for text in texts[: self._max_points]])
        packed = bytearray(json.dumps(look).encode() + b"\n")
        for count, point in enumerate(points):
            if count == self._max_points:
                log.leave_out("points", log.now_ms())
                break
            x_mm, y_mm = round(point[0] * 10), round(point[1] * 10)
            packed.extend(struct.pack("<HH", x_mm & 0xFFFF, y_mm & 0xFFFF))
        self._layers.add(name)
        log.note(DRAW, name, packed)

    def plot(self, name: str, value: float) -> None:
        """A point on the chart of this name. Points thin as samples do."""
        name, log = str(name), self._log
        now_ms, tag = log.now_ms(), self._tags.get(name)
        if not tag:
            short = _shortened(name)
            if short not in log.plots:
                if len(log.plots) == MAX_PLOTS:
                    log.leave_out("charts", now_ms)
                    return
                log.plots.append(short)
            tag = self._tags[name] = FIRST_PLOT_TAG + log.plots.index(short)
        if not log.would_keep(tag, now_ms):
            return
        if not -3e38 < value < 3e38:
            value = max(min(value, 3e38), -3e38)
        struct.pack_into(PLOT_FORMAT, self._point, 0, (now_ms & 0x3FFFFFF) << 4 | tag, value)
        log.keep(self._point, now_ms)


def _shortened(name: str) -> str:
    """Two long names stay two names, even if they begin alike."""
    if len(name) <= _MAX_NAME:
        return name
    return "%s~%04x" % (name[: _MAX_NAME - 5], crc32(name.encode()) & 0xFFFF)
