// The replay of a real robot's run, growing as the robot drives.

import type { Catalogue } from "../catalogue";
import { find } from "../dom";
import type { Scene } from "../python/messages";
import type { Python } from "../python/python";
import { framed, replayPage } from "../stage/stage";

const PAUSE_MS = 300;

export class LiveView {
  private readonly home = find("live");
  private run = { lines: "", cutShort: null as string | null };
  private shown?: { frame: HTMLIFrameElement; scene: Scene };
  private stale = false;
  private busy = false;

  constructor(
    private readonly catalogue: Catalogue,
    private readonly python: Python,
  ) {}

  clear(): void {
    this.run = { lines: "", cutShort: null };
    this.shown = undefined;
    this.home.replaceChildren();
  }

  add(line: string): void {
    this.run.lines += line;
    void this.refresh();
  }

  /** `why` is shown only if the log has no ending of its own. */
  end(why: string): void {
    this.run.cutShort = why;
    if (this.run.lines) void this.refresh();
  }

  /** Null if nothing has come. Noise on the line may spoil it, but must not end the run. */
  async scene(): Promise<Scene | null> {
    return this.run.lines ? this.python.ask("follow", { ...this.run }).catch(() => null) : null;
  }

  /** One request at a time, so a slow computer shows fewer pictures and never falls behind. */
  private async refresh(): Promise<void> {
    this.stale = true;
    if (this.busy) return;
    this.busy = true;
    while (this.stale) {
      this.stale = false;
      const run = this.run;
      const scene = await this.scene();
      if (scene && run === this.run) this.show(scene);
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    }
    this.busy = false;
  }

  private show(scene: Scene): void {
    const send = () => this.shown?.frame.contentWindow?.postMessage(this.shown.scene, "*");
    // The floor grows as a robot seeks its goal, and a replay is made for one size.
    if (this.shown && JSON.stringify(scene.outline) === JSON.stringify(this.shown.scene.outline)) {
      this.shown.scene = scene;
      return send();
    }
    const frame = framed(
      `${replayPage(this.catalogue, scene)}<script>${this.catalogue.live}</script>`,
    );
    frame.onload = send;
    this.shown = { frame, scene };
    this.home.replaceChildren(frame);
  }
}
