// Runs code on a board, by MicroPython's raw REPL and its raw-paste mode (docs.micropython.org,
// "The MicroPython Interactive Interpreter Mode"). link/session.py does the same for the commands.

import { fromLatin, toBytes, toLatin, toText } from "../bytes";
import { LinkError, type Wire } from "./wire";

const [CTRL_A, CTRL_B, CTRL_C, CTRL_D, CTRL_E] = ["\x01", "\x02", "\x03", "\x04", "\x05"];
const PROMPT = "raw REPL; CTRL-B to exit\r\n>";
const ANSWER_MS = 30_000;
const INTERRUPT_MS = 6000; // an ESP32 may restart when its port is opened
const TIDY_UP_MS = 1500; // for a program to save its log, before another Ctrl-C cuts that short
const DEAF =
  "The board does not answer. If the robot is moving, switch it off. Then plug it in again. " +
  "A new board needs MicroPython first, from micropython.org/download.";

/** Code on the board raised an exception. */
export class RemoteError extends Error {
  constructor(readonly traceback: string) {
    super(traceback.trim().split("\n").pop());
  }
}

export class Repl {
  private executing = false;

  constructor(
    private readonly wire: Wire,
    private readonly stopMotors: string,
  ) {}

  /** Returns what the code printed. With `echo`, which gets it as it comes, it may take for ever. */
  async exec(code: string, echo?: (text: string) => void): Promise<string> {
    await this.paste(toLatin(toBytes(code)));
    this.executing = !!echo;
    try {
      const decoder = new TextDecoder();
      const each =
        echo && ((part: string) => echo(clean(decoder.decode(fromLatin(part), { stream: true }))));
      const printed = await this.wire.readTo(CTRL_D, echo ? Infinity : ANSWER_MS, each);
      const traceback = await this.wire.readTo(`${CTRL_D}>`, ANSWER_MS);
      if (traceback) throw new RemoteError(clean(toText(fromLatin(traceback))));
      return clean(toText(fromLatin(printed)));
    } finally {
      this.executing = false;
    }
  }

  async json<Shape>(expression: string): Promise<Shape> {
    const printed = await this.exec(`print(__import__("json").dumps(${expression}))`);
    return JSON.parse(printed.trim().split("\n").pop() ?? "") as Shape;
  }

  /** To the running program's keyboard. If the link has broken, its reader will say so. */
  type(text: string): void {
    this.wire.write(text).catch(() => undefined);
  }

  /** Ends an `exec` that has an `echo`. One Ctrl-C is not enough: code may swallow it. */
  async interruptProgram(): Promise<void> {
    const began = performance.now();
    for (let dueMs = 0; this.executing; await pause(20)) {
      const passedMs = performance.now() - began;
      if (passedMs > INTERRUPT_MS) throw new LinkError(DEAF);
      if (passedMs < dueMs) continue;
      await this.wire.write(CTRL_C);
      dueMs = Math.max(passedMs + 200, TIDY_UP_MS);
    }
  }

  /** Stops whatever is running, and the motors, and leaves a fresh interpreter. */
  async reset(): Promise<void> {
    await this.reachPrompt();
    await this.turnMotorsOff(); // first, as a soft reset can freeze a motor at full power
    await this.wire.write(CTRL_D);
    await this.wire.readTo("soft reboot", ANSWER_MS);
    await this.wire.readTo(PROMPT, ANSWER_MS);
    await this.turnMotorsOff(); // again, now that no timer is left to restart them
  }

  async close(): Promise<void> {
    await this.wire.write(`${CTRL_C}${CTRL_B}`).catch(() => undefined);
    await this.wire.close();
  }

  private async turnMotorsOff(): Promise<void> {
    await this.exec(this.stopMotors).catch((error: unknown) => {
      if (!(error instanceof RemoteError)) throw error; // a new board knows no motor pins
    });
  }

  private async reachPrompt(): Promise<void> {
    const deadline = performance.now() + INTERRUPT_MS;
    this.wire.take();
    do {
      if (performance.now() > deadline) throw new LinkError(DEAF);
      await this.wire.write(`\r${CTRL_C}\r${CTRL_A}`);
    } while (!(await this.wire.hears(PROMPT, TIDY_UP_MS)));
    do await pause(60);
    while (this.wire.take() && performance.now() < deadline); // each try has its own answer
  }

  /** The board says how much it has room for, and asks for each further window with Ctrl-A. */
  private async paste(code: string): Promise<void> {
    await this.wire.write(`${CTRL_E}A${CTRL_A}`);
    if ((await this.wire.read(2, ANSWER_MS)) !== `R${CTRL_A}`) {
      throw new Error("This board's MicroPython is too old. Put on 1.25 or later.");
    }
    const [low = 0, high = 0] = fromLatin(await this.wire.read(2, ANSWER_MS));
    const window = low + 256 * high;
    for (let [sent, room] = [0, window]; sent < code.length;) {
      while (!room || this.wire.waiting) {
        const signal = await this.wire.read(1, ANSWER_MS);
        // It has met an error while compiling, and wants no more.
        if (signal === CTRL_D) return this.wire.write(CTRL_D);
        if (signal !== CTRL_A) throw new LinkError();
        room += window;
      }
      const piece = code.slice(sent, sent + room);
      await this.wire.write(piece);
      sent += piece.length;
      room -= piece.length;
    }
    await this.wire.write(CTRL_D);
    await this.wire.readTo(CTRL_D, ANSWER_MS);
  }
}

const clean = (text: string) => text.replaceAll("\r", "");
const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
