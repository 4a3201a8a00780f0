// Tells which call an event is about. Two agents give their calls no id, and one call may arrive by two hook files.
import type { CallRecord } from "../../record/record.js";
import { isJsonObject } from "../../util/json.js";

const MAX_CALLS = 200;
/** An agent runs the hooks of one event together, or one right after the other. */
const SAME_EVENT_MS = 60_000;
/** A shorter prompt could stand in a person's message by chance. */
const MIN_WRAPPED_PROMPT = 40;

export interface Arrived {
  /** The agent's own. */
  id: string | undefined;
  digest: string | null;
  /** The agent whose file holds the hook. */
  by: string;
}

export interface RecentCall {
  record: CallRecord;
  askedBy: Set<string>;
  answeredBy: Set<string>;
}

export class RecentCalls {
  readonly #calls = new Map<string, RecentCall>();

  /** Takes a call's first record, or a later one. Its result is not kept. */
  note(record: CallRecord): RecentCall {
    const call = this.#calls.get(record.id) ?? { record, askedBy: new Set(), answeredBy: new Set() };
    call.record = record.executed ? { ...record, wire: { ...record.wire, answer: null } } : record;
    this.#calls.set(record.id, call);
    const [oldest] = this.#calls.size > MAX_CALLS ? this.#calls.keys() : [];
    if (oldest !== undefined) this.#calls.delete(oldest);
    return call;
  }

  get pending(): CallRecord[] {
    return this.#all.flatMap(({ record }) => (record.pending ? record : []));
  }

  /** The call that has been decided already, if this is its arrival by another hook. */
  decided({ id, digest, by }: Arrived, auditOnly: boolean, now: number): RecentCall | undefined {
    return this.#all.findLast(({ record, askedBy }) => {
      const isNew = record.executed !== true && now - Date.parse(record.at) < SAME_EVENT_MS;
      // After a person's yes, the same call is its retry.
      const wasApproved = record.executed === false && /granted|used/.test(record.approval?.state ?? "");
      const isSame = id === undefined ? askedBy.size > 0 && !askedBy.has(by) : record.wire.id === id;
      return isSame && isNew && !wasApproved && record.argumentsDigest === digest && record.enforced !== auditOnly;
    });
  }

  /** The call that a result belongs to. If that has been executed, the result has come by another hook before. */
  answered({ id, digest, by }: Arrived): RecentCall | undefined {
    const alike = this.#all.filter(({ record }) =>
      id === undefined ? record.argumentsDigest === digest : record.wire.id === id,
    );
    const latest = alike.findLast(({ record }) => record.executed);
    if (id === undefined && latest?.askedBy.has(by) && !latest.answeredBy.has(by)) return latest;
    return alike.find(({ record }) => record.executed === null) ?? (latest?.answeredBy.has(by) ? undefined : latest);
  }

  /** Whether the model wrote this, for a subagent or for later. It may come back as if a person had typed it. */
  wrotePrompt(message: string): boolean {
    return this.#all.some(({ record: { arguments: args } }) => {
      const prompt = isJsonObject(args) ? (args["prompt"] ?? args["message"]) : undefined;
      const text = typeof prompt === "string" ? prompt.trim() : "";
      return text.length >= MIN_WRAPPED_PROMPT ? message.includes(text) : text !== "" && message.trim() === text;
    });
  }

  get #all(): RecentCall[] {
    return [...this.#calls.values()];
  }
}
