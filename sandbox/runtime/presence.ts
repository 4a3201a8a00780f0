import { Connection, type ConnectionOptions } from "../mcp/server/connection.js";
import type { Send } from "../mcp/server/transport.js";

/** A client with no stream open cannot be seen to leave, so after this long with no request it is taken to have left. */
export const QUIET_MS = 15 * 60 * 1000;

/** Whether a client over HTTP seems to be there. Few say goodbye. It is for showing only: its conversation goes on. */
export class Presence {
  readonly #onChange: () => void;
  #isListening = false;
  #recent: NodeJS.Timeout | undefined;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  get isThere(): boolean {
    return this.#isListening || this.#recent !== undefined;
  }

  heard(): void {
    const quiet = (): void => this.#set(this.#isListening, undefined);
    this.#set(this.#isListening, setTimeout(quiet, QUIET_MS).unref());
  }

  /** A client that drops its stream has left, unless it is heard from again. */
  setListening(isListening: boolean): void {
    if (isListening !== this.#isListening) this.#set(isListening, undefined);
  }

  #set(isListening: boolean, recent: NodeJS.Timeout | undefined): void {
    const wasThere = this.isThere;
    clearTimeout(this.#recent);
    this.#isListening = isListening;
    this.#recent = recent;
    if (this.isThere !== wasThere) this.#onChange();
  }
}

/** A connection that tells a presence when its stream opens and closes. */
export class ObservedConnection extends Connection {
  readonly #presence: Presence | undefined;

  constructor(options: ConnectionOptions, send: Send, presence: Presence | undefined) {
    super(options, send);
    this.#presence = presence;
  }

  override setListening(isListening: boolean): void {
    super.setListening(isListening);
    this.#presence?.setListening(isListening);
  }
}
