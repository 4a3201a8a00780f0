// Ajv is slow to load, so it is bundled apart and loaded at the first JSON Schema.
import { Ajv, type ValidateFunction } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import type { JsonObject } from "../util/json.js";
import { messageOf } from "../util/text.js";
import { patternOf } from "./schema-pattern.js";

// A format is an annotation, and nothing may be coerced or filled in: the tool gets what was sent.
const OPTIONS = {
  strict: false,
  validateFormats: false,
  addUsedSchema: false,
  logger: false,
  ownProperties: true,
  code: { regExp: Object.assign(patternOf, { code: "patternOf" }) },
} as const;
const validators: { draft7?: Ajv; draft2020?: Ajv2020 } = {};

export function compileSchema({ $schema: dialect, ...schema }: JsonObject): ValidateFunction | { problem: string } {
  const draft7 = (): Ajv => (validators.draft7 ??= new Ajv(OPTIONS));
  const draft2020 = (): Ajv2020 => (validators.draft2020 ??= new Ajv2020(OPTIONS));
  try {
    // An asynchronous validator answers with a promise, which would read as a pass.
    if (schema["$async"]) return { problem: "$async is not JSON Schema" };
    // Older servers write draft 7 without saying so.
    const isDraft7 = typeof dialect === "string" ? /draft-0\d/.test(dialect) : !draft2020().validateSchema(schema);
    // Without an id, Ajv cannot follow a reference to the root.
    return (isDraft7 ? draft7() : draft2020()).compile({ $id: "arguments", ...schema });
  } catch (error) {
    return { problem: messageOf(error) };
  }
}
