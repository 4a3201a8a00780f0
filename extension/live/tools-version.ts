import { createHash } from "node:crypto";
import type { ToolSummary } from "../../sandbox/editor/protocol.js";

/**
 * The version by which the editor knows that the tools it remembers are out of date. A new one makes it drop its
 * connection, and with that the conversation. So it waits until there is none: a connected client is told by the gate.
 */
export class ToolsVersion {
  #current: string;
  #latest: string;
  #isInUse = false;
  readonly #onChange: (version: string) => void;

  constructor(kept: string, onChange: (version: string) => void) {
    this.#current = this.#latest = kept;
    this.#onChange = onChange;
  }

  get current(): string {
    return this.#current;
  }

  listed(tools: readonly Pick<ToolSummary, "name" | "description" | "inputSchema">[]): void {
    const offered = tools.map(({ name, description, inputSchema }) => [name, description, inputSchema]);
    this.#latest = createHash("sha256").update(JSON.stringify(offered)).digest("hex").slice(0, 12);
    this.inUse(this.#isInUse);
  }

  inUse(isInUse: boolean): void {
    this.#isInUse = isInUse;
    if (!isInUse && this.#current !== this.#latest) this.#onChange((this.#current = this.#latest));
  }
}
