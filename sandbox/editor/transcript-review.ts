// One transcript, judged into a log of its own that lasts only while the panel shows it.
import { randomUUID } from "node:crypto";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { AGENT_TITLES } from "../agents/names.js";
import { review } from "../agents/review.js";
import { type Transcript, openTranscript } from "../agents/transcripts/open.js";
import { AuditLog } from "../audit/log.js";
import type { Config } from "../config/config.js";
import { EventStore } from "../history/event-store.js";
import { messageOf } from "../util/text.js";
import type { Feed } from "./feed.js";
import type { Result, ReviewState } from "./protocol.js";

const REPORT_MS = 250;
const LEFT_BEHIND_MS = 7 * 24 * 3600 * 1000;

export class TranscriptReview {
  readonly store: EventStore;
  readonly #folder: string;
  readonly #feed: Feed;
  readonly #transcripts: Transcript[];
  readonly #counts = { allowed: 0, asked: 0, blocked: 0 };
  #isClosed = false;
  #running: Promise<unknown> = Promise.resolve();

  /** Its subagents' transcripts are judged after it. */
  constructor(transcript: Transcript, storage: string, feed: Feed) {
    mkdirSync(reviewsIn(storage), { recursive: true });
    this.#folder = mkdtempSync(join(reviewsIn(storage), "review-"));
    this.store = new EventStore(this.#folder);
    this.#feed = feed;
    this.#transcripts = [transcript];
  }

  /** If it is cancelled, what has been judged stays. */
  run(own: Config | undefined, cancelled: AbortSignal): Promise<Result<"review">> {
    const running = this.#run(own, () => cancelled.aborted || this.#isClosed);
    this.#running = running.catch(() => {});
    return running;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#feed.close();
    await this.#running;
    rmSync(this.#folder, { recursive: true, force: true });
  }

  async #run(own: Config | undefined, isStopped: () => boolean): Promise<Result<"review">> {
    const log = await AuditLog.open(join(this.#folder, "review.jsonl"));
    this.#feed.restart(log.file);
    this.#report("running");
    const timer = setInterval(() => this.#report("running"), REPORT_MS);
    let firstNotAllowed: string | undefined;
    let last: string | undefined;
    try {
      for await (const record of this.#records(own)) {
        this.#feed.add(record, log.append(record));
        const { id, verdict } = record;
        this.#counts[verdict === "ALLOW" ? "allowed" : verdict === "ESCALATE" ? "asked" : "blocked"]++;
        if (verdict !== "ALLOW") firstNotAllowed ??= id;
        last = id;
        if (isStopped()) break;
      }
      this.#report(isStopped() ? "stopped" : "done");
    } catch (error) {
      this.#report("stopped", messageOf(error));
    } finally {
      clearInterval(timer);
      log.close();
    }
    return { callToShow: firstNotAllowed ?? last ?? null };
  }

  async *#records(own: Config | undefined) {
    const judge = (transcript: Transcript) => {
      const conversationId = randomUUID();
      const eventsTo = this.store.begin(conversationId, () => own?.secrets);
      return review(transcript, own, { conversationId, eventsTo });
    };
    const main = this.#transcripts[0]!;
    yield* judge(main);
    for (const file of main.subagents) {
      const subagent = await openTranscript(file);
      this.#transcripts.push(subagent);
      yield* judge(subagent);
    }
  }

  #report(state: ReviewState["state"], problem: string | null = null): void {
    const { file, format } = this.#transcripts[0]!;
    const unknown = new Map<string, number>();
    for (const [name, count] of this.#transcripts.flatMap((transcript) => [...transcript.unknown]))
      unknown.set(name, (unknown.get(name) ?? 0) + count);
    const about = { transcript: file, agent: AGENT_TITLES[format], state, ...this.#counts, unknown: [...unknown] };
    this.#feed.report({ chain: null, problem, review: about });
  }
}

/** Those of a sandbox that was killed. A recent one may be another window's. */
export async function dropLeftReviews(storage: string): Promise<void> {
  for (const name of await readdir(reviewsIn(storage)).catch(() => [])) {
    const folder = join(reviewsIn(storage), name);
    if ((await stat(folder)).mtimeMs < Date.now() - LEFT_BEHIND_MS) await rm(folder, { recursive: true, force: true });
  }
}

function reviewsIn(storage: string): string {
  return join(storage, "reviews");
}
