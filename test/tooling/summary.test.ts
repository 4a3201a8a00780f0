import assert from "node:assert/strict";
import { combine, type Outcome, summarize } from "../support/summary.js";

const ran = (passes: number, failures = 0): Outcome => ({
  kind: "unit",
  endedWell: failures === 0,
  tally: { passes, failures, pending: 0 },
});
const skipped: Outcome = { kind: "ui", unavailable: "No editor." };

function closing(outcomes: Outcome[], { ci = false, filtered = false } = {}) {
  const { text, ok } = summarize(outcomes, { ci, filtered });
  return [text.split("\n").at(-1), ok];
}

describe("the summary of a test run", () => {
  it("adds up the kinds", () => {
    assert.deepEqual(closing([ran(2), ran(3, 1)]), ["5 passed, 1 failed", false]);
  });

  it("adds up a kind's processes, and fails if one left no counts or ended badly", () => {
    const closingAfter = (last) => closing([combine("unit", [ran(2), last])]);
    assert.deepEqual(closingAfter(ran(3)), ["5 passed, 0 failed", true]);
    assert.deepEqual(closingAfter(ran(3, 1)), ["5 passed, 1 failed", false]);
    assert.deepEqual(closingAfter({ endedWell: true }), ["2 passed, 1 failed", false]);
    assert.deepEqual(closingAfter({ ...ran(3), endedWell: false }), ["5 passed, 1 failed", false]);
  });

  it("names each failed test", () => {
    const failing = (name) => ({ endedWell: false, tally: { passes: 1, failures: 1, pending: 0, failed: [name] } });
    const { text } = summarize([combine("ui", [failing("a: late"), ran(2), failing("b: wrong")])], {});
    assert.equal(text, "FAILED: a: late\nFAILED: b: wrong\n4 passed, 2 failed");
  });

  it("says which kind was skipped and why, and fails for that only under CI", () => {
    assert.match(
      summarize([ran(2), skipped], { ci: false, filtered: false }).text,
      /SKIPPED: the ui tests.*No editor/s,
    );
    assert.deepEqual(closing([ran(2), skipped]), ["2 passed, 0 failed", true]);
    assert.deepEqual(closing([ran(2), skipped], { ci: true }), ["2 passed, 1 failed", false]);
  });

  it("fails for a kind with no test, unless a filter matched in another", () => {
    assert.deepEqual(closing([ran(2), ran(0)]), ["2 passed, 1 failed", false]);
    assert.deepEqual(closing([ran(2), ran(0)], { filtered: true }), ["2 passed, 0 failed", true]);
    assert.deepEqual(closing([ran(0), ran(0)], { filtered: true }), ["0 passed, 1 failed", false]);
  });

  it("fails for a process that left no counts, or that ended badly after its tests passed", () => {
    assert.deepEqual(closing([ran(2), { kind: "host", endedWell: true }]), ["2 passed, 1 failed", false]);
    assert.deepEqual(closing([{ ...ran(2), endedWell: false }]), ["2 passed, 1 failed", false]);
  });
});
