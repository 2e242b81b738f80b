// A serial port, as text with one character for each byte, and a deadline on every wait.

import { fromLatin, toLatin } from "../bytes";
import { messageOf } from "../dom";

const BROKEN =
  "The link to the robot broke. If it is moving, press its button. Check the cable and the " +
  "battery, and connect again.";

const NOT_OPENED =
  "The port would not open. Another program, such as Thonny, or another tab may be using it.";
const NEEDS_RIGHTS = ' On Linux you must also be in the group "dialout", or on some "uucp".';
// After one of these the port is still open, and has a new stream. An ESP32 may begin with a break.
const GLITCHES = ["BreakError", "BufferOverrunError", "FramingError", "ParityError"];

/** The port is of no more use. */
export class LinkError extends Error {
  constructor(words = BROKEN) {
    super(words);
  }
}

export class Wire {
  private heard = "";
  private wake = () => {};
  private closed = false;
  private readonly listening: Promise<void>;

  private constructor(
    private readonly port: SerialPort,
    private reader: ReadableStreamDefaultReader<Uint8Array>,
    private readonly writer: WritableStreamDefaultWriter<Uint8Array>,
  ) {
    this.listening = this.listen();
  }

  static async open(port: SerialPort): Promise<Wire> {
    await port.open({ baudRate: 115_200, bufferSize: 65_536 }).catch((error: unknown) => {
      throw new LinkError(whyNotOpened(port, error));
    });
    if (!port.readable || !port.writable) throw new LinkError();
    return new Wire(port, port.readable.getReader(), port.writable.getWriter());
  }

  get waiting(): number {
    return this.heard.length;
  }

  async write(text: string): Promise<void> {
    await this.writer.write(fromLatin(text)).catch(() => {
      throw new LinkError();
    });
  }

  /** What has come, without waiting for more. */
  take(count = this.heard.length): string {
    const taken = this.heard.slice(0, count);
    this.heard = this.heard.slice(count);
    return taken;
  }

  async read(count: number, patienceMs: number): Promise<string> {
    if (!(await this.until(() => this.heard.length >= count, patienceMs))) throw new LinkError();
    return this.take(count);
  }

  /** All that comes before `end`. With `each`, it is handed over in pieces as it comes. */
  async readTo(end: string, patienceMs: number, each?: (text: string) => void): Promise<string> {
    const arrived = () => {
      const at = this.heard.indexOf(end);
      if (each && this.heard) each(this.take(at < 0 ? undefined : at));
      return at >= 0;
    };
    if (!(await this.until(arrived, patienceMs))) throw new LinkError();
    const text = this.take(this.heard.indexOf(end));
    this.take(end.length);
    return text;
  }

  hears(text: string, patienceMs: number): Promise<boolean> {
    return this.until(() => this.heard.includes(text), patienceMs);
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.reader.cancel().catch(() => undefined);
    await this.listening;
    this.reader.releaseLock();
    this.writer.releaseLock();
    await this.port.close().catch(() => undefined);
  }

  private async until(done: () => boolean, patienceMs: number): Promise<boolean> {
    const deadline = performance.now() + patienceMs;
    while (!done()) {
      if (this.closed) throw new LinkError();
      const left = deadline - performance.now();
      if (left <= 0) return false;
      await new Promise<void>((wake) => {
        this.wake = wake;
        setTimeout(wake, Math.min(left, 1000));
      });
    }
    return true;
  }

  private async listen(): Promise<void> {
    while (!this.closed) {
      try {
        const { value } = await this.reader.read();
        if (value) this.heard += toLatin(value);
        else this.closed = true;
      } catch (error) {
        this.reader.releaseLock();
        const next = !this.closed && GLITCHES.includes(nameOf(error)) && this.port.readable;
        if (next) this.reader = next.getReader();
        else this.closed = true;
      }
      this.wake();
    }
  }
}

/** The browser asks which port. */
export function choosePort(): Promise<SerialPort> {
  return navigator.serial.requestPort().catch((error: unknown) => {
    throw new LinkError(
      nameOf(error) === "NotFoundError"
        ? "No robot was chosen. Is it plugged in, with a cable that carries data?"
        : `This browser does not let the page use a USB port. (${messageOf(error)})`,
    );
  });
}

const nameOf = (error: unknown) => (error instanceof Error ? error.name : "");

function whyNotOpened(port: SerialPort, error: unknown): string {
  if (port.connected === false) return "The robot is no longer plugged in.";
  if (nameOf(error) === "InvalidStateError")
    return "This page has the port open already. Reload it.";
  if (nameOf(error) !== "NetworkError") return `The port would not open: ${messageOf(error)}`;
  // The browser gives this one error for whatever the operating system has refused.
  return NOT_OPENED + (/Linux/.test(navigator.userAgent) ? NEEDS_RIGHTS : "");
}
