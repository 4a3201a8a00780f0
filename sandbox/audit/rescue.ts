import { appendFileSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import type { CallRecord } from "../record/record.js";
import { auditLine } from "./entry.js";

/** A small log beside one that was lost, for the outcomes of calls that it is too late to stop. */
export class RescueLog {
  readonly file: string;
  #head: string | null = null;

  constructor(lostFile: string) {
    const stamp = new Date().toISOString().replaceAll(/[:.]/g, "-");
    this.file = `${lostFile.replace(/\.jsonl$/, "")}.rescued-${stamp}.jsonl`;
  }

  append(record: CallRecord): void {
    const { pieces, eventHash } = auditLine(record, this.#head);
    mkdirSync(dirname(this.file), { recursive: true });
    appendFileSync(this.file, Buffer.concat(pieces), { mode: 0o600 });
    this.#head = eventHash;
  }
}
