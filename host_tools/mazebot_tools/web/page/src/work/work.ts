// A pupil's work on one task. It is stored, saved and shared with this version beside it.

import type { Task } from "../catalogue";

export const VERSION = 1;
export const MOST_BYTES = 200_000; // as on the command line

export interface Work {
  task: string;
  language: "blocks" | "python";
  python: string;
  /** As Blockly saves them. They are kept while the Python is taken over. */
  blocks: object | null;
}

export function startOf({ name, python, blocks }: Task): Work {
  return { task: name, language: blocks ? "blocks" : "python", python, blocks };
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

/** Work from outside may be anything. */
export function asWork(value: unknown): Work | undefined {
  if (!isRecord(value)) return undefined;
  const { task, language, python, blocks } = value;
  if (typeof task !== "string" || typeof python !== "string") return undefined;
  if (!isRecord(blocks)) return { task, language: "python", python, blocks: null };
  return { task, language: language === "python" ? "python" : "blocks", python, blocks };
}

/** Whether it holds more than its Python shows: loose blocks, or blocks that were taken over. */
export function hasHiddenBlocks({ language, blocks }: Work): boolean {
  const stacks = isRecord(blocks) && isRecord(blocks.blocks) && blocks.blocks.blocks;
  return Array.isArray(stacks) && (stacks.length > 1 || language === "python");
}

export function checkVersion(version: string | undefined, what: string): void {
  if (Number(version) > VERSION) {
    throw new Error(`This ${what} is from a newer mazebot. Open it in that one's page.`);
  }
}
