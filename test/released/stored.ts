// The files that the release left behind, and ways to use them without changing them.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, cpSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { ROOT } from "../support/checkout.js";
import { type Files, tempFolder } from "../support/temp-folder.js";

export const FIXTURES = join(ROOT, "test/released/fixtures");

export const readJson = (...path: string[]) => JSON.parse(readFileSync(join(...path), "utf8"));

export const readJsonLines = (...path: string[]) =>
  readFileSync(join(...path), "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

/** A copy of a stored project, with the server that its configuration starts. */
export function copyOf(project: string): string {
  const folder = tempFolder();
  cpSync(join(FIXTURES, project), folder, { recursive: true });
  copyFileSync(join(ROOT, "test/mcp/fixtures/server.mjs"), join(folder, "server.mjs"));
  return folder;
}

/** The HTTP server of the project `every-key`. */
export async function startDepot(cwd: string) {
  const child = spawn(process.execPath, ["server.mjs", "depot", "--http"], { cwd, env: { ...process.env, PORT: "0" } });
  const [port] = await once(createInterface({ input: child.stdout }), "line");
  return { env: { DEPOT_PORT: port }, stop: () => child.stdin.end() };
}

/** What the gate decided in each scenario of a `replay --json`. */
export function verdictsOf(output: string) {
  return Object.fromEntries(
    JSON.parse(output).scenarios.map(({ name, passed, calls, effects }) => [
      name,
      { passed, calls: calls.map(decisionOf), effects: effects.map(({ tool }) => tool) },
    ]),
  );
}

function decisionOf({ tool, verdict, executed, reasons, originTags, intent, intentHash }) {
  const decision = { tool, verdict, executed, reasons: reasons.map(({ code }) => code), originTags };
  // An intent with a boundary names the version of Gatehouse, so its hash changes with each release.
  const text = JSON.stringify(intent, (key, value) => (key === "agentsafe_version" ? undefined : value));
  return text === JSON.stringify(intent) ? { ...decision, intentHash } : { ...decision, intent: JSON.parse(text) };
}

/** Compiles the files in a project that depends on the package, so that only its declarations can answer for it. */
export function compile(files: Files, root = ROOT) {
  const compilerOptions = {
    target: "es2023",
    module: "nodenext",
    types: ["node"],
    strict: true,
    skipLibCheck: true,
    noErrorTruncation: true,
  };
  const folder = tempFolder({
    ...files,
    "package.json": JSON.stringify({ type: "module" }),
    "tsconfig.json": JSON.stringify({ compilerOptions, files: Object.keys(files) }),
  });
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(root, join(folder, "node_modules/mcp-gatehouse"), "junction");
  for (const name of ["zod", "@types"])
    symlinkSync(join(root, "node_modules", name), join(folder, "node_modules", name), "junction");
  const tsc = [join(ROOT, "node_modules/typescript/bin/tsc"), "--pretty", "false"];
  const { status, stdout, stderr } = spawnSync(process.execPath, tsc, { cwd: folder, encoding: "utf8" });
  return { folder, status, errors: stdout + stderr };
}
