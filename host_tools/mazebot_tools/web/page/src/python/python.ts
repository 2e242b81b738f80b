// Python, as the rest of the page sees it: ask, and await the answer.

import { make } from "../dom";
import type { Files, FromPython, Requests, ToPython } from "./messages";
import { inPageWords } from "./wording";

const POLICY =
  "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval' blob:; " +
  "worker-src blob:; connect-src blob:";
// Python stops at its next line. Only one line that never ends is worth the wait for a new Python.
const GRACE_MS = 3000;

/** The request was stopped, so its answer no longer matters. */
export class Cancelled extends Error {}

interface Waiter {
  news(json: string): void;
  resolve(json: string): void;
  reject(error: Error): void;
}

export class Python {
  private frame?: HTMLIFrameElement;
  private ready: Promise<unknown>;
  private waiter?: Waiter;
  private queue: Promise<unknown> = Promise.resolve();
  private busy = false;
  private readonly life = new AbortController();

  constructor(
    private readonly files: Promise<Files>,
    private readonly sandbox: string,
    private readonly progress: (share: number) => void,
  ) {
    const listen = (event: MessageEvent<FromPython>) => {
      if (event.source && event.source === this.frame?.contentWindow) this.hear(event.data);
    };
    addEventListener("message", listen, { signal: this.life.signal });
    this.ready = this.start();
  }

  /** A second one, which shares nothing with this. */
  another(): Python {
    return new Python(this.files, this.sandbox, () => undefined);
  }

  close(): void {
    this.life.abort();
    this.waiter?.reject(new Cancelled());
    this.frame?.remove();
  }

  whenReady(): Promise<unknown> {
    return this.ready;
  }

  /** Requests take turns. Rejects with Cancelled as soon as the signal is aborted. */
  ask<Kind extends keyof Requests>(
    kind: Kind,
    takes: Requests[Kind]["takes"],
    signal?: AbortSignal,
    news?: (news: Requests[Kind]["news"]) => void,
  ): Promise<Requests[Kind]["gives"]> {
    const turn = this.queue.then(async () => {
      await this.ready;
      if (signal?.aborted) throw new Cancelled();
      const json = await this.exchange(JSON.stringify({ kind, ...takes }), signal, (json) => {
        if (!signal?.aborted) news?.(JSON.parse(json) as Requests[Kind]["news"]);
      });
      const reply = JSON.parse(json) as { value: Requests[Kind]["gives"]; refusal?: string };
      if (reply.refusal) throw new Error(inPageWords(reply.refusal));
      return reply.value;
    });
    this.queue = turn.catch(() => undefined);
    return new Promise((resolve, reject) => {
      signal?.addEventListener("abort", () => reject(new Cancelled()));
      turn.then(resolve, reject);
    });
  }

  /** Forgets whatever earlier programs have done to Python. */
  restart(why: Error = new Cancelled()): void {
    if (!this.busy && this.waiter) return; // it is starting, and has run nothing
    this.waiter?.reject(why);
    this.busy = false;
    this.frame?.remove();
    this.ready = this.start();
  }

  private async exchange(
    request: string,
    signal: AbortSignal | undefined,
    news: (json: string) => void,
  ): Promise<string> {
    let lastResort: number | undefined;
    const stop = () => {
      this.post({ type: "stop" });
      lastResort = setTimeout(() => this.restart(), GRACE_MS);
    };
    signal?.addEventListener("abort", stop);
    this.busy = true;
    try {
      return await new Promise((resolve, reject) => {
        this.waiter = { news, resolve, reject };
        this.post({ type: "ask", request });
      });
    } finally {
      this.busy = false;
      clearTimeout(lastResort);
      signal?.removeEventListener("abort", stop);
    }
  }

  private start(): Promise<unknown> {
    const ready = new Promise((resolve, reject) => {
      this.waiter = { news: () => undefined, resolve, reject };
      this.files.then((files) => this.openFrame(files), reject);
    });
    ready.catch(() => undefined); // those who ask will hear of it
    return ready;
  }

  private openFrame(files: Files): void {
    if (this.life.signal.aborted) return;
    this.progress(0);
    this.frame = make("iframe", { hidden: true, title: "Python" });
    this.frame.sandbox.add("allow-scripts");
    const policy = `<meta http-equiv="Content-Security-Policy" content="${POLICY}">`;
    this.frame.srcdoc = `${policy}<script>${this.sandbox}</script>`;
    this.frame.onload = () => this.post({ type: "start", files });
    document.body.append(this.frame);
  }

  private post(message: ToPython): void {
    this.frame?.contentWindow?.postMessage(message, "*");
  }

  private hear(message: FromPython): void {
    const waiter = this.waiter;
    if (message.type === "loading") this.progress(message.share);
    else if (message.type === "news") waiter?.news(message.json);
    else if (message.type === "broken") {
      const error = new Error(`Python broke down: ${message.why.trim().split("\n").pop()}`);
      console.warn(message.why);
      if (this.busy) this.restart(error);
      else waiter?.reject(error);
    } else {
      if (message.type === "ready") this.progress(1);
      this.waiter = undefined;
      waiter?.resolve(message.type === "ready" ? "" : message.json);
    }
  }
}
