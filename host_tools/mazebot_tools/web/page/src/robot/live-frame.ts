// Runs inside the replay page, to keep it up with a run that is still going on.

// The replay's own, in replay/web/player.js.
declare function update(latest: unknown): void;
declare function seek(time: number): void;

seek(Infinity);
addEventListener("message", ({ source, data }) => source === parent && update(data));

export {};
