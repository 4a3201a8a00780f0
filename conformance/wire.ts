// A request's way from outside: as JSON-RPC text, through a connection, into a real gate.
import { Gate } from "../sandbox/gate/gate.js";
import type { Policy } from "../sandbox/gate/policy.js";
import type { Tool } from "../sandbox/gate/tool.js";
import { HostKey } from "../sandbox/host/stamps.js";
import { DEFAULT_ARGUMENT_LIMITS } from "../sandbox/intent/limits.js";
import { Connection } from "../sandbox/mcp/server/connection.js";
import { textResult } from "../sandbox/record/answer.js";
import type { DenialForm } from "../sandbox/record/denial.js";
import type { CallRecord } from "../sandbox/record/record.js";
import type { JsonObject } from "../sandbox/util/json.js";
import { type Setup, bindingOf } from "./setup.js";

export interface Exchange {
  /** The answer to the last request, and the gate's record of it. */
  response?: unknown;
  record?: CallRecord;
  /** The arguments that reached a tool, for all the requests. */
  dispatched: JsonObject[];
}

/** Sends the requests in turn to one fresh gate. */
export async function sendOverWire(
  requests: readonly string[],
  setup: Setup,
  denials: DenialForm = "error",
): Promise<Exchange> {
  const { capture, idempotency_key: idempotencyKey } = setup;
  const exchange: Exchange = { dispatched: [] };
  const policy = policyOf(setup, denials);
  const tools = setup.tool_bindings.map((declared): Tool => ({
    definition: { name: declared.tool, inputSchema: { type: "object" } },
    argumentsSchema: bindingOf(declared).argumentsSchema,
    server: setup.server,
    invoke(args) {
      exchange.dispatched.push(args);
      return { result: textResult("Done.") };
    },
  }));
  const gate = new Gate({
    key: new HostKey(setup.host?.secret),
    policy: () => policy,
    tool: (name) => tools.find(({ definition }) => definition.name === name),
    runtime: { now: () => Date.parse(capture.captured_at), newId: () => capture.intent_id },
    idempotencyKey: idempotencyKey === undefined ? undefined : () => idempotencyKey,
    onRecord: (record) => (exchange.record = record),
  });
  const conversation = { id: "conformance", kind: "replay", label: "conformance" } as const;
  const connection = new Connection(
    {
      call: (request) => gate.call({ ...request, conversation, transport: setup.transport }),
      tools: () => tools.map(({ definition }) => definition),
    },
    // A vector pins responses, not notifications.
    () => {},
  );
  try {
    for (const request of requests) exchange.response = await connection.transport.receive(request);
    return exchange;
  } finally {
    await connection.close();
  }
}

function policyOf({ tool_bindings: declared, identity, capture, host }: Setup, denials: DenialForm): Policy {
  return {
    bindings: new Map(declared.map((binding) => [binding.tool, bindingOf(binding)])),
    rules: declared.map(({ tool, rule = "ALLOW" }) => ({ id: tool, tools: [tool], verdict: rule })),
    identity,
    denials,
    minReputation: host?.min_reputation ?? 0,
    intentTtlSeconds: capture.ttl_seconds,
    // The stamps come with the request, so nothing here attests a channel or traces an origin.
    host: { channels: [], issuer: host?.issuer ?? "", audience: host?.audience ?? "" },
    limits: { ...DEFAULT_ARGUMENT_LIMITS, originMemory: 0 },
  };
}
