"""What comes back from a run of a pupil's program. The program could have written it."""

from itertools import pairwise
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from mazebot.maze.compass import neighbour
from mazebot_sim.mazes import Maze
from mazebot_tools.classroom.attempt import Cell, Ending

Words = Annotated[str, AfterValidator(lambda words: words[:500])]


class _Part(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, defer_build=True)


class Route(_Part):
    """What the program's `shorten` made of one walk."""

    cells: list[Cell] = []
    trouble: Words = ""
    line: int | None = None


class Drive(_Part):
    """A run on the simulated robot. Its rows begin with the time, by the log's clock."""

    seconds: float
    contacts: list[tuple[float, float, float]]
    poses: list[tuple[float, float, float, float]]
    log: str  # in base64


class Evidence(_Part):
    ending: Ending
    words: Words
    path: list[Cell] = Field(min_length=1)
    line: int | None = None  # to blame
    lines: list[int] = []  # that made each move
    looks: list[tuple[int, Annotated[int, Field(ge=0, le=3)]]] = []  # the moves so far, and the way
    numbers: list[tuple[Cell, int | Words]] = []  # those last shown
    routes: list[Route] | None = None
    drive: Drive | None = None

    @property
    def moves(self) -> int:
        return len(self.path) - 1

    @property
    def finished(self) -> bool:
        """The program came to its end by itself."""
        return self.ending in ("goal", "short")

    def is_possible_in(self, maze: Maze) -> bool:
        return self.path[0] == maze.outline.start and all(
            any(neighbour(cell, way) == after and maze.is_open(*cell, way) for way in range(4))
            for cell, after in pairwise(self.path)
        )
