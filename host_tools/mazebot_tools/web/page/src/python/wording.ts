// Python's messages are the command line's too. Here they name the page's boxes, not its flags.

const BOXES: Record<string, string> = {
  board: "Robot",
  "cell-mm": "Cells",
  facing: "Facing",
  goal: "Goal",
  index: "Which maze",
  start: "Start",
  "wall-mm": "Walls",
  walls: "Wall symbols",
};
const FLAG = new RegExp(
  `(?<![\\w-])--(${Object.keys(BOXES).join("|")})\\b(?: (?:X,Y|CHARS|N)\\b)?`,
  "g",
);

export function inPageWords(message: string): string {
  return message
    .replace(/Give --board the right profile.*/s, "Choose the right robot, and connect again.")
    .replace(
      /, or try one in the simulator with --set \S+/,
      ", and put that on with `mazebot deploy`.",
    )
    .replace(/^--goal (exit|mark)/, "Finding the $1")
    .replace(/--goal (exit|mark)/g, "finding the $1")
    .replace(FLAG, (_, flag: string) => `“${BOXES[flag]}”`);
}

/** Whether filling a box in would answer the message. */
export function namesABox(message: string): boolean {
  return Object.values(BOXES).some((box) => message.includes(`“${box}”`));
}
