// What survives a reload. Some school browsers forbid storage, and the page must work there too.

import { VERSION } from "./work";

const PREFIX = `mazebot/${VERSION}/`;
const unstored = new Map<string, unknown>();

export function recall(key: string): unknown {
  if (unstored.has(key)) return unstored.get(key);
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key) ?? "null");
  } catch {
    return null;
  }
}

/** `changed` hears the key of whatever another tab stores. */
export function onChangeElsewhere(changed: (key: string) => void): void {
  addEventListener(
    "storage",
    ({ key }) => key?.startsWith(PREFIX) && changed(key.slice(PREFIX.length)),
  );
}

/** False if it will last only until the page is closed. */
export function remember(key: string, value: unknown): boolean {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
    unstored.delete(key);
    return true;
  } catch {
    unstored.set(key, value);
    return false;
  }
}
