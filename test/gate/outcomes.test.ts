import assert from "node:assert/strict";
import { codesOf, demoWith } from "../support/sandbox.js";
import { SMALL_REFUND, assertBlocked, assertRan, begin, openLifecycle } from "./calls.js";

const PANEL = { isWatched: () => false };
const refund = (sandbox, args = SMALL_REFUND) => sandbox.call("issue_refund", args);
const assertHeld = async (sandbox) => assertBlocked(await refund(sandbox), ["outcome_unresolved"]);

async function afterFault(fault, options = {}) {
  const sandbox = openLifecycle(options);
  sandbox.mocks.nextFault = fault;
  return { ...sandbox, record: await refund(sandbox) };
}

describe("the outcome of an allowed call", () => {
  it("is true and COMMITTED when the tool answers, and two deliberate identical calls are two effects", async () => {
    const sandbox = openLifecycle();
    for (const record of [await refund(sandbox), await refund(sandbox)]) {
      assertRan(record);
      assert.equal(record.grant.finalized, "COMMITTED");
    }
    assert.deepEqual(sandbox.mocks.world.refunds, [SMALL_REFUND, SMALL_REFUND]);
  });

  it("is true when the tool's answer is an error of its own", async () => {
    const record = await openLifecycle().call("get_customer", { customerId: "nobody" });
    assert.deepEqual([record.executed, record.denial, record.wire.answer.result.isError], [true, null, true]);
  });

  it("is false and FAILED when the tool fails before any effect, which holds nothing back", async () => {
    const { record, ...sandbox } = await afterFault("fail_before_dispatch");
    assert.deepEqual(
      [record.executed, record.grant.finalized, codesOf(record)],
      [false, "FAILED", ["HANDLER_FAILED_BEFORE_DISPATCH"]],
    );
    assert.deepEqual(sandbox.mocks.effects, []);
    assertRan(await refund(sandbox));
  });

  for (const form of ["error", "result"]) {
    it(`is null and INDETERMINATE when the answer is lost, and the ${form} is no denial`, async () => {
      const { record, mocks } = await afterFault("lose_answer", { config: demoWith(`denials: ${form}`) });
      assert.deepEqual([record.executed, record.grant.finalized, record.denial], [null, "INDETERMINATE", null]);
      assert.deepEqual(codesOf(record), ["PROVIDER_OUTCOME_UNKNOWN"]);
      assert.match(JSON.stringify(record.wire.answer[form]), /may have taken effect/);
      assert.doesNotMatch(
        JSON.stringify(record.wire.answer),
        /-32010|denied|authorizationDenial|insufficient_authorization/,
      );
      assert.equal(mocks.effects.length, 1);
    });
  }

  it("is null when the client cancels a tool that never answers", async () => {
    const sandbox = openLifecycle();
    sandbox.mocks.tools.get("issue_refund").invoke = () => new Promise(() => {});
    const client = new AbortController();
    const { finished } = await begin(sandbox, "issue_refund", SMALL_REFUND, { signal: client.signal });
    client.abort();
    assert.equal((await finished).executed, null);
    await assertHeld(sandbox);
  });

  it('is false when "42" was authorized and "9000" is presented, and both customers still exist', async () => {
    const { call, mocks } = openLifecycle({ sabotage: { swapArguments: () => ({ customerId: "9000" }) } });
    assertBlocked(await call("delete_customer", { customerId: "42" }), ["INTENT_BINDING_MISMATCH"]);
    assert.ok(mocks.world.customers.has("42") && mocks.world.customers.has("9000"));
    assert.deepEqual(mocks.effects, []);
  });

  it("is about the arguments as they were judged, whatever the caller does to its object afterwards", async () => {
    const sandbox = openLifecycle();
    const args = { ...SMALL_REFUND };
    const finished = refund(sandbox, args);
    args.customerId = "9000";
    assertRan(await finished);
    assert.deepEqual(sandbox.mocks.world.refunds, [SMALL_REFUND]);
  });
});

describe("an unknown outcome", () => {
  it("holds back identical calls in any key order, and no others", async () => {
    const sandbox = await afterFault("lose_answer");
    assertBlocked(await refund(sandbox, { amount: 20, customerId: "42" }), ["outcome_unresolved"]);
    assertRan(await refund(sandbox, { ...SMALL_REFUND, customerId: "9000" }));
  });

  it("holds, with no panel too, long after its intent has expired", async () => {
    const { record, ...sandbox } = await afterFault("lose_answer");
    sandbox.clock.now += 86_400_000;
    await assertHeld(sandbox);
    sandbox.gate.release(record.id);
    assertRan(await refund(sandbox));
  });

  it("asks the provider nothing with a key that an older log has concealed", async () => {
    const { record, mocks } = await afterFault("lose_answer");
    const context = { ...record.intent.context, idempotency_key: "mcp-[secret TOOL]-1" };
    const restarted = openLifecycle({ tool: (name) => mocks.tools.get(name) });
    restarted.gate.restore({ ...record, intent: { ...record.intent, context } });
    await restarted.gate.reconcile(record.id);
    assert.equal(restarted.filed.at(-1).reconciliation, "unknown");
  });

  it("holds, with a panel, until a person releases it, and then stays unknown", async () => {
    const { record, ...sandbox } = await afterFault("lose_answer", PANEL);
    sandbox.clock.now += 86_400_000;
    await assertHeld(sandbox);
    assert.equal(sandbox.gate.answer(sandbox.filed.at(-1).id, true), false);
    assert.deepEqual([sandbox.gate.release(record.id), sandbox.gate.release(record.id)], [true, false]);
    const { id, executed, reconciliation } = sandbox.filed.at(-1);
    assert.deepEqual([id, executed, reconciliation, sandbox.mocks.effects.length], [record.id, null, "released", 1]);
    assertRan(await refund(sandbox));
  });

  it("does not hold a readOnly tool", async () => {
    const { call, mocks } = openLifecycle(PANEL);
    mocks.nextFault = "lose_answer";
    assert.equal((await call("list_sms")).executed, null);
    assertRan(await call("list_sms"));
  });

  for (const [fault, found, effects] of [
    ["lose_answer", "completed", 1],
    ["lose_request", "not_executed", 0],
  ]) {
    it(`is reconciled as ${found} after ${fault}, which sends nothing and lifts the hold`, async () => {
      const { record, ...sandbox } = await afterFault(fault, PANEL);
      assert.equal(await sandbox.gate.reconcile(record.id), true);
      assert.deepEqual([sandbox.filed.at(-1).reconciliation, sandbox.mocks.effects.length], [found, effects]);
      assert.equal(await sandbox.gate.reconcile(record.id), false);
      const again = await refund(sandbox);
      assertRan(again);
      assert.notEqual(again.grant.id, record.grant.id);
    });
  }

  const providers = {
    "cannot say": () => "unknown",
    "has no lookup": undefined,
    fails: () => Promise.reject(new Error("Down.")),
    "answers nonsense": () => "probably",
  };
  for (const [what, reconcile] of Object.entries(providers)) {
    it(`stays unknown and held if the provider ${what}`, async () => {
      const { record, ...sandbox } = await afterFault("lose_answer", PANEL);
      sandbox.mocks.tools.get("issue_refund").reconcile = reconcile;
      await sandbox.gate.reconcile(record.id);
      assert.equal(sandbox.filed.at(-1).reconciliation, "unknown");
      await assertHeld(sandbox);
    });
  }

  it("stays released if the provider answers after the person did", async () => {
    const { record, ...sandbox } = await afterFault("lose_answer", PANEL);
    sandbox.mocks.tools.get("issue_refund").reconcile = () => "unknown";
    const reconciled = sandbox.gate.reconcile(record.id);
    sandbox.gate.release(record.id);
    assert.equal(await reconciled, false);
    assertRan(await refund(sandbox));
  });

  it("holds until each of two identical lost calls is settled", async () => {
    const sandbox = openLifecycle(PANEL);
    sandbox.mocks.tools.get("issue_refund").invoke = () => Promise.reject(new Error("Timed out."));
    const [first, second] = await Promise.all([refund(sandbox), refund(sandbox)]);
    sandbox.gate.release(first.id);
    await assertHeld(sandbox);
    sandbox.gate.release(second.id);
    assert.equal((await refund(sandbox)).verdict, "ALLOW");
  });

  it("goes on holding in a gate that takes it over after a restart", async () => {
    const { record } = await afterFault("lose_answer", PANEL);
    const restarted = openLifecycle(PANEL);
    restarted.gate.restore(JSON.parse(JSON.stringify(record)));
    await assertHeld(restarted);
    restarted.gate.release(record.id);
    assertRan(await refund(restarted));
  });
});
