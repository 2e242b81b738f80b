// Where a program runs: the maze, and the perfect grid or a simulated robot.

import type { Catalogue, Task } from "../catalogue";
import { find, make, option } from "../dom";
import type { Maze, SimulatedRobot, Trial } from "../python/messages";
import { isRecord } from "../work/work";

const OWN = "(own)"; // in the menu, since a file may have the name of a built-in maze
const WATCHED = "(watched)";

export class Setting {
  private readonly menu = find("maze", "select");
  private readonly gridButton = find("on-grid", "input");
  private readonly robotButton = find("on-robot", "input");
  private readonly board = find("board", "select");
  private readonly world = find("world", "select");
  private readonly seed = find("seed", "input");
  private readonly correction = find("correction", "input");
  private own?: Maze;
  /** One of Test's mazes that is not otherwise in the menu. */
  private watched?: Maze;
  private task?: Task;
  private wantsRobot = false;

  /** `changed` hears whether it was the pupil's doing. */
  constructor(
    private readonly catalogue: Catalogue,
    private readonly changed: (byPupil: boolean) => void,
  ) {
    const titled = (name: string, title: string) => Object.assign(option(name), { title });
    this.board.append(...catalogue.boards.map(({ name, about }) => titled(name, about)));
    this.world.append(...Object.entries(catalogue.worlds).map((pair) => titled(...pair)));
    for (const id of ["where", "robot-choices"]) {
      find(id).onchange = () => {
        if (!this.gridButton.disabled) this.wantsRobot = this.robotButton.checked;
        this.update(true);
      };
    }
  }

  /** As it was drawn, or as its file has it. */
  get maze(): Maze {
    const chosen = this.menu.value;
    const extra = chosen === OWN ? this.own : chosen === WATCHED ? this.watched : undefined;
    return extra ?? this.named.find(({ name }) => name === chosen) ?? this.catalogue.mazes[0];
  }

  get isBuiltIn(): boolean {
    return this.catalogue.mazes.includes(this.maze);
  }

  /** With cells that the simulated robot fits in. */
  get mazeToRun(): Maze {
    const needed = this.onGrid ? 0 : this.cellNeededBy(this.board.value);
    return { ...this.maze, cellMm: Math.max(this.maze.cellMm, needed) };
  }

  get onGrid(): boolean {
    return this.gridButton.checked;
  }

  get robot(): SimulatedRobot {
    const seed = Math.trunc(this.seed.valueAsNumber);
    return {
      board: this.board.value,
      world: this.world.value,
      seed: Number.isSafeInteger(seed) ? seed : 0,
      correction: this.correction.checked,
    };
  }

  cellNeededBy(board: string): number {
    return this.catalogue.boards.find(({ name }) => name === board)?.cellMm ?? 0;
  }

  saved(): object {
    return { maze: this.menu.value, own: this.own, onRobot: this.wantsRobot, ...this.robot };
  }

  /** `saved` may be anything, as it comes from storage or a link. */
  load(task: Task, saved: unknown): void {
    const given: Record<string, unknown> = isRecord(saved)
      ? saved
      : { ...task.robot, onRobot: !task.onGrid };
    this.task = task;
    this.watched = undefined;
    this.own = isMaze(given.own) ? given.own : undefined;
    this.fillMenu();
    choose(this.menu, given.maze, task.mazes[0] ?? "mat");
    this.setRobot(given);
    this.wantsRobot = given.onRobot === true;
    this.update(false);
  }

  /** A program in centimetres has no meaning on the grid. */
  suit(python: string): void {
    const needsWheels = /^\s*(from|import) +(bugbot|mazebot\.(lesson|board))\b/m.test(python);
    this.gridButton.disabled = needsWheels;
    find("grid-label").title = needsWheels ? "This program drives in centimetres." : "";
    this.showMode();
  }

  /** The one that was drawn or opened, whether or not it is chosen. */
  get ownMaze(): Maze | undefined {
    return this.own;
  }

  useOwn(maze: Maze): void {
    this.own = maze;
    this.fillMenu();
    this.menu.value = OWN;
    this.update(true);
  }

  /** Exactly as Test had it. */
  watch({ maze, robot, onGrid }: Trial): void {
    const isNamed = this.named.some((each) => JSON.stringify(each) === JSON.stringify(maze));
    this.watched = isNamed ? undefined : maze;
    this.fillMenu();
    this.menu.value = isNamed ? maze.name : WATCHED;
    this.setRobot({ ...robot });
    this.wantsRobot = !onGrid;
    this.update(false);
  }

  /** A teacher's maze hides a built-in one of its name. */
  private get named(): Maze[] {
    const theirs = this.task?.ownMazes ?? [];
    const isFree = ({ name }: Maze) => !theirs.some((maze) => maze.name === name);
    return [...theirs, ...this.catalogue.mazes.filter(isFree)];
  }

  private setRobot(given: Record<string, unknown>): void {
    choose(this.board, given.board, "pico");
    choose(this.world, given.world, "typical");
    this.seed.value = String(typeof given.seed === "number" ? given.seed : 0);
    this.correction.checked = given.correction !== false;
  }

  private update(byPupil: boolean): void {
    this.showMode();
    this.changed(byPupil);
  }

  private showMode(): void {
    const onRobot = this.wantsRobot || this.gridButton.disabled;
    (onRobot ? this.robotButton : this.gridButton).checked = true;
    find("robot-choices").hidden = !onRobot;
  }

  private fillMenu(): void {
    const tested = this.task?.mazes ?? [];
    const others = this.named.map(({ name }) => name).filter((n) => !tested.includes(n));
    const group = (label: string, options: HTMLOptionElement[]) =>
      options.length ? [make("optgroup", { label }, ...options)] : [];
    this.menu.replaceChildren(
      ...group(
        "This task's",
        tested.map((name) => option(name)),
      ),
      ...group("From Test", this.watched ? [option(WATCHED, this.watched.name)] : []),
      ...group("Yours", this.own ? [option(OWN, this.own.name)] : []),
      ...group(
        "Others",
        others.map((name) => option(name)),
      ),
    );
  }
}

function choose(menu: HTMLSelectElement, wanted: unknown, usual: string): void {
  menu.value = [...menu.options].find(({ value }) => value === wanted)?.value ?? usual;
}

/** Only as much as the page itself relies on. Python reads the text, and checks the rest. */
function isMaze(value: unknown): value is Maze {
  const isCell = (cell: unknown) =>
    Array.isArray(cell) && cell.length === 2 && cell.every(Number.isInteger);
  const areCells = (cells: unknown) => Array.isArray(cells) && cells.every(isCell);
  return (
    isRecord(value) &&
    [value.name, value.text, value.facing].every((word) => typeof word === "string") &&
    [value.width, value.height, value.cellMm].every(Number.isFinite) &&
    isCell(value.start) &&
    areCells(value.goals) &&
    (value.blocks === null || areCells(value.blocks))
  );
}
