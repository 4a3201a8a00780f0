import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = resolve(fileURLToPath(import.meta.url), "../../..");

/** Runs a script of this checkout with Node and returns what it printed. Throws unless it exits 0. */
export function runScript(script: string, ...args: string[]): string {
  return execFileSync(process.execPath, [script, ...args], { cwd: ROOT, encoding: "utf8", stdio: "pipe" });
}
