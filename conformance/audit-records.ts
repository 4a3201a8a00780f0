// SEP-3004's known answers: a protected body, its canonical bytes and its event hash.
import * as z from "zod";
import { protectedBody } from "../sandbox/audit/entry.js";
import { sha256Hex } from "../sandbox/intent/canonical.js";
import type { Json, JsonObject } from "../sandbox/util/json.js";
import { type Outcome, checkCase, compareBytes, jsonObject, nameOf, resembles } from "./outcome.js";

const recordSchema = z.object({ protected_body: jsonObject, canonical_json: z.string(), event_hash: z.string() });

function isRecord(value: Json): boolean {
  return resembles(value, Object.keys(recordSchema.shape));
}

function listsOfRecords(file: JsonObject): [string, Json[]][] {
  return Object.entries(file).filter(
    (member): member is [string, Json[]] => Array.isArray(member[1]) && member[1].some(isRecord),
  );
}

export function isAuditVector(file: JsonObject): boolean {
  return isRecord(file) || listsOfRecords(file).length > 0;
}

export function checkAuditRecords(file: JsonObject): Promise<Outcome[]> {
  const lists: [string, Json[]][] = isRecord(file) ? [["vectors", [file]]] : listsOfRecords(file);
  return Promise.all(
    lists.flatMap(([listName, records]) =>
      records.map((record, index) =>
        checkCase(
          { kind: "audit records", name: nameOf(record, "name", `record ${index + 1}`) },
          recordSchema.safeParse(record),
          (vector) => {
            const body = protectedBody(vector.protected_body);
            return [
              ...compareBytes("the name of the list", "vectors", listName),
              ...compareBytes("canonical_json", vector.canonical_json, body),
              ...compareBytes("event_hash", vector.event_hash, sha256Hex(body)),
            ];
          },
        ),
      ),
    ),
  );
}
