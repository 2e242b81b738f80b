// The menu of tasks, and the text of the one in hand.

import type { Catalogue, Task } from "../catalogue";
import { find, make, onClick, option, plainMarkup } from "../dom";
import type { TaskRef } from "../python/messages";
import { recall, remember } from "../work/storage";
import { asWork } from "../work/work";

export class TaskPanel {
  private readonly menu = find("task", "select");
  private chosen: (task: Task) => void = () => undefined;
  all: Task[];
  current: Task;

  constructor(tasks: Catalogue["tasks"]) {
    this.all = tasks;
    this.current = tasks[0];
    this.menu.onchange = () => this.chosen(this.named(this.menu.value) ?? this.current);
    onClick("previous", () => this.move(-1));
    onClick("next", () => this.move(1));
    onClick("onward", () => {
      this.move(1);
      this.menu.focus();
    });
  }

  get playground(): Task {
    return this.named("playground") ?? this.current;
  }

  named(name: unknown): Task | undefined {
    return this.all.find((task) => task.name === name);
  }

  /** It takes the place of any of its name. */
  add(task: Task): void {
    this.all = [...this.all.filter(({ name }) => name !== task.name), task];
    if (this.current.name === task.name) this.current = task;
    this.fillMenu();
  }

  remove(task: Task): void {
    this.all = this.all.filter((each) => each !== task);
  }

  onChoice(chosen: (task: Task) => void): void {
    this.chosen = chosen;
  }

  show(task: Task): void {
    this.current = task;
    document.title = `${task.title} · mazebot`;
    find("title").textContent = task.title;
    find("text").replaceChildren(...plainMarkup(task.html));
    find("test").hidden = !task.mazes.length && !task.file;
    this.fillMenu();
  }

  /** A task is ticked for as long as its program is the one that passed. */
  notePassed(python: string): void {
    remember(`passed/${this.current.name}`, python);
    this.showTicks();
  }

  /** A tick that was stored as `true` is taken to be for the program that was stored with it. */
  beforeChange(name: string): void {
    if (recall(`passed/${name}`) === true) remember(`passed/${name}`, this.programOf(name));
  }

  showTicks(): void {
    for (const each of this.menu.options) {
      const passed = recall(`passed/${each.value}`);
      const ticked = passed === true || (!!passed && passed === this.programOf(each.value));
      const text = `${each.dataset.label}${ticked ? " ✓" : ""}`;
      if (each.text !== text) each.text = text;
    }
  }

  private programOf(name: string): string | undefined {
    return (asWork(recall(`work/${name}`)) ?? this.named(name))?.python;
  }

  private move(by: number): void {
    const task = this.all[this.all.indexOf(this.current) + by];
    if (task) this.chosen(task);
  }

  private fillMenu(): void {
    const groups = new Map<string, HTMLOptGroupElement>();
    for (const task of this.all) {
      const group = groups.get(task.track) ?? make("optgroup", { label: task.track });
      group.appendChild(option(task.name)).dataset.label = labelOf(task, this.all);
      groups.set(task.track, group);
    }
    this.menu.replaceChildren(...groups.values());
    this.menu.value = this.current.name;
    this.showTicks();
  }
}

export function labelOf(task: Task, all: Task[]): string {
  const { name, title, mazes, file } = task;
  if (name.startsWith("lesson-")) return `${name.replace("lesson-", "Lesson ")}. ${title}`;
  return mazes.length && !file ? `${all.indexOf(task) + 1}. ${title}` : title;
}

export function referenceTo({ name, file }: Task): TaskRef {
  return file ? { file } : name;
}
