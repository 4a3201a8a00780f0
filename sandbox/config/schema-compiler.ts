// Ajv is slow to load, so it is bundled apart and loaded at the first JSON Schema.
import { Ajv, type Options, type ValidateFunction, str } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import type { JsonObject } from "../util/json.js";
import type { Pattern } from "../util/re2.js";
import { messageOf } from "../util/text.js";

/** Handed in, so that this bundle holds no second copy of an engine. */
type ReadPattern = (source: string) => Pattern | undefined;

const validators: { draft7?: Ajv; draft2020?: Ajv; repaired?: Ajv } = {};

/** For a schema that the user wrote. */
export function compileSchema(
  { $schema: dialect, ...schema }: JsonObject,
  read: ReadPattern,
): ValidateFunction | { problem: string } {
  const draft7 = (): Ajv => (validators.draft7 ??= validator(Ajv, read));
  const draft2020 = (): Ajv => (validators.draft2020 ??= validator(Ajv2020, read));
  try {
    // An asynchronous validator answers with a promise, which would read as a pass.
    if (schema["$async"]) return { problem: "$async is not JSON Schema" };
    // Draft 7 is often written without saying so.
    const isDraft7 = typeof dialect === "string" ? /draft-0\d/.test(dialect) : !draft2020().validateSchema(schema);
    return compileWith(isDraft7 ? draft7() : draft2020(), schema);
  } catch (error) {
    return { problem: messageOf(error) };
  }
}

/** For a server's schema, once it is repaired. If it is still too much for Ajv, the server alone checks the values. */
export function compileRepaired(schema: JsonObject, read: ReadPattern): ValidateFunction {
  const ajv = (validators.repaired ??= validator(Ajv2020, read, { meta: false, validateSchema: false }));
  try {
    return compileWith(ajv, schema);
  } catch {
    return ajv.compile(true);
  }
}

/** Without an id, Ajv cannot follow a reference to the root. */
function compileWith(ajv: Ajv, schema: JsonObject): ValidateFunction {
  return ajv.compile({ $id: "arguments", ...schema });
}

function validator(Draft: new (options: Options) => Ajv, read: ReadPattern, more?: Options): Ajv {
  const regExp = (source: string) => {
    const pattern = read(source)!;
    // Ajv tells patterns apart by their text.
    return { test: (text: string) => pattern.test(text), toString: () => source };
  };
  // A format is an annotation, and nothing may be coerced or filled in: the tool gets what was sent.
  const ajv = new Draft({
    strict: false,
    validateFormats: false,
    addUsedSchema: false,
    logger: false,
    ownProperties: true,
    code: { regExp: Object.assign(regExp, { code: "regExp" }) },
    ...more,
  });
  return ajv.removeKeyword("multipleOf").addKeyword({
    keyword: "multipleOf",
    type: "number",
    errors: false,
    error: { message: ({ schemaCode }) => str`must be multiple of ${schemaCode}` },
    validate: isMultiple,
  });
}

/** In binary, 19.99 / 0.01 is not quite a whole number. */
function isMultiple(step: number, value: number): boolean {
  if (Number.isInteger(step)) return value % step === 0;
  const times = value / step;
  return Math.abs(times - Math.round(times)) <= Math.abs(times) * 4 * Number.EPSILON;
}
