// A record's origin evidence, for the places that show it as text.
import { valuesAt } from "../origins/argument-paths.js";
import type { Sighting } from "../origins/origin.js";
import { type Json, isJsonObject, own } from "../util/json.js";
import type { CallRecord } from "./record.js";

const NOUNS: Record<string, string> = { url: "link", email: "address", phone: "number", id: "name" };

/** Each sensitive path inside an argument, with its value, or with the list of them if it has several. */
export function nestedArguments({ arguments: args, originEvidence }: CallRecord): [name: string, value: Json][] {
  if (!isJsonObject(args)) return [];
  return Object.keys(originEvidence)
    .filter((name) => !Object.hasOwn(args, name))
    .map((name) => {
      const values = valuesAt(args, name);
      return [name, values.length === 1 ? values[0]! : values];
    });
}

/** Such as "the path src/a.sh". Undefined where that would only repeat the value. */
export function comparedAs({ value, compared }: Sighting): string | undefined {
  if (!compared || compared.form === value.trim() || compared.kind === "phrase") return undefined;
  return `the ${own(NOUNS, compared.kind) ?? compared.kind} ${compared.form}`;
}
