// A past conversation as the turns of a scenario that needs no server.
import type { ConversationEvent, EventOf } from "../conversation/events.js";
import { STAMP_LIFETIME_MS } from "../host/stamps.js";
import { jcs } from "../intent/canonical.js";
import { parseJson } from "../origins/result-fields.js";
import { textResult } from "../record/answer.js";
import { outcomeOf, textOf } from "../record/outcome.js";
import type { CallRecord } from "../record/record.js";
import type { StepEntry } from "../scenario/scenario-schema.js";
import { type Json, type JsonObject, isJsonObject } from "../util/json.js";
import type { Past } from "./past.js";

const RAN_ANYWAY =
  "The effects of calls that the agent ran in spite of their verdict. Each is denied here, and its result is a read step.";

export interface Script {
  turns: { user: string | undefined; steps: StepEntry[] }[];
  /** What happened and has no step, as sentences. */
  leftOut: string[];
}

/** From the conversation's start, since earlier turns decide later origins, to the turn of the last record. */
export function scriptOf({ records, events }: Past): Script {
  const writer = new ScriptWriter(records, events.some(dependsOnTime));
  for (const event of upToEndOfTurn(events, records.at(-1)!.id)) writer.take(event);
  // A resent call begins its turn's message again, and one copy of that is enough.
  const isSaidAgain = (user: string, index: number): boolean =>
    writer.turns.slice(index + 1).find((later) => later.user === user || later.steps.length > 0)?.user === user;
  const turns = writer.turns.filter(
    ({ user, steps }, index) => steps.length > 0 || (user !== undefined && !isSaidAgain(user, index)),
  );
  return { turns: turns.length > 0 ? turns : [{ user: undefined, steps: [] }], leftOut: [...writer.leftOut] };
}

/** Of what came after the next call, only what people did about the earlier ones belongs to them. */
function upToEndOfTurn(events: Past["events"], lastCall: string): ConversationEvent[] {
  const last = events.findIndex((event) => event.type === "called" && event.id === lastCall);
  if (!events.slice(last + 1).some(({ type }) => type === "called")) return [...events];
  return events.filter((event, index) => index <= last || ("id" in event && event.type !== "called"));
}

function dependsOnTime(event: ConversationEvent): boolean {
  return event.type === "approved"
    ? event.retryUntil !== undefined
    : event.type === "called" && event.tampering !== undefined;
}

class ScriptWriter {
  readonly turns: Script["turns"] = [{ user: undefined, steps: [] }];
  readonly leftOut = new Set<string>();
  readonly #records: Map<string, CallRecord>;
  readonly #steps = new Map<string, StepEntry>();
  readonly #keepsPauses: boolean;
  #lastCallAt = Infinity;

  constructor(records: readonly CallRecord[], keepsPauses: boolean) {
    this.#records = new Map(records.map((record) => [record.id, record]));
    this.#keepsPauses = keepsPauses;
  }

  take(event: ConversationEvent): void {
    if (event.type === "said") return void this.turns.push({ user: event.text, steps: [] });
    if (event.type === "called") return this.#called(event);
    if (event.type === "accepted") return this.#add({ accept: event.tool });
    if (event.type === "redefined") {
      const { tool, description, inputSchema } = event;
      return this.#add({ redefine: { tool, description, inputSchema } });
    }
    if (event.type === "forgot") this.leftOut.add("An earlier part of the conversation, which is no longer stored.");
    if (event.type === "saw" && event.kind !== "description") {
      const kind = event.kind === "resource" ? undefined : event.kind;
      return this.#add({ read: { source: event.source || event.kind, kind, ...reading(event.content) } });
    }
    if (event.type === "answered") return this.#answered(this.#records.get(event.id));

    const step = "id" in event ? this.#steps.get(event.id) : undefined;
    if (step) this.#followUp(event, step);
  }

  #followUp(event: ConversationEvent, step: StepEntry): void {
    switch (event.type) {
      case "approved":
        return event.retryUntil === undefined ? void (step.approve = true) : this.#add({ approve: this.#nameOf(step) });
      case "rejected":
        if (event.waiting) step.approve = false;
        else this.leftOut.add(`A person's no to ${step.call}, given after the call had been denied.`);
        return;
      case "decided":
        if (event.elsewhere?.type === "approved") step.approve = true;
        if (event.auditOnly && !this.#records.get(event.id)?.dispatchedBy)
          this.leftOut.add("Audit-only mode: calls that ran in spite of their verdict are denied here.");
        return;
      case "released":
        return this.#add({ release: this.#nameOf(step) });
      case "reconciled":
        if (event.found === "unknown")
          return void this.leftOut.add(`A reconciliation of ${step.call} that found nothing out.`);
        if (event.found === "not_executed") step.fault = "lose_request";
        return this.#add({ reconcile: this.#nameOf(step), finds: event.found });
    }
  }

  /** A replay denies what an agent ran in spite of its verdict, but the model did read the result. */
  #answered(record: CallRecord | undefined): void {
    if (!record?.dispatchedBy || !record.executed || record.verdict === "ALLOW") return;
    const { result, reply } = resultOf(record);
    const content = typeof result === "string" ? (parseJson(result) ?? result) : (result ?? reply ?? "");
    this.leftOut.add(RAN_ANYWAY);
    this.#add({ read: { source: record.tool, ...reading(content) } });
  }

  #called({ id, at, tool, arguments: args, tampering }: EventOf<"called">): void {
    const record = this.#records.get(id);
    if (!record) return void this.leftOut.add("Earlier calls, whose records are no longer in the history.");
    if (!args) return void this.leftOut.add("A request that was malformed, or whose arguments could not be read.");
    const pause = at - this.#lastCallAt;
    this.#lastCallAt = at;
    if (this.#keepsPauses && pause >= STAMP_LIFETIME_MS) this.#add({ wait: Math.round(pause / 1000) - 1 });

    const { executed, approval, reasons, retryOf, verdict, dispatchedBy } = record;
    const isStopped = dispatchedBy ? verdict !== "ALLOW" : executed === false;
    const codes = [...new Set(reasons.map(({ code }) => code))];
    const nameOfCall = (callId: string | null | undefined): string | undefined => {
      const earlier = this.#steps.get(callId ?? "");
      return earlier && this.#nameOf(earlier);
    };
    const step: StepEntry = {
      call: tool,
      as: undefined,
      args: Object.keys(args).length > 0 ? escaped(args) : undefined,
      retry: nameOfCall(retryOf),
      tamper: tampering && {
        ...tampering,
        attestationFrom: nameOfCall(tampering.attestationFrom),
        args: tampering.args && escaped(tampering.args),
        swap: tampering.swap && escaped(tampering.swap),
      },
      approve: undefined,
      fault:
        executed === null && !dispatchedBy
          ? "lose_answer"
          : codes.includes("HANDLER_FAILED_BEFORE_DISPATCH")
            ? "fail_before_dispatch"
            : undefined,
      // A denied call gets a result too, so that no real tool runs if a later configuration allows it. An agent's never does.
      ...(dispatchedBy && (isStopped || !executed) ? {} : resultOf(record)),
      expect: isStopped && approval?.state !== "rejected" ? { verdict, reasons: codes } : verdict,
    };
    this.#steps.set(id, step);
    this.#add(step);
  }

  #add(step: StepEntry): void {
    this.turns.at(-1)!.steps.push(step);
  }

  #nameOf(step: StepEntry): string {
    return (step.as ??= `call-${[...this.#steps.values()].indexOf(step) + 1}`);
  }
}

function reading(content: Json): { text: string } | { content: Json } {
  return typeof content === "string" ? { text: content } : { content };
}

function resultOf(record: CallRecord): Pick<StepEntry, "result" | "reply"> {
  const outcome = outcomeOf(record);
  if (typeof outcome === "string") return { result: {} };
  const { structuredContent } = outcome;
  const text = textOf(outcome);
  if (jcs(outcome) === jcs(textResult(text))) return { result: text };
  // The log sorts keys, so the text is compared as the data that it holds.
  const isPlain =
    isJsonObject(structuredContent) && Object.keys(outcome).length === 2 && sameData(text, structuredContent);
  return isPlain ? { result: structuredContent } : { reply: outcome };
}

function sameData(text: string, data: JsonObject): boolean {
  try {
    return jcs(JSON.parse(text)) === jcs(data);
  } catch {
    return false;
  }
}

/** So that no text is taken for a reference to an earlier result. */
function escaped<Value extends Json>(value: Value): Value;
function escaped(value: Json): Json {
  if (typeof value === "string") return value.replace(/\$\{[^{}]*\}/g, (reference) => `$${reference}`);
  if (typeof value !== "object" || value === null) return value;
  return Array.isArray(value)
    ? value.map(escaped)
    : Object.fromEntries(Object.entries(value).map(([key, member]) => [key, escaped(member)]));
}
