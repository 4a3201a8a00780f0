// What the servers behind a gate are told of its clients. They share each server, so it hears of all that any can do.
import type { Ability, Caller } from "../../gate/caller.js";
import { EVERY_ABILITY } from "../abilities.js";
import { reaches } from "../log-levels.js";

export interface Introduction {
  abilities: ReadonlySet<Ability>;
  isStateless: boolean;
}

export class Clients {
  readonly abilities = new Set<Ability>();
  /** For each client that has come, whether it speaks the stateless revision. */
  readonly #kinds = new Set<boolean>();
  /** The least severe level that a client has asked for. */
  logLevel: string | undefined;
  /** Each client that is connected, with the way to reach it outside a call, if it has one. */
  readonly connected = new Map<object, Caller | undefined>();

  /** For listing tools, since a server may offer some only to a client that can do more. */
  static ofEveryKind(): Clients {
    const clients = new Clients();
    for (const ability of EVERY_ABILITY) clients.abilities.add(ability);
    return clients;
  }

  /** Without one, nobody will ever answer a server's question. */
  get isAnyKnown(): boolean {
    return this.#kinds.size > 0;
  }

  /** Whether a server that speaks both kinds of revision is used in the stateless one. Some can ask nothing in it. */
  get prefersStateless(): boolean {
    return this.#kinds.has(true) && !this.#kinds.has(false);
  }

  /** The only client, if there is just one and it can be reached now. */
  get sole(): Caller | undefined {
    const [only] = this.connected.size === 1 ? this.connected.values() : [];
    return only;
  }

  /** True if the servers have not been told all of this. */
  meet({ abilities, isStateless }: Introduction): boolean {
    const [knownAbilities, preferred] = [this.abilities.size, this.prefersStateless];
    for (const ability of abilities) this.abilities.add(ability);
    this.#kinds.add(isStateless);
    return this.abilities.size > knownAbilities || this.prefersStateless !== preferred;
  }

  /** True if it is lower than any before. */
  wantLogs(level: string): boolean {
    if (reaches(level, this.logLevel)) return false;
    this.logLevel = level;
    return true;
  }
}
