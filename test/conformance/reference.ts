// The protocol worked out a second time, with nothing from the product, so that our vectors are not its echo.
import { createHash, createHmac } from "node:crypto";
import canonicalize from "canonicalize";

export const sha256 = (text) => `sha256:${createHash("sha256").update(text).digest("hex")}`;
export const digestOf = (args) => sha256(canonicalize(args));
export const macOf = (secret, fields) => createHmac("sha256", secret).update(canonicalize(fields)).digest("hex");

const declaredFor = (setup, params) => setup.tool_bindings.find(({ tool }) => tool === params.name);

export function refusalOf(setup, params) {
  const binding = declaredFor(setup, params);
  if (!binding) return "MCP_TOOL_NOT_BOUND";
  const args = params.arguments ?? {};
  const text = JSON.stringify(args);
  if (/"(__proto__|constructor|prototype)":/.test(text)) return "UNSAFE_INTENT_KEY";
  const unfit = ([name, value]) =>
    typeof value !== binding.arguments[name] ||
    (typeof value === "number" && Math.abs(value) >= 2 ** 53) ||
    (typeof value === "string" && !value.isWellFormed());
  if (Object.entries(args).some(unfit)) return "MCP_ARGUMENTS_INVALID";
  const unfilled = [...binding.target.matchAll(/\{(\w+)\}/g)].some(([, name]) => (args[name] ?? "") === "");
  return unfilled ? "MCP_TARGET_UNRESOLVED" : undefined;
}

export function bind(setup, { id, params }, { boundary, workload } = {}) {
  const refusal = refusalOf(setup, params);
  if (refusal) return { refusal };
  const { tool, action, system, operation, target, consequential } = declaredFor(setup, params);
  const parameters = JSON.parse(JSON.stringify(params.arguments ?? {}));
  const resource = target.replace(/\{(\w+)\}/g, (_, name) => parameters[name]);
  const digest = digestOf(parameters);
  const { intent_id, captured_at, ttl_seconds } = setup.capture;
  const intent = {
    protocol_version: "agent-safe.intent/1",
    tenant_id: setup.identity.tenantId,
    intent_id,
    captured_at,
    expires_at: new Date(Date.parse(captured_at) + ttl_seconds * 1000).toISOString(),
    actor: setup.identity.actor,
    action: { type: action, resource, parameters },
    downstream_target: { system, operation },
    context: {
      ingress: "mcp",
      mcp_tool: tool,
      mcp_arguments_digest: digest,
      mcp_consequential: consequential,
      mcp_server: setup.server,
      mcp_transport: setup.transport,
      tool_call_id: String(id),
      idempotency_key: setup.idempotency_key ?? `mcp-${tool}-${digest.slice(7, 23)}`,
      enforcement_boundary: boundary && {
        boundary_id: boundary.boundaryId,
        agentsafe_version: boundary.agentsafeVersion,
        protocol_version: "agent-safe.intent/1",
        deployment_type: boundary.deploymentType,
        environment: boundary.environment,
      },
      workload: workload && { ...workload, provenance: { source: "configuration", trust_level: "supplied" } },
    },
  };
  // A round trip through JavaScript's own objects moves the index keys to the front and keeps the order of the rest.
  const canonical = JSON.stringify(JSON.parse(canonicalize(intent)));
  return {
    proposal: { action, target: resource, parameters },
    arguments_digest: digest,
    canonical_json: canonical,
    intent_hash: sha256(canonical),
  };
}

export function attestationReasons(setup, params, times = 1) {
  const { channel } = declaredFor(setup, params);
  if (!channel) return [];
  const stamp =
    params._meta?.channelPolicyAttestation ?? params._meta?.["io.modelcontextprotocol/channel-policy-attestation"];
  if (!stamp) return ["missing_attestation"];
  const { mac, ...fields } = stamp;
  const { secret, issuer, audience, min_reputation } = setup.host;
  if (fields.issuer !== issuer) return ["untrusted_issuer"];
  if (!fields.nonce || mac !== macOf(secret, fields)) return ["invalid_attestation"];
  const [now, from, to] = [setup.capture.captured_at, fields.issuedAt, fields.expiresAt].map(Date.parse);
  const faults = {
    expired_attestation: to <= now || from > now + 30_000 || to - from > 300_000,
    channel_mismatch: fields.channel !== channel,
    rebound_attestation: fields.toolName !== params.name || fields.argumentsDigest !== digestOf(params.arguments),
    audience_mismatch: fields.audience !== audience,
    replayed_attestation: times > 1,
    channel_policy_failed:
      fields.optInState?.optedIn === false ||
      fields.templateValidity?.valid === false ||
      fields.schemaCorrectness?.valid === false ||
      fields.senderReputation?.score < min_reputation,
  };
  return Object.keys(faults).filter((code) => faults[code]);
}

export function originReasons(setup, params) {
  const { originTags = {}, originProof: { mac, ...proof } = {} } = params._meta ?? {};
  const { secret, issuer, audience } = setup.host;
  const lifeLeft = Date.parse(proof.expiresAt) - Date.parse(setup.capture.captured_at);
  const proven =
    mac === macOf(secret, { ...proof, originTags }) &&
    proof.issuer === issuer &&
    proof.audience === audience &&
    proof.toolName === params.name &&
    proof.argumentsDigest === digestOf(params.arguments) &&
    lifeLeft > 0 &&
    lifeLeft <= 300_000;
  return Object.entries(declaredFor(setup, params).sensitive ?? {}).flatMap(([name, allowed]) => {
    const tag = originTags[name];
    if (!tag || (!proven && tag !== "untrusted_tool")) return ["missing_origin"];
    return allowed.includes(tag) ? [] : ["untrusted_origin"];
  });
}

/** Every reason that a fresh gate with no person at hand gives for a call. */
export function reasonsOf(setup, params, times) {
  const refusal = refusalOf(setup, params);
  if (refusal) return [refusal];
  const ruled = { BLOCK: ["rule_blocked"], ESCALATE: ["rule_escalated", "approval_required"] }[
    declaredFor(setup, params).rule
  ];
  return [...attestationReasons(setup, params, times), ...originReasons(setup, params), ...(ruled ?? [])];
}
