// Finds, in a conversation's records, the whole text that a sighting has only an excerpt of.
import { digestArguments } from "../intent/canonical.js";
import type { Sighting } from "../origins/origin.js";
import { resultFields } from "../origins/result-fields.js";
import { isJsonObject } from "../util/json.js";
import { outcomeOf } from "./outcome.js";
import type { CallRecord } from "./record.js";

type Seen = NonNullable<Sighting["seen"]>;

export interface SourceText {
  /** The call whose result held the text, or the first call after the user's message. */
  callId: string;
  target: string | null;
  text: string;
}

/** Null for what no record holds: a resource, a prompt, a description, or a call that is no longer there. */
export function sourceTextOf({ seen }: Sighting, records: readonly CallRecord[]): SourceText | null {
  if (!seen) return null;
  for (const record of records) {
    const text = candidatesIn(record, seen).find((candidate) => holdsExcerpt(candidate, seen));
    if (text !== undefined) return { callId: record.id, target: seen.kind === "tool" ? record.target : null, text };
  }
  return null;
}

function candidatesIn(record: CallRecord, { kind, source, argumentsDigest, field }: Seen): string[] {
  if (kind === "user") return record.userSaid === null ? [] : [record.userSaid];
  if (kind !== "tool" || record.tool !== source) return [];
  const result = outcomeOf(record);
  if (typeof result === "string" || !isJsonObject(record.arguments)) return [];
  // The record's own digest is of the arguments with their defaults, which the host never saw.
  if (argumentsDigest !== undefined && digestArguments(record.arguments) !== argumentsDigest) return [];
  return resultFields(result, []).flatMap(({ path, text }) => (begins(path, field) ? [text] : []));
}

function holdsExcerpt(text: string, { start, end, before, match, after }: Seen): boolean {
  const leadsUp = text
    .slice(0, start)
    .toWellFormed()
    .endsWith(before.replace(/^…/, "").replace(/^\ufffd/, ""));
  return leadsUp && begins(text.slice(start, end), match) && begins(text.slice(end), after);
}

/** Whether `shown` is the whole, or its start with the mark of a cut, which may have split a surrogate pair. */
function begins(whole: string, shown: string): boolean {
  const text = whole.toWellFormed();
  return text === shown || (shown.endsWith("…") && text.startsWith(shown.replace(/\ufffd?…$/, "")));
}
