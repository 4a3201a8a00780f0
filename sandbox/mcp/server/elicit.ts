// Asks the person at the client about an escalated call, where there is no panel to ask in.
import type { Caller, Question } from "../../gate/caller.js";
import type { CallRequest } from "../../gate/request.js";
import type { Answer } from "../../record/answer.js";
import { nestedArguments } from "../../record/evidence.js";
import type { CallRecord } from "../../record/record.js";
import { type JsonObject, isJsonObject, own } from "../../util/json.js";
import { clip, visible } from "../../util/text.js";

const MAX_VALUE = 1000;

// A box to tick, since some clients accept a form with no fields by themselves.
const requestedSchema = {
  type: "object",
  properties: { approve: { type: "boolean", title: "Run exactly this call, once" } },
  required: ["approve"],
};

/** For a client that can be asked while its call is open. Undefined if it cannot show a form. */
export function elicitApproval(caller: Pick<Caller, "abilities" | "ask">): CallRequest["askPerson"] {
  if (!caller.abilities.has("forms")) return undefined;
  return async (record, signal) => approvalIn(await caller.ask(approvalForm(record), signal));
}

export function approvalForm(record: CallRecord): Record<string, Question> {
  return { approval: { method: "elicitation/create", params: { message: messageAbout(record), requestedSchema } } };
}

/** Undefined unless the person said yes or no. */
export function approvalIn({ approval }: Record<string, Answer>): boolean | undefined {
  const { action, content } = approval && "result" in approval ? approval.result : ({} as JsonObject);
  if (action !== "accept" && action !== "decline") return undefined;
  return action === "accept" && isJsonObject(content) && content["approve"] === true;
}

function messageAbout(record: CallRecord): string {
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
