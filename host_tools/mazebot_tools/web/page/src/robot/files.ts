// The files on a board, by the helpers that link/files.py puts there.

import { fromBase64, toBase64 } from "../bytes";
import { RemoteError, type Repl } from "./repl";

const CHUNK_BYTES = 1536; // each is one round trip, and must fit a small heap
const BATCH = 40;

const quoted = (text: string) => JSON.stringify(text);

export async function digestOf(data: Uint8Array<ArrayBuffer>): Promise<string> {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", data));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Good until the board is next reset. */
export class BoardFiles {
  private constructor(private readonly repl: Repl) {}

  static async open(repl: Repl, helpers: string): Promise<BoardFiles> {
    await repl.exec(helpers);
    return new BoardFiles(repl);
  }

  async run(code: string): Promise<void> {
    await this.repl.exec(code);
  }

  names(folder: string): Promise<string[]> {
    const path = quoted(folder);
    return this.repl.json(`[] if _size(${path}) is None else os.listdir(${path})`);
  }

  /** Of those that exist. */
  async digests(paths: string[]): Promise<Map<string, string>> {
    const found = new Map<string, string>();
    for (let first = 0; first < paths.length; first += BATCH) {
      const batch = JSON.stringify(paths.slice(first, first + BATCH));
      const pairs = `[(path, _digest(path)) for path in ${batch}]`;
      for (const [path, digest] of await this.repl.json<[string, string | null][]>(pairs)) {
        if (digest) found.set(path, digest);
      }
    }
    return found;
  }

  async read(path: string): Promise<Uint8Array | null> {
    if ((await this.repl.json(`_size(${quoted(path)})`)) === null) return null;
    const lines = await this.repl.exec(
      `with open(${quoted(path)}, "rb") as _file:\n` +
        ` while _chunk := _file.read(${CHUNK_BYTES}):\n` +
        `  print(binascii.b2a_base64(_chunk).decode(), end="")`,
    );
    return Uint8Array.from(lines.split("\n").flatMap((line) => [...fromBase64(line)]));
  }

  /** The file is replaced only by a copy that has been read back and found whole. */
  async write(path: string, data: Uint8Array<ArrayBuffer>): Promise<void> {
    const part = quoted(`${path}.part`);
    let code = `_file = _create(${part})\n`;
    try {
      for (let first = 0; first < data.length; first += CHUNK_BYTES) {
        const chunk = toBase64(data.subarray(first, first + CHUNK_BYTES));
        code += `_file.write(binascii.a2b_base64("${chunk}"))\n`;
        if (first + CHUNK_BYTES >= data.length) break;
        await this.repl.exec(code);
        code = "";
      }
      const check = `assert _digest(${part}) == "${await digestOf(data)}"`;
      await this.repl.exec(`${code}_file.close()\n${check}\nos.rename(${part}, ${quoted(path)})`);
    } catch (error) {
      if (!(error instanceof RemoteError)) throw error;
      await this.remove(`${path}.part`);
      throw new Error(`${path} could not be written (${error.message}). Is the board full?`);
    }
  }

  async remove(path: string): Promise<void> {
    await this.repl.exec(`if _size(${quoted(path)}) is not None: os.remove(${quoted(path)})`);
  }

  /** Renames it, and returns the new name. */
  async setAside(path: string): Promise<string> {
    for (let number = 0; ; number++) {
      const free = `${path}.old${number || ""}`;
      if ((await this.digests([free])).size) continue;
      await this.repl.exec(`os.rename(${quoted(path)}, ${quoted(free)})`);
      return free;
    }
  }
}
