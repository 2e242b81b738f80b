// A real robot on a USB cable.

import { toBase64, toBytes, toText } from "../bytes";
import type { Maze, Scene } from "../python/messages";
import type { Python } from "../python/python";
import { deploy, type Progress } from "./deploy";
import { BoardFiles } from "./files";
import type { Firmware } from "./firmware";
import { RemoteError, Repl } from "./repl";
import { type Listener, splitter } from "./stream";
import { Wire } from "./wire";

const EJECT =
  "This robot also shows up as a USB drive, which can be damaged if both write to it. " +
  "Eject that drive, leave the cable in, and press OK.";

export interface Failure {
  words: string;
  line: number | null;
}

export class Robot {
  private stopping = false;

  private constructor(
    private readonly repl: Repl,
    private readonly firmware: Firmware,
    private readonly python: Python,
  ) {}

  static async connect(port: SerialPort, firmware: Firmware, python: Python): Promise<Robot> {
    return new Robot(new Repl(await Wire.open(port), firmware.code.stopMotors), firmware, python);
  }

  /** With no `board`, the robot keeps the profile that it has. Returns a sentence. */
  async prepare(board: string, maze: Maze, progress: Progress): Promise<string> {
    const files = await this.freshFiles();
    await this.repl.exec("from sys import implementation as it");
    const identity = await this.repl.json<unknown[]>(`(${this.firmware.code.identity})`);
    if (String(identity).includes("Pololu 3pi+") && !confirm(EJECT)) throw new Error("Cancelled.");
    const stored = await files.read("/robot/profile.json");
    const deployed = stored && toText(stored);
    const settings = await this.python.ask("settings", { maze, board, identity, deployed });
    const copied = await deploy(files, this.firmware, settings, progress);
    const news = copied ? `${copied} files were copied` : "it already had every file";
    return `The ${settings.board} robot is ready: ${news}.`;
  }

  /** Before a `run`, so that a Stop from then on is heeded. */
  forgetStop(): void {
    this.stopping = false;
  }

  /** The motors are off when this returns. */
  async run(source: string, listener: Listener): Promise<Failure | "stopped" | "ended"> {
    const { beforeProgram, runProgram } = this.firmware.code;
    await this.repl.reset(); // so that the program has the whole heap
    try {
      const text = `__import__("binascii").a2b_base64("${toBase64(toBytes(source))}")`;
      await this.repl.exec(`${beforeProgram}\n_script = compile(${text}, "program", "exec")`);
      if (!this.stopping) await this.repl.exec(runProgram, this.echoTo(listener));
      return this.stopping ? "stopped" : "ended";
    } catch (error) {
      if (!(error instanceof RemoteError)) throw error;
      if (this.stopping) return "stopped";
      const line = [...error.traceback.matchAll(/File "program", line (\d+)/g)].at(-1)?.[1];
      const words = error.message.replace(/^(WallInTheWay|Stopped|HardwareError): /, "");
      return { words, line: line ? Number(line) : null };
    } finally {
      await this.repl.reset();
    }
  }

  /** `run` then ends. A Stop that comes while the program is being sent must not be lost. */
  async stop(running: () => boolean): Promise<void> {
    this.stopping = true;
    while (running()) {
      await this.repl.interruptProgram();
      await new Promise((resolve) => setTimeout(resolve, 20));
    }
  }

  /** The name of the newest log, or "". */
  async lastLog(): Promise<string> {
    const names = await (await this.freshFiles()).names("/robot");
    const logs = names.filter((name) => /^run-\d+\.log$/.test(name));
    return logs.sort((a, b) => a.localeCompare(b, "en", { numeric: true })).at(-1) ?? "";
  }

  async replay(name: string): Promise<Scene> {
    const log = await (await this.freshFiles()).read(`/robot/${name}`);
    return this.python.ask("replay", { name, data: toBase64(log ?? new Uint8Array()) });
  }

  close(): Promise<void> {
    return this.repl.close();
  }

  /** A board that has restarted would never say that the program has ended. */
  private echoTo(listener: Listener): (text: string) => void {
    const { sign, words } = this.firmware.restart;
    let latest = "";
    const printed = (text: string) => {
      latest = latest.slice(-80) + text;
      if (new RegExp(sign).test(latest)) throw new Error(words);
      listener.printed(text);
    };
    return splitter({ ...listener, printed }, () => this.repl.type(" "));
  }

  private async freshFiles(): Promise<BoardFiles> {
    await this.repl.reset();
    return BoardFiles.open(this.repl, this.firmware.code.helpers);
  }
}
