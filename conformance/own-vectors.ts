// The envelope of our own vectors: a kind, one setup, and its cases.
import * as z from "zod";
import { type JsonObject, isJsonObject } from "../sandbox/util/json.js";
import { bindingCaseSchema, checkBinding } from "./bindings.js";
import { checkDenial, denialCaseSchema } from "./denials.js";
import { type Kind, type Outcome, type Problem, checkCase, nameOf, shapeProblems } from "./outcome.js";
import { type Setup, setupSchema } from "./setup.js";
import { checkStamps, stampCaseSchema } from "./stamps.js";

const CHECKERS = {
  "bindings/1": checker("binding cases", bindingCaseSchema, checkBinding),
  "attestations/1": checker("attestation cases", stampCaseSchema, checkStamps),
  "origin-proofs/1": checker("origin proof cases", stampCaseSchema, checkStamps),
  "denials/1": checker("denial cases", denialCaseSchema, checkDenial),
};

const fileSchema = z.strictObject({
  gatehouse_vectors: z.literal(Object.keys(CHECKERS) as (keyof typeof CHECKERS)[]),
  description: z.string(),
  setup: setupSchema,
  cases: z.array(z.unknown()).min(1),
});

export function isOwnVector(file: JsonObject): boolean {
  return "gatehouse_vectors" in file || (isJsonObject(file["setup"]) && "tool_bindings" in file["setup"]);
}

export async function checkOwnVectors(file: JsonObject): Promise<Outcome[]> {
  const parsed = fileSchema.safeParse(file);
  if (!parsed.success)
    return [{ kind: "damaged vector files", name: "whole file", problems: shapeProblems(parsed.error) }];
  const { gatehouse_vectors: format, setup, cases } = parsed.data;
  return Promise.all(
    cases.map((vector, index) => CHECKERS[format](nameOf(vector, "name", `case ${index + 1}`), vector, setup)),
  );
}

function checker<Vector>(
  kind: Kind,
  schema: z.ZodType<Vector>,
  check: (vector: Vector, setup: Setup) => Promise<Problem[]>,
) {
  return (name: string, vector: unknown, setup: Setup) =>
    checkCase({ kind, name }, schema.safeParse(vector), (parsed) => check(parsed, setup));
}
