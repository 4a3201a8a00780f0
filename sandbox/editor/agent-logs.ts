// The audit logs that a project's background process writes, one for each conversation, and those of the gates inside
// its own servers, one for each process. They are only read here.
import { stat } from "node:fs/promises";
import { logFileOf, loggedConversations } from "../agents/background/stored.js";
import { writerStart } from "../audit/lock.js";
import { AuditReader, abandoned } from "../audit/reader.js";
import type { CallRecord } from "../record/record.js";
import type { ReadExtent } from "./history-entry.js";

/** Older conversations are opened one at a time, so that a start does not read a month of them. */
const RECENT_MS = 24 * 3600 * 1000;
const MAX_RECENT = 10;

export type OnAgentRecord = (record: CallRecord, extent: ReadExtent, file: string) => void;

export class AgentLogs {
  readonly #project: string;
  readonly #onRecord: OnAgentRecord;
  readonly #followed = new Map<string, { reader: AuditReader; modifiedAt: number; size: number }>();
  /** Each is left out for as long as its log has this time. */
  readonly #setAside: Map<string, number>;
  /** The calls that a server's gate has not finished, by their log. */
  readonly #underWay = new Map<string, Map<string, [CallRecord, ReadExtent]>>();
  #looked: Promise<unknown> = Promise.resolve();

  constructor(project: string, onRecord: OnAgentRecord, setAside: [id: string, modifiedAt: number][] = []) {
    this.#project = project;
    this.#onRecord = onRecord;
    this.#setAside = new Map(setAside);
  }

  /** Takes in the lines that are new since the last look, from the oldest conversation on. */
  look(): Promise<void> {
    return this.#inTurn(() => this.#look());
  }

  /** Forgets all but the `kept` conversations. One that goes on comes back whole. Gives what a later run should leave out. */
  setAside(kept: ReadonlySet<string>): Promise<[id: string, modifiedAt: number][]> {
    return this.#inTurn(async () => {
      for (const [id, { modifiedAt }] of this.#followed) {
        if (kept.has(id)) continue;
        this.#setAside.set(id, modifiedAt);
        this.#followed.delete(id);
      }
      return [...this.#setAside].filter(([, modifiedAt]) => modifiedAt > Date.now() - RECENT_MS);
    });
  }

  #inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
    const done = this.#looked.then(work);
    this.#looked = done.catch(() => {});
    return done;
  }

  async #look(): Promise<void> {
    const recent = (await loggedConversations(this.#project))
      .slice(0, MAX_RECENT)
      .filter(({ id, modifiedAt }) => modifiedAt > Date.now() - RECENT_MS && this.#setAside.get(id) !== modifiedAt);
    // A log that cannot be read now is tried at the next look, and keeps no other from being read.
    for (const { id } of recent.toReversed()) await this.#catchUp(id).catch(() => {});
  }

  async #catchUp(id: string): Promise<void> {
    const file = logFileOf(this.#project, id);
    const underWay = this.#underWay.get(id) ?? new Map<string, [CallRecord, ReadExtent]>();
    // Asked first, so that a writer's last lines are read before its calls are given up.
    const isWriterGone = underWay.size > 0 && (await writerStart(file)) === undefined;
    await this.#read(id, file, (record, extent) => {
      if (record.pending && record.conversation.server !== undefined) underWay.set(record.id, [record, extent]);
      else underWay.delete(record.id);
      this.#onRecord(record, extent, file);
    });
    if (isWriterGone) for (const [record, extent] of underWay.values()) this.#onRecord(abandoned(record), extent, file);
    if (isWriterGone || underWay.size === 0) this.#underWay.delete(id);
    else this.#underWay.set(id, underWay);
  }

  async #read(id: string, file: string, onRecord: (record: CallRecord, extent: ReadExtent) => void): Promise<void> {
    const { size, mtimeMs: modifiedAt } = await stat(file);
    const known = this.#followed.get(id);
    if (known?.size === size && known.modifiedAt === modifiedAt) return;
    // A log that has changed and not grown was edited.
    const reader = known && known.size < size ? known.reader : new AuditReader(file);
    await reader.read((record, extent) =>
      onRecord(record, reader.state.firstBad ? { ...extent, unverified: true } : extent),
    );
    this.#followed.set(id, { reader, modifiedAt, size });
  }
}
