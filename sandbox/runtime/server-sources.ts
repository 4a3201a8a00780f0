// The code that a local server is started from, so that an edit to it is noticed.
import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { dirname, extname, resolve, sep } from "node:path";
import type { Config } from "../config/config.js";
import { type Launch, launchOf } from "../mcp/upstream/launch.js";
import { unlessBroken } from "../yaml/problem.js";

/** Only code: a server that writes to a file which it was given must not restart itself by that. */
const CODE = /\.(?:[cm]?[jt]s|[jt]sx|py|rb|php|go|sh)$/;
const SCRIPT_IMPORT = /\b(?:from|import|require)\s*\(?["'](\.\.?\/[^"'\n]+)["']/g;
const PYTHON_IMPORT = /^[ \t]*(?:from|import) +\.?([\w.]+)/gm;
const MAX_FILES = 200;

export function sourcesOfServers({ servers }: Config): string[] {
  return servers.flatMap((server) => unlessBroken(() => [...sourcesOf(launchOf(server).how).keys()]) ?? []);
}

/** It changes when the server's code does. */
export function codeHashOf(how: Launch["how"]): string {
  const texts = JSON.stringify([...sourcesOf(how)]);
  return createHash("sha256").update(texts).digest("hex");
}

/** The texts of the files that its command line names, and of those that they import by a relative path. */
function sourcesOf(how: Launch["how"]): Map<string, string> {
  const texts = new Map<string, string>();
  if ("url" in how) return texts;
  const named = [how.command, ...how.args].filter((word) => !word.startsWith("-")).map((it) => resolve(how.cwd, it));
  const files = new Set(named);
  for (const file of files) {
    if (!CODE.test(file) || file.split(sep).includes("node_modules") || texts.size === MAX_FILES) continue;
    const text = textOf(file);
    texts.set(file, text ?? "");
    for (const imported of importsOf(file, text ?? "")) files.add(imported);
  }
  return texts;
}

function importsOf(file: string, text: string): string[] {
  const isPython = extname(file) === ".py";
  return Array.from(text.matchAll(isPython ? PYTHON_IMPORT : SCRIPT_IMPORT)).flatMap(([, name = ""]) => {
    const path = resolve(dirname(file), isPython ? name.replaceAll(".", "/").replace(/^\/+/, "") : name);
    const endings = isPython ? [".py", "/__init__.py"] : ["", ".js", ".ts", "/index.js", "/index.ts"];
    const candidates = [...endings.map((ending) => resolve(path + ending)), path.replace(/js$/, "ts")];
    return candidates.find(isFile) ?? (isPython ? [] : path);
  });
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** One that cannot be read is for the server to complain of. */
function textOf(file: string): string | undefined {
  try {
    return isFile(file) ? readFileSync(file, "utf8") : undefined;
  } catch {
    return undefined;
  }
}
