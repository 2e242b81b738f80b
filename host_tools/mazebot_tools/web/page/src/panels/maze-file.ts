// Opens a maze file, and adjusts a maze. Python reads it, as the command line does.

import { toBase64, toBytes } from "../bytes";
import { answerOf, find, messageOf } from "../dom";
import type { Cell, Facing, Maze, MazeOptions, Requests, Seeks } from "../python/messages";
import { Cancelled, type Python } from "../python/python";
import { inPageWords, namesABox } from "../python/wording";
import { greyPicture } from "./picture";

const MOST_BYTES = 10_000_000;

type Opened = Requests["open_maze"]["gives"];
type Reading = Requests["open_maze"]["takes"];

export class MazeFiles {
  /** The file behind the maze that was last opened, which may hold more than that maze. */
  private last?: { maze: Maze; reading: Reading };

  constructor(private readonly python: Python) {}

  /** Undefined if the pupil gave up. */
  async open(file: File): Promise<Opened | undefined> {
    if (file.size > MOST_BYTES) throw new Error(`${file.name} is too big to be a maze.`);
    const data = toBase64((await greyPicture(file)) ?? new Uint8Array(await file.arrayBuffer()));
    showForm(undefined, {}, true);
    return this.read({ name: file.name, data, options: {} }, true);
  }

  /** Asks for another start, goal, facing or sizes. */
  async adjust(maze: Maze): Promise<Opened | undefined> {
    const file = this.last?.maze === maze ? this.last.reading : undefined;
    const { name, text, start, goals, facing, cellMm, wallMm, seeks } = maze;
    const sizes = { cell_mm: cellMm, wall_mm: wallMm || undefined };
    const options = { start, goals, facing, seeks: seeks ?? undefined, ...sizes };
    const reading = file ?? { name, data: toBase64(toBytes(text)), options };
    showForm(maze, reading.options, !!file);
    const answers = await ask(`Adjust ${name}`, "");
    return answers && this.read({ ...reading, options: answers }, !!file, true);
  }

  private async read(first: Reading, isFile: boolean, asked = false): Promise<Opened | undefined> {
    for (let reading = first; ; asked = true) {
      try {
        const { maze, remarks } = await this.python.ask("open_maze", reading);
        this.last = isFile ? { maze, reading } : undefined;
        return { maze, remarks: remarks.map(inPageWords) };
      } catch (error) {
        if (error instanceof Cancelled || !(asked || namesABox(messageOf(error)))) throw error;
        const options = await ask("This maze needs a little help", messageOf(error));
        if (!options) return undefined;
        reading = { ...reading, options };
      }
    }
  }
}

const box = (id: string) => find(`option-${id}`, "input");
const written = (cells: Cell[] = []) => cells.map(String).join("  ");

/** A box that is left empty leaves the matter to the file, and shows in grey what that gave. */
function showForm(maze: Maze | undefined, options: MazeOptions, isFile: boolean): void {
  const fill = (id: string, value?: string | number, placeholder?: string | number) =>
    Object.assign(box(id), { value: value ?? "", placeholder: placeholder ?? "" });
  fill("start", options.start?.join(), maze?.start.join());
  fill("goal", written(options.goals), written(maze?.goals));
  fill("cell", options.cell_mm, maze?.cellMm);
  fill("wall", options.wall_mm, maze?.wallMm);
  find("wall-option").hidden = !!maze?.blocks;
  find("option-seeks", "select").value = options.seeks ?? "";
  fill("walls", options.walls);
  fill("index", options.index);
  find("option-facing", "select").value = options.facing ?? "";
  find("file-options").hidden = !isFile;
}

async function ask(title: string, question: string): Promise<MazeOptions | undefined> {
  find("maze-options-title").textContent = title;
  find("maze-question").textContent = question;
  if ((await answerOf(find("maze-options", "dialog"))) !== "use") return undefined;
  const cells = (id: string) =>
    [...box(id).value.matchAll(/(\d+)\D+(\d+)/g)].map(([, x, y]): Cell => [Number(x), Number(y)]);
  return {
    start: cells("start")[0],
    goals: cells("goal"),
    facing: (find("option-facing", "select").value || undefined) as Facing | undefined,
    cell_mm: box("cell").valueAsNumber || undefined,
    wall_mm: box("wall").valueAsNumber || undefined,
    seeks: (find("option-seeks", "select").value || undefined) as Seeks | undefined,
    walls: box("walls").value || undefined,
    index: box("index").valueAsNumber || undefined,
  };
}
