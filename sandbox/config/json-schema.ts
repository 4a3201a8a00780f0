// Checks arguments against a JSON Schema, as other servers and `arguments:` give one.
import { createRequire } from "node:module";
import { unescape } from "node:querystring";
import type { ErrorObject } from "ajv";
import type { NamingSchema } from "../gate/checks/limits.js";
import type { ArgumentsSchema, SchemaIssue } from "../guard/arguments.js";
import { packageFile } from "../package-files.js";
import { type Json, type JsonObject, isJsonObject } from "../util/json.js";
import { TIME_LIMIT_MS, withinTimeLimit } from "../util/time-limit.js";
import { type Repaired, repairSchema } from "./repair/repair.js";
import { pointedAt } from "./repair/subschemas.js";
import type * as Compiler from "./schema-compiler.js";
import { patternOf, serverPatternOf } from "./schema-pattern.js";

export { pointedAt };

/** With these, the time that a check takes can grow faster than the arguments do. */
const SLOW_KEYWORDS = /"(?:pattern|patternProperties|uniqueItems|\$ref|\$dynamicRef)":/;

export interface DeclaredArguments {
  names: string[];
  /** What becomes of the arguments that it does not name. `unsaid`: a server's schema says nothing of any, so they pass. */
  others: "refused" | "invited" | "unsaid";
  /** Whether the schema gives a place to an argument of this name. */
  accepts(name: string): boolean;
  /** The schema itself. */
  root: JsonObject;
  /** The argument's own schema, where it has one. */
  schemaOf(name: string): JsonObject | undefined;
}

/** The top-level arguments that a schema names, through its references and alternatives. */
export function declaredArguments(root: JsonObject, writtenBy: "user" | "server" = "user"): DeclaredArguments {
  const properties = new Map<string, Json>();
  const demanded: Json[] = [];
  const patterns: string[] = [];
  let isOpen = false;
  let isUnsaid = writtenBy === "server";
  const schemas = new Set<Json | undefined>([root]);
  for (const schema of schemas) {
    if (!isJsonObject(schema)) continue;
    const { properties: named, patternProperties, $ref, required = [], dependentRequired, dependentSchemas } = schema;
    const rest = schema["additionalProperties"] ?? schema["unevaluatedProperties"];
    for (const [name, property] of entriesOf(named)) properties.set(name, properties.has(name) ? true : property);
    demanded.push(...[required, ...entriesOf(dependentRequired).flat()].flat());
    patterns.push(...entriesOf(patternProperties).map(([pattern]) => pattern));
    isOpen ||= rest === true || isJsonObject(rest);
    isUnsaid &&= (named ?? patternProperties ?? rest) === undefined;
    if (typeof $ref === "string") schemas.add(pointedAt(root, $ref) ?? pointedAt(root, unescape($ref)));
    const branches = ["allOf", "anyOf", "oneOf", "if", "then", "else"].flatMap((keyword) => schema[keyword] ?? []);
    for (const branch of [...branches, ...entriesOf(dependentSchemas).map(([, dependent]) => dependent)])
      schemas.add(branch);
  }
  const names = new Set([...properties.keys(), ...demanded.filter((name) => typeof name === "string")]);
  const isClosed = root["additionalProperties"] === false;
  const takesAny = (isOpen && !isClosed) || isUnsaid;
  const read = writtenBy === "server" ? serverPatternOf : patternOf;
  return {
    root,
    names: [...names],
    others: isUnsaid ? "unsaid" : takesAny || patterns.length > 0 ? "invited" : "refused",
    accepts: (name) => takesAny || names.has(name) || patterns.some((pattern) => read(pattern)?.test(name)),
    schemaOf: (name) => [properties.get(name)].find(isJsonObject),
  };
}

function entriesOf(map: Json | undefined): [string, Json][] {
  return isJsonObject(map) ? Object.entries(map) : [];
}

const understoodSchemas = new WeakMap<JsonObject, Pick<Repaired, "ignored"> & { declared: DeclaredArguments }>();

/** As much of a server's schema as can be understood. */
export function understood(written: JsonObject): Pick<Repaired, "ignored"> & { declared: DeclaredArguments } {
  if (!understoodSchemas.has(written)) {
    const { schema, ignored } = repairSchema(written, "gate");
    understoodSchemas.set(written, { ignored, declared: declaredArguments(schema, "server") });
  }
  return understoodSchemas.get(written)!;
}

/** For a schema that the user wrote. One that cannot be compiled lets no call pass. */
export function jsonSchemaArguments(schema: JsonObject): NamingSchema {
  return checkedBy(declaredArguments(schema), () => compileSchema(schema));
}

/** For a server's schema. What cannot be understood in it is left for the server to check. */
export function serverSchemaArguments(written: JsonObject): NamingSchema {
  const { declared } = understood(written);
  return checkedBy(declared, () => compiler().compileRepaired(declared.root, serverPatternOf));
}

/** Compiles the schema at its first use. */
function checkedBy(declared: DeclaredArguments, compile: () => ReturnType<typeof compileSchema>): NamingSchema {
  let compiled: ReturnType<typeof compileSchema> | undefined;
  let mayRunLong: boolean | undefined;
  const failure = (issue: SchemaIssue) => ({ success: false as const, error: { issues: [issue] } });
  return {
    namedArguments: declared.others === "refused" ? undefined : declared.names,
    safeParse(input) {
      compiled ??= compile();
      if (typeof compiled !== "function")
        return failure({ path: [], message: "the schema itself is not valid JSON Schema" });
      const validate = compiled;
      const check = (): ReturnType<ArgumentsSchema["safeParse"]> => {
        const unknown = Object.keys(input as JsonObject).find((name) => !declared.accepts(name));
        if (unknown !== undefined) return failure({ path: [], message: "unknown argument", keys: [unknown] });
        return validate(input) ? { success: true, data: input } : failure(issueOf(validate.errors?.at(-1)));
      };
      mayRunLong ??= SLOW_KEYWORDS.test(JSON.stringify(declared.root));
      if (!mayRunLong) return check();
      return (
        withinTimeLimit(check)?.value ??
        failure({ path: [], message: `checking took longer than the limit of ${TIME_LIMIT_MS} ms` })
      );
    },
  };
}

let loaded: typeof Compiler | undefined;

function compiler(): typeof Compiler {
  return (loaded ??= createRequire(import.meta.url)(packageFile("dist/schema-compiler.cjs")) as typeof Compiler);
}

export function compileSchema(schema: JsonObject): ReturnType<typeof Compiler.compileSchema> {
  return compiler().compileSchema(schema, patternOf);
}

function issueOf(error: ErrorObject | undefined): SchemaIssue {
  const path = error?.instancePath.split("/").slice(1) ?? [];
  const extra: unknown = error?.params["additionalProperty"];
  return { path, message: error?.message ?? "no cause given", keys: typeof extra === "string" ? [extra] : undefined };
}
