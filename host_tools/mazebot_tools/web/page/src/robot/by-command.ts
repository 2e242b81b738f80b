// For a browser that cannot reach a USB cable: the commands that do the same.

import { find, saveFile } from "../dom";
import type { Maze } from "../python/messages";

const MAZE_FILE = "maze.txt";

/** `isNamed` if the command line knows the maze by its name. */
export function showCommands(maze: Maze, isNamed: boolean, programFile: string): void {
  find("why-no-serial").textContent = isSecureContext
    ? "This browser has no Web Serial, so it cannot talk to a USB cable. Chrome, Edge and " +
      "Firefox on a computer have it, if they are up to date."
    : "A browser will talk to a USB cable only from an address that begins https.";
  const where = [
    `--start ${maze.start.join()}`,
    ...(maze.seeks ? [maze.seeks] : maze.goals).map((goal) => `--goal ${String(goal)}`),
    `--facing ${maze.facing} --cell-mm ${maze.cellMm}`,
  ];
  const deploy = isNamed ? maze.name : [MAZE_FILE, ...where].join(" ");
  // A shell gives some characters a meaning even between quotation marks.
  const program = programFile.replace(/[^\p{L}\p{M}\d .'_-]/gu, "_");
  find("commands").textContent = `mazebot deploy --maze ${deploy}\nmazebot run "${program}"`;
  const save = find("save-real-maze");
  save.hidden = isNamed;
  save.onclick = () => saveFile(MAZE_FILE, maze.text, "text/plain");
}
