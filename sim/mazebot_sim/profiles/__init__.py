"""Board profiles: read, checked, and handed on as the plain data that the firmware gets."""

from collections.abc import Iterable
from difflib import get_close_matches
from itertools import chain
from pathlib import Path

from pydantic import ValidationError

from mazebot.maze.outline import Outline
from mazebot_sim.errors import InputError
from mazebot_sim.mazes.maze import check_drivable
from mazebot_sim.paths import BOARDS
from mazebot_sim.profiles import defaults, pin_parts, sense
from mazebot_sim.profiles.schema import FORMAT_VERSION, Profile
from mazebot_sim.profiles.wiring import wiring_problems
from mazebot_sim.profiles.wording import Problem, explain
from mazebot_sim.toml_file import read_toml

__all__ = ["built_in_names", "check_fit", "check_profile", "load_profile", "profile_path"]

MOST_PROBLEMS_SHOWN = 10


def built_in_names() -> list[str]:
    return sorted(path.stem for path in BOARDS.glob("*.toml"))


def profile_path(board: str | Path) -> Path:
    """The file of a built-in profile of that name, or else that file."""
    names = built_in_names()
    if isinstance(board, str) and board.lower() in names:
        return BOARDS / f"{board.lower()}.toml"
    if not Path(board).is_file():
        near = get_close_matches(str(board).lower(), names, 1)
        guess = f" Did you mean {near[0]}?" if near else ""
        raise InputError(
            f"There is no profile {str(board)!r}.{guess}"
            f" Give a TOML file, or one of: {', '.join(names)}."
        )
    return Path(board)


def load_profile(board: str | Path) -> dict:
    """A built-in profile or a file, checked, with every default filled in and ready for JSON."""
    try:
        path = profile_path(board)
    except OSError as error:  # such as a name that is too long
        raise InputError(f"{board}: cannot be read: {error.strerror}.") from None
    data = read_toml(path, "profile")
    return check_profile({"name": path.stem[:60]} | data, str(board))


def check_profile(data: dict, source: str) -> dict:
    """The same for a profile that is in memory. `source` names it in messages."""
    version = data.get("format")
    if isinstance(version, int) and version != FORMAT_VERSION:
        message = f"this mazebot reads format {FORMAT_VERSION}, not {version}. Upgrade mazebot."
        raise _refusal(source, [Problem("format", message)])
    try:
        profile = Profile.model_validate(data).to_plain()
    except ValidationError as error:
        raise _refusal(source, explain(error)) from None

    if found := [*sense.missing_keys(profile), *pin_parts.misplaced_keys(profile)]:
        raise _refusal(source, found)
    defaults.fill_in(profile)
    problems = chain(
        wiring_problems(profile),
        sense.body_problems(profile),
        sense.power_problems(profile),
        sense.sensor_problems(profile),
        sense.address_problems(profile),
        pin_parts.problems(profile),
    )
    if found := list(problems):
        raise _refusal(source, found)
    return profile


def check_fit(profile: dict, outline: Outline, source: str | None = None) -> None:
    """Raise InputError if this robot is too big to turn in a cell of that maze."""
    check_drivable(outline)
    if outline.seeks == "mark" and not profile.get("floor"):
        raise InputError(
            f"--goal mark needs a floor sensor, and {source or profile['name']} has none. Give its"
            " profile a [floor] table, or try one in the simulator with --set floor.pin=28."
        )
    if problems := list(sense.fit_problems(profile, outline.cell_mm, outline.wall_mm)):
        raise _refusal(source or profile["name"], problems)


def _refusal(source: str, problems: Iterable[Problem]) -> InputError:
    lines = [
        f"{source}: {key if key.isprintable() else repr(key)}: {text}" for key, text in problems
    ]
    hidden = len(lines) - MOST_PROBLEMS_SHOWN
    more = [f"... and {hidden} more."] if hidden > 0 else []
    return InputError("\n".join(lines[:MOST_PROBLEMS_SHOWN] + more))
