import { randomUUID } from "node:crypto";
import type { CancellationToken } from "vscode";
import type { Suggestion } from "../../sandbox/fixes/suggestion.js";
import type { Logs } from "../logs.js";
import type { Offer } from "../panel/messages.js";
import type { Sandbox } from "../sandbox.js";
import { applyEdit } from "./apply-edit.js";

const MAX_KEPT = 40;

/** The fixes that have been shown. A panel names one by its id, so it can ask for no edit of its own making. */
export class Offers {
  readonly #sandbox: Sandbox;
  readonly #logs: Logs;
  readonly #shown = new Map<string, Suggestion>();

  constructor(sandbox: Sandbox, logs: Logs) {
    this.#sandbox = sandbox;
    this.#logs = logs;
  }

  async forCall(callId: string, cancelled: CancellationToken | null = null): Promise<Offer> {
    const { shown, readOnly } = this.#logs;
    const { id, agent, scenario } = shown.row(callId)?.conversation ?? {};
    // Another gate's log must not make this one open the configurations that it names.
    if (readOnly !== null && (!agent || scenario !== undefined)) throw new Error(readOnly);
    const last = shown.rows().findLast(({ conversation }) => conversation.id === id);
    const toEnd = await shown.recordsUpTo(last?.id ?? callId);
    const records = toEnd.some((record) => record.id === callId) ? toEnd : await shown.recordsUpTo(callId);
    const offer = await this.#sandbox.request("suggestFixes", { records, callId }, cancelled);

    const fixes = offer.fixes.map((fix) => ({ ...fix, id: randomUUID() }));
    if (offer.obstacle === null) for (const fix of fixes) this.#shown.set(fix.id, fix);
    for (const oldest of [...this.#shown.keys()].slice(0, -MAX_KEPT)) this.#shown.delete(oldest);
    return { ...offer, fixes };
  }

  async apply(fixId: string): Promise<void> {
    const fix = this.#shown.get(fixId);
    if (!fix) throw new Error("This fix is no longer on offer, so nothing was applied.");
    await applyEdit(fix, this.#sandbox);
  }
}
