// A shared link holds all of the work after its #, which a browser sends to no server.

import { fromBase64, toBase64, toText } from "../bytes";
import { asWork, checkVersion, isRecord, MOST_BYTES, VERSION, type Work } from "./work";

const LINK = /^#(share|task)(\d+)=([\w-]*)/;
const DAMAGED = "This link is damaged. Was some of it lost when it was copied?";

export interface Shared {
  work: Work;
  /** The maze and the robot, as panels/setting.ts saves them. */
  setting: unknown;
  /** The file of the teacher's task that it is for. */
  task?: string;
}

export const linkTo = (shared: Shared) => pack("share", shared);
export const linkToTask = (task: string) => pack("task", { task });

/** A link to a task has no work. Undefined if this is neither kind. */
export async function readLink(hash: string): Promise<Partial<Shared> | undefined> {
  const [, kind, version, code] = LINK.exec(hash) ?? [];
  if (code === undefined) return undefined;
  checkVersion(version, "link");
  const shared: unknown = await unpack(code)
    .then(JSON.parse)
    .catch(() => undefined);
  if (!isRecord(shared)) throw new Error(DAMAGED);
  const [work, task] = [
    asWork(shared.work),
    typeof shared.task === "string" ? shared.task : undefined,
  ];
  if (!(kind === "task" ? task : work)) throw new Error(DAMAGED);
  return { work, setting: shared.setting, task };
}

async function pack(kind: string, contents: object): Promise<string> {
  const packed = new Blob([JSON.stringify(contents)])
    .stream()
    .pipeThrough(new CompressionStream("deflate"));
  const code = toBase64(new Uint8Array(await new Response(packed).arrayBuffer()));
  const safe = code.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return new URL(`#${kind}${VERSION}=${safe}`, location.href).href;
}

async function unpack(code: string): Promise<string> {
  let room = 3 * MOST_BYTES;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, next) {
      room -= chunk.length;
      if (room < 0) throw new Error(DAMAGED);
      next.enqueue(chunk);
    },
  });
  const stream = new Blob([fromBase64(code.replaceAll("-", "+").replaceAll("_", "/"))])
    .stream()
    .pipeThrough(new DecompressionStream("deflate"))
    .pipeThrough(limit);
  return toText(new Uint8Array(await new Response(stream).arrayBuffer()));
}
