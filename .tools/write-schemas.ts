// Writes the JSON Schemas of the file formats into dist/. The build runs it, so they cannot go stale.
import { mkdirSync, writeFileSync } from "node:fs";
import { FORMAT_NAMES, jsonSchemaOf } from "../sandbox/language/formats.js";

mkdirSync("dist/schemas", { recursive: true });
for (const format of FORMAT_NAMES)
  writeFileSync(`dist/schemas/${format}.schema.json`, `${JSON.stringify(jsonSchemaOf(format), null, 2)}\n`);
