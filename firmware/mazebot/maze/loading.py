"""Reads a map from its bytes, which a plain search never has to do."""

from mazebot.maze.compass import EAST, NORTH
from mazebot.maze.map import WALL, Map, header_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mazebot.maze.outline import Outline


def load(outline: "Outline", data: bytes) -> Map:
    if outline.seeks:
        from mazebot.maze.sparse_map import SparseMap

        return SparseMap(outline).load(data)
    header, width, height = header_of(outline), outline.width, outline.height
    if data[: len(header)] != header or len(data) != len(header) + width * height:
        raise ValueError(
            "this is not a version %d map of a %d x %d maze" % (header[0], width, height)
        )
    loaded = Map(outline)
    for place in range(width * height):
        east, north = divmod(data[len(header) + place], 4)
        if north > WALL or east > WALL:
            raise ValueError("the map is damaged")
        loaded.set_wall(place % width, place // width, NORTH, north)
        loaded.set_wall(place % width, place // width, EAST, east)
    return loaded
