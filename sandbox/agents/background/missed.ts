// Messages and results that a hook could not deliver. The model has read them all the same, so they wait here.
import { existsSync, mkdirSync, readFileSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PROTOCOL_VERSION } from "./link.js";
import type { HookRequest } from "./protocol.js";

export function keepMissed(stateFolder: string, request: HookRequest): void {
  const folder = join(stateFolder, "missed");
  const file = join(folder, `${Date.now()}-${process.pid}`);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(file, JSON.stringify({ version: PROTOCOL_VERSION, ...request }), { mode: 0o600 });
    renameSync(file, `${file}.json`);
  } catch {
    // Where nothing can be written no process can start, so no call is let through either.
  }
}

/** Oldest first. Each is removed once the next is asked for. */
export function* takeMissed(stateFolder: string): Generator<string> {
  const folder = join(stateFolder, "missed");
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".json")) : [];
  for (const name of names.toSorted()) {
    yield readFileSync(join(folder, name), "utf8");
    rmSync(join(folder, name));
  }
}
