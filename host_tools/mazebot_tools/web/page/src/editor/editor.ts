// The program: blocks with their Python beside them, or Python alone.

import type { Catalogue } from "../catalogue";
import { find, onClick } from "../dom";
import type { Work } from "../work/work";
import { Code } from "./code";
import type { Line } from "./translate";
import { Workspace } from "./workspace";

export class Editor {
  private readonly workspace: Workspace;
  private readonly code: Code;
  private work: Work = { task: "", language: "python", python: "", blocks: null };
  private lines: Line[] = [];
  private runningLine: number | null = null;
  /** The Python that the pupil typed is about to give way to the blocks. */
  onDiscard: () => void = () => undefined;

  /** `changed` hears whether the program itself did, or only the places of its blocks. */
  constructor(
    calls: Catalogue["calls"],
    private readonly changed: (program: boolean) => void,
  ) {
    const names = calls.cells.map(({ name }) => name);
    this.workspace = new Workspace(find("blocks"), names, () => this.blocksChanged());
    this.code = new Code(find("code"), calls, () => {
      this.work.python = this.code.text;
      changed(true);
    });
    onClick("take-over", () => {
      this.switchTo("python");
      this.code.focus();
    });
    onClick("to-blocks", () => {
      const edited = this.work.python !== this.pythonOfBlocks();
      if (edited && !confirm("Go back to your blocks? They lack your changes to the Python."))
        return;
      if (edited) this.onDiscard();
      this.switchTo("blocks");
      find("take-over").focus();
    });
  }

  get current(): Work {
    return { ...this.work };
  }

  get hint(): string {
    return this.work.language === "blocks" ? this.workspace.hint() : "";
  }

  /** If the blocks cannot be read, or do not make this Python, it is the Python that counts. */
  load(work: Work): void {
    this.work = { ...work };
    find("editor").dataset.language = work.language; // Blockly must be on show to measure itself
    try {
      if (work.blocks) this.workspace.load(work.blocks);
      if (work.language === "blocks" && work.python.trim() !== this.pythonOfBlocks().trim()) {
        if (work.python.trim().includes("\n")) this.work.language = "python";
      }
    } catch {
      this.work = { ...work, language: "python", blocks: null };
    }
    this.show();
    this.code.scrollToTop();
  }

  /** In blocks, Step passes over the lines that no block made. */
  shows(line: number): boolean {
    return this.work.language === "python" || !!this.blockOn(line);
  }

  showRunning(line: number | null): void {
    if (line === this.runningLine) return;
    this.runningLine = line;
    this.code.showRunning(line);
    this.workspace.mark("running", this.blockOn(line));
  }

  showWrong(line: number | null, words?: string): void {
    this.code.showWrong(line, this.work.language === "python" ? words : undefined);
    this.workspace.mark("wrong", this.blockOn(line));
  }

  private blockOn(line: number | null): string | undefined {
    return line && this.work.language === "blocks" ? this.lines[line - 1]?.block : undefined;
  }

  private switchTo(language: Work["language"]): void {
    this.work.language = language;
    this.show();
    this.changed(true);
  }

  private show(): void {
    const inBlocks = this.work.language === "blocks";
    find("editor").dataset.language = this.work.language;
    find("take-over").hidden = !inBlocks;
    find("to-blocks").hidden = inBlocks || !this.work.blocks;
    if (inBlocks) this.work.python = this.pythonOfBlocks();
    this.runningLine = null;
    this.code.load(this.work.python, !inBlocks);
    find("hint").textContent = this.hint;
  }

  private blocksChanged(): void {
    if (this.work.language !== "blocks") return;
    this.work.blocks = this.workspace.save();
    const different = this.pythonOfBlocks() !== this.work.python;
    if (different) this.show();
    else find("hint").textContent = this.hint;
    this.changed(different);
  }

  private pythonOfBlocks(): string {
    this.lines = this.workspace.lines();
    return this.lines.map(({ text }) => `${text}\n`).join("");
  }
}
