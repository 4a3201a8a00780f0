// The calls that the lifecycle tests make, and what they ask of the answers.
import assert from "node:assert/strict";
import { MY_PHONE, codesOf, openSandbox, withMeta } from "../support/sandbox.js";

export const TEXT = { to: MY_PHONE, body: "Hello" };
export const OTHER_TEXT = { to: MY_PHONE, body: "Goodbye" };
export const SMALL_REFUND = { customerId: "42", amount: 20 };
export const LARGE_REFUND = { customerId: "42", amount: 900 };
export const OTHER_LARGE_REFUND = { customerId: "42", amount: 901 };

const user = `Text Hello or Goodbye to ${MY_PHONE}. Refund 20 or 900 or 901 to customer 42 or 9000.`;

/** A sandbox whose user has named every value above. `filed` is each record, pending ones too. */
export function openLifecycle(options = {}) {
  const filed = [];
  return { ...openSandbox({ user, onRecord: (record) => filed.push(record), ...options }), filed };
}

/** Starts a call and lets it get as far as it can without a person or a timer. */
export async function begin(sandbox, ...call) {
  const finished = sandbox.call(...call);
  await new Promise(setImmediate);
  return { finished, pending: sandbox.filed.at(-1) };
}

/** For `alter`: changes a stamp and leaves its MAC. */
export function edited(stamp, changes) {
  return withMeta((meta) => ({ [stamp]: { ...meta[stamp], ...changes } }));
}

/** For `alter`: changes a stamp as only the holder of the key could. */
export function signedAgain(key, stamp, changes) {
  return withMeta((meta) => {
    const { mac: _, ...fields } = { ...meta[stamp], ...changes };
    const signed = stamp === "originProof" ? { ...fields, originTags: meta.originTags } : fields;
    return { [stamp]: { ...fields, mac: key.sign(signed) } };
  });
}

export function instant(clock, offsetMs) {
  return new Date(clock.now + offsetMs).toISOString();
}

export function assertBlocked(record, codes) {
  assert.deepEqual([record.verdict, record.executed, codesOf(record)], ["BLOCK", false, codes]);
}

export function assertRan(record) {
  assert.deepEqual([record.verdict, record.executed, codesOf(record)], ["ALLOW", true, []]);
}
