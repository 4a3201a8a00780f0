// What most call records have in common. A packed record names these by their place, so they are part of the stored
// format: nothing here may be added, moved or changed. If the gate's wording moves on, lines only get longer.

const words = (text: string): string[] => text.split(" ");

/** The keys of objects, in their order. */
export const SHAPES: readonly (readonly string[])[] = [
  [],
  ...[
    "version id conversation at pending tool arguments target consequential turnId receipt userSaid stampedBy intentHash intent argumentsDigest verdict executed enforced mode locksOff usedAiInvocationForAuthz summary originTags originEvidence attestation steps reasons denial retryOf approval grant reconciliation auditError wire",
    "id kind label config",
    "turnId userIntent",
    "protocol_version tenant_id intent_id captured_at expires_at actor action context downstream_target",
    "id type runtime",
    "type resource parameters",
    "ingress mcp_tool mcp_arguments_digest mcp_consequential mcp_server mcp_transport tool_call_id idempotency_key",
    "system operation",
    "value origin seen",
    "value origin",
    "kind source field start end before match after",
    "channel toolName argumentsDigest issuer audience expiresAt issuedAt nonce mac",
    "name status detail durationMs at parts",
    "name status detail durationMs at",
    "name status detail durationMs",
    "name status detail at",
    "file line column",
    "id expiresAt finalized",
    "id meta answer",
    "aiInvocation channelPolicyAttestation originTags originProof",
    "toolName argumentsDigest issuer audience expiresAt evidence mac",
  ].map(words),
];

/** Taken out of any string that holds them. */
export const PHRASES: readonly string[] = [
  "The intent is frozen, and hashes to ",
  "The host attested '",
  "' for this tool and these arguments; the MAC is right and the nonce is fresh.",
  ", as the binding allows.",
  "It is user; the binding allows ",
  "It is composed; the binding allows ",
  "It is records; the binding allows ",
  "user, named_source, records or composed.",
  "user or records.",
  "Allowed by '",
  "', and no stricter rule matches.",
  "Allowed: ",
  "each sensitive argument has an origin that the binding allows.",
  "/sandbox/demo/gatehouse.yaml",
  "/sandbox/presets/gatehouse.yaml",
  "/gatehouse.yaml",
  "/node_modules/",
];

/** Whole values. The earlier ones take one character to name. */
export const VALUES: readonly unknown[] = [
  null,
  true,
  false,
  0,
  1,
  3,
  5,
  7,
  "",
  ...words("passed skipped user composed records to body mcp gatehouse gatehouse-host live stand-in enforce ALLOW"),
  ...words("bind hash attestation origins rules approval claim recheck dispatch stdio mocks local-agent AI_AGENT ..."),
  "agent-safe.intent/1",
  "00000000-0000-4000-8000-000000000001",
  "Sent to the tool, which has not answered yet.",
  "The arguments fit the schema, and the target is resolved.",
  "It always applies: ALLOW.",
  "Nothing asks for a person.",
  "The grant is for this very intent, and is now spent.",
  "The arguments still have the digest that was authorized.",
  "Not finished yet.",
  "The binding names no channel, so no attestation is needed.",
  "The call has no sensitive argument.",
  "Nothing in the call reaches out, runs by itself or steers an agent.",
  "The agent dispatches this call, so the gate cannot promise that the tool gets these arguments, once.",
  "Left to the agent, which has not reported an outcome yet.",
  ...words("failed client replay audit-only http bound-tools named_source untrusted_tool listed result privacy"),
  ...words("cannotReconcile dispatchedBy exposure remedies agent folder server condition advice parts progressToken"),
  ...PHRASES,
  ...new Set(SHAPES.flat()),
];
