// What the editor asks of the live gate: its address, the user's message, a call by hand, an accepted definition.
import type { Past } from "../history/past.js";
import { resendLive } from "../history/resend.js";
import { Connection } from "../mcp/server/connection.js";
import type { CallRecord } from "../record/record.js";
import { LiveGate } from "../runtime/live-gate.js";
import { reportError } from "../runtime/report-error.js";
import type { JsonObject } from "../util/json.js";
import { OpenWork } from "../util/signals.js";
import { Endpoint } from "./endpoint.js";
import type { Handlers } from "./protocol.js";

type ControlHandlers = Pick<Handlers, "endpoint" | "hear" | "callTool" | "acceptDefinition">;

export class LiveControls {
  readonly #live: () => LiveGate;
  readonly #endpoint: Endpoint;
  readonly #underWay = new OpenWork();
  #panel: Connection | undefined;

  /** `live` throws while no configuration is in force. */
  constructor(storage: string, live: () => LiveGate) {
    this.#live = live;
    this.#endpoint = new Endpoint(storage, (send) => live().connect("http", send));
  }

  readonly handlers: ControlHandlers = {
    endpoint: () => this.#endpoint.listen(),
    hear: ({ userSaid, clientId }) => {
      if (!this.#live().tellUserSaid(userSaid, clientId)) throw new Error("That client is no longer connected.");
      return null;
    },
    callTool: async ({ tool, arguments: args }) => {
      // The person plays the model here: what they type has no origin until they also give it as the user's message.
      const { offer } = (this.#panel ??= this.#live().connect("panel", () => {}));
      const params = { name: tool, arguments: args };
      return { callId: (await this.#underWay.run((signal) => offer.call({ params, signal }))).id };
    },
    acceptDefinition: ({ tool, definition }) => {
      this.#live().acceptDefinition(tool, definition);
      return null;
    },
  };

  /** Listens again for clients that were given the address before. */
  async reopen(): Promise<void> {
    if (this.#endpoint.wasGivenOut) await this.#endpoint.listen().catch(reportError);
  }

  async resend(past: Past, args: JsonObject): Promise<CallRecord> {
    return this.#underWay.run((signal) => resendLive(past, args, this.#live(), signal));
  }

  async close(): Promise<void> {
    await Promise.all([this.#endpoint.close(), this.#underWay.stop()]);
  }
}
