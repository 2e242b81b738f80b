// Draw, File and Adjust: the three ways to a maze of the pupil's own.

import { onClick, onFileChosen } from "../dom";
import type { Maze } from "../python/messages";
import type { Python } from "../python/python";
import { namesABox } from "../python/wording";
import { DRAWN, Drawing } from "./drawing";
import { MazeFiles } from "./maze-file";
import type { Report } from "./report";
import type { Setting } from "./setting";

export function connectOwnMazes(python: Python, setting: Setting, report: Report): void {
  const [drawing, files] = [new Drawing(), new MazeFiles(python)];

  /** A task has room for one, and one that was drawn may be in no file. */
  function mayReplace(beginsFrom?: Maze): boolean {
    const own = setting.ownMaze;
    if (own?.name !== DRAWN || own === beginsFrom) return true;
    return confirm(`Replace “${DRAWN}”? To keep it, choose it, press Draw, and save it as a file.`);
  }

  async function take(reading: ReturnType<MazeFiles["open"]>, verb: string): Promise<void> {
    const opened = await reading.catch(report.complain);
    if (!opened) return;
    const { maze, remarks } = opened;
    setting.useOwn(maze);
    const where = remarks.some(namesABox) ? ", under Adjust" : "";
    const inOrder = [...remarks].sort((a, b) => Number(namesABox(a)) - Number(namesABox(b)));
    report.say(`${[`${verb} ${maze.name}`, ...inOrder].join("; ")}${where}.`);
  }

  onClick("draw", async () => {
    const maze = mayReplace(setting.maze) && (await drawing.edit(setting.maze));
    if (maze) setting.useOwn(maze);
  });
  onFileChosen("open-maze", (file) => mayReplace() && take(files.open(file), "Opened"));
  onClick("adjust", () => mayReplace(setting.maze) && take(files.adjust(setting.maze), "Adjusted"));
}
