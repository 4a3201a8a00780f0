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
  /** A client speaks the stateless revision, so a server that speaks both is used in that one. */
  prefersStateless = false;
  /** Without one, nobody will ever answer a server's question. */
  isAnyKnown = false;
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

  /** The only client, if there is just one and it can be reached now. */
  get sole(): Caller | undefined {
    const [only] = this.connected.size === 1 ? this.connected.values() : [];
    return only;
  }

  /** True if the servers have not been told all of this. */
  meet({ abilities, isStateless }: Introduction): boolean {
    const isNews = (isStateless && !this.prefersStateless) || [...abilities].some((one) => !this.abilities.has(one));
    for (const ability of abilities) this.abilities.add(ability);
    this.prefersStateless ||= isStateless;
    this.isAnyKnown = true;
    return isNews;
  }

  /** True if it is lower than any before. */
  wantLogs(level: string): boolean {
    if (reaches(level, this.logLevel)) return false;
    this.logLevel = level;
    return true;
  }
}
