import { type ArgumentLimits, copyArguments } from "../intent/limits.js";
import { type Json, type JsonObject, isJsonObject, own } from "../util/json.js";
import { clip, quoteName } from "../util/text.js";
import { type Refusal, refusal } from "./refusal.js";

export interface SchemaIssue {
  path: readonly PropertyKey[];
  message: string;
  /** The keys that a strict schema did not know. */
  keys?: readonly string[];
}

/** What the guard needs of a schema. Any zod schema fits. */
export interface ArgumentsSchema<Arguments = unknown> {
  safeParse(
    input: unknown,
  ): { success: true; data: Arguments } | { success: false; error: { issues: readonly SchemaIssue[] } };
}

export type CheckedArguments = {
  ok: true;
  /** As the caller sent them. */
  sent: JsonObject;
  /** With the schema's defaults and transforms applied: what is authorized and dispatched. */
  parsed: JsonObject;
};

export function checkArguments(
  input: unknown,
  schema: ArgumentsSchema,
  limits: ArgumentLimits,
): CheckedArguments | Refusal {
  const sent = copyOrRefuse(input === undefined ? {} : input, limits);
  if (!sent.ok) return sent;

  const outcome = schema.safeParse(sent.arguments);
  if (!outcome.success) return refuseIssue(outcome.error.issues, sent.arguments);
  const isAsSent =
    outcome.data === sent.arguments ||
    (hasSameMembers(outcome.data, sent.arguments) && !undeclaredName(sent.arguments, schema));
  if (isAsSent) return { ok: true, sent: sent.arguments, parsed: sent.arguments };

  const parsed = copyOrRefuse(outcome.data, limits);
  if (!parsed.ok) return parsed;
  // By default zod drops what it does not know, and a dropped argument would be one that nobody saw.
  const unknown = undeclaredName(sent.arguments, schema) ?? droppedPath(sent.arguments, parsed.arguments);
  return unknown ? refuseUnknown(unknown) : { ok: true, sent: sent.arguments, parsed: parsed.arguments };
}

/** As when a schema has only checked flat arguments, so that they need no second copy and digest. */
function hasSameMembers(parsed: unknown, sent: JsonObject): boolean {
  if (!isJsonObject(parsed) || Object.getPrototypeOf(parsed) !== Object.prototype) return false;
  const names = Object.keys(parsed);
  return (
    names.length === Object.keys(sent).length &&
    names.every((name) => Object.hasOwn(sent, name) && parsed[name] === sent[name])
  );
}

function copyOrRefuse(input: unknown, limits: ArgumentLimits): { ok: true; arguments: JsonObject } | Refusal {
  const copy = copyArguments(input, limits);
  if (copy.ok) return copy;
  return refusal(copy.unsafeKey ? "UNSAFE_INTENT_KEY" : "MCP_ARGUMENTS_INVALID", copy.message);
}

function undeclaredName(sent: JsonObject, schema: ArgumentsSchema): string[] | undefined {
  const shape = "shape" in schema && isJsonObject(schema.shape) ? schema.shape : undefined;
  const name = shape && Object.keys(sent).find((key) => !Object.hasOwn(shape, key));
  return name === undefined ? undefined : [name];
}

function droppedPath(sent: Json, parsed: Json): string[] | undefined {
  if (typeof sent !== "object" || sent === null || typeof parsed !== "object" || parsed === null) return undefined;
  for (const [key, value] of Object.entries(sent)) {
    const kept = own(parsed as JsonObject, key);
    const below = kept === undefined ? [] : droppedPath(value, kept);
    if (below) return [key, ...below];
  }
  return undefined;
}

function refuseIssue(issues: readonly SchemaIssue[], sent: JsonObject): Refusal {
  // An unknown name usually explains a missing one.
  const issue = issues.find(({ keys }) => keys) ?? issues[0];
  const path = issue?.path.map(String) ?? [];
  const unknownKey = issue?.keys?.[0];
  if (unknownKey !== undefined) return refuseUnknown([...path, unknownKey]);
  if (path[0] !== undefined && !Object.hasOwn(sent, path[0]))
    return refusal("MCP_ARGUMENTS_INVALID", `Argument ${quoteName(path[0])} is missing.`, path[0]);
  const subject = path.length > 0 ? `Argument ${quoteName(path.join("."))} does` : "The arguments do";
  const cause = clip(issue?.message ?? "no cause given", 200);
  return refusal("MCP_ARGUMENTS_INVALID", `${subject} not fit the tool's schema (${cause}).`, path[0]);
}

function refuseUnknown(path: string[]): Refusal {
  return refusal("MCP_ARGUMENTS_INVALID", `The tool has no argument ${quoteName(path.join("."))}.`, path[0]);
}
