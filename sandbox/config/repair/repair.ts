// Servers write schemas in every draft, and with mistakes. This says one again in draft 2020-12, and leaves out what
// cannot be understood: the result takes all that the server meant to take.
import type { JsonObject } from "../../util/json.js";
import { Findings, type Reader } from "./findings.js";
import { isConstraint, mendKeywords } from "./keywords.js";
import { loosenAround } from "./loosen.js";
import { translate, translateNullable } from "./older-drafts.js";
import { cutLoops, linkReferences, writeReferences } from "./references.js";

const KNOWN_TO_CLIENTS = /^https?:\/\/json-schema\.org\/(?:draft-0[67]|draft\/(?:2019-09|2020-12))\/schema#?$/;

export interface Repaired {
  schema: JsonObject;
  /** The reader would refuse the schema as it was written. */
  isRefused: boolean;
  /** A pointer to each keyword that was not understood. */
  ignored: string[];
}

/** `reshape` may change the result further. While it runs, each `$ref` holds its target. */
export function repairSchema(
  written: JsonObject,
  reader: Reader,
  reshape?: (root: JsonObject, schemas: readonly JsonObject[], findings: Findings) => void,
): Repaired {
  const root = JSON.parse(JSON.stringify(written)) as JsonObject;
  const findings = new Findings(reader);
  const dialect = typeof root["$schema"] === "string" ? root["$schema"] : "";
  if ("$schema" in root && !KNOWN_TO_CLIENTS.test(dialect)) findings.refused();

  const pointers = linkReferences(root, written, findings);
  const schemas = [...pointers.keys()];
  for (const schema of schemas) {
    // Up to draft 7, a reference stands for the whole schema that it is in.
    if (reader === "gate" && schema !== root && schema["$ref"] && /draft-0\d/.test(dialect))
      for (const keyword of Object.keys(schema).filter(isConstraint)) delete schema[keyword];
    translate(schema, /draft-0\d|2019-09/.test(dialect), findings);
    mendKeywords(schema, findings);
    delete schema["$schema"];
  }
  // Arguments and structured results are objects, whatever the root says.
  if (root["type"] !== "object") findings.refused();
  if (![root["type"] ?? "object"].flat().includes("object")) findings.drop(root, "type");
  root["type"] = "object";

  cutLoops(schemas, findings);
  loosenAround(schemas, findings);
  for (const schema of schemas) translateNullable(schema, schema === root, findings);
  reshape?.(root, schemas, findings);
  writeReferences(root);
  if (dialect.includes("2020-12") && KNOWN_TO_CLIENTS.test(dialect)) root["$schema"] = dialect;

  const ignored = findings.ignored.map(({ schema, keyword }) => `${pointers.get(schema)}/${keyword}`.slice(1));
  return { schema: root, isRefused: findings.isRefused, ignored: [...new Set(ignored)] };
}
