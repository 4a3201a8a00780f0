import { readFileSync } from "node:fs";
import { join } from "node:path";
import { AuditLog } from "../../sandbox/audit/log.js";
import { AuditReader } from "../../sandbox/audit/reader.js";
import { openLifecycle } from "../gate/calls.js";
import { tempFolder } from "../support/temp-folder.js";

export function newLogFile() {
  return join(tempFolder(), "audit.jsonl");
}

/** Runs `use` with a sandbox that writes to the file, and lets go of the file afterwards. */
export async function withLog(file, use, options = {}) {
  const log = await AuditLog.open(file);
  try {
    return await use({ ...openLifecycle({ audit: (record) => log.append(record), ...options }), log });
  } finally {
    log.close();
  }
}

export function linesOf(file) {
  return readFileSync(file, "utf8").split("\n").slice(0, -1);
}

export function entriesOf(file) {
  return linesOf(file).map((line) => JSON.parse(line));
}

export async function readLog(file) {
  const reader = new AuditReader(file);
  const records = [];
  await reader.read((record) => records.push(record));
  return { ...reader.state, records };
}
