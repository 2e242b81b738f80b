// Marks saved programs. Each runs in a Python of its own, which is then thrown away. Another, which
// has run no program, judges what it did, so that no pupil can write their own mark or another's.

import { toBase64 } from "../bytes";
import type { Job, Mark, TaskRef } from "../python/messages";
import { Cancelled, type Python } from "../python/python";
import { MOST_BYTES } from "../work/work";

export class Marker {
  private performer?: Python;

  constructor(
    private readonly judge: Python,
    private readonly task: TaskRef,
    private readonly signal: AbortSignal,
  ) {
    judge.restart();
  }

  async mark(name: string, file: File): Promise<Mark> {
    // One byte too many is enough for Python to say that it is too big.
    const data = toBase64(new Uint8Array(await file.slice(0, MOST_BYTES + 1).arrayBuffer()));
    const handedIn = { task: this.task, name, data };
    const job = await this.judge.ask("prepare", handedIn, this.signal);
    const evidence = job && (await this.perform(job));
    return this.judge.ask("judge", { ...handedIn, evidence }, this.signal);
  }

  close(): void {
    this.performer?.close();
  }

  /** Null if the program ran out of time, or brought Python down. */
  private async perform(job: Job): Promise<unknown> {
    const performer = (this.performer ??= this.judge.another());
    await performer.whenReady();
    const inTime = AbortSignal.any([this.signal, AbortSignal.timeout(1000 * job.seconds)]);
    const evidence = await performer.ask("perform", { job }, inTime).catch(() => null);
    if (this.signal.aborted) throw new Cancelled();
    performer.restart();
    return evidence;
  }
}
