// Teachers' tasks. The browser keeps each one's file, and Python reads it at every visit.

import { toBase64, toBytes } from "../bytes";
import type { Task } from "../catalogue";
import type { TaskPanel } from "../panels/task";
import type { Python } from "../python/python";
import { recall, remember } from "./storage";
import { isRecord, MOST_BYTES } from "./work";

export const OWN_TASK = "own:"; // how their names begin

export class OwnTasks {
  constructor(
    private readonly python: Python,
    private readonly tasks: TaskPanel,
  ) {}

  /** Puts those that are kept into the menu. One that cannot be read stays in storage. */
  async recallAll(): Promise<void> {
    for (const [name, file] of Object.entries(kept())) {
      const task = await this.read(name, toBytes(String(file))).catch(() => undefined);
      if (task) this.tasks.add(task);
    }
  }

  async openFile(file: File): Promise<Task> {
    const data = new Uint8Array(await file.slice(0, MOST_BYTES).arrayBuffer());
    return this.keep(await this.read(file.name, data));
  }

  /** A link may be older than the task that is here, so it asks. */
  async openLinked(file: string): Promise<Task> {
    const task = await this.read("The task in this link", toBytes(file));
    const known = this.tasks.named(task.name);
    const question = `This link has a different “${task.title}”. Use it? Your program is kept.`;
    return known && (known.file === task.file || !confirm(question)) ? known : this.keep(task);
  }

  /** The pupil's work on it stays, for if it is opened again. */
  remove(task: Task): void {
    remember("tasks", { ...kept(), [task.name]: undefined });
    this.tasks.remove(task);
  }

  private keep(task: Task): Task {
    if (kept()[task.name] !== task.file) remember(`passed/${task.name}`, null);
    remember("tasks", { ...kept(), [task.name]: task.file });
    this.tasks.add(task);
    return task;
  }

  private async read(name: string, data: Uint8Array): Promise<Task> {
    const { task, mazes, file } = await this.python.ask("open_task", {
      name,
      data: toBase64(data),
    });
    return { ...task, file, ownMazes: mazes };
  }
}

function kept(): Record<string, unknown> {
  const stored = recall("tasks");
  return isRecord(stored) ? stored : {};
}
