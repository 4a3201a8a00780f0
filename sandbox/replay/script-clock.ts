import type { Runtime } from "../guard/runtime.js";
import { sha256Hex } from "../intent/canonical.js";

const START = Date.parse("2026-01-15T09:00:00.000Z");

/** Time and ids that follow from the script alone, so that a replay gives the same hashes however long it pauses. */
export class ScriptClock {
  readonly #seed: string;
  #now = START;
  #position = "";
  #drawn = new Map<string, number>();

  constructor(seed: string) {
    this.#seed = seed;
  }

  /** Ids start afresh at each step, so that what one gate allows and another stops shifts no later id. */
  moveTo(position: readonly PropertyKey[], seconds = 1): void {
    this.#position = position.map(String).join(".");
    this.#drawn = new Map();
    this.#now += seconds * 1000;
  }

  runtimeFor(party: string): Runtime {
    return {
      now: () => this.#now,
      newId: () => {
        const count = (this.#drawn.get(party) ?? 0) + 1;
        this.#drawn.set(party, count);
        const hex = sha256Hex([this.#seed, party, this.#position, count].join("\n"));
        return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-4${hex.slice(13, 16)}-8${hex.slice(17, 20)}-${hex.slice(20, 32)}`;
      },
    };
  }
}
