import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { writerStart } from "../audit/lock.js";
import { abandoned } from "../audit/reader.js";
import { WholeLogReader } from "../audit/whole-log.js";
import type { CallRecord } from "../record/record.js";
import type { Feed } from "./feed.js";
import { whyUnreadable } from "./unreadable.js";

const POLL_MS = 300;
/** A long log is looked at less often, so that following it leaves the gate most of the processor. */
const REST_PER_WORK = 4;

/** Somebody else's audit log: read, verified, and followed as it changes. It is never written to. */
export class FollowedLog {
  readonly #file: string;
  readonly #feed: Feed;
  readonly #pending = new Map<string, { record: CallRecord; unverified: boolean }>();
  #reader: WholeLogReader | undefined;
  #seen = { stamp: "", size: 0, digest: "", inode: 0 };
  #closed = false;

  constructor(file: string, feed: Feed) {
    this.#file = file;
    this.#feed = feed;
  }

  /** Polls, since file events miss network drives and a writer's death. Resolves once it is closed. */
  async follow(): Promise<void> {
    while (!this.#closed) {
      const began = performance.now();
      await this.look();
      await sleep(Math.max(POLL_MS, (performance.now() - began) * REST_PER_WORK), undefined, { ref: false });
    }
  }

  /** Takes in whatever has changed. A file that cannot be read is reported, and tried again at the next look. */
  async look(): Promise<void> {
    try {
      // Asked first, so that a writer's last lines are read before its calls are given up.
      const lookedAt = Date.now();
      const writerSince = await writerStart(this.#file);
      const { state } = await this.#catchUp();
      for (const { record, unverified } of this.#pending.values()) {
        // A replay's times are scripted, and say nothing about which writer had it.
        const madeAt = record.conversation.kind === "live" ? Date.parse(record.at) : undefined;
        const writerIsGone =
          writerSince === undefined ? !(madeAt && madeAt >= lookedAt) : madeAt !== undefined && madeAt < writerSince;
        if (!writerIsGone) continue;
        this.#pending.delete(record.id);
        this.#feed.add(abandoned(record), undefined, unverified);
      }
      this.#feed.report({ chain: state, problem: null });
    } catch (error) {
      this.#reader = undefined;
      this.#feed.report({ chain: null, problem: whyUnreadable(error) });
    }
  }

  close(): void {
    this.#closed = true;
    this.#feed.close();
  }

  async #catchUp(): Promise<WholeLogReader> {
    const stats = await stat(this.#file);
    if (!stats.isFile()) throw new Error("It is not an ordinary file.");
    const { size } = stats;
    const stamp = [stats.ino, size, stats.mtimeMs, stats.ctimeMs].join();
    if (this.#reader && stamp === this.#seen.stamp) return this.#reader;

    // A file can grow and be edited between two looks, so its size alone does not show that it was only added to.
    const [before, digest = ""] = await digestsUpTo(this.#file, [Math.min(this.#seen.size, size), size]);
    // After a rotation it is another file, and all are read again.
    if (!this.#reader || before !== this.#seen.digest || stats.ino !== this.#seen.inode) {
      this.#reader = new WholeLogReader(this.#file);
      this.#pending.clear();
      this.#feed.restart(this.#file);
    }
    this.#seen = { stamp, size, digest, inode: stats.ino };
    const reader = this.#reader;
    await reader.read((record, extent) => {
      const unverified = reader.state.firstBad !== null;
      if (record.pending) this.#pending.set(record.id, { record, unverified });
      else this.#pending.delete(record.id);
      this.#feed.add(record, extent, unverified);
    });
    return reader;
  }
}

/** The digest of the file's first bytes, for each of these rising lengths, in one pass. */
async function digestsUpTo(file: string, lengths: number[]): Promise<string[]> {
  const hash = createHash("sha256");
  const digests: string[] = [];
  let start = 0;
  for (const length of lengths) {
    if (length > start)
      for await (const chunk of createReadStream(file, { start, end: length - 1 }) as AsyncIterable<Buffer>)
        hash.update(chunk);
    digests.push(hash.copy().digest("hex"));
    start = length;
  }
  return digests;
}
