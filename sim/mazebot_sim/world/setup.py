"""What a world file says of one particular robot: where it starts, and how it was put together."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from mazebot_sim.errors import InputError
from mazebot_sim.mazes import Maze
from mazebot_sim.world.faults import FAULTS

FACINGS = "NESW"
Mm = Annotated[float, Field(ge=-1000, le=1000, strict=True)]


class Mount(BaseModel):
    """The truth about one range sensor. What is left out is as the profile and the world say."""

    model_config = ConfigDict(extra="forbid", frozen=True)
    angle_deg: Annotated[float, Field(ge=-360, le=360, strict=True)] | None = None
    forward_mm: Mm | None = None
    left_mm: Mm | None = None
    offset_mm: Mm | None = None


class Setup(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)
    start: tuple[int, int] | None = None
    facing: Literal["N", "E", "S", "W"] | None = None
    faults: tuple[str, ...] = ()
    fault_side: Literal["left", "right"] | None = None
    range: dict[str, Mount] = {}

    @staticmethod
    def read(table: Mapping[str, Any], source: str) -> "Setup":
        try:
            setup = Setup.model_validate(table)
        except ValidationError as error:
            first = error.errors()[0]
            key = ".".join(part for part in first["loc"] if isinstance(part, str))
            raise InputError(f"{source}: {key!r:.60}: {first['msg']}.") from None
        for name in setup.faults:
            if name not in FAULTS:
                raise InputError(
                    f"{source}: faults: {name!r:.40} is not one of: {', '.join(FAULTS)}."
                )
        return setup

    def check(self, maze: Maze, profile: dict, source: str) -> None:
        if self.start and (not maze.layout.contains(self.start) or maze.is_block(*self.start)):
            raise InputError(f"{source}: start: {self.start} is not a floor cell of {maze.name}.")
        names = [mount["name"] for mount in profile["range"]]
        for name in self.range.keys() - names:
            raise InputError(
                f"{source}: range: {profile['name']} has no sensor {name!r:.40}."
                f" It has: {', '.join(names)}."
            )
