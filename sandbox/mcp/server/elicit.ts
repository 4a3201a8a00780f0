// Asks the person at the client about an escalated call, where there is no panel to ask in.
import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import * as z from "zod";
import type { CallRequest } from "../../gate/request.js";
import { nestedArguments } from "../../record/evidence.js";
import type { CallRecord } from "../../record/record.js";
import { isJsonObject, own } from "../../util/json.js";
import { clip, visible } from "../../util/text.js";

const MAX_VALUE = 1000;

// A box to tick, since some clients accept a form with no fields by themselves.
const requestedSchema = {
  type: "object",
  properties: { approve: { type: "boolean", title: "Run exactly this call, once" } },
  required: ["approve"],
};

// Not the SDK's own schema, since the library asks through this file too, and loads no SDK.
const answerSchema = z.object({
  action: z.enum(["accept", "decline", "cancel"]),
  content: z.record(z.string(), z.unknown()).nullish(),
});

/** Undefined if the client cannot show a form. */
export function elicitApproval(server: Server): CallRequest["askPerson"] {
  const offered = server.getClientCapabilities()?.elicitation;
  if (!offered || (offered.url && !offered.form)) return undefined;

  return async (record, signal) => {
    // The gate ends its wait with this signal after an answer too, and an answered request must not be cancelled.
    const unanswered = new AbortController();
    const withdraw = (): void => unanswered.abort();
    signal.addEventListener("abort", withdraw);
    const { action, content } = await server
      .request(
        { method: "elicitation/create", params: { message: questionAbout(record), requestedSchema } },
        answerSchema,
        { signal: unanswered.signal, relatedRequestId: record.wire.id ?? undefined },
      )
      .finally(() => signal.removeEventListener("abort", withdraw));
    return action === "cancel" ? undefined : action === "accept" && content?.["approve"] === true;
  };
}

function questionAbout(record: CallRecord): string {
  const { tool, target, arguments: args, consequential, originTags, originEvidence, reasons, intentHash } = record;
  const given = isJsonObject(args) ? args : {};
  const names = [...new Set([...consequential, ...Object.keys(given)])].filter((name) => Object.hasOwn(given, name));
  const entries = [...names.map((name) => [name, given[name]] as const), ...nestedArguments(record)];
  const lines = entries.map(([name, held]) => {
    const origin = own(originEvidence, name) ? ` (origin: ${own(originTags, name) ?? "none"})` : "";
    const value = JSON.stringify(held);
    const rest = value.length > MAX_VALUE ? ` and ${value.length - MAX_VALUE} more characters` : "";
    return `${name}${origin}: ${clip(value, MAX_VALUE)}${rest}`;
  });
  const question = `Gatehouse holds a call to ${tool} on ${JSON.stringify(target)}. May it run?`;
  return [question, ...reasons.map(({ message }) => message), "", ...lines, "", `Intent ${intentHash}`]
    .map(visible)
    .join("\n");
}
