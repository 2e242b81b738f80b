// Shows the maze and the robot. The drawing is all the replay page's, in a frame.

import type { Catalogue } from "../catalogue";
import { answerOf, find, make, onClick, saveFile } from "../dom";
import type { Scene } from "../python/messages";
import type { Cue } from "./embed";

export class Stage {
  private readonly home = find("stage");
  private readonly cue: Cue = { time: 0, dark: false, onGrid: true };
  private scene?: Scene;
  private newest?: { frame: HTMLIFrameElement; drawn: () => void };

  constructor(private readonly catalogue: Catalogue) {
    addEventListener("message", ({ source }) => {
      const { frame, drawn } = this.newest ?? {};
      if (!frame || source !== frame.contentWindow) return;
      for (const old of this.frames()) if (old !== frame) old.remove();
      frame.classList.add("drawn");
      drawn?.();
    });
    onClick("details", () => this.scene && this.showWhole(this.scene));
  }

  /** The last scene stays until this one is drawn, so that nothing flickers. */
  show(scene: Scene, onGrid: boolean): Promise<void> {
    this.scene = scene;
    this.cue.onGrid = onGrid;
    const frame = framed(
      `${replayPage(this.catalogue, scene)}<script>${this.catalogue.embed}</script>`,
    );
    frame.inert = true;
    frame.onload = () => this.tell();
    this.newest?.drawn();
    return new Promise((drawn) => {
      this.newest = { frame, drawn };
      this.home.append(frame);
    });
  }

  get showsARun(): boolean {
    return !!this.scene?.duration;
  }

  seek(time: number): void {
    this.cue.time = time;
    this.home.dataset.time = time.toFixed(2);
    this.tell();
  }

  setDark(dark: boolean): void {
    this.cue.dark = dark;
    this.tell();
  }

  /** The whole replay, with its charts. */
  showWhole(scene: Scene): Promise<void> {
    return showPage(replayPage(this.catalogue, scene), "replay.html");
  }

  private frames(): HTMLIFrameElement[] {
    return [...this.home.querySelectorAll("iframe")];
  }

  private tell(): void {
    for (const frame of this.frames()) frame.contentWindow?.postMessage(this.cue, "*");
  }
}

/** A program may have had a hand in the scene, so it goes in as data and never as markup. */
export function replayPage({ replay }: Catalogue, scene: Scene): string {
  const data = JSON.stringify(scene).replaceAll("<", "\\u003c");
  return replay.replace("{{data}}", () => data);
}

/** Shows a whole page in a dialog, from where it can be saved. */
export async function showPage(page: string, fileName: string): Promise<void> {
  const frame = framed(page);
  find("replay-home").append(frame);
  find("save-replay").onclick = () => saveFile(fileName, page, "text/html");
  await answerOf(find("replay", "dialog"));
  frame.remove();
}

export function framed(page: string): HTMLIFrameElement {
  const frame = make("iframe", { title: "The replay" });
  frame.sandbox.add("allow-scripts");
  frame.srcdoc = page;
  return frame;
}
