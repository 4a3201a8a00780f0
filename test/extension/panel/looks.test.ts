import assert from "node:assert/strict";
import { cautionsOf, isUnresolved, outcomeOf } from "../../../extension/panel/parts/call-looks.ts";
import { originLook } from "../../../extension/panel/parts/origin-looks.ts";
import { RISKS } from "../../../extension/panel/parts/risk-words.ts";
import { isTrusted, originTagSchema } from "../../../sandbox/origins/origin.ts";
import { RISK_WORDS } from "../../../sandbox/origins/risks/risk.ts";
import type { CallRow } from "../../../sandbox/record/row.ts";
import { sampleRow } from "./sample-row.ts";

const outcome = (changes: Partial<CallRow>) => outcomeOf(sampleRow("a", changes)).label;
const cautions = (changes: Partial<CallRow>) => cautionsOf(sampleRow("a", changes)).map((look) => look.label);

describe("the panel's words", () => {
  it("never shows an unknown or pending outcome as a no", () => {
    const approval = { id: "p", state: "waiting", expiresAt: "" } as const;
    assert.equal(outcome({ executed: true }), "ran");
    assert.equal(outcome({ executed: false }), "not run");
    assert.equal(outcome({ executed: null }), "outcome unknown");
    assert.equal(outcome({ executed: null, pending: true }), "running");
    assert.equal(outcome({ executed: false, pending: true }), "paused");
    assert.equal(outcome({ executed: false, pending: true, approval }), "waiting");
  });

  it("does not take an agent's silence for a lost answer", () => {
    const silent = { dispatchedBy: "agent", executed: null } as const;
    assert.equal(outcome({ ...silent, pending: true }), "left to the agent");
    assert.equal(outcome(silent), "no outcome reported");
    assert.equal(isUnresolved(sampleRow("a", silent)), false);
  });

  it("says that an agent's call waits only while it can be approved", () => {
    const heldUntil = (expiresAt: string) =>
      outcome({ dispatchedBy: "agent", executed: false, approval: { id: "a", state: "open", expiresAt } });
    assert.equal(heldUntil("2999-01-01T00:00:00Z"), "waiting");
    assert.equal(heldUntil("2001-01-01T00:00:00Z"), "not run");
  });

  it("names each risk as the gate does", () => assert.deepEqual(RISKS, RISK_WORDS));

  it("says when the gate is weakened", () => {
    assert.deepEqual(cautions({}), []);
    assert.deepEqual(cautions({ enforced: false, mode: "audit-only" }), ["nothing is enforced"]);
    assert.deepEqual(cautions({ mode: "trust-receipt" }), ["unsafe: trusts the receipt"]);
    assert.deepEqual(cautions({ locksOff: ["origins", "rules"] }), ["unsafe: origins, rules off"]);
  });

  it("draws as trusted only the origins that the gate trusts", () => {
    for (const origin of [...originTagSchema.options, null]) {
      assert.equal(originLook(origin).tone === "good", isTrusted(origin), String(origin));
    }
  });
});
