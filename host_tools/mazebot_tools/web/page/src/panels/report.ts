// Below the maze: how the run or the test went, and what the program printed.

import { find, messageOf } from "../dom";
import { Cancelled } from "../python/python";

export class Report {
  private readonly status = find("status");
  private readonly printed = find("printed");
  /** Another activity has begun, or the task, the program or the maze has changed. */
  onBegin: (activity: "run" | "test" | null) => void = () => undefined;
  waitingForPython = true;

  begin(activity: "run" | "test"): void {
    this.onBegin(activity);
    this.print("");
    const doing = activity === "run" ? "Working it out…" : "Testing…";
    this.say(this.waitingForPython ? "This will start as soon as Python has loaded…" : doing);
  }

  /** `lastRunOnShow` if the maze still shows a run of the program as it was. */
  clear(lastRunOnShow = false): void {
    this.onBegin(null);
    this.print("");
    this.say("");
    this.status.dataset.prompt = lastRunOnShow
      ? "The maze shows your last run. Press Run to watch the changed program."
      : "Press Run to watch your program.";
  }

  say(words: string, tone: "good" | "bad" | "" = ""): void {
    if (this.status.textContent !== words) this.status.textContent = words;
    this.status.className = tone;
    find("onward").hidden = true;
  }

  readonly complain = (error: unknown): void => {
    if (!(error instanceof Cancelled)) this.say(messageOf(error), "bad");
  };

  print(text: string): void {
    if (this.printed.textContent === text) return;
    this.printed.textContent = text;
    this.printed.scrollTop = this.printed.scrollHeight;
  }
}
