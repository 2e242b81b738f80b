// How work and tasks come in and go out: by the address, a link or a file.

import { answerOf, find, onClick, onFileChosen, saveFile } from "../dom";
import type { Editor } from "../editor/editor";
import type { Report } from "../panels/report";
import { showLink } from "../panels/sharing";
import type { TaskPanel } from "../panels/task";
import type { Desk } from "./desk";
import { fileOf, readFile } from "./file";
import { readLink } from "./link";
import { OWN_TASK, type OwnTasks } from "./own-tasks";
import { recall, remember } from "./storage";

export class Exchange {
  private readonly recalled: Promise<void>;

  constructor(
    private readonly desk: Desk,
    private readonly tasks: TaskPanel,
    private readonly ownTasks: OwnTasks,
    private readonly editor: Editor,
    private readonly report: Report,
  ) {
    this.recalled = ownTasks.recallAll();
    onClick("save", () => this.save());
    onClick("share", () => this.share());
    onFileChosen("open", (file) => this.open(file));
    addEventListener("hashchange", () => void this.followAddress());
  }

  /** `#NAME` opens a task, and a link opens the task or the program in it. None runs anything. */
  async followAddress(): Promise<void> {
    const [hash, state] = [location.hash, history.state as unknown];
    const named = new URLSearchParams(`name=${hash.slice(1)}`).get("name") ?? "";
    const name = this.tasks.named(named) || named.startsWith(OWN_TASK) ? named : recall("task");
    const usual = () => this.tasks.named(name) ?? this.tasks.current;
    try {
      const { work, setting, task } = (await readLink(hash)) ?? {};
      if (task || String(work?.task ?? name).startsWith(OWN_TASK))
        await this.waitFor(this.recalled);
      this.desk.openOwn(task ? await this.waitFor(this.ownTasks.openLinked(task)) : usual());
      if (work) this.desk.showShared(work, setting, hash, state);
    } catch (error) {
      this.desk.openOwn(usual());
      this.report.complain(error);
    }
  }

  /** A saved program, or a teacher's task. */
  async open(file: File): Promise<void> {
    if (/\.toml(\.txt)?$/i.test(file.name)) return this.openTask(file);
    try {
      const work = await readFile(file, this.tasks.current.name);
      if (work.task.startsWith(OWN_TASK)) await this.waitFor(this.recalled);
      if (!this.desk.replaceOwn(work, file.name) || this.tasks.named(work.task)) return;
      const title = work.task.replace(OWN_TASK, "");
      this.report.say(`It is for the task “${title}”. Open that task first, to test it.`);
    } catch (error) {
      this.report.complain(error);
    }
  }

  async openTask(file: File): Promise<void> {
    const opening = this.recalled.then(() => this.ownTasks.openFile(file));
    await this.waitFor(opening).then((task) => this.desk.openOwn(task), this.report.complain);
  }

  removeTask(): void {
    this.ownTasks.remove(this.tasks.current);
    this.desk.openOwn(this.tasks.playground);
  }

  /** What Save calls the program. */
  get fileName(): string {
    const [pupil, name] = [recall("pupil"), this.tasks.current.name.replace(OWN_TASK, "")];
    return `${typeof pupil === "string" ? pupil.trim() : ""} ${name}.py`.trim();
  }

  /** Python reads a teacher's task, and may still be loading. Meanwhile nothing can be typed. */
  private async waitFor<Value>(reading: Promise<Value>): Promise<Value> {
    this.report.say("Opening the task…");
    find("editor").inert = true;
    return reading.finally(() => {
      find("editor").inert = false;
      this.report.say("");
    });
  }

  private async save(): Promise<void> {
    const pupil = find("pupil", "input");
    const known = recall("pupil");
    pupil.value = typeof known === "string" ? known : "";
    if ((await answerOf(find("saving", "dialog"))) !== "save") return;
    remember("pupil", pupil.value);
    saveFile(this.fileName, fileOf(this.editor.current), "text/x-python");
  }

  private async share(): Promise<void> {
    await showLink(
      await this.desk.link(),
      "The link itself holds your program and your maze. Nothing is sent anywhere.",
    );
  }
}
