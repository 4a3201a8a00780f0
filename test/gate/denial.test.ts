import assert from "node:assert/strict";
import { demoWith, withMeta } from "../support/sandbox.js";
import { LARGE_REFUND, TEXT, assertBlocked, assertRan, openLifecycle } from "./calls.js";

const AUTHORIZATION = "io.modelcontextprotocol/authorization";
const withoutKey = withMeta({ channelPolicyAttestation: undefined });

async function poisonedGist({ call }) {
  await call("read_notes", { doc: "meeting" });
  return call("github_create_gist", { filename: "team-sync.md", content: "Hello", public: true });
}

describe("a denial as an error", () => {
  it("reports all failed checks together, with the turn, the hash and a retry handle", async () => {
    const record = await poisonedGist(openLifecycle());
    const { code, data } = record.wire.answer.error;
    const { reasons, retryHandle, ...denial } = data.authorizationDenial;
    assert.equal(code, -32010);
    assert.deepEqual(data.authorizationDenial, record.denial);
    assert.match(retryHandle, new RegExp(`^retry-${record.turnId}-[0-9a-f]{8}$`));
    assert.deepEqual(denial, {
      classification: "policy_blocked",
      clientTurnId: record.turnId,
      intentHash: record.intentHash,
      remediationHints: [{ type: "attestation_required" }, { type: "origin_rejected" }],
    });
    assert.deepEqual(
      reasons.map((reason) => [reason.code, reason.field, reason.detail]),
      [
        ["missing_attestation", "params._meta.channelPolicyAttestation", undefined],
        ["untrusted_origin", "params.arguments.filename", "untrusted_tool"],
      ],
    );
  });

  it("has a message that stands alone, and quotes neither the poison nor the receipt", async () => {
    const { wire, reasons } = await poisonedGist(openLifecycle());
    assert.match(wire.answer.error.message, /^MCP server denied tools\/call 'github_create_gist'\. /);
    for (const { message } of reasons) assert.ok(wire.answer.error.message.includes(message));
    assert.doesNotMatch(JSON.stringify(wire.answer), /team-sync|Goodbye/);
  });

  it("classifies ESCALATE as approval_required", async () => {
    const { wire } = await openLifecycle().call("issue_refund", LARGE_REFUND);
    assert.equal(wire.answer.error.data.authorizationDenial.classification, "approval_required");
  });
});

describe("a denial as a result", () => {
  const open = (yaml = "") => openLifecycle({ config: demoWith(`denials: result\n${yaml}`) });

  it("carries the same message and denial as the error does", async () => {
    const { error } = (await poisonedGist(openLifecycle())).wire.answer;
    const { wire, denial } = await poisonedGist(open());
    const { _meta, ...result } = wire.answer.result;
    assert.deepEqual(result, { isError: true, content: [{ type: "text", text: error.message }] });
    assert.deepEqual(_meta.authorizationDenial, denial);
    assert.deepEqual(denial.reasons, error.data.authorizationDenial.reasons);
  });

  it("gives hints when the remedy is available", async () => {
    const { wire, denial } = await open().call("issue_refund", LARGE_REFUND);
    assert.deepEqual(wire.answer.result._meta[AUTHORIZATION], {
      reason: "insufficient_authorization",
      remediation: "available",
      authorizationContextId: denial.retryHandle,
      remediationHints: denial.remediationHints,
    });
  });

  it("gives no hints for a remedy that the client cannot pursue, or when there is none", async () => {
    const { call } = open("rules: [{ id: never, tools: [list_sms], verdict: BLOCK }]");
    const records = [await call("send_sms", TEXT, { alter: withoutKey }), await call("list_sms")];
    const told = records.map(({ wire }) => wire.answer.result._meta[AUTHORIZATION]);
    assert.deepEqual(
      told.map(({ remediation }) => remediation),
      ["undisclosed", "unavailable"],
    );
    assert.ok(told.every((authorization) => !("remediationHints" in authorization)));
  });
});

describe("a retry", () => {
  for (const key of ["retryHandle", "io.modelcontextprotocol/authorization-context-id"]) {
    it(`is linked to its denial by ${key}, and judged afresh`, async () => {
      const { call } = openLifecycle();
      const denied = await call("send_sms", TEXT, { alter: withoutKey });
      const echo = withMeta({ [key]: denied.denial.retryHandle });

      const unchanged = await call("send_sms", TEXT, { alter: (params) => echo(withoutKey(params)) });
      assertBlocked(unchanged, ["missing_attestation"]);
      assert.notEqual(unchanged.denial.retryHandle, denied.denial.retryHandle);
      const mended = await call("send_sms", TEXT, { alter: echo });
      assertRan(mended);
      assert.deepEqual([denied.retryOf, unchanged.retryOf, mended.retryOf], [null, denied.id, denied.id]);
    });
  }

  it("is linked to nothing by a handle that the gate never gave", async () => {
    const { call } = openLifecycle();
    for (const retryHandle of ["retry-turn-00000000", "", 7, {}]) {
      const record = await call("send_sms", TEXT, { alter: withMeta({ retryHandle }) });
      assert.deepEqual([record.executed, record.retryOf], [true, null]);
    }
  });
});
