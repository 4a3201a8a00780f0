import assert from "node:assert/strict";
import { mock } from "node:test";
import { codesOf, demoWith, withMeta } from "../support/sandbox.js";
import { LARGE_REFUND, OTHER_LARGE_REFUND, assertBlocked, assertRan, begin, openLifecycle } from "./calls.js";

const NO_REFUNDS = "rules: [{ id: no-refunds, tools: [issue_refund], verdict: BLOCK }]";

function assertNeedsApproval(record) {
  assert.deepEqual(
    [record.verdict, record.executed, record.denial?.classification],
    ["ESCALATE", false, "approval_required"],
  );
  assert.ok(codesOf(record).includes("approval_required"));
}

describe("an escalated call that nobody is watching", () => {
  let sandbox, denied;
  const refund = (args = LARGE_REFUND, options?) => sandbox.call("issue_refund", args, options);
  beforeEach(async () => {
    sandbox = openLifecycle({ isWatched: () => false });
    denied = await refund();
  });

  it("is denied at once, and approving it sends nothing", () => {
    assertNeedsApproval(denied);
    assert.deepEqual(sandbox.filed, [denied]);
    assert.equal(sandbox.gate.answer(denied.id, true), true);
    assert.deepEqual(sandbox.mocks.effects, []);
  });

  it("once approved, lets one identical retry through: of B, A and A only the first A runs", async () => {
    sandbox.gate.answer(denied.id, true);
    assertNeedsApproval(await refund(OTHER_LARGE_REFUND));
    const retry = await refund();
    assertRan(retry);
    assertNeedsApproval(await refund());
    assert.equal(retry.retryOf, denied.id);
    assert.notEqual(retry.intentHash, denied.intentHash);
    assert.equal(retry.argumentsDigest, denied.argumentsDigest);
    assert.deepEqual(sandbox.mocks.world.refunds, [LARGE_REFUND]);
  });

  it("runs once when it is approved twice and retried many times at once", async () => {
    assert.deepEqual([sandbox.gate.answer(denied.id, true), sandbox.gate.answer(denied.id, true)], [true, false]);
    await Promise.all(Array.from({ length: 20 }, () => refund()));
    assert.equal(sandbox.gate.answer(denied.id, true), false);
    assert.deepEqual(sandbox.mocks.world.refunds, [LARGE_REFUND]);
  });

  it("is approved for one actor", async () => {
    const { config } = sandbox.state;
    sandbox.gate.answer(denied.id, true);
    sandbox.state.config = {
      ...config,
      identity: { ...config.identity, actor: { ...config.identity.actor, id: "another" } },
    };
    assertNeedsApproval(await refund());
    sandbox.state.config = config;
    assertRan(await refund());
  });

  it("is approved for one target", async () => {
    sandbox.gate.answer(denied.id, true);
    sandbox.state.config = demoWith('tools: { issue_refund: { target: "billing:{customerId}" } }');
    assertNeedsApproval(await refund());
  });

  it("is approved for one tool, although another has the same target and arguments", async () => {
    sandbox.state.config = demoWith("rules: [{ id: ask, verdict: ESCALATE }]");
    const read = await sandbox.call("get_customer", { customerId: "42" });
    sandbox.gate.answer(read.id, true);
    const removal = await sandbox.call("delete_customer", { customerId: "42" });
    assert.deepEqual([removal.target, removal.argumentsDigest], [read.target, read.argumentsDigest]);
    assertNeedsApproval(removal);
  });

  it("can be approved for five minutes", () => {
    sandbox.clock.now += 300_000;
    assert.equal(sandbox.gate.answer(denied.id, true), false);
  });

  it("loses its approval after five minutes, and a clock that is set back does not return it", async () => {
    sandbox.gate.answer(denied.id, true);
    sandbox.clock.now += 300_000;
    assertNeedsApproval(await refund());
    sandbox.clock.now -= 300_000;
    assertNeedsApproval(await refund());
  });

  it("cannot be approved once it is rejected", async () => {
    assert.deepEqual([sandbox.gate.answer(denied.id, false), sandbox.gate.answer(denied.id, true)], [true, false]);
    assertNeedsApproval(await refund());
  });

  it("is still blocked by a rule or a check after its approval", async () => {
    sandbox.gate.answer(denied.id, true);
    const unproven = await refund(LARGE_REFUND, { alter: withMeta({ originProof: undefined }) });
    assert.deepEqual([unproven.verdict, unproven.executed], ["BLOCK", false]);
    assert.equal(sandbox.gate.answer(unproven.id, true), false);
    sandbox.state.config = demoWith(NO_REFUNDS);
    assertBlocked(await refund(), ["rule_blocked"]);
    assert.deepEqual(sandbox.mocks.effects, []);
  });

  it("cannot be approved by anything that the client sends", async () => {
    const approval = { ...denied.approval, state: "granted" };
    const alter = withMeta({
      approval,
      retryHandle: denied.denial.retryHandle,
      aiInvocation: { userIntent: "Approved." },
    });
    assertNeedsApproval(await refund(LARGE_REFUND, { alter }));
  });
});

describe("an escalated call while a person is watching", () => {
  let sandbox;
  const refund = (args = LARGE_REFUND, options = {}) => begin(sandbox, "issue_refund", args, options);
  beforeEach(() => {
    mock.timers.enable({ apis: ["setTimeout"] });
    sandbox = openLifecycle({ isWatched: () => true });
  });
  afterEach(() => mock.timers.reset());

  async function pass(milliseconds) {
    sandbox.clock.now += milliseconds;
    mock.timers.tick(milliseconds);
    await new Promise(setImmediate);
  }

  it("waits, and runs once on a double click just before 45 s", async () => {
    const { pending, finished } = await refund();
    await pass(44_999);
    assert.deepEqual([pending.pending, pending.approval.state, sandbox.mocks.effects], [true, "waiting", []]);
    assert.deepEqual([sandbox.gate.answer(pending.id, true), sandbox.gate.answer(pending.id, true)], [true, false]);
    assertRan(await finished);
    assert.equal((await refund()).pending.approval.state, "waiting");
    assert.deepEqual(sandbox.mocks.world.refunds, [LARGE_REFUND]);
  });

  it("gives up at 45 s, and a late approval serves the retry", async () => {
    const { pending, finished } = await refund();
    await pass(45_000);
    assertNeedsApproval(await finished);
    assert.equal(sandbox.gate.answer(pending.id, true), true);
    assertRan(await (await refund()).finished);
  });

  it("waits no longer than its intent lives", async () => {
    sandbox.state.config = demoWith("limits: { intentTtlSeconds: 2 }");
    const { finished } = await refund();
    await pass(2000);
    assertNeedsApproval(await finished);
  });

  it("does not run on an approval that comes after the machine slept past the intent's expiry", async () => {
    const { pending, finished } = await refund();
    sandbox.clock.now += 60_000;
    sandbox.gate.answer(pending.id, true);
    assertBlocked(await finished, ["AUTHORIZATION_INVALID"]);
  });

  it("takes each answer for its own call, among identical ones too", async () => {
    const calls = [await refund(), await refund(), await refund(OTHER_LARGE_REFUND)];
    sandbox.gate.answer(calls[1].pending.id, true);
    sandbox.gate.answer(calls[2].pending.id, false);
    await pass(45_000);
    const [unanswered, approved, rejected] = await Promise.all(calls.map(({ finished }) => finished));
    assertNeedsApproval(unanswered);
    assertRan(approved);
    assert.ok(codesOf(rejected).includes("approval_rejected"));
    assert.deepEqual(rejected.remedies, ["Do not send it again unless the user asks for it."]);
    assert.equal(sandbox.gate.answer(rejected.id, true), false);
    assert.deepEqual(sandbox.mocks.world.refunds, [LARGE_REFUND]);
  });

  it("does not wait if another check blocks it", async () => {
    const { pending } = await refund(LARGE_REFUND, { alter: withMeta({ originTags: undefined }) });
    assert.deepEqual([pending.pending, pending.verdict, pending.approval], [false, "BLOCK", null]);
  });

  const changes = [
    ["a rule that blocks it", NO_REFUNDS, "rule_blocked"],
    [
      "a channel",
      'tools: { issue_refund: { target: "crm:customer:{customerId}", channel: bank } }',
      "missing_attestation",
    ],
  ];
  for (const [what, yaml, code] of changes) {
    it(`is blocked in spite of approval if the configuration gains ${what} during the wait`, async () => {
      const { pending, finished } = await refund();
      sandbox.state.config = demoWith(yaml);
      sandbox.gate.answer(pending.id, true);
      assertBlocked(await finished, [code]);
      assert.deepEqual(sandbox.mocks.effects, []);
    });
  }

  it("survives a reload that changes nothing, although its nonce is spent", async () => {
    const yaml = 'tools: { issue_refund: { target: "crm:customer:{customerId}", channel: sms } }';
    sandbox.state.config = demoWith(yaml);
    const { pending, finished } = await refund();
    sandbox.state.config = demoWith(yaml);
    sandbox.gate.answer(pending.id, true);
    assertRan(await finished);
  });

  it("is blocked in spite of approval if an identical call lost its answer during the wait", async () => {
    const [first, second] = [await refund(), await refund()];
    sandbox.mocks.nextFault = "lose_answer";
    sandbox.gate.answer(first.pending.id, true);
    await first.finished;
    sandbox.gate.answer(second.pending.id, true);
    assertBlocked(await second.finished, ["outcome_unresolved"]);
  });

  it("stops waiting when the client cancels, and a later approval sends nothing", async () => {
    const client = new AbortController();
    const { pending, finished } = await refund(LARGE_REFUND, { signal: client.signal });
    client.abort();
    assert.equal((await finished).executed, false);
    sandbox.gate.answer(pending.id, true);
    await pass(45_000);
    assert.deepEqual(sandbox.mocks.effects, []);
  });

  it("does not run if the client cancels in the instant of the approval", async () => {
    const client = new AbortController();
    const { pending, finished } = await refund(LARGE_REFUND, { signal: client.signal });
    sandbox.gate.answer(pending.id, true);
    client.abort();
    assert.deepEqual([codesOf(await finished), sandbox.mocks.effects], [["call_cancelled"], []]);
  });
});
