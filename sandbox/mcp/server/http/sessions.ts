import { randomUUID } from "node:crypto";
import { Connection } from "../connection.js";
import type { Send } from "../transport.js";
import { Reply } from "./reply.js";

/** Few clients end their session, so past this many the one that was idle longest is ended. */
export const MAX_SESSIONS = 100;
/** A session with no request and no open stream for this long has been abandoned. */
export const ABANDONED_MS = 8 * 3600 * 1000;

export interface Session {
  connection: Connection;
  /** Where messages go that belong to no request. */
  stream?: Reply;
  openRequests: number;
  idle: NodeJS.Timeout;
}

export class Sessions {
  readonly #open: (send: Send) => Promise<Connection>;
  /** The one that was used last comes last. */
  readonly #byId = new Map<string, Session>();

  constructor(open: (send: Send) => Promise<Connection>) {
    this.#open = open;
  }

  /** Gives the new session's id, or undefined if there is no room. */
  async begin(): Promise<string | undefined> {
    const id = randomUUID();
    const connection = await this.#open((message) => this.#byId.get(id)?.stream?.sendEvent(message));
    if (this.#byId.size >= MAX_SESSIONS) {
      const idle = [...this.#byId].filter(([, { openRequests }]) => openRequests === 0);
      const [oldest] = idle.find(([, { stream }]) => !stream) ?? idle[0] ?? [];
      if (oldest === undefined) return connection.close().then(() => undefined);
      void this.end(oldest);
    }
    this.#byId.set(id, { connection, openRequests: 0, idle: this.#idleTimer(id) });
    return id;
  }

  use(id: string): Session | undefined {
    const session = this.#byId.get(id);
    if (!session) return undefined;
    this.#byId.delete(id);
    this.#byId.set(id, session);
    clearTimeout(session.idle);
    session.idle = this.#idleTimer(id);
    return session;
  }

  async end(id: string): Promise<void> {
    const session = this.#byId.get(id);
    this.#byId.delete(id);
    clearTimeout(session?.idle);
    session?.stream?.end();
    await session?.connection.close();
  }

  stopAll(): void {
    for (const { connection } of this.#byId.values()) connection.transport.stop();
  }

  async endAll(): Promise<void> {
    await Promise.all([...this.#byId.keys()].map((id) => this.end(id)));
  }

  #idleTimer(id: string): NodeJS.Timeout {
    return setTimeout(() => {
      const session = this.#byId.get(id);
      if (session?.stream || session?.openRequests) this.use(id);
      else void this.end(id);
    }, ABANDONED_MS).unref();
  }
}
