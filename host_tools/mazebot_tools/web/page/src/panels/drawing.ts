// Draw a maze of blocks by clicking, or with the arrow keys and Space.

import { answerOf, find, keepEnterInBoxes, make, saveFile } from "../dom";
import type { Cell, Facing, Maze } from "../python/messages";

export const DRAWN = "my maze";
const [LEAST, MOST] = [2, 24];
const MAT_CELL_MM = 200;
const WORDS: Record<string, string> = { ".": "floor", "#": "block", S: "start", G: "goal" };
const ARROWS: Record<string, Cell> = {
  ArrowUp: [0, 1],
  ArrowRight: [1, 0],
  ArrowDown: [0, -1],
  ArrowLeft: [-1, 0],
};

export class Drawing {
  private readonly dialog = find("drawing", "dialog");
  private readonly grid = find("drawing-grid");
  private readonly sizes = [find("width", "input"), find("height", "input")] as const;
  private readonly facing = find("facing", "select");
  private blocks = new Set<string>();
  private start: Cell = [0, 0];
  private goals: Cell[] = [];
  private cellMm = MAT_CELL_MM;
  private width = 5;
  private height = 5;
  private laying?: boolean; // while the pointer is down: blocks, or floor

  constructor() {
    for (const size of this.sizes) {
      Object.assign(size, { min: LEAST, max: MOST });
      size.onchange = () => this.resize();
    }
    find("clear").onclick = () => {
      this.blocks.clear();
      this.paint();
    };
    find("save-maze").onclick = () => saveFile("maze.txt", this.maze().text, "text/plain");
    keepEnterInBoxes(this.dialog);
    addEventListener("pointerup", () => (this.laying = undefined));
  }

  /** Begins from `maze` if that is a mat of a size to draw. Undefined if it is cancelled. */
  async edit(maze: Maze): Promise<Maze | undefined> {
    const fits = maze.blocks && Math.max(maze.width, maze.height) <= MOST;
    this.blocks = new Set(fits ? maze.blocks?.map(String) : []);
    this.start = fits ? maze.start : [0, 0];
    this.goals = fits ? maze.goals : [[4, 4]];
    this.cellMm = fits ? maze.cellMm : MAT_CELL_MM;
    const why = maze.blocks ? "is too large to draw on" : "has thin walls, not blocks";
    find("drawing-note").textContent = fits ? "" : `${maze.name} ${why}, so this is a new maze.`;
    this.sizes[0].valueAsNumber = fits ? maze.width : 5;
    this.sizes[1].valueAsNumber = fits ? maze.height : 5;
    this.facing.value = fits ? maze.facing : "N";
    this.resize();
    const before = this.maze().text;
    this.dialog.oncancel = (event) => {
      if (this.maze().text !== before && !confirm("Throw this drawing away?"))
        event.preventDefault();
    };
    return (await answerOf(this.dialog)) === "use" ? this.maze() : undefined;
  }

  private maze(): Maze {
    const { width, height, start, goals, cellMm } = this;
    const [rows, facing] = [this.rows(), (this.facing.value || "N") as Facing];
    const lines = rows.map((row) => row.map((cell) => this.symbol(cell)).join(" "));
    if (cellMm !== MAT_CELL_MM) lines.push(`cell_mm = ${cellMm}`);
    return {
      name: DRAWN,
      text: [...lines, `facing = ${facing}`, ""].join("\n"),
      width,
      height,
      blocks: rows.flat().filter((cell) => this.symbol(cell) === "#"),
      start,
      goals,
      facing,
      cellMm,
    };
  }

  /** From the top. */
  private rows(): Cell[][] {
    return Array.from({ length: this.height }, (_, row) =>
      Array.from({ length: this.width }, (_, x): Cell => [x, this.height - 1 - row]),
    );
  }

  private symbol(cell: Cell): string {
    if (String(cell) === String(this.start)) return "S";
    if (this.goals.map(String).includes(String(cell))) return "G";
    return this.blocks.has(String(cell)) ? "#" : ".";
  }

  private resize(): void {
    const fit = (size: HTMLInputElement) =>
      (size.valueAsNumber = Math.min(Math.max(Math.round(size.valueAsNumber) || 0, LEAST), MOST));
    [this.width, this.height] = [fit(this.sizes[0]), fit(this.sizes[1])];
    const within = ([x, y]: Cell): Cell => [
      Math.min(x, this.width - 1),
      Math.min(y, this.height - 1),
    ];
    this.start = within(this.start);
    const goals = new Map(this.goals.map(within).map((goal) => [String(goal), goal]));
    goals.delete(String(this.start));
    this.goals = goals.size ? [...goals.values()] : [[this.start[0] ? 0 : 1, this.start[1]]];
    this.grid.style.setProperty("--columns", String(this.width));
    this.grid.style.setProperty("--rows", String(this.height));
    this.grid.replaceChildren(
      ...this.rows()
        .flat()
        .map((cell) => this.square(cell)),
    );
    this.buttonAt(this.start)?.setAttribute("tabindex", "0");
    this.paint();
  }

  private square(cell: Cell): HTMLElement {
    const button = make("button", { type: "button", tabIndex: -1 });
    button.dataset.cell = String(cell);
    button.onpointerdown = (event) => {
      button.releasePointerCapture(event.pointerId); // or a finger could not draw a line
      this.laying = this.press(cell);
    };
    button.onpointerenter = () => this.laying !== undefined && this.lay(cell, this.laying);
    button.onclick = (event) => event.detail === 0 && this.press(cell); // by keyboard
    button.onkeydown = (event) => {
      const [dx, dy] = ARROWS[event.key] ?? [0, 0];
      const next = this.buttonAt([cell[0] + dx, cell[1] + dy]);
      if (!next || next === button) return;
      event.preventDefault();
      for (const each of this.grid.querySelectorAll("button")) each.tabIndex = -1;
      next.tabIndex = 0;
      next.focus();
    };
    return button;
  }

  /** Returns whether a drag from here lays blocks, if it lays anything. */
  private press(cell: Cell): boolean | undefined {
    const tool = find("tools").querySelector<HTMLInputElement>(":checked")?.value;
    if (tool === "block") return this.lay(cell, this.symbol(cell) !== "#");
    if ("SG".includes(this.symbol(cell))) return undefined;
    this.blocks.delete(String(cell));
    if (tool === "start") this.start = cell;
    else this.goals = [cell];
    this.paint();
    return undefined;
  }

  private lay(cell: Cell, block: boolean): boolean {
    if (block && this.symbol(cell) === ".") this.blocks.add(String(cell));
    if (!block) this.blocks.delete(String(cell));
    this.paint();
    return block;
  }

  private buttonAt(cell: Cell): HTMLElement | null {
    return this.grid.querySelector(`[data-cell="${String(cell)}"]`);
  }

  private paint(): void {
    const cells = this.rows().flat();
    this.grid.querySelectorAll("button").forEach((button, index) => {
      const cell = cells[index] ?? [0, 0];
      const symbol = this.symbol(cell);
      button.className = WORDS[symbol] ?? "";
      button.textContent = "SG".includes(symbol) ? symbol : "";
      button.ariaLabel = `${cell.join(", ")}: ${button.className}`;
    });
  }
}
