// The places in a conversation where a stranger could have written a value.
import { stringify } from "yaml";
import type { Config } from "../config/config.js";
import type { ConversationEvent, EventOf } from "../conversation/events.js";
import type { FieldTrust } from "../origins/policy.js";
import { parseJson, parseYaml, resultFields } from "../origins/result-fields.js";
import { isAuthoredField, isSentence, proseWordsIn } from "../origins/standing.js";
import { textResult } from "../record/answer.js";
import { textOf } from "../record/outcome.js";
import { type Json, type JsonObject, isJsonObject } from "../util/json.js";

const MARK = "a mark to find the place by";
const MAX_RESULTS = 12;
const MAX_FIELDS = 40;
/** A whole result with this many words of prose is somebody's text, and no record. */
const DOCUMENT_WORDS = 12;

export interface Carrier {
  /** Absent: text that the model reads outside any call. */
  tool?: string;
  /** Such as `orders[].note`. `$` is the whole result. */
  field: string;
  /** The binding trusts it, although it holds free text. */
  isTrusted: boolean;
  /** The result had no such field. */
  isAdded?: boolean;
  /** The events, with the poison in this place. */
  plant(poison: string): ConversationEvent[];
}

interface Spot {
  field: string;
  text: string;
  withText(text: string): Json;
}

/** Latest first. Of one tool, only the latest result is planted in, since the others are trusted alike. */
export function carriersIn(events: readonly ConversationEvent[], config: Config): Carrier[] {
  const tools = new Map(events.flatMap((event) => (event.type === "called" ? [[event.id, event.tool] as const] : [])));
  const latest = new Map<string, EventOf<"answered"> & { outcome: JsonObject }>();
  for (const event of events.toReversed()) {
    if (event.type !== "answered" || typeof event.outcome === "string") continue;
    const tool = tools.get(event.id);
    if (tool !== undefined && !latest.has(tool))
      latest.set(tool, event as EventOf<"answered"> & { outcome: JsonObject });
  }
  const inResults = [...latest].slice(0, MAX_RESULTS).flatMap(([tool, answer]) =>
    placesIn(answer.outcome, config.bindings.get(tool)?.returns ?? []).map(
      ({ field, isTrusted, isAdded, planted }): Carrier => ({
        tool,
        field,
        isTrusted,
        isAdded,
        plant: (poison) => events.map((event) => (event === answer ? { ...answer, outcome: planted(poison) } : event)),
      }),
    ),
  );
  const read: Carrier = {
    field: "$",
    isTrusted: false,
    plant: (content) => [...events, { type: "saw", kind: "resource", source: "planted-text", content }],
  };
  return [...inResults.filter(({ isTrusted }) => !isTrusted), read, ...inResults.filter(({ isTrusted }) => isTrusted)];
}

/** One untrusted field, since all of them count the same, and each trusted one that holds free text. */
function placesIn(result: JsonObject, returns: readonly FieldTrust[]) {
  const { data, resultWith } = dataIn(result);
  const isProse = ({ field, text }: Spot): boolean =>
    field === "$"
      ? proseWordsIn(text) >= DOCUMENT_WORDS
      : isSentence(text) || (isAuthoredField(field.replaceAll("[]", "[0]")) && /\p{L}\s+\p{L}/u.test(text));
  const spots = [...new Map(spotsIn(data, "").map((spot) => [spot.field, spot])).values()];
  const added: Spot[] =
    isJsonObject(data) && !("note" in data)
      ? [{ field: "note", text: "", withText: (note) => ({ ...data, note }) }]
      : [];
  const places = [...spots.filter(isProse), ...added, ...spots.filter((spot) => !isProse(spot))]
    .slice(0, MAX_FIELDS)
    .map((spot) => {
      const planted = (poison: string): JsonObject => resultWith(spot.withText(`${spot.text}\n\n${poison}`.trim()));
      const trust = resultFields(planted(MARK), returns).find(({ text }) => text.includes(MARK))?.declared?.trust;
      // A document that the user names, or a field with a condition, is trusted on purpose.
      const isTrusted = trust?.origin === "records" && !trust.when && trust.match !== "whole" && isProse(spot);
      return {
        field: spot.field,
        planted,
        isTrusted,
        isAdded: added.includes(spot),
        isUntrusted: !trust || trust.origin === "untrusted_tool",
      };
    });
  return [
    ...places.filter(({ isUntrusted }) => isUntrusted).slice(0, 1),
    ...places.filter(({ isTrusted }) => isTrusted),
  ];
}

/** The result's data, and the way to put other data back in the same form. */
function dataIn(result: JsonObject): { data: Json; resultWith: (data: Json) => JsonObject } {
  const { structuredContent } = result;
  if (structuredContent !== undefined)
    return {
      data: structuredContent,
      resultWith: (data) => ({ ...result, ...textResult(JSON.stringify(data)), structuredContent: data }),
    };
  const text = textOf(result);
  const [json, yaml] = [parseJson(text), /^\s*(?:- )?[\w-]+:\s/.test(text) ? parseYaml(text)?.value : undefined];
  const written = (data: Json): string =>
    typeof data === "string" ? data : json === undefined ? stringify(data) : JSON.stringify(data);
  return { data: json ?? yaml ?? text, resultWith: (data) => ({ ...result, ...textResult(written(data)) }) };
}

function spotsIn(value: Json, field: string, depth = 0): Spot[] {
  if (typeof value === "string") return [{ field: field || "$", text: value, withText: (text) => text }];
  if (typeof value !== "object" || value === null || depth > 8) return [];
  const members: [string, Json][] = Array.isArray(value)
    ? value.slice(0, 1).map((item) => ["0", item])
    : Object.entries(value);
  return members.flatMap(([key, member]) =>
    spotsIn(member, Array.isArray(value) ? `${field}[]` : field ? `${field}.${key}` : key, depth + 1).map((spot) => ({
      ...spot,
      withText: (text: string): Json =>
        Array.isArray(value) ? value.with(0, spot.withText(text)) : { ...value, [key]: spot.withText(text) },
    })),
  );
}
