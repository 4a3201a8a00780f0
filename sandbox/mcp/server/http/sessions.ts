import { randomUUID } from "node:crypto";
import type { Connection } from "../connection.js";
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
  readonly #open: (send: Send) => Connection;
  /** The one that was used last comes last. */
  readonly #byId = new Map<string, Session>();
  /** The stateless clients. None is ever ended, since it could not be told, and would go on with its poison forgotten. */
  readonly #byName = new Map<string, Connection>();

  constructor(open: (send: Send) => Connection) {
    this.#open = open;
  }

  /** Gives the new session's id, or undefined if there is no room. */
  begin(): string | undefined {
    if (this.#byId.size >= MAX_SESSIONS) {
      const idle = [...this.#byId].filter(([, { openRequests }]) => openRequests === 0);
      const [oldest] = idle.find(([, { stream }]) => !stream) ?? idle[0] ?? [];
      if (oldest === undefined) return undefined;
      void this.end(oldest);
    }
    const id = randomUUID();
    const connection = this.#open((message) => this.#byId.get(id)?.stream?.sendEvent(message));
    this.#byId.set(id, { connection, openRequests: 0, idle: this.#idleTimer(id) });
    return id;
  }

  /** Past the limit, new names share the connection of the clients that give none. */
  ofStatelessClient(given = ""): Connection {
    const name = this.#byName.has(given) || this.#byName.size < MAX_SESSIONS ? given : "";
    const connection = this.#byName.get(name) ?? this.#open(() => {});
    this.#byName.set(name, connection);
    return connection;
  }

  get connections(): Connection[] {
    return [...Array.from(this.#byId.values(), ({ connection }) => connection), ...this.#byName.values()];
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

  async endAll(): Promise<void> {
    const sessions = [...this.#byId.keys()].map((id) => this.end(id));
    await Promise.all([...sessions, ...Array.from(this.#byName.values(), (connection) => connection.close())]);
  }

  #idleTimer(id: string): NodeJS.Timeout {
    return setTimeout(() => {
      const session = this.#byId.get(id);
      if (session?.stream || session?.openRequests) this.use(id);
      else void this.end(id);
    }, ABANDONED_MS).unref();
  }
}
