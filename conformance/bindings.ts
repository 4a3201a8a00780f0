// Our binding vectors: a request gives a proposal, bytes and a hash, or a refusal. Each is tried from both sides.
import * as z from "zod";
import { bindInside, requestSchema } from "./inside.js";
import { compareIntent } from "./intents.js";
import { type Problem, compareValues, jsonObject, shapeProblems } from "./outcome.js";
import { type Setup, deploymentSchema } from "./setup.js";
import { sendOverWire } from "./wire.js";

export const bindingCaseSchema = z.strictObject({
  name: z.string(),
  /** Text, because a JSON library may not keep `-0` or the order of keys. */
  request: z.string(),
  deployment: deploymentSchema.optional(),
  expected: z.union([
    z.strictObject({
      proposal: jsonObject,
      arguments_digest: z.string(),
      canonical_json: z.string(),
      intent_hash: z.string(),
    }),
    z.strictObject({ refusal: z.string() }),
  ]),
});

export async function checkBinding(
  { request, deployment, expected }: z.infer<typeof bindingCaseSchema>,
  shared: Setup,
): Promise<Problem[]> {
  const parsed = requestSchema.safeParse(JSON.parse(request));
  if (!parsed.success) return shapeProblems(parsed.error);
  const setup = { ...shared, identity: { ...shared.identity, ...deployment } };
  const bound = bindInside(parsed.data, setup);
  // A gate's own default key differs for each call, so it is given the library's.
  const key = bound.ok ? bound.trustedContext.idempotencyKey : undefined;
  const { record, dispatched } = await sendOverWire([request], { ...setup, idempotency_key: key });

  if ("refusal" in expected) {
    return [
      ...compareValues("refusal", expected.refusal, bound.ok ? null : bound.code),
      ...overWire([
        ...compareValues(
          "refusal",
          [expected.refusal],
          record?.reasons.map(({ code }) => code),
        ),
        ...compareValues("what the tool got", [], dispatched),
      ]),
    ];
  }
  if (!bound.ok) return [{ message: `the call is refused with ${bound.code}: ${bound.message}` }];
  return [
    ...compareValues("proposal", expected.proposal, bound.proposal),
    ...compareValues("arguments_digest", expected.arguments_digest, bound.argumentsDigest),
    ...compareIntent(expected, bound.intent, bound.intentHash),
    ...overWire([
      ...compareIntent(expected, record?.intent, record?.intentHash),
      ...compareValues("what the tool got", [expected.proposal["parameters"]], dispatched),
    ]),
  ];
}

function overWire(problems: Problem[]): Problem[] {
  return problems.map((problem) => ({ ...problem, message: `over the wire, ${problem.message}` }));
}
