"""Flood fill: head for the goal as if the unknown were open, and learn from each wall met."""

from mazebot.maze.compass import parse_order
from mazebot.mouse import reconsider

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mazebot.mouse import Mouse


def flood_fill(mouse: "Mouse", order: str = "NESW") -> None:
    """`order` decides between neighbours with the same number."""
    directions = parse_order(order)
    flood = mouse.flood_to_goal()  # each wall that a look finds repairs these numbers
    while not mouse.at_goal:
        direction = flood.downhill(mouse.cell, directions)
        if direction is None:
            reconsider(mouse)
        elif mouse.is_open(direction):
            mouse.move(direction)
