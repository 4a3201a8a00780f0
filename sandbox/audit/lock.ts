import { randomUUID } from "node:crypto";
import { constants, copyFileSync, linkSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { stat } from "node:fs/promises";
import { realFileOf } from "./parts.js";

/** Two writers would fork the chain. */
export class LogInUseError extends Error {}

/**
 * The locks that this process holds, each with its way to let go. Our id in a lock proves nothing, since in a container
 * every start has the same one. The map is global because a program may load two copies of this library.
 */
const held = ((globalThis as Record<symbol, Map<string, () => void> | undefined>)[Symbol.for("gatehouse.locks")] ??=
  new Map());

/**
 * Makes this process the file's only writer, and returns the way to let go.
 * The lock names its process, so one that was killed is taken over at once and not after a timeout.
 */
export function lockForWriting(file: string): () => void {
  const lock = `${file}.lock`;
  const unlock = take(lock);
  if (unlock) return unlock;
  const writer = writerOf(file);
  throw new LogInUseError(
    `${writer ? `Process ${writer}` : "Another process"} is writing to ${file}. Give each writer a file of its own. If that process is not Gatehouse, delete ${lock}.`,
  );
}

/** The live process that holds the file's lock, if any does. */
export function writerOf(file: string): number | undefined {
  const lock = `${file}.lock`;
  const holder = holderOf(lock);
  return holder !== undefined && stillHolds(holder, lock) ? holder : undefined;
}

function take(lock: string): (() => void) | undefined {
  if (!tryToCreate(lock)) {
    removeIfStale(lock);
    if (!tryToCreate(lock)) return undefined;
  }
  const unlock = (): void => {
    // Someone may have deleted our lock, and then the one that is there now is another writer's.
    if (held.get(lock) !== unlock) return;
    held.delete(lock);
    if (holderOf(lock) === process.pid) rmSync(lock, { force: true });
  };
  held.set(lock, unlock);
  return unlock;
}

/** Under a lock of its own: of two processes that found it stale, the slower would remove what the quicker had made. */
function removeIfStale(lock: string): void {
  const unlock = isStale(lock) ? take(`${lock}.lock`) : undefined;
  if (!unlock) return;
  try {
    if (isStale(lock)) rmSync(lock, { force: true });
  } finally {
    unlock();
  }
}

function isStale(lock: string): boolean {
  const holder = holderOf(lock);
  // Read again, since the holder may have let go in good order just before it ended.
  return holder !== undefined && !stillHolds(holder, lock) && holderOf(lock) === holder;
}

/** Undefined if there is no lock to read, and 0 if it names no process. */
function holderOf(lock: string): number | undefined {
  try {
    const pid = Number(readFileSync(lock, "utf8"));
    return Number.isInteger(pid) && pid > 0 ? pid : 0;
  } catch {
    return undefined;
  }
}

function stillHolds(pid: number, lock: string): boolean {
  if (pid === process.pid) return held.has(lock);
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

// Linked into place whole, so that nobody can find the lock empty and take it for a stale one.
function tryToCreate(lock: string): boolean {
  const draft = `${lock}.${randomUUID()}`;
  writeFileSync(draft, String(process.pid));
  try {
    linkOrCopy(draft, lock);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  } finally {
    rmSync(draft);
  }
}

/** exFAT drives and some network shares have no hard links. */
function linkOrCopy(from: string, to: string): void {
  try {
    linkSync(from, to);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") throw error;
    copyFileSync(from, to, constants.COPYFILE_EXCL);
  }
}

/** When the file's living writer took its lock, if it has one. */
export async function writerStart(path: string): Promise<number | undefined> {
  const file = realFileOf(path);
  if (writerOf(file) === undefined) return undefined;
  const lock = await stat(`${file}.lock`).catch(() => undefined);
  return lock && Math.floor(lock.mtimeMs);
}
