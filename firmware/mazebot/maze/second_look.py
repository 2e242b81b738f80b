"""A hand can pass for a wall, so a mouse that seems sealed in looks again."""

from mazebot.maze.compass import neighbour
from mazebot.maze.map import UNKNOWN, WALL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mazebot.mouse import Mouse


def forget_sealing_walls(mouse: "Mouse") -> None:
    known = mouse.map
    pocket, is_inside = [known.index(*mouse.cell)], bytearray(known.size)
    is_inside[pocket[0]] = True
    for here in pocket:
        mouse.breathe()
        for step in known.offsets:
            if known.walls[2 * here + step] != WALL and not is_inside[here + step]:
                is_inside[here + step] = True
                pocket.append(here + step)
    for here in pocket:
        mouse.breathe()
        for direction, step in enumerate(known.offsets):
            if not is_inside[here + step]:
                mouse.note(known.cell(here), direction, UNKNOWN)
                beyond = neighbour(known.cell(here), direction)
                for side in range(4) if mouse.outline.blocks else ():
                    mouse.note(beyond, side, UNKNOWN)
