// Other people's MCP programs, as this checkout has installed them.
import { execFile } from "node:child_process";
import { join } from "node:path";
import { ROOT } from "../support/checkout.js";
import { tempFolder } from "../support/temp-folder.js";

const script = (path) => join(ROOT, "node_modules/@modelcontextprotocol", path);

export const CONFORMANCE = script("conformance/dist/index.js");
export const INSPECTOR = script("inspector/clients/launcher/build/index.js");
export const EVERYTHING = script("server-everything/dist/index.js");
export const FILESYSTEM = script("server-filesystem/dist/index.js");

/** Runs one to its end, in a home of its own. */
export function run(program, args, { cwd = tempFolder(), node = process.execPath } = {}) {
  const env = { ...process.env, HOME: cwd, USERPROFILE: cwd, NO_COLOR: "1" };
  return new Promise((resolve) =>
    execFile(node, [program, ...args], { cwd, env, timeout: 150_000 }, (error, stdout, stderr) =>
      resolve({ status: error ? error.code : 0, stdout, stderr }),
    ),
  );
}
