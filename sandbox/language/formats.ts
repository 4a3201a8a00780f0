// The two file formats as JSON Schema, made from the zod schemas that check them.
import * as z from "zod";
import { configSchema } from "../config/config-schema.js";
import { scenarioSchema } from "../scenario/scenario-schema.js";
import { FORMAT_VERSION, versionSchema } from "../yaml/shared-schemas.js";
import type { Path } from "../yaml/yaml-file.js";

export type JsonSchema = z.core.JSONSchema.JSONSchema;

const FORMATS = {
  gatehouse: { title: "Gatehouse configuration", schema: configSchema },
  scenario: { title: "Gatehouse scenario", schema: scenarioSchema },
};
export type Format = keyof typeof FORMATS;
export const FORMAT_NAMES = Object.keys(FORMATS) as Format[];

const made: Partial<Record<Format, JsonSchema>> = {};

export function jsonSchemaOf(format: Format): JsonSchema {
  const { title, schema } = FORMATS[format];
  return (made[format] ??= {
    ...z.toJSONSchema(schema, { io: "input", target: "draft-7", unrepresentable: "any", override: loosen }),
    title,
    patternProperties: { "^x-": {} },
  });
}

/** Every form that the value at this path may take. */
export function schemasAt(format: Format, path: Path): JsonSchema[] {
  return path.reduce(
    (schemas, step) => schemas.flatMap((schema) => alternativesOf(childOf(schema, step))),
    [jsonSchemaOf(format)],
  );
}

function childOf({ items, properties = {}, additionalProperties }: JsonSchema, step: PropertyKey): unknown {
  if (typeof step === "number") return items;
  return Object.hasOwn(properties, step) ? properties[String(step)] : additionalProperties;
}

function alternativesOf(given: unknown): JsonSchema[] {
  if (typeof given !== "object" || given === null) return [];
  const schema = given as JsonSchema;
  return [schema, ...[...(schema.anyOf ?? []), ...(schema.oneOf ?? [])].flatMap(alternativesOf)];
}

/** zod leaves out what a preprocessing step forgives, and an editor must not flag a file that Gatehouse reads. */
function loosen({ zodSchema, jsonSchema }: { zodSchema: z.core.$ZodType; jsonSchema: JsonSchema }): void {
  if (!(zodSchema instanceof z.ZodPipe)) return;
  const { type, enum: words } = jsonSchema;
  if (zodSchema === (versionSchema as z.ZodType)) {
    delete jsonSchema.type;
    jsonSchema.enum = [FORMAT_VERSION, String(FORMAT_VERSION)];
  } else if (words) {
    delete jsonSchema.enum;
    const anyCase = words.join("|").replace(/[a-z]/gi, (letter) => `[${letter.toLowerCase()}${letter.toUpperCase()}]`);
    jsonSchema.anyOf = [{ enum: words }, { pattern: `^\\s*(${anyCase})\\s*$` }];
  } else if (typeof type === "string" && zodSchema.safeParse(null).success) {
    Object.assign(jsonSchema, { type: [type, "null"] });
  }
}
