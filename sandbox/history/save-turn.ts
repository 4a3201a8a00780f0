// Writes recorded calls as a scenario that replays with no server behind it.
import { dirname, relative, sep } from "node:path";
import { stringify } from "yaml";
import { DEMO_CONFIG } from "../config/locate.js";
import { jcs } from "../intent/canonical.js";
import { Mocks } from "../mocks/mocks.js";
import { textResult } from "../record/answer.js";
import { outcomeOf, textOf } from "../record/outcome.js";
import type { CallRecord } from "../record/record.js";
import type { StepEntry } from "../scenario/scenario-schema.js";
import { type Json, type JsonObject, isJsonObject } from "../util/json.js";
import { clip } from "../util/text.js";
import { FORMAT_VERSION } from "../yaml/shared-schemas.js";

/** Stamps that were tampered with, and holds from other calls, are not in a script of plain calls. */
const NOT_SCRIPTED =
  /^(?:INTENT_|AUTHORIZATION_|outcome_|definition_|binding_|malformed_|audit_|call_)|^(?:invalid|expired|rebound|replayed)_attestation|_mismatch$|untrusted_issuer|channel_policy/;

/** `records` run from the start of the conversation to the end of the turn, since earlier turns decide later origins. */
export function scenarioOf(records: readonly CallRecord[], file: string): string {
  const turns: { turnId: string | null; user: string | undefined; steps: StepEntry[] }[] = [];
  for (const record of records.filter(({ tool }) => tool !== "")) {
    const [turnId, user] = [record.turnId, record.userSaid ?? undefined];
    const current = turns.at(-1);
    if (current && current.turnId === turnId && current.user === user) current.steps.push(stepOf(record));
    else turns.push({ turnId, user, steps: [stepOf(record)] });
  }

  const last = records.at(-1);
  const config = last?.conversation.config;
  const scenario = {
    version: FORMAT_VERSION,
    title: clip(last?.userSaid?.trim().split("\n")[0] || "A recorded turn", 80),
    config:
      config === undefined
        ? undefined
        : config === DEMO_CONFIG
          ? "demo"
          : relative(dirname(file), config).replaceAll(sep, "/"),
    host: last?.stampedBy === "stand-in" ? "stand-in" : undefined,
    turns: turns.map(({ user, steps }) => ({ user, steps })),
  };
  return `# Recorded calls with the results that they got. Look through it for private data before you share it.\n${stringify(scenario, { aliasDuplicateObjects: false, lineWidth: 0 })}`;
}

function stepOf(record: CallRecord): StepEntry {
  const { tool, executed, approval, reasons } = record;
  const args =
    isJsonObject(record.arguments) && Object.keys(record.arguments).length > 0
      ? (escapeReferences(record.arguments) as JsonObject)
      : undefined;
  const codes = [...new Set(reasons.map(({ code }) => code))];
  // Nor is what only a server knows: its schemas, descriptions, resources and prompts.
  const needsServer =
    (codes.includes("MCP_ARGUMENTS_INVALID") && !new Mocks().tools.has(tool)) ||
    Object.values(record.originEvidence)
      .flat()
      .some(({ seen }) => seen && seen.kind !== "tool" && seen.kind !== "user");
  const isScripted =
    record.enforced &&
    !needsServer &&
    !reasons.some(
      ({ code, detail = "" }) =>
        NOT_SCRIPTED.test(code) || ["unproven", "unreadable", "not_presented"].includes(detail),
    );
  const failed = codes.includes("HANDLER_FAILED_BEFORE_DISPATCH");
  return {
    call: tool,
    args,
    approve: approval?.state === "used" ? true : undefined,
    fault: executed === null ? "lose_answer" : failed ? "fail_before_dispatch" : undefined,
    // A denied call gets a result too, so that no real tool runs if a later configuration allows it.
    ...resultOf(record),
    expect: !isScripted
      ? undefined
      : executed === false && approval?.state !== "rejected"
        ? { verdict: record.verdict, reasons: codes }
        : record.verdict,
  };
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

function escapeReferences(value: Json): Json {
  if (typeof value === "string") return value.replace(/\$\{[^{}]*\}/g, (reference) => `$${reference}`);
  if (typeof value !== "object" || value === null) return value;
  return Array.isArray(value)
    ? value.map(escapeReferences)
    : Object.fromEntries(Object.entries(value).map(([key, member]) => [key, escapeReferences(member)]));
}
