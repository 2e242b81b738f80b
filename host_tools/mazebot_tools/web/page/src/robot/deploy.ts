// Copies what a board lacks, as `mazebot deploy --keep` does, and keeps the same manifest.

import { fromBase64, toBytes, toText } from "../bytes";
import type { Requests } from "../python/messages";
import { isRecord } from "../work/work";
import { type BoardFiles, digestOf } from "./files";
import type { Digests, Firmware } from "./firmware";

export interface Progress {
  share(done: number): void;
  note(words: string): void;
}

/** Returns how many files it copied. */
export async function deploy(
  files: BoardFiles,
  firmware: Firmware,
  settings: Requests["settings"]["gives"],
  progress: Progress,
): Promise<number> {
  const contents = new Map(Object.entries(firmware.contents));
  const wanted: Digests = {};
  for (const [path, data] of Object.entries(settings.files)) {
    wanted[path] = await digestOf(fromBase64(data));
    contents.set(wanted[path], data);
  }
  const library = firmware.libraries[settings.architecture ?? "any"] ?? firmware.libraries.any;
  // The start-up files go last, so that a new board never starts half of the firmware.
  Object.assign(wanted, library, firmware.startup);

  const ours = await readManifest(files, firmware);
  const sources = Object.keys(library)
    .filter((path) => path.endsWith(".mpy"))
    .map((path) => path.replace(/mpy$/, "py"));
  const present = await files.digests([...Object.keys(wanted), ...sources]);
  for (const path of Object.keys(firmware.startup)) {
    const familiar = [undefined, ours[path], wanted[path]].includes(present.get(path));
    if (familiar || isBlank(toText((await files.read(path)) ?? toBytes("")), firmware)) continue;
    progress.note(`The board has its own ${path.slice(1)}, which was kept.`);
    delete wanted[path];
  }

  await files.run(firmware.code.tieCalibration);
  if (Object.entries(library).some(([path, digest]) => present.get(path) !== digest)) {
    await files.remove(firmware.keystone);
    present.delete(firmware.keystone);
  }
  for (const path of Object.keys(ours)) {
    if (path in wanted || !firmware.builtSuffixes.some((end) => path.endsWith(end))) continue;
    await files.remove(path);
    delete ours[path];
  }
  await files.run(firmware.code.removeEmptyFolders);
  const lacking = Object.entries(wanted).filter(([path, digest]) => present.get(path) !== digest);
  for (const [index, [path, digest]] of lacking.entries()) {
    await files.write(path, fromBase64(contents.get(digest) ?? ""));
    progress.share((index + 1) / lacking.length);
  }
  // MicroPython prefers a .py to the .mpy beside it.
  for (const path of sources.filter((path) => present.has(path))) {
    progress.note(`Renamed ${path} to ${await files.setAside(path)}.`);
  }
  if (Object.keys(wanted).some((path) => ours[path] !== wanted[path])) {
    const manifest = { version: firmware.manifest.version, files: { ...ours, ...wanted } };
    await files.write(firmware.manifest.path, toBytes(JSON.stringify(manifest)));
  }
  for (const name of await files.names("/")) {
    if (/^(mazebot(\.m?py)?|bugbot\.m?py)$/.test(name)) {
      progress.note(`Warning: /${name} on the board hides the firmware. Rename it.`);
    }
  }
  return lacking.length;
}

/** Empty, or the file of comments that a new ESP32 comes with. */
function isBlank(text: string, { factoryBoot }: Firmware): boolean {
  return !text.trim() || (text.startsWith(factoryBoot) && !/^[^#\r\n]*[^#\s]/m.test(text));
}

/** What earlier deploys wrote. Nothing else on the board is ours to remove or to overwrite. */
async function readManifest(files: BoardFiles, { manifest }: Firmware): Promise<Digests> {
  const stored = await files.read(manifest.path);
  try {
    const read: unknown = stored && JSON.parse(toText(stored));
    const usable = isRecord(read) && read.version === manifest.version && isRecord(read.files);
    return usable ? (read.files as Digests) : {};
  } catch {
    return {};
  }
}
