// All that the page shows before Python has loaded. web/catalogue.py writes it.

import type { Maze, Scene, SimulatedRobot } from "./python/messages";

export interface Task {
  name: string;
  title: string;
  track: "Blocks" | "Python" | "A real robot" | "Your own";
  html: string;
  python: string;
  blocks: object | null;
  /** Those that Test tries. */
  mazes: string[];
  knownMap: boolean;
  /** Where it runs, until the pupil chooses otherwise. */
  robot: SimulatedRobot | null;
  onGrid: boolean;
  /** A teacher's has the text of its file, and brings its mazes with it. */
  file?: string;
  ownMazes?: Maze[];
}

export interface Board {
  name: string;
  about: string;
  /** The cell that it needs, if a mat's is too small. */
  cellMm: number | null;
}

export interface Call {
  name: string;
  takes: string;
  about: string;
}

export interface Catalogue {
  tasks: [Task, ...Task[]];
  mazes: [Maze, ...Maze[]];
  /** Those that the command line knows by name. */
  namedMazes: string[];
  /** By maze: with its walls still to be found, and with them known. */
  stills: Record<string, [Scene, Scene]>;
  boards: Board[];
  worlds: Record<string, string>;
  calls: { cells: Call[]; lesson: Call[] };
  downloads: Record<string, number>;
  /** The replay page, and the scripts of three frames. */
  replay: string;
  sandbox: string;
  embed: string;
  live: string;
}

export async function fetchJson<Shape>(name: string): Promise<Shape> {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`${name} could not be fetched.`);
  return (await response.json()) as Shape;
}
