// The client of the user's own server, asked through that server.
import * as z from "zod";
import type { Caller, Question } from "../gate/caller.js";
import { abilitiesIn } from "../mcp/abilities.js";
import type { RequestId } from "../mcp/jsonrpc.js";
import type { JsonObject } from "../util/json.js";
import { withOwnSignal } from "../util/signals.js";
import type { SdkServer } from "./sdk-shapes.js";

interface Asking {
  getClientCapabilities(): unknown;
  request(question: Question, schema: unknown, options: object): Promise<JsonObject>;
}

export function clientOf(given: SdkServer, relatedRequestId: RequestId): Pick<Caller, "abilities" | "ask"> {
  const server = given as unknown as Asking;
  // The SDK would cancel an answered request too, if its signal fired afterwards.
  const ask = (question: Question, outer: AbortSignal) =>
    withOwnSignal(outer, (signal) => server.request(question, z.looseObject({}), { signal, relatedRequestId }));
  return {
    abilities: abilitiesIn(server.getClientCapabilities()),
    async ask(questions, signal) {
      const asking = Object.entries(questions).map(
        async ([key, question]) => [key, { result: await ask(question, signal) }] as const,
      );
      return Object.fromEntries(await Promise.all(asking));
    },
  };
}
