// The firmware, compiled when the site was built. web/firmware.py writes it.

/** SHA-256 digests, by path on the board. */
export type Digests = Record<string, string>;

export interface Firmware {
  /** By processor. "any" has no machine code in it. */
  libraries: Record<string, Digests> & { any: Digests };
  startup: Digests;
  /** In base64, by digest. */
  contents: Record<string, string>;
  manifest: { path: string; version: number };
  /** The robot refuses to start without this file, so it is missing while the others change. */
  keystone: string;
  /** Of the library's files. */
  builtSuffixes: string[];
  factoryBoot: string;
  /** A pattern for what a board prints as it starts, and what to say if that is in mid-run. */
  restart: { sign: string; words: string };
  /** MicroPython that the command line sends too. */
  code: Record<"helpers" | "identity" | "stopMotors" | "beforeProgram" | "runProgram", string> &
    Record<"tieCalibration" | "removeEmptyFolders", string>;
}
