// What is kept of a project's conversations, outside the project, and for how long.
import { mkdirSync, writeFileSync } from "node:fs";
import { readFile, readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { DAY_MS } from "../../audit/parts.js";
import { Releases } from "../../audit/releases.js";
import { readUnsettled } from "../../audit/unsettled.js";
import { DEFAULT_KEEP_DAYS, EventStore } from "../../history/event-store.js";
import { sha256Hex } from "../../intent/canonical.js";
import { isUnresolved } from "../../record/outcome.js";
import { stateHome } from "../../util/state-home.js";
import { stateFolderOf } from "../project.js";

/** More would not fit the origin tracker. */
const MAX_EVENT_BYTES = 256 * 1024 * 1024;

/** Leads the name of a log that a gate inside a server writes. Only such a gate holds calls back. */
export const SERVER_LOG = "server-";

const retentionSchema = z.object({ version: z.literal(1), keepDays: z.number().min(1) });

export function eventStoreOf(project: string): EventStore {
  const folder = join(stateFolderOf(project), "events");
  return new EventStore(folder, { maxReadBytes: MAX_EVENT_BYTES, keepsLoneMessages: true });
}

/** It holds an audit log for each conversation, so that each can expire with its chain whole. */
export function logFolderOf(project: string): string {
  return join(stateFolderOf(project), "logs");
}

export function logFileOf(project: string, conversation: string): string {
  return join(logFolderOf(project), `${conversation}.jsonl`);
}

/** The conversations that have a log, with the time of each one's last line. The latest comes first. */
export async function loggedConversations(project: string): Promise<{ id: string; modifiedAt: number }[]> {
  const logs = (await filesIn(logFolderOf(project))).filter(({ name }) => name.endsWith(".jsonl"));
  return logs
    .map(({ name, modifiedAt }) => ({ id: name.slice(0, -".jsonl".length), modifiedAt }))
    .toSorted((a, b) => b.modifiedAt - a.modifiedAt);
}

/**
 * Leaves a note for whichever process deletes this project's conversations, since that may be another project's.
 * `writer` tells the hooks and each gated server apart. The longest time that any of them asks for counts.
 */
export function noteRetention(project: string, writer: string, keepDays = DEFAULT_KEEP_DAYS): void {
  const folder = join(stateFolderOf(project), "retention");
  const note = JSON.stringify({ version: 1, keepDays });
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(join(folder, `${sha256Hex(writer).slice(0, 32)}.json`), note, { mode: 0o600 });
  } catch {
    // Where nothing can be written, the log says so at the first call.
  }
}

/** Of every project, since one that is no longer worked on starts no process of its own. */
export async function dropExpired(now = Date.now()): Promise<void> {
  for (const project of await filesIn(stateHome())) {
    const keepDays = await keepDaysOf(project.path);
    const hasExpired = ({ modifiedAt }: { modifiedAt: number }): boolean => modifiedAt < now - keepDays * DAY_MS;
    await new EventStore(join(project.path, "events")).dropExpired(now, keepDays);
    for (const { path } of (await filesIn(join(project.path, "missed"))).filter(hasExpired))
      await rm(path, { force: true });

    const files = await filesIn(join(project.path, "logs"));
    const kept = new Set<string>();
    for (const log of files.filter(({ name }) => name.endsWith(".jsonl")))
      if (!hasExpired(log) || (log.name.startsWith(SERVER_LOG) && (await isHolding(log.path)))) kept.add(log.name);
    // A log's lock, releases and checkpoint stay for as long as it does.
    for (const { name, path } of files.filter(hasExpired))
      if (!kept.has(name.replace(/(?<=\.jsonl)\..*/, ""))) await rm(path, { force: true });
  }
}

/** A note that cannot be read, as while it is being written, deletes nothing. */
async function keepDaysOf(stateFolder: string): Promise<number> {
  const notes = (await filesIn(join(stateFolder, "retention"))).map(({ path }) =>
    readFile(path, "utf8")
      .then((text) => retentionSchema.parse(JSON.parse(text)).keepDays)
      .catch(() => Infinity),
  );
  return notes.length === 0 ? DEFAULT_KEEP_DAYS : Math.max(...(await Promise.all(notes)));
}

/** Whether it has an unresolved outcome, or may have. */
async function isHolding(log: string): Promise<boolean> {
  try {
    const released = new Releases(log).read();
    const { unsettled } = await readUnsettled(log, { fromCheckpoint: true });
    return unsettled.some((record) => isUnresolved(record) && !released.includes(record.id));
  } catch {
    return true;
  }
}

async function filesIn(folder: string): Promise<{ name: string; path: string; modifiedAt: number }[]> {
  const names = await readdir(folder).catch(() => []);
  const files = names.map(async (name) => {
    const found = await stat(join(folder, name)).catch(() => undefined);
    return found ? [{ name, path: join(folder, name), modifiedAt: found.mtimeMs }] : [];
  });
  return (await Promise.all(files)).flat();
}
