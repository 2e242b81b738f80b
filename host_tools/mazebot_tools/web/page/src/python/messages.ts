// What passes between the page and Python. classroom/service.py is the other end.

import type { Task } from "../catalogue";

export type Cell = [x: number, y: number];
export type Facing = "N" | "E" | "S" | "W";

/** What a robot looks for, if it is not told the maze's size and goal. */
export type Seeks = "exit" | "mark";

export interface Maze {
  name: string;
  text: string;
  width: number;
  height: number;
  /** Null in a maze of thin walls. */
  blocks: Cell[] | null;
  start: Cell;
  goals: Cell[];
  facing: Facing;
  cellMm: number;
  /** 0 for blocks. Neither of these is in a maze that was drawn, or kept by an earlier release. */
  wallMm?: number;
  seeks?: Seeks | null;
}

export interface SimulatedRobot {
  board: string;
  world: string;
  seed: number;
  correction: boolean;
}

/** The replay's own data, of which the page reads only this. */
export interface Scene {
  duration: number;
  outline: unknown;
}

export interface Result {
  ending: "goal" | "short" | "wall" | "loop" | "limit" | "stopped" | "error";
  words: string;
  line: number | null;
  moves: number;
  path: Cell[];
  seconds?: number;
  contacts?: number;
}

/** A run, or with no result the part of it that has been worked out so far. */
export interface Film {
  scene: Scene;
  steps: [seconds: number, line: number][];
  printed: [step: number, text: string][];
  result: Result | null;
  onGrid?: boolean;
}

/** A built-in task's name, or a teacher's file. */
export type TaskRef = string | { file: string };

export interface Trial {
  maze: Maze;
  robot: SimulatedRobot;
  onGrid: boolean;
}

export interface Verdict {
  maze: string;
  passed: boolean | null;
  words: string;
  line: number | null;
  /** Where to see it again. */
  watch: Trial | null;
}

/** What to do with one program, of which the page reads only the time allowed. */
export interface Job {
  seconds: number;
}

interface HandedIn {
  task: TaskRef;
  name: string;
  data: string;
}

export interface Mark {
  file: string;
  passed: boolean;
  reason: string;
  /** A whole page, with the replay of the first failure. */
  report: string;
}

export interface ChanceRun {
  moves: number | null;
  of: number;
  tremaux: number;
}

export interface MazeOptions {
  walls?: string;
  index?: number;
  start?: Cell;
  goals?: Cell[];
  facing?: Facing;
  cell_mm?: number;
  wall_mm?: number;
  seeks?: Seeks;
}

/** For each kind of request: what it takes, what it gives, and its news on the way. */
export interface Requests {
  run: {
    takes: Trial & { source: string; knownMap: boolean };
    gives: Film;
    news: Film;
  };
  test: {
    takes: { source: string; task: TaskRef };
    gives: null;
    news: { verdict?: Verdict; chance?: ChanceRun };
  };
  still: { takes: { maze: Maze; knownMap: boolean }; gives: Scene; news: never };
  open_maze: {
    takes: { name: string; data: string; options: MazeOptions };
    gives: { maze: Maze; remarks: string[] };
    news: never;
  };
  open_task: {
    takes: { name: string; data: string };
    gives: { task: Task; mazes: Maze[]; file: string };
    news: never;
  };
  sort_files: {
    takes: { names: string[] };
    gives: { programs: string[]; remarks: string[] };
    news: never;
  };
  prepare: { takes: HandedIn; gives: Job | null; news: never };
  perform: { takes: { job: Job }; gives: unknown; news: never };
  judge: { takes: HandedIn & { evidence: unknown }; gives: Mark; news: never };
  tables: {
    takes: { task: TaskRef; marks: Omit<Mark, "report">[] };
    gives: { csv: string; junit: string };
    news: never;
  };
  settings: {
    takes: { maze: Maze; board: string; identity: unknown; deployed: string | null };
    gives: { board: string; architecture: string | null; files: Record<string, string> };
    news: never;
  };
  follow: { takes: { lines: string; cutShort: string | null }; gives: Scene | null; news: never };
  replay: { takes: { name: string; data: string }; gives: Scene; news: never };
}

export type Files = Record<string, ArrayBuffer>;

export type ToPython =
  | { type: "start"; files: Files }
  | { type: "ask"; request: string; stopFlag?: string }
  | { type: "stop" };

export type FromPython =
  | { type: "loading"; share: number }
  | { type: "ready" }
  | { type: "news" | "answer"; json: string }
  | { type: "broken"; why: string };
