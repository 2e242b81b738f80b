"""A robot for first programs: drive, turn, look. docs/lessons.md is the guide.

Speeds are 0 to 100, distances are centimetres, and angles are degrees clockwise.
"""

from mazebot.modes.lesson import missing as _missing
from mazebot.modes.lesson.session import Session as _Session

__all__ = (
    "backward",
    "clock",
    "connect",
    "distance",
    "draw",
    "forward",
    "heading",
    "left",
    "plot",
    "position",
    "right",
    "stop",
    "turn_left",
    "turn_right",
    "wait",
)

_missing.supply()


def connect() -> None:
    """Get the robot ready. It stands in the middle of the start cell."""
    _Session.begin()


def forward(speed: float, distance: "float | None" = None) -> None:
    """Drive that far. With no distance, return at once and drive on for half a second."""
    _drive("forward", 1, 0, speed, distance)


def backward(speed: float, distance: "float | None" = None) -> None:
    """Reverse that far. If it has not seen the way, the robot first turns round to look."""
    _drive("backward", -1, 0, speed, distance)


def left(speed: float, distance: "float | None" = None) -> None:
    """End that far to the left, facing as before."""
    _drive("left", 1, 1, speed, distance)


def right(speed: float, distance: "float | None" = None) -> None:
    """End that far to the right, facing as before."""
    _drive("right", 1, -1, speed, distance)


def turn_right(speed: float, angle: "float | None" = None) -> None:
    """Turn on the spot. With no angle, return at once and turn on for half a second."""
    _turn("turn_right", -1, speed, angle)


def turn_left(speed: float, angle: "float | None" = None) -> None:
    """Turn on the spot, the other way."""
    _turn("turn_left", 1, speed, angle)


def stop() -> None:
    """Stop at the place where the robot is now."""
    with _Session.get() as session:
        session.commands.stop()


def heading() -> float:
    """Degrees clockwise from up the mat, 0 to 360."""
    with _Session.get() as session:
        return session.heading_deg()


def position() -> "tuple[float, float]":
    """From the middle of the start cell: x to the right, and y up the mat."""
    with _Session.get() as session:
        return session.position_cm()


def distance() -> float:
    """From the robot's centre to what is ahead."""
    with _Session.get() as session:
        return round(session.commands.look() / 10, 1)


def clock() -> float:
    """Seconds since `connect`."""
    with _Session.get() as session:
        return session.seconds()


def wait(seconds: float) -> None:
    """Pause. A move that was given no distance goes on meanwhile, for half a second."""
    seconds = _number("The time to wait", seconds)
    with _Session.get() as session:
        if session.forgotten.hint:
            session.forgotten.was_meant()
        session.wait(seconds)


def draw(
    name: str,
    points: "list | tuple",
    colour: str = "blue",
    style: str = "line",
    size: "float | None" = None,
) -> None:
    """Show a layer on the replay, in place of the last one of this name.

    Points are (x, y) from the mat's bottom left corner. The style is "line", "squares" or
    "text", which writes at each (x, y, words).
    """
    if style not in ("line", "squares", "text"):
        raise ValueError('The style is "line", "squares" or "text", not %r' % (style,))
    size = None if size is None else _number("The size", size)
    texts = None
    if style == "text":
        points = list(points)
        if any(not isinstance(point, (tuple, list)) or len(point) != 3 for point in points):
            raise ValueError('To write text, give a list of points like (10, 30, "words")')
        points, texts = [point[:2] for point in points], [point[2] for point in points]
    checked = [(_number("A point's x", x), _number("A point's y", y)) for x, y in points]
    with _Session.get() as session:
        session.drawings.draw(name, checked, colour, style, size, texts)


def plot(name: str, value: float) -> None:
    """Add a point to the replay's chart of this name."""
    if not isinstance(value, (int, float)):
        raise TypeError("The value to plot must be a number, not %r" % (value,))
    if abs(value) < 1e30:  # "no route" is often infinity, which no chart can show
        with _Session.get() as session:
            session.is_quick = True
            session.drawings.plot(name, value)


def _drive(call: str, sign: int, quarters: int, speed: float, distance: "float | None") -> None:
    share, sign = _share(speed, distance, sign)
    mm = None if distance is None else sign * 10 * _number("The distance", distance)
    with _Session.get() as session:
        if mm is None:
            session.commands.cruise(sign * share, quarters)
            session.forgotten.set_off(call, speed)
        else:
            session.forgotten.tell()
            session.commands.drive(share, mm, quarters)


def _turn(call: str, sign: int, speed: float, angle: "float | None") -> None:
    share, sign = _share(speed, angle, sign)
    degrees = None if angle is None else sign * _number("The angle", angle)
    with _Session.get() as session:
        if degrees is None:
            session.commands.whirl(sign * share)
            session.forgotten.set_off(call, speed)
        else:
            session.forgotten.tell()
            session.commands.turn(share, degrees)


def _share(speed: float, amount: "float | None", sign: int) -> "tuple[float, int]":
    """A speed that was worked out from an error may well be negative, or over 100."""
    speed = _number("The speed", speed)
    if speed == 0 and amount:
        raise ValueError("At a speed of 0 the robot would never get there")
    return min(abs(speed), 100) / 100, -sign if speed < 0 else sign


def _number(what: str, value: float) -> float:
    if not isinstance(value, (int, float)):
        raise TypeError("%s must be a number, not %r" % (what, value))
    if not -1e6 <= value <= 1e6:
        raise ValueError("%s must be between -1000000 and 1000000, not %r" % (what, value))
    return value
