"""A robot that seeks its goal logs cells in a large frame. A replay shows the part that it used."""

from dataclasses import replace

from mazebot.maze.compass import neighbour
from mazebot.maze.map import Map
from mazebot.maze.outline import Outline
from mazebot.storage import runlog
from mazebot_sim.mazes import Maze
from mazebot_sim.mazes.layout import Layout
from mazebot_tools.replay.log import Cell, Event, Log


def cropped(log: Log, maze: Maze | None = None) -> Log:
    """To the cells that it saw, and those of the true maze, with one more all round."""
    frame = log.outline
    if not frame.seeks:
        return log
    cells = [frame.start, *(event.cell for event in log.events if event.kind == runlog.MOVED)]
    if maze:
        left, bottom = maze.own_cell((0, 0))
        cells += [(x - left, y - bottom) for x, y in maze.layout.cells()]
    xs, ys = zip(*cells, strict=True)
    dx, dy = 1 - min(xs), 1 - min(ys)

    def moved(cell: Cell) -> Cell:
        return cell[0] + dx, cell[1] + dy

    routes = [event.cells for event in log.events if event.kind == runlog.ROUTE and event.cells]
    saved = {"width": max(xs) + dx + 2, "height": max(ys) + dy + 2, "start": moved(frame.start)}
    goals = [moved(route[-1]) for route in routes[:1] if route[-1] in cells]
    outline = Outline.from_dict(frame.to_dict() | saved | {"goals": goals})
    east_mm, north_mm = round(dx * frame.cell_mm), round(dy * frame.cell_mm)

    def moved_event(event: Event) -> Event:
        known = event.map and _moved_map(event.map, outline, dx, dy)
        layer = event.layer and event.layer.model_copy(
            update={"points_mm": [(x + east_mm, y + north_mm) for x, y in event.layer.points_mm]}
        )
        inside = [cell for cell in map(moved, event.cells) if outline.contains(*cell)]
        return replace(event, cell=moved(event.cell), cells=inside, map=known, layer=layer)

    events = [moved_event(event) for event in log.events]
    return replace(
        log,
        outline=outline,
        events=[e for e in events if e.kind >= runlog.TARGETS or outline.contains(*e.cell)],
        samples=[s._replace(x_mm=s.x_mm + east_mm, y_mm=s.y_mm + north_mm) for s in log.samples],
    )


def cropped_map(known: Map) -> Map:
    """To the cells round the start, and on either side of all that it has seen."""
    frame = known.outline
    if not frame.seeks:
        return known
    cells = [*(neighbour(frame.start, way) for way in range(4)), *frame.goals]
    for x, y, way in Layout(frame.width, frame.height).inner_walls():
        if known.wall(x, y, way):
            cells += [(x, y), neighbour((x, y), way)]
    xs, ys = zip(*cells, strict=True)
    dx, dy = -min(xs), -min(ys)
    start, *goals = [(x + dx, y + dy) for x, y in (frame.start, *frame.goals)]
    saved = {"width": max(xs) + dx + 1, "height": max(ys) + dy + 1, "start": start, "goals": goals}
    return _moved_map(known, Outline.from_dict(frame.to_dict() | saved), dx, dy)


def _moved_map(known: Map, outline: Outline, dx: int, dy: int) -> Map:
    moved = Map(outline)
    for x, y, way in Layout(outline.width, outline.height).inner_walls():
        moved.set_wall(x, y, way, known.wall(x - dx, y - dy, way))
    return moved


def on_open_floor(maze: Maze, outline: Outline) -> Maze:
    """The true maze in the cells of a cropped log, where its border is among the inner walls."""
    if not outline.seeks:
        return maze
    true, floor = maze.layout, Layout(outline.width, outline.height)
    dx, dy = outline.start[0] - true.start[0], outline.start[1] - true.start[1]
    layout = replace(
        floor,
        walls={
            (x, y, way) for x, y, way in floor.inner_walls() if true.stands((x - dx, y - dy, way))
        },
        blocks=None if true.blocks is None else {(x + dx, y + dy) for x, y in true.blocks},
        start=outline.start,
        goals={(x + dx, y + dy) for x, y in true.goals},
        cell_mm=outline.cell_mm,
    )
    return Maze(maze.name, layout, outline.facing)
