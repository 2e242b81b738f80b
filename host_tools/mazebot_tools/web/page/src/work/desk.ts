// Whose work is in the editor, and how it is kept in the browser.

import type { Task } from "../catalogue";
import { find, onClick } from "../dom";
import type { Editor } from "../editor/editor";
import type { Report } from "../panels/report";
import type { Setting } from "../panels/setting";
import type { TaskPanel } from "../panels/task";
import { linkTo } from "./link";
import { chooseEarlier, newId, shelfOf, shelve } from "./shelf";
import { onChangeElsewhere, recall, remember } from "./storage";
import { asWork, hasHiddenBlocks, isRecord, startOf, type Work } from "./work";

export class Desk {
  /** Set while somebody else's program is on show: the place on the shelf for changes to it. */
  private guest?: string;
  /** The stored work, as this tab last knew it. */
  private known = "";

  constructor(
    private readonly tasks: TaskPanel,
    private readonly editor: Editor,
    private readonly setting: Setting,
    private readonly report: Report,
    private readonly guestLeft: () => void,
  ) {
    tasks.onChoice((task) => this.openOwn(task));
    onClick("restart", () => this.replaceOwn(startOf(tasks.current), "the starting program"));
    onClick("show-earlier", () => this.bringBack());
    editor.onDiscard = () => this.setAside(editor.current, "Python, before going back to blocks");
    onChangeElsewhere((key) => this.followOtherTab(key));
    onClick("keep", () => this.replaceOwn(this.editor.current, "this program", setting.saved()));
    onClick("leave", () => this.openOwn(tasks.current));
  }

  /** Somebody else's program, from the link `hash`. `state` is that address's, after a reload. */
  showShared(work: Work, setting: unknown, hash: string, state: unknown): void {
    const guest = isRecord(state) && typeof state.guest === "string" ? state.guest : newId();
    this.setGuest(guest);
    history.replaceState({ guest }, "", hash);
    this.show(work, setting);
  }

  /** After every change. A guest's changes go on the shelf, and into the address for a reload. */
  store(): void {
    const [work, guest] = [this.editor.current, this.guest];
    if (guest) {
      this.setAside(work, "Your changes to a shared program", guest);
      void this.link().then(
        (link) => this.guest === guest && history.replaceState({ guest }, "", link),
      );
      return;
    }
    // A tab that was asleep has not heard what another stored.
    const stored = this.own(this.tasks.current);
    if (stored && JSON.stringify(stored) !== this.known) this.setAside(stored, "From another tab");
    this.keep(work);
  }

  storeSetting(): void {
    if (this.guest) this.store();
    else remember(`setting/${this.tasks.current.name}`, this.setting.saved());
  }

  private keep(work: Work): void {
    this.tasks.beforeChange(work.task);
    find("no-storage").hidden = remember(`work/${work.task}`, work);
    this.known = JSON.stringify(asWork(work));
    this.tasks.showTicks();
  }

  private setAside(work: Work, why: string, id?: string): void {
    const isOnShow = work.task === this.tasks.current.name && (!this.guest || id);
    shelve(work, isOnShow ? this.setting.saved() : recall(`setting/${work.task}`), why, id);
    this.showShelf();
  }

  private showShelf(): void {
    find("show-earlier").hidden = !shelfOf(this.tasks.current.name).length;
  }

  private async bringBack(): Promise<void> {
    const earlier = await chooseEarlier(this.tasks.current.name);
    if (earlier) this.replaceOwn(earlier.work, undefined, earlier.setting);
  }

  /** So that two tabs are two views of one piece of work. */
  private followOtherTab(key: string): void {
    const task = this.tasks.current;
    if (!this.guest && [`work/${task.name}`, `setting/${task.name}`].includes(key))
      this.showOwn(task);
    this.tasks.showTicks();
    this.showShelf();
  }

  openOwn(task: Task): void {
    const changed = shelfOf(this.tasks.current.name).some(({ id }) => id === this.guest);
    const { title } = this.tasks.current;
    this.setGuest(undefined);
    history.replaceState(null, "", `#${encodeURIComponent(task.name)}`);
    remember("task", task.name);
    this.showOwn(task);
    if (changed)
      this.report.say(
        `Your changes to the shared program are kept in “${title}”, under Earlier programs.`,
      );
  }

  private showOwn(task: Task): void {
    const work = this.own(task);
    this.known = JSON.stringify(work);
    this.show(work ?? startOf(task), recall(`setting/${task.name}`));
  }

  private own(task: Task): Work | undefined {
    return asWork(recall(`work/${task.name}`));
  }

  private show(work: Work, setting: unknown): void {
    const task = this.taskOf(work);
    this.tasks.show(task);
    this.editor.load({ ...work, task: task.name });
    this.report.clear();
    this.setting.load(task, setting);
    this.showShelf();
  }

  private taskOf(work: Work): Task {
    return this.tasks.named(work.task) ?? this.tasks.playground;
  }

  /** It asks first, if it is told `what` the new work is. False if the answer is no. */
  replaceOwn(work: Work, what?: string, setting?: unknown): boolean {
    const task = this.taskOf(work);
    const before = this.own(task) ?? startOf(task);
    const maze = ownMazeIn(recall(`setting/${task.name}`));
    const losesMaze = setting && maze && maze !== ownMazeIn(setting);
    if (losesMaze || wouldBeLost(before, [work, startOf(task)])) {
      if (what && !confirm(`Replace your work on "${task.title}" with ${what}?`)) return false;
      this.setAside(before, `Replaced by ${what ?? "an earlier program"}`);
    }
    this.keep({ ...work, task: task.name });
    if (setting) remember(`setting/${task.name}`, setting);
    if (setting && work.task === this.tasks.current.name) this.setGuest(undefined); // it is kept
    this.openOwn(task);
    return true;
  }

  link(): Promise<string> {
    const task = this.tasks.current.file;
    return linkTo({ work: this.editor.current, setting: this.setting.saved(), task });
  }

  private setGuest(guest: string | undefined): void {
    if (this.guest && !guest) this.guestLeft();
    this.guest = guest;
    find("guest").hidden = !guest;
    find("restart").hidden = !!guest;
  }

  get isGuest(): boolean {
    return !!this.guest;
  }
}

const ownMazeIn = (setting: unknown) => isRecord(setting) && JSON.stringify(setting.own);

function wouldBeLost(work: Work, others: Work[]): boolean {
  const holdsIt = ({ python, blocks }: Work) =>
    python.trim() === work.python.trim() &&
    (!hasHiddenBlocks(work) || JSON.stringify(blocks) === JSON.stringify(work.blocks));
  return !others.some(holdsIt);
}
