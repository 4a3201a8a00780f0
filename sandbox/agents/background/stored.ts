// What is kept of a project's conversations, outside the project, and for how long.
import { readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { EventStore, RETENTION_MS } from "../../history/event-store.js";
import { stateHome } from "../../util/state-home.js";
import { stateFolderOf } from "../project.js";

/** More would not fit the origin tracker. */
const MAX_EVENT_BYTES = 256 * 1024 * 1024;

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

/** Of every project, since one that is no longer worked on starts no process of its own. */
export async function dropExpired(now = Date.now()): Promise<void> {
  for (const project of await filesIn(stateHome())) {
    await new EventStore(join(project.path, "events")).dropExpired(now);
    for (const folder of ["logs", "missed"])
      for (const { path, modifiedAt } of await filesIn(join(project.path, folder)))
        if (modifiedAt < now - RETENTION_MS) await rm(path, { force: true });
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
