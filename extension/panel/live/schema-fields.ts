// A tool's input schema as the fields of a form, and what is typed into them as arguments.
import type { Json, JsonObject } from "../../../sandbox/util/json.js";
import { argumentsText, readArguments } from "../actions/arguments-text.js";
import { between } from "../actions/differences.js";
import { clip, escapeHidden } from "../parts/hostile-text.js";

/** A server may list any number. The rest can be given as JSON. */
const MOST_FIELDS = 100;

export interface Field {
  name: string;
  /** Only `text` is taken as typed. The others hold JSON. */
  kind: "text" | "choice" | "json";
  /** The schema's word for it. */
  type: string;
  required: boolean;
  description: string;
  choices: Json[];
}

/** What is typed in each field, or the whole as JSON. */
export type ArgumentsDraft = { fields: [name: string, text: string][] } | { json: string };

export function fieldsOf(schema: JsonObject | null): Field[] {
  const { properties, required } = schema ?? {};
  return Object.entries(objectOrEmpty(properties))
    .slice(0, MOST_FIELDS)
    .map(([name, given]) => {
      const { type, enum: listed, description } = withoutNull(objectOrEmpty(given));
      const choices = Array.isArray(listed) ? listed : type === "boolean" ? [true, false] : [];
      return {
        name,
        kind: choices.length > 0 ? "choice" : type === "string" ? "text" : "json",
        type: typeof type === "string" ? type : "JSON",
        required: Array.isArray(required) && required.includes(name),
        description: typeof description === "string" ? description : "",
        choices,
      };
    });
}

/** "A string or null" is a string to whoever fills in a form, in any of its spellings. JSON can still send the null. */
function withoutNull(schema: JsonObject): JsonObject {
  const { type, anyOf, oneOf } = schema;
  const given = Array.isArray(type) ? type.map((one) => ({ type: one })) : (anyOf ?? oneOf);
  const [only, ...others] = Array.isArray(given)
    ? given.map(objectOrEmpty).filter((one) => one["type"] !== "null")
    : [];
  return only && others.length === 0 ? { ...only, ...schema, type: only["type"] ?? type ?? null } : schema;
}

/** An empty field is left out. Nothing is checked against the schema: that is the gate's to do, and to explain. */
export function readDraft(draft: ArgumentsDraft, fields: Field[]): ReturnType<typeof readArguments> {
  if ("json" in draft) return readArguments(draft.json);
  for (const [{ name, type }, text] of filled(draft.fields, fields)) {
    if (isJson(text)) continue;
    const example = { number: "a number", integer: "a number", array: 'a list, such as ["a", "b"]' };
    const wanted = new Map(Object.entries(example)).get(type) ?? 'JSON, such as "text" or { "a": 1 }';
    return { problem: `${clip(name, 60)} has to be ${wanted}.` };
  }
  const reading = readArguments(jsonOf(draft.fields, fields));
  // The lines are those of a text that the person does not see.
  return "problem" in reading ? { problem: reading.problem.replace(/^Line \d+: /, "") } : reading;
}

export function asJson(draft: ArgumentsDraft, fields: Field[]): ArgumentsDraft {
  if ("json" in draft) return draft;
  const reading = readDraft(draft, fields);
  return { json: "arguments" in reading ? argumentsText(reading.arguments) : jsonOf(draft.fields, fields) };
}

/** Undefined where the fields cannot hold exactly these arguments. */
export function asFields(args: JsonObject, fields: Field[]): ArgumentsDraft | undefined {
  const draft: ArgumentsDraft = {
    fields: Object.entries(args).map(([name, value]) => {
      const isText = fields.find((field) => field.name === name)?.kind === "text";
      return [name, isText && typeof value === "string" ? value : JSON.stringify(value)];
    }),
  };
  const reading = readDraft(draft, fields);
  return "arguments" in reading && between(args, reading.arguments).length === 0 ? draft : undefined;
}

/** Each field that holds something, with that as JSON. A choice that is no longer offered counts as none. */
function filled(typed: [string, string][], fields: Field[]): [Field, string][] {
  const texts = new Map(typed);
  return fields.flatMap((field): [Field, string][] => {
    const text = texts.get(field.name) ?? "";
    if (field.kind === "choice" && !field.choices.some((choice) => JSON.stringify(choice) === text)) return [];
    return text === "" ? [] : [[field, field.kind === "text" ? JSON.stringify(text) : text]];
  });
}

function jsonOf(typed: [string, string][], fields: Field[]): string {
  const members = filled(typed, fields).map(([{ name }, text]) => `\n  ${JSON.stringify(name)}: ${text}`);
  return escapeHidden(`{${members.join(",")}\n}`);
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function objectOrEmpty(value: Json | undefined): JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? value : {};
}
