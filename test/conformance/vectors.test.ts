import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { packageFile } from "../../sandbox/package-files.js";
import { REASONS } from "../../sandbox/record/reasons.js";
import { bind, reasonsOf, refusalOf } from "./reference.js";

const load = (name) => JSON.parse(readFileSync(packageFile(`conformance/vectors/${name}.json`), "utf8"));

describe("our vectors, worked out again without the product", () => {
  it("pin the proposal, digest, bytes and hash that the protocol gives, or its refusal", () => {
    const { setup, cases } = load("bindings");
    for (const { name, request, deployment, expected } of cases)
      assert.deepEqual(expected, bind(setup, JSON.parse(request), deployment), name);
  });

  it("send a real negative zero, and index keys whose two orders differ", () => {
    const { cases } = load("bindings");
    assert.ok(cases.some(({ request }) => Object.is(JSON.parse(request).params.arguments?.fee, -0)));
    assert.ok(cases.some(({ expected }) => expected.canonical_json?.includes('{"9":3,"10":2,"4294967294":7,"!":8,')));
  });

  for (const file of ["attestations", "origin-proofs"]) {
    it(`pin the reasons that the MACs, times and scopes in ${file}.json call for`, () => {
      const { setup, cases } = load(file);
      for (const { name, request, times = 1, expected } of cases) {
        const reasons = reasonsOf(setup, request.params, times);
        const runs = reasonsOf(setup, request.params).length === 0 ? 1 : 0;
        assert.deepEqual(expected, { verdict: reasons.length > 0 ? "BLOCK" : "ALLOW", reasons, tool_runs: runs }, name);
      }
    });
  }

  it("have a case for each refusal of the binder and each reason of the two stamps", () => {
    const pinned = ["bindings", "attestations", "origin-proofs"].flatMap((file) =>
      load(file).cases.flatMap(({ expected }) => expected.reasons ?? [expected.refusal]),
    );
    const wanted = Object.keys(REASONS).filter((code) =>
      /_attestation$|_origin$|^channel_|^audience_|_issuer$/.test(code),
    );
    wanted.push("MCP_TOOL_NOT_BOUND", "MCP_ARGUMENTS_INVALID", "UNSAFE_INTENT_KEY", "MCP_TARGET_UNRESOLVED");
    assert.deepEqual(
      wanted.filter((code) => !pinned.includes(code)),
      [],
    );
  });

  it("pin one denial in both forms, with the right hash, turn and reasons", () => {
    const { setup, cases } = load("denials");
    for (const { name, request, expected } of cases) {
      const { code, message, data } = expected.error.error;
      const denial = data.authorizationDenial;
      assert.equal(code, -32010, name);
      assert.equal(denial.intentHash, bind(setup, request).intent_hash ?? null, name);
      assert.equal(denial.clientTurnId, request.params._meta?.aiInvocation.turnId ?? null, name);
      assert.equal(denial.classification === "invalid_request", refusalOf(setup, request.params) !== undefined, name);
      assert.deepEqual(
        denial.reasons.map((reason) => reason.code),
        reasonsOf(setup, request.params),
        name,
      );

      const { remediation } = expected.result.result._meta["io.modelcontextprotocol/authorization"];
      const authorization = {
        reason: "insufficient_authorization",
        remediation,
        authorizationContextId: denial.retryHandle,
        ...(remediation === "available" && { remediationHints: denial.remediationHints }),
      };
      const _meta = { "io.modelcontextprotocol/authorization": authorization, authorizationDenial: denial };
      assert.deepEqual(
        expected.result.result,
        { content: [{ type: "text", text: message }], isError: true, _meta },
        name,
      );
    }
  });
});
