// Starts Python under Deno, in the sandbox's folder. The first argument is "grid", where programs
// have no files at all, or "robot", where the simulator's code is there to import. With a second,
// "prepare", it only saves Python's memory, which makes each later start ten times quicker.

import { loadPyodide } from "./pyodide.mjs";

const [mode, preparing] = Deno.args;
const home = import.meta.dirname;
const snapshot = `${home}/memory.bin`;
const COMPILE = `
import compileall, py_compile
compileall.compile_dir("/mazebot", quiet=2, invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH)
`;
const PREPARE = `
import sys
sys.path.insert(0, "/mazebot")
sys.dont_write_bytecode = True
import mazebot_tools.classroom.sandbox.guest
`;
const SERVE = `
import sys
sys.path_importer_cache.clear()
sys.modules["mazebot_tools.classroom.sandbox.guest"].serve
`;

// Both ends write only ASCII, and a line is sent only when it is awaited.
const received = new Uint8Array(65536);
function exchange(line) {
  let unsent = new TextEncoder().encode(`${line}\n`);
  while (unsent.length) unsent = unsent.subarray(Deno.stdout.writeSync(unsent));
  let answer = "";
  while (!answer.endsWith("\n")) {
    const size = Deno.stdin.readSync(received) ?? Deno.exit();
    answer += new TextDecoder().decode(received.subarray(0, size));
  }
  return answer;
}

const pyodide = await loadPyodide({
  indexURL: `${home}/`,
  jsglobals: {},
  stdin: () => null,
  stdout: () => undefined,
  ...(preparing ? { _makeSnapshot: true } : { _loadSnapshot: Deno.readFileSync(snapshot) }),
});
if (preparing || mode === "robot") pyodide.mountNodeFS("/mazebot", `${home}/python`);
if (preparing) {
  if (mode === "robot") pyodide.runPython(COMPILE);
  pyodide.runPython(PREPARE);
  Deno.writeFileSync(snapshot, pyodide.makeMemorySnapshot());
} else {
  if (mode === "grid") Deno.permissions.revokeSync({ name: "read" });
  pyodide.runPython(SERVE)(exchange);
}
