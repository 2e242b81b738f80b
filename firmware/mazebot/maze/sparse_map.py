"""The map of a robot that seeks its goal. Its frame is large, so it holds only the known walls."""

import struct

from mazebot.maze.map import UNKNOWN, WALL, Map

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mazebot.maze.outline import Outline

_HEADER = b"\x02"  # the version, which follows that of a whole map
_ENTRY = "<HB"  # a wall's index, and its state


class SparseMap(Map):
    def __init__(self, outline: "Outline") -> None:
        self._lay_out(outline)
        self._states: "dict[int, int]" = {}
        self.walls = _Walls(self._states)  # pyright: ignore[reportAttributeAccessIssue]

    def to_bytes(self) -> bytes:
        data = bytearray(_HEADER)
        for index in sorted(self._states):
            data.extend(struct.pack(_ENTRY, index, self._states[index]))
        return bytes(data)

    def load(self, data: bytes) -> Map:
        step = struct.calcsize(_ENTRY)
        if data[:1] != _HEADER or (len(data) - 1) % step:
            raise ValueError("this is not a version 2 map")
        for place in range(1, len(data), step):
            index, state = struct.unpack_from(_ENTRY, data, place)
            if state > WALL:
                raise ValueError("the map is damaged")
            self._states[index] = state
        return self


class _Walls:
    def __init__(self, states: "dict[int, int]") -> None:
        self._states = states

    def __getitem__(self, index: int) -> int:
        return self._states.get(index, UNKNOWN)

    def __setitem__(self, index: int, state: int) -> None:
        self._states[index] = state
