// Test: the task's own check, on each of its mazes.

import { find, make, sign } from "../dom";
import type { Editor } from "../editor/editor";
import type { ChanceRun, TaskRef, Trial, Verdict } from "../python/messages";
import type { Python } from "../python/python";
import { chart } from "./chart";
import type { Report } from "./report";

export class Tester {
  private readonly list = find("verdicts");
  private working?: AbortController;

  constructor(
    private readonly python: Python,
    private readonly editor: Editor,
    private readonly report: Report,
    private readonly watch: (trial: Trial) => void,
  ) {}

  /** True if the program passed. */
  async test(task: TaskRef): Promise<boolean> {
    this.clear();
    this.report.begin("test");
    const working = (this.working = new AbortController());
    const source = this.editor.current.python;
    const [failures, runs]: [Verdict[], ChanceRun[]] = [[], []];
    try {
      await this.python.ask("test", { source, task }, working.signal, ({ verdict, chance }) => {
        if (verdict) this.list.append(this.row(verdict));
        if (verdict?.passed === false) failures.push(verdict);
        if (chance) runs.push(chance);
        if (chance) find("chart").replaceChildren(...chart(runs));
      });
    } catch (error) {
      this.report.complain(error);
      return false;
    } finally {
      if (this.working === working) this.working = undefined;
    }
    const blamed = failures.find(({ line }) => line);
    this.editor.showWrong(blamed?.line ?? null, blamed?.words);
    if (failures.length) this.report.say(`Not yet. ${this.editor.hint}`.trim(), "bad");
    else this.report.say("Passed. Well done!", "good");
    find("onward").hidden = failures.length > 0;
    return !failures.length;
  }

  stop(): void {
    if (this.working) this.report.say("Stopped.");
    this.working?.abort();
    this.working = undefined;
  }

  clear(): void {
    this.stop();
    this.list.replaceChildren();
    find("chart").replaceChildren();
  }

  private row({ maze, passed, words, watch }: Verdict): HTMLElement {
    const row = make(
      "li",
      {},
      sign(passed),
      make("p", {}, make("b", {}, `${maze} `), String(words)),
    );
    if (!watch) return row;
    const onclick = () => this.watch(watch);
    row.append(make("button", { onclick, ariaLabel: `Watch ${maze}` }, "Watch"));
    return row;
  }
}
