// `${name.field}` in a scenario: it pastes from an earlier result, and only saves typing.
import type { Json } from "../util/json.js";
import type { Word } from "../yaml/word.js";
import type { Path } from "../yaml/yaml-file.js";
import type { StepEntry } from "./scenario-schema.js";

// $${ is a literal ${.
const REFERENCE = /\$(\$?)\{([^{}]*)\}/g;

const WHOLE_REFERENCE = /^\$\{([^{}]*)\}$/;

export interface Reference {
  /** As written, without the braces. */
  text: string;
  step: string;
  fields: string[];
  /** Where the step's name stands in the string, and then each field. */
  words: Word[];
  /** Of the string that holds it. */
  path: Path;
}

/** The parts of a step that may hold references. */
export function pastingParts({ args = {}, tamper }: StepEntry): Json {
  return { args, tamper: { args: tamper?.args ?? {}, swap: tamper?.swap ?? {} } };
}

export function isOneReference(value: Json): boolean {
  return typeof value === "string" && WHOLE_REFERENCE.test(value);
}

/** A copy of the value with each reference replaced. A string that is one reference takes that value's own type. */
export function fillReferences(value: Json, path: Path, lookUp: (reference: Reference) => Json): Json {
  if (Array.isArray(value)) return value.map((item, index) => fillReferences(item, [...path, index], lookUp));
  if (typeof value === "object" && value !== null) {
    return Object.fromEntries(
      Object.entries(value).map(([key, member]) => [key, fillReferences(member, [...path, key], lookUp)]),
    );
  }
  if (typeof value !== "string") return value;

  const valueOf = (text: string, at: number): Json => {
    const from = at + "${".length + text.length - text.trimStart().length;
    const parts = [...text.trim().matchAll(/[^.[\]]+/g)];
    const [step = "", ...fields] = parts.map(([part]) => part);
    const words = parts.map(({ 0: part, index }) => ({
      text: value,
      start: from + index,
      end: from + index + part.length,
    }));
    return lookUp({ text, step, fields, words, path });
  };
  const whole = WHOLE_REFERENCE.exec(value)?.[1];
  if (whole !== undefined) return valueOf(whole, 0);
  return value.replace(REFERENCE, (written, escaped: string, text: string, at: number) => {
    const pasted = escaped ? written.slice(1) : valueOf(text, at);
    return typeof pasted === "string" ? pasted : JSON.stringify(pasted);
  });
}
