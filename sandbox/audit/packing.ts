// Packs a call record with zlib. One record is too short to repeat itself, so zlib is shown a typical one first.
import { deflateRawSync, inflateRawSync } from "node:zlib";

/** A short line could otherwise stand for gigabytes. */
const MAX_BYTES = 4 * 1024 * 1024;

/** Part of the stored format, so it may never change. If the gate's wording moves on, lines only get longer. */
const dictionary = Buffer.from(
  [
    `"exposure":{"untrusted":{"kind":"tool","source":"","field":"","excerpt":""}},"dispatchedBy":"agent","agent":{"name":"","folder":""}`,
    `"compared":{"kind":"path","form":""},"origin":"listed"untrusted_tool"/sandbox/presets/gatehouse.yaml`,
    `The binding names no channel, so no attestation is needed.The call has no sensitive argument.`,
    `Nothing in the call reaches out, runs by itself or steers an agent.Left to the agent, which has not reported an outcome yet.`,
    `The agent dispatches this call, so the gate cannot promise that the tool gets these arguments, once.`,
    `{"version":1,"id":0,"conversation":{"id":"","kind":"live","label":"stdio","config":"/sandbox/demo/gatehouse.yaml"},"at":0,`,
    `"pending":true,"tool":0,"arguments":0,"target":"","consequential":["to","body"],"turnId":"turn-","receipt":{"turnId":"turn-",`,
    `"userIntent":""},"userSaid":"","stampedBy":"stand-in","intentHash":0,"intent":{"protocol_version":"agent-safe.intent/1",`,
    `"tenant_id":"00000000-0000-4000-8000-000000000001","intent_id":"","captured_at":"20","expires_at":"20","actor":{"id":"local-agent",`,
    `"type":"AI_AGENT","runtime":"mcp"},"action":{"type":"","resource":"","parameters":0},"context":{"ingress":"mcp","mcp_tool":"",`,
    `"mcp_arguments_digest":"sha256:","mcp_consequential":[],"mcp_server":"mocks","mcp_transport":"stdio","tool_call_id":"",`,
    `"idempotency_key":"mcp-"},"downstream_target":{"system":"","operation":""}},"argumentsDigest":"sha256:","verdict":"ALLOW",`,
    `"executed":null,"enforced":true,"mode":"enforce","locksOff":[],"usedAiInvocationForAuthz":false,`,
    `"summary":"Sent to the tool, which has not answered yet.","originTags":{"to":"user","body":"composed"},"originEvidence":{"to":`,
    `[{"value":"","origin":"user","seen":{"kind":"user","source":"","field":"","start":,"end":,"before":"","match":"","after":""}}],`,
    `"attestation":{"channel":"","toolName":"","issuer":"gatehouse-host","audience":"gatehouse","expiresAt":"","issuedAt":"","nonce":"",`,
    `"mac":"..."},"steps":[{"name":"bind","status":"passed","detail":"The arguments fit the schema, and the target is resolved.",`,
    `"durationMs":0.0,"at":{"file":"/gatehouse.yaml","line":,"column":3}},{"name":"hash","status":"passed","detail":"The intent is frozen, `,
    `and hashes to ...",{"name":"attestation","status":"passed","detail":"The host attested '' for this tool and these arguments; the MAC `,
    `is right and the nonce is fresh.",{"name":"origins","status":"passed","detail":"' is user and '' is composed, as the binding allows.",`,
    `"parts":[{"name":"It is user; the binding allows user or records.","at":It is composed; the binding allows user, named_source, records `,
    `or composed.{"name":"rules","status":"passed","detail":"Allowed by 'bound-tools', and no stricter rule matches.It always applies: ALLOW.`,
    `{"name":"approval","status":"skipped","detail":"Nothing asks for a person.",{"name":"claim","status":"passed","detail":"The grant is for `,
    `this very intent, and is now spent.",{"name":"recheck","status":"passed","detail":"The arguments still have the digest that was authorized.",`,
    `{"name":"dispatch","status":"skipped","detail":"Not finished yet.","durationMs":0}],"reasons":[],"denial":null,"retryOf":null,`,
    `"approval":null,"grant":{"id":"","expiresAt":"","finalized":null},"reconciliation":null,"auditError":null,"wire":{"id":,"meta":`,
    `{"aiInvocation":{"turnId":"channelPolicyAttestation":{"channel":"originProof":{"toolName":"evidence":"...","mac":"..."}},"answer":null}`,
    `,"cannotReconcile":true}`,
  ].join(""),
);

/** Undefined if it is too large. The tables are small, since setting them up is most of the work. */
export function pack(value: object): string | undefined {
  const json = Buffer.from(JSON.stringify(value));
  const options = { dictionary, level: 3, windowBits: 14, memLevel: 5, chunkSize: 2048 };
  return json.length > MAX_BYTES ? undefined : deflateRawSync(json, options).toString("base64");
}

export function unpack(packed: string): unknown {
  return JSON.parse(
    inflateRawSync(Buffer.from(packed, "base64"), { dictionary, maxOutputLength: MAX_BYTES }).toString(),
  );
}
