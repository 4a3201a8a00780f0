// What differs between the intents of two calls.
import type { CallRecord } from "../../../sandbox/record/record.js";
import type { Json } from "../../../sandbox/util/json.js";

/** A side is undefined where that call has no such field. */
export interface Difference {
  path: string;
  before: Json | undefined;
  after: Json | undefined;
}

export interface Differences {
  /** The tool, target and arguments. */
  call: Difference[];
  /** Who asks, and through what. */
  setting: Difference[];
  /** What is new for each call, or is worked out from the arguments. */
  routine: Difference[];
}

const ROUTINE = new Set([
  "intent_id",
  "captured_at",
  "expires_at",
  "context.tool_call_id",
  "context.idempotency_key",
  "context.mcp_arguments_digest",
]);

export function differencesOf(before: CallRecord, after: CallRecord): Differences {
  // A refused call has no intent, so then both are compared as they were sent.
  const haveIntents = before.intent !== null && after.intent !== null;
  const callOf = ({ tool, target, intent, arguments: sent }: CallRecord): Json => ({
    tool,
    target,
    arguments: haveIntents && intent ? intent.action.parameters : sent,
  });
  const restOf = ({ intent }: CallRecord): Json =>
    haveIntents && intent && { ...intent, action: { type: intent.action.type } };
  const rest = between(restOf(before), restOf(after), "");
  return {
    call: between(callOf(before), callOf(after), ""),
    setting: rest.filter(({ path }) => !ROUTINE.has(path)),
    routine: rest.filter(({ path }) => ROUTINE.has(path)),
  };
}

export function between(before: Json | undefined, after: Json | undefined, path = ""): Difference[] {
  if (before === after) return [];
  if (!isNested(before) || !isNested(after) || Array.isArray(before) !== Array.isArray(after))
    return [{ path, before, after }];
  const [old, now] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  return [...new Set([...old.keys(), ...now.keys()])].flatMap((key) =>
    between(old.get(key), now.get(key), Array.isArray(before) ? `${path}[${key}]` : pathTo(key, path)),
  );
}

function isNested(value: Json | undefined): value is Extract<Json, object> {
  return typeof value === "object" && value !== null;
}

function pathTo(key: string, path: string): string {
  if (!/^[\w-]+$/.test(key)) return `${path}[${JSON.stringify(key)}]`;
  return path === "" ? key : `${path}.${key}`;
}

/** Cuts a text into what it shares with another at the start, what differs, and what it shares at the end. Words stay whole. */
export function changedPart(text: string, other: string): [string, string, string] {
  const [ours = [], theirs = []] = [text, other].map((side) => side.match(/[\p{L}\p{M}\p{N}]{1,40}|[^]/gu) ?? []);
  const most = Math.min(ours.length, theirs.length);
  let [start, end] = [0, 0];
  while (start < most && ours[start] === theirs[start]) start++;
  while (start + end < most && ours.at(-1 - end) === theirs.at(-1 - end)) end++;
  const stop = ours.length - end;
  return [ours.slice(0, start).join(""), ours.slice(start, stop).join(""), ours.slice(stop).join("")];
}
