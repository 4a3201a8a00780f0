// A request's way through the library: `bindMcpInvocation`, then `captureIntent`.
import * as z from "zod";
import { type BoundInvocation, bindMcpInvocation } from "../sandbox/guard/bind.js";
import type { Refusal } from "../sandbox/guard/refusal.js";
import { type CapturedIntent, captureIntent } from "../sandbox/intent/intent.js";
import { type Setup, bindingOf } from "./setup.js";

export const requestSchema = z.object({
  jsonrpc: z.literal("2.0"),
  id: z.union([z.string(), z.number()]),
  method: z.literal("tools/call"),
  params: z.object({ name: z.string(), arguments: z.unknown().optional() }),
});

export function bindInside(
  { id, params }: z.infer<typeof requestSchema>,
  setup: Setup,
): (BoundInvocation & CapturedIntent) | Refusal {
  const { server, transport, capture } = setup;
  const declared = setup.tool_bindings.find(({ tool }) => tool === params.name);
  const bound = bindMcpInvocation(
    declared && bindingOf(declared),
    {
      tool: params.name,
      arguments: params.arguments,
      server,
      transport,
      toolCallId: String(id),
      idempotencyKey: setup.idempotency_key,
    },
    setup.identity,
  );
  if (!bound.ok) return bound;
  const captured = captureIntent(bound.proposal, bound.trustedContext, {
    intentId: capture.intent_id,
    now: Date.parse(capture.captured_at),
    ttlSeconds: capture.ttl_seconds,
  });
  return { ...bound, ...captured };
}
