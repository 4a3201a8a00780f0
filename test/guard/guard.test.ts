import assert from "node:assert/strict";
import * as z from "zod";
import {
  McpGuard,
  NotDispatchedError,
  bindMcpInvocation,
  createLocalAuthority,
  hashIntent,
} from "../../sandbox/index.js";

const binding = {
  tool: "delete_customer",
  action: "delete_customer",
  system: "crm",
  operation: "delete_customer",
  target: "crm:customer:{customerId}",
  consequential: ["customerId"],
  argumentsSchema: z.object({ customerId: z.string(), options: z.object({ hard: z.boolean() }).optional() }),
};
const identity = { tenantId: "tenant", actor: { id: "agent", type: "AI_AGENT" } };
const deletion = (customerId) => ({ tool: "delete_customer", arguments: { customerId } });

function setUp({ decide = () => "ALLOW", tool = {}, ...options } = {}) {
  const clock = { now: 0 };
  let ids = 0;
  const runtime = { now: () => clock.now, newId: () => `id-${++ids}` };
  const asked = [];
  const ran = [];
  const local = createLocalAuthority({ runtime, decide: (intent) => asked.push(intent) && decide(intent) });
  const tools = [{ binding, invoke: (args) => ran.push(args), ...tool }];
  const guardWith = (more = {}) => new McpGuard({ tools, ...local, ...identity, runtime, ...options, ...more });
  return { guard: guardWith(), guardWith, asked, ran, clock, ...local };
}

describe("McpGuard", () => {
  it("runs an allowed call, with a key that follows from its arguments", async () => {
    const { guard, ran, asked } = setUp();
    const outcome = await guard.guard({ ...deletion("42"), principal: "robin" });
    assert.deepEqual([outcome.executed, outcome.verdict, outcome.intentHash], [true, "ALLOW", hashIntent(asked[0])]);
    assert.deepEqual(ran, [{ customerId: "42" }]);
    assert.equal(outcome.idempotencyKey, `mcp-delete_customer-${asked[0].context.mcp_arguments_digest.slice(7, 23)}`);
    assert.equal(asked[0].context.claimed_principal, "robin");
  });

  it("names what a tool lacks, and a check that it would not enforce", () => {
    for (const [tool, message] of [
      [{ binding: { ...binding, consequential: undefined } }, /delete_customer.*needs "consequential"/],
      [{ binding: { ...binding, target: undefined } }, /needs "target"/],
      [{ binding: { ...binding, argumentsSchema: { type: "object" } } }, /needs a zod schema/],
      [{ invoke: undefined }, /needs an "invoke"/],
      [{ binding: { ...binding, sensitive: { customerId: ["user"] } } }, /does not enforce "sensitive"/],
      [{ binding: { ...binding, channel: "sms" } }, /does not enforce "channel"/],
    ] as const)
      assert.throws(() => setUp({ tool }), { name: "TypeError", message });
  });

  it("runs an escalated call once when its authority has since been told of an approval", async () => {
    const approved = new Set();
    const keyOf = ({ action, context }) => `${action.type} ${context.mcp_arguments_digest}`;
    const { guard, ran } = setUp({ decide: (intent) => (approved.delete(keyOf(intent)) ? "ALLOW" : "ESCALATE") });
    approved.add(keyOf((await guard.authorize(deletion("42"))).intent));
    for (const customerId of ["9000", "42", "42"]) await guard.guard(deletion(customerId));
    assert.deepEqual(ran, [{ customerId: "42" }]);
  });

  it("spends no decision on a call that cannot be bound", async () => {
    const { guard, asked } = setUp();
    const cases = [
      [{ tool: "other" }, "MCP_TOOL_NOT_BOUND"],
      [{ tool: "delete_customer", arguments: { customerId: "42", force: true } }, "MCP_ARGUMENTS_INVALID"],
      [
        { tool: "delete_customer", arguments: { customerId: "42", options: { hard: true, all: true } } },
        "MCP_ARGUMENTS_INVALID",
      ],
      [{ tool: "delete_customer", arguments: { customerId: new Date() } }, "MCP_ARGUMENTS_INVALID"],
      [{ tool: "delete_customer", arguments: { customerId: "42", constructor: 1 } }, "UNSAFE_INTENT_KEY"],
      [deletion(""), "MCP_TARGET_UNRESOLVED"],
    ];
    for (const [invocation, reason] of cases) {
      const outcome = await guard.guard(invocation);
      assert.deepEqual(
        [outcome.executed, outcome.reason, outcome.intentHash, outcome.verdict],
        [false, reason, null, null],
      );
    }
    assert.deepEqual(asked, []);
  });

  it("passes the authority's reasons on, and takes its failure for a BLOCK", async () => {
    const reasons = [{ code: "vip", message: "Ask first." }];
    const escalated = await setUp({ decide: () => ({ verdict: "ESCALATE", reasons }) }).guard.guard(deletion("42"));
    assert.deepEqual(
      [escalated.reason, escalated.verdict, escalated.reasons],
      ["DECISION_NOT_ALLOW", "ESCALATE", reasons],
    );
    for (const decide of [() => assert.fail("down"), () => "yes", () => undefined]) {
      const failed = await setUp({ decide }).guard.guard(deletion("42"));
      assert.deepEqual([failed.executed, failed.verdict, failed.reasons[0].code], [false, "BLOCK", "authority_failed"]);
    }
  });

  it("is not moved by a caller that changes its arguments while the authority thinks", async () => {
    const { guard, ran } = setUp();
    const invocation = deletion("42");
    const outcome = guard.guard(invocation);
    invocation.arguments.customerId = "9000";
    await outcome;
    assert.deepEqual(ran, [{ customerId: "42" }]);
  });

  it("refuses a decision about customer 42 that is presented with 9000", async () => {
    const { guard, ran } = setUp();
    const { decision } = await guard.authorize(deletion("42"));
    const { intent } = await guard.authorize(deletion("9000"));
    assert.equal((await guard.execute({ intent, decision })).reason, "INTENT_BINDING_MISMATCH");
    assert.equal(
      (await guard.execute({ intent, decision: { ...decision, intentHash: hashIntent(intent) } })).reason,
      "INTENT_BINDING_MISMATCH",
    );
    assert.deepEqual(ran, []);
  });

  it("runs the tool once for 1,000 concurrent claims of one grant", async () => {
    const { guard, ran } = setUp();
    const authorization = await guard.authorize(deletion("42"));
    const outcomes = await Promise.all(Array.from({ length: 1000 }, () => guard.execute(authorization)));
    assert.equal(ran.length, 1);
    assert.equal(outcomes.filter(({ reason }) => reason === "AUTHORIZATION_INVALID").length, 999);
  });

  it("refuses a grant that is missing or has expired, and forgets the expired ones", async () => {
    const { guard, clock, verifier } = setUp();
    const { intent, decision } = await guard.authorize(deletion("42"));
    assert.equal(
      (await guard.execute({ intent, decision: { ...decision, grant: undefined } })).reason,
      "AUTHORIZATION_MISSING",
    );
    clock.now += 60_000;
    assert.equal((await guard.execute({ intent, decision })).reason, "AUTHORIZATION_INVALID");
    await guard.authorize(deletion("42"));
    assert.equal(verifier.size, 1);
  });

  it("binds the boundary and workload, and refuses their grants elsewhere", async () => {
    const boundary = { boundaryId: "eu", agentsafeVersion: "1", deploymentType: "container" };
    const { guard, guardWith, ran } = setUp({ boundary, workload: { image: "crm:1" } });
    const authorization = await guard.authorize(deletion("42"));
    assert.equal(authorization.intent.context.enforcement_boundary.boundary_id, "eu");
    assert.equal(authorization.intent.context.workload.provenance.trust_level, "supplied");
    assert.equal(
      (await guardWith({ boundary: { ...boundary, boundaryId: "us" } }).execute(authorization)).reason,
      "BOUNDARY_MISMATCH",
    );
    assert.equal(
      (await guardWith({ workload: { image: "crm:2" } }).execute(authorization)).reason,
      "WORKLOAD_MISMATCH",
    );
    assert.deepEqual(ran, []);
  });

  it("digests the arguments again before dispatch, even under a grant", async () => {
    const { guard, authority, ran } = setUp();
    const intent = structuredClone((await guard.authorize(deletion("42"))).intent);
    intent.action.parameters.customerId = "9000";
    const decision = await authority.decide({ intent, intentHash: hashIntent(intent) });
    assert.equal((await guard.execute({ intent, decision })).reason, "MCP_ARGUMENTS_MISMATCH");
    assert.deepEqual(ran, []);
  });

  it("tells a failure before dispatch from a lost answer, and finalizes each", async () => {
    const cases = [
      [() => "done", true, undefined, "COMMITTED"],
      [() => Promise.reject(new NotDispatchedError()), false, "HANDLER_FAILED_BEFORE_DISPATCH", "FAILED"],
      [() => Promise.reject(new Error("timeout")), null, "PROVIDER_OUTCOME_UNKNOWN", "INDETERMINATE"],
    ];
    for (const [invoke, ...expected] of cases) {
      const { guard, verifier } = setUp({ tool: { invoke } });
      let finalized;
      verifier.finalize = (_, outcome) => assert.fail((finalized = outcome));
      const { executed, reason } = await guard.guard(deletion("42"));
      assert.deepEqual([executed, reason, finalized], expected);
    }
  });

  it("reconciles by the idempotency key, and says unknown where the provider cannot tell", async () => {
    const { guard } = setUp({ tool: { reconcile: (key) => (key === "known" ? "completed" : assert.fail("down")) } });
    assert.deepEqual(
      [await guard.reconcile("delete_customer", "known"), await guard.reconcile("delete_customer", "other")],
      ["completed", "unknown"],
    );
  });

  it("refuses to be built on a binding or a lifetime that cannot work", () => {
    assert.throws(() => setUp({ intentTtlSeconds: 301 }), /1 to 300/);
    assert.throws(() => setUp({ tool: { binding: { ...binding, target: "{a}".repeat(17) } } }), /16 placeholders/);
  });
});

describe("bindMcpInvocation", () => {
  it("authorizes a schema's defaults, and fills the target once without escaping", () => {
    const argumentsSchema = z.object({ customerId: z.string(), hard: z.boolean().default(false) });
    const { proposal } = bindMcpInvocation({ ...binding, argumentsSchema }, deletion("{hard}/$&"), identity);
    assert.deepEqual(proposal, {
      action: "delete_customer",
      target: "crm:customer:{hard}/$&",
      parameters: { customerId: "{hard}/$&", hard: false },
    });
  });
});
