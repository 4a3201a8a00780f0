import * as vscode from "vscode";
import { abandoned, readRecordAt } from "../sandbox/audit/reader.js";
import type { HistoryEntry } from "../sandbox/cli/editor/protocol.js";
import type { CallRecord } from "../sandbox/gate/record.js";
import { type CallRow, rowOf } from "../sandbox/gate/row.js";
import type { Sandbox } from "./sandbox.js";

/** The calls that the panel lists. Only their rows are in memory: a record is read from the log when it is wanted. */
export class History {
  readonly #entries = new Map<string, HistoryEntry>();
  readonly #changed = new vscode.EventEmitter<CallRow[] | "reset">();
  readonly onChange = this.#changed.event;
  #file: string | null = null;

  constructor(sandbox: Sandbox) {
    sandbox.on("log", ({ file }) => {
      this.#file = file;
      this.#entries.clear();
      this.#changed.fire("reset");
    });
    sandbox.on("calls", (entries) => this.#add(entries));
    sandbox.onStatus(({ state }) => (state === "crashed" || state === "stopped") && this.#abandonPending());
  }

  rows(): CallRow[] {
    return Array.from(this.#entries.values(), ({ row }) => row);
  }

  async record(id: string): Promise<CallRecord | undefined> {
    const kept = this.#entries.get(id)?.kept;
    if (!kept || !("offset" in kept)) return kept;
    const record = this.#file === null ? undefined : await readRecordAt(this.#file, kept).catch(() => undefined);
    // The file may have been changed since the row was read.
    return record?.id === id ? record : undefined;
  }

  #add(entries: HistoryEntry[]): void {
    for (const entry of entries) this.#entries.set(entry.row.id, entry);
    this.#changed.fire(entries.map(({ row }) => row));
  }

  async #abandonPending(): Promise<void> {
    for (const { id } of this.rows().filter((row) => row.pending)) {
      const record = await this.record(id);
      if (record?.pending) this.#add([{ row: rowOf(abandoned(record)), kept: abandoned(record) }]);
    }
  }
}
