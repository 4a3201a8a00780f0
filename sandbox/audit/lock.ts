import { constants, copyFileSync, linkSync, readFileSync, rmSync, writeFileSync } from "node:fs";

/** Two writers would fork the chain. */
export class LogInUseError extends Error {}

/**
 * Makes this process the file's only writer, and returns the way to let go.
 * The lock names its process, so one that was killed is taken over at once and not after a timeout.
 */
export function lockForWriting(file: string): () => void {
  const lock = `${file}.lock`;
  if (!tryToCreate(lock)) {
    const writer = writerOf(file);
    if (writer === undefined) rmSync(lock, { force: true });
    if (writer !== undefined || !tryToCreate(lock)) {
      throw new LogInUseError(
        `Process ${writer ?? writerOf(file)} is writing to ${file}. Give each writer a file of its own. If that process is not Gatehouse, delete ${lock}.`,
      );
    }
  }
  return () => rmSync(lock, { force: true });
}

/** The live process that holds the file's lock, if any does. */
export function writerOf(file: string): number | undefined {
  let pid = 0;
  try {
    pid = Number(readFileSync(`${file}.lock`, "utf8"));
    return Number.isInteger(pid) && pid > 0 && process.kill(pid, 0) ? pid : undefined;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM" && pid > 0 ? pid : undefined;
  }
}

// Linked into place whole, so that nobody can find the lock empty and take it for a stale one.
function tryToCreate(lock: string): boolean {
  const draft = `${lock}.${process.pid}`;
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
