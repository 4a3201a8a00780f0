// Our attestation and origin proof vectors: a stamped request gives a verdict and its reasons.
import * as z from "zod";
import { type Problem, compareValues, jsonObject } from "./outcome.js";
import type { Setup } from "./setup.js";
import { sendOverWire } from "./wire.js";

export const stampCaseSchema = z.strictObject({
  name: z.string(),
  request: jsonObject,
  /** How often the request is sent to one gate. The last answer counts. */
  times: z.int().min(1).max(10).default(1),
  expected: z.strictObject({ verdict: z.string(), reasons: z.array(z.string()), tool_runs: z.int() }),
});

export async function checkStamps(
  { request, times, expected }: z.infer<typeof stampCaseSchema>,
  setup: Setup,
): Promise<Problem[]> {
  const requests = Array.from({ length: times }, () => JSON.stringify(request));
  const { record, dispatched } = await sendOverWire(requests, setup);
  return [
    ...compareValues("verdict", expected.verdict, record?.verdict),
    ...compareValues(
      "reasons",
      expected.reasons,
      record?.reasons.map(({ code }) => code),
    ),
    ...compareValues("tool_runs", expected.tool_runs, dispatched.length),
  ];
}
