// Agent-Safe's hash vectors: a binding, its canonical bytes and its hash, and the same for each mutation.
import * as z from "zod";
import { intentCanonical } from "../sandbox/intent/canonical.js";
import { hashIntent } from "../sandbox/intent/intent.js";
import { type Json, type JsonObject, isJsonObject, own } from "../sandbox/util/json.js";
import {
  type Outcome,
  type Problem,
  checkCase,
  compareBytes,
  compareValues,
  jsonObject,
  nameOf,
  resembles,
} from "./outcome.js";

const pinnedSchema = z.object({ binding: jsonObject, canonical_json: z.string(), intent_hash: z.string() });
const mutationSchema = pinnedSchema.extend({ path: z.string(), value: z.json() });

const FRAMEWORK_PARTS = ["record", "tool_binding", "proposal", "trusted_context", "capture", "coverage"];
const KNOWN_PARTS = ["binding", "mutations", ...FRAMEWORK_PARTS];

// A note under any name is harmless, but a list or object under an unknown name may be cases that nobody checks.
const fileSchema = pinnedSchema
  .extend({ mutations: z.array(z.unknown()).optional() })
  .loose()
  .superRefine((file, context) => {
    for (const [key, value] of Object.entries(file)) {
      if (typeof value === "object" && value !== null && !KNOWN_PARTS.includes(key))
        context.addIssue({ code: "custom", path: [key], message: "an intent vector has no such part" });
    }
  });

export function isIntentVector(file: JsonObject): boolean {
  return resembles(file, Object.keys(pinnedSchema.shape));
}

export function checkIntents(file: JsonObject): Promise<Outcome[]> {
  const kind = "intent cases";
  const mutations = Array.isArray(file["mutations"]) ? file["mutations"] : [];
  return Promise.all([
    checkCase({ kind, name: "binding" }, fileSchema.safeParse(file), (vector) => compareIntent(vector, vector.binding)),
    ...mutations.map((mutation, index) =>
      checkCase(
        { kind, name: `mutation ${index + 1} (${nameOf(mutation, "path", "no path")})` },
        mutationSchema.safeParse(mutation),
        (vector) => [...compareIntent(vector, vector.binding), ...compareMutation(file["binding"], vector)],
      ),
    ),
  ]);
}

export function compareIntent(
  pinned: { canonical_json: string; intent_hash: string },
  intent: unknown,
  intentHash: string | null = hashIntent(intent),
): Problem[] {
  return [
    ...compareBytes("canonical_json", pinned.canonical_json, intentCanonical(intent)),
    ...compareBytes("intent_hash", pinned.intent_hash, String(intentHash)),
  ];
}

function compareMutation(base: Json | undefined, { path, value, binding }: z.infer<typeof mutationSchema>): Problem[] {
  const compareWith = (member: Json | undefined) =>
    compareValues("the mutated binding", binding, mutate(base, path.split("."), member));
  // The public vectors use null both for "set to null" and for "removed".
  return value === null && compareWith(undefined).length === 0 ? [] : compareWith(value);
}

/** A copy with the value at the path replaced. */
function mutate(base: Json | undefined, [key, ...below]: string[], value: Json | undefined): unknown {
  if (key === undefined) return value;
  if (Array.isArray(base))
    return base.map((item, index) => (String(index) === key ? mutate(item, below, value) : item));
  const members = isJsonObject(base) ? base : {};
  return { ...members, [key]: mutate(own(members, key), below, value) };
}
