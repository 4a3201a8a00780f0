// Our denial vectors: a request gives one whole response in each form.
import * as z from "zod";
import { type Problem, compareValues, jsonObject } from "./outcome.js";
import type { Setup } from "./setup.js";
import { sendOverWire } from "./wire.js";

export const denialCaseSchema = z.strictObject({
  name: z.string(),
  request: jsonObject,
  expected: z.strictObject({ error: jsonObject, result: jsonObject }),
});

export async function checkDenial(
  { request, expected }: z.infer<typeof denialCaseSchema>,
  setup: Setup,
): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const form of ["error", "result"] as const) {
    const { response = null, dispatched } = await sendOverWire([JSON.stringify(request)], setup, form);
    problems.push(
      ...compareValues(`the ${form} form`, expected[form], JSON.parse(JSON.stringify(response), maskFreeText)),
      ...compareValues("what the tool got", [], dispatched),
    );
  }
  return problems;
}

/** Another implementation chooses its own sentences and its own end for a retry handle. */
function maskFreeText(key: string, value: unknown): unknown {
  if (typeof value !== "string") return value;
  if (key === "message" || key === "text")
    return value.replace(/^(MCP server denied tools\/call '[^']*'\. )?.+$/s, "$1<text>");
  if (key === "retryHandle" || key === "authorizationContextId") return value.replace(/-[\da-f]{8}$/, "-<8 hex>");
  return value;
}
