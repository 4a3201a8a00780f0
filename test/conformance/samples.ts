// Small vectors in the public shapes, with data of our own.
import canonicalize from "canonicalize";
import { bind, sha256 } from "./reference.js";

const pinned = (binding) => ({
  binding,
  canonical_json: canonicalize(binding),
  intent_hash: sha256(canonicalize(binding)),
});

export const intent = {
  ...pinned({ loan: { days: 14, desk: "east" } }),
  mutations: [
    { path: "loan.days", value: 28, ...pinned({ loan: { days: 28, desk: "east" } }) },
    { path: "loan.desk", value: null, ...pinned({ loan: { days: 14 } }) },
    { path: "loan.desk", value: null, ...pinned({ loan: { days: 14, desk: null } }) },
  ],
};

const body = {
  event_id: "e-1",
  occurred_at: "2026-04-07T09:30:00.000Z",
  principal_id: "desk",
  event_type: "tool_call",
  tool_name: "renew",
  outcome: "allowed",
  previous_hash: null,
  extensions: { "caller-governance": { purpose_declared: "Renew a loan" } },
};
export const audit = {
  vectors: [
    { protected_body: body, canonical_json: canonicalize(body), event_hash: sha256(canonicalize(body)).slice(7) },
  ],
};

const record = {
  jsonrpc: "2.0",
  id: "c-1",
  method: "tools/call",
  params: { name: "renew", arguments: { loan: "L-1" } },
};
const toolBinding = {
  tool: "renew",
  action: "renew",
  system: "library",
  operation: "put",
  target: "loan:{loan}",
  consequential: ["loan"],
};
const identity = { tenantId: "town", actor: { id: "desk", type: "AI_AGENT" } };
const capture = { intent_id: "i-1", captured_at: "2026-04-07T09:30:00.000Z", ttl_seconds: 30 };
const setup = {
  identity,
  capture,
  server: "books",
  transport: "stdio",
  idempotency_key: "k-1",
  tool_bindings: [{ ...toolBinding, arguments: { loan: "string" } }],
};
const { proposal, canonical_json, intent_hash } = bind(setup, record);
const binding = JSON.parse(canonical_json);
const { idempotency_key: idempotencyKey, ...context } = binding.context;

export const mcp = {
  framework: "mcp",
  record,
  tool_binding: toolBinding,
  proposal,
  trusted_context: { ...identity, downstreamTarget: binding.downstream_target, context, idempotencyKey },
  capture,
  binding,
  canonical_json,
  intent_hash,
};

export const SAMPLE_FILES = {
  "a/deep/intent.json": JSON.stringify(intent),
  "audit.json": JSON.stringify(audit),
  "call.json": JSON.stringify(mcp),
  "pairs/input/order.json": '{ "b": 1.50, "a": "\\u00e9" }',
  "pairs/output/order.json": '{"a":"é","b":1.5}',
};
