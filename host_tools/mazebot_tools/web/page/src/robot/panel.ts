// "Send to robot": the dialog that leads through connecting, running and seeing the log.

import { type Catalogue, fetchJson } from "../catalogue";
import { find, keepEnterInBoxes, messageOf, onClick, option } from "../dom";
import type { Editor } from "../editor/editor";
import type { Setting } from "../panels/setting";
import type { Python } from "../python/python";
import type { Stage } from "../stage/stage";
import { showCommands } from "./by-command";
import type { Firmware } from "./firmware";
import { LiveView } from "./live-view";
import { Robot } from "./robot";
import { choosePort, LinkError } from "./wire";

const MOST_PRINTED = 20_000; // characters; older ones scroll away
const FACING = { N: "north (up)", E: "east (right)", S: "south (down)", W: "west (left)" };

export class RobotPanel {
  private readonly dialog = find("sending", "dialog");
  private readonly board = find("real-board", "select");
  private readonly cell = find("real-cell", "input");
  private readonly printed = find("real-printed");
  private readonly live: LiveView;
  private port?: SerialPort;
  private robot?: Robot;
  private doing: "" | "preparing" | "running" | "fetching" = "";
  private prepared = false;
  /** The newest log before this page's last run. It outlasts a broken link, as that run's log does. */
  private logBefore?: string;

  constructor(
    private readonly catalogue: Catalogue,
    private readonly python: Python,
    private readonly editor: Editor,
    private readonly setting: Setting,
    private readonly stage: Stage,
    private readonly programFile: () => string,
  ) {
    this.live = new LiveView(catalogue, python);
    this.board.append(...catalogue.boards.map(({ name }) => option(name)));
    this.board.onchange = () => this.suggestCell();
    this.cell.onchange = () => this.unprepare();
    onClick("send", () => this.open());
    onClick("connect", () => this.attempt("preparing", () => this.prepare()));
    onClick("real-run", () => this.attempt("running", () => this.run()));
    onClick("real-log", () => this.attempt("fetching", () => this.showLog()));
    onClick("real-stop", () => this.stop());
    keepEnterInBoxes(this.dialog);
    this.dialog.onclose = () => void this.leave();
    addEventListener("pagehide", () => void this.stop());
  }

  private open(): void {
    const able = "serial" in navigator;
    find("no-serial").hidden = able;
    find("real-steps").hidden = !able;
    const { name, start, facing, seeks } = this.setting.maze;
    const isNamed = this.setting.isBuiltIn && this.catalogue.namedMazes.includes(name);
    showCommands(this.setting.maze, isNamed, this.programFile());
    find("real-output").hidden = find("live").hidden = !able;
    this.live.clear();
    this.printed.textContent = "";
    find("real-maze").textContent = seeks
      ? `It is told only the sizes of a cell and a wall, and looks for the ${seeks}.`
      : `It is told the size, start and goal of ${name}, but not its walls.`;
    find("real-start").textContent = `(${start.join(", ")}), facing ${FACING[facing]}`;
    if (!this.cell.value) this.suggestCell();
    this.unprepare();
    this.say("");
    this.dialog.showModal();
  }

  private suggestCell(): void {
    const needed = this.setting.cellNeededBy(this.board.value);
    this.cell.value = "";
    this.cell.placeholder = String(Math.max(this.setting.maze.cellMm, needed));
    this.unprepare();
  }

  private unprepare(): void {
    this.prepared = false;
    this.showButtons();
  }

  private async connected(): Promise<Robot> {
    if (this.port?.connected === false) await this.forgetPort();
    this.port ??= await choosePort();
    if (this.robot) return this.robot;
    this.say("Connecting…");
    const firmware = await fetchJson<Firmware>("firmware.json");
    return (this.robot = await Robot.connect(this.port, firmware, this.python));
  }

  private async prepare(): Promise<void> {
    this.prepared = false;
    if (!this.cell.reportValidity()) return;
    const robot = await this.connected();
    this.printed.textContent = "";
    const bar = find("real-progress", "progress");
    const maze = { ...this.setting.maze, cellMm: Number(this.cell.value || this.cell.placeholder) };
    const ready = await robot.prepare(this.board.value, maze, {
      share: (done) => {
        this.say("Copying the firmware…");
        bar.value = done;
      },
      note: (words) => this.print(`${words}\n`),
    });
    this.prepared = true;
    this.say(ready, "good");
  }

  private async run(): Promise<void> {
    this.say("Running…");
    this.printed.textContent = "";
    this.editor.showWrong(null);
    const robot = this.robot;
    if (!robot) return;
    robot.forgetStop();
    this.live.clear();
    this.logBefore = await robot.lastLog();
    const listener = { printed: this.print.bind(this), logged: this.live.add.bind(this.live) };
    const ending = await robot.run(this.editor.current.python, listener).catch((error: unknown) => {
      this.live.end(messageOf(error));
      throw error;
    });
    this.live.end(typeof ending === "object" ? ending.words : "The program was stopped.");
    if (typeof ending !== "object") {
      return this.say(
        `${ending === "ended" ? "The program ended" : "Stopped"}. The motors are off.`,
      );
    }
    this.editor.showWrong(ending.line, ending.words);
    this.say(`${ending.line ? `Line ${ending.line}: ` : ""}${ending.words}`, "bad");
  }

  /** What the robot sent is all of a run, and is here even if the robot had no time to store it. */
  private async showLog(): Promise<void> {
    const sent = await this.live.scene();
    if (sent) return void this.stage.showWhole(sent);
    const robot = await this.connected();
    const name = await robot.lastLog();
    if (name === this.logBefore)
      throw new Error("That run left no log. Did the program use the robot?");
    if (!name) throw new Error("This robot has no log yet.");
    const scene = await robot.replay(name);
    this.say(`${name} is the newest log on the robot.`);
    void this.stage.showWhole(scene);
  }

  private async stop(): Promise<void> {
    await this.robot
      ?.stop(() => this.doing === "running")
      .catch(async (error: unknown) => {
        await this.forgetPort();
        this.say(messageOf(error), "bad");
      });
  }

  /** After trouble on the link it starts afresh, since the board may be another one by then. */
  private async attempt(doing: typeof this.doing, action: () => Promise<void>): Promise<void> {
    this.doing = doing;
    this.showButtons();
    if (doing === "running") find("real-stop").focus();
    try {
      await action();
    } catch (error) {
      this.say(messageOf(error), "bad");
      if (error instanceof LinkError) await this.forgetPort();
    }
    this.doing = "";
    if (!this.dialog.open) await this.disconnect();
    this.showButtons();
    if (doing !== "fetching") find(this.prepared ? "real-run" : "connect").focus();
  }

  private async leave(): Promise<void> {
    await this.stop();
    if (!this.doing) await this.disconnect(); // else `attempt` will
  }

  private async disconnect(): Promise<void> {
    const robot = this.robot;
    this.robot = undefined;
    this.prepared = false;
    await robot?.close();
  }

  private async forgetPort(): Promise<void> {
    await this.disconnect();
    this.port = undefined;
  }

  private showButtons(): void {
    const idle = !this.doing;
    find("connect", "button").disabled = this.board.disabled = this.cell.disabled = !idle;
    find("real-run", "button").disabled = !idle || !this.prepared;
    find("real-stop", "button").disabled = this.doing !== "running";
    find("real-log", "button").disabled = !idle;
    find("real-progress").style.visibility = this.doing === "preparing" ? "" : "hidden";
    if (idle) find("real-progress").removeAttribute("value");
  }

  private say(words: string, className = ""): void {
    Object.assign(find("real-status"), { textContent: words, className });
  }

  private print(text: string): void {
    this.printed.textContent = (this.printed.textContent + text).slice(-MOST_PRINTED);
    this.printed.scrollTop = this.printed.scrollHeight;
  }
}
