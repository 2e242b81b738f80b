"""The hand rule: keep one hand on the wall. It cannot reach a goal on an island."""

from mazebot.mouse import Loop, reconsider

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mazebot.mouse import Mouse

RIGHT = 1
LEFT = -1


def right_hand(mouse: "Mouse") -> None:
    follow_wall(mouse, RIGHT)


def left_hand(mouse: "Mouse") -> None:
    follow_wall(mouse, LEFT)


def follow_wall(mouse: "Mouse", hand: int) -> None:
    # The next move depends only on the cell and the facing, so a repeat of both proves a loop.
    visited_at: "dict[int, int]" = {}  # the moves made by then
    while not mouse.at_goal:
        pose = 4 * mouse.map.index(*mouse.cell) + mouse.facing
        if pose in visited_at:
            raise Loop(lap=mouse.moves - visited_at[pose])
        visited_at[pose] = mouse.moves
        while (direction := _first_open_way(mouse, hand)) is None:
            reconsider(mouse)
        mouse.move(direction)


def _first_open_way(mouse: "Mouse", hand: int) -> "int | None":
    for turn in (hand, 0, -hand, 2):
        direction = (mouse.facing + turn) % 4
        if mouse.is_open(direction):
            return direction
    return None
