// "Teacher": a task of one's own, and the marking of a class's saved programs.

import { find, make, messageOf, onClick, onFileChosen, option, saveFile, sign } from "../dom";
import { showLink } from "../panels/sharing";
import { labelOf, referenceTo, type TaskPanel } from "../panels/task";
import type { Mark } from "../python/messages";
import { Cancelled, type Python } from "../python/python";
import { showPage } from "../stage/stage";
import type { Exchange } from "../work/exchange";
import { linkToTask } from "../work/link";
import { chosenFolder, type Folder, onDrop } from "./folder";
import { Marker } from "./marker";

export class TeacherPanel {
  private readonly dialog = find("teaching", "dialog");
  private readonly menu = find("marked-task", "select");
  private readonly list = find("marks");
  private folder?: Folder;
  private working?: AbortController;

  constructor(
    private readonly python: Python,
    private readonly tasks: TaskPanel,
    exchange: Exchange,
  ) {
    onClick("teach", () => this.open());
    onFileChosen("open-task", (file) => {
      this.dialog.close();
      return exchange.openTask(file);
    });
    onClick("task-link", async () => {
      const { file, name } = tasks.current;
      const link = file ? await linkToTask(file) : new URL(`#${name}`, location.href).href;
      await showLink(
        link,
        "The link opens this task. Each pupil's work stays in their own browser.",
      );
    });
    onClick("remove-task", () => {
      this.dialog.close();
      exchange.removeTask();
    });

    const chooser = find("choose-folder-file", "input");
    onClick("choose-folder", () => chooser.click());
    chooser.onchange = () => {
      void this.take(Promise.resolve([...(chooser.files ?? [])]).then(chosenFolder));
      chooser.value = "";
    };
    onDrop(
      (file) => {
        if (this.dialog.open && file.name.endsWith(".py"))
          return this.take(new Map([[file.name, file]]));
        this.dialog.close();
        return document.querySelector("dialog[open]") ?? exchange.open(file);
      },
      (folder) => this.take(folder),
    );
    this.menu.onchange = () => void this.markAll();
    onClick("stop-marking", () => this.working?.abort());
    this.dialog.onclose = () => this.working?.abort();
  }

  private open(): void {
    if (this.dialog.open) return;
    const { current, all } = this.tasks;
    const markable = all.filter((task) => task.file ?? task.mazes.length);
    // Marks that are on show stay with the task that they are for.
    const chosen = this.folder ? this.menu.value : current.name;
    this.menu.replaceChildren(...markable.map((task) => option(task.name, labelOf(task, all))));
    this.menu.value = chosen;
    find("remove-task").hidden = !current.file;
    find("task-link").textContent = `Link to “${current.title}”`;
    this.dialog.showModal();
  }

  private async take(folder: Folder | Promise<Folder>): Promise<void> {
    if (!this.dialog.open) this.folder = undefined;
    this.open();
    try {
      this.folder = await folder;
    } catch (error) {
      return this.say(messageOf(error), "bad");
    }
    await this.markAll();
  }

  private async markAll(): Promise<void> {
    const [folder, task] = [this.folder, this.tasks.named(this.menu.value)];
    if (!folder) return;
    this.working?.abort();
    this.list.replaceChildren();
    find("mark-remarks").textContent = "";
    find("mark-tables").hidden = true;
    if (!task) return this.say("Choose the task that these programs are for.");

    const working = (this.working = new AbortController());
    const marker = new Marker(this.python, referenceTo(task), working.signal);
    const marks: Mark[] = [];
    find("stop-marking").hidden = false;
    this.say("Marking…");
    try {
      const names = [...folder.keys()];
      const { programs, remarks } = await this.python.ask("sort_files", { names }, working.signal);
      find("mark-remarks").textContent = remarks.join("\n");
      for (const name of programs) {
        this.say(`Marking ${marks.length + 1} of ${programs.length}…`);
        const mark = await marker.mark(name, folder.get(name) ?? new File([], name));
        marks.push(mark);
        this.list.append(row(mark));
      }
      const brief = marks.map(({ file, passed, reason }) => ({ file, passed, reason }));
      const request = { task: referenceTo(task), marks: brief };
      const { csv, junit } = await this.python.ask("tables", request, working.signal);
      find("save-csv").onclick = () => saveFile("marks.csv", `\uFEFF${csv}`, "text/csv");
      find("save-junit").onclick = () => saveFile("marks.xml", junit, "application/xml");
      find("mark-tables").hidden = !marks.length;
      const passes = marks.filter(({ passed }) => passed).length;
      this.say(
        marks.length ? `${passes} of ${marks.length} passed.` : "There is no .py file in it.",
      );
    } catch (error) {
      if (this.working !== working) return;
      if (error instanceof Cancelled) this.say(`Stopped, with ${marks.length} marked.`);
      else this.say(messageOf(error), "bad");
    } finally {
      marker.close();
      if (this.working === working) find("stop-marking").hidden = true;
    }
  }

  private say(words: string, className = ""): void {
    Object.assign(find("mark-status"), { textContent: words, className });
  }
}

function row({ file, passed, reason, report }: Mark): HTMLElement {
  const onclick = () => showPage(report, `${file.replace(/\.py$/i, "").replaceAll("/", " ")}.html`);
  return make(
    "li",
    {},
    sign(passed),
    make("p", {}, make("b", {}, `${file} `), reason),
    make("button", { type: "button", onclick, ariaLabel: `Report on ${file}` }, "Report"),
  );
}
