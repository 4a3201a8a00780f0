// Runs the built command as a user or an MCP client would.
import { spawn, spawnSync } from "node:child_process";
import { createInterface } from "node:readline";
import { packageFile } from "../../sandbox/package-files.js";
import { tempFolder } from "./temp-folder.js";

export const GATEHOUSE = packageFile("dist/gatehouse.cjs");
/** An environment in which work without a bound soon ends the process. */
export const CAPPED_HEAP = { NODE_OPTIONS: "--max-old-space-size=256" };

export function gatehouse(args, { cwd = tempFolder(), env = {}, input } = {}) {
  const options = { cwd, env: { ...process.env, ...env }, input, encoding: "utf8", maxBuffer: 2 ** 28 };
  return spawnSync(process.execPath, [GATEHOUSE, ...args], options);
}

/** `gatehouse serve`, spoken to in raw JSON-RPC lines. */
export function serve(args = [], { cwd = tempFolder(), env = {} } = {}) {
  const child = spawn(process.execPath, [GATEHOUSE, "serve", ...args], { cwd, env: { ...process.env, ...env } });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const exited = new Promise((resolve) => child.on("close", resolve));
  let lastId = 0;
  const server = {
    child,
    exited,
    stderr: "",
    send: (message) => child.stdin.write(`${typeof message === "string" ? message : JSON.stringify(message)}\n`),
    next: async () => JSON.parse((await lines.next()).value),
    request(method, params) {
      server.send({ jsonrpc: "2.0", id: ++lastId, method, params });
      return server.next();
    },
    call: (name, toolArgs, _meta) => server.request("tools/call", { name, arguments: toolArgs, _meta }),
    close() {
      child.stdin.end();
      return exited;
    },
  };
  child.stderr.on("data", (chunk) => (server.stderr += chunk));
  return server;
}
