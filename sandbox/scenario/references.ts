// `${name.field}` in a scenario: it pastes from an earlier result, and only saves typing.
import type { Json } from "../util/json.js";
import type { Path } from "../yaml/yaml-file.js";

// $${ is a literal ${.
const REFERENCE = /\$(\$?)\{([^{}]*)\}/g;

const WHOLE_REFERENCE = /^\$\{([^{}]*)\}$/;

export interface Reference {
  /** As written, without the braces. */
  text: string;
  step: string;
  fields: string[];
  /** Of the string that holds it. */
  path: Path;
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

  const valueOf = (text: string): Json => {
    const [step = "", ...fields] = text
      .trim()
      .split(/[.[\]]+/)
      .filter(Boolean);
    return lookUp({ text, step, fields, path });
  };
  const whole = WHOLE_REFERENCE.exec(value)?.[1];
  if (whole !== undefined) return valueOf(whole);
  return value.replace(REFERENCE, (written, escaped: string, text: string) => {
    const pasted = escaped ? written.slice(1) : valueOf(text);
    return typeof pasted === "string" ? pasted : JSON.stringify(pasted);
  });
}
