// Checks arguments against a JSON Schema, as other servers and `arguments:` give one.
import { createRequire } from "node:module";
import type { ErrorObject } from "ajv";
import type { ArgumentsSchema, SchemaIssue } from "../guard/arguments.js";
import { packageFile } from "../package-files.js";
import { type Json, type JsonObject, isJsonObject, own } from "../util/json.js";
import { TIME_LIMIT_MS, withinTimeLimit } from "../util/time-limit.js";
import type * as Compiler from "./schema-compiler.js";
import { patternOf } from "./schema-pattern.js";

/** With these, the time that a check takes can grow faster than the arguments do. */
const SLOW_KEYWORDS = /"(?:pattern|patternProperties|uniqueItems|\$ref|\$dynamicRef)":/;

export interface DeclaredArguments {
  names: string[];
  /** Whether the schema gives a place to an argument of this name. */
  accepts(name: string): boolean;
  /** The schema itself. */
  root: JsonObject;
  /** The argument's own schema, where it has one. */
  schemaOf(name: string): JsonObject | undefined;
}

/** The top-level arguments that a schema names, through its references and alternatives. */
export function declaredArguments(root: JsonObject): DeclaredArguments {
  const properties = new Map<string, Json>();
  const patterns: string[] = [];
  let isMap = false;
  const schemas = new Set<Json | undefined>([root]);
  for (const schema of schemas) {
    if (!isJsonObject(schema)) continue;
    const { properties: named, patternProperties, additionalProperties, $ref, dependentSchemas } = schema;
    if (isJsonObject(named))
      for (const [name, property] of Object.entries(named))
        properties.set(name, properties.has(name) ? true : property);
    if (isJsonObject(patternProperties)) patterns.push(...Object.keys(patternProperties));
    isMap ||= isJsonObject(additionalProperties) && Object.keys(additionalProperties).length > 0;
    if (typeof $ref === "string") schemas.add(pointedAt(root, $ref));
    const branches = ["allOf", "anyOf", "oneOf", "if", "then", "else"].flatMap((keyword) => schema[keyword] ?? []);
    for (const branch of [...branches, ...(isJsonObject(dependentSchemas) ? Object.values(dependentSchemas) : [])])
      schemas.add(branch);
  }
  return {
    root,
    names: [...properties.keys()],
    accepts: (name) => isMap || properties.has(name) || patterns.some((pattern) => patternOf(pattern).test(name)),
    schemaOf: (name) => [properties.get(name)].find(isJsonObject),
  };
}

/** Compiles the schema at its first use. One that cannot be compiled lets no call pass. */
export function jsonSchemaArguments(schema: JsonObject): ArgumentsSchema {
  let compiled: ReturnType<typeof compileSchema> | undefined;
  let mayRunLong: boolean | undefined;
  const declared = declaredArguments(schema);
  const failure = (issue: SchemaIssue) => ({ success: false as const, error: { issues: [issue] } });
  return {
    safeParse(input) {
      compiled ??= compileSchema(schema);
      if (typeof compiled !== "function")
        return failure({ path: [], message: "the schema itself is not valid JSON Schema" });
      const validate = compiled;
      const check = (): ReturnType<ArgumentsSchema["safeParse"]> => {
        const unknown = Object.keys(input as JsonObject).find((name) => !declared.accepts(name));
        if (unknown !== undefined) return failure({ path: [], message: "unknown argument", keys: [unknown] });
        return validate(input) ? { success: true, data: input } : failure(issueOf(validate.errors?.at(-1)));
      };
      mayRunLong ??= SLOW_KEYWORDS.test(JSON.stringify(schema));
      if (!mayRunLong) return check();
      return (
        withinTimeLimit(check)?.value ??
        failure({ path: [], message: `checking took longer than the limit of ${TIME_LIMIT_MS} ms` })
      );
    },
  };
}

let compiler: typeof Compiler | undefined;

export function compileSchema(schema: JsonObject): ReturnType<typeof Compiler.compileSchema> {
  compiler ??= createRequire(import.meta.url)(packageFile("dist/schema-compiler.cjs")) as typeof Compiler;
  return compiler.compileSchema(schema);
}

function issueOf(error: ErrorObject | undefined): SchemaIssue {
  const path = error?.instancePath.split("/").slice(1) ?? [];
  const extra: unknown = error?.params["additionalProperty"];
  return { path, message: error?.message ?? "no cause given", keys: typeof extra === "string" ? [extra] : undefined };
}

export function pointedAt(root: JsonObject, reference: string): Json | undefined {
  if (!reference.startsWith("#/")) return undefined;
  const steps = reference
    .slice(2)
    .split("/")
    .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
  return steps.reduce<Json | undefined>(
    (node, step) => (typeof node === "object" && node !== null ? own(node as JsonObject, step) : undefined),
    root,
  );
}
