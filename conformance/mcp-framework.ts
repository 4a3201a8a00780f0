// Agent-Safe's MCP vector: the way from a `tools/call` and a tool binding to an intent.
import * as z from "zod";
import type { JsonObject } from "../sandbox/util/json.js";
import { bindInside, requestSchema } from "./inside.js";
import { compareIntent } from "./intents.js";
import { type Outcome, type Problem, checkCase, compareValues, jsonObject } from "./outcome.js";
import { type Setup, actorSchema, captureSchema, toolBindingSchema } from "./setup.js";
import { sendOverWire } from "./wire.js";

const vectorSchema = z.object({
  framework: z.literal("mcp"),
  record: requestSchema,
  tool_binding: toolBindingSchema,
  proposal: z.looseObject({ parameters: jsonObject }),
  trusted_context: z.looseObject({
    tenantId: z.string(),
    actor: actorSchema,
    context: z.looseObject({ mcp_server: z.string(), mcp_transport: z.string() }),
    idempotencyKey: z.string(),
  }),
  capture: captureSchema,
  canonical_json: z.string(),
  intent_hash: z.string(),
});
type Vector = z.infer<typeof vectorSchema>;

export function isMcpVector(file: JsonObject): boolean {
  return file["framework"] === "mcp" || "tool_binding" in file;
}

export function checkMcpVector(file: JsonObject): Promise<Outcome[]> {
  const parsed = vectorSchema.safeParse(file);
  return Promise.all([
    checkCase({ kind: "MCP calls from inside", name: "from inside" }, parsed, fromInside),
    checkCase({ kind: "MCP calls over the wire", name: "over the wire" }, parsed, (vector) =>
      overWire(vector, JSON.stringify(file["record"])),
    ),
  ]);
}

function fromInside(vector: Vector): Problem[] {
  const bound = bindInside(vector.record, setupOf(vector));
  if (!bound.ok) return [{ message: `the call is refused with ${bound.code}: ${bound.message}` }];
  return [
    ...compareValues("proposal", vector.proposal, bound.proposal),
    ...compareValues("trusted_context", vector.trusted_context, bound.trustedContext),
    ...compareIntent(vector, bound.intent, bound.intentHash),
  ];
}

async function overWire(vector: Vector, request: string): Promise<Problem[]> {
  const { record, response, dispatched } = await sendOverWire([request], setupOf(vector));
  if (!record?.intent) return [{ message: `the gate captured no intent, and answered ${JSON.stringify(response)}` }];
  return [
    ...compareIntent(vector, record.intent, record.intentHash),
    ...compareValues("what the tool got", [vector.proposal.parameters], dispatched),
  ];
}

function setupOf({ trusted_context: trusted, tool_binding: binding, capture }: Vector): Setup {
  return {
    identity: { tenantId: trusted.tenantId, actor: trusted.actor },
    server: trusted.context.mcp_server,
    transport: trusted.context.mcp_transport,
    capture,
    idempotency_key: trusted.idempotencyKey,
    tool_bindings: [binding],
  };
}
