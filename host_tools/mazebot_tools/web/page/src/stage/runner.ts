// Run, Step and Stop.

import { find, messageOf, onClick } from "../dom";
import type { Editor } from "../editor/editor";
import type { Report } from "../panels/report";
import type { Film, Requests, Result } from "../python/messages";
import { Cancelled, type Python } from "../python/python";
import { Player, type Screen } from "./player";
import type { Stage } from "./stage";

export class Runner implements Screen {
  private player?: Player;
  private working?: AbortController; // until Python has worked the whole run out
  private readonly scrub = find("scrub", "input");
  private readonly speedBar = find("speed", "input");

  constructor(
    private readonly python: Python,
    private readonly stage: Stage,
    private readonly editor: Editor,
    private readonly report: Report,
    private readonly request: () => Requests["run"]["takes"],
  ) {
    onClick("run", () => this.run());
    onClick("step", () => this.go((player) => player.stepOn()));
    onClick("stop", () => this.stop());
    this.scrub.oninput = () => {
      this.editor.showWrong(null);
      this.report.say("Paused.");
      this.player?.seek(this.scrub.valueAsNumber);
      this.showButtons();
    };
    this.speedBar.oninput = () => this.showButtons();
    this.showButtons();
  }

  /** Or pause, if it is running. */
  run(): void {
    if (this.player?.playing) this.go((player) => player.pause());
    else this.go((player) => player.play());
  }

  stop(): void {
    if (!this.working && (!this.player || this.player.finished)) return;
    this.forget();
    this.report.say("Stopped.");
  }

  /** The program or the maze has changed, so what was recorded no longer holds. */
  forget(): void {
    if (this.working || (this.player && !this.player.finished)) this.report.say("");
    this.working?.abort();
    this.player?.pause();
    this.working = this.player = undefined;
    this.editor.showRunning(null);
    this.editor.showWrong(null);
    this.scrub.value = "0";
    this.showButtons();
  }

  speed(): number {
    return 2 ** this.speedBar.valueAsNumber;
  }

  showsLine(line: number): boolean {
    return this.editor.shows(line);
  }

  moment(seconds: number, line: number | null, printed: string): void {
    this.stage.seek(seconds);
    this.editor.showRunning(line);
    this.report.print(printed);
    this.scrub.value = String(seconds);
  }

  ended(): void {
    const result = this.player?.film.result;
    if (!result) return;
    this.editor.showRunning(null);
    this.editor.showWrong(result.line, result.words);
    const good = result.ending === "goal" && !result.contacts;
    const words = `${sentence(result)} ${good ? "" : this.editor.hint}`.trim();
    this.report.say(words, good ? "good" : result.ending === "short" ? "" : "bad");
    this.showButtons();
  }

  private go(action: (player: Player) => void): void {
    if (this.player && !this.player.finished) this.act(this.player, action);
    else if (!this.working) void this.record(action);
  }

  private act(player: Player, action: (player: Player) => void): void {
    action(player);
    if (!player.finished) this.report.say(player.playing ? "Running…" : "Paused.");
    this.showButtons();
  }

  private async record(action: (player: Player) => void): Promise<void> {
    this.forget();
    const working = (this.working = new AbortController());
    this.report.begin("run");
    this.showButtons();
    let shown = Promise.resolve();
    const take = (film: Film) =>
      (shown = shown.then(async () => {
        if (working.signal.aborted) return;
        if (!this.player) this.stage.seek(0);
        await this.stage.show(film.scene, film.onGrid ?? true);
        if (working.signal.aborted) return;
        this.scrub.max = String(film.scene.duration);
        if (this.player) this.player.film = film;
        else this.act((this.player = new Player(film, this)), action);
      }));
    try {
      await take(await this.python.ask("run", this.request(), working.signal, (f) => void take(f)));
    } catch (error) {
      if (error instanceof Cancelled) return;
      this.forget();
      this.report.say(messageOf(error), "bad");
    }
    if (this.working === working) this.working = undefined;
    this.showButtons();
  }

  private showButtons(): void {
    const playing = this.player?.playing ?? false;
    find("run").classList.toggle("playing", playing);
    find("run-word").textContent = playing ? "Pause" : "Run";
    this.scrub.disabled = !this.player;
    const speed = `${this.speed() < 1 ? this.speed().toFixed(2).replace(/0$/, "") : this.speed()}×`;
    find("speed-word").textContent = this.speedBar.ariaValueText = speed;
  }
}

function sentence({ words, line, ending, seconds }: Result): string {
  if (ending === "error" && line) return `Line ${line}: ${words}`;
  return ending === "goal" && seconds ? `${words} That took ${seconds.toFixed(1)} s.` : words;
}
