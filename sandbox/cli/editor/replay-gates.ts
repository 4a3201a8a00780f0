import type { Gate } from "../../gate/gate.js";

export const KEPT_REPLAYS = 20;

/** The gates of the replays that are playing and of the latest that have ended, by conversation id. */
export class ReplayGates {
  readonly #gates = new Map<string, Gate>();
  readonly #ended: string[] = [];

  get(conversationId: string): Gate | undefined {
    return this.#gates.get(conversationId);
  }

  began(conversationId: string, gate: Gate): void {
    this.#gates.set(conversationId, gate);
  }

  ended(conversationId: string): void {
    if (!this.#gates.has(conversationId)) return;
    this.#ended.push(conversationId);
    for (const oldest of this.#ended.splice(0, this.#ended.length - KEPT_REPLAYS)) this.#gates.delete(oldest);
  }
}
